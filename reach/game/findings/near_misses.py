"""The miss of each target or room that is out of reach, measured across seams too."""

from collections.abc import Collection
from functools import cache, partial

from reach.analysis.misses.reason import Reason
from reach.game.rooms.model import Room
from reach.game.states.pages import Page
from reach.game.states.states import States
from reach.game.work.tasks import Explaining, Worker
from reach.level.model import Thing
from reach.results import Miss

Aim = Thing | Room


class NearMisses:
    def __init__(self, states: States, work: Worker, aims: Collection[tuple[Room, Aim]]) -> None:
        """Each aim comes with the room under which it is reported."""
        self._states, self._work, self._aims = states, work, aims
        self._measured_in, self._vantages = cache(self._measure_in), cache(self._find_vantages)

    def of(self, room: Room, aim: Aim) -> Miss | None:
        """The miss of an aim. For a room it is that of anything inside, and `aim` may be `room`."""
        for other in self._vantages(room) if self._aims else ():
            page, reasons = self._measured_in(other)
            if (reason := reasons.get(aim)) and (reason.source or other is room):
                return reason.miss(partial(page.name, home=room), room.offset_of(page.room))
        return None

    def _find_vantages(self, room: Room) -> list[Room]:
        """Where to measure from: this room or, if nobody stands in it, those that fly into it."""
        if room in self._states.by_room:
            return [] if room.is_hub else [room]
        return [*dict.fromkeys(way.place.room for way, _ in self._states.touches.get(room, ()))]

    def _measure_in(self, room: Room) -> tuple[Page, dict[Aim, Reason]]:
        page, nodes = self._states.widest(room)
        own = [(home, aim) for home, aim in self._aims if room in self._vantages(home)]
        aims = {aim for _, aim in own} | {home for home, _ in own if home is not room}
        every = {i: page.meaning(i) for i in range(len(page.scene.things))}
        wanted = {i: aim for i, aim in every.items() if aim in aims and i != page.scene.view.rim}
        stood_at = tuple(sorted({*self._states.stood_at(page, self._states.fullest(room))}))
        rooms = tuple(i for i, aim in wanted.items() if isinstance(aim, Room) and aim is not room)
        [found] = self._work([Explaining(page.scene, nodes, tuple(wanted), rooms, stood_at)])
        return page, {wanted[index]: reason for index, reason in found.by_thing.items()}
