"""Finds the chart for a player at a spot with certain flags. Missing ones come in batches."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from reach.analysis.blocks import Blocks
from reach.analysis.survey import Inconclusive
from reach.game.holdings import ALL, Holdings, Set
from reach.game.rooms.model import Game, Room, Spot
from reach.game.rooms.seams import Seam, seams
from reach.game.rooms.views import Outlook
from reach.game.scenes.chart import Chart, Exit, Part, kind_of
from reach.game.scenes.scene import Scene
from reach.game.states.modest import ModestScenes, suffices
from reach.game.states.pages import Entry, Page
from reach.game.states.places import Place, Way
from reach.game.states.staging import Staging
from reach.game.work.tasks import Breaching, Charting, Known, Worker
from reach.level.geometry import bottom_centre, bounds_of
from reach.level.model import Flags, Point
from reach.level.players import NO_FLAGS

MOST_SCENES, MOST_HOLES = 1024, 128  # of one room

Break = tuple[Page, Exit]


class Undecided(Inconclusive):
    """The game has no verdict, for a reason that lies in one room."""

    def __init__(self, room: Room, reason: str) -> None:
        super().__init__(reason)
        self.room = room


class Found(NamedTuple):
    where: Set  # the holdings for which this page and part apply
    page: Page
    part: int | None  # None in a wall


class Atlas:
    def __init__(
        self, game: Game, work: Worker, hurt_kills: bool = False, exact: Collection[Room] = ()
    ) -> None:
        """In the `exact` rooms no modest search stands in, and no checkpoint is passed."""
        self.game, self.sets, self._work = game, Holdings(game.flags), work
        self.exact = exact
        self._staging, self._hub = Staging(game, hurt_kills, exact), cache(self._make_hub)
        self._skipping = cache(partial(replace, skips_touches=True))
        self._pages: dict[tuple[Room, str], Page] = {}
        self._wanted: dict[tuple[Room, str], Page] = {}
        self._fronts: dict[tuple[Room, Flags], None] = {}  # rooms that await charts, with flags
        self._counts, self._holes = Counter[Room](), defaultdict[Room, set[Blocks]](set)
        self._further: dict[Scene, list[Scene]] = {}  # the same scene, from other starts
        self._unplaced: dict[tuple[Outlook, Scene], set[Point]] = {}  # starts that await a chart
        self.doorways = defaultdict[Room, list[Seam]](list)
        for seam in seams(game.rooms):
            self.doorways[seam.room].append(seam)
        self._modest = ModestScenes(game, self._staging, self.doorways, exact)

    def find(self, entry: Entry, some: Set) -> Iterator[Found]:
        """The page and part at an entry, for each holding that has a chart. `fetch` adds others."""
        room, sets = entry.spot.room, self.sets
        if room.is_hub:
            yield Found(ALL, self._hub(room), 0)
            return
        for held, case in self._modest.cases(room, some, sets):
            wanted = self._modest.at(room, held, entry)
            pages = [page for each in wanted if (page := self._page(*each))]
            if len(pages) < len(wanted):
                self._fronts[room, sets.one(sets.both(some, case))] = None
            elif suffices(pages) and (part := pages[0].part_at(entry)) is not None:
                yield Found(case, pages[0], part)
            else:
                continue
            some = sets.without(some, case)
        if some:
            yield from self._searched(entry, some)

    def blank_page(self, room: Room, held: Flags) -> Page:
        """A page with no chart, in whose scene no checkpoint and no held flag ends a flight."""
        staging = Staging(self.game, False, ())
        look = staging.outlook(room)
        return Page(room, look, staging.scene(look, held.intersection(self.game.flags)), Chart())

    def closer(self, stuck: Collection[Place], beside: Collection[Place]) -> dict[Page, Page]:
        """A closer search of each page that has a seeming trap, or a place beside what is unmet.

        If one is cramped, its room has a wider view from then on.
        """
        scenes = {place.page: place.page.scene for place in (*stuck, *beside)}
        for place in stuck:
            nodes = {*scenes[place.page].stuck, *place.part.nodes}
            scenes[place.page] = replace(scenes[place.page], stuck=(*sorted(nodes),))
        for place in beside:
            scenes[place.page] = replace(scenes[place.page], is_thorough=True)
        for page, scene in scenes.items():
            self._page(page.outlook, scene)
        self.fetch()
        pages = {page: self._pages[page.room, scene.key] for page, scene in scenes.items()}
        for page in (page for page in pages if pages[page].chart.is_cramped):
            self._staging.widen(page.outlook)
        return pages

    def holed(self, ways: Iterable[Way]) -> dict[Break, tuple[Exit, ...]]:
        """The steps that stand for some ways which break blocks, once their holes are kept."""
        between = defaultdict[Page, dict[Exit, tuple[tuple[int, ...], tuple[int, ...]]]](dict)
        for way in ways:
            page, to = way.place.page, way.exit.part
            behind = (way.exit.target,) if to is None else page.chart.parts[to].nodes
            between[page][way.exit] = way.place.part.nodes, behind
        tasks = [Breaching(page.scene, (*some.values(),)) for page, some in between.items()]
        steps: dict[Break, tuple[Exit, ...]] = {}
        for (page, some), found in zip(between.items(), self._work(tasks), strict=True):
            if found.doubt:
                raise Undecided(page.room, found.doubt)
            steps |= {(page, exit_): each for exit_, each in zip(some, found.steps, strict=True)}
        return steps

    def set_off(self, place: Place) -> bool:
        """Note the `once` movers that a place leads onto, and return whether any is new.

        Later charts have those movers at their ends too.
        """
        fresh = place.page.movers_from(place.part) - self._staging.set_off
        self._staging.set_off |= fresh
        return bool(fresh)

    def mind_checkpoints(self, rooms: set[Room]) -> bool:
        """Chart these rooms for each checkpoint from now on. Returns whether that is new."""
        if is_new := not self._staging.passing.isdisjoint(rooms):
            self._staging.passing -= rooms
            self._counts.clear()
        return is_new

    def fetch(self) -> bool:
        """Make the charts that are wanted, and return whether there were any."""
        while self._unplaced:
            (look, scene), points = self._unplaced.popitem()
            self._further[scene].append(further := replace(scene, starts=(*sorted(points),)))
            self._page(look, further)
        wanted, fronts, self._wanted, self._fronts = self._wanted, self._fronts, {}, {}
        tasks = [Charting(page.scene) for page in wanted.values()]
        charts = self._work(tasks, partial(self._likely, fronts))
        for page, chart in zip(wanted.values(), charts, strict=True):
            if chart.doubt and not page.scene.is_modest:
                raise Undecided(page.room, chart.doubt)
            page.chart = chart
        self._pages |= wanted
        return bool(wanted)

    def _searched(self, entry: Entry, some: Set, where: Set = ALL) -> Iterator[Found]:
        room = entry.spot.room
        look = self._staging.outlook(room)
        for held, case in self.sets.cases(some, look.view.flags):
            page = self._charted(look, self._staging.scene(look, held, entry), entry)
            case = self.sets.both(case, where)
            if page and page.chart.is_cramped:
                self._staging.widen(look)
                yield from self._searched(entry, self.sets.both(some, case), case)
            elif page:
                yield Found(case, page, page.part_at(entry))
            else:
                self._fronts[room, self.sets.one(self.sets.both(some, case))] = None

    def _likely(
        self, fronts: Iterable[tuple[Room, Flags]], known: Known[Chart]
    ) -> Iterator[Charting]:
        """The likely next charts, nearest first, so a chain of rooms is not searched one by one."""
        seen, waiting = set(fronts), deque(fronts)
        while waiting:
            room, held = waiting.popleft()
            yield from map(Charting, () if room.is_hub else self._next_scenes(room, held, known))
            doors = (
                self.game.ends[t] for t in room.things if t.role == "link" and t.is_there(held)
            )
            beside = (seam.other for seam in self.doorways[room])
            for other in (*(end.room for end in doors if isinstance(end, Spot)), *beside):
                if (other, held) not in seen:
                    seen.add((other, held))
                    waiting.append((other, held))

    def _next_scenes(self, room: Room, held: Flags, known: Known[Chart]) -> list[Scene]:
        """The scenes that `find` would ask for in a room."""
        for some, _ in self._modest.cases(room, self.sets.exactly(held), self.sets):
            wanted = self._modest.at(room, some)
            charts = ((look, scene, known(Charting(scene))) for look, scene in wanted)
            pages = [
                Page(look.rooms[0], look, scene, chart) for look, scene, chart in charts if chart
            ]
            if len(pages) < len(wanted) or suffices(pages):
                return [scene for _, scene in wanted]
        look = self._staging.outlook(room)
        return [self._trial(look, self._staging.scene(look, held & look.view.flags))]

    def _charted(self, look: Outlook, scene: Scene, entry: Entry) -> Page | None:
        """The page for an entry, or None until it is fetched.

        A chart that sets off a `once` mover gets replaced, so the first one skips its touches,
        which cost the most.
        """
        page = self._page_at(look, trial := self._trial(look, scene), entry)
        if not page or trial is scene or page.chart.is_cramped:
            return page
        part = page.part_at(entry)
        movers = set() if part is None else page.movers_from(page.chart.parts[part])
        return page if movers - self._staging.set_off else self._page_at(look, scene, entry)

    def _trial(self, look: Outlook, scene: Scene) -> Scene:
        waiting = set(look.movers).difference(scene.may_be_parked)
        has_once = any(scene.things[mover].options.once for mover in waiting)
        return self._skipping(scene) if has_once and scene.triggers else scene

    def _page_at(self, look: Outlook, scene: Scene, entry: Entry) -> Page | None:
        for each in self._further.setdefault(scene, [scene]):
            page = self._page(look, each)
            if not page or page.chart.is_cramped or page.starts_at(entry):
                return page
            if page.part_at(entry) is not None:
                return page
        self._unplaced.setdefault((look, scene), set()).add(entry.spot.point)
        return None

    def _page(self, look: Outlook, scene: Scene) -> Page | None:
        key = room, _ = look.rooms[0], scene.key
        if key not in self._pages and key not in self._wanted:
            self._wanted[key] = Page(room, look, scene, Chart())
            self._counts[room] += 1
            if self._counts[room] > MOST_SCENES:
                cause = f"its {len(look.view.flags)} flags give it over {MOST_SCENES:,} states"
                raise Undecided(room, f"{cause}; list some of them in game.assume")
            self._holes[room].add(scene.broken)
            if len(self._holes[room]) > MOST_HOLES:
                cause = f"the way back may depend on over {MOST_HOLES} sets of broken blocks"
                raise Undecided(room, f"{cause}; spread them over more rooms")
        return self._pages.get(key)

    def _make_hub(self, room: Room) -> Page:
        """The page of a hub, in which all doors and items connect."""
        look = self._staging.outlook(room)
        scene = Scene(look.view, {NO_FLAGS: room.players()}, NO_FLAGS)
        exits = []
        for index, thing in enumerate(scene.things):
            at = bottom_centre(bounds_of(thing.shapes))
            if thing.role in ("link", "goal", "pickup", "switch", "forbidden"):
                exits.append(Exit(kind_of(scene, index), 0, 0, at, at, index))
            if thing.gives:
                exits.append(Exit("step", 0, 0, at, at, touched=(index,)))
        return Page(room, look, scene, Chart(parts=(Part((), tuple(exits), (), True),)))
