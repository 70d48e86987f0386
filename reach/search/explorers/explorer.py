"""Builds a level's graph, by the questions on which verdicts rest."""

from collections.abc import Collection
from functools import partial

from reach.search.explorers.easing import Easing
from reach.search.explorers.sweeper import ALLOWANCE, Open, Question
from reach.search.graph import Graph
from reach.search.spans.span import BREAK, RIDE
from reach.search.steps.open_air import is_like_open_air
from reach.search.sweeps.landing import LandingSweep


class Explorer(Easing):
    avoids = 0  # bits of `Edge.assumes`, round which `find_all` looks for other ways

    def find_all(
        self, entrances: Collection[int], stakes: set[int], only_stakes: bool = False
    ) -> None:
        """Search for all that is not reached. A verdict rests on each of `stakes`."""
        nodes, stakes = self.nodes, self.nodes.arrivals_at(stakes)
        missing = partial(self._missing, entrances, stakes, only_stakes)

        def assumed(graph: Graph) -> Open:
            free = graph.reached_from(entrances, lambda edge: not edge.assumes & self.avoids)
            others = graph.reached_from(entrances) - free
            return free, others & graph.leading_to(others & stakes)

        self._refine(Question(missing, lambda wanted: not wanted.isdisjoint(stakes)))
        breaks = any(form.through for form in nodes.world.forms)
        if self.avoids & (RIDE * bool(nodes.world.timetable) | BREAK * breaks):
            self._refine(Question(assumed, lambda _: False, ALLOWANCE // 4))

    def find_way(self, entrances: Collection[int], end: int, is_at_stake: bool) -> None:
        """Search for all that is not reached, until the `end` is."""
        ends = self.nodes.arrivals_at({end})
        missing = partial(self._missing, entrances, ends, True)
        self._refine(Question(missing, lambda wanted: is_at_stake and ends <= wanted))

    def _missing(
        self, entrances: Collection[int], stakes: set[int], only_stakes: bool, graph: Graph
    ) -> Open:
        nodes, reached = self.nodes, graph.reached_from(entrances)
        if only_stakes and stakes <= reached:
            return set(), set()
        wanted = {*nodes.ledges, *nodes.marked} - reached
        if stakes <= reached:
            wanted -= {node - nodes.first_visit for node in reached if node < nodes.first_thing}
        wanted = nodes.unsealed(wanted, reached)
        if nodes.world.edges.bottom == "open":
            wanted |= {nodes.void} - reached
        return reached, nodes.arrivals_at(wanted) - reached

    def find_landings(self, sources: Collection[int]) -> None:
        """Search for all that one flight gets to. A verdict rests on there being some ledge."""
        nodes, physics = self.nodes, self.physics
        others = {*nodes.ledges} - nodes.decks - {*sources} if physics.has_momentum else ()
        # No bound follows a flight on over one of these, so to have landed there settles nothing.
        short = nodes.short(others, physics.run_up)

        def missing(graph: Graph) -> Open:
            found = {target for source in sources for target in graph.leaving[source]} - short
            return set(sources), nodes.unsealed({*nodes.ledges, *nodes.marked} - found, sources)

        ledges = nodes.unsealed(nodes.ledges, sources)
        allowance = ALLOWANCE // (3 if physics.has_momentum else 1)
        self._refine(Question(missing, ledges.issubset, allowance, sweep=LandingSweep))

    def find_flights(
        self, sources: set[int], wanted: set[int], stakes: set[int], share: float
    ) -> None:
        """Search for a single flight to each wanted node, with a `share` of the allowance."""

        def missing(graph: Graph) -> Open:
            return sources, wanted.difference(*(graph.leaving[source] for source in sources))

        self._refine(
            Question(missing, lambda wanted: not wanted.isdisjoint(stakes), int(share * ALLOWANCE))
        )

    def find_ways_in(self, entrances: Collection[int], stakes: set[int]) -> None:
        """After `find_all`, search for each ledge or link that would be a trap if reached."""
        nodes = self.nodes
        reached = nodes.stood_on(self.graph.reached_from(entrances))
        ends = [*filter(nodes.is_ledge, reached), *nodes.with_role("goal")]
        others = nodes.sources - self.graph.leading_to(ends) - reached
        unsure = nodes.unsealed(others, reached) - stakes

        def pits(graph: Graph) -> Open:
            harmless = graph.leading_to(ends)
            return unsure - harmless, harmless

        # Where any source might lead to them, it costs less to show that they lead back.
        if not is_like_open_air(nodes.world, self.physics):
            self._refine(Question(pits, lambda _: False, ALLOWANCE // 8))
        if left := pits(self.graph)[0]:
            self.find_all(entrances, stakes | left)

    def find_ways_out(
        self, entrances: Collection[int], exits: Collection[int], is_at_stake: bool = True
    ) -> None:
        """Search on from what seems to be a trap: for an exit, and failing that for a death.

        The way may lead over places that nothing else reaches, and that have hardly been searched.
        """
        nodes = self.nodes
        for ends in filter(None, (exits, [*exits, nodes.death])):

            def stuck(graph: Graph, ends: Collection[int] = ends) -> Open:
                reached = nodes.stood_on(graph.reached_from(entrances))
                ending = graph.leading_to(ends)
                trapped = (reached - ending) & nodes.sources
                unknown = nodes.unsealed(nodes.sources - reached, trapped) if trapped else set()
                return trapped, ending | nodes.arrivals_at(unknown)

            self._refine(Question(stuck, lambda _: is_at_stake))
