"""A span is one state of motion at one height, shared by every x in an interval."""

from collections.abc import Iterable

import numpy as np

from reach.moves.tick import Form
from reach.search.columns import Columns, FloatColumn, IntColumn
from reach.search.seen import Seen, cells
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, Mask, subtract
from reach.space.ledges import MARGIN
from reach.space.timetable import Known

# Bits for what a flight assumes: a ride on a timed mover, and broken blocks.
RIDE, BREAK = 1, 2
# Bits for the inputs that have changed in the air with no cue, such as an apex, to time them by.
STICK, BUTTONS, ANY = 1, 2, 3


class Trail(Columns):
    """Where spans have been: as much of each as a route needs."""

    step = IntColumn()  # the row of the MotionTable that the last tick took
    face = IntColumn()  # any face of the ledge underfoot, or NONE
    left = IntColumn()  # the ledge that it was last on, or else its source
    station = IntColumn()  # where the timed mover that it last rode is by now, or NONE
    is_riding = IntColumn()  # on this tick
    parent = IntColumn()  # where spans are kept: its row on the tick before

    lo = FloatColumn()
    hi = FloatColumn()
    y = FloatColumn()  # on a sloping ledge it means nothing
    y_before = FloatColumn()
    # At the last `restart` the body was between `start_lo` and `start_hi`, and since then it has
    # moved between `travel_lo` and `travel_hi`. This gives the take-off points that work.
    start_lo = FloatColumn()
    start_hi = FloatColumn()
    travel_lo = FloatColumn()
    travel_hi = FloatColumn()

    def trail(self) -> "Trail":
        """A view of just these columns."""
        return Trail(self.ints[: Trail.int_count], self.floats[: Trail.float_count])


class Spans(Trail):
    motion = IntColumn()  # its number in the MotionTable
    keys = IntColumn()  # the bits of those that are held
    form = IntColumn()  # an index of `World.forms`
    at_wall = IntColumn()  # a wall stopped it, and it has not moved sideways since
    assumes = IntColumn()  # bits: RIDE and BREAK
    contacts = IntColumn()  # their number in the MotionTable
    phase = IntColumn()  # of the last tick, in the MotionTable
    cell = IntColumn()  # in which it lay when it was last compared with others
    lingers = IntColumn()  # how often it has been in that cell since
    script = IntColumn()  # the inputs that led here
    changes = IntColumn()  # how intricate they are: see `sweep.SIMPLE`
    off_cue = IntColumn()  # bits: STICK and BUTTONS, since it left the floor
    has_changed = IntColumn()  # on this tick, so that `script` is not yet up to date
    has_passed = IntColumn()  # through the thing that its `Nodes` ask for
    vx = FloatColumn()
    # With `station`, these are what is `Known` of the movers' time.
    earlier = IntColumn()
    gone = IntColumn()
    cycle = IntColumn()
    clock = IntColumn()

    @staticmethod
    def at(lo: Floats, hi: Floats, y: Floats) -> "Spans":
        spans = Spans.zeros(len(lo)).set(lo=lo, hi=hi, y=y, y_before=y, face=NONE, station=NONE)
        return spans.set(earlier=NONE).restart()

    def known(self, rows: Ints) -> Known:
        return Known(*(getattr(self, column)[rows] for column in Known._fields))

    def learn(self, known: Known, rows: Ints | slice = slice(None)) -> None:
        for column, values in known._asdict().items():
            getattr(self, column)[rows] = values

    def parts(self, rows: Ints, lo: Floats, hi: Floats) -> "Spans":
        parts = self[rows]
        parts.lo, parts.hi = lo, hi
        return parts

    def clipped(self, lo: Floats | float, hi: Floats | float) -> "Spans":
        """What each span has within its own pair of bounds."""
        lo, hi = np.maximum(self.lo, lo), np.minimum(self.hi, hi)
        rows = (lo <= hi).nonzero()[0]
        return self.parts(rows, lo[rows], hi[rows])

    def within(self, rows: Ints, lo: Floats, hi: Floats) -> tuple["Spans", Ints]:
        """The part of each given row that is a margin inside an interval, and which have one."""
        lo, hi = np.maximum(self.lo[rows], lo + MARGIN), np.minimum(self.hi[rows], hi - MARGIN)
        met = (lo <= hi).nonzero()[0]
        return self.parts(rows[met], lo[met], hi[met]), met

    def without(self, rows: Ints, lo: Floats, hi: Floats) -> "Spans":
        """With an interval, and a margin, cut out of each given row."""
        if not len(rows):
            return self
        return self.parts(*subtract(self.lo, self.hi, rows, lo - MARGIN, hi + MARGIN))

    def restart(self) -> "Spans":
        return self.set(start_lo=self.lo, start_hi=self.hi, travel_lo=0, travel_hi=0)

    def narrow_start(self) -> "Spans":
        """Forget the starting points that lead only to what has been cut away."""
        np.maximum(self.start_lo, self.lo - self.travel_hi, out=self.start_lo)
        np.minimum(self.start_hi, self.hi - self.travel_lo, out=self.start_hi)
        return self

    def pin(self, x: Floats) -> "Spans":
        """Bring all of each span to one point, as a wall or a steep face does."""
        self.narrow_start()
        return self.set(lo=x, hi=x, travel_lo=x - self.start_hi, travel_hi=x - self.start_lo)


def states(spans: Spans, *more: Ints) -> Ints:
    """A hash that spans share if they differ only in x. `more` has to tell their motions apart."""
    time = spans.station + (spans.earlier << 20) + (spans.clock << 40)
    place = spans.face, time, spans.y.view(np.int64)
    past = spans.has_passed + 2 * spans.assumes + 8 * spans.gone
    return cells(*more, *place, spans.vx * 2**20, past)


def assumed_in(forms: Iterable[Form]) -> Ints:
    """For each form, what a flight that takes it `assumes`."""
    return np.array([BREAK * bool(form.through) for form in forms])


def distinct(state: Ints, lo: Floats, hi: Floats) -> Mask:
    """Which spans are not covered by others in the very same state.

    An obstacle cuts a span in two, and both halves widen again: left alone, they would double.
    """
    if not len(state):
        return np.zeros(0, bool)
    # By rank, since a jump that just fits differs by a hair from one that does not.
    ends, rank = np.unique(np.round([lo, hi], 7), return_inverse=True)
    return Seen(0, len(ends), slack=0).cover(state, *rank.reshape(2, -1))
