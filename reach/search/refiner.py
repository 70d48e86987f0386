"""Answers a question about a graph by sweeping only where it is open, ever more finely."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from reach.motion.physics import Physics
from reach.search.budget import Budget, OutOfBudget, coarsest, likely_spans, resolution
from reach.search.edges import rides
from reach.search.graph import Graph
from reach.search.known import KnownEdges
from reach.search.nodes import Nodes
from reach.search.open_air import open_air_range
from reach.search.relaxed import relaxed
from reach.search.sweep import Sweep

# Beyond what is promised, the search goes on while a sweep takes under so many spans.
ALLOWANCE = 1_500_000
FIRST_LOOK = 16_000  # spans for each source

# The nodes to sweep from, and those that a flight from them has to reach to change an answer.
Question = Callable[[Graph], tuple[set[int], set[int]]]
AtStake = Callable[[set[int]], bool]  # whether a verdict rests on any of the wanted nodes
OnNews = Callable[[], None]  # called whenever a sweep has given edges


class Refiner(KnownEdges):
    """`leeway` is the resolution that is promised, in seconds."""

    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, budget)
        self._leeway = leeway
        self._promised = max(1, math.floor(leeway * physics.tick_rate + 1e-6))
        self._is_simple = False  # the player has no choice but a jump and its release

    def look_from_everywhere(self) -> None:
        """It only saves finer sweeps their work, so it is cut short where it would cost more."""
        ticks, sources = max(coarsest(self.physics), self._promised), self.nodes.sources
        budget = Budget(min(self.budget.limit, FIRST_LOOK * (len(sources) + 20)))
        sweep = self._sweep(ticks, budget, simple_only=True)
        sweep.add(sources)
        self._learn(rides(self.nodes.world, self.nodes.decks))
        try:
            while sweep:
                sweep.run()
                self._learn(sweep.edges())
            self._is_simple = sweep.is_simple
        except OutOfBudget:
            self._learn(sweep.edges())
        self.budget.spent += budget.spent

    def _refine(
        self,
        question: Question,
        is_at_stake: AtStake,
        allowance: int = ALLOWANCE,
        on_news: OnNews = lambda: None,
    ) -> None:
        """To the promised resolution where a verdict is at stake, and otherwise for as long as a
        sweep seems to take no more than `allowance` spans."""
        spans, earlier, is_bounded = 0, 0, False
        for ticks in self._periods():
            likely = likely_spans(spans, earlier, ticks)
            budget = self._budget_for(question, is_at_stake, ticks, likely, allowance)
            # Where the player has many moves, a rough sweep costs less than the bound does.
            is_worth_it = ticks <= self._promised or len(self.physics.moves) < 3
            if budget and is_worth_it and not is_bounded:
                question, is_bounded = self._bounded(question, is_at_stake), True
                budget = self._budget_for(question, is_at_stake, ticks, likely, allowance)
            if not budget:
                return
            # Ticks cost more than spans in a small sweep, so the finest may as well come at once.
            is_small = 0 < likely_spans(spans, earlier, 1) <= allowance
            is_small &= ticks > 1 and not self.physics.has_momentum
            if is_small and self._answers(question, 1, Budget(allowance), on_news):
                return
            before = budget.spans
            if not self._answers(question, ticks, budget, on_news):
                return
            if is_small:  # the finest has proved too large
                allowance = 0
            spans, earlier = budget.spans - before, ticks

    def _answers(self, question: Question, ticks: int, budget: Budget, on_news: OnNews) -> bool:
        """False if an allowance ran out."""
        try:
            self._answer(question, ticks, budget, on_news)
        except OutOfBudget:
            if budget is self.budget:
                raise
            return False
        return True

    def _budget_for(
        self, question: Question, is_at_stake: AtStake, ticks: int, likely: float, allowance: int
    ) -> Budget | None:
        """None if the question is settled, or not worth a sweep of `likely` spans."""
        sources, wanted = self._open(question)
        if not (sources and wanted):
            return None
        is_promised = ticks == self._promised and is_at_stake(wanted)
        if is_promised or ticks > self._promised or self._is_simple:
            return self.budget
        return Budget(allowance) if likely <= allowance else None

    def _open(self, question: Question) -> tuple[set[int], set[int]]:
        sources, wanted = question(self.graph)
        return sources & self.nodes.sources - self._exhausted, wanted

    def _bounded(self, question: Question, is_at_stake: AtStake) -> Question:
        """Without what even a player who has no inertia cannot do."""
        if not (bound := self._bound):
            return question
        bound.budget = self.budget
        bound._learn(edge for edges in self._leaving for edge in edges.values())
        bound._refine(question, is_at_stake)

        def bounded(graph: Graph) -> tuple[set[int], set[int]]:
            sources, wanted = question(graph)
            return sources, wanted & bound.graph.reached_from(sources)

        return bounded

    @cached_property
    def _bound(self) -> "Refiner | None":
        if not self.physics.has_momentum:
            return None
        bound = Refiner(self.nodes, relaxed(self.physics), self._leeway, self.budget)
        bound.look_from_everywhere()
        return bound

    def _periods(self) -> Iterator[int]:
        """The ticks between changes of input, for each sweep in turn."""
        ticks = 1 if self._is_simple else self._promised
        if not self._is_simple and coarsest(self.physics) >= 2 * ticks:
            yield coarsest(self.physics)
        while ticks:
            yield ticks
            ticks //= 2

    def _answer(self, question: Question, ticks: int, budget: Budget, on_news: OnNews) -> None:
        sweep = self._sweep(ticks, budget)
        while True:
            sources, wanted = self._open(question)
            if not sweep and not sweep.sources <= sources:
                # The flights of a source that no longer counts may stand in for those of the rest.
                sweep = self._sweep(ticks, budget)
            sweep.add(self._promising(sources, wanted, ticks))
            if not sweep and ticks == self._promised and budget is self.budget:
                sweep.add(self._in_range(sources, wanted))
            if not (sweep and sources and wanted):
                return
            if self.physics.has_momentum:
                elsewhere = filter(self.nodes.is_ledge, sources - sweep.sources)
                sweep.avoided = self.nodes.mask(list(elsewhere))
            try:
                sweep.run(None if self._is_simple else self.nodes.mask(wanted))
            finally:
                self._learn(sweep.edges())
            on_news()
            if ticks == 1 and sweep.is_simple and not sweep:
                self._exhausted |= sweep.sources - sweep.thinned

    def _promising(self, sources: set[int], wanted: set[int], ticks: int) -> set[int]:
        """The sources to try first. The bound knows only some of those that lead to a node."""
        if ticks > self._promised or not self._bound:
            return self._in_range(sources, wanted)
        entering = self._bound.graph.entering
        last = {source for node in wanted for source in entering[node]}
        last = last & sources | set(self._near(sources, wanted))
        if ticks < self._promised:
            return last
        # Speed may be brought along from the ledge before.
        return last | sources & {source for node in last for source in entering[node]}

    def _in_range(self, sources: set[int], wanted: set[int]) -> set[int]:
        """The sources from which a flight might get to a wanted node."""
        world = self.nodes.world
        goes_far = self.physics.feels_walls or world.areas or world.timetable
        return sources if goes_far or world.faces.steep.any() else set(self._near(sources, wanted))

    def _near(self, sources: set[int], wanted: set[int]) -> list[int]:
        if not (sources and wanted):
            return []
        nodes, ordered, physics = self.nodes, np.array(sorted(sources), np.int64), self.physics
        margin = physics.step_height + 2 * resolution(physics, 1).x + physics.jump.height / 16
        boxes = nodes.start_boxes(ordered.tolist()), nodes.boxes(wanted)
        near: list[int] = ordered[open_air_range(physics).covers(*boxes, margin)].tolist()
        return near

    def _sweep(self, ticks: int, budget: Budget, simple_only: bool = False) -> Sweep:
        is_rough = ticks > self._promised
        sweep = Sweep(self.nodes, self.physics, ticks, budget, simple_only, is_rough)
        sweep.banned = self.banned
        return sweep
