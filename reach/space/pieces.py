"""Shapes grown by the body's box, so that the player becomes a point: the centre of the feet.

Pieces are convex and open. They are never united, because a union would erase the corridor of no
width along which a body passes a gap of exactly its own size.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.level.model import Bounds
from reach.space.intervals import Floats, Ints, Mask, exact_groups, expand, union
from reach.space.table import Table
from reach.units import EPSILON

# Enough to drop the noise of a rotation by a right angle, and far below the tolerance.
DIGITS = 9
MOST_CORNERS = 32
ONE_COPY = np.zeros((1, 2))  # the offsets of a shape that stays where it is

# Moves each side of a shape outward, or inward, and keeps its corners sharp.
widened_by = partial(shapely.buffer, join_style="mitre")


class Segments(Table, frozen=True, dict=True):
    """Line segments, directed so that their piece's inside is on the right, as seen on screen."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    owner: Ints

    @cached_property
    def length(self) -> Floats:
        return np.hypot(self.x1 - self.x0, self.y1 - self.y0)

    @property
    def boxes(self) -> NDArray[np.object_]:
        return np.asarray(shapely.box(self.x0, self.y0, self.x1, self.y1))


class Pieces(Struct, frozen=True, eq=False, dict=True):
    sides: Segments  # piece by piece, clockwise; their `owner` is the piece
    start: Ints  # where each piece's sides begin, and where the last one's end
    owner: Ints  # what each piece is a part of

    @staticmethod
    def of(rings: Iterable[tuple[Floats, Ints]]) -> "Pieces":
        """Pieces from batches of clockwise rings, shaped (pieces, corners, 2), with owners."""
        batches = [(np.zeros((0, 4, 2)), np.zeros(0, np.int64)), *rings]
        corners = np.concatenate([ring.reshape(-1, 2) for ring, _ in batches])
        following = np.concatenate([np.roll(ring, -1, 1).reshape(-1, 2) for ring, _ in batches])
        counts = np.concatenate([np.full(len(ring), ring.shape[1]) for ring, _ in batches])
        (x0, y0), (x1, y1) = corners.round(DIGITS).T, following.round(DIGITS).T
        sides = Segments(x0, y0, x1, y1, np.arange(len(counts)).repeat(counts))
        start = np.concatenate([[0], counts.cumsum()])
        return Pieces(sides, start, np.concatenate([owner for _, owner in batches]))

    @staticmethod
    def of_boxes(boxes: Floats, owner: Ints) -> "Pieces":
        """Rectangles from rows that begin with left, top, right and bottom."""
        return Pieces.of([(boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2), owner)])

    @staticmethod
    def join(first: "Pieces", second: "Pieces") -> "Pieces":
        renumbered = replace(second.sides, owner=second.sides.owner + len(first))
        return Pieces(
            Segments.join([first.sides, renumbered]),
            np.concatenate([first.start, second.start[1:] + first.start[-1]]),
            np.concatenate([first.owner, second.owner]),
        )

    def __len__(self) -> int:
        return len(self.owner)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats, Floats, Floats]:
        x, y, start = self.sides.x0, self.sides.y0, self.start[:-1]
        least, most = np.minimum.reduceat, np.maximum.reduceat
        return least(x, start), least(y, start), most(x, start), most(y, start)

    @cached_property
    def polygons(self) -> NDArray[np.object_]:
        if not len(self):
            return np.zeros(0, object)
        corners = np.column_stack([self.sides.x0, self.sides.y0])
        return np.asarray(shapely.polygons(shapely.linearrings(corners, indices=self.sides.owner)))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.polygons)

    @cached_property
    def _half_planes(self) -> Floats:
        """Rows of x and y for a point on each side, then for its outward normal."""
        sides = self.sides
        normal = (sides.y1 - sides.y0) / sides.length, (sides.x0 - sides.x1) / sides.length
        return np.stack([sides.x0, sides.y0, *normal])

    def clip(self, lines: Segments) -> tuple[Ints, Ints, Floats, Floats]:
        """Where lines run inside pieces: the line, the piece's owner, and how far along the line
        it enters and leaves.

        This is Cyrus-Beck clipping. A line that only touches a piece is not inside it.
        """
        if not (len(self) and len(lines)):
            return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0), np.zeros(0)
        line, piece = self._tree.query(lines.boxes)
        pair, side = expand(self.start[piece], self.start[piece + 1])
        x, y, normal_x, normal_y = self._half_planes.take(side, axis=1)
        cut = line[pair]
        outside0 = (lines.x0[cut] - x) * normal_x + (lines.y0[cut] - y) * normal_y
        outside1 = (lines.x1[cut] - x) * normal_x + (lines.y1[cut] - y) * normal_y
        change = outside1 - outside0
        parallel = np.abs(change) < EPSILON / 100
        crossing = -outside0 / np.where(parallel, 1, change) * lines.length[cut]
        misses = np.minimum(outside0, outside1) > -EPSILON
        enters = np.where(misses, np.inf, np.where(~parallel & (change < 0), crossing, -np.inf))
        leaves = np.where(~parallel & (change > 0), crossing, np.inf)
        entry, exit_ = np.full(len(line), -1.0), lines.length[line] + 1
        np.maximum.at(entry, pair, enters)
        np.minimum.at(exit_, pair, leaves)
        inside = exit_ > entry + EPSILON
        return line[inside], self.owner[piece[inside]], entry[inside], exit_[inside]

    def contain(self, x: Floats, y: Floats) -> Mask:
        inside = np.zeros(len(x), bool)
        inside[self.clip(Segments(x, y, x, y, np.arange(len(x))))[0]] = True
        return inside


