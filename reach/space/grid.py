"""Finds which boxes lie near which others, by filing them in horizontal strips, left to right."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reach.level.model import Bounds
from reach.space.intervals import Floats, Ints, expand

MOST_STRIPS = 4096
# Strips are cut into cells about as wide as they are high, or wider if there would be too many.
MOST_CELLS, CELLS_PER_ENTRY = 2**22, 6
# Strips are laid end to end on one number line, this far apart. No x is half as far from zero.
STRIP_LENGTH = 2.0**32


class Entries(NamedTuple):
    """An entry for each box and each strip that it lies in, by strip and then from the left."""

    strip: Ints
    box: Ints
    strips: int


class Cells(NamedTuple):
    """For each cell, the entries that may reach into it. They spare two binary searches."""

    left: float
    per_x: float
    columns: Ints
    first: NDArray[np.int32]
    end: NDArray[np.int32]
    box: Ints

    def at(self, strip: Ints, lo: Floats, hi: Floats) -> Ints:
        """The indices of the cells that hold `lo`, and in a second row those that hold `hi`."""
        x = np.array((lo, hi))
        x -= self.left
        x *= self.per_x
        cell: Ints = self.columns.take(x.astype(np.int64), mode="clip")
        cell += strip * len(self.columns)
        return cell

    def pairs(self, strip: Ints, lo: Floats, hi: Floats) -> tuple[Ints, Ints]:
        cell = self.at(strip, lo, hi)
        first, end = self.first.take(cell[0]), self.end.take(cell[1])
        if not len(busy := (first < end).nonzero()[0]):
            return busy, busy
        query, entry = expand(first[busy].astype(np.int64), end[busy].astype(np.int64))
        return busy[query], self.box[entry]


class Grid:
    """Boxes in layers, filed in strips of a `height`. Those beyond the frame count as on its rim.

    A query reads a single strip, in which each box comes once. For that there are tiers: the first
    serves level segments, and each of the others serves rectangles up to its strips' height.
    """

    def __init__(
        self,
        boxes: tuple[Floats, Floats, Floats, Floats],
        frame: Bounds,
        height: float,
        layer: Ints | None = None,
        layers: int = 1,
    ) -> None:
        self._boxes, self._frame, self._layers = boxes, frame, layers
        self._layer = np.zeros(len(boxes[0]), np.int64) if layer is None else layer
        height = max(height, (frame[3] - frame[1]) / MOST_STRIPS)
        self._per_y, self._strips = 1 / height, np.arange(int((frame[3] - frame[1]) / height) + 1)
        self._heights = np.append(0, height * 2.0 ** np.arange(len(self._strips).bit_length()))
        self._halvings = np.append(0, np.arange(len(self._heights)))
        self._strips_before = np.append(0, ((self._strips[-1] >> self._halvings) + 1).cumsum())

    def along(self, lo: Floats, hi: Floats, y: Floats, layer: Ints) -> tuple[Ints, Ints]:
        """Pairs of a level segment and a box that may meet it, by segment and from the left."""
        return self._level_cells.pairs(self._strip(y) * self._layers + layer, lo, hi)

    def within(
        self, lo: Floats, hi: Floats, top: Floats, height: Floats, layer: Ints
    ) -> tuple[Ints, Ints]:
        """Pairs of a rectangle and a box that may meet it, by rectangle and from the left."""
        tier = self._heights.searchsorted(height)
        strip = (self._strip(top) >> self._halvings[tier]) + self._strips_before[tier]
        return self._tier_cells.pairs(strip * self._layers + layer, lo, hi)

    def near(self, lo: float, hi: float, top: float, bottom: float, layer: int = 0) -> list[int]:
        """The boxes that may meet one rectangle: `within` without numpy's overhead."""
        strip, strips = int((top - self._frame[1]) * self._per_y), len(self._strips)
        strip = 0 if strip < 0 else strip if strip < strips else strips - 1
        if top == bottom:
            lefts, rights, box = self._level_lists
        else:
            lefts, rights, box, heights, strips_before = self._tier_lists
            tier = bisect_left(heights, bottom - top)
            strip = (strip >> tier - 1) + strips_before[tier]
        start = (strip * self._layers + layer) * STRIP_LENGTH
        return box[bisect_left(rights, start + lo) : bisect_right(lefts, start + hi)]

    def _strip(self, y: Floats) -> Ints:
        return self._strips.take(((y - self._frame[1]) * self._per_y).astype(np.int64), mode="clip")

    def _entries(self, tiers: int) -> Entries:
        left, top, _, bottom = self._boxes
        tier = np.arange(tiers)[:, None]
        halvings, before = self._halvings[tier], self._strips_before[tier]
        # A rectangle is looked up by its top, and may reach into the strip below that.
        first = np.maximum((self._strip(top) >> halvings) - (tier > 0), 0) + before
        last = (self._strip(bottom) >> halvings) + before
        entry, strip = expand(first.ravel(), last.ravel() + 1)
        box = entry % max(len(left), 1)
        strip = strip * self._layers + self._layer[box]
        order = np.lexsort((left[box], strip))
        return Entries(strip[order], box[order], self._strips_before[tiers] * self._layers)

    def _cells(self, entries: Entries) -> Cells:
        (strip, box, strips), (left, _, right, _) = entries, self._frame
        most = min(MOST_CELLS, CELLS_PER_ENTRY * len(box)) // strips
        columns = np.arange(min(int((right - left) * self._per_y), most) + 1)
        first, end = np.zeros((2, strips * len(columns)), np.int32)
        cells = Cells(left, len(columns) / (right - left), columns, first, end, box)
        lefts, rights = cells.at(strip, self._boxes[0][box], self._boxes[2][box])
        furthest = np.maximum.accumulate(rights)
        np.bincount(furthest + 1, minlength=len(first))[: len(first)].cumsum(out=first)
        np.bincount(lefts, minlength=len(end)).cumsum(out=end)
        return cells

    def _lists(self, entries: Entries) -> list[list[Any]]:
        """Each entry's left, the furthest right of the entries so far, and its box."""
        (left, _, right, _), box, start = self._boxes, entries.box, entries.strip * STRIP_LENGTH
        columns = start + left[box], np.maximum.accumulate(start + right[box]), box
        return [column.tolist() for column in columns]

    @cached_property
    def _level(self) -> Entries:
        return self._entries(1)

    @cached_property
    def _tiers(self) -> Entries:
        return self._entries(len(self._halvings))

    @cached_property
    def _level_cells(self) -> Cells:
        return self._cells(self._level)

    @cached_property
    def _tier_cells(self) -> Cells:
        return self._cells(self._tiers)

    @cached_property
    def _level_lists(self) -> list[list[Any]]:
        return self._lists(self._level)

    @cached_property
    def _tier_lists(self) -> list[list[Any]]:
        return [*self._lists(self._tiers), self._heights.tolist(), self._strips_before.tolist()]
