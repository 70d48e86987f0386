"""What a graph gets wrong by having each `once` mover at its start, wherever the player has been.

- A *detour* sets the mover off, and goes round to where it parks. One edge stands for all of it.
- A *chase* gets off the mover, runs on beside it, and gets on again.
- A way may take one mover twice. The replay shows that, and one ride is then sought for both.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import filterfalse

from reach.motion.physics import Physics
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.explorers.explorer import Explorer
from reach.search.explorers.hops import HopExplorer
from reach.search.explorers.in_range import InRange
from reach.search.graph import Graph
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.spans.span import RIDE
from reach.search.sweeps.look import Look, first_look
from reach.search.windows.rehearsal import rehearse


class OnceExplorer(HopExplorer):
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, leeway, budget)
        self._has_any = bool(nodes.world.timetable.may_start.any())
        self._ridden: dict[tuple[int, frozenset[int]], list[Edge]] = {}  # by mover and sources
        self._parked: dict[int, Explorer] = {}  # by mover
        self._spent: set[tuple[int, int]] = set()  # pairs whose ride did not replay
        # By mover and sources, the nodes that a chase has been searched for.
        self._chased = defaultdict[tuple[int, frozenset[int]], set[int]](set)

    def find_all(
        self, entrances: Collection[int], stakes: set[int], only_stakes: bool = False
    ) -> None:
        super().find_all(entrances, stakes, only_stakes)
        while self._has_any and self._catch_again(entrances, stakes, only_stakes):
            super().find_all(entrances, stakes, only_stakes)

    def find_ways_out(
        self, entrances: Collection[int], exits: Collection[int], is_at_stake: bool = True
    ) -> None:
        def trapped() -> set[int]:
            return self.graph.reached_from(entrances) - self.graph.leading_to(exits)

        super().find_ways_out(entrances, exits, is_at_stake)
        may_help = is_at_stake and self._has_any
        while may_help and self._catch_again(trapped(), {*exits}, only_stakes=True):
            super().find_ways_out(entrances, exits, is_at_stake)

    def _catch_again(self, starts: Collection[int], stakes: set[int], only_stakes: bool) -> bool:
        """Whether a detour, or failing that a chase, leads anywhere new."""
        if not starts:
            return False
        reached = self.graph.reached_from(starts)
        missing = self.nodes.arrivals_at(stakes) - reached
        if missing or not only_stakes:
            self._learn(filterfalse(self._is_banned, self._detours(reached, bool(missing))))
        if missing and self.graph.reached_from(starts) == reached:
            self._learn(filterfalse(self._is_banned, self._chases(reached, missing)))
        return self.graph.reached_from(starts) != reached

    def ban(self, edge: Edge) -> None:
        super().ban(edge)
        if not edge.assumes & RIDE or edge.parts:
            return
        graph, movers = self.graph, self.nodes.world.timetable.mover
        before = graph.leading_to([edge.source])
        # The mover can have left only if a ride leads here.
        earlier = {e.source for e in graph.edges() if e.assumes & RIDE and e.target in before}
        for mover, sources in boarding(graph).items():
            if edge.source in sources and (not edge.path or mover in movers[edge.path.station]):
                # One by one, or the flights from one source would hide the others.
                for source in sorted(sources & earlier - {edge.source} - self.nodes.departing):
                    self._spent.add(edge[:2])
                    self._learn(e for e in self._rides(mover, {source}) if e.target == edge.target)

    def _learn(self, edges: Iterable[Edge]) -> None:
        if self._spent:
            edges = (e for e in edges if not (e.assumes & RIDE and e[:2] in self._spent))
        super()._learn(edges)

    def _detours(self, reached: set[int], is_at_stake: bool) -> Iterator[Edge]:
        nodes, timetable, sources = self.nodes, self.nodes.world.timetable, boarding(self.graph)
        ends = nodes.decks_at(timetable.is_parked & timetable.is_away)
        for end in sorted(nodes.unsealed(ends.keys() - reached, reached)):
            if sources[mover := ends[end]] & reached:
                yield from self._detours_to(end, mover, sources[mover], is_at_stake)

    def _detours_to(
        self, end: int, mover: int, sources: set[int], is_at_stake: bool
    ) -> Iterator[Edge]:
        """A detour to a parked mover's deck from each source, by its most forgiving ride."""
        rides = [e for e in self._rides(mover, sources) if self.nodes.is_ledge(e.target)]
        after = self._after(mover)
        after.find_way({ride.target for ride in rides}, end, is_at_stake)
        leading = after.graph.leading_to([end])
        rides.sort(key=lambda ride: (ride.window, -ride.changes, -ride.ticks))
        best = {ride.source: ride for ride in rides if ride.target in leading}
        for ride in self._rehearsed_in(self._across(mover), [*best.values()], math.inf):
            after.measure_ways(ride.target, [end])
            if way := after.graph.way(ride.target, end):
                window = min(edge.window for edge in (ride, *way))
                yield ride._replace(target=end, end=way[-1].end, window=window, parts=(ride, *way))

    def _chases(self, reached: set[int], stakes: set[int]) -> Iterator[Edge]:
        """Chases to what is missed. They get no window, as so long a flight's would say little."""
        nodes, ends = self.nodes, self.nodes.decks_at(self.nodes.world.timetable.is_parked)
        ridden_out = {mover for end, mover in ends.items() if end in reached}
        missing = {*nodes.ledges, *nodes.marked} - nodes.stood_on(reached)
        wanted = nodes.arrivals_at(nodes.unsealed(missing, reached))
        near = frozenset(self._range.possible(reached & nodes.sources, wanted))
        for mover, every in boarding(self.graph).items():
            sources = near & every
            if sources and mover not in ridden_out and wanted - self._chased[mover, sources]:
                self._chased[mover, sources] |= wanted
                yield from self._chases_of(mover, {*sources}, wanted, stakes)

    def _chases_of(
        self, mover: int, sources: set[int], wanted: set[int], stakes: set[int]
    ) -> Iterator[Edge]:
        """The chases of one mover. Its time multiplies the search, so they get the promised
        resolution only if it does not merely fall, and passes within a flight of what is missed."""
        timetable = self.nodes.world.timetable
        falls = timetable.falls[timetable.mover == mover].any()
        decks = self.nodes.decks_at(timetable.mover == mover)
        of_use = wanted & self.graph.leading_to(stakes) if falls else wanted
        is_near = bool(self._range.sources(decks, of_use))
        if is_near or not falls:
            explorer = self._explorer(across := self._across(mover))
            across.follows = True
            # In a row of falling platforms, the chase of each would cover the whole row.
            row = self._range.sources(self.nodes.falling, of_use) if falls else ()
            owed = stakes if is_near and not falls else set()
            explorer.find_flights(sources, wanted, owed, 1 / max(len(row), 1))
            chases = [edge for edge in explorer.graph.edges() if edge.target in wanted]
            for edge in self._rehearsed_in(across, chases, 0):
                yield edge._replace(window=math.inf, is_measured=True)

    def _rides(self, mover: int, sources: set[int]) -> list[Edge]:
        if (key := (mover, frozenset(sources))) not in self._ridden:
            explorer = self._explorer(self._across(mover))
            explorer.nodes.sources = frozenset(sources)
            explorer.look_from_everywhere()
            explorer.find_landings(sources)
            self._ridden[key] = [edge for edge in explorer.graph.edges() if edge.assumes & RIDE]
        return self._ridden[key]

    def _after(self, mover: int) -> Explorer:
        if mover not in self._parked:
            limit = self.budget.limit
            nodes, look = look_after(self.graph, mover, self.physics, self._leeway, limit)
            self._parked[mover] = self._explorer(nodes)
            self._parked[mover].begin_with(look)
        return self._parked[mover]

    def _rehearsed_in(self, nodes: Nodes, edges: list[Edge], up_to: float) -> list[Edge]:
        """The edges that arrive. They count as widened, since this explorer could not play them."""
        edges = rehearse(Flight(nodes, self.physics), edges, self.budget, up_to)
        return [edge._replace(is_widened=True) for edge in edges if edge.path]

    def _across(self, mover: int) -> Nodes:
        return self.nodes.in_world(self.nodes.world, through=mover)

    def _explorer(self, nodes: Nodes) -> Explorer:
        return Explorer(nodes, self.physics, self._leeway, self.budget)


def boarding(graph: Graph) -> dict[int, set[int]]:
    """For each `once` mover, the sources from which it is set off."""
    nodes, sources = graph.nodes, defaultdict[int, set[int]](set)
    for deck, mover in nodes.decks_at(nodes.world.timetable.may_start).items():
        sources[mover].update(graph.entering[deck + nodes.first_visit])
    return sources


def look_after(
    graph: Graph, mover: int, physics: Physics, leeway: float, limit: float
) -> tuple[Nodes, Look]:
    """A first look at the level with one more mover parked. Edges far from it are taken over."""
    world, timetable = graph.nodes.world, graph.nodes.world.timetable
    nodes = graph.nodes.in_world(world.with_parked((*timetable.parked, mover)))
    decks = nodes.decks_at(timetable.mover == mover).keys()
    ends = decks & nodes.decks_at(timetable.is_parked).keys()
    near = boarding(graph)[mover].union(decks, InRange(nodes, physics).sources(nodes.sources, ends))
    nearby = nodes.in_world(nodes.world)
    nearby.sources &= near
    look = first_look(nearby, physics, leeway, limit)
    kept = (edge for edge in graph.edges() if edge.source not in near)
    return nodes, Look((*kept, *look.edges), False, look.spent)
