"""Builds a level's graph, by the questions on which verdicts rest."""

from collections.abc import Collection
from functools import partial

from reach.search.edges import Edge
from reach.search.flight import Flight
from reach.search.forgiving import ForgivingSweep
from reach.search.graph import Graph, closure
from reach.search.refiner import ALLOWANCE, Open, Question, Refiner
from reach.search.widening import widened

# Of the edges that might replace a tight one.
MEASURED_AT_ONCE, WIDENED_AT_ONCE = 24, 3
# The tightest window is widened again while that gains this factor, so many times at most.
GAIN, MOST_WIDENINGS = 1.1, 5


class Explorer(Refiner):
    def find_all(
        self, entrances: Collection[int], stakes: set[int], only_stakes: bool = False
    ) -> None:
        """Search for all that is not reached. A verdict rests on each of `stakes`."""
        nodes = self.nodes

        def missing(graph: Graph) -> Open:
            reached = graph.reached_from(entrances)
            if only_stakes and stakes <= reached:
                return set(), set()
            wanted = {*nodes.ledges, *nodes.marked} - reached
            if stakes <= reached:
                wanted -= {node - nodes.first_visit for node in reached if node < nodes.first_thing}
            wanted = nodes.unsealed(wanted, reached)
            if nodes.world.edges.bottom == "open":
                wanted |= {nodes.void} - reached
            visits = {ledge + nodes.first_visit for ledge in wanted.intersection(nodes.restless)}
            return reached, wanted.difference(nodes.restless) | visits - reached

        def assumed(graph: Graph) -> Open:
            free = graph.reached_from(entrances, lambda edge: not edge.assumes)
            others = graph.reached_from(entrances) - free
            return free, others & graph.leading_to(others & stakes)

        self._refine(Question(missing, lambda wanted: not wanted.isdisjoint(stakes)))
        if nodes.world.timetable or any(form.through for form in nodes.world.forms):
            self._refine(Question(assumed, lambda _: False, ALLOWANCE // 4))

    def find_landings(self, sources: Collection[int]) -> None:
        """Search for all that one flight gets to. A verdict rests on there being some ledge."""
        nodes = self.nodes

        def missing(graph: Graph) -> Open:
            found = {target for source in sources for target in graph.leaving[source]}
            return set(sources), nodes.unsealed({*nodes.ledges, *nodes.marked} - found, sources)

        self._refine(
            Question(missing, lambda wanted: wanted >= nodes.unsealed(nodes.ledges, sources))
        )

    def find_ways_out(self, entrances: Collection[int], exits: Collection[int]) -> None:
        """Search on from what seems to be a trap: for an exit, and failing that for a death."""
        for ends in (exits, [*exits, self.nodes.death]):

            def stuck(graph: Graph, ends: Collection[int] = ends) -> Open:
                ending = graph.leading_to(ends)
                return self.nodes.stood_on(graph.reached_from(entrances)) - ending, ending

            self._refine(Question(stuck, lambda _: True))

    def find_easier_ways(self, entrance: int, targets: Collection[int], least: float) -> None:
        """Search on wherever a target seems to need a window of under `least` ticks."""
        self._least_window = least
        ease = partial(self._ease, entrance, targets)
        ease()
        tight = partial(_tight, entrance, targets, least)
        self._refine(Question(tight, lambda _: False, 2 * ALLOWANCE, ease, ForgivingSweep))
        # That gets only as far as a jump that stays tight, and a finding may name one behind it.
        done = self.graph.reached_easily(entrance, least)
        for target in targets:
            edge = self._tightest(entrance, [target])
            if edge and edge.window < least and edge.source not in done:
                self.widen_tightest(entrance, [target], 0, least)
                done.update(edge.source for edge in self.graph.way(entrance, target))

    def widen_tightest(
        self, entrance: int, targets: Collection[int], least: float, enough: float
    ) -> None:
        """Work on the tightest jump to some targets while it is in a range, with no new search."""
        for _ in range(MOST_WIDENINGS):
            edge = self._tightest(entrance, targets)
            if not (edge and least <= edge.window < enough):
                return
            least = self._least_window = GAIN * max(edge.window, 0.1)
            self._ease(entrance, targets)

    def _tightest(self, entrance: int, targets: Collection[int]) -> Edge | None:
        edges = (edge for node in targets for edge in self.graph.way(entrance, node))
        return min(edges, key=lambda edge: edge.window, default=None)

    def _ease(self, entrance: int, targets: Collection[int]) -> bool:
        """Try the remedies in turn, anew whenever one helps. Says whether any did."""
        tight = partial(_tight, entrance, targets, self._least_window)
        remedies = self._measure_some, self._widen_some
        self.measure_ways(entrance, targets)
        left, has_helped = list(remedies), False
        while left and (before := tight(self.graph))[1]:
            left.pop(0)(*before)
            self.measure_ways(entrance, targets)
            if tight(self.graph)[0] > before[0]:
                left, has_helped = list(remedies), True
        return has_helped

    def _measure_some(self, easy: set[int], hard: set[int]) -> None:
        """An estimate may be too low."""
        edges = self._between(easy, hard)
        edges += [edge for node in easy for edge in self._spares.pop(node, ())]
        edges = [edge for edge in edges if edge.target in hard and not edge.is_measured]
        edges.sort(key=lambda edge: edge.changes)
        self._rehearse(edges[:MEASURED_AT_ONCE])

    def _widen_some(self, easy: set[int], hard: set[int]) -> None:
        edges = [edge for edge in self._between(easy, hard) if edge.path]
        edges = [edge for edge in edges if not edge.is_widened]
        edges = sorted(edges, key=lambda edge: (-edge.window, edge.changes))[:WIDENED_AT_ONCE]
        flight = Flight(self.nodes, self.physics)
        for edge in widened(flight, edges, self.budget, self._least_window):
            self._keep(edge)

    def _between(self, sources: set[int], targets: set[int]) -> list[Edge]:
        tables = [self._leaving[source] for source in sources]
        return [table[target] for table in tables for target in targets.intersection(table)]


def _tight(entrance: int, targets: Collection[int], least: float, graph: Graph) -> Open:
    """What is reached with windows of `least` ticks, and what else lies on the way to a target."""
    easy = graph.reached_easily(entrance, least)
    hard = graph.reached_from([entrance]) - easy
    return easy, closure(hard.intersection(targets), lambda at: hard & {*graph.entering[at]})
