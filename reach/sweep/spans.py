"""A span is one state of motion, shared by every x in an interval."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from reach.space.intervals import (
    Floats,
    Ints,
    Mask,
    fingerprint,
    firsts,
    running_max,
    sort_within,
    subtract,
    union,
)
from reach.space.ledges import MARGIN
from reach.space.zones import Zones

# What `at` holds for a span that is on no face.
AIRBORNE, FINISHED, DEAD, HANDED_OVER = -1, -2, -3, -4


class Column:
    def __set_name__(self, owner: type["Spans"], name: str) -> None:
        self.row = len(owner.columns)
        owner.columns.append(name)

    def __get__(self, spans: "Spans", owner: type) -> Floats:
        return spans.table[self.row]  # type: ignore[no-any-return]

    def __set__(self, spans: "Spans", value: Floats | Ints | float) -> None:
        spans.table[self.row] = value


class Spans:
    """Many spans in one array, so that picking some of them is a single numpy call."""

    columns: ClassVar[list[str]] = []

    # The state. Spans that agree in all of it merge.
    launch = Column()
    y = Column()
    vy = Column()
    cut_short = Column()  # 1 once the jump was released while rising
    lock = Column()  # ticks for which `vx` is kept, whatever the stick does
    vx = Column()
    stick = Column()  # with momentum, the input being held
    # Where the timing may lie. A merge keeps the least of the first three, the most of the others.
    start_lo = Column()  # the take-off lay between `start_lo` and `start_hi`,
    travel_lo = Column()  # the body has moved between `travel_lo` and `travel_hi` since,
    release_lo = Column()  # and the jump was released between these ticks; infinite if held
    start_hi = Column()
    travel_hi = Column()
    release_hi = Column()

    lo = Column()
    hi = Column()
    at = Column()  # the face underfoot, or one of the codes above
    y_before = Column()  # at the start of the last tick
    age = Column()  # ticks since the launch
    tag = Column()  # carried along, for the caller's use

    STATE, LEAST, MOST = slice(0, 7), slice(7, 10), slice(10, 13)

    def __init__(self, table: Floats) -> None:
        self.table = table

    @staticmethod
    def at_rest(lo: Floats, hi: Floats, y: Floats) -> "Spans":
        spans = Spans(np.zeros((len(Spans.columns), len(lo))))
        spans.lo, spans.hi, spans.y, spans.y_before, spans.at = lo, hi, y, y, AIRBORNE
        return spans.restart()

    @staticmethod
    def join(parts: Sequence["Spans"]) -> "Spans":
        if len(parts) == 1:
            return parts[0]
        empty = np.zeros((len(Spans.columns), 0))
        return Spans(np.concatenate([empty, *(part.table for part in parts)], axis=1))

    def __len__(self) -> int:
        return len(self.table.T)

    def __getitem__(self, chosen: Ints | Mask) -> "Spans":
        if chosen.dtype == bool:
            chosen = chosen.nonzero()[0]
        return Spans(self.table.take(chosen, axis=1))

    def but(self, **columns: Floats | Ints | float) -> "Spans":
        changed = Spans(self.table.copy())
        for name, value in columns.items():
            setattr(changed, name, value)
        return changed

    def parts(self, index: Ints, lo: Floats, hi: Floats) -> "Spans":
        parts = self[index]
        parts.lo, parts.hi = lo, hi
        return parts

    def clipped(self, lo: Floats, hi: Floats) -> "Spans":
        """What each span has within its own pair of bounds."""
        lo, hi = np.maximum(self.lo, lo), np.minimum(self.hi, hi)
        left = (lo <= hi).nonzero()[0]
        return self.parts(left, lo[left], hi[left])

    def inside(self, zones: Zones, among: Mask | None = None) -> tuple["Spans", Ints]:
        """The parts within zones, and the owner of the zone of each."""
        index, owner, lo, hi = self._overlaps(zones, among)
        return self.parts(index, lo, hi), owner

    def within(self, zones: Zones) -> "Spans":
        """The parts within any zone. Where zones overlap, a part is still given once."""
        index, _, lo, hi = self._overlaps(zones)
        first, lo, hi = union(index, lo, hi)
        return self.parts(index[first], lo, hi)

    def _overlaps(
        self, zones: Zones, among: Mask | None = None
    ) -> tuple[Ints, Ints, Floats, Floats]:
        some = np.arange(len(self)) if among is None else among.nonzero()[0]
        index, owner, left, right = zones.crossed(self.lo[some], self.hi[some], self.y[some])
        index = some[index]
        lo = np.maximum(self.lo[index], left + MARGIN)
        hi = np.minimum(self.hi[index], right - MARGIN)
        met = lo <= hi
        return index[met], owner[met], lo[met], hi[met]

    def outside(self, zones: Zones) -> "Spans":
        index, _, left, right = zones.crossed(self.lo, self.hi, self.y)
        return self.without(index, left, right)

    def without(self, index: Ints, lo: Floats, hi: Floats) -> "Spans":
        """With the interval from `lo` to `hi`, and a margin, cut out of each indexed span."""
        if not len(index):
            return self
        return self.parts(*subtract(self.lo, self.hi, index, lo - MARGIN, hi + MARGIN))

    def restart(self) -> "Spans":
        """Measure timing from here."""
        self.start_lo, self.start_hi, self.travel_lo, self.travel_hi = self.lo, self.hi, 0, 0
        self.release_lo = self.release_hi = np.inf
        return self

    def narrow_start(self) -> "Spans":
        """Forget the take-off points that lead only to what has been cut away."""
        np.maximum(self.start_lo, self.lo - self.travel_hi, out=self.start_lo)
        np.minimum(self.start_hi, self.hi - self.travel_lo, out=self.start_hi)
        return self

    def pin(self, x: Floats) -> "Spans":
        """Bring all of each span to one point, as a wall or a steep face does."""
        self.narrow_start()
        self.lo = self.hi = x
        self.travel_lo, self.travel_hi = x - self.start_hi, x - self.start_lo
        return self

    def merged(self) -> "Spans":
        """With overlapping spans of one state joined."""
        group = fingerprint(self.table[self.STATE])
        order = sort_within(group, self.lo)
        group = group[order]
        first = firsts(group)
        # The fingerprint only brings equal states together. A merge rests on the states themselves.
        later = (~first).nonzero()[0]
        if not len(later):
            return self
        state = self.table[self.STATE]
        first[later] = (state.take(order[later], 1) != state.take(order[later - 1], 1)).any(axis=0)
        first[1:] |= self.lo[order[1:]] > running_max(first.cumsum(), self.hi[order])[:-1]
        joined, rest = self[order[first]], self[order[~first]]
        into = first.cumsum()[~first] - 1
        np.maximum.at(joined.hi, into, rest.hi)
        for extreme, rows in ((np.minimum, self.LEAST), (np.maximum, self.MOST)):
            for row, values in zip(joined.table[rows], rest.table[rows], strict=True):
                extreme.at(row, into, values)
        return joined
