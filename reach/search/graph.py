"""What a search found: which node leads to which, and by what inputs."""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from reach.search.edges import Edge
from reach.search.nodes import Nodes

Ways = Mapping[int, Edge]  # the last edge of the way to each node


@dataclass(frozen=True, eq=False)
class Graph:
    """It never changes, and can be asked from any node."""

    nodes: Nodes
    leaving: tuple[Mapping[int, Edge], ...]  # by source, then by target
    ample: float  # ticks of window beyond which all ways are equally forgiving

    def reached_from(
        self, starts: Iterable[int], allowed: Callable[[Edge], bool] | None = None
    ) -> set[int]:
        def onward(node: int) -> Iterable[int]:
            edges = self.leaving[node]
            return (edge.target for edge in edges.values() if allowed(edge)) if allowed else edges

        return closure(starts, onward)

    def leading_to(self, ends: Iterable[int]) -> set[int]:
        return closure(ends, self.entering.__getitem__)

    def joined_parts(self, nodes: Collection[int]) -> Iterator[set[int]]:
        """Some nodes, grouped by the edges among them, whichever way those go."""
        among, left = set(nodes), set(nodes)
        while left:
            part = closure([min(left)], lambda at: among & {*self.entering[at], *self.leaving[at]})
            left -= part
            yield part

    def ways_from(self, start: int) -> Ways:
        """To each node, the way whose tightest window is widest, and of those the easiest."""
        if start not in self._ways:
            ways: dict[int, Edge] = {}
            best = {start: (-self.ample, 0.0)}
            queue, settled = [(-self.ample, 0.0, start)], set()
            while queue:
                tightness, effort, node = heapq.heappop(queue)
                if node in settled:
                    continue
                settled.add(node)
                for target, edge in self.leaving[node].items():
                    if target in settled:
                        continue
                    rank = max(tightness, -edge.window), effort + self._effort(edge)
                    if target not in best or rank < best[target]:
                        best[target], ways[target] = rank, edge
                        heapq.heappush(queue, (*rank, target))
            self._ways[start] = ways
        return self._ways[start]

    def without(self, edge: Edge) -> "Graph":
        leaving = list(self.leaving)
        leaving[edge.source] = {t: e for t, e in leaving[edge.source].items() if t != edge.target}
        return replace(self, leaving=tuple(leaving))

    def way(self, start: int, end: int) -> list[Edge]:
        """Empty if there is none."""
        ways, edges = self.ways_from(start), []
        while end in ways:
            edges.append(ways[end])
            end = ways[end].source
        return edges[::-1]

    @cached_property
    def entering(self) -> list[list[int]]:
        entering: list[list[int]] = [[] for _ in self.leaving]
        for source, edges in enumerate(self.leaving):
            for target in edges:
                entering[target].append(source)
        return entering

    @cached_property
    def _ways(self) -> dict[int, Ways]:
        return {}

    def _effort(self, edge: Edge) -> float:
        if edge.script is None:
            return 0.05
        is_assumed = edge.assumes > 0 or edge.target in self.nodes.decks
        return 1 + edge.changes + 3 / (1 + edge.window) + 20 * is_assumed


def closure(start: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    found = set(start)
    fresh = found
    while fresh:
        fresh = set[int]().union(*map(neighbours, fresh)) - found
        found |= fresh
    return found
