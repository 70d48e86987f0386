"""Answers a question about a graph by sweeping only where it is open, ever more finely."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from reach.motion.physics import Physics
from reach.search.aim import Attempt
from reach.search.budget import (
    BELOW_A_TICK,
    Budget,
    OutOfBudget,
    Resolution,
    coarsest,
    growth,
    resolution,
)
from reach.search.closer import CloserLook
from reach.search.edges import Edge
from reach.search.graph import Graph
from reach.search.in_range import InRange
from reach.search.known import KnownEdges
from reach.search.look import FIRST_LOOK, Look, first_look, promised_ticks
from reach.search.nodes import Nodes
from reach.search.relaxed import relaxed
from reach.search.sweep import Sweep

# Beyond what is promised, the search goes on while a sweep takes under so many spans.
ALLOWANCE = 1_500_000

Open = tuple[set[int], set[int]]


class Question(NamedTuple):
    # The nodes to sweep from, and those that a flight from them has to reach to change an answer.
    ask: Callable[[Graph], Open]
    is_at_stake: Callable[[set[int]], bool]  # whether a verdict rests on any of the wanted nodes
    allowance: int = ALLOWANCE
    # Measures the estimates that the answer rests on, and says whether that has opened new ways.
    measure: Callable[[], bool] = lambda: False
    sweep: type[Sweep] = Sweep


class Swept(NamedTuple):
    """A sweep that ran to its end. It holds for any question that asks from all it `rests_on`."""

    sources: set[int]
    rests_on: set[int]  # the nodes whose flights may have stood in for those of its sources
    spans: int


class Refiner(KnownEdges):
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, budget)
        self._leeway, self._range = leeway, InRange(nodes, physics)
        self._promised = promised_ticks(physics, leeway)
        self._is_simple = False  # as in `Look`
        self._swept = defaultdict[tuple[type, float], list[Swept]](list)  # by kind and ticks
        self._too_dear: set[tuple[type, float, frozenset[int]]] = set()  # and by sources
        self._closer = CloserLook(nodes, physics, self._promised, self.banned)

    def look_from_everywhere(self) -> None:
        self.begin_with(first_look(self.nodes, self.physics, self._leeway, self.budget.limit))

    def begin_with(self, look: Look) -> None:
        self._learn(look.edges)
        self._is_simple = look.is_simple
        self.budget.spent += look.spent

    def ban(self, edge: Edge) -> None:
        super().ban(edge)
        for swept in self._swept.values():
            swept[:] = [each for each in swept if edge.source not in each.sources]

    def _refine(self, question: Question) -> None:
        while self._sweep_ever_finer(question):
            pass

    def _sweep_ever_finer(self, question: Question) -> bool:
        """To the promised resolution where a verdict is at stake, and otherwise for as long as a
        sweep seems to take no more spans than the allowance. True if it has to begin again."""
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
            # A rough sweep costs less than any bound but a simple one.
            if may_bound and self._bound and (ticks <= self._promised or self._bound._is_simple):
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
        missing = wanted - self.graph.reached_from(sources)
        stakes = self.graph.leading_to(node for node in missing if question.is_at_stake({node}))
        aims = {node: self._range.sources(sources, {node}) for node in missing & stakes}
        # Other nodes are worth it only where nothing but momentum seems to be in the way.
        if missing - stakes and self._bound:
            if not finest:  # the last look: no sweep may have been cheap enough to ask the bound
                self._ask_bound(question)
            entering = self._bound.graph.entering
            aims |= {node: [*sources.intersection(entering[node])] for node in missing - stakes}

        def is_wanted(attempt: Attempt) -> bool:
            sources, wanted = self._open(question)
            return attempt.target in wanted and not sources.isdisjoint(attempt.sources)

        for edges in self._closer.edges(aims, stakes, is_wanted, finest):
            self._learn(edges)
        return self._open(question) != before

    def _is_worth_more(self, question: Question) -> bool:
        return question.is_at_stake(self._open(question)[1])

    def _is_due(self, question: Question, ticks: float, is_cheap: bool) -> bool:
        sources, wanted = self._open(question)
        return bool(sources and wanted) and (is_cheap or self._is_owed(question, ticks, wanted))

    def _is_owed(self, question: Question, ticks: float, wanted: set[int]) -> bool:
        """Whether the promise needs this sweep, whatever it costs."""
        if self._is_simple:
            return ticks == 1
        return ticks >= self._promised and question.is_at_stake(wanted)

    def _open(self, question: Question) -> Open:
        sources, wanted = question.ask(self.graph)
        return sources & self.nodes.sources - self._exhausted[question.sweep], wanted

    def _bounded(self, question: Question) -> Question:
        """Without what even a player who has no inertia cannot do."""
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
        self._bound._learn(edge for edges in self._leaving for edge in edges.values())
        self._bound._refine(Question(question.ask, question.is_at_stake))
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
        """The spans that it took, which are infinite if the allowance ran out."""
        spans = self._sweep_unless_known(question, ticks)
        # A finer sweep may reach new ledges and leave them unfinished. They are owed the promise.
        is_partial = ticks < self._promised and (spans == math.inf or self.physics.has_momentum)
        if is_partial and self._is_due(question, self._promised, is_cheap=False):
            self._answer(question, self._promised)
        return spans

    def _sweep_unless_known(self, question: Question, ticks: float) -> float:
        """An earlier sweep may have found all that this one could, or shown it to cost too much."""
        is_owed = self._is_owed(question, ticks, self._open(question)[1])
        needed, allowed = self._needed(question, ticks), question.ask(self.graph)[0]
        if not is_owed and (question.sweep, ticks, needed) in self._too_dear:
            return math.inf
        for swept in self._swept[question.sweep, ticks] if needed else ():
            if needed <= swept.sources and swept.rests_on <= allowed:
                return swept.spans * len(needed) / len(swept.sources)
        return self._sweep_for(question, ticks)

    def _sweep_for(self, question: Question, ticks: float) -> float:
        spare = Budget(question.allowance)
        sweep, swept = self._sweep(question, ticks, spare), self._swept[question.sweep, ticks]
        while True:
            sources, wanted = self._open(question)
            is_owed = self._is_owed(question, ticks, wanted)
            if not sweep and not sweep.sources <= question.ask(self.graph)[0]:
                # The flights of a source that no longer counts may stand in for those of the rest.
                sweep = self._sweep(question, ticks, spare)
            sweep.top_up(self._promising(sources, wanted, ticks))
            if is_owed and ticks == self._promised and not sweep:
                sweep.top_up(self._owed(sources, wanted))
            if not (sweep and sources and wanted):
                if not sweep:
                    swept.append(Swept(sweep.sources, sweep.sources | sweep.ended_on, sweep.spans))
                return sweep.spans
            if self.physics.has_momentum:
                elsewhere = filter(self.nodes.is_ledge, sources - sweep.sources)
                sweep.avoided = self.nodes.mask(list(elsewhere))
            if ticks > self._promised:  # a large level is due its rough search too
                spare.limit = question.allowance + FIRST_LOOK * len(sweep.sources)
            sweep.budget = self.budget if is_owed else spare
            try:
                sweep.run(None if self._is_simple else self.nodes.mask(wanted))
            except OutOfBudget:
                if is_owed:
                    raise
                break
            finally:
                self._learn(sweep.edges())
            if not self._open(question)[1]:  # if that rests on an estimate, the sweep may go on
                question.measure()
            if ticks == 1 and sweep.is_simple and not sweep:
                self._exhausted[question.sweep] |= sweep.sources - sweep.thinned
        self._too_dear.add((question.sweep, ticks, self._needed(question, ticks)))
        return math.inf

    def _needed(self, question: Question, ticks: float) -> frozenset[int]:
        """All the sources that a sweep would take, if it found nothing."""
        sources, wanted = self._open(question)
        is_promised = ticks == self._promised and self._is_owed(question, ticks, wanted)
        owed = self._owed(sources, wanted) if is_promised else []
        return frozenset(self._promising(sources, wanted, ticks) + owed)

    def _promising(self, sources: set[int], wanted: set[int], ticks: float) -> list[int]:
        """The sources to try first. The bound knows only some of those that lead to a node."""
        if ticks > self._promised or not self._bound:
            return self._in_range(sources, wanted)
        entering = self._bound.graph.entering
        last = {source for node in wanted for source in entering[node]}
        last = (last & sources).union(self._range.sources(sources, wanted))
        if ticks < self._promised:
            return sorted(last)
        # Speed may be brought along from the ledge before.
        return sorted(last | sources & {source for node in last for source in entering[node]})

    def _owed(self, sources: set[int], wanted: set[int]) -> list[int]:
        """The sources that the promise needs."""
        last = self._in_range(sources, wanted)
        if not self._bound:
            return last
        return self._range.with_run_ups(last, sources, self._bound.graph.entering)

    def _in_range(self, sources: set[int], wanted: set[int]) -> list[int]:
        """The sources from which a flight might get to a wanted node."""
        world = self.nodes.world
        goes_far = self.physics.feels_walls or world.areas or world.timetable
        if goes_far or world.faces.steep.any():
            return sorted(sources)
        return self._range.sources(sources, wanted)

    def _sweep(self, question: Question, ticks: float, budget: Budget) -> Sweep:
        is_rough = self._resolution(ticks).is_rough
        sweep = question.sweep(self.nodes, self.physics, ticks, budget, is_rough=is_rough)
        sweep.banned = self.banned
        return sweep

    def _resolution(self, ticks: float) -> Resolution:
        return resolution(self.physics, ticks, ticks > self._promised)


class _Bound(Refiner):
    """For a player without inertia. It is told the real player's edges, and so is never rough."""

    def _is_worth_more(self, question: Question) -> bool:
        return False

    def _periods(self) -> Iterator[float]:
        return (ticks for ticks in super()._periods() if ticks <= self._promised)
