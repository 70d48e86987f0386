"""A room's ledges, over all the states of a game."""

from collections.abc import Iterator, Sequence

from reach.game.findings.floors import floors_of
from reach.game.findings.traps import Trap
from reach.game.rooms.model import Room
from reach.game.scenes.scene import holds
from reach.game.states.states import States
from reach.level.model import rounded
from reach.results import Ledge


def ledges_of(states: States, room: Room, traps: Sequence[Trap], has_goal: bool) -> Iterator[Ledge]:
    places, frame = states.by_room.get(room, []), room.plan.level.bounds
    stood_on, finishing = set(), set()
    for place in places:
        ledges, parts = place.page.chart.ledges, place.page.chart.parts
        for ledge in map(ledges.__getitem__, place.part.visits):
            stood_on.add(ledge.points)
            # A ledge that is only skidded over leads wherever the flight does.
            if states.finishing[place] and (ledge.part is None or parts[ledge.part] is place.part):
                finishing.add(ledge.points)
    every = {
        ledge.points: ledge
        for page in dict.fromkeys(place.page for place in places)
        for ledge in page.chart.ledges
        # In a world, the roof of a neighbour may be nearest to this room.
        if ledge.is_listed
        and (not room.corner or ledge.points in stood_on or holds(frame, ledge.middle))
    }
    for id_, floor in enumerate(floors_of(every.values())):
        is_reached, whole = not floor.pieces.isdisjoint(stood_on), floor.whole
        finishes = not floor.pieces.isdisjoint(finishing) if is_reached and has_goal else None
        own = (t.rule for t in traps if t.room is room and any(map(whole.overlaps, t.ledges)))
        points = tuple(rounded((min(max(x, frame[0]), frame[2]), y)) for x, y in whole.points)
        yield Ledge(id_, points, is_reached, finishes, next(own, None))
