"""The shortest course of play that leads somewhere, as legs to replay and as words."""

import heapq
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import chain, count, islice
from typing import NamedTuple

from reach.config.toml import spell
from reach.game.holdings import Set
from reach.game.scenes.scene import Scene
from reach.game.states.pages import Page
from reach.game.states.places import Place, Way
from reach.game.states.states import States
from reach.level.model import Flags, Point
from reach.level.players import subsets
from reach.space.timetable import Parked

MOST_ENDINGS = 8  # holdings from which the search starts back, the smallest first
# States to search before settling for a short story with the fewest flags. Later stories get fewer.
MOST_STATES = 3000
# What a step counts for. A story dies, goes back to where it may not have been, or takes a way
# that is to be avoided, only if it must.
MOVE, DOOR, TIGHT, FAILED, DEATH, LEAP, AVOIDED = 0.01, 1, 100, 1e4, 1e5, 1e7, 1e9

# A story ends with one of these ways, taken with one of its holdings.
Endings = Sequence[tuple[Way, Set]]
Step = tuple[Way, Flags]  # with what is held before it


class Leg(NamedTuple):
    """All that is done in one scene."""

    start: Point
    way: Way

    @property
    def page(self) -> Page:
        return self.way.place.page

    def scene(self, parked: Parked) -> Scene:
        scene = self.page.scene
        return (
            replace(scene, parked=parked, may_be_parked=())
            if parked or scene.may_be_parked
            else scene
        )

    def kept(self, parked: Parked) -> Parked:
        """The movers still parked in the next leg. They go back on a death or a change of room."""
        entry, room = self.way.entry, self.page.room
        stays = entry and entry.spot.room is room and self.way.exit.kind != "death"
        return (*sorted(mover for mover in parked if stays and self.page.room_of(mover) is room),)


@dataclass(frozen=True)
class Story:
    states: States
    ways: Sequence[Way]
    held: Flags  # at its end

    @property
    def dies(self) -> bool:
        return any(way.exit.kind == "death" for way in self.ways)

    def legs(self) -> Iterator[Leg]:
        start = self.states.game.start.point
        for way in self.ways:
            if way.exit.kind != "move":
                yield Leg(start, way)
                start = way.entry.spot.point if way.entry else start

    def words(self) -> tuple[str, ...]:
        told = (step for way in self.ways for step in tell(way))
        return f"start in {self.states.game.start.room.name}", *told

    def leaps(self) -> Iterator[Way]:
        """The story's returns from a hub to an entrance that it has not passed."""
        for index, way in enumerate(self.ways):
            been = (earlier.place.respawn.spot for earlier in self.ways[:index])
            if way.is_return and way.entry and way.entry.spot not in been:
                yield way


def tell(way: Way) -> Iterator[str]:
    page, exit_ = way.place.page, way.exit
    for thing in filter(None, map(page.thing, exit_.touched)):
        gives = listed(thing.gives)
        yield f"get {gives}" if gives else f"touch the checkpoint {spell(thing.name)}"
    room = way.entry.spot.room if way.entry else page.room
    if way.far_room is not page.room and exit_.kind != "step":
        yield f"cross into {way.far_room.name}"
    if exit_.kind == "death":
        yield "die"
    elif way.is_return:
        yield f"go back to {room.name}"
    elif exit_.kind == "door" and way.thing:
        yield f"take {spell(way.thing.name)}" + f" to {room.name}" * (room is not page.room)
    elif room is not page.room:
        yield f"cross into {room.name}"


def listed(flags: Iterable[str], joint: str = "and") -> str:
    """
    >>> print(listed({"key", "boots", "map"}))
    "boots", "key" and "map"
    """
    *rest, last = [*map(spell, sorted(flags))] or [""]
    return f"{', '.join(rest)} {joint} {last}" if rest else last


def story(states: States, endings: Endings, is_forgiving: bool = True) -> Story:
    return Stories(states, is_forgiving=is_forgiving).to(endings)


class Sequel(NamedTuple):
    """The errands of two legs in a row. The second did not replay, but may from another start."""

    before: Hashable
    after: Hashable


class _Beginning(NamedTuple):
    """The part of a story that leads to a state."""

    cost: float
    ways: Sequence[Way]  # of the whole story,
    length: int  # and how many of them


class _Ending(NamedTuple):
    """The part of a story that goes on from a state."""

    way: Way
    held: Flags
    then: "_Ending | None"
    spent: float
    failed: Hashable  # the errand of its first leg, if that is a sequel's

    def steps(self) -> Iterator[Step]:
        rest: _Ending | None = self
        while rest:
            yield rest.way, rest.held
            rest = rest.then


