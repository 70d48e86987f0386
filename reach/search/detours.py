"""What a graph gets wrong by having each `once` mover at its start, wherever the player has been.

It lacks the mover at its end, for a player who cannot ride it all the way there. One edge stands
for that whole detour: a flight that sets the mover off, and the way from there to where it parks.
And a way may take one mover twice. The replay shows that, and one ride is then sought for both.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import filterfalse

from reach.motion.physics import Physics
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.explorer import Explorer
from reach.search.flight import Flight
from reach.search.graph import Graph
from reach.search.in_range import InRange
from reach.search.look import Look, first_look
from reach.search.nodes import Nodes
from reach.search.rehearsal import rehearse
from reach.search.spans import RIDE


class DetourExplorer(Explorer):
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, leeway, budget)
        self._rides, self._after = cache(self._search_rides), cache(self._search_after)
        self._spent: set[tuple[int, int]] = set()  # pairs whose ride did not replay

    def find_all(
        self, entrances: Collection[int], stakes: set[int], only_stakes: bool = False
    ) -> None:
        nodes, timetable = self.nodes, self.nodes.world.timetable
        ends = nodes.decks_at(timetable.is_parked & timetable.is_away)
        while True:
            super().find_all(entrances, stakes, only_stakes)
            reached = self.graph.reached_from(entrances)
            if only_stakes and stakes <= reached:
                return
            for end in sorted(nodes.unsealed(ends.keys() - reached, reached)):
                if not reached.isdisjoint(boarding(self.graph)[ends[end]]):
                    self._learn(filterfalse(self._is_banned, self._detours(ends[end], end)))
            if self.graph.reached_from(entrances) == reached:
                return

    def ban(self, edge: Edge) -> None:
        super().ban(edge)
        if edge.assumes & RIDE and not edge.parts:
            for mover, sources in boarding(self.graph).items():
                if edge.source in sources:
                    self._spent.add(edge[:2])
                    # One by one, or the flights from that source would hide the others.
                    rides = (ride for at in sorted(sources) for ride in self._rides(mover, at))
                    self._learn(ride for ride in rides if ride.target == edge.target)

    def _learn(self, edges: Iterable[Edge]) -> None:
        if self._spent:
            edges = (e for e in edges if not (e.assumes & RIDE and e[:2] in self._spent))
        super()._learn(edges)

    def _detours(self, mover: int, end: int) -> Iterator[Edge]:
        """To a deck at a mover's end: one from each source, by its most forgiving ride."""
        found = self._rides(mover, *sorted(boarding(self.graph)[mover]))
        found, after = [e for e in found if self.nodes.is_ledge(e.target)], self._after(mover)
        after.find_all({ride.target for ride in found}, {end}, only_stakes=True)
        leading = after.graph.leading_to([end])
        usable = (
            e for e in found if e.target in leading and not self._is_banned(e._replace(target=end))
        )
        best = {e.source: e for e in sorted(usable, key=lambda e: (e.window, -e.changes, -e.ticks))}
        flight = Flight(self._across(mover), self.physics)
        for ride in rehearse(flight, [*best.values()], self.budget, math.inf):
            after.measure_ways(ride.target, [end])
            if ride.path and (way := after.graph.way(ride.target, end)):
                window = min(edge.window for edge in (ride, *way))
                detour = ride._replace(target=end, end=way[-1].end, parts=(ride, *way))
                yield detour._replace(window=window, is_widened=True)

    def _across(self, mover: int) -> Nodes:
        return self.nodes.in_world(self.nodes.world, through=mover)

    def _search_rides(self, mover: int, *sources: int) -> list[Edge]:
        nodes = self._across(mover)
        nodes.sources = frozenset(sources)
        explorer = Explorer(nodes, self.physics, self._leeway, self.budget)
        explorer.look_from_everywhere()
        explorer.find_landings(sources)
        return [edge for source in sources for edge in explorer.graph.leaving[source].values()]

    def _search_after(self, mover: int) -> Explorer:
        nodes, look = look_after(self.graph, mover, self.physics, self._leeway, self.budget.limit)
        explorer = Explorer(nodes, self.physics, self._leeway, self.budget)
        explorer.begin_with(look)
        return explorer


def boarding(graph: Graph) -> dict[int, set[int]]:
    """For each `once` mover, the sources from which it is set off."""
    nodes, sources = graph.nodes, defaultdict[int, set[int]](set)
    for deck, mover in nodes.decks_at(nodes.world.timetable.may_start).items():
        sources[mover].update(graph.entering[deck + nodes.first_visit])
    return sources


def look_after(
    graph: Graph, mover: int, physics: Physics, leeway: float, limit: float
) -> tuple[Nodes, Look]:
    """At the level with one more mover parked. Edges that keep away from it are taken over."""
    world, timetable = graph.nodes.world, graph.nodes.world.timetable
    nodes = graph.nodes.in_world(world.with_parked((*timetable.parked, mover)))
    decks = nodes.decks_at(timetable.mover == mover).keys()
    ends = decks & nodes.decks_at(timetable.is_parked).keys()
    near = boarding(graph)[mover].union(decks, InRange(nodes, physics).sources(nodes.sources, ends))
    look = first_look(nodes, physics, leeway, limit, near & nodes.sources)
    kept = (edge for at in sorted(nodes.sources - near) for edge in graph.leaving[at].values())
    return nodes, Look((*kept, *look.edges), False, look.spent)
