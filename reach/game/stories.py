"""The shortest course of play that leads somewhere, as legs to replay and as words."""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple

from reach.config.toml import spell
from reach.game.chart import Exit
from reach.game.holdings import Set
from reach.game.pages import Page
from reach.game.places import Place, Way
from reach.game.scenes import Scene
from reach.game.states import States
from reach.level.model import Flags, Point
from reach.level.players import subsets
from reach.space.movers import Parked

MOST_ENDINGS = 8  # holdings from which the search starts back, the smallest first
MOST_STATES = 3000  # past these, the story is a short one with the fewest flags, not the shortest
# What a step counts for. A story dies, goes back to where it may not have been, or takes a way
# that is to be avoided, only if it must.
MOVE, DOOR, TIGHT, DEATH, LEAP, AVOIDED = 0.01, 1, 100, 1e5, 1e7, 1e9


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
        """For the next leg. Movers go back when the player dies, or leaves their room."""
        entry, room = self.way.entry, self.page.room
        stays = entry and entry.spot.room is room and self.way.exit.kind != "death"
        return (*sorted(mover for mover in parked if stays and self.page.room_of(mover) is room),)


@dataclass(frozen=True)
class Story:
    states: States
    ways: Sequence[Way]
    held: Flags  # at its end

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
        """Its returns from a hub to a room that it has not been in."""
        for index, way in enumerate(self.ways):
            been = (earlier.place.room for earlier in self.ways[:index])
            if way.is_return and way.entry and way.entry.spot.room not in been:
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


def story(
    states: States,
    endings: Sequence[tuple[Way, Set]],
    avoided: Collection[tuple[Page, Exit]] = (),
    is_forgiving: bool = True,
) -> Story:
    """It ends with one of these ways, taken with one of its holdings.

    A forgiving one goes a long way round a jump that seems tight.
    """
    sets, every = states.sets, 0
    for _, some in endings:
        every = sets.either(every, some)
    ends = [
        (way, held)
        for held in sets.smallest(every, MOST_ENDINGS)
        for way, some in endings
        if sets.has(some, held)
    ]

    def cost(way: Way) -> float:
        tightness = way.exit.tightness * is_forgiving
        return length(way) + TIGHT * (bool(tightness) + tightness)

    def length(way: Way) -> float:
        if way.key in avoided:
            return AVOIDED
        if way.is_return and way.entry:
            sure = states.game.start, way.place.respawn.spot
            return DOOR if way.entry.spot in sure else LEAP
        if way.exit.kind == "move":
            return MOVE * (1 + way.exit.effort)
        # A leap must not beat a walk by skipping a room, or by taking a flag on the way.
        is_leap = way.exit.kind == "step" or bool(way.exit.touched)
        return DEATH if way.exit.kind == "death" else DOOR + is_leap * way.exit.effort

    shortest = islice(_back(states, ends, cost, lambda spent, _: (spent,)), MOST_STATES)
    greedy = _back(states, ends, cost, lambda spent, held: (spent // DEATH, len(held), spent))
    return next(filter(None, shortest), None) or next(filter(None, greedy))


def _back(
    states: States,
    ends: Sequence[tuple[Way, Flags]],
    cost: Callable[[Way], float],
    rank: Callable[[float, Flags], tuple[float, ...]],
) -> Iterator[Story | None]:
    """Dijkstra's search from the end, among states that are reached. It yields once for each."""
    sets, order = states.sets, count()
    onward: dict[tuple[Place, Flags], tuple[Way, tuple[Place, Flags] | None]] = {}
    queue: list[tuple[object, int, float, Way, Flags, tuple[Place, Flags] | None]] = [
        (rank(cost(way), held), next(order), cost(way), way, held, None) for way, held in ends
    ]
    heapq.heapify(queue)
    while queue:
        _, _, spent, way, held, then = heapq.heappop(queue)
        if (state := (way.place, held)) in onward:
            continue
        onward[state] = way, then
        if state == (states.start, states.held_at_first):
            ways = [way]
            while then:
                held, (way, then) = then[1], onward[then]
                ways.append(way)
            yield Story(states, ways, held | way.gains)
        yield None
        for link in way.place.entering:
            before, total = link.way, spent + cost(link.way)
            taken = sets.both(before.place.reached, link.guard)
            for new in subsets(sorted(before.gains)) if before.gains <= held else ():
                had = held - new
                if (before.place, had) not in onward and sets.has(taken, had):
                    entry = rank(total, had), next(order), total, before, had, state
                    heapq.heappush(queue, entry)
