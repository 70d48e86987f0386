"""The flights that have been found between nodes."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from reach.sweep.edges import Edge


class Graph:
    def __init__(self) -> None:
        self.leaving: defaultdict[int, dict[int, Edge]] = defaultdict(dict)
        self.entering: defaultdict[int, set[int]] = defaultdict(set)

    def add(self, edges: Iterable[Edge]) -> None:
        for edge in edges:
            known = self.leaving[edge.source].get(edge.target)
            if not known or (edge.window, -edge.moves) > (known.window, -known.moves):
                self.leaving[edge.source][edge.target] = edge
                self.entering[edge.target].add(edge.source)

    def reached_from(self, start: int, allowed: Callable[[Edge], bool] | None = None) -> set[int]:
        def onward(node: int) -> Iterable[int]:
            edges = self.leaving[node]
            return (edge.target for edge in edges.values() if allowed(edge)) if allowed else edges

        return closure([start], onward)

    def leading_to(self, ends: Iterable[int]) -> set[int]:
        return closure(ends, self.entering.__getitem__)

    def joined_parts(self, nodes: set[int]) -> Iterator[set[int]]:
        """Some nodes, grouped by the edges among them, whichever way those go."""
        left = set(nodes)
        while left:
            part = closure(
                [min(left)], lambda node: nodes & {*self.entering[node], *self.leaving[node]}
            )
            left -= part
            yield part

    def best_ways(self, start: int, ample: float, cost: Callable[[Edge], float]) -> dict[int, Edge]:
        """The last edge of the way to each node whose tightest window is widest, then cheapest."""
        ways: dict[int, Edge] = {}
        done = set()
        queue = [(-ample, 0.0, start, start)]
        while queue:
            tightness, spent, node, before = heapq.heappop(queue)
            if node in done:
                continue
            done.add(node)
            if node != start:
                ways[node] = self.leaving[before][node]
            for target, edge in self.leaving[node].items():
                if target not in done:
                    rank = max(tightness, -edge.window), spent + cost(edge)
                    heapq.heappush(queue, (*rank, target, node))
        return ways


def closure(start: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    found = set(start)
    fresh = found
    while fresh:
        fresh = set[int]().union(*map(neighbours, fresh)) - found
        found |= fresh
    return found


def way_to(node: int, ways: dict[int, Edge]) -> list[Edge]:
    edges = []
    while node in ways:
        edges.append(ways[node])
        node = ways[node].source
    return edges[::-1]
