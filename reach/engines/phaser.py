"""Phaser 3.90: an Arcade Physics body against a tilemap layer of solids, then one of one-ways.

It moves on both axes at once, and is then pushed out of one tile after another. Objects are
static bodies.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reach.config.engines import Phaser
from reach.engines.engine import Body
from reach.engines.shapes import one_way_shapes, placed
from reach.space.grid import Grid
from reach.space.pieces import DIGITS, Placed
from reach.space.world import World
from reach.units import EPSILON

X, Y = 0, 1
OVERLAP_BIAS = 4  # a static body separates an overlap of up to this much more than the tick's move


class Tile(NamedTuple):
    """A tile or a static body, grown by the player's body. Each pair is for x and y."""

    low: tuple[float, float]
    high: tuple[float, float]
    low_faces: tuple[bool, bool]  # whether its left and its top are exposed
    high_faces: tuple[bool, bool]
    is_one_way: bool
    is_body: bool


class ArcadePhysics:
    gap, early_jump, noise = 0.0, 0.0, EPSILON / 10

    def __init__(self, world: World, table: Phaser) -> None:
        self._bias, body, edges = table.tile_bias, world.body, world.edges
        self.safe_fall = table.tile_bias
        things = [t for t in world.level.things if t.role in ("solid", "breakable") or t.solid]
        solids = [each for thing in things for each in placed(thing)]
        self._tiles = [*_layer(world, solids, False), *_layer(world, one_way_shapes(world), True)]
        x0, y0, x1, y1 = np.reshape([(*tile.low, *tile.high) for tile in self._tiles], (-1, 4)).T
        self._grid = Grid((x0, y0, x1, y1), world.frame, world.level.tile_size[1])
        left, top, right, bottom = world.level.bounds
        # The world's bounds, which clamp the body.
        self._least = (
            left + body.width / 2 if edges.left == "wall" else -np.inf,
            top + body.height if edges.top == "wall" else -np.inf,
        )
        self._most = (
            right - body.width / 2 if edges.right == "wall" else np.inf,
            bottom if edges.bottom == "wall" else np.inf,
        )

    def gain(self, stride: float, onto_one_way: bool) -> float:
        return max(stride, OVERLAP_BIAS, self._bias * onto_one_way)

    def lookalikes(self) -> Sequence[Phaser]:
        return []

    def move(self, body: Body, meets_one_ways: bool) -> Body:
        delta = body.dx, body.dy
        at, velocity = [body.x + body.dx, body.y + body.dy], list(delta)
        on_floor = at[Y] > self._most[Y]
        for axis in (X, Y):
            if not self._least[axis] <= at[axis] <= self._most[axis]:
                at[axis], velocity[axis] = (
                    min(max(at[axis], self._least[axis]), self._most[axis]),
                    0,
                )
        for index in sorted(set(self._grid.near(at[X], at[X], at[Y], at[Y]))):
            tile = self._tiles[index]
            if not _overlaps(tile, at) or (tile.is_one_way and not meets_one_ways):
                continue
            depth = [min(at[axis] - tile.low[axis], tile.high[axis] - at[axis]) for axis in (X, Y)]
            for axis in (X, Y) if depth[X] < depth[Y] and not tile.is_body else (Y, X):
                is_backward = delta[axis] < 0
                exposed = (tile.high_faces if is_backward else tile.low_faces)[axis]
                face = (tile.high if is_backward else tile.low)[axis]
                bias = abs(delta[axis]) + OVERLAP_BIAS if tile.is_body else self._bias
                if delta[axis] and exposed and abs(at[axis] - face) <= bias + EPSILON / 1000:
                    at[axis], velocity[axis] = face, 0
                    on_floor |= axis == Y and not is_backward
                    break
        return Body(at[X], at[Y], velocity[X], velocity[Y], -1j * on_floor, on_floor)


def _overlaps(tile: Tile, at: list[float]) -> bool:
    (left, top), (right, bottom), tiny = tile.low, tile.high, EPSILON / 1000
    return left + tiny < at[X] < right - tiny and top + tiny < at[Y] < bottom - tiny


def _layer(world: World, shapes: Iterable[Placed], is_one_way: bool) -> Iterator[Tile]:
    """A layer's exposed tiles, row by row. A tile hides the face of the tile beside it."""
    half, height = world.body.width / 2, world.body.height
    boxes = {
        tuple(box): bool(is_object)
        for shape, offsets, is_object in shapes
        for box in (np.tile(offsets, 2) + shape.bounds).round(DIGITS).tolist()
    }

    def is_exposed(box: tuple[float, ...], across: int, down: int) -> bool:
        shift = across * (box[2] - box[0]), down * (box[3] - box[1])
        beside = tuple(round(edge + shift[axis % 2], DIGITS) for axis, edge in enumerate(box))
        return (down < 0 or not is_one_way) and (
            beside == box or boxes[box] or boxes.get(beside, True)
        )

    for box in sorted(boxes, key=lambda box: (box[1], box)):
        low_faces = is_exposed(box, -1, 0), is_exposed(box, 0, -1)
        high_faces = is_exposed(box, 1, 0), is_exposed(box, 0, 1)
        if any((*low_faces, *high_faces)):
            low, high = (box[0] - half, box[1]), (box[2] + half, box[3] + height)
            yield Tile(low, high, low_faces, high_faces, is_one_way, boxes[box])
