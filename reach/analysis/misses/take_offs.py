"""What a flight has passed on its way, and where it last took off."""

import numpy as np

from reach.analysis.misses.places import Places
from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.budget import Budget
from reach.search.columns import Columns, FloatColumn, IntColumn, PairLookup
from reach.search.nodes import Nodes, Site
from reach.search.spans.span import Spans
from reach.search.steps.table import MotionTable
from reach.search.sweeps.sweep import Sweep
from reach.space.faces import NONE
from reach.space.intervals import Ints
from reach.units import CONTACT


class _Footholds(Columns):
    """Where spans have been on a foothold, such as a ladder or a spring."""

    place = IntColumn()
    contacts = IntColumn()
    lo = FloatColumn()
    hi = FloatColumn()
    y = FloatColumn()


class TakeOffs:
    """Numbers the places that flights take off from: the nodes, then the rows of `_Footholds`."""

    def __init__(self, nodes: Nodes, places: Places, table: MotionTable) -> None:
        self._nodes, self._areas, self._table = nodes, places.areas, table
        self._footholds = _Footholds.zeros()

    def add(self, spans: Spans, place: Ints) -> Ints:
        rows = _Footholds.zeros(len(spans)).set(place=place, contacts=spans.contacts)
        rows.set(lo=spans.lo, hi=spans.hi, y=spans.y)
        return len(self._nodes) + self._footholds.extend(rows)

    def nearest(self, take_off: int, x: float) -> tuple[Site, Point]:
        """The site of a take-off, and its point that is nearest to `x`."""
        nodes, rows, row = self._nodes, self._footholds, take_off - len(self._nodes)
        if row < 0:
            point = nodes.point_on(take_off, x)
            return nodes.site(take_off, point), point
        x, y = float(np.clip(x, rows.lo[row], rows.hi[row])), float(rows.y[row])
        what = max(area.foothold for area in self._table.contacts.values[rows.contacts[row]].areas)
        # The feet may be beside the area or under it, and the tile to name is the area's own.
        left, top, right, bottom = self._areas.shapes[int(rows.place[row])].bounds
        body = nodes.world.body
        inset = min(body.width / 2 + 0.5, (right - left) / 2)
        inside = (
            min(max(x, left + inset), right - inset),
            min(y, max(bottom - body.height, top + CONTACT)),
        )
        return Site(what, nodes.tile(inside)), (x, y)


class TrackedSweep(Sweep):
    """A sweep that records in each span's `left` where it last took off, as one of `take_offs`."""

    def __init__(
        self,
        nodes: Nodes,
        physics: Physics,
        ticks: int,
        budget: Budget,
        is_rough: bool,
        places: Places,
    ) -> None:
        super().__init__(nodes, physics, ticks, budget, is_rough)
        self._places, self.take_offs = places, TakeOffs(nodes, places, self._table)
        self.passed: dict[int, int] = {}  # the areas and timed movers met, each with a source
        self._takes_off = PairLookup(self._is_on_a_foothold)

    def _is_on_a_foothold(self, contacts: int, can_wait: int) -> bool:
        """Whether a span is on a foothold. A ladder that it only flies past does not count."""
        areas = self._table.contacts.values[contacts].areas
        return any(area.foothold and (can_wait or not area.is_hold) for area in areas)

    def _carry_on(self, spans: Spans, situation: Ints, steady: Ints, event: Ints) -> None:
        super()._carry_on(spans, situation, steady, event)
        if self._places.movers:
            self._note_movers(spans)
        if self._places.areas.shapes:
            self._note_areas(spans)

    def _note_movers(self, spans: Spans) -> None:
        """Note the movers that spans are on. The take-off is the current deck, even for a seat."""
        deck = self._flight.ledge[spans.face]
        place = self._places.of_ledge[deck]
        rows = (self._flight.is_moving[spans.face] & (place != NONE)).nonzero()[0]
        spans.left[rows] = deck[rows]
        self._pass(spans.script[rows], place[rows])

    def _note_areas(self, spans: Spans) -> None:
        flight, areas = self._flight, self._places.areas
        rows = ((spans.contacts > 1) & ~flight.is_sloping[spans.face]).nonzero()[0]
        row, place = areas.met(spans[rows])
        rows = rows[row]
        self._pass(spans.script[rows], place)
        can_wait = self._table.steps.can_wait[spans.step[rows]]
        kept = self._takes_off(spans.contacts[rows], can_wait) == 1
        kept &= np.isin(place, [*areas.footholds]) & (flight.ledge[spans.face[rows]] == NONE)
        spans.left[rows[kept]] = self.take_offs.add(spans[rows[kept]], place[kept])

    def _pass(self, script: Ints, place: Ints) -> None:
        place, first = np.unique(place, return_index=True)
        source = self._scripts.source[script[first]]
        self.passed = dict(zip(place.tolist(), source.tolist(), strict=True)) | self.passed
