"""The step that lets a player get somewhere in a game for the first time, or with fewer flags.

The story that now leads there is played. What matters is the first thing that could not be done
with its flags, after the last place where the player could be with those very flags before.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from reach.compare.crossings import noun_for
from reach.game.rooms.model import Room, Spot
from reach.game.scenes.chart import Ledge
from reach.game.scenes.scene import NEAR
from reach.game.states.atlas import Undecided
from reach.game.states.pages import Page
from reach.game.states.states import States
from reach.game.stories.playthrough import play
from reach.game.stories.story import Leg, Story, story
from reach.level.geometry import bounds_of
from reach.level.model import Flags, Point, Thing
from reach.route.play import Route
from reach.space.faces import NONE


class Shortcut(NamedTuple):
    page: Page
    noun: str
    path: tuple[Point, ...]  # in the pixels of that page


def ways_in(states: States, room: Room) -> Iterator[Story]:
    """The stories with the fewest flags to a room, and to each goal and giver of flags in it."""
    links = (link for place in states.by_room.get(room, ()) for link in place.entering)
    entering = [
        (link.way, states.followed(link)) for link in links if link.way.place.room is not room
    ]
    endings = [entering + states.touches.get(room, [])]
    endings += [states.touches.get(t, []) for t in room.things if t.gives or t.role == "goal"]
    return (story(states, ways) for ways in endings if any(some for _, some in ways))


class Shortcuts:
    def __init__(self, before: States, after: States) -> None:
        self._before, self._after = before, after
        # Places can be compared only in a map that has kept its size.
        old = {(room.name, room.plan.level.bounds): room for room in before.game.rooms}
        self._old = {r: old.get((r.name, r.plan.level.bounds)) for r in after.game.rooms}
        self._ground, self._route = cache(_ground), cache(_route)

    def on(self, tale: Story) -> Shortcut | None:
        held, found = self._after.held_at_first, None
        for leg in tale.legs():
            held |= leg.way.gains
            if not (self._old[leg.page.room] and (route := self._route(leg))):
                continue
            for tick, state in enumerate(states := route.states):
                spot = leg.page.spot((state.x, state.y))
                if state.floor == NONE or not (old := self._old[spot.room]):
                    continue
                if _is_over(spot, self._ground(self._before, old, held, True)):
                    found = None
                elif not found and self._is_new_ground(spot, old, held):
                    found = _step(leg.page, route, tick)
            if not found and self._meets_anything_new(leg, held):
                found = _step(leg.page, route, len(states) - 1)
        return found if found and len(found.path) > 1 else None

    def _is_new_ground(self, spot: Spot, old: Room, held: Flags) -> bool:
        was, now = self._ground(self._before, old, held), self._ground(self._after, spot.room, held)
        return _is_over(spot, now) and not _is_over(spot, was)

    def _meets_anything_new(self, leg: Leg, held: Flags) -> bool:
        page, exit_ = leg.page, leg.way.exit
        met = (index for index in (*exit_.touched, exit_.thing) if index is not None)
        return any(self._is_newly_met(page.room_of(i), page.thing(i), held) for i in met)

    def _is_newly_met(self, room: Room, thing: Thing | None, held: Flags) -> bool:
        """Whether a thing, or with None the room, could not be met with these flags before.

        A thing that is new or has moved does not count.
        """
        if not (old := self._old[room]):
            return False
        alike: Sequence[Thing | Room] = (
            [t for t in old.things if _is_like(t, thing)] if thing else [old]
        )
        sets, holdings = self._before.sets, (s for it in alike for s in self._before.meeting(it))
        return bool(alike) and not any(sets.has(sets.supersets(some), held) for some in holdings)


def _is_like(one: Thing, other: Thing) -> bool:
    return one.role == other.role and bounds_of(one.shapes) == bounds_of(other.shapes)


def _is_over(spot: Spot, ledges: Sequence[Ledge]) -> bool:
    """Whether a spot is on a ledge, to within a body's width: that and triggers move its ends."""
    (x, y), slack = spot.point, spot.room.players().body.width
    nearest = (ledge.point_at(x) for ledge in ledges)
    return any(abs(a - x) <= slack and abs(b - y) <= NEAR for a, b in nearest)


def _ground(states: States, room: Room, held: Flags, needs_all: bool = False) -> list[Ledge]:
    """The ledges that are stood on with at most the flags `held`; with `needs_all`, just those."""
    sets, places = states.sets, states.by_room.get(room, ())
    ledges = {
        place.page.chart.ledges[visit]
        for place in places
        if sets.has(place.reached if needs_all else sets.supersets(place.reached), held)
        for visit in place.part.visits
    }
    return [ledge for ledge in ledges if ledge.is_listed]


def _route(leg: Leg) -> Route | None:
    with suppress(Undecided):
        return next(play([leg])).route
    return None


def _step(page: Page, route: Route, end: int) -> Shortcut:
    """The part of a route from the last floor before the tick `end`, up to that tick."""
    states = route.states
    start = max((tick for tick in range(end) if states[tick].floor != NONE), default=0)
    path = tuple((float(each.x), float(each.y)) for each in states[start : end + 1])
    is_walk = end == start + 1 and states[end].floor != NONE
    return Shortcut(page, "walk" if is_walk else noun_for(route.inputs[start:end]), path)
