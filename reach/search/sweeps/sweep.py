"""The search: every choice of keys, for every x at once, until nothing new is met.

Each tick, spans branch on the keys that matter, those that add nothing are dropped, and the rest
move. A span ends when it comes to rest on a ledge, since the search can start afresh from there.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.budget import Budget, OutOfBudget, resolution
from reach.search.edges import WAYPOINT_TICKS, Edge, Scripts
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.spans.span import ANY, BUTTONS, STICK, Spans, distinct, states
from reach.search.spans.touch import Arrivals
from reach.search.steps.inputs import Inputs
from reach.search.steps.table import NEW_CHOICE, NEW_CONTACT, START_OR_APEX
from reach.search.sweeps.arrivals import best_edges
from reach.search.sweeps.presses import Presses
from reach.search.sweeps.thinning import Thinning
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask, expand

# What a change of keys adds to `Spans.changes`: at the start or an apex, on the ground, in the air.
# A press on the very tick that first allows it adds HASTY too, as that is seldom forgiving.
ON_CUE, ON_GROUND, IN_AIR, HASTY = 1, 2, 3, 3
SIMPLE = ON_CUE + IN_AIR  # inputs that count no more than a jump and its release
# Two values of `Spans.cell`: never yet compared with others, and to be compared at once.
EXACT, UNCHECKED = 0, 1
# New sources wait while this many spans are in flight, which keeps arrays in the processor's cache.
CROWD, SOURCES_AT_ONCE = 12_000, 400
FROM_A_SEAT = 16  # the sources that one station counts as, since none shares flights with another
MOST_ARRIVALS = 80_000


class Choices(NamedTuple):
    """A row for each step that a span might take."""

    step: Ints
    steady: Ints  # the one that it takes if no key changes
    event: Ints
    changes: Ints  # the span's, if it takes this step
    is_in_air: Mask
    is_at_start: Mask


class Sweep:
    """Follows all inputs from some sources. A flight from one may stand in for one from another."""

    def __init__(
        self, nodes: Nodes, physics: Physics, ticks: float, budget: Budget, is_rough: bool = False
    ) -> None:
        self._resolution = size = resolution(physics, ticks, is_rough)
        self._flight = flight = Flight(nodes, physics, ticks)
        self._table, self.budget = flight.table, budget
        self.sources: set[int] = set()
        self.points: Mapping[int, Point] = flight.nodes.starts
        self.watch: Callable[[Spans, Scripts], None] | None = None  # sees each tick's spans
        self.banned: Collection[tuple[int, int, Inputs]] = ()
        self.avoided: Mask | None = None  # by ledge, and NONE last: a span ends on landing there
        self.ended_on: set[int] = set()  # the avoided ledges on which a span did end
        self.spans = 0  # of all its ticks: the part of its cost that grows as a sweep gets finer
        self.is_simple = True  # so far, all inputs that were possible have been simple, and tried
        self.thinned: set[int] = set()  # the sources that lost a span to one that was only alike
        self._waiting: deque[tuple[int, int]] = deque()  # as in `Flight.departures`
        self._spans, self._scripts, self._clock = Spans.zeros(), Scripts.zeros(), 0
        self._presses = Presses(flight.table.steps, self._scripts, size.flight)
        self._arrivals: list[tuple[int, Arrivals]] = []
        self._arrived = 0  # how many spans `_arrivals` holds
        self._thinning = Thinning(flight, size)

    def __bool__(self) -> bool:
        """Whether there is more to do."""
        return bool(self._waiting or len(self._spans) or self._presses)

    def add(self, sources: Iterable[int]) -> None:
        fresh = sorted(set(sources) - self.sources)
        self.sources.update(fresh)
        self._waiting.extend(self._flight.departures(fresh))

    def top_up(self, sources: Iterable[int]) -> None:
        """Add only the first few that are new. What they find may make the others needless."""
        fresh = (source for source in sources if source not in self.sources)
        self.add(islice(fresh, max(SOURCES_AT_ONCE - len(self._waiting), 0)))

    def run(self, wanted: Mask | None = None) -> None:
        """Run to the end, or a little past a wanted node, or until `edges` has to be called."""
        last, most = math.inf, self._arrived + MOST_ARRIVALS
        while self and self._clock < last and self._arrived < most:
            known = len(self._arrivals)
            self._tick()
            for _, (_, node) in self._arrivals[known:]:
                if wanted is not None and not self._waiting and wanted[node].any():
                    last = min(last, self._clock + self._resolution.flight // 2)

    def edges(self) -> list[Edge]:
        """The edges found since the last call."""
        seen, self._arrivals, self._arrived = self._arrivals, [], 0
        if not seen:
            return []
        period = self._resolution.ticks
        return best_edges(self._flight, self._scripts, seen, period, self.banned, self._kind)

    def finish(self, until: Callable[[], bool] = lambda: False) -> list[Edge]:
        """All the edges that the budget allows. If it ran out, there is still more to do."""
        edges = []
        with suppress(OutOfBudget):
            while self and not until():
                self._tick()
                if self._arrived >= MOST_ARRIVALS:
                    edges += self.edges()
        return edges + self.edges()

    def _tick(self) -> None:
        if not len(self._spans):
            self._clock += -self._clock % self._resolution.ticks
        flight, is_due = self._flight, self._clock % self._resolution.ticks == 0
        spans = self._spans
        if self._waiting and is_due and len(spans) < CROWD:
            spans = Spans.join([spans, self._start()])
        spans = self._branch(flight.sense(spans, is_due), is_due)
        self._note_arrivals()
        self.spans += len(spans)
        self.budget.spend_a_tick(len(spans))
        spans = self._write_scripts(self._thin(flight.take_steps(spans), is_due))
        spans = flight.move(self._by_presses(spans, is_due))
        if self.watch:
            ended = (arrivals.spans for arrivals in flight.arrivals)
            self.watch(Spans.join([spans, *ended]), self._scripts)
        self._clock += 1
        self._spans = self._followed(flight.seat_riders(flight.settle(spans)))
        self._note_arrivals()

    def _followed(self, spans: Spans) -> Spans:
        if self.avoided is None:
            return spans
        ends = self.avoided[ledge := self._flight.place[spans.face]]
        self.ended_on.update(ledge[ends].tolist())
        return spans.only(~ends)

    def _by_presses(self, spans: Spans, is_due: bool) -> Spans:
        spans = self._presses.hold(spans, self._clock)
        return self._presses.join(spans, self._clock) if is_due else spans

    def _note_arrivals(self) -> None:
        self._arrivals += [(self._clock, arrivals) for arrivals in self._flight.arrivals]
        self._arrived += sum(len(arrivals.node) for arrivals in self._flight.arrivals)
        self._flight.arrivals.clear()

    def _start(self) -> Spans:
        flight, starting, room = self._flight, [], SOURCES_AT_ONCE
        while self._waiting and room > 0:
            starting.append(self._waiting.popleft())
            room -= 1 if starting[-1][1] == NONE else FROM_A_SEAT
        sources, stations = np.array(starting).T
        roots = Scripts.zeros(len(sources)).set(parent=NONE, source=sources, began=self._clock)
        roots.began -= flight.lead * (stations != NONE)
        roots.station = flight.world.timetable.after(stations, -flight.lead)
        spans = flight.start(sources, stations, self.points)
        return flight.playing(spans.set(script=self._scripts.extend(roots)))

    def _branch(self, spans: Spans, is_due: bool) -> Spans:
        """Add a span for each change of keys: on a due tick, and on a cue such as a landing."""
        table, steps, situations = self._table, self._table.steps, self._table.situations
        situation, is_at_start = table.situation(spans.motion, spans.contacts), spans.phase == 0
        steady, phase = table.steady(situation, spans.keys), situations.phase[situation]
        event, spans.phase = table.event(spans.phase, phase), phase
        # A choice that comes of the player's own last press is no cue.
        may_choose = is_due | (event > spans.has_changed)
        self._carry_on(spans, situation, steady, event)
        first, end = situations.first[situation], situations.end[situation]
        if not len(chooses := (may_choose & (end - first > 1)).nonzero()[0]):
            return spans
        if len(late := ((spans.off_cue != 0) & (spans.cell != EXACT))[chooses].nonzero()[0]):
            some = spans[chooses[late]]
            adds = self._thinning.adds_choices(some, self._group(some))
            chooses = np.delete(chooses, late[~adds])
        rows, step = expand(first[chooses], end[chooses])
        rows = chooses[rows]
        event, is_in_air = event[rows], spans.face[rows] == NONE
        cost = np.where(event == START_OR_APEX, ON_CUE, np.where(is_in_air, IN_AIR, ON_GROUND))
        is_hasty = (event == NEW_CHOICE) & (steps.press[step] != 0)
        changes = spans.changes[rows] + cost + HASTY * is_hasty
        choices = Choices(step, steady[rows], event, changes, is_in_air, is_at_start[rows])
        may_ease = choices.is_at_start & (self._resolution.ticks == 1)
        allowed = (step != choices.steady) & (may_ease | (steps.is_eased[step] == 0))
        self.is_simple &= bool((changes[allowed] <= SIMPLE).all() and steps.is_direct[step].all())
        allowed &= self._tried(choices)
        changed = spans[rows[allowed]].set(step=step[allowed], changes=changes[allowed])
        off_cue = np.where(steps.timed[changed.step] > 0, BUTTONS, STICK)
        changed.off_cue |= off_cue * (cost[allowed] == IN_AIR)
        return Spans.join([spans, changed.set(has_changed=1)])

    def _carry_on(self, spans: Spans, situation: Ints, steady: Ints, event: Ints) -> None:
        """Give each span the step that it takes if no key changes."""
        table = self._table
        # From a slope or a ladder, each flight has a height of its own: too many to tell apart.
        is_anywhere = self._flight.is_sloping[spans.face] | (table.steps.can_wait[steady] == 1)
        spans.off_cue *= spans.face == NONE
        spans.off_cue |= ANY * (is_anywhere | self._ignores_cues)
        spans.set(step=steady, has_changed=0)
        if self._flight.world.areas:
            # Steering costs nothing, so a route might else slip off a ladder on every other tick.
            enters = (event == NEW_CONTACT) & (table.is_in_area(spans.contacts) == 1)
            spans.changes += ON_CUE * (enters & (spans.cell != EXACT))
        is_split = (spans.contacts > 1) | (spans.station != NONE)
        spans.cell[((event == NEW_CONTACT) | (spans.cell == EXACT)) & is_split] = UNCHECKED

    @property
    def _ignores_cues(self) -> bool:
        return self._resolution.is_rough

    def _kind(self, arrivals: Spans, ticks: Ints) -> Ints:
        """Two nodes get one edge for each kind of flight between them."""
        return 0 * ticks

    def _tried(self, choices: Choices) -> Mask | bool:
        return True

    def _worth_following(self, spans: Spans, age: Ints) -> Mask | bool:
        return True

    def _thin(self, spans: Spans, is_due: bool) -> Spans:
        """Drop the spans that add nothing to others."""
        scripts, steps, size = self._scripts, self._table.steps, self._resolution
        age = self._clock - scripts.began[spans.script]
        takes_off = (spans.has_changed == 1).nonzero()[0]
        is_first = scripts.timed[spans.script[takes_off]] == 0
        takes_off = takes_off[is_first & (steps.press[spans.step[takes_off]] != 0)]
        if len(takes_off):
            spans.floats[:, takes_off] = spans[takes_off].restart().floats
        # Simple flights are never dropped for being like others, so their limits are exact.
        is_exact = (spans.changes <= SIMPLE) & (spans.cell == EXACT) & (age < 2 * size.flight)
        is_exact &= (spans.start_lo < spans.start_hi) & (steps.is_direct[spans.step] == 1)
        kept = np.ones(len(spans), bool)
        if self._clock % 4 == 3 or self._flight.world.areas:  # whose borders split spans at once
            group = np.where(is_exact, spans.script, ~self._group(spans))
            kept = distinct(states(spans, group, spans.keys, spans.step), spans.lo, spans.hi)
        is_checked = is_due | (spans.has_changed == 1) | (spans.cell == UNCHECKED)
        rows = (kept & ~is_exact & is_checked).nonzero()[0]
        if len(rows):
            some = spans if len(rows) == len(spans) else spans[rows]
            kept[rows], cell = self._thinning.adds_flight(some, self._group(some))
            spans.lingers[rows], spans.cell[rows] = (some.lingers + 1) * (cell == some.cell), cell
            if self.is_simple:
                self.thinned.update(scripts.source[some.script[~kept[rows]]].tolist())
        return spans.only(kept & self._worth_following(spans, age))

    def _group(self, spans: Spans) -> Ints:
        """The group within which each span is compared. An eased run-up lags, so has its own."""
        scripts, eased = self._scripts, spans.step * self._table.steps.is_eased[spans.step]
        return np.where(spans.face == NONE, 0, np.maximum(scripts.easing[spans.script], eased))

    def _write_scripts(self, spans: Spans) -> Spans:
        is_written = spans.has_changed == 1
        # In a rehearsal, the borders of areas multiply spans from one waypoint to the next.
        if (self._clock + 1) % (WAYPOINT_TICKS // (3 if self._flight.world.areas else 1)) == 0:
            is_written |= spans.cell != EXACT
        rows = is_written.nonzero()[0]
        if len(rows):
            some = spans[rows]
            more = self._scripts[some.script]
            more.timed += self._table.steps.timed[some.step] * some.has_changed
            more.set(parent=some.script, step=np.where(some.has_changed, some.step, NONE))
            more.set(tick=self._clock - more.began, lo=some.lo, hi=some.hi, y=some.y)
            more.station = some.station
            more.easing += some.step * self._table.steps.is_eased[some.step] * some.has_changed
            spans.script[rows] = self._scripts.extend(more)
        return spans