# A shape, the offsets of its copies, and whose they are.
Placed = tuple[BaseGeometry, Floats, int | Ints]


def grow(placed: Iterable[Placed], by: Bounds, stack: bool = True) -> Pieces:
    """Grow shapes by the box `by`. An owner's boxes join into rows; with `stack`, into blocks."""
    left, top, right, bottom = by
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    boxes, rings = [np.zeros((0, 5))], []
    for shape, offsets, owner in placed:
        for points in _convex_parts(shape):
            if _is_box(points):
                box = np.concatenate([points.min(0), points.max(0)]) + by + np.tile(offsets, 2)
                boxes.append(np.column_stack([box, np.full(len(box), owner)]))
            else:
                ring = _hull((points[:, None] + corners).reshape(-1, 2))
                rings.append((ring + offsets[:, None], np.full(len(offsets), owner)))
    joined = _join_boxes(np.concatenate(boxes).round(DIGITS), axis=0)
    if stack:
        joined = _join_boxes(joined, axis=1)
    return Pieces.join(Pieces.of_boxes(joined, joined[:, 4].astype(np.int64)), Pieces.of(rings))


def upper_outline(shape: BaseGeometry) -> Sequence[BaseGeometry]:
    """The parts of a shape that can be landed on, as convex shapes, without inner seams."""
    if not isinstance(shape, shapely.Polygon) or _is_convex(shape):
        return [shape]
    rings = shapely.get_rings(shapely.orient_polygons(shape))
    sides = (side for ring in rings for side in pairwise(shapely.get_coordinates(ring)))
    return [shapely.LineString(side) for side in sides if side[1][0] > side[0][0]]


def _convex_parts(shape: BaseGeometry) -> Iterator[Floats]:
    points = shapely.get_coordinates(shape).round(DIGITS)
    if isinstance(shape, shapely.LineString):
        yield from (np.array(side) for side in pairwise(points))
    elif isinstance(shape, shapely.Point) or _is_convex(shape):
        yield points
    else:
        for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(_cut_up(shape))):
            yield shapely.get_coordinates(triangle).round(DIGITS)


def _cut_up(shape: BaseGeometry) -> list[BaseGeometry]:
    """Cut a shape into parts of few corners, or its long triangles would all lie near others."""
    points = shapely.get_coordinates(shape)
    if len(points) <= MOST_CORNERS:
        return [shape]
    low, high = np.percentile(points, [25, 75], axis=0)
    axis = int(np.argmax(high - low))
    before, after = np.array([shape.bounds] * 2)
    levels = np.unique(points[:, axis])
    before[2 + axis] = after[axis] = levels[len(levels) // 2]
    parts = shapely.get_parts(
        shapely.intersection(shape, shapely.box(*np.array([before, after]).T))
    )
    parts = parts[shapely.area(parts) > 0]
    return [each for part in parts for each in _cut_up(part)] if len(parts) > 1 else [shape]


def _is_convex(shape: BaseGeometry) -> bool:
    return bool(shape.convex_hull.area - shape.area < EPSILON)


def _is_box(points: Floats) -> bool:
    corners = set(map(tuple, points.tolist()))
    xs, ys = zip(*corners, strict=True)
    return corners == {(x, y) for x in (min(xs), max(xs)) for y in (min(ys), max(ys))}


def _hull(points: Floats) -> Floats:
    hull = shapely.MultiPoint(points).convex_hull.simplify(EPSILON / 10)
    return shapely.get_coordinates(shapely.orient_polygons(hull))[:-1]


def _join_boxes(boxes: Floats, axis: int) -> Floats:
    across = boxes[:, [1 - axis, 3 - axis, 4]]
    first, lo, hi = union(exact_groups(across.T), boxes[:, axis], boxes[:, axis + 2], -2 * EPSILON)
    joined = boxes[first]
    joined[:, axis], joined[:, axis + 2] = lo, hi
    return joined
