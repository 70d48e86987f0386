"""Deciding what to sweep: once from everywhere, then finer wherever an answer is still open."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from reach.analysis.graph import Graph, way_to
from reach.analysis.inquiry import ALLOWANCE, AMPLE_ALLOWANCE, Inquiry
from reach.analysis.places import Places
from reach.analysis.rides import rides
from reach.motion.physics import Physics
from reach.space.intervals import Ints
from reach.space.world import World
from reach.sweep.budget import Budget, OutOfBudget
from reach.sweep.edges import AMPLE, Edge
from reach.sweep.ground import Ground
from reach.sweep.horizon import Horizon
from reach.sweep.resolution import Resolution, is_plain, ladder, richness
from reach.sweep.search import Sweep
from reach.sweep.spans import Spans

# With the plain jump and no more ledges than this, every release tick is flown from the outset.
FEW_LEDGES = 100
WINDOWS_SHARE = 6
SETTLED: tuple[set[int], set[int]] = set(), set()


class Survey:
    def __init__(
        self, world: World, physics: Physics, budget: Budget, places: Places | None = None
    ) -> None:
        self.world, self.physics, self.places = world, physics, places or Places(world)
        self.nodes, self.graph, self.ladder = self.places.nodes, Graph(), ladder(physics)
        self.sweep = Sweep(world, physics, Ground(world, physics), self.ladder.glance, budget)
        self.knows_windows = True
        self._open = set(self.places.sources)  # those from which a finer sweep may find more
        self._flown: list[tuple[Spans, Ints]] = []  # all spans of a first look that was exact
        self._timed: set[tuple[int, int]] = set()
        self._reaching = self._inquiry(*self.ladder.rungs, pooled=True)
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
        sources, flown = self.places.sources, self._flown
        if is_plain(self.world, self.physics) and self.nodes.ledges <= FEW_LEDGES:
            sweep = self._fly(self.ladder.timing, sources, watch=lambda *seen: flown.append(seen))
            self._open = sweep.thinned
        else:
            self._fly(self.ladder.glance, sources)

    def find(self, stakes: Collection[int]) -> None:
        """Search in full for the nodes that a verdict rests on, and for what may lead to them."""

        def at_stake() -> tuple[set[int], set[int]]:
            reached = self.reached
            sources = reached & self._open
            if not sources or reached.issuperset(stakes):
                return SETTLED
            if self._bound:
                self._bound.find(stakes)
                possible = self._bound.reached - reached
                leads = self._bound.graph.leading_to(possible.intersection(stakes))
                return sources, possible & leads
            missing = self.places.unsealed({*self.places.sources, *stakes} - reached, reached)
            links_or_stakes = missing.difference(self.places.ledges) or missing.intersection(stakes)
            return (sources, missing) if links_or_stakes else SETTLED

        self._reaching.settle(at_stake, self.ladder.required, AMPLE_ALLOWANCE)

    def find_ledges(self) -> None:
        """Search for all else. With extra moves, only the first rung is required."""

        def the_rest() -> tuple[set[int], set[int]]:
            reached = self.reached
            sources = reached & self._open
            skidded_on = {
                node - self.nodes.first_skid for node in reached if node < self.nodes.first_thing
            }
            missing = {*self.places.ledges, *self.places.marked} - reached - skidded_on
            if not (sources and missing):
                return SETTLED
            if self._bound:
                self._bound.find_ledges()
                return sources, missing & self._bound.reached
            return sources, self.places.unsealed(missing, reached)

        required = self.ladder.required
        required = required[:1] if richness(self.physics) else required
        self._reaching.settle(the_rest, required, ALLOWANCE)

    def find_ways_out(self) -> None:
        """Search on from the ledges that seem to be traps."""
        if not (self.reached & self._open) - self.finishing:
            return
        bound = self._bound
        if bound:
            bound.find_ways_out()

        def stuck() -> tuple[set[int], set[int]]:
            finishing = self.finishing
            sources = (self.reached & self._open) - finishing
            return sources & bound.finishing if bound else sources, finishing

        def immortal() -> tuple[set[int], set[int]]:
            ending = self.finishing | self.mortal
            sources = (self.reached & self._open) - ending
            return sources & bound.mortal if bound else sources, ending

        for question in (stuck, immortal):
            self._inquiry(*self.ladder.rungs).settle(
                question, self.ladder.required, AMPLE_ALLOWANCE
            )

    def find_windows(self, targets: Collection[int], least: float) -> None:
        """Search on wherever a target seems to need a window of under `least` ticks."""

        def tight() -> tuple[set[int], set[int]]:
            easy = self.graph.reached_from(self.nodes.spawn, lambda edge: edge.window >= least)
            hard = self.reached - easy
            return easy & self._open, hard & self.graph.leading_to(hard.intersection(targets))

        timing = self.ladder.timing
        rungs = timing, replace(timing, release=self.ladder.glance.release, drop=np.inf)
        # Windows decide no reachability, so they get a budget of their own, and may go unmeasured.
        budget = Budget(self.sweep.budget.limit / WINDOWS_SHARE)
        inquiry = Inquiry(replace(self.sweep, budget=budget), self.places, rungs, self._learn)
        try:
            inquiry.settle(tight, rungs, ALLOWANCE)
        except OutOfBudget:
            self.knows_windows = False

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
            if not (rough and self.knows_windows):
                return ways
            self._timed |= rough
            sources, ends = map(set, zip(*rough, strict=True))
            horizon = Horizon(self.world, self.physics, self.places.boxes(ends))
            self._fly(self.ladder.timing, sorted(sources), horizon=horizon)

    def spans_from(self, sources: set[int]) -> Spans:
        """The furthest flights from some sources, each span with its source as its tag."""
        flown = list(self._flown)
        sweep = replace(self.sweep, resolution=self.ladder.furthest)
        sweep = replace(sweep, watch=lambda *seen: flown.append(seen))
        sweep.edges_from(np.array(sorted(sources & self._open), np.int64))
        wanted = np.zeros(len(self.nodes), bool)
        wanted[list(sources)] = True
        return Spans.join([spans[wanted[of]].but(tag=of[wanted[of]]) for spans, of in flown])

    def _inquiry(self, *rungs: Resolution, pooled: bool = False) -> Inquiry:
        return Inquiry(replace(self.sweep, pooled=pooled), self.places, rungs, self._learn)

    def _fly(self, resolution: Resolution, sources: Collection[int], **options: Any) -> Sweep:
        sweep = replace(self.sweep, resolution=resolution, **options)
        self._learn(sweep.edges_from(np.array(sources, np.int64)))
        return sweep

    def _learn(self, edges: list[Edge]) -> None:
        self.graph.add(edges)
        if self._bound:
            self._bound.graph.add(edges)

    def _effort(self, edge: Edge) -> float:
        """What makes one way better than another that is as forgiving."""
        if not edge.arrivals:
            return 0.05
        boards_a_mover = edge.target in self.places.decks
        return 1 + edge.moves + 3 / (1 + edge.window) + 20 * boards_a_mover
