"""Deciding what to sweep: once from everywhere, then finer wherever an answer is still open."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from reach.analysis.graph import Graph, way_to
from reach.analysis.places import Places
from reach.analysis.rides import rides
from reach.motion.physics import Physics
from reach.space.intervals import Ints
from reach.space.world import World
from reach.sweep.budget import Budget, OutOfBudget
from reach.sweep.edges import AMPLE, Edge
from reach.sweep.ground import Ground
from reach.sweep.horizon import Horizon
from reach.sweep.resolution import Resolution, ladder, richness
from reach.sweep.search import Sweep
from reach.sweep.spans import Spans

# With the plain jump and no more ledges than this, every release tick is flown from the outset.
FEW_LEDGES = 100
# The spans that a sweep may use where it is not required.
ALLOWANCE = 400_000
REACH, FINISHING, DYING, WINDOWS = "reach", "finishing", "dying", "windows"

# The nodes to sweep from, and the nodes that a flight from them has to reach to change an answer.
Question = Callable[[], tuple[set[int], set[int]]]


class Survey:
    def __init__(
        self, world: World, physics: Physics, budget: Budget, places: Places | None = None
    ) -> None:
        self.world, self.physics, self.places = world, physics, places or Places(world)
        self.nodes, self.graph, self.ladder = self.places.nodes, Graph(), ladder(physics)
        self.sweep = Sweep(world, physics, Ground(world, physics), self.ladder.glance, budget)
        self._open = set(self.places.sources)  # those from which a finer sweep may find more
        self._swept: defaultdict[tuple[str, Resolution], set[int]] = defaultdict(set)
        self._tried: defaultdict[tuple[str, Resolution], set[int]] = defaultdict(set)
        self._spent: Counter[str] = Counter()
        self._flown: list[tuple[Spans, Ints]] = []  # all spans of a first look that was exact
        self._timed: set[tuple[int, int]] = set()
        # A plain flight is exact once it has every release tick: nothing is sampled or thinned.
        self._is_plain = not (richness(physics) or physics.coyote_ticks or world.faces.slope.any())
        # What cannot be done without momentum need not be tried with it.
        self._bound = None
        if physics.has_momentum:
            self._bound = Survey(world, physics.without_momentum(), budget, self.places)

    @property
    def reached(self) -> set[int]:
        return self.graph.reached_from(self.nodes.spawn)

    @property
    def finishing(self) -> set[int]:
        return self.graph.leading_to(self.places.with_role("goal"))

    @property
    def mortal(self) -> set[int]:
        return self.graph.leading_to([self.nodes.death])

    def look_from_everywhere(self) -> None:
        self._learn(list(rides(self.world, self.places.decks)))
        if self._is_plain and self.nodes.ledges <= FEW_LEDGES:
            sweep = self._fly(
                self.ladder.timing,
                self.places.sources,
                watch=lambda *seen: self._flown.append(seen),
            )
            self._open = sweep.thinned
        else:
            self._fly(self.ladder.glance, self.places.sources)

    def find(self, stakes: Collection[int]) -> None:
        """Search in full for the nodes that a verdict rests on, and for what may lead to them."""

        def at_stake() -> tuple[set[int], set[int]]:
            reached = self.reached
            if not (set(stakes) - reached and reached & self._open):
                return set(), set()
            if self._bound:
                self._bound.find(stakes)
                possible = self._bound.reached - reached
                return reached, possible & self._bound.graph.leading_to(
                    possible.intersection(stakes)
                )
            missing = self.places.unsealed({*self.places.sources, *stakes} - reached, reached)
            worth_finding = missing.difference(self.places.ledges) or missing.intersection(stakes)
            return reached, missing if worth_finding else set()

        self._settle(REACH, at_stake, self.ladder.required)

    def find_ledges(self) -> None:
        """Search for the other ledges: at the first rung in full, and finer while it is cheap."""

        def other_ledges() -> tuple[set[int], set[int]]:
            reached = self.reached
            missing = {*self.places.ledges, *self.places.marked} - reached
            if not (missing and reached & self._open):
                return set(), set()
            if self._bound:
                self._bound.find_ledges()
                return reached, missing & self._bound.reached
            return reached, self.places.unsealed(missing, reached)

        required = self.ladder.required
        self._settle(REACH, other_ledges, required[:1] if richness(self.physics) else required)

    def find_ways_out(self) -> None:
        """Search on from the ledges that seem to be traps."""
        bound = self._bound if (self.reached & self._open) - self.finishing else None
        if bound:
            bound.find_ways_out()

        def stuck() -> tuple[set[int], set[int]]:
            finishing = self.finishing
            return (self.reached - finishing) & (
                bound.finishing if bound else self._open
            ), finishing

        def immortal() -> tuple[set[int], set[int]]:
            ending = self.finishing | self.mortal
            return (self.reached - ending) & (bound.mortal if bound else self._open), ending

        self._settle(FINISHING, stuck, self.ladder.required)
        self._settle(DYING, immortal, self.ladder.required)

    def find_windows(self, targets: Collection[int], least: float) -> None:
        """Search on wherever a target seems to need a window of under `least` ticks."""

        def tight() -> tuple[set[int], set[int]]:
            easy = self.graph.reached_from(self.nodes.spawn, lambda edge: edge.window >= least)
            hard = self.reached - easy
            return easy, hard & self.graph.leading_to(hard.intersection(targets))

        timing = self.ladder.timing
        long_falls = replace(timing, release=self.ladder.glance.release, drop=np.inf)
        self._settle(WINDOWS, tight, [timing, long_falls])

    def measure_ways(self, targets: Collection[int], least: float) -> dict[int, Edge]:
        """The most forgiving ways, with the windows on those to `targets` measured in full."""
        ample = max(AMPLE * self.physics.tick_rate, least)
        while True:
            ways = self.graph.best_ways(self.nodes.spawn, ample, self._effort)
            rough = {
                (edge.source, edge.target)
                for node in targets
                for edge in way_to(node, ways)
                if edge.window < ample and edge.source in self._open
            } - self._timed
            if not rough:
                return ways
            self._timed |= rough
            sources, ends = map(set, zip(*rough, strict=True))
            self._fly(self.ladder.timing, sorted(sources), horizon=self._horizon(ends))

    def spans_from(self, sources: set[int]) -> Spans:
        """The furthest flights from some sources, each span with its source as its tag."""
        flown, missing = list(self._flown), sources & self._open
        timing = resolution = replace(self.ladder.timing, drop=np.inf)
        if richness(self.physics):
            resolution = replace(self.ladder.glance, height=self.physics.jump.height / 4)
            resolution = replace(
                resolution, chain=timing.chain - 1, drop=np.inf, spacing=timing.spacing
            )
        sweep = replace(self.sweep, resolution=resolution, watch=lambda *seen: flown.append(seen))
        sweep.edges_from(np.array(sorted(missing), np.int64))
        wanted = np.zeros(len(self.nodes), bool)
        wanted[list(sources)] = True
        return Spans.join([spans[wanted[of]].but(tag=of[wanted[of]]) for spans, of in flown])

    def _settle(self, topic: str, question: Question, required: Collection[Resolution]) -> None:
        """Sweep at the coarsest rung that is left, until the question has no sources in sight."""
        ladder = self.ladder
        rungs = required if topic == WINDOWS else (*ladder.required, *ladder.optional)
        while True:
            sources, wanted = question()
            sources &= self._open
            if not (wanted and any(sources - self._done(topic, r, r in required) for r in rungs)):
                return
            horizon, ordered = self._horizon(wanted), sorted(sources)
            starts = self.places.start_boxes(ordered)
            for rung in rungs:
                in_sight = set(compress(ordered, horizon.sees_from(starts, rung.drop)))
                pending = sorted(in_sight - self._done(topic, rung, rung in required))
                self._tried[topic, rung] |= in_sight
                if pending and self._attempt(topic, rung, rung in required, pending, horizon):
                    self._swept[topic, rung] |= in_sight
                    if question()[1] != wanted:
                        break
            else:
                return

    def _done(self, topic: str, rung: Resolution, required: bool) -> set[int]:
        return (self._swept if required else self._tried)[topic, rung]

    def _attempt(
        self, topic: str, rung: Resolution, required: bool, sources: list[int], horizon: Horizon
    ) -> bool:
        """Sweep, unless the rung is optional and too dear; say whether the sweep was completed."""
        # Each rung costs several times the one before, so earlier spending foretells it.
        budget = self.sweep.budget if required else Budget(ALLOWANCE)
        if not required and self._spent[topic] > ALLOWANCE / 5:
            return False
        before = budget.spent
        try:
            sweep = self._fly(rung, sources, horizon=horizon, pooled=topic == REACH, budget=budget)
        except OutOfBudget:
            if required:
                raise
            return False
        finally:
            self._spent[topic] += budget.spent - before
        if self._is_plain and rung.release == 1:
            exact = set(sources) - sweep.thinned
            for other in (*self.ladder.required, *self.ladder.optional):
                self._tried[topic, other] |= exact
                self._swept[topic, other] |= exact
        return True

    def _fly(self, resolution: Resolution, sources: Collection[int], **options: Any) -> Sweep:
        sweep = replace(self.sweep, resolution=resolution, **options)
        self._learn(sweep.edges_from(np.array(sources, np.int64)))
        return sweep

    def _learn(self, edges: list[Edge]) -> None:
        self.graph.add(edges)
        if self._bound:
            self._bound.graph.add(edges)

    def _horizon(self, wanted: Collection[int]) -> Horizon:
        return Horizon(self.world, self.physics, self.places.boxes(wanted))

    def _effort(self, edge: Edge) -> float:
        """What makes one way better than another that is as forgiving."""
        if not edge.arrivals:
            return 0.05
        boards_a_mover = edge.target in self.places.decks
        return 1 + edge.moves + 3 / (1 + edge.window) + 20 * boards_a_mover
