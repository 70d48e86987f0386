"""The solids with their narrow gaps still open, which a `World` closes by growing them."""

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
        # A tiny growth gives each piece a side facing each way, which `grown` can then move out.
        pieces = grow(placed, (-CONTACT, -CONTACT, CONTACT, CONTACT))
        self._pieces = replace(pieces, owner=np.arange(len(pieces)))

    def grown(self, by: Bounds) -> Pieces:
        """The solids, their sides moved by the offsets in `by`. A piece's owner is its index."""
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
        """Whether a thing lies wholly inside the solids."""
        shape = shapely.union_all(touchable(thing, 2 * CONTACT))  # to clear the pieces' growth
        near = self._tree.query(shape, "intersects")
        return bool(len(near) and shapely.union_all(self._pieces.polygons[near]).covers(shape))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self._pieces.polygons)
