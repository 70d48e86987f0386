"""A room's ledges, over all the states of a game."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from reach.game import chart
from reach.game.rooms import Room
from reach.game.scenes import holds
from reach.game.states import States
from reach.game.traps import Trap, overlap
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
    for id_, (longest, *pieces) in enumerate(_alike(every.values())):
        spellings = {longest.points, *(piece.points for piece in pieces)}
        is_reached = not spellings.isdisjoint(stood_on)
        finishes = not spellings.isdisjoint(finishing) if is_reached and has_goal else None
        own = (
            t.rule for t in traps if t.room is room and any(overlap(longest, e) for e in t.ledges)
        )
        points = tuple(rounded((min(max(x, frame[0]), frame[2]), y)) for x, y in longest.points)
        yield Ledge(id_, points, is_reached, finishes, next(own, None))


def _alike(ledges: Iterable[chart.Ledge]) -> list[list[chart.Ledge]]:
    """Scenes cut one ledge in different ways. Each group has its longest piece first."""
    groups: list[list[chart.Ledge]] = []
    by_height: dict[int, list[list[chart.Ledge]]] = defaultdict(list)
    for ledge in sorted(ledges, key=lambda each: each.points[0][0] - each.points[-1][0]):
        level_with = by_height[round(ledge.middle[1])]
        if (group := next((g for g in level_with if overlap(g[0], ledge)), None)) is None:
            groups.append(group := [])
            heights = [round(y) for _, y in ledge.points]
            for height in range(min(heights) - 1, max(heights) + 2):
                by_height[height].append(group)
        group.append(ledge)
    return sorted(groups, key=lambda group: group[0].points)
