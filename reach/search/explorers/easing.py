"""Replaces the tight edges of a graph with ones that are easier to time, where there are any."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache, partial
from itertools import filterfalse

import numpy as np

from reach.motion.physics import Physics
from reach.search.budget import Budget, OutOfBudget
from reach.search.edges import Edge
from reach.search.explorers.refiner import Refiner
from reach.search.explorers.sweeper import ALLOWANCE, Open, Question
from reach.search.graph import Graph, closure
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.spans.span import Trail
from reach.search.steps.inputs import timed_changes
from reach.search.steps.table import motion_table
from reach.search.sweeps.forgiving import EasyEntrySweep, ForgivingSweep
from reach.search.windows.widening import FEW_VARIANTS, VARIANTS, widened
from reach.space.faces import NONE

# How many of the edges that might replace a tight one are worked on together.
MEASURED_AT_ONCE, WIDENED_AT_ONCE = 24, 3
# The tightest window is widened again while that gains this factor, so many times at most.
GAIN, MOST_WIDENINGS = 1.1, 5
# The first inputs that are found for a jump may be far from the most forgiving. So the tightest
# that is shown is widened up to so many seconds, though it is no finding.
COMFORTABLE = 0.15


class Easing(Refiner):
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, leeway, budget)
        self._spares: dict[int, list[Edge]] = {}  # by source
        self.is_rushed = False  # a search for easier ways has run out of budget

    def find_easier_ways(
        self, entrance: int, targets: Collection[int], least: float, shown: Collection[int] = ()
    ) -> None:
        """Search on wherever a target seems to need a window of under `least` ticks.

        The tightest on the ways to those that are `shown` is worked on even if it is wider.
        """
        with suppress(OutOfBudget):
            self._search(entrance, targets, least)
            for target in targets:
                self._search_behind(entrance, target, least)
        self.is_rushed |= self.budget.has_run_out
        with suppress(OutOfBudget):
            self._widen_tightest(entrance, shown, least)

    def _search_behind(self, entrance: int, target: int, least: float) -> None:
        """Ease a target's tightest jump, even if it lies behind another that stays tight."""
        for _ in range(MOST_WIDENINGS):
            edge = self.graph.tightest(entrance, target)
            if not edge or edge.window >= least or edge.is_widened:
                return
            self._search(entrance, [target], min(_wider(edge), least))

    def _widen_tightest(self, entrance: int, targets: Collection[int], least: float) -> None:
        """Widen the tightest edge while it is over `least` but not comfortable, with no sweep."""
        for _ in range(MOST_WIDENINGS):
            edge = self.graph.tightest(entrance, *targets)
            if not (edge and least <= edge.window < COMFORTABLE * self.physics.tick_rate):
                return
            self._ease(entrance, targets, least := _wider(edge))

    def _search(self, entrance: int, targets: Collection[int], least: float) -> None:
        if least > self._tight_under:
            self._tight_under, self._graph = least, None
        ease = partial(self._ease, entrance, targets, least)
        ease()
        tight = _tight(entrance, targets, least)
        question = Question(tight, lambda _: False, 2 * ALLOWANCE, ease, ForgivingSweep)
        edges = self.graph.way(entrance, *targets) if self.nodes.world.areas else ()
        if any(e.window < least and e.path and self._meets_an_area(e.path) for e in edges):
            self._refine(question._replace(sweep=EasyEntrySweep))
        self._refine(question)

    def _meets_an_area(self, path: Trail) -> bool:
        """Whether a path meets an area in flight. A hold does not count, as it ends a hop."""
        world, path = self.nodes.world, path[np.arange((path.face == NONE).argmax(), len(path) - 1)]
        rows, met, _, _ = world.any_area.crossed(path.lo, path.hi, path.y, 0 * path.face)
        is_hold = np.array([area.is_hold for area in world.areas])
        return not np.isin(rows, rows[is_hold[met]]).all()

    def _ease(self, entrance: int, targets: Collection[int], least: float) -> bool:
        """Try the remedies in turn, anew whenever one helps. Says whether any did."""
        tight = _tight(entrance, targets, least)
        remedies: list[Callable[[set[int], set[int]], None]]
        remedies = [self._measure_some, partial(self._widen_some, least)]
        self.measure_ways(entrance, targets)
        left, has_helped = list(remedies), False
        while left and (before := tight(self.graph))[1]:
            left.pop(0)(*before)
            self.measure_ways(entrance, targets)
            if tight(self.graph)[0] > before[0]:
                left, has_helped = list(remedies), True
        return has_helped

    def _measure_some(self, easy: set[int], hard: set[int]) -> None:
        """Measure edges from the easy nodes to the hard ones, as their estimates may be too low."""
        edges = self._between(easy, hard, lambda edge: not edge.is_measured)
        edges.sort(key=lambda edge: edge.changes)
        self._rehearse(edges[:MEASURED_AT_ONCE])

    def _widen_some(self, least: float, easy: set[int], hard: set[int]) -> None:
        edges = self._between(easy, hard, _may_widen)
        edges = sorted(edges, key=lambda edge: (-edge.window, edge.changes))[:WIDENED_AT_ONCE]
        tries = VARIANTS if least <= self._tight_under else FEW_VARIANTS
        for edge in widened(Flight(self.nodes, self.physics), edges, self.budget, least, tries):
            if not self._is_banned(edge):
                self._keep(edge)

    def _pass_over(self, edge: Edge, better: Edge) -> None:
        """Keep as a spare an edge that may yet beat a tight one, once measured or widened."""
        if better.window >= self._tight_under:
            return
        if not edge.is_measured or (_may_widen(edge) and self._timed(edge) != self._timed(better)):
            self._spares.setdefault(edge.source, []).append(edge)

    def _timed(self, edge: Edge) -> int:
        table = motion_table(self.physics)
        return len(timed_changes(table, edge.inputs(table.steps)))

    def _between(
        self, sources: set[int], targets: set[int], is_due: Callable[[Edge], bool]
    ) -> list[Edge]:
        """The due edges from `sources` to `targets`. A spare is given only once."""

        def is_taken(edge: Edge) -> bool:
            return edge.target in targets and is_due(edge)

        tables = [self._leaving[source] for source in sources]
        edges = [table[target] for table in tables for target in targets.intersection(table)]
        for source in sources.intersection(self._spares):
            edges += self._spares[source]
            self._spares[source] = [*filterfalse(is_taken, self._spares[source])]
        return [*filter(is_taken, edges)]


def _tight(entrance: int, targets: Collection[int], least: float) -> Callable[[Graph], Open]:
    """What is reached with windows of `least` ticks, and what else lies on the way to a target."""

    @lru_cache(maxsize=1)  # it is asked many times for each graph
    def ask(graph: Graph) -> Open:
        easy = graph.reached_easily(entrance, least)
        hard = graph.reached_from([entrance]) - easy
        return easy, closure(hard.intersection(targets), lambda at: hard & {*graph.entering[at]})

    return ask


def _may_widen(edge: Edge) -> bool:
    return bool(edge.path) and not edge.is_widened


def _wider(edge: Edge) -> float:
    return GAIN * max(edge.window, 0.1)
