"""The connected parts of the space that a body fits in, in any of its forms."""

from collections.abc import Sequence

import numpy as np
import shapely

from reach.level.model import Point
from reach.space.intervals import Ints
from reach.space.pieces import widened_by
from reach.space.world import World
from reach.units import CONTACT, EPSILON, FAR


def parts_holding(world: World, points: Sequence[Point]) -> tuple[Ints, Ints]:
    """Index pairs of a part and what lies in it: `points` first, then the pieces of the marks."""
    # Solids shrink a little, or their union would close the gaps that the body just fits.
    solids = [
        shapely.disjoint_subset_union_all(widened_by(each.polygons, -CONTACT))
        for each in world.solids_by_form
    ]
    around = shapely.box(*np.add(world.frame, np.array([-1, -1, 1, 1]) * FAR / 2))
    parts = shapely.get_parts(around.difference(shapely.intersection_all(solids)))
    # Marks shrink by more, so that one which ends flush with a wall is not met.
    marks = widened_by(world.marks.pieces.polygons, -CONTACT - EPSILON)
    shapes = np.concatenate([shapely.points(np.reshape(points, (-1, 2))), marks])
    part, shape = shapely.STRtree(shapes).query(parts, "intersects")
    return part, shape
