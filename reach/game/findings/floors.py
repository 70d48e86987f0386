"""Joins the pieces into which the scenes of a room cut its ledges."""

from collections import defaultdict
from collections.abc import Iterable

from reach.game.scenes import chart


class Floor:
    """One ledge, with its pieces."""

    def __init__(self, first: chart.Ledge) -> None:
        self.whole, self.pieces = first, {first.points}

    def add(self, piece: chart.Ledge) -> None:
        *before, (right, _) = self.whole.points
        if piece.points[-1][0] > right:
            onward = (point for point in piece.points if point[0] >= right)
            self.whole = chart.Ledge((*before, *onward), None)
        self.pieces.add(piece.points)


def floors_of(ledges: Iterable[chart.Ledge]) -> list[Floor]:
    """Join ledges into floors, from left to right, so that a piece which bridges two joins them."""
    floors: list[Floor] = []
    by_height: dict[int, dict[Floor, None]] = defaultdict(dict)
    for ledge in sorted(ledges, key=lambda each: (each.points[0][0], -each.points[-1][0])):
        heights = [round(y) for _, y in ledge.points]
        level_with = by_height[heights[0]]
        if floor := next((each for each in level_with if each.whole.overlaps(ledge)), None):
            floor.add(ledge)
        else:
            floors.append(floor := Floor(ledge))
        for height in range(min(heights) - 1, max(heights) + 2):
            by_height[height][floor] = None
    return sorted(floors, key=lambda floor: floor.whole.points)
