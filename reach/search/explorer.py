"""Builds a level's graph, by the questions on which verdicts rest."""

from collections.abc import Collection

from reach.search.graph import Graph, closure
from reach.search.refiner import ALLOWANCE, Open, Question, Refiner
from reach.search.sweep import SIMPLE

# Of the edges that might replace a tight one.
MEASURED_AT_ONCE, MOST_ROUNDS = 8, 10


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

        self._least_window, rounds = least, 0

        def tight(graph: Graph) -> Open:
            easy = graph.reached_easily(entrance, least)
            hard = graph.reached_from([entrance]) - easy
            return easy, closure(
                hard.intersection(targets), lambda at: hard & {*graph.entering[at]}
            )

        def measure_crossings() -> None:
            """No estimate of a window is taken on trust."""
            nonlocal rounds
            self.measure_ways(entrance, targets)
            while rounds < MOST_ROUNDS:
                easy, hard = tight(self.graph)
                tables = [self._leaving[node] for node in easy]
                edges = [table[node] for table in tables for node in hard.intersection(table)]
                edges += [edge for node in easy for edge in self._spares.pop(node, ())]
                # Each timed input takes many trials, and intricate edges are seldom the easy ones.
                edges = [e for e in edges if e.target in hard and e.changes <= 4 * SIMPLE]
                edges = sorted((e for e in edges if not e.is_measured), key=lambda e: e.changes)
                if not edges:
                    return
                self._rehearse(edges[:MEASURED_AT_ONCE])
                self.measure_ways(entrance, targets)
                rounds += 1

        measure_crossings()
        if rounds < MOST_ROUNDS:
            self._refine(Question(tight, lambda _: False, 2 * ALLOWANCE, measure_crossings))
