"""Gaps between solids that only a smaller body would pass.

A tunnel is a floor on which a shorter body could stand. A shaft is a tunnel on its side.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from reach.analysis.misses.obstacles import height_at, lines
from reach.analysis.misses.terrain import Terrain
from reach.level.model import Point
from reach.search.nodes import Nodes
from reach.space.intervals import Floats, expand, union
from reach.space.outline import tops, turned
from reach.space.pieces import Pieces, Segments
from reach.units import CONTACT, EPSILON

# A gap under this share of the body's size is a seam between two shapes, and no passage.
SEAM = 1 / 8


class Passage(NamedTuple):
    is_shaft: bool
    size: float  # of the body, across the passage
    lack: float  # the pixels by which it is too small, at its tightest
    mouth: Point  # where the feet are when the body can go no further in
    end: Point | int  # another mouth, or the node of a mark that lies inside

    @property
    def climb(self) -> float:
        """The height gained from mouth to mouth of a shaft; 0 for any other passage."""
        return self.mouth[1] - self.end[1] if self.is_shaft and isinstance(self.end, tuple) else 0


def find_tunnels(
    nodes: Nodes, terrain: Terrain, marks: Collection[int], form: int
) -> Iterator[Passage]:
    """The tunnels too low for one form of the body. Each is given once from each of its mouths."""
    world, half = nodes.world, nodes.world.body.width / 2
    height = world.forms[form].height or world.body.height
    solids, short = (terrain.grown((-half, 0, half, share * height)) for share in (1, SEAM))
    return _Tunnels(solids, short, height).passages(_marks(nodes, form), marks)


def find_shafts(nodes: Nodes, terrain: Terrain, marks: Collection[int]) -> Iterator[Passage]:
    width, height = nodes.world.body.width, nodes.world.body.height
    solids, thin = (
        turned(terrain.grown((-width / 2, 0, (share - 1 / 2) * width, height)), 1)
        for share in (1, SEAM)
    )
    shafts = _Tunnels(solids, thin, width).passages(turned(_marks(nodes, 0), 1), marks)
    for _, _, lack, (x, y), end in shafts:
        yield Passage(
            True, width, lack, (y, -x), end if isinstance(end, int) else (end[1], -end[0])
        )


def _marks(nodes: Nodes, form: int) -> Pieces:
    pieces = nodes.world.marks.forms[form]
    return replace(pieces, owner=pieces.owner + nodes.first_thing)


class _Tunnels:
    """Straight floors with too little headroom. Floor n has the ends 2n and 2n + 1."""

    def __init__(self, solids: Pieces, flat: Pieces, height: float) -> None:
        """`solids` are grown by the body, and `flat` by the shortest body that counts: see SEAM."""
        self._solids, self._flat, self._height = solids, flat, height
        floors = tops(solids).outside(self._flat)
        line, lo, hi = floors.inside(solids)
        lo, hi = np.maximum(lo, floors.x0[line]), np.minimum(hi, floors.x1[line])
        if len(line):
            first, lo, hi = union(line, lo, hi, -EPSILON)
            floors = floors.between(line[first], lo, hi)
            floors = replace(floors, owner=0 * first).joined()
        self._floors = floors = floors if len(line) else floors[line]
        self._x = np.column_stack([floors.x0, floors.x1]).ravel()
        self._y = np.column_stack([floors.y0, floors.y1]).ravel()

    def passages(self, marks: Pieces, wanted: Collection[int]) -> Iterator[Passage]:
        if not len(self._floors):
            return
        mouths, onward = self._mouths(), self._onward()
        inside = self._marks_inside(marks, wanted)
        for start, mouth in mouths.items():
            queue, seen = [(0.0, start)], set()
            while queue:
                lack, end = heapq.heappop(queue)
                if end in seen:
                    continue
                seen.add(end)
                if lack and end in mouths:
                    yield Passage(False, self._height, lack, mouth, mouths[end])
                    continue
                for node, more in inside[end]:
                    if max(lack, more):
                        yield Passage(False, self._height, max(lack, more), mouth, node)
                for other, more in onward[end]:
                    heapq.heappush(queue, (max(lack, more), other))

    def _mouths(self) -> dict[int, Point]:
        """Each open end, with where the body is free: lower down, if the roof goes further."""
        x, y = self._x, self._y
        free = y + self._lack(lines(x, y, x, y))
        is_open = ~self._solids.contain(x, free)
        is_open[self._flat.clip(lines(x, y, x, free))[0]] = False
        return {end: (float(x[end]), float(free[end])) for end in is_open.nonzero()[0].tolist()}

    def _onward(self) -> list[list[tuple[int, float]]]:
        """For each end, the ends next to it, along its floor or by a step, each with the lack."""
        x, y, lacks = self._x, self._y, self._lack(self._floors).tolist()
        onward = [[(end ^ 1, lacks[end // 2])] for end in range(len(x))]
        order = np.lexsort((y, x.round(3)))
        upper, lower = order[:-1], order[1:]
        near = (np.abs(x[upper] - x[lower]) < CONTACT) & (y[lower] - y[upper] < self._height)
        upper, lower = upper[near], lower[near]
        steps = np.column_stack([upper, lower])
        walled = self._flat.clip(lines(x[upper], y[upper], x[lower], y[lower]))[0]
        for one, other in np.delete(steps, walled, axis=0).tolist():
            onward[one].append((other, 0.0))
            onward[other].append((one, 0.0))
        return onward

    def _marks_inside(
        self, marks: Pieces, wanted: Collection[int]
    ) -> dict[int, list[tuple[int, float]]]:
        """For each end, the wanted marks on its floor, with the headroom lacking on the way."""
        floors, inside = self._floors, defaultdict(list)
        line, node, entry, exit_ = marks.clip(floors)
        floors = floors[line]
        for side, along in enumerate((entry + CONTACT, exit_ - CONTACT)):
            end = 2 * line + side
            x = np.clip(floors.x0 + along / np.hypot(1, floors.slope), floors.x0, floors.x1)
            lacks = self._lack(lines(self._x[end], self._y[end], x, floors.y_at(x)))
            for at, mark, lack in zip(end.tolist(), node.tolist(), lacks.tolist(), strict=True):
                if mark in wanted:
                    inside[at].append((mark, lack))
        return inside

    def _lack(self, walks: Segments) -> Floats:
        """How far, at the most, the head is in the roof along each walk."""
        walk, piece, entry, exit_ = self._solids.clip(walks)
        pair, side = expand(self._solids.start[piece], self._solids.start[piece + 1])
        roof, along, walk = self._solids.sides[side], walks[walk[pair]], walk[pair]
        per_length = 1 / np.maximum(along.length, EPSILON)
        ends = [
            along.x0 + (along.x1 - along.x0) * (each[pair] * per_length).clip(0, 1)
            for each in (entry, exit_)
        ]
        lo, hi = np.maximum(np.minimum(*ends), roof.x1), np.minimum(np.maximum(*ends), roof.x0)
        is_over = (roof.x1 < roof.x0 - EPSILON) & (lo <= hi)
        lack = np.zeros(len(walks))
        for x in (lo, hi):
            np.maximum.at(lack, walk[is_over], (height_at(roof, x) - height_at(along, x))[is_over])
        return lack
