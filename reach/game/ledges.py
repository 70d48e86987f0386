"""A room's ledges, over all the states of a game."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from reach.game import chart
from reach.game.rooms import Room
from reach.game.scenes import holds
from reach.game.states import States
from reach.game.traps import Trap
from reach.level.model import rounded
from reach.results import Ledge


def ledges_of(states: States, room: Room, traps: Sequence[Trap], has_goal: bool) -> Iterator[Ledge]:
    places, frame = states.by_room.get(room, []), room.plan.level.bounds
    stood_on, finishing = set(), set()
    for place in places:
        ledges, parts = place.page.chart.ledges, place.page.chart.parts
        for ledge in map(ledges.__getitem__, place.part.visits):
            stood_on.add(ledge.points)
            # One that is only skidded over leads wherever the flight does.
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
    for id_, floor in enumerate(_floors(every.values())):
        is_reached, whole = not floor.pieces.isdisjoint(stood_on), floor.whole
        finishes = not floor.pieces.isdisjoint(finishing) if is_reached and has_goal else None
        own = (t.rule for t in traps if t.room is room and any(map(whole.overlaps, t.ledges)))
        points = tuple(rounded((min(max(x, frame[0]), frame[2]), y)) for x, y in whole.points)
        yield Ledge(id_, points, is_reached, finishes, next(own, None))


def _floors(ledges: Iterable[chart.Ledge]) -> list["_Floor"]:
    """From left to right, so that a piece which bridges two others joins them."""
    floors: list[_Floor] = []
    by_height: dict[int, dict[_Floor, None]] = defaultdict(dict)
    for ledge in sorted(ledges, key=lambda each: (each.points[0][0], -each.points[-1][0])):
        heights = [round(y) for _, y in ledge.points]
        level_with = by_height[heights[0]]
        if floor := next((each for each in level_with if each.whole.overlaps(ledge)), None):
            floor.add(ledge)
        else:
            floors.append(floor := _Floor(ledge))
        for height in range(min(heights) - 1, max(heights) + 2):
            by_height[height][floor] = None
    return sorted(floors, key=lambda floor: floor.whole.points)


class _Floor:
    """The pieces into which the scenes cut one ledge."""

    def __init__(self, first: chart.Ledge) -> None:
        self.whole, self.pieces = first, {first.points}

    def add(self, piece: chart.Ledge) -> None:
        *before, (right, _) = self.whole.points
        if piece.points[-1][0] > right:
            onward = (point for point in piece.points if point[0] >= right)
            self.whole = chart.Ledge((*before, *onward), None)
        self.pieces.add(piece.points)
