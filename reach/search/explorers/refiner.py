"""Answers a question about a graph by sweeping only where it is open, ever more finely."""

import math
from collections.abc import Iterator
from functools import cached_property

from reach.search.budget import BELOW_A_TICK, coarsest, growth
from reach.search.explorers.closer import CloserLook
from reach.search.explorers.sweeper import Open, Question, Sweeper
from reach.search.graph import Graph
from reach.search.steps.relaxed import relaxed
from reach.search.sweeps.aim import Attempt
from reach.search.sweeps.look import first_look

CLOSER_LOOK = 4  # the allowances that a closer look may take


class Refiner(Sweeper):
    def _refine(self, question: Question) -> None:
        while self._sweep_ever_finer(question):
            pass

    def _sweep_ever_finer(self, question: Question) -> bool:
        """Sweep down to the promised resolution where a verdict is at stake, and beyond that while
        a sweep seems to fit the allowance. True if new edges mean that it has to begin again."""
        spans, earlier, is_bounded = 0.0, 0.0, False  # of the last sweep

        def is_cheap(ticks: float) -> bool:
            sizes = map(self._resolution, (earlier or ticks, ticks))
            return spans * growth(self.physics, *sizes) <= question.allowance

        for ticks in self._periods():
            if 0 < earlier <= ticks:
                continue
            if ticks < self._promised and self._is_worth_more(question):
                # Where half the period costs too much, one in between may yet save a verdict.
                ticks = next(filter(is_cheap, range(math.ceil(ticks), int(earlier))), ticks)
            elif ticks < 1:
                break
            may_bound = not is_bounded and self._is_due(question, ticks, is_cheap(ticks))
            # A cheap, rough sweep costs less than any bound but a simple one.
            is_dear = ticks <= self._promised or not is_cheap(ticks)
            if may_bound and self._bound and (is_dear or self._bound._is_simple):
                question, is_bounded = self._bounded(question), True
            if not self._is_due(question, ticks, is_cheap(ticks)):
                break
            # With momentum, to aim costs far less than the sweep that it may spare.
            if spans and self.physics.has_momentum and self._look_closer(question, finest=ticks):
                return True
            # Ticks cost more than spans in a small sweep, so the finest may as well come at once.
            if spans and is_cheap(1) and ticks > 1 and not self.physics.has_momentum:
                ticks = ticks if self._answer(question, 1) == math.inf else 1
            spans, earlier = self._answer(question, ticks), ticks
            if question.measure():
                return True
        return self._look_closer(question)

    def _look_closer(self, question: Question, finest: float = 0) -> bool:
        """Whether a node that nothing leads to is reached after all, when it is aimed at."""
        before = sources, wanted = self._open(question)
        is_exact = self._is_simple and not self.nodes.world.faces.slope.any()
        if is_exact or not sources:
            return False
        missing = wanted - self.graph.reached_from(sources) - self.nodes.away
        stakes = self.graph.leading_to(node for node in missing if question.is_at_stake({node}))
        aims = {node: self._range.sources(sources, {node}) for node in missing & stakes}
        # Other nodes are worth it only where nothing but momentum seems to be in the way.
        if missing - stakes and self._bound:
            if not finest:  # the last look: no sweep may have been cheap enough to ask the bound
                self._ask_bound(question._replace(allowance=question.allowance // 4))
            entering = self._bound.graph.entering
            aims |= {node: [*sources.intersection(entering[node])] for node in missing - stakes}

        def is_wanted(attempt: Attempt) -> bool:
            sources, wanted = self._open(question)
            return attempt.target in wanted and not sources.isdisjoint(attempt.sources)

        most = CLOSER_LOOK * question.aid_allowance
        for edges in self._closer.edges(aims, stakes, is_wanted, finest, most):
            self._learn(edges)
        return self._open(question) != before

    def _is_worth_more(self, question: Question) -> bool:
        return question.is_at_stake(self._open(question)[1])

    def _is_due(self, question: Question, ticks: float, is_cheap: bool) -> bool:
        sources, wanted = self._open(question)
        return bool(sources and wanted) and (is_cheap or self._is_owed(question, ticks, wanted))

    def _bounded(self, question: Question) -> Question:
        """The question, less the nodes that even a player who has no inertia cannot reach."""
        bound = self._ask_bound(question)

        def ask(graph: Graph) -> Open:
            sources, wanted = question.ask(graph)
            possible = wanted & bound.graph.reached_from(sources)
            # The bound stops short of the promise as soon as it has what is at stake.
            is_sure = bound._is_simple or not question.is_at_stake(possible)
            return sources, possible if is_sure else wanted

        return question._replace(ask=ask)

    def _ask_bound(self, question: Question) -> "Refiner":
        assert self._bound
        self._bound.budget = self.budget
        self._bound.learn_from(self.graph)
        self._bound._refine(Question(question.ask, question.is_at_stake, question.aid_allowance))
        return self._bound

    @cached_property
    def _bound(self) -> "Refiner | None":
        if not self.physics.has_momentum:
            return None
        has_slopes = bool(self.nodes.world.ledges.is_sloping.any())
        of = self.nodes, relaxed(self.physics, has_slopes), self._leeway
        bound = _Bound(*of, self.budget)
        bound.begin_with(first_look(*of, self.budget.limit, while_simple=True))
        return bound

    def _periods(self) -> Iterator[float]:
        """The ticks between changes of input, for each sweep in turn. Below 1, cells get finer."""
        ticks = 1 if self._is_simple else self._promised
        coarse = coarsest(self.physics)
        if has_coarse := not self._is_simple and coarse >= 2 * ticks:
            yield coarse
        # A rough sweep lumps speeds together, and so finds most ways at a tenth of the cost.
        if self.physics.has_momentum and (not has_coarse or coarse >= 2 * (ticks + 1)):
            yield ticks + 1
        while ticks:
            yield ticks
            ticks //= 2
        # A closer look foresees only open air.
        if not self._is_simple and (self.physics.feels_walls or self.nodes.world.areas):
            yield from BELOW_A_TICK

    def _answer(self, question: Question, ticks: float) -> float:
        spans = self._sweep_unless_known(question, ticks)
        # A finer sweep may reach new ledges and leave them unfinished. They are owed the promise.
        is_partial = ticks < self._promised and (spans == math.inf or self.physics.has_momentum)
        if is_partial and self._is_due(question, self._promised, is_cheap=False):
            self._answer(question, self._promised)
        return spans

    @cached_property
    def _closer(self) -> CloserLook:
        return CloserLook(self.nodes, self.physics, self._promised, self.banned)


class _Bound(Refiner):
    """The search for a player without inertia. It is told the real edges, so is never rough."""

    def _is_worth_more(self, question: Question) -> bool:
        return False

    def _periods(self) -> Iterator[float]:
        return (ticks for ticks in super()._periods() if ticks <= self._promised)
