"""What a search found: which node leads to which, and by what inputs."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from reach.search.edges import Edge
from reach.search.nodes import Nodes

Ways = Mapping[int, Edge]  # the last edge of the way to each node
Node = TypeVar("Node")


class Graph(Struct, frozen=True, eq=False, dict=True):
    """The best edge between each two nodes. It never changes, and can be asked from any node."""

    nodes: Nodes
    leaving: tuple[Mapping[int, Edge], ...]  # by source, then by target
    ample: float  # ticks of window beyond which all ways are equally forgiving

    def edges(self) -> Iterator[Edge]:
        return (edge for leaving in self.leaving for edge in leaving.values())

    def reached_from(
        self, starts: Iterable[int], allowed: Callable[[Edge], bool] | None = None
    ) -> set[int]:
        if allowed:
            return closure(
                starts, lambda at: (t for t, e in self.leaving[at].items() if allowed(e))
            )
        return set(self._onward(frozenset(starts)))

    def leading_to(self, ends: Iterable[int]) -> set[int]:
        return set(self._backward(frozenset(ends)))

    def component(self, node: int) -> set[int]:
        """The nodes that `node` leads to, and that lead back."""
        return self.reached_from([node]) & self.leading_to([node])

    def joined_parts(self, nodes: Collection[int]) -> Iterator[set[int]]:
        """Some nodes, grouped by the edges among them, whichever way those go."""
        among, left = set(nodes), set(nodes)

        def beside(at: int) -> set[int]:
            before = (self.entering[node] for node in {at, *self.nodes.arrivals_at({at})})
            return among & self.nodes.stood_on({*self.leaving[at]}).union(*before)

        while left:
            part = closure([min(left)], beside)
            left -= part
            yield part

    def ways_from(self, start: int) -> Ways:
        """To each node, the way whose tightest window is widest, and of those the easiest."""
        if start not in self._ways:
            ways: dict[int, Edge] = {}
            best, settled = [(math.inf, 0.0)] * len(self.leaving), [False] * len(self.leaving)
            queue = [(-self.ample, 0.0, start)]
            while queue:
                tightness, effort, node = heapq.heappop(queue)
                if settled[node]:
                    continue
                settled[node], leaving, least = True, self.leaving[node], (tightness, effort)
                for target in leaving:
                    if not settled[target] and least < best[target]:
                        edge = leaving[target]
                        rank = max(tightness, -edge.window), effort + self._effort(edge)
                        if rank < best[target]:
                            best[target], ways[target] = rank, edge
                            heapq.heappush(queue, (*rank, target))
            self._ways[start] = ways
        return self._ways[start]

    def reached_easily(self, start: int, least: float) -> set[int]:
        """The nodes whose way has no window under `least` ticks. An ample one always does."""
        least, onward = min(least, self.ample), defaultdict(list)
        for target, edge in self.ways_from(start).items():
            if edge.window >= least:
                onward[edge.source].append(target)
        return closure([start], onward.__getitem__)

    def only(self, allowed: Callable[[Edge], bool]) -> "Graph":
        kept = ({t: edge for t, edge in edges.items() if allowed(edge)} for edges in self.leaving)
        return replace(self, leaving=tuple(kept))

    def without(self, edge: Edge) -> "Graph":
        leaving = list(self.leaving)
        leaving[edge.source] = {t: e for t, e in leaving[edge.source].items() if t != edge.target}
        return replace(self, leaving=tuple(leaving))

    def way(self, start: int, *ends: int) -> list[Edge]:
        """The edges of the best way to each end in turn, each once. Empty if none is reached."""
        ways, edges, passed = self.ways_from(start), list[Edge](), set[int]()
        for node in ends:
            back = []
            while node in ways and node not in passed:
                passed.add(node)
                back.append(ways[node])
                node = ways[node].source
            edges += reversed(back)
        return edges

    def tightest(self, start: int, *ends: int) -> Edge | None:
        """The edge with the narrowest window on the ways to some nodes."""
        return min(self.way(start, *ends), key=attrgetter("window"), default=None)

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

    @cached_property
    def _onward(self) -> Callable[[frozenset[int]], set[int]]:
        return _remembering(self.leaving)

    @cached_property
    def _backward(self) -> Callable[[frozenset[int]], set[int]]:
        return _remembering(self.entering)

    def _effort(self, edge: Edge) -> float:
        if edge.script is None:
            return 0.05
        is_assumed = edge.assumes > 0 or edge.target in self.nodes.decks
        return 1 + edge.changes + 3 / (1 + edge.window) + 20 * is_assumed


def closure(start: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> set[Node]:
    found = set(start)
    fresh = found
    while fresh:
        fresh = set[Node]().union(*map(neighbours, fresh)) - found
        found |= fresh
    return found


def _remembering(neighbours: Sequence[Iterable[int]]) -> Callable[[frozenset[int]], set[int]]:
    """A cached `closure`: a search repeats a few of them, and each may hold the whole level."""
    return lru_cache(maxsize=8)(partial(closure, neighbours=neighbours.__getitem__))
