"""The sides of pieces that are exposed to free space."""

import numpy as np
from msgspec.structs import replace

from reach.space.intervals import Floats, Ints, Mask, exact_groups, order_of, subtract, union
from reach.space.pieces import DIGITS, Pieces, Segments
from reach.units import CONTACT, EPSILON


class Outline(Segments, frozen=True):
    """Segments. An end at its piece's outermost corner is open: a body there slips past."""

    open0: Mask
    open1: Mask

    @property
    def slope(self) -> Floats:
        run = self.x1 - self.x0
        return (self.y1 - self.y0) / np.where(run > 0, run, np.inf)

    def y_at(self, x: Floats) -> Floats:
        return self.y0 + self.slope * (x - self.x0)

    def between(self, line: Ints, lo: Floats, hi: Floats) -> "Outline":
        """The parts of lines from x = `lo` to `hi`."""
        whole = self[line]
        return Outline(
            x0=lo,
            y0=whole.y_at(lo),
            x1=hi,
            y1=whole.y_at(hi),
            owner=whole.owner,
            open0=whole.open0 & (lo <= whole.x0 + EPSILON),
            open1=whole.open1 & (hi >= whole.x1 - EPSILON),
        )

    def inside(self, pieces: Pieces) -> tuple[Ints, Floats, Floats]:
        """Where lines run inside pieces: the line, and the x of entry and exit."""
        line, _, entry, exit_ = pieces.clip(self)
        x0, per_length = self.x0[line], 1 / np.hypot(1, self.slope[line])
        return line, *((x0 + along * per_length).round(DIGITS) for along in (entry, exit_))  # type: ignore[return-value]

    def outside(self, pieces: Pieces) -> "Outline":
        """What is left of lines outside pieces, down to single points between two of them."""
        line, lo, hi = subtract(self.x0, self.x1, *self.inside(pieces), slack=EPSILON)
        at_open_end = (self.open0[line] & (hi <= self.x0[line] + EPSILON)) | (
            self.open1[line] & (lo >= self.x1[line] - EPSILON)
        )
        return self.between(line, lo, hi)[~at_open_end]

    def joined(self) -> "Outline":
        """The outline with each owner's overlapping parts of one straight line made into one."""
        slope = self.slope
        line = exact_groups(np.stack([slope.round(7), self.y_at(0 * slope).round(5), self.owner]))
        lo, hi = self.limits
        first, _, end = union(line, lo, hi)
        last = _matching(line, hi, line[first], end)
        start = self[first]
        return replace(start, x1=self.x1[last], y1=self.y1[last], open1=self.open1[last])

    @property
    def limits(self) -> tuple[Floats, Floats]:
        """For each line, the two x between which it stops a body."""
        return (
            self.x0 + np.where(self.open0, EPSILON, -EPSILON),
            self.x1 - np.where(self.open1, EPSILON, -EPSILON),
        )

    @property
    def skin(self) -> Pieces:
        """Thin zones that hold exactly the bodies that stand on the lines."""
        return bands(self[self.x1 > self.x0 + EPSILON], -CONTACT, CONTACT)


def bands(lines: Segments, top: float, bottom: float) -> Pieces:
    """What lies between `top` and `bottom` below each line that runs to the right."""
    xs = np.column_stack([lines.x0, lines.x1, lines.x1, lines.x0])
    ys = np.column_stack([lines.y0 + top, lines.y1 + top, lines.y1 + bottom, lines.y0 + bottom])
    return Pieces.of([(np.stack([xs, ys], axis=2), lines.owner)])


def tops(pieces: Pieces) -> Outline:
    """The sides that face up, left to right. Their owner is their piece's."""
    sides = pieces.sides[pieces.sides.x1 > pieces.sides.x0 + EPSILON]
    left, _, right, _ = (side[sides.owner] for side in pieces.bounds)
    level = np.abs(sides.y1 - sides.y0) <= EPSILON
    return Outline(
        sides.x0,
        sides.y0,
        sides.x1,
        np.where(level, sides.y0, sides.y1),
        pieces.owner[sides.owner],
        open0=sides.x0 <= left + EPSILON,
        open1=sides.x1 >= right - EPSILON,
    )


def turned(pieces: Pieces, quarter_turns: int) -> Pieces:
    """Pieces turned clockwise on screen, so that other sides come to be their tops."""
    sides = pieces.sides
    for _ in range(quarter_turns):
        sides = Segments(-sides.y0, sides.x0, -sides.y1, sides.x1, sides.owner)
    return Pieces(sides, pieces.start, pieces.owner)


def _matching(group: Ints, value: Floats, wanted_group: Ints, wanted: Floats) -> Ints:
    keys = group + 1j * value
    order = order_of(keys)
    return order[keys[order].searchsorted(wanted_group + 1j * wanted)]
