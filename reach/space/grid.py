"""Finds which boxes lie near which others, by filing them in level strips from left to right."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Any

import numpy as np

from reach.level.model import Bounds
from reach.space.intervals import Floats, Ints, expand

MOST_STRIPS = 4096
# Strips are laid end to end on one number line, so far apart. No x is half as far from zero.
STRIP_LENGTH = 2.0**32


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
        self._boxes, self._top = boxes, frame[1]
        self._layer = np.zeros(len(boxes[0]), np.int64) if layer is None else layer
        height = max(height, (frame[3] - frame[1]) / MOST_STRIPS)
        self._per_y, self._strips = 1 / height, np.arange(int((frame[3] - frame[1]) / height) + 1)
        self._heights = np.append(0, height * 2.0 ** np.arange(len(self._strips).bit_length()))
        self._halvings = np.append(0, np.arange(len(self._heights)))
        self._per_layer = len(self._strips) * len(self._halvings)

    def along(self, lo: Floats, hi: Floats, y: Floats, layer: Ints) -> tuple[Ints, Ints]:
        """Pairs of a level segment and a box that may meet it, by segment and from the left."""
        return _pairs(self._level, self._strip(y) + layer * self._per_layer, lo, hi)

    def within(
        self, lo: Floats, hi: Floats, top: Floats, height: Floats, layer: Ints
    ) -> tuple[Ints, Ints]:
        """As `along`, for rectangles."""
        tier = self._heights.searchsorted(height)
        strip = (self._strip(top) >> self._halvings[tier]) + tier * len(self._strips)
        return _pairs(self._tiers, strip + layer * self._per_layer, lo, hi)

    def near(self, lo: float, hi: float, top: float, bottom: float, layer: int = 0) -> list[int]:
        """`within` for one rectangle, without numpy's overhead."""
        strip, strips = int((top - self._top) * self._per_y), len(self._strips)
        strip = 0 if strip < 0 else strip if strip < strips else strips - 1
        if top == bottom:
            lefts, rights, box = self._level_lists
        else:
            (lefts, rights, box), heights = self._tier_lists
            tier = bisect_left(heights, bottom - top)
            strip = (strip >> tier - 1) + tier * strips
        start = (strip + layer * self._per_layer) * STRIP_LENGTH
        return box[bisect_left(rights, start + lo) : bisect_right(lefts, start + hi)]

    def _strip(self, y: Floats) -> Ints:
        return self._strips.take(((y - self._top) * self._per_y).astype(np.int64), mode="clip")

    def _filed(self, tiers: int) -> tuple[Floats, Floats, Ints]:
        """Each entry's left, the furthest right of the entries so far, and its box."""
        left, top, right, bottom = self._boxes
        tier = np.arange(tiers)[:, None]
        halvings, offset = self._halvings[tier], tier * len(self._strips)
        offset = offset + self._layer * self._per_layer
        # A rectangle is looked up by its top, and may reach into the strip below that.
        first = np.maximum((self._strip(top) >> halvings) - (tier > 0), 0) + offset
        entry, strip = expand(
            first.ravel(), ((self._strip(bottom) >> halvings) + offset + 1).ravel()
        )
        box, start = entry % max(len(left), 1), strip * STRIP_LENGTH
        order = np.lexsort((left[box], strip))
        box, start = box[order], start[order]
        return np.append(start + left[box], np.inf), np.maximum.accumulate(start + right[box]), box

    @cached_property
    def _level(self) -> tuple[Floats, Floats, Ints]:
        return self._filed(1)

    @cached_property
    def _tiers(self) -> tuple[Floats, Floats, Ints]:
        return self._filed(len(self._halvings))

    @cached_property
    def _level_lists(self) -> list[list[Any]]:
        return [column.tolist() for column in self._level]

    @cached_property
    def _tier_lists(self) -> tuple[list[list[Any]], list[float]]:
        return [column.tolist() for column in self._tiers], self._heights.tolist()


def _pairs(
    filed: tuple[Floats, Floats, Ints], strip: Ints, lo: Floats, hi: Floats
) -> tuple[Ints, Ints]:
    (lefts, rights, box), start = filed, strip * STRIP_LENGTH
    first, end = rights.searchsorted(start + lo), start + hi
    if not len(busy := (lefts[first] <= end).nonzero()[0]):
        return busy, busy
    query, entry = expand(first[busy], lefts.searchsorted(end[busy], "right"))
    return busy[query], box[entry]
