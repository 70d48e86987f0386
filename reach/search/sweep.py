"""The search: every choice of keys, for every x at once, until nothing new is met.

Each tick, spans branch on the keys that matter, those that add nothing are dropped, and the rest
move. A span ends when it comes to rest on a ledge, since the search can start afresh from there.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import islice

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.budget import Budget, OutOfBudget, resolution
from reach.search.edges import WAYPOINT_TICKS, Edge, Scripts, best_edges
from reach.search.flight import Flight
from reach.search.inputs import Inputs
from reach.search.nodes import Nodes
from reach.search.seen import distinct, states
from reach.search.spans import ANY, BUTTONS, STICK, Spans
from reach.search.table import NEW_CHOICE, NEW_CONTACT, START_OR_APEX
from reach.search.thinning import Thinning
from reach.search.touch import Arrivals
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask, expand

# A change of keys counts 1 at the start or at an apex, 2 at another time on the ground and 3 in the
# air. Inputs that count no more than a jump and its release are simple.
SIMPLE = 4
# Of `Spans.cell`: it has never been compared with others, or it is to be at once.
EXACT, UNCHECKED = 0, 1
# New sources wait while this many spans are in flight, which keeps arrays in the processor's cache.
CROWD, SOURCES_AT_ONCE = 12_000, 400
MOST_ARRIVALS = 80_000
LONG_FALL = 2.25  # in jump speeds


class Sweep:
    """With `simple_only`, it gives every source's own simple flights. Otherwise it follows any
    inputs, and a flight from one source may stand in for one from another."""

    def __init__(
        self,
        nodes: Nodes,
        physics: Physics,
        ticks: float,
        budget: Budget,
        simple_only: bool = False,
        is_rough: bool = False,
    ) -> None:
        self._resolution = size = resolution(physics, ticks, is_rough)
        self._flight = flight = Flight(nodes, physics, ticks)
        self._table, self.budget, self._simple_only = flight.table, budget, simple_only
        self._ignores_cues = is_rough and not simple_only
        self.sources: set[int] = set()
        self.points: Mapping[int, Point] = flight.nodes.starts
        self.watch: Callable[[Spans, Scripts], None] | None = None  # sees each tick's spans
        self.banned: Collection[tuple[int, int, Inputs]] = ()
        self.avoided: Mask | None = None  # by ledge, and NONE last: a span ends on landing there
        self.spans = 0  # of all its ticks: the part of its cost that grows as a sweep gets finer
        self.is_simple = True  # so far, no inputs but simple ones have been possible
        self.thinned: set[int] = set()  # the sources that lost a span to one that was only alike
        self._waiting: deque[int] = deque()
        self._spans, self._scripts, self._clock = Spans.zeros(), Scripts.zeros(), 0
        self._pressing: list[Spans] = []
        self._next_presses = size.flight
        self._arrivals: list[tuple[int, Arrivals]] = []
        self._arrived = 0  # the spans in those
        self._thinning = Thinning(flight, size)

    def __bool__(self) -> bool:
        """Whether there is more to do."""
        return bool(self._waiting or len(self._spans) or self._pressing)

    @property
    def presses_at_once(self) -> bool:
        """Whether it tries a press in the air on the very tick that first allows it."""
        return True

    def add(self, sources: Iterable[int]) -> None:
        fresh = sorted(set(sources) - self.sources)
        self.sources.update(fresh)
        self._waiting.extend(fresh)

    def top_up(self, sources: Iterable[int]) -> None:
        """Add only the first few that are new. What they find may make the others needless."""
        fresh = (source for source in sources if source not in self.sources)
        self.add(islice(fresh, max(SOURCES_AT_ONCE - len(self._waiting), 0)))

    def run(self, wanted: Mask | None = None) -> None:
        """To the end, or until soon after a wanted node is reached, or `edges` has to be called."""
        last, most = math.inf, self._arrived + MOST_ARRIVALS
        while self and self._clock < last and self._arrived < most:
            known = len(self._arrivals)
            self._tick()
            for _, (_, node) in self._arrivals[known:]:
                if wanted is not None and not self._waiting and wanted[node].any():
                    last = min(last, self._clock + self._resolution.flight // 2)

    def edges(self) -> list[Edge]:
        """Those found since the last call."""
        seen, self._arrivals, self._arrived = self._arrivals, [], 0
        period = self._resolution.ticks
        return best_edges(self._flight, self._scripts, seen, period, self.banned) if seen else []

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
        spans = flight.move(spans if self._simple_only else self._by_presses(spans, is_due))
        if self.watch:
            ended = (arrivals.spans for arrivals in flight.arrivals)
            self.watch(Spans.join([spans, *ended]), self._scripts)
        self._clock += 1
        self._spans = self._followed(flight.settle(spans))
        self._note_arrivals()

    def _followed(self, spans: Spans) -> Spans:
        if self.avoided is None:
            return spans
        return spans.only(~self.avoided[self._flight.ledge[spans.face]])

    def _by_presses(self, spans: Spans, is_due: bool) -> Spans:
        """A span that presses a button waits for the others to fly a jump. Its time stands still.

        So it is the simplest way to a place that stands in for the rest, and not the quickest.
        """
        scripts, presses = self._scripts, self._table.steps.press[spans.step] * spans.has_changed
        is_first_jump = (scripts.tick[spans.script] == 0) & (
            self._table.steps.is_direct[spans.step] == 1
        )
        if (waits := (presses != 0) & ~is_first_jump).any():
            scripts.began[spans.script[waits]] -= self._clock
            self._pressing.append(spans[waits])
            spans = spans[~waits]
        if is_due and self._pressing and (not len(spans) or self._clock >= self._next_presses):
            pressing, self._pressing = Spans.join(self._pressing), []
            scripts.began[pressing.script] += self._clock
            spans = Spans.join([spans, pressing])
            self._next_presses = self._clock + self._resolution.flight
        return spans

    def _note_arrivals(self) -> None:
        self._arrivals += [(self._clock, arrivals) for arrivals in self._flight.arrivals]
        self._arrived += sum(len(arrivals.node) for arrivals in self._flight.arrivals)
        self._flight.arrivals.clear()

    def _start(self) -> Spans:
        count = min(len(self._waiting), SOURCES_AT_ONCE)
        sources = np.array([self._waiting.popleft() for _ in range(count)], np.int64)
        roots = Scripts.zeros(count).set(parent=NONE, source=sources, began=self._clock)
        return self._flight.start(sources, self.points).set(script=self._scripts.extend(roots))

    def _branch(self, spans: Spans, is_due: bool) -> Spans:
        """Keys may change when it is due, and on a cue, such as a landing or the apex."""
        table = self._table
        situation = table.situation(spans.motion, spans.contacts)
        steady, phase = table.steady(situation, spans.keys), table.situations.phase[situation]
        event, steps = table.event(spans.phase, phase), table.steps
        # A choice that comes of the player's own last press is no cue.
        may_choose = is_due | (event > spans.has_changed)
        first, end = table.situations.first[situation], table.situations.end[situation]
        chooses, is_new = (may_choose & (end - first > 1)).nonzero()[0], spans.phase == 0
        has_landed = (spans.face != NONE) & (event == NEW_CONTACT) & (spans.vx != 0)
        # From a slope or a ladder, each flight has a height of its own: too many to tell apart.
        is_anywhere = self._flight.is_sloping[spans.face] | (steps.can_wait[steady] == 1)
        off_cue = spans.off_cue * (spans.face == NONE) | ANY * (is_anywhere | self._ignores_cues)
        spans.set(step=steady, phase=phase, has_changed=0, off_cue=off_cue)
        is_split = (spans.contacts > 1) | (spans.station != NONE)
        spans.cell[((event == NEW_CONTACT) | (spans.cell == EXACT)) & is_split] = UNCHECKED
        if self._simple_only and has_landed.any():  # it only remains to come to rest
            spans.step[has_landed] = table.steady(situation[has_landed], 0 * steady[has_landed])
            spans.has_changed = spans.step != steady
            spans.changes[has_landed] += SIMPLE
        if not len(chooses):
            return spans
        if len(late := ((spans.off_cue != 0) & (spans.cell != EXACT))[chooses].nonzero()[0]):
            some = spans[chooses[late]]
            chooses = np.delete(
                chooses, late[~self._thinning.adds_choices(some, self._group(some))]
            )
        rows, step = expand(first[chooses], end[chooses])
        rows = chooses[rows]
        cost = np.where(event[rows] == START_OR_APEX, 1, 3 - (spans.face[rows] != NONE))
        is_hasty = (event[rows] == NEW_CHOICE) & (steps.press[step] != 0)  # seldom forgiving
        changes, allowed = spans.changes[rows] + cost + 3 * is_hasty, step != steady[rows]
        allowed &= (steps.is_eased[step] == 0) | (is_new[rows] & (self._resolution.ticks == 1))
        if not self.presses_at_once:
            is_first_tick = (event[rows] == NEW_CHOICE) | (event[rows] == NEW_CONTACT)
            allowed &= ~is_first_tick | (steps.press[step] == 0) | (spans.face[rows] != NONE)
        is_direct = steps.is_direct[step] == 1
        self.is_simple &= bool((changes[allowed] <= SIMPLE).all() and is_direct.all())
        if self._simple_only:
            stick, before = steps.stick_lo[step], steps.stick_lo[steady[rows]]
            holds_course = np.where(is_new[rows], stick != 0, (stick == before) & (stick != 0))
            allowed &= (changes <= SIMPLE) & (is_direct | holds_course | (steps.speed[step] == 0))
        changed = spans[rows[allowed]].set(step=step[allowed], changes=changes[allowed])
        off_cue = np.where(steps.timed[changed.step] > 0, BUTTONS, STICK)
        changed.off_cue |= off_cue * (cost[allowed] == 3)
        return Spans.join([spans, changed.set(has_changed=1)])

    def _thin(self, spans: Spans, is_due: bool) -> Spans:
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
            kept = distinct(spans, states(spans, group, spans.keys, spans.step))
        is_checked = is_due | (spans.has_changed == 1) | (spans.cell == UNCHECKED)
        rows = (kept & ~is_exact & is_checked).nonzero()[0]
        if len(rows):
            some = spans if len(rows) == len(spans) else spans[rows]
            kept[rows], cell = self._thinning.adds_flight(some, self._group(some))
            spans.lingers[rows], spans.cell[rows] = (some.lingers + 1) * (cell == some.cell), cell
            if self.is_simple:
                self.thinned.update(scripts.source[some.script[~kept[rows]]].tolist())
        if self._simple_only:
            # A long fall is left to a search in which it can be shared.
            kept &= steps.vy[spans.step] < LONG_FALL * self._table.physics.jump.speed
            kept &= (
                (age < 4 * size.flight) | (spans.face != NONE) | (steps.can_wait[spans.step] == 1)
            )
        return spans if kept.all() else spans[kept]

    def _group(self, spans: Spans) -> Ints:
        """An eased run-up lags behind the others, which is its point."""
        scripts = self._scripts
        if self._simple_only:
            return scripts.source[spans.script]
        eased = spans.step * self._table.steps.is_eased[spans.step]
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
