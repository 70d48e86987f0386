"""Matches ledges by where they are. Their ids mean nothing from one analysis to the next."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from reach.results import Jump, Ledge, Point

_SAMPLE_STEP = 2.0  # pixels
_MOST_SAMPLES = 4096
_TOUCH = 1e-3
_FAR = 1e6


class Ground:
    """The ledges of one side, to be looked up by the places of the other.

    `slack` is how far one place may lie from itself on the other side: across, and up or down.
    """

    def __init__(self, ledges: Sequence[Ledge], slack: Point) -> None:
        self.ledges = ledges
        self._slack = slack[0] + _TOUCH, slack[1] + _TOUCH
        self._by_points = {ledge.points: ledge for ledge in ledges}

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree([_line(ledge) for ledge in self.ledges])

    def at(self, point: Point) -> Ledge | None:
        return next(iter(self._nearest([point])), None)

    def under(self, point: Point) -> Ledge | None:
        """The first ledge at or below a point."""
        x, y = point
        plumb = shapely.LineString([(x, y - 2 * _TOUCH), (x, y + _FAR)])
        below = [self.ledges[index] for index in self._tree.query(plumb, "intersects")]
        return min(below, key=lambda each: np.interp(x, *np.array(each.points).T), default=None)

    def along(self, ledge: Ledge) -> list[Ledge]:
        """The ledges that lie where a ledge of the other side does."""
        if ledge.points in self._by_points:
            return [self._by_points[ledge.points]]
        xs, ys = np.array(ledge.points).T
        # The ends are left out, as a body of another width moves them.
        inset = min(self._slack[0], (xs[-1] - xs[0]) / 2)
        lo, hi = xs[0] + inset, xs[-1] - inset
        samples = np.linspace(lo, hi, min(int((hi - lo) / _SAMPLE_STEP) + 2, _MOST_SAMPLES))
        return self._nearest(list(zip(samples, np.interp(samples, xs, ys), strict=True)))

    def _nearest(self, points: Sequence[Point]) -> list[Ledge]:
        (x, y), (dx, dy) = np.transpose(points), self._slack
        point, line = self._tree.query(shapely.box(x - dx, y - dy, x + dx, y + dy), "intersects")
        distance = shapely.distance(shapely.points(x[point], y[point]), self._tree.geometries[line])
        order = np.lexsort((distance, point))
        _, first = np.unique(point[order], return_index=True)
        return [self.ledges[index] for index in np.unique(line[order][first])]


def missing(ledges: Sequence[Ledge], other: Ground) -> Iterator[Ledge]:
    """The reachable ledges, or stretches of them, that the player cannot get to in `other`."""
    for ledge in ledges:
        if ledge.reachable:
            there = other.along(ledge)
            if any(each.reachable for each in there):
                yield from (cut_to(ledge, each) for each in there if not each.reachable)
            else:
                yield ledge


def _line(ledge: Ledge) -> shapely.Point | shapely.LineString:
    is_spot = len(set(ledge.points)) == 1
    return shapely.Point(ledge.points[0]) if is_spot else shapely.LineString(ledge.points)


def cut_to(ledge: Ledge, other: Ledge) -> Ledge:
    xs, ys = np.array(ledge.points).T
    lo, hi = np.clip([other.points[0][0], other.points[-1][0]], xs[0], xs[-1])
    kept = [lo, *xs[(lo < xs) & (xs < hi)], hi]
    return replace(ledge, points=tuple((float(x), float(np.interp(x, xs, ys))) for x in kept))


def is_same_jump(one: Jump, ground: Ground, other: Jump, other_ground: Ground) -> bool:
    """Whether two jumps, one from each side of a change, join the same ledges.

    Two points in the air count as the same, as each is where a flight meets its target. A flight
    may also meet that in the air on one side, and on the ledge below on the other.
    """

    def same_ledge(point: Point, other_point: Point) -> bool:
        ledge, other_ledge = ground.at(point), other_ground.at(other_point)
        if not (ledge or other_ledge):
            return True
        ledge, other_ledge = (
            ledge or ground.under(point),
            other_ledge or other_ground.under(other_point),
        )
        return other_ledge is not None and ledge in ground.along(other_ledge)

    return same_ledge(one.start, other.start) and same_ledge(one.end, other.end)
