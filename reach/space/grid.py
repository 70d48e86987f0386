"""A uniform grid that finds which boxes lie near which others."""

import math
from functools import cached_property

import numpy as np

from reach.level.model import Bounds
from reach.space.intervals import Floats, Ints, expand

MAX_CELLS = 1_000_000


class Grid:
    """Boxes in one or more layers. Whatever lies outside the frame counts as on its rim."""

    def __init__(
        self,
        boxes: tuple[Floats, Floats, Floats, Floats],
        frame: Bounds,
        cell: tuple[float, float],
        layer: Ints | None = None,
        layers: int = 1,
    ) -> None:
        self._left, self._top, right, bottom = frame
        columns, rows = (right - self._left) / cell[0] + 1, (bottom - self._top) / cell[1] + 1
        coarser = max(1.0, math.sqrt(columns * rows / MAX_CELLS))
        self._columns, self._rows = math.ceil(columns / coarser), math.ceil(rows / coarser)
        self._per_x, self._per_y = 1 / (cell[0] * coarser), 1 / (cell[1] * coarser)

        first_column, last_column = self._column(boxes[0]), self._column(boxes[2])
        first_row, last_row = self._row(boxes[1], layer), self._row(boxes[3], layer)
        box, row = expand(first_row, last_row + 1)
        strip, column = expand(first_column[box], last_column[box] + 1)
        box, row = box[strip], row[strip]
        cells = row * self._columns + column
        order = cells.argsort(kind="stable")
        self._box = box[order]
        self._is_leftmost = (column == first_column[box])[order]
        self._is_topmost = (row == first_row[box])[order]
        counts = np.bincount(cells, minlength=layers * self._rows * self._columns)
        self._start = np.concatenate([[0], counts.cumsum()])

    def along(
        self, lo: Floats, hi: Floats, y: Floats, layer: Ints | None = None
    ) -> tuple[Ints, Ints]:
        """Pairs of a level segment and a box that may meet it, each pair once."""
        query, entry = self._entries(self._row(y, layer), self._column(lo), self._column(hi))
        return query, self._box[entry]

    def within(
        self, lo: Floats, hi: Floats, top: Floats, bottom: Floats, layer: Ints | None = None
    ) -> tuple[Ints, Ints]:
        """Pairs of a rectangle and a box that may meet it, each pair once."""
        first_row = self._row(top, layer)
        query, row = expand(first_row, self._row(bottom, layer) + 1)
        strip, entry = self._entries(row, self._column(lo)[query], self._column(hi)[query])
        query = query[strip]
        once = self._is_topmost[entry] | (row[strip] == first_row[query])
        return query[once], self._box[entry[once]]

    def near(self, lo: float, hi: float, top: float, bottom: float, layer: int = 0) -> list[int]:
        """`within` for one rectangle, without numpy's overhead. A box may come up twice."""
        start, box = self._lists
        last_column, last_row = self._columns - 1, self._rows - 1
        left = min(max(int((lo - self._left) * self._per_x), 0), last_column)
        right = min(max(int((hi - self._left) * self._per_x), 0), last_column)
        upper = min(max(int((top - self._top) * self._per_y), 0), last_row)
        lower = min(max(int((bottom - self._top) * self._per_y), 0), last_row)
        found: list[int] = []
        for row in range(upper, lower + 1):
            cell = (layer * self._rows + row) * self._columns
            found += box[start[cell + left] : start[cell + right + 1]]
        return found

    @cached_property
    def _lists(self) -> tuple[list[int], list[int]]:
        return self._start.tolist(), self._box.tolist()

    def _entries(self, row: Ints, first_column: Ints, last_column: Ints) -> tuple[Ints, Ints]:
        base = row * self._columns
        first = base + first_column
        start, stop = self._start[first], self._start[base + last_column + 1]
        busy = (stop > start).nonzero()[0]
        strip, entry = expand(start[busy], stop[busy])
        strip = busy[strip]
        once = self._is_leftmost[entry] | (entry < self._start[first[strip] + 1])
        return strip[once], entry[once]

    def _column(self, x: Floats) -> Ints:
        return _cell((x - self._left) * self._per_x, self._columns)

    def _row(self, y: Floats, layer: Ints | None) -> Ints:
        row = _cell((y - self._top) * self._per_y, self._rows)
        return row if layer is None else row + layer * self._rows


def _cell(position: Floats, cells: int) -> Ints:
    np.maximum(position, 0, out=position)
    return np.minimum(position, cells - 1, out=position).astype(np.int64)
