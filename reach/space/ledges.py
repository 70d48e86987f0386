"""Ledges: floors chained into stretches that can be walked both ways."""

from itertools import pairwise

import numpy as np
import shapely
from msgspec import Struct

from reach.level.model import Point
from reach.space.faces import FLOORS, NONE, Faces
from reach.space.intervals import Floats, Ints, Mask, best_of
from reach.units import EPSILON

# The search keeps this far from each of the simulator's thresholds, so that the two always agree.
MARGIN = EPSILON / 4


class Ledges(Struct, frozen=True, eq=False):
    """Ledges are numbered from left to right."""

    faces: Ints  # ledge by ledge, left to right
    start: Ints  # where each ledge's faces begin, and where the last one's end
    lo: Floats  # the feet can stand from x = `lo` to `hi`
    hi: Floats
    of_face: Ints  # each face's ledge, or NONE
    points: list[list[Point]]  # each ledge's ends and bends
    onward: dict[int, Ints]  # for each side (1 or -1), the face that a walk leads on to, or NONE
    is_sloping: Mask
    # For each side and each face: the last face of its ledge, or itself if it is on none.
    last: dict[int, Ints]

    def __len__(self) -> int:
        return len(self.lo)

    def end_face(self, ledge: Ints, side: int) -> Ints:
        return self.faces[self.start[ledge + 1] - 1 if side > 0 else self.start[ledge]]


def find_ledges(faces: Faces) -> Ledges:
    onward = {side: _onward(faces, side) for side in (1, -1)}
    right, left, safe = onward[1].tolist(), onward[-1].tolist(), faces.safe.tolist()

    kind = faces.kind.tolist()

    def follows(face: int, there: list[int], back: list[int]) -> bool:
        other = there[face]
        return other != NONE and safe[other] and back[other] == face and kind[other] == kind[face]

    order: list[int] = []
    start = []
    for face in np.lexsort((faces.y0, faces.x0)).tolist():
        if safe[face] and not follows(face, left, right):
            start.append(len(order))
            order.append(face)
            while follows(order[-1], right, left):
                order.append(right[order[-1]])
    chained, starts = np.array(order, np.int64), np.array([*start, len(order)], np.int64)
    of_face = np.full(len(faces), NONE)
    of_face[chained] = np.arange(len(start)).repeat(np.diff(starts))
    lo, hi = standing_room(faces)
    lo, hi = lo[chained[starts[:-1]]], hi[chained[starts[1:] - 1]]
    is_sloping = np.bincount(of_face[chained], faces.slope[chained] != 0, len(start)) > 0
    last = {side: np.arange(len(faces)) for side in (1, -1)}
    last[-1][chained] = chained[starts[of_face[chained]]]
    last[1][chained] = chained[starts[of_face[chained] + 1] - 1]
    points = _polylines(faces[chained], starts)
    return Ledges(chained, starts, lo, hi, of_face, points, onward, is_sloping, last)


def _polylines(chained: Faces, starts: Ints) -> list[list[Point]]:
    firsts = list(zip(chained.x0.tolist(), chained.y0.tolist(), strict=True))
    lasts = list(zip(chained.x1.tolist(), chained.y1.tolist(), strict=True))
    bends = (np.abs(np.diff(chained.slope)) > EPSILON).tolist()
    return [
        [firsts[start], *(lasts[at] for at in range(start, stop - 1) if bends[at]), lasts[stop - 1]]
        for start, stop in pairwise(starts.tolist())
    ]


def standing_room(faces: Faces) -> tuple[Floats, Floats]:
    return np.maximum(faces.x0, faces.lo + MARGIN), np.minimum(faces.x1, faces.hi - MARGIN)


def _onward(faces: Faces, side: int) -> Ints:
    """For each face, the next on a walk to `side`, or NONE.

    Where floors branch, as at the foot of one-way stairs, a walk takes the highest.
    """
    walkable = np.flatnonzero(
        (faces.layer == FLOORS) & ~faces.steep & (faces.x1 - faces.x0 > EPSILON)
    )
    floors = faces[walkable]
    ends = [(floors.x0, floors.y0, floors.lo), (floors.x1, floors.y1, floors.hi)]
    (near_x, near_y, near_limit), (far_x, far_y, far_limit) = ends[::side]
    pad = 20 * EPSILON
    beginnings = shapely.STRtree(np.asarray(shapely.points(near_x, near_y)))
    face, other = beginnings.query(shapely.box(far_x - pad, far_y - pad, far_x + pad, far_y + pad))
    leads_on = (
        (floors.station[face] == floors.station[other])
        & (floors.form[face] == floors.form[other])
        & (side * (near_limit[other] - far_limit[face]) < EPSILON)  # not a gap that the body fits
        & (side * far_x[other] > side * far_x[face])
    )
    face, other = face[leads_on], other[leads_on]
    highest = best_of(face, -side * floors.slope[other])
    onward = np.full(len(faces), NONE)
    onward[walkable[face[highest]]] = walkable[other[highest]]
    return onward
