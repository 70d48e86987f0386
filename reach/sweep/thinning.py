"""Dropping spans that nearly equal others. A span is only ever dropped, never extended."""

import numpy as np

from reach.space.intervals import (
    Floats,
    Ints,
    Mask,
    best_of,
    fingerprint,
    firsts,
    run_starts,
    running_max,
    sort_within,
    union,
)
from reach.sweep.spans import Spans

# Ends that differ by rounding alone count as equal.
NOISE = 1e-9


def thin(spans: Spans, cell: Ints, slack: float, keep_best: bool = False) -> Ints:
    """The indices of a few spans of each cell that cover its x, but for holes under `slack`.

    With `keep_best`, the highest and the fastest span of each stretch stay too.
    """
    order = np.lexsort((spans.vx, spans.y, -spans.hi, spans.lo, cell))
    lo, hi = spans.lo[order], spans.hi[order]
    run = run_starts(firsts(cell[order]).cumsum(), lo, hi, slack).cumsum()
    reaches_further = firsts(run)
    reaches_further[1:] |= hi[1:] > running_max(run, hi)[:-1] + NOISE
    kept = reaches_further.nonzero()[0]
    while len(kept) > 2:
        before, after = kept[:-2], kept[2:]
        spare = np.zeros(len(kept), bool)
        spare[1:-1] = (run[before] == run[after]) & (lo[after] <= hi[before] + slack)
        if not spare.any():
            break
        # Two neighbours may each be spare only thanks to the other, so drop every second one.
        position = np.arange(len(kept))
        streak = position - np.maximum.accumulate(np.where(spare, 0, position))
        kept = kept[streak % 2 == 0]
    if keep_best:
        # Of spans that are as good, one that is kept anyway is taken, or else the widest.
        ties = np.minimum(hi - lo, 1000) * NOISE / 1000
        ties[kept] = 2 * NOISE
        best = [best_of(run, merit[order] + ties) for merit in (-spans.y, np.abs(spans.vx))]
        kept = np.bincount(np.concatenate([kept, *best])).nonzero()[0]
    return order[kept]


def thin_rows(spans: Spans, cell: Ints, slack: float) -> Ints:
    """As `thin`, but what a launch offers at one height is kept or dropped a stretch at a time."""
    row = fingerprint(np.stack([cell, spans.launch, spans.y]))
    order = sort_within(row, spans.lo)
    starts = run_starts(row[order], spans.lo[order], spans.hi[order], 2 * slack)
    first = order[starts]
    stretches = spans[first].but(hi=np.maximum.reduceat(spans.hi[order], starts.nonzero()[0]), vx=0)
    kept = np.zeros(len(first), bool)
    kept[thin(stretches, cell[first], slack, keep_best=True)] = True
    return order.compress(kept[starts.cumsum() - 1])


class Seen:
    """The x that has been launched in each cell. It is what makes a search end."""

    def __init__(self, slack: float) -> None:
        self._slack = slack
        self._cell: Ints = np.zeros(0, np.int64)
        self._lo: Floats = np.zeros(0)
        self._hi: Floats = np.zeros(0)

    def covers(self, spans: Spans, cell: Ints) -> Mask:
        known = len(self._cell)
        cells = np.concatenate([self._cell, cell])
        order = sort_within(cells, np.concatenate([self._lo - self._slack, spans.lo]))
        ends = np.concatenate([self._hi + self._slack, np.full(len(cell), -np.inf)])
        covered_to = np.empty(len(cells))
        covered_to[order] = running_max(cells[order], ends[order])
        return covered_to[known:] >= spans.hi

    def add(self, spans: Spans, cell: Ints) -> None:
        cells = np.concatenate([self._cell, cell])
        lo, hi = np.concatenate([self._lo, spans.lo]), np.concatenate([self._hi, spans.hi])
        first, self._lo, self._hi = union(cells, lo, hi, self._slack)
        self._cell = cells[first]
