"""The solids with their gaps still open: a world's own are joined once they are grown."""

from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from reach.level.model import Bounds, Thing
from reach.space.layout import touchable
from reach.space.pieces import DIGITS, Pieces, grow
from reach.space.walls import BORDER, TERRAIN
from reach.space.world import World
from reach.units import CONTACT, EPSILON


class Terrain:
    def __init__(self, world: World) -> None:
        half, height = world.body.width / 2, world.body.height
        things = (thing for thing in world.level.things if thing.role == "solid" or thing.solid)
        placed = [(shape, thing.offsets, TERRAIN) for thing in things for shape in thing.shapes]
        borders = np.column_stack(world.solids.bounds)[world.solids.owner == BORDER]
        for bounds in borders - (-half, 0, half, height):
            placed.append((shapely.box(*bounds), np.zeros((1, 2)), BORDER))
        # The least growth gives each piece a side in each direction, which can then be moved out.
        pieces = grow(placed, (-CONTACT, -CONTACT, CONTACT, CONTACT))
        self._pieces = replace(pieces, owner=np.arange(len(pieces)))

    def grown(self, by: Bounds) -> Pieces:
        """Each piece is its own owner."""
        pieces, sides = self._pieces, self._pieces.sides
        following = np.arange(1, len(sides) + 1)
        following[pieces.start[1:] - 1] = pieces.start[:-1]
        is_right, is_under = sides.y1 > sides.y0 + EPSILON, sides.x1 < sides.x0 - EPSILON
        for facing in (is_right, is_under):
            facing[following[facing]] = True
        x = (sides.x0 + np.where(is_right, by[2] - CONTACT, by[0] + CONTACT)).round(DIGITS)
        y = (sides.y0 + np.where(is_under, by[3] - CONTACT, by[1] + CONTACT)).round(DIGITS)
        return replace(pieces, sides=replace(sides, x0=x, y0=y, x1=x[following], y1=y[following]))

    def buries(self, thing: Thing) -> bool:
        """Whether no part of it sticks out."""
        shape = shapely.union_all(touchable(thing, 2 * CONTACT))  # past the grown pieces
        near = self._tree.query(shape, "intersects")
        return bool(len(near) and shapely.union_all(self._pieces.polygons[near]).covers(shape))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self._pieces.polygons)
