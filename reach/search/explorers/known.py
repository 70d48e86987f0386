"""The best edge found so far between each two nodes."""

import math
from collections.abc import Collection, Iterable

from reach.motion.physics import Physics
from reach.search.budget import Budget, ample_window
from reach.search.edges import Edge
from reach.search.graph import Graph
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.spans.span import RIDE
from reach.search.steps.inputs import Inputs
from reach.search.steps.table import motion_table
from reach.search.windows.rehearsal import rehearse


class KnownEdges:
    eases_by = RIDE  # the bits of `Edge.assumes` that may spare a tight jump

    def __init__(self, nodes: Nodes, physics: Physics, budget: Budget) -> None:
        self.nodes, self.physics, self.budget = nodes, physics, budget
        self.banned: dict[tuple[int, int, Inputs], Edge] = {}  # they did not replay
        self._leaving: list[dict[int, Edge]] = [{} for _ in range(len(nodes))]
        self._graph: Graph | None = None
        self._rehearsed: dict[tuple[int, int], Edge] = {}
        self._tight_under = 0.0  # ticks of window under which an edge is tight

    @property
    def graph(self) -> Graph:
        """What is known so far."""
        if not self._graph:
            self._graph = Graph(self.nodes, tuple(self._leaving), self._ample)
        return self._graph

    @property
    def _ample(self) -> float:
        """Ticks of window beyond which all ways are equal. No tight one may count as that."""
        return max(ample_window(self.physics), self._tight_under)

    @property
    def doubted(self) -> list[Edge]:
        """The banned edges that may yet be possible."""
        return list(self.banned.values())

    def rules_out(self, edge: Edge) -> bool:
        """Whether a last, long trial shows that a doubted edge is not possible."""
        return False

    def confirm_ways(self, sources: set[int], ends: Collection[int]) -> None:
        """Drop what is not possible, until each end that a source leads to has a way that is."""

    def learn_from(self, graph: Graph) -> None:
        """Take over the edges of another search with the same nodes."""
        self._learn(edge for edge in graph.edges() if not self._is_banned(edge))

    def ban(self, edge: Edge) -> None:
        """Go on without an edge. Other inputs between its ends may still be found."""
        key = edge.source, edge.target
        self.banned[self._identity(edge)] = edge
        self._rehearsed.pop(key, None)
        self._leaving[edge.source] = {
            target: each for target, each in self._leaving[edge.source].items() if target != key[1]
        }
        self._graph = None

    def measure_ways(self, entrance: int, targets: Collection[int]) -> None:
        """Rehearse edges until all on the most forgiving ways to the targets have been."""
        while True:
            edges = self.graph.way(entrance, *targets)
            if not self._rehearse([e for e in edges if e.script is not None and not e.path]):
                return

    def _rehearse(self, edges: list[Edge]) -> bool:
        """Measure and keep edges, and ban those that fail. Says whether there were any."""
        flight = Flight(self.nodes, self.physics)
        for given, centred in zip(edges, self._measured(flight, edges), strict=True):
            edge, earlier = centred, self._rehearsed.get(given[:2])
            if self._is_banned(centred):  # all inputs in one window are moved to the same middle
                as_found = given._replace(window=centred.window, is_measured=True)
                [edge] = rehearse(flight, [as_found], self.budget)
            works = edge.path and not self._is_banned(edge)
            if not works and given is self._leaving[edge.source].get(edge.target):
                self.ban(given)
            if rehearsed := edge if works else earlier:
                self._keep(rehearsed)
        return bool(edges)

    def _measured(self, flight: Flight, edges: list[Edge]) -> list[Edge]:
        return rehearse(flight, edges, self.budget, math.inf)

    def _is_banned(self, edge: Edge) -> bool:
        return bool(self.banned) and self._identity(edge) in self.banned

    def _identity(self, edge: Edge) -> tuple[int, int, Inputs]:
        return edge.source, edge.target, edge.inputs(motion_table(self.physics).steps)

    def _keep(self, edge: Edge) -> None:
        """Keep a rehearsed edge if it is better. One that assumes more beats only a tight jump."""

        def rank(edge: Edge) -> tuple[float, ...]:
            ease = min(edge.window, self._tight_under)
            return (
                edge.assumes & ~self.eases_by,
                -ease,
                edge.assumes,
                -edge.window,
                -edge.is_widened,
            )

        source, target = edge.source, edge.target
        if other := self._rehearsed.get((source, target)):
            edge, other = sorted((other, edge), key=rank)
            self._pass_over(other, edge)
            if edge.needs & ~other.needs and not other.needs & ~edge.needs:
                edge = edge._replace(optional=edge.assumes & ~other.needs)
        self._rehearsed[source, target] = edge
        self._leaving[source], self._graph = self._leaving[source] | {target: edge}, None

    def _pass_over(self, edge: Edge, better: Edge) -> None:
        """Called with each edge that is not kept."""

    def _learn(self, edges: Iterable[Edge]) -> None:
        better: dict[int, dict[int, Edge]] = {}
        ample = self._ample

        def merit(edge: Edge) -> tuple[int, float, int]:
            return -edge.assumes, min(edge.window, ample), -edge.changes

        for edge in edges:
            leaving = better.get(edge.source) or self._leaving[edge.source]
            if edge.target not in leaving or merit(edge) > merit(leaving[edge.target]):
                # A graph that has been handed out keeps the tables that it was made from.
                if edge.source not in better:
                    better[edge.source] = dict(leaving)
                better[edge.source][edge.target] = edge
            else:
                self._pass_over(edge, leaving[edge.target])
        for source, leaving in better.items():
            self._leaving[source], self._graph = leaving, None
