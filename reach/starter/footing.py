"""Rough, quick measures of how well some shapes would serve as a level's ground."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from reach.level.geometry import simple_parts
from reach.level.model import Bounds
from reach.space.intervals import order_of

Boxes = NDArray[np.float64]  # rows of left, top, right, bottom
Mask = NDArray[np.bool_]

STEEPEST = 1.2  # rise over run


@dataclass(frozen=True)
class Scale:
    bounds: Bounds
    tile: float
    jump: float  # a generous height, and distance, for one jump


class Footing:
    """The floors of some shapes. Two connect if one is within a jump of the other, walls or not."""

    def __init__(self, areas: Sequence[BaseGeometry], scale: Scale):
        self.area = shapely.union_all(areas)
        self.scale = scale
        shapely.prepare(self.area)

    @cached_property
    def floors(self) -> Boxes:
        """Rows of x, y, x, y from left to right, for each edge that can be stood on."""
        edges = [np.empty((0, 4))]
        for part in simple_parts([shapely.orient_polygons(self.area.simplify(0))]):
            for line in shapely.get_rings(part) if part.area else (part, part.reverse()):
                points = shapely.get_coordinates(line)
                edges.append(np.hstack((points[:-1], points[1:])))
        x0, y0, x1, y1 = (every := np.vstack(edges)).T
        has_room = np.maximum(y0, y1) > self.scale.bounds[1] + self.scale.tile / 2
        floors: Boxes = every[(x1 > x0) & (abs(y1 - y0) <= STEEPEST * (x1 - x0)) & has_room]
        return floors

    @property
    def width(self) -> float:
        return self.scale.bounds[2] - self.scale.bounds[0]

    @property
    def lengths(self) -> NDArray[np.float64]:
        return self.floors[:, 2] - self.floors[:, 0]

    @property
    def is_thin(self) -> bool:
        deep = self.area.intersection(translate(self.area, 0, 1.25 * self.scale.tile))
        return bool(deep.area <= 0.2 * self.area.area)

    @cached_property
    def _lines(self) -> NDArray[np.object_]:
        return np.asarray(shapely.linestrings(self.floors.reshape(-1, 2, 2)))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self._lines)

    def buries(self, things: Boxes, depth: float = 0.4) -> Mask:
        """Whether each thing's centre is `depth` tiles inside: a marker may be sunk a little."""
        x, y = (things[:, 0] + things[:, 2]) / 2, (things[:, 1] + things[:, 3]) / 2
        inside: Mask = shapely.contains_xy(self.area, x, y)
        return inside & shapely.intersects_xy(self.area, x, y - self.scale.tile * depth)

    def carries(self, things: Boxes, drop: float = 0) -> Mask:
        """Whether each thing stands on a floor, or is at most `drop` above one."""
        slack = self.scale.tile / 3
        feet = shapely.box(
            things[:, 0], things[:, 3] - slack, things[:, 2], things[:, 3] + slack + drop
        )
        return np.isin(np.arange(len(things)), self._tree.query(feet)[0]) & ~self.buries(things)

    def floor_under(self, thing: Sequence[float]) -> int | None:
        left, top, right, bottom = thing
        shaft = shapely.box(
            left, (top + bottom) / 2 - self.scale.tile / 3, right, self.scale.bounds[3]
        )
        return min(self._tree.query(shaft), key=lambda index: self.floors[index, 1], default=None)

    def share_along(self, other: "Footing") -> float:
        """The share of these floors that lies along a floor of `other`."""
        step = self.scale.tile / 2
        points = shapely.get_coordinates(shapely.segmentize(self._lines, step))
        near = other._tree.query(shapely.points(points), "dwithin", step * 0.9)[0]
        return len(set(near.tolist())) / max(len(points), 1)

    def reach(self, start: int | None, aids: Boxes) -> "Reach":
        """What connects to floor `start`, or else to the best one. `aids`: ladders and such."""
        nodes = np.vstack((shapely.bounds(self._lines).reshape(-1, 4), aids))
        jump = self.scale.jump
        ranges = shapely.box(*np.add(nodes, (-jump, -jump, jump, 3 * jump)).T)
        sources, ends = _tree_of(nodes).query(ranges)
        onward = np.split(ends, np.searchsorted(sources, np.arange(1, len(nodes))))
        count = len(self.floors)
        best, tried = np.zeros(len(nodes), bool), np.zeros(len(nodes), bool)
        for first in order_of(-self.floors[:, 1])[:20] if start is None else [start]:
            if not tried[first]:
                tried |= (seen := _flood(first, onward))
                best = max(best, seen, key=lambda mask: self.lengths[mask[:count]].sum())
        return Reach(best[:count], nodes[best], self.scale)


@dataclass(frozen=True)
class Reach:
    floors: Mask
    boxes: Boxes
    scale: Scale

    @property
    def spread(self) -> float:
        """The share of the map's width that is reached, or half that of its height if more."""
        if not len(self.boxes):
            return 0.0
        left, top, right, bottom = self.scale.bounds
        starts, ends = np.sort(self.boxes[:, 0]), np.sort(self.boxes[:, 2])
        width = (ends - np.maximum(starts, np.append(starts[0], ends[:-1]))).sum()
        return min(max(width / (right - left), np.ptp(self.boxes[:, 1]) / (bottom - top) / 2), 1.0)

    def touches(self, things: Boxes) -> Mask:
        jump = self.scale.jump
        ranges = np.add(self.boxes, (-jump, -jump - self.scale.tile, jump, self.scale.tile))
        found = _tree_of(ranges).query(shapely.box(*things.T))[0]
        return np.isin(np.arange(len(things)), found)


def _tree_of(boxes: Boxes) -> shapely.STRtree:
    return shapely.STRtree(np.asarray(shapely.box(*boxes.T)))


def _flood(first: int, onward: Sequence[NDArray[np.intp]]) -> Mask:
    seen, waiting = np.zeros(len(onward), bool), [first]
    seen[first] = True
    while waiting:
        ends = onward[waiting.pop()]
        waiting += ends[~seen[ends]].tolist()
        seen[ends] = True
    return seen
