"""What a playback has passed through, and the ways that lead back through it from each arrival.

A span that is dropped for its twin has the same future, but another past: all who run into a wall
end up alike, wherever they began. So one arrival may have many ways to it.
"""

import numpy as np

from reach.search.columns import Columns, FloatColumn, IntColumn
from reach.search.seen import cells
from reach.search.spans.span import Spans, Trail, distinct, states
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask, best_of, matches

ROUNDING = 1e-9  # px, which a replay forgives


class Ways(Columns):
    """Each leads from the start of a trial to its target."""

    trial = IntColumn()
    ticks = IntColumn()  # that it takes
    last = IntColumn()  # the last row of the log that is its own
    joins = IntColumn()  # the way with which it goes on from that tick, or NONE
    press = IntColumn()  # the tick of its first one
    is_grounded = IntColumn()  # on that tick
    via = IntColumn()  # a hash of the floor that it was last on at each later press
    row = IntColumn()  # of the log, as far as it has been traced back

    lo = FloatColumn()  # the x there from which it arrives
    hi = FloatColumn()
    press_lo = FloatColumn()  # and likewise at the press
    press_hi = FloatColumn()
    landing = FloatColumn()  # the width of its arrival


class Log:
    def __init__(self) -> None:
        self._trail = Trail.zeros()
        self._ends: list[int] = []  # of each tick's rows
        # By tick: the first of its rows that have a state, their states, and which were dropped.
        self._twins: dict[int, tuple[int, Ints, Ints]] = {}

    def add(self, spans: Trail) -> Ints:
        """To the tick under way. Gives their rows."""
        return self._trail.extend(spans.trail())

    def without_twins(self, spans: Spans) -> Spans:
        """Of the spans that were added last."""
        point = spans.lo.view(np.int64) * (spans.lo == spans.hi)  # its twin has to be exact
        state = states(spans, spans.script, spans.motion, spans.contacts, point)
        if not (kept := distinct(spans, state)).all():
            first = len(self._trail) - len(spans)
            self._twins[len(self._ends)] = first, state, (~kept).nonzero()[0]
        return spans.only(kept)

    def end_tick(self) -> None:
        self._ends.append(len(self._trail))

    def ticks_of(self, rows: Ints) -> Ints:
        return np.searchsorted(self._ends, rows, "right")

    def ways(self, arrivals: Ints, trial: Ints, presses: Mask, floors: Ints) -> Ways:
        """Traced back to the start, from some rows, each with its trial.

        `presses` tells, by tick and trial, whether a button is pressed. `floors` is as in `Nodes`.
        """
        ends, ways = self._trail[arrivals], Ways.zeros()
        arriving = Ways.zeros(len(ends)).set(trial=trial, last=arrivals, joins=NONE, row=arrivals)
        arriving.set(lo=ends.lo, hi=ends.hi, landing=ends.hi - ends.lo)
        arriving.ticks = self.ticks_of(arrivals)
        arriving.press = np.minimum(presses.argmax(axis=0)[trial], arriving.ticks)
        lengths, first_presses = set(arriving.ticks.tolist()), set(arriving.press.tolist())
        nth = presses.cumsum(axis=0) * presses
        later_presses = set((nth > 1).nonzero()[0].tolist())
        for tick in reversed(range(max(lengths, default=-1) + 1)):
            if tick in self._twins:
                ways.extend(self._joining(ways, *self._twins[tick]))
            if tick in lengths:
                ways.extend(arriving[arriving.ticks == tick])
            trail = self._trail[ways.row]
            if tick in later_presses:
                count = nth[tick, ways.trial]
                floor = floors.take(trail.left, mode="clip")  # a start may be no node
                ways.via += ((count > 1) & (tick < ways.ticks)) * cells(count, floor)
            if tick in first_presses:
                rows = (ways.press == tick).nonzero()[0]
                ways.press_lo[rows], ways.press_hi[rows] = ways.lo[rows], ways.hi[rows]
                ways.is_grounded[rows] = trail.face[rows] != NONE
            if tick:
                ways.row = trail.parent
                ways.lo = np.maximum(ways.lo - trail.travel_hi, trail.start_lo)
                ways.hi = np.minimum(ways.hi - trail.travel_lo, trail.start_hi)
        ways.hi = np.maximum(ways.lo, ways.hi)
        return ways.set(press_hi=np.maximum(ways.press_lo, ways.press_hi))

    def path(self, ways: Ways, way: int) -> Trail:
        """A row for the start, and one for each tick."""
        parent, rows = self._trail.parent, list[int]()
        while way != NONE:  # each way supplies the ticks after those of the one that joined it
            piece, first = [ways.last[way]], self._ends[len(rows) - 1] if rows else 0
            while parent[piece[-1]] >= first:
                piece.append(parent[piece[-1]])
            rows += reversed(piece)
            way = ways.joins[way]
        return self._trail[np.array(rows)]

    def _joining(self, ways: Ways, first: int, state: Ints, dropped: Ints) -> Ways:
        """For each trial, the widest way from each dropped span."""
        way, twin = matches(state[ways.row - first], state[dropped])
        row = first + dropped[twin]
        lo = np.maximum(ways.lo[way], self._trail.lo[row])
        hi = np.minimum(ways.hi[way], self._trail.hi[row])
        best = (lo <= hi + ROUNDING).nonzero()[0]
        if len(best):
            best = best[best_of((ways.trial[way] * len(dropped) + twin)[best], (hi - lo)[best])]
        return ways[way[best]].set(
            joins=way[best], row=row[best], last=row[best], lo=lo[best], hi=hi[best]
        )
