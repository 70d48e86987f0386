"""The level as convex shapes, grown by the body. Points and vectors are complex: x + yj."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from reach.level.model import Bounds, Thing
from reach.moves.climb import Ladder
from reach.space.grid import Grid
from reach.space.outline import tops
from reach.space.pieces import ONE_COPY, Pieces, Placed, grow
from reach.space.world import World


def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


class Side(NamedTuple):
    normal_x: float  # outward
    normal_y: float
    offset: float  # of its line from the origin, along the normal
    start: complex
    end: complex


class Shape(NamedTuple):
    bounds: Bounds
    sides: tuple[Side, ...]
    is_one_way: bool

    def nearest_side(self, point: complex) -> tuple[float, Side]:
        """The side that a point is furthest outside of, and how far. Inside, that is negative."""
        x, y, most, nearest = point.real, point.imag, -math.inf, self.sides[0]
        for side in self.sides:
            if (outside := side[0] * x + side[1] * y - side[2]) > most:
                most, nearest = outside, side
        return most, nearest

    def entry(self, point: complex, motion: complex) -> float:
        """The share of a motion after which a point first touches the shape, or inf."""
        x, y, dx, dy = point.real, point.imag, motion.real, motion.imag
        enters, leaves = 0.0, 1.0
        for normal_x, normal_y, offset, _, _ in self.sides:
            outside, closing = normal_x * x + normal_y * y - offset, -normal_x * dx - normal_y * dy
            if outside > 0:
                if closing < outside:
                    return math.inf
                enters = max(enters, outside / closing)
            elif closing < 0:
                leaves = min(leaves, outside / closing)
        return enters if enters <= leaves else math.inf


class Shapes:
    def __init__(self, world: World) -> None:
        half = world.body.width / 2
        one_ways = grow(one_way_shapes(world), (-half, 0, half, world.body.height), stack=False)
        pieces = Pieces.join(world.solids, one_ways)
        self._grid = Grid(pieces.bounds, world.frame, 2 * world.level.tile_size[1])
        lines = pieces.sides
        starts, ends = lines.x0 + 1j * lines.y0, lines.x1 + 1j * lines.y1
        x, y = (lines.y1 - lines.y0) / lines.length, (lines.x0 - lines.x1) / lines.length
        columns = x, y, x * lines.x0 + y * lines.y0, starts, ends
        sides = [Side(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
        bounds = np.column_stack(pieces.bounds).tolist()
        self._shapes = [
            Shape(tuple(bounds[index]), tuple(sides[first:end]), index >= len(world.solids))
            for index, (first, end) in enumerate(pairwise(pieces.start.tolist()))
        ]

    def near(self, x: float, y: float, radius: float, with_one_ways: bool) -> list[Shape]:
        left, top, right, bottom = x - radius, y - radius, x + radius, y + radius
        return [
            shape
            for index in sorted(set(self._grid.near(left, right, top, bottom)))
            if (box := (shape := self._shapes[index]).bounds)[0] < right
            and (box[1] < bottom and box[2] > left and box[3] > top)
            and (with_one_ways or not shape.is_one_way)
        ]


shapes_of = lru_cache(maxsize=4)(Shapes)


def placed(thing: Thing) -> list[Placed]:
    """A thing's shapes, with the owner 1 for an object and 0 for tiles."""
    return [(shape, thing.offsets, int(thing.object_id is not None)) for shape in thing.shapes]


def one_way_shapes(world: World) -> Iterator[Placed]:
    """One-ways, and what else can be landed on but not bumped into: springs and ladders' tops."""
    for thing in world.level.things:
        if thing.role in ("one-way", "spring"):
            yield from placed(thing)
    if ladders := world.areas.get(Ladder()):
        lines, half = tops(ladders.pieces).outside(ladders.pieces), world.body.width / 2
        for x0, x1, y in zip(lines.x0 + half, lines.x1 - half, lines.y0, strict=True):
            yield shapely.LineString([(min(x0, x1), y), (x1, y)]), ONE_COPY, 0