class Stories:
    """Finds stories. A search stops at any earlier story, so many cost little more than one."""

    def __init__(
        self, states: States, avoided: Collection[Hashable] = (), is_forgiving: bool = True
    ) -> None:
        """`avoided` has errands and sequels. A forgiving story goes far round what seems tight."""
        self._failed = {each.after for each in avoided if isinstance(each, Sequel)}
        self._states, self._avoided, self._is_forgiving = states, avoided, is_forgiving
        self._known = {(states.start, states.held_at_first): _Beginning(0, (), 0)}
        self._cost, self._numbers = cache(self._cost_of), count(1)

    def to(self, endings: Endings) -> Story:
        sets = self._states.sets
        every = reduce(sets.either, (some for _, some in endings))
        ends = [
            (way, held)
            for held in sets.smallest(every, MOST_ENDINGS)
            for way, some in endings
            if sets.has(some, held)
        ]
        shortest = self._back(ends, lambda spent, _: (spent,))
        safest = self._back(ends, lambda spent, held: (spent // DEATH, len(held), spent))
        greedy = self._back(ends, lambda spent, held: (len(held), spent))
        nth = next(self._numbers)
        tries = islice(shortest, MOST_STATES // nth**2), islice(safest, MOST_STATES // nth), greedy
        return self._told(next(filter(None, chain(*tries))))

    def _told(self, steps: Sequence[Step]) -> Story:
        """The story that ends with `steps`, which begin at a state that has a known beginning."""
        (first, held), (last, held_at_last) = steps[0], steps[-1]
        cost, before, length = self._known[first.place, held]
        ways = [*before[:length], *(way for way, _ in steps)]
        for index, (way, held) in enumerate(steps, length):
            self._known.setdefault((way.place, held), _Beginning(cost, ways, index))
            cost += self._cost(way)
        return Story(self._states, ways, held_at_last | last.gains)

    def _cost_of(self, way: Way) -> float:
        tightness = way.exit.tightness * self._is_forgiving
        return self._length(way) + TIGHT * (bool(tightness) + tightness)

    def _length(self, way: Way) -> float:
        if way.errand in self._avoided:
            return AVOIDED
        if way.is_return and way.entry:
            sure = self._states.game.start, way.place.respawn.spot
            return DOOR if way.entry.spot in sure else LEAP
        if way.exit.kind == "move":
            return MOVE * (1 + way.exit.effort)
        if way.exit.kind == "death":
            return DEATH
        # A leap must not beat a walk by skipping a room, or by meeting something on the way.
        skips_a_step = way.exit.kind != "step" and way.far_room is not way.place.room
        is_leap = skips_a_step or way.exit.kind == "step" or bool(way.exit.touched)
        return DOOR * (1 + skips_a_step) + is_leap * way.exit.effort

    def _back(
        self, ends: Sequence[Step], rank: Callable[[float, Flags], tuple[float, ...]]
    ) -> Iterator[list[Step] | None]:
        """Dijkstra's search from the end, among the states that are reached.

        Yields for each state: the steps from there if it has a known beginning, or else None.
        """
        sets, order = self._states.sets, count()
        seen = set[tuple[Place, Flags, Hashable]]()
        queue: list[tuple[object, int, _Ending]] = []

        def push(way: Way, held: Flags, then: _Ending | None) -> None:
            spent, failed = (then.spent, then.failed) if then else (0, None)
            if way.exit.kind != "move" and self._failed:
                spent += FAILED * (Sequel(way.errand, failed) in self._avoided)
                failed = way.errand if way.errand in self._failed else None
            if (way.place, held, failed) not in seen:
                ending = _Ending(way, held, then, spent + self._cost(way), failed)
                total = ending.spent + (known.cost if (known := self._before(ending)) else 0)
                heapq.heappush(queue, (rank(total, held), next(order), ending))

        for way, held in ends:
            push(way, held, None)
        while queue:
            way, held, _, _, failed = ending = heapq.heappop(queue)[-1]
            if (way.place, held, failed) in seen:
                continue
            seen.add((way.place, held, failed))
            yield [*ending.steps()] if self._before(ending) else None
            for link in way.place.entering:
                before, taken = link.way, self._states.followed(link)
                for new in subsets(sorted(before.gains)) if before.gains <= held else ():
                    if sets.has(taken, held - new):
                        push(before, held - new, ending)

    def _before(self, ending: _Ending) -> _Beginning | None:
        """The known beginning for an ending, unless it might lead into a leg that has failed."""
        known = self._known.get((ending.way.place, ending.held))
        return None if known and known.length and ending.failed else known
