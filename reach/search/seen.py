"""Dropping the spans that others make redundant. A span is only ever dropped, never made larger."""

import numpy as np

from reach.space.intervals import Floats, Ints, Mask, order_of

# An interval's ends are packed into the low bits of its cell's number, so one sort orders both.
X_BITS = 25


def cells(*columns: Ints | Floats) -> Ints:
    """A hash of each row of whole numbers, with its low `X_BITS` clear. Very rarely, two clash."""
    mixed = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        mixed += column.astype(np.int64, copy=False)
        mixed *= 0x2545F4914F6CDD1D
        mixed ^= mixed >> 29
    return mixed >> (X_BITS + 1) << X_BITS


class Seen:
    """The x that has been followed in each cell. A search ends because none is followed twice.

    A hole of up to `slack` between intervals counts as followed.
    """

    def __init__(self, least: float, most: float, slack: float) -> None:
        self._least, self._scale = least, 2 ** (X_BITS - 1) / (most - least)
        self._slack = int(slack * self._scale)
        # Sorted, joined intervals in lists of falling size, so that adding to them stays cheap.
        self._lists: list[tuple[Ints, Ints]] = []

    def claim(self, cell: Ints, lo: Floats, hi: Floats, fringe: Floats) -> Mask:
        """Which intervals add anything to those seen before, and to each other.

        From then on they count as followed, with a `fringe` at either end.
        """
        start, end = cell + self._packed(lo), cell + self._packed(hi)
        rows = self._unseen(start, end)
        rows = rows[self._needed(start[rows], end[rows])]
        if len(rows):
            cell, fringe = cell[rows], fringe[rows]
            self._add(
                cell + self._packed(lo[rows] - fringe), cell + self._packed(hi[rows] + fringe)
            )
        fresh = np.zeros(len(lo), bool)
        fresh[rows] = True
        return fresh

    def holds(self, cell: Ints, lo: Floats, hi: Floats) -> Mask:
        """Which intervals have been followed."""
        held = np.ones(len(lo), bool)
        held[self._unseen(cell + self._packed(lo), cell + self._packed(hi))] = False
        return held

    def cover(self, cell: Ints, lo: Floats, hi: Floats) -> Mask:
        """Which intervals add anything to each other. Nothing is remembered."""
        start, end = cell + self._packed(lo), cell + self._packed(hi)
        rows, needed = order_of(start), np.zeros(len(cell), bool)
        needed[rows[self._needed(start[rows], end[rows])]] = True
        return needed

    def _unseen(self, start: Ints, end: Ints) -> Ints:
        """The indices of the intervals that add anything, in the order of their starts."""
        rows = order_of(start)
        for starts, ends in self._lists:
            before = starts.searchsorted(start[rows], "right") - 1
            rows = rows[(before < 0) | (ends[before] < end[rows])]
        return rows

    def _packed(self, x: Floats) -> Ints:
        packed: Ints = ((x - self._least) * self._scale).astype(np.int64)
        np.minimum(np.maximum(packed, 0, out=packed), 2 ** (X_BITS - 1), out=packed)
        return packed

    def _needed(self, start: Ints, end: Ints) -> Ints:
        """The indices of a small subset of some sorted intervals that covers them all."""
        further = np.ones(len(end), bool)
        further[1:] = end[1:] > np.maximum.accumulate(end)[:-1]
        kept = further.nonzero()[0]
        if len(kept) > 1:
            kept = kept[np.append(start[kept[:-1]] != start[kept[1:]], True)]
        while len(kept) > 2:
            spare = start[kept[2:]] <= end[kept[:-2]] + self._slack
            if not spare.any():
                break
            # Two neighbours may each be spare only thanks to the other, so drop every second one.
            position = np.arange(1, len(spare) + 1)
            streak = position - np.maximum.accumulate(position * ~spare)
            kept = np.delete(kept, position[streak & 1 == 1])
        return kept

    def _add(self, start: Ints, end: Ints) -> None:
        while self._lists and len(self._lists[-1][0]) < 4 * len(start):
            starts, ends = self._lists.pop()
            start, end = np.concatenate([starts, start]), np.concatenate([ends, end])
            order = start.argsort(kind="stable")
            start, end = start[order], end[order]
        end = np.maximum.accumulate(end)
        breaks = (start[1:] > end[:-1] + self._slack).nonzero()[0]
        self._lists.append((start[np.append(0, breaks + 1)], end[np.append(breaks, -1)]))
