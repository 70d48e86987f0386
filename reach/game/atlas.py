"""Finds the chart for a player at a spot with certain flags. Missing ones come in batches."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from msgspec import structs

from reach.config.schema import Settings
from reach.game.chart import Chart, Exit, Part
from reach.game.holdings import ALL, Holdings, Set
from reach.game.rooms import Game, Room, Spot
from reach.game.scenes import Scene, around, holds
from reach.game.tasks import Charting, Worker
from reach.game.touches import kind_of
from reach.game.views import Outlook, outlook, seams
from reach.level.geometry import bottom_centre, bounds_of
from reach.level.model import Flags, Point, Thing
from reach.level.players import NO_FLAGS, subsets

MOST_SCENES = 1024  # of one room


class Undecided(Exception):
    """The game has no verdict, for a reason that lies in one room."""

    def __init__(self, room: Room, reason: str) -> None:
        super().__init__(reason)
        self.room = room


@dataclass(eq=False)
class Page:
    """A chart, with what it stands for in the game."""

    room: Room
    outlook: Outlook
    scene: Scene
    chart: Chart

    def thing(self, index: int | None) -> Thing | None:
        return None if index is None else self.outlook.things[index]

    def room_of(self, index: int) -> Room:
        return self.outlook.rooms[self.outlook.view.owners[index]]

    def spot(self, point: Point) -> Spot:
        room = self.outlook.rooms[self.outlook.view.owner(point)]
        x, y = room.offset_of(self.room) if room is not self.room else (0, 0)
        return Spot(room, (point[0] + x, point[1] + y))

    def part_at(self, point: Point) -> int | None:
        """None unless all that it leads to has been looked for."""
        if point in self.scene.starts:
            return self.chart.starts[self.scene.starts.index(point)]
        ledge = self.chart.ledge_at(point)
        part = ledge.part if ledge else None
        return part if part is not None and self.chart.parts[part].is_settled else None


class Entry(NamedTuple):
    """How play resumes."""

    spot: Spot
    checkpoint: Thing | None = None  # the one in force
    is_put: bool = False  # by a door or a death, and so perhaps into a door
    touched: tuple[Thing, ...] = ()  # on the way


class Found(NamedTuple):
    where: Set  # the holdings for which this is so
    page: Page
    part: int | None  # None in a wall


class Atlas:
    def __init__(self, game: Game, work: Worker, hurt_kills: bool = False) -> None:
        self.game, self.sets = game, Holdings(game.flags)
        self._work, self._hurt_kills = work, hurt_kills
        self._outlook = cache(lambda room, width: outlook(game, room, width))
        self._widths = Counter[Room]()
        self._scene, self._hub = cache(self._make_scene), cache(self._make_hub)
        self._pages: dict[tuple[Room, str], Page] = {}
        self._wanted: dict[tuple[Room, str], Page] = {}
        self._fronts: dict[tuple[Room, Flags], None] = {}  # where those are wanted, with all flags
        self._counts = Counter[Room]()
        self._further: dict[Scene, list[Scene]] = {}  # the same scene, from other starts
        self._starts: dict[Room, set[Point]] = {room: set() for room in game.rooms}
        for end in (game.start, *game.ends.values()):
            if isinstance(end, Spot):
                self._starts[end.room].add(end.point)

    @cached_property
    def sills(self) -> dict[tuple[Room, Room], list[Point]]:
        """In a room, of its doorways to another."""
        sills = defaultdict(list)
        for seam in seams(self.game.rooms):
            if sill := seam.sill:
                sills[seam.room, seam.other].append(sill)
        return dict(sills)

    def find(self, entry: Entry, some: Set, where: Set = ALL) -> Iterator[Found]:
        """For those of some holdings whose charts are there. `fetch` brings the others."""
        room, point = entry.spot
        if room.is_hub:
            yield Found(ALL, self._hub(room), 0)
            return
        look = self._outlook(room, self._widths[room])
        for held, case in self.sets.cases(some, look.view.flags):
            spared = _spared(look, room, held, entry)
            put_at = point if spared and entry.is_put else None
            scene = self._scene(look, held, entry.checkpoint, spared, put_at)
            page = self._page_at(look, scene, point)
            case = self.sets.both(case, where)
            if page and page.chart.is_cramped:
                self._widths[room] += look is self._outlook(room, self._widths[room])
                yield from self.find(entry, self.sets.both(some, case), case)
            elif page:
                yield Found(case, page, page.part_at(point))
            else:
                self._fronts[room, self.sets.one(self.sets.both(some, case))] = None

    def thorough(self, page: Page) -> Page | None:
        return self._page(page.outlook, replace(page.scene, is_thorough=True))

    def fetch(self) -> bool:
        """Says whether any chart was wanted."""
        wanted, fronts, self._wanted, self._fronts = self._wanted, self._fronts, {}, {}
        charts = self._work(
            [Charting(page.scene) for page in wanted.values()], self._likely(fronts)
        )
        for page, chart in zip(wanted.values(), charts, strict=True):
            if chart.doubt:
                raise Undecided(page.room, chart.doubt)
            page.chart = chart
        self._pages |= wanted
        return bool(wanted)

    def _likely(self, fronts: Iterable[tuple[Room, Flags]]) -> Iterator[Charting]:
        """The rooms beyond, nearest first. A chain of rooms would else be searched one by one."""
        seen, waiting = set(fronts), deque(fronts)
        while waiting:
            room, held = waiting.popleft()
            look = self._outlook(room, self._widths[room])
            scene = self._scene(look, held & look.view.flags, None, frozenset(), None)
            if not room.is_hub and (room, scene.key) not in self._pages:
                yield Charting(scene)
            doors = (
                self.game.ends[t] for t in room.things if t.role == "link" and t.is_there(held)
            )
            for other in (*(end.room for end in doors if isinstance(end, Spot)), *look.rooms):
                if (other, held) not in seen:
                    seen.add((other, held))
                    waiting.append((other, held))

    def _page_at(self, look: Outlook, scene: Scene, point: Point) -> Page | None:
        further = self._further.setdefault(scene, [scene])
        for each in further:
            page = self._page(look, each)
            if not page or page.chart.is_cramped or point in each.starts:
                return page
            if page.part_at(point) is not None:
                return page
        further.append(replace(scene, starts=(point,)))
        return self._page(look, further[-1])

    def _page(self, look: Outlook, scene: Scene) -> Page | None:
        key = room, _ = look.rooms[0], scene.key
        if key not in self._pages and key not in self._wanted:
            self._wanted[key] = Page(room, look, scene, Chart())
            self._counts[room] += 1
            if self._counts[room] > MOST_SCENES:
                cause = f"its {len(look.view.flags)} flags give it over {MOST_SCENES:,} states"
                raise Undecided(room, f"{cause}; list some of them in game.assume")
        return self._pages.get(key)

    def _make_scene(
        self,
        look: Outlook,
        held: Flags,
        checkpoint: Thing | None,
        spared: frozenset[int],
        put_at: Point | None,
    ) -> Scene:
        room, view = look.rooms[0], look.view
        abilities = room.players.abilities
        here = abilities & frozenset(flag for thing in view.level.things for flag in thing.gives)
        cases = (held & abilities | more for more in subsets(sorted(here - held)))
        players = {case: _bare(room, case) for case in cases}
        if spared:
            starts = [put_at] if put_at else []
        else:
            starts = [feet_at(checkpoint)] if checkpoint else sorted(self._starts[room])
        index = look.things.index(checkpoint) if checkpoint else None
        return Scene(
            view,
            players,
            held,
            index,
            spared,
            tuple(starts),
            hurt_kills=self._hurt_kills and _hurts(look),
        )

    def _make_hub(self, room: Room) -> Page:
        """All of its doors and items connect."""
        look = self._outlook(room, 0)
        scene = Scene(look.view, {NO_FLAGS: room.players()}, NO_FLAGS)
        exits = []
        for index, thing in enumerate(scene.things):
            at = bottom_centre(bounds_of(thing.shapes))
            if thing.role in ("link", "goal", "pickup", "switch", "forbidden"):
                exits.append(Exit(kind_of(scene, index), 0, 0, at, at, index))
            if thing.gives:
                exits.append(Exit("step", 0, 0, at, at, touched=(index,)))
        return Page(room, look, scene, Chart(parts=(Part((), tuple(exits), (), True),)))


def feet_at(checkpoint: Thing) -> Point:
    return bottom_centre(bounds_of(checkpoint.shapes))


def _spared(look: Outlook, room: Room, held: Flags, entry: Entry) -> frozenset[int]:
    """What the player resumes inside of, and would set off again."""
    spared = []
    for index in look.snares if entry.is_put or entry.touched else ():
        thing, own = look.view.level.things[index], look.things[index]
        again = thing.gives - held or (thing.role == "checkpoint" and own is not entry.checkpoint)
        if (entry.is_put and thing.forced) or (own in entry.touched and again):
            zone = around(bounds_of(thing.shapes), room.players(held))
            spared += [index] * (thing.is_there(held) and holds(zone, entry.spot.point))
    return frozenset(spared)


def _hurts(look: Outlook) -> bool:
    return any(thing.role == "hazard" and not thing.lethal for thing in look.view.level.things)


def _bare(room: Room, held: Flags) -> Settings:
    """Without the roles, which the view has applied."""
    return structs.replace(room.players(held), match=(), place=(), project=None)
