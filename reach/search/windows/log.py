"""What a playback has passed through, and the ways that lead back through it from each arrival.

Twins are spans in one state whose intervals meet, and they go on as one. Each has its own past:
all who run into a wall end up alike, wherever they began. So one arrival may have many ways to it.
"""

import numpy as np

from reach.search.columns import Columns, FloatColumn, IntColumn
from reach.search.seen import X_BITS, cells
from reach.search.spans.span import Spans, Trail, distinct, states
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask, matches, union
from reach.space.ledges import MARGIN

ROUNDING = 1e-9  # px, which a replay forgives


class Pieces(Columns):
    """The pieces of ways. One begins at each arrival, and wherever a way goes back to a twin."""

    last = IntColumn()  # its last row of the log
    joins = IntColumn()  # the piece that goes on from that tick, or NONE


class Ways(Columns):
    """A row for each way from the start of a trial to its target."""

    trial = IntColumn()
    ticks = IntColumn()  # that it takes
    piece = IntColumn()  # its earliest
    press = IntColumn()  # the tick of its first press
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
        self._trail, self._pieces = Trail.zeros(), Pieces.zeros()
        self._ends: list[int] = []  # of each tick's rows
        # By tick: the first of its rows that have a state, their states, and which were dropped.
        self._twins: dict[int, tuple[int, Ints, Ints]] = {}

    def add(self, spans: Trail) -> Ints:
        """Log spans for the tick under way, and give their rows."""
        return self._trail.extend(spans.trail())

    def without_twins(self, spans: Spans) -> Spans:
        """Join the twins among the spans added last, as an area's border cuts them on each tick."""
        point = spans.lo.view(np.int64) * (spans.lo == spans.hi)  # its twin has to be exact
        state = states(spans, spans.script, spans.motion, spans.contacts, point)
        gap = 3 * MARGIN  # a cut leaves one of two margins
        kept, lo, hi = union(state >> X_BITS, spans.lo, spans.hi, gap)
        if len(kept) == len(spans):
            return spans
        dropped = np.delete(np.arange(len(spans)), kept)
        self._twins[len(self._ends)] = len(self._trail) - len(spans), state, dropped
        return spans.parts(kept, lo, hi)

    def end_tick(self) -> None:
        self._ends.append(len(self._trail))

    def ticks_of(self, rows: Ints) -> Ints:
        return np.searchsorted(self._ends, rows, "right")

    def ways(self, arrivals: Ints, trial: Ints, presses: Mask, floors: Ints) -> Ways:
        """The ways to some rows of arrival, each of a `trial`, traced back to the start.

        `presses` tells, by tick and trial, whether a button is pressed. `floors` is as in `Nodes`.
        """
        trail, ends, ways = self._trail, self._trail[arrivals], Ways.zeros()
        arriving = Ways.zeros(len(ends)).set(trial=trial, row=arrivals)
        arriving.piece = self._new_pieces(arrivals, NONE)
        arriving.set(lo=ends.lo, hi=ends.hi, landing=ends.hi - ends.lo)
        arriving.ticks = self.ticks_of(arrivals)
        arriving.press = np.minimum(presses.argmax(axis=0)[trial], arriving.ticks)
        lengths, first_presses = set(arriving.ticks.tolist()), set(arriving.press.tolist())
        nth = presses.cumsum(axis=0) * presses
        later_presses = set((nth > 1).nonzero()[0].tolist())
        for tick in reversed(range(max(lengths, default=-1) + 1)):
            if tick in self._twins:
                ways = self._parted(ways, *self._twins[tick])
            if tick in lengths:
                ways.extend(arriving[arriving.ticks == tick])
            row = ways.row
            if tick in later_presses:
                count = nth[tick, ways.trial]
                floor = floors.take(trail.left[row], mode="clip")  # a start may be no node
                ways.via += ((count > 1) & (tick < ways.ticks)) * cells(count, floor)
            if tick in first_presses:
                rows = (ways.press == tick).nonzero()[0]
                ways.press_lo[rows], ways.press_hi[rows] = ways.lo[rows], ways.hi[rows]
                ways.is_grounded[rows] = trail.face[row[rows]] != NONE
            if tick:
                ways.lo = np.maximum(ways.lo - trail.travel_hi[row], trail.start_lo[row])
                ways.hi = np.minimum(ways.hi - trail.travel_lo[row], trail.start_hi[row])
                ways.row = trail.parent[row]
        ways.hi = np.maximum(ways.lo, ways.hi)
        return ways.set(press_hi=np.maximum(ways.press_lo, ways.press_hi))

    def path(self, ways: Ways, way: int) -> Trail:
        """One way's rows of the log: one for the start, and one for each tick."""
        parent, piece, rows = self._trail.parent, ways.piece[way], list[int]()
        while piece != NONE:  # each supplies the ticks after those of the one before it
            back, first = [self._pieces.last[piece]], self._ends[len(rows) - 1] if rows else 0
            while parent[back[-1]] >= first:
                back.append(parent[back[-1]])
            rows += reversed(back)
            piece = self._pieces.joins[piece]
        return self._trail[np.array(rows)]

    def _new_pieces(self, last: Ints, joins: Ints | int) -> Ints:
        return self._pieces.extend(Pieces.zeros(len(last)).set(last=last, joins=joins))

    def _parted(self, ways: Ways, first: int, state: Ints, dropped: Ints) -> Ways:
        """Share ways out among twins. A dropped one gets only enough of each trial to cover it."""
        way, twin = matches(state[ways.row - first], state[dropped])
        parts, met = self._within(ways[way].set(row=first + dropped[twin]))
        if not len(parts):
            return ways
        parts = parts[distinct(cells(parts.trial, parts.row), parts.lo, parts.hi)]
        parts.piece = self._new_pieces(parts.row, parts.piece)
        is_shared = np.zeros(len(ways), bool)
        is_shared[way[met]] = True
        return Ways.join([ways[~is_shared], self._within(ways[is_shared])[0], parts])

    def _within(self, ways: Ways) -> tuple[Ways, Mask]:
        """The ways clipped to the spans of their rows, and which of them have anything left."""
        ways.lo = np.maximum(ways.lo, self._trail.lo[ways.row])
        ways.hi = np.minimum(ways.hi, self._trail.hi[ways.row])
        return ways.only(met := ways.lo <= ways.hi + ROUNDING), met
