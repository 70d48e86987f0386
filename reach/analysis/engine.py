"""A level's graph under an engine's own collisions.

The search flies by the built-in rules, from which an engine differs by a few pixels either way. An
edge that the engine cannot fly is ruled out. A flight that misses by no more than the engine may
gain is tried in the engine, and becomes an edge if it arrives. So are others that join the ends of
a failed edge: the same one centred, one that grazes nothing, and some that are longer or shorter.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import product

import numpy as np

from reach.engines import engine_for
from reach.motion.physics import Physics
from reach.route.boosts import most_lift
from reach.route.margins import window
from reach.route.pilot import MOST_TICKS, Flown, HasArrived, Pilot, arrival
from reach.search.budget import Budget, ample_window
from reach.search.edges import Edge
from reach.search.explorers.alternatives import flights_near, roomy_flights, varied_flights
from reach.search.explorers.explorer import Explorer
from reach.search.explorers.once import OnceExplorer
from reach.search.explorers.sweeper import Open, Question
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.steps.table import motion_table
from reach.search.windows.rehearsal import rehearse
from reach.search.windows.widening import widened
from reach.simulator.player import Player, Simulator
from reach.simulator.wedges import wedges
from reach.space.faces import FIXED, RESTING
from reach.text import number

# Once this many edges between two nodes are left in doubt, no more are accepted between them.
MOST_DOUBTS = 3
LAST_TRIAL = 10 * MOST_TICKS  # ticks to try an edge that would leave the level inconclusive

Search = Callable[[Nodes, Physics, set[tuple[int, int]], int], Iterator[Edge]]
Trial = Callable[[Pilot, Player, HasArrived], Iterator[Flown]]


def explorer_for(nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> Explorer:
    return (EngineExplorer if physics.engine else OnceExplorer)(nodes, physics, leeway, budget)


def engine_notes(nodes: Nodes, physics: Physics, reached: Collection[int]) -> Iterator[str]:
    ledges = [node for node in reached if nodes.is_ledge(node)]
    if not (physics.engine and ledges):
        return
    boxes, jump = nodes.boxes(ledges), physics.jump
    drop = boxes[:, 3].max() - boxes[:, 1].min() + sum(arc.height for arc in physics.arcs)
    fastest = min(math.sqrt(2 * jump.fall_gravity * drop), jump.max_fall_speed)
    limit = engine_for(nodes.world, physics.engine).safe_fall * physics.tick_rate
    if fastest > limit:
        yield (
            f"a fall can reach {number(fastest, 0)} px/s, and over {number(limit, 0)} px/s"
            f" {physics.engine.title} may let it pass through a floor;"
            " cap jump.max_fall_speed or raise phaser.tile_bias, here and in the game"
        )


class EngineExplorer(OnceExplorer):
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, leeway, budget)
        self._simulator = Simulator(nodes.world, physics)
        self._stride, self._wedges = physics.stride, wedges(nodes.world, physics)
        first = nodes.world.first_faces
        is_plain = (first.form == 0) & (first.kind == RESTING) & (first.station == FIXED)
        self._special = set(np.flatnonzero(~is_plain).tolist()).union(self._wedges)
        self._ruled_out: set[tuple[int, int]] = set()
        self._confirmed: set[tuple[int, int]] = set()
        # For each kind of search, the pairs that it has been made for.
        self._asked: dict[int, set[tuple[int, int]]] = defaultdict(set)

    @property
    def doubted(self) -> list[Edge]:
        return [edge for edge in super().doubted if edge[:2] not in self._ruled_out]

    def rules_out(self, edge: Edge) -> bool:
        if edge[:2] not in self._ruled_out and edge.script is not None:
            self._settle(self._rehearsed_once([edge])[0], LAST_TRIAL)
        return edge[:2] in self._ruled_out

    def find_all(
        self, entrances: Collection[int], stakes: set[int], only_stakes: bool = False
    ) -> None:
        nodes = self.nodes
        while True:
            super().find_all(entrances, stakes, only_stakes)
            if not self._confirm(self._ways_in(entrances, stakes if only_stakes else None)):
                continue
            reached = self.graph.reached_from(entrances)
            missing = nodes.unsealed({*nodes.ledges, *nodes.marked} - reached, reached)
            if (only_stakes and stakes <= reached) or not self._add_near_misses(reached, missing):
                return

    def find_ways_out(
        self, entrances: Collection[int], exits: Collection[int], is_at_stake: bool = True
    ) -> None:
        while True:
            super().find_ways_out(entrances, exits, is_at_stake)
            reached, ending = self.graph.reached_from(entrances), self.graph.leading_to(exits)
            is_settled = self._confirm(self._ways_out(reached, exits))
            if is_settled and not self._add_near_misses(reached - ending, ending):
                return

    def confirm_ways(self, sources: set[int], ends: Collection[int]) -> None:
        for end in sorted(ends):
            while not self._confirm(self._ways_out(sources, [end])):
                pass

    def ban(self, edge: Edge) -> None:
        super().ban(edge)
        if edge.script is not None:
            self._settle(self._rehearsed_once([edge])[0])

    def _ways_in(self, entrances: Collection[int], ends: set[int] | None) -> Iterator[Edge]:
        """The edges of a way from each entrance to each of `ends`, or to every node if None."""
        graph = self.graph
        for start in entrances:
            ways = graph.ways_from(start)
            yield from ways.values() if ends is None else graph.way(start, *sorted(ends))

    def _ways_out(self, sources: set[int], exits: Collection[int]) -> Iterator[Edge]:
        """The first edge of a way to an exit from each source, over confirmed edges if possible."""
        graph, done = self.graph, set[int]()
        queue = [(0.0, node, node) for node in sorted(exits)]
        while queue:
            _, node, onward = heapq.heappop(queue)
            if node in done:
                continue
            done.add(node)
            if onward != node:
                yield graph.leaving[node][onward]
            for source in sources.intersection(graph.entering[node]) - done:
                edge = graph.leaving[source][node]
                ease = math.inf if edge[:2] in self._confirmed else min(edge.window, graph.ample)
                heapq.heappush(queue, (-ease, source, node))

    def _confirm(self, edges: Iterable[Edge]) -> bool:
        """Fly each edge by itself, and ban those that fail. Returns True if none failed."""
        fresh = [e for e in edges if e.script is not None and e[:2] not in self._confirmed]
        failures = len(self.banned)
        for edge in self._rehearsed_once(fresh):
            if edge.path and (not self._is_plain(edge) or self._settle(edge)):
                self._confirmed.add(edge[:2])
            else:
                super().ban(edge)
        return len(self.banned) == failures

    def _settle(self, edge: Edge, most_ticks: int = MOST_TICKS) -> bool:
        """Whether the engine can fly an edge, or one near it. If surely not, rule its pair out."""
        if not (edge.path and self._is_plain(edge)):
            return False
        pilot = self._pilot(edge, most_ticks)
        flown = self._flown(pilot, edge, Pilot.steered) or self._flown(pilot, edge)
        if not (flown or pilot.is_cut_short):
            self._ruled_out.add(edge[:2])
        return bool(flown)

    def _rehearsed_once(self, edges: list[Edge]) -> list[Edge]:
        flight = Flight(self.nodes, self.physics)
        rehearsed = rehearse(flight, [e for e in edges if not e.path], Budget(np.inf))
        return [*(edge for edge in edges if edge.path), *rehearsed]

    def _learn(self, edges: Iterable[Edge]) -> None:
        doubts = Counter(key[:2] for key in self.banned)
        closed = self._ruled_out | {pair for pair in doubts if doubts[pair] >= MOST_DOUBTS}
        super()._learn(e for e in edges if e[:2] not in closed and not self._leaves_a_wedge(e))

    def _leaves_a_wedge(self, edge: Edge) -> bool:
        wedged = self._wedges.get(edge.source)
        return wedged is not None and edge.target - self.nodes.first_thing not in wedged.touching

    def _open(self, question: Question) -> Open:
        sources, wanted = super()._open(question)
        return sources - self._wedges.keys(), wanted

    def _add_near_misses(self, sources: set[int], wanted: set[int]) -> bool:
        """Add the near misses from `sources` to `wanted` that arrive in the engine. True if any."""
        nodes, found = self.nodes, set[int]()
        wanted = {n for n in wanted if nodes.is_ledge(n) or n in nodes.marked} - self._special
        pairs = set(product(sources & nodes.sources - self._special, wanted))
        failed = pairs & {key[:2] for key in self.banned}
        ticks = 1 if self._is_simple else self._promised
        lift = most_lift(self.physics)
        searches: tuple[tuple[Search, set[tuple[int, int]], Trial], ...] = (
            (self._centred, failed, Pilot.searched),
            (roomy_flights, failed, Pilot.searched),
            (varied_flights, failed, Pilot.searched),
            (flights_near, pairs, Pilot.searched),
            (partial(flights_near, lift=lift), pairs if lift else set(), Pilot.boosted),
        )
        for index, (search, some, trial) in enumerate(searches):
            asked = self._asked[index]
            fresh = {pair for pair in some - asked if pair[1] not in found}
            asked |= fresh
            for edge in filter(self._is_plain, search(nodes, self.physics, fresh, ticks)):
                if edge.target in found:
                    asked.discard(edge[:2])  # may be needed if the edge that was found is banned
                elif self._has_failed(edge) and trial is Pilot.searched:
                    continue
                elif flown := self._flown(self._pilot(edge), edge, trial):
                    found.add(edge.target)
                    self._confirmed.add(edge[:2])
                    window = self._window(edge, flown)
                    super()._learn([edge._replace(window=window, is_measured=True)])
        return bool(found)

    def _centred(
        self, nodes: Nodes, physics: Physics, pairs: set[tuple[int, int]], ticks: int
    ) -> Iterator[Edge]:
        """The tight failed flights between `pairs`, with their inputs centred in their windows."""
        failed = [edge for edge in self.banned.values() if edge[:2] in pairs and edge.path]
        flight, tight = Flight(nodes, physics), [edge for edge in failed if edge.window < ticks]
        return (e for edge in tight for e in widened(flight, [edge], Budget(np.inf), ticks))

    def _has_failed(self, edge: Edge) -> bool:
        """Whether this very flight has been banned."""
        banned = self.banned.get(self._identity(edge))
        return banned is not None and banned.start_x == edge.start_x

    def _pilot(self, edge: Edge, most_ticks: int = MOST_TICKS) -> Pilot:
        return Pilot(self._simulator, motion_table(self.physics), self.nodes, edge, most_ticks)

    def _is_plain(self, edge: Edge) -> bool:
        """Whether an edge can be flown by itself: from a plain ledge, and on no mover."""
        assert edge.path
        return edge.source not in self._special and bool((edge.path.station == FIXED).all())

    def _flown(self, pilot: Pilot, edge: Edge, trial: Trial = Pilot.searched) -> Flown | None:
        start = self._standing(edge.source, edge.start_x)
        return next(trial(pilot, start, self._arrival(edge.target)), None)

    def _standing(self, source: int, x: float) -> Player:
        return self._simulator.place(*self.nodes.rest_on(source, x))

    def _arrival(self, target: int) -> HasArrived:
        return arrival(self.nodes, self._simulator, target)

    def _window(self, edge: Edge, flown: Flown) -> float:
        played, take_off = flown
        start = played[take_off - 1][1] if take_off else self._standing(edge.source, edge.start_x)
        ample = math.ceil(ample_window(self.physics))

        def starts(strides: int) -> Player | None:
            x = start.x + strides * self._stride
            there = self._standing(edge.source, x)._replace(vx=start.vx, held=start.held)
            return start if not strides else there if there.x == x else None

        return window(self._simulator, played[take_off:], starts, self._arrival(edge.target), ample)
