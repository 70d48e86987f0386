"""The connected parts of free space. No move but a link leads from one to another."""

import numpy as np
import shapely
from numpy.typing import NDArray

from reach.space.world import CONTACT, FAR, World


class Rooms:
    def __init__(self, world: World) -> None:
        # Solids shrink a little, or their union would close the gaps that the body just fits.
        solids = shapely.buffer(world.solids.polygons, -CONTACT, join_style="mitre")
        left, top, right, bottom = world.frame
        around = shapely.box(left - FAR / 2, top - FAR / 2, right + FAR / 2, bottom + FAR / 2)
        self._rooms = shapely.get_parts(around.difference(shapely.union_all(solids)))

    def share_a_room(self, these: NDArray[np.object_], those: NDArray[np.object_]) -> list[int]:
        """The indices of `these` shapes that lie at least partly in a room with one of `those`."""
        entered = list(set(shapely.STRtree(those).query(self._rooms, "intersects")[0].tolist()))
        found = shapely.STRtree(these).query(self._rooms[entered], "intersects")[1]
        return sorted(set(found.tolist()))
