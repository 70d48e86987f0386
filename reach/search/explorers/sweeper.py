"""One sweep for a question: the sources that it needs, and whether an earlier one will do."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from reach.motion.physics import Physics
from reach.search.budget import Budget, OutOfBudget, Resolution, resolution
from reach.search.edges import Edge
from reach.search.explorers.in_range import InRange
from reach.search.explorers.known import KnownEdges
from reach.search.graph import Graph
from reach.search.nodes import Nodes
from reach.search.sweeps.look import FIRST_LOOK, Look, first_look, promised_ticks
from reach.search.sweeps.sweep import Sweep

# Beyond what is promised, the search goes on while a sweep takes under so many spans.
ALLOWANCE = 1_500_000

Open = tuple[set[int], set[int]]  # sources, and wanted nodes


class Question(NamedTuple):
    """What a verdict needs to know of a graph. Sweeps go on while it is open."""

    # The nodes to sweep from, and those that a flight from them has to reach to change an answer.
    ask: Callable[[Graph], Open]
    is_at_stake: Callable[[set[int]], bool]  # whether a verdict rests on any of the wanted nodes
    allowance: int = ALLOWANCE
    # Measures the estimates that the answer rests on, and says whether that has opened new ways.
    measure: Callable[[], bool] = lambda: False
    sweep: type[Sweep] = Sweep

    @property
    def aid_allowance(self) -> int:
        """The allowance for the bound and the closer look, which a larger one does not raise."""
        return min(self.allowance, ALLOWANCE)


class Swept(NamedTuple):
    """A sweep that ran to its end. It holds for any question that asks from all it `rests_on`."""

    ticks: float
    sources: set[int]
    rests_on: set[int]  # the nodes whose flights may have stood in for those of its sources
    spans: int


class History:
    """What the sweeps of one kind have come to."""

    def __init__(self) -> None:
        self.swept: list[Swept] = []
        self.too_dear: set[tuple[float, frozenset[int]]] = set()  # ticks and sources
        self.exhausted: set[int] = set()  # the sources from which no finer sweep could find more

    def forget(self, source: int) -> None:
        self.swept = [each for each in self.swept if source not in each.sources]
        self.exhausted.discard(source)


class Sweeper(KnownEdges):
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, budget)
        self._leeway, self._range = leeway, InRange(nodes, physics)
        self._promised = promised_ticks(physics, leeway)
        self._is_simple = False  # the player has no choice but a jump and its release
        self._history = defaultdict[type[Sweep], History](History)

    def look_from_everywhere(self) -> None:
        self.begin_with(first_look(self.nodes, self.physics, self._leeway, self.budget.limit))

    def begin_with(self, look: Look) -> None:
        self._learn(look.edges)
        self._is_simple = look.is_simple
        self.budget.spent += look.spent

    def ban(self, edge: Edge) -> None:
        super().ban(edge)
        for history in self._history.values():
            history.forget(edge.source)

    @cached_property
    def _bound(self) -> "Sweeper | None":
        """The search for a player who can do more, and whose graph hints at the sources to try."""
        return None

    def _open(self, question: Question) -> Open:
        sources, wanted = question.ask(self.graph)
        return sources & self.nodes.sources - self._history[question.sweep].exhausted, wanted

    def _is_owed(self, question: Question, ticks: float, wanted: set[int]) -> bool:
        """Whether the promise needs this sweep, whatever it costs."""
        if self._is_simple:
            return ticks == 1
        return ticks >= self._promised and question.is_at_stake(wanted)

    def _sweep_unless_known(self, question: Question, ticks: float) -> float:
        """Sweep, unless an earlier sweep will do. Gives its spans, or inf if it was too dear."""
        history = self._history[question.sweep]
        is_owed = self._is_owed(question, ticks, self._open(question)[1])
        needed, allowed = self._needed(question, ticks), question.ask(self.graph)[0]
        if not is_owed and (ticks, needed) in history.too_dear:
            return math.inf
        for swept in history.swept if needed else ():
            if swept.ticks == ticks and needed <= swept.sources and swept.rests_on <= allowed:
                return swept.spans * len(needed) / len(swept.sources)
        return self._sweep_for(question, ticks)

    def _sweep_for(self, question: Question, ticks: float) -> float:
        spare, history = Budget(question.allowance), self._history[question.sweep]
        sweep = self._sweep(question, ticks, spare)
        self._top_up(sweep, question, ticks)
        while sweep and all(self._open(question)):
            if not self._run(sweep, question, ticks, spare):
                history.too_dear.add((ticks, self._needed(question, ticks)))
                return math.inf
            if not self._open(question)[1]:  # if that rests on an estimate, the sweep may go on
                question.measure()
            if ticks == 1 and sweep.is_simple and not sweep:
                history.exhausted |= sweep.sources - sweep.thinned
            if not sweep and not sweep.sources <= question.ask(self.graph)[0]:
                # The flights of a source that no longer counts may stand in for those of the rest.
                sweep = self._sweep(question, ticks, spare)
            self._top_up(sweep, question, ticks)
        if not sweep:
            rests_on = sweep.sources | sweep.ended_on
            history.swept.append(Swept(ticks, sweep.sources, rests_on, sweep.spans))
        return sweep.spans

    def _top_up(self, sweep: Sweep, question: Question, ticks: float) -> None:
        """Give a sweep more sources, from the first batch that leaves it something to do."""
        for batch in self._batches(question, ticks):
            sweep.top_up(batch)
            if sweep:
                return

    def _run(self, sweep: Sweep, question: Question, ticks: float, spare: Budget) -> bool:
        """Run a sweep until it has news. False if it is not owed, and `spare` has run out."""
        sources, wanted = self._open(question)
        is_owed = self._is_owed(question, ticks, wanted)
        if self.physics.has_momentum:
            sweep.avoided = self.nodes.mask([*filter(self.nodes.is_ledge, sources - sweep.sources)])
        if ticks > self._promised:  # a large level is due its rough search too
            spare.limit = question.allowance + FIRST_LOOK * len(sweep.sources)
        sweep.budget = self.budget if is_owed else spare
        try:
            sweep.run(None if self._is_simple else self.nodes.mask(wanted))
        except OutOfBudget:
            if is_owed:
                raise
            return False
        finally:
            self._learn(sweep.edges())
        return True

    def _needed(self, question: Question, ticks: float) -> frozenset[int]:
        """All the sources that a sweep would take, if it found nothing."""
        return frozenset(chain(*self._batches(question, ticks)))

    def _batches(self, question: Question, ticks: float) -> Iterator[list[int]]:
        """The sources to try first, and then any more that the promise needs."""
        sources, wanted = self._open(question)
        if ticks > self._promised or not self._bound:
            yield self._range.possible(sources, wanted)
            return
        # The bound knows only some of the sources that lead to a node.
        entering = self._bound.graph.entering

        def before(nodes: set[int]) -> set[int]:
            return sources & {source for node in nodes for source in entering[node]}

        last = before(wanted).union(self._range.sources(sources, wanted))
        if ticks < self._promised:
            yield sorted(last)
            return
        yield sorted(last | before(last))  # speed may be brought along from the ledge before
        if self._is_owed(question, ticks, wanted):
            owed = self._range.possible(sources, wanted)
            yield self._range.with_run_ups(owed, sources, entering)

    def _sweep(self, question: Question, ticks: float, budget: Budget) -> Sweep:
        is_rough = self._resolution(ticks).is_rough
        sweep = question.sweep(self.nodes, self.physics, ticks, budget, is_rough=is_rough)
        sweep.banned = self.banned
        return sweep

    def _resolution(self, ticks: float) -> Resolution:
        return resolution(self.physics, ticks, ticks > self._promised)
