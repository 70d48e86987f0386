"""What stops a move in x."""

from typing import TypeVar

import numpy as np

from reach.space.intervals import Floats, Ints, Mask
from reach.space.outline import tops, turned
from reach.space.pieces import Pieces
from reach.space.table import Table
from reach.units import EPSILON

# The owners of solid pieces. Only TERRAIN allows wall jumps.
TERRAIN, SLICK, BORDER = 0, 1, 2
Numbers = TypeVar("Numbers", int, Ints)


class Walls(Table, frozen=True):
    """Every exposed side that is not level. At height y a wall stands at `x + lean * (y - top)`."""

    top: Floats
    bottom: Floats
    x: Floats
    lean: Floats
    side: Ints  # 1 stops a move to the right, -1 one to the left
    margin: Floats  # a body this far past it is still stopped
    walkable: Mask  # a slope, which is not stepped onto
    grips: Mask  # an upright side of terrain, for wall jumps
    lead: Floats  # where two walls meet, a slope counts as the nearer, and then one that grips

    @property
    def boxes(self) -> tuple[Floats, Floats, Floats, Floats]:
        other_end = self.x + self.lean * (self.bottom - self.top)
        left, right = np.minimum(self.x, other_end), np.maximum(self.x, other_end)
        return left - self.margin, self.top, right + self.margin, self.bottom


def wall_layer(side: Numbers, form: Numbers) -> Numbers:
    """The layer of `World.wall_grid` that stops a move to one side, in one form of the body."""
    return (side < 0) + 2 * form


def find_walls(solids: Pieces, max_slope: float) -> Walls:
    return Walls.join([_facing(solids, side, max_slope) for side in (1, -1)])


def _facing(solids: Pieces, side: int, max_slope: float) -> Walls:
    # After the turn, a point (x, y) is at (-side * y, side * x).
    pieces = turned(solids, 1 if side > 0 else 3)
    lines = tops(pieces).outside(pieces).joined()
    lo, hi = lines.limits
    upper, lower = (hi, lo) if side > 0 else (lo, hi)
    lean = -lines.slope
    walkable, grips = -side * lean * max_slope >= 1, (lean == 0) & (lines.owner == TERRAIN)
    return Walls(
        top=-side * upper,
        bottom=-side * lower,
        x=side * lines.y_at(upper),
        lean=lean,
        side=np.full(len(lines), side),
        margin=3 * EPSILON * (1 + np.abs(lean)),
        walkable=walkable,
        grips=grips,
        lead=EPSILON / 2 * walkable + EPSILON / 4 * grips,
    )
