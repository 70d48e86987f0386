"""Areas that act on overlap: hazards, targets, ladders and the like."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np

from reach.level.model import Bounds
from reach.space.grid import Grid
from reach.space.intervals import Floats, Ints, expand, sort_within
from reach.space.pieces import Pieces
from reach.units import EPSILON

DEADLY = -1  # the owner of the zones that kill; a goal owns its own


class Zones:
    """Pieces cut into slabs with level tops and bottoms, in which a level line is one interval.

    There are pieces for each form of the body.
    """

    def __init__(self, forms: Sequence[Pieces], frame: Bounds, strip_height: float) -> None:
        self.forms, self.pieces = forms, forms[0]
        pieces, form = reduce(Pieces.join, forms), np.arange(len(forms)).repeat([*map(len, forms)])
        order = sort_within(pieces.sides.owner, pieces.sides.y0)
        piece, y = pieces.sides.owner[order], pieces.sides.y0[order]
        left, right = _extent(pieces, piece, y)
        upper = np.flatnonzero((piece[1:] == piece[:-1]) & (y[1:] > y[:-1]))
        lower, piece = upper + 1, piece[upper]
        _, top, _, bottom = pieces.bounds
        height = y[lower] - y[upper]
        self.owner = pieces.owner[piece]
        self._slabs = np.stack(
            [
                np.maximum(y[upper], top[piece] + EPSILON),
                np.minimum(y[lower], bottom[piece] - EPSILON),
                y[upper],
                left[upper] + EPSILON,
                (left[lower] - left[upper]) / height,
                right[upper] - EPSILON,
                (right[lower] - right[upper]) / height,
            ]
        )
        self._leans = bool(self._slabs[4::2].any())
        widest = np.minimum(left[upper], left[lower]), np.maximum(right[upper], right[lower])
        boxes = widest[0], y[upper], widest[1], y[lower]
        self._grid = Grid(boxes, frame, strip_height, form[piece], len(forms))

    def __bool__(self) -> bool:
        return bool(len(self.owner))

    def crossed(
        self, lo: Floats, hi: Floats, y: Floats, form: Ints
    ) -> tuple[Ints, Ints, Floats, Floats]:
        """For level segments: which meets whose zone, and the zone's open extent at that height."""
        query, slab = self._grid.along(lo, hi, y, form)
        if not len(query):
            return query, query, y[:0], y[:0]
        top, bottom, origin, left, left_lean, right, right_lean = self._slabs.take(slab, axis=1)
        height = y[query]
        if self._leans:
            depth = height - origin
            left, right = left + left_lean * depth, right + right_lean * depth
        meets = (top <= height) & (height < bottom) & (left < right)
        meets &= (left < hi[query] + EPSILON) & (right > lo[query] - EPSILON)
        met = meets.nonzero()[0]
        return query[met], self.owner[slab[met]], left[met], right[met]

    def at(self, x: float, y: float, form: int = 0) -> list[int]:
        """The owners of the zones that hold a point."""
        owners = []
        for slab in self._grid.near(x, x, y, y, form):
            top, bottom, origin, left, left_lean, right, right_lean, owner = self._rows[slab]
            depth = y - origin
            if top <= y < bottom and left + left_lean * depth < x < right + right_lean * depth:
                owners.append(int(owner))
        return owners

    @cached_property
    def _rows(self) -> list[list[float]]:
        rows: list[list[float]] = np.vstack([self._slabs, self.owner]).T.tolist()
        return rows


def _extent(pieces: Pieces, piece: Ints, y: Floats) -> tuple[Floats, Floats]:
    """Where each piece begins and ends at a height."""
    query, side = expand(pieces.start[piece], pieces.start[piece + 1])
    sides, height = pieces.sides[side], y[query]
    spans = ((sides.y0 - height) * (sides.y1 - height) <= 0) & (sides.y0 != sides.y1)
    query, sides, height = query[spans], sides[spans], height[spans]
    x = sides.x0 + (sides.x1 - sides.x0) * ((height - sides.y0) / (sides.y1 - sides.y0))
    left, right = np.full(len(y), np.inf), np.full(len(y), -np.inf)
    np.minimum.at(left, query, x)
    np.maximum.at(right, query, x)
    return left, right
