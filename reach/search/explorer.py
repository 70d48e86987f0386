"""Builds a level's graph: a quick look from every node, then finer wherever an answer is open."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

import numpy as np

from reach.motion.physics import Physics
from reach.search.budget import Budget, OutOfBudget, coarsest, resolution
from reach.search.edges import AMPLE, Edge, Inputs
from reach.search.flight import Flight
from reach.search.graph import Graph
from reach.search.nodes import Nodes
from reach.search.open_air import open_air_range
from reach.search.rehearsal import measure
from reach.search.relaxed import relaxed
from reach.search.rides import rides
from reach.search.spans import PARKED
from reach.search.sweep import SIMPLE, Sweep
from reach.search.table import motion_table

# Beyond what is promised, the search goes on while a sweep takes under so many spans.
ALLOWANCE = 1_500_000
FIRST_LOOK = 16_000  # spans for each source
# Halving the ticks of a sweep multiplies its spans by about this.
GROWTH = 4

# The nodes to sweep from, and those that a flight from them has to reach to change an answer.
Question = Callable[[Graph], tuple[set[int], set[int]]]

AtStake = Callable[[set[int]], bool]  # whether a verdict rests on any of the wanted nodes


class Explorer:
    """`leeway` is the resolution that is promised, in seconds."""

    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        self.nodes, self.physics, self.budget = nodes, physics, budget
        self.banned: dict[tuple[int, int, Inputs], Edge] = {}  # they did not replay
        self._leeway = leeway
        self._promised = max(1, math.floor(leeway * physics.tick_rate + 1e-6))
        self._leaving: list[dict[int, Edge]] = [{} for _ in range(len(self.nodes))]
        self._graph: Graph | None = None
        self._rehearsed: dict[tuple[int, int], Edge] = {}
        self._exhausted: set[int] = set()  # sources from which every input has been tried
        # A `once` mover is at its end only for a player who has ridden it there.
        self._after_parking: set[int] = set()
        self._too_early: list[Edge] = []
        self._least_window = 0.0
        self._easing: tuple[Question, int, Collection[int]] | None = None
        # By source: edges that seemed no better than a tight one, but have yet to be measured.
        self._spares: dict[int, list[Edge]] = {}
        self._is_simple = False  # the player has no choice but a jump and its release

    @property
    def graph(self) -> Graph:
        """What is known so far."""
        if not self._graph:
            self._graph = Graph(self.nodes, tuple(self._leaving), AMPLE * self.physics.tick_rate)
        return self._graph

    @property
    def doubted(self) -> list[Edge]:
        """The banned edges that may yet be possible."""
        return list(self.banned.values())

    def look_from_everywhere(self) -> None:
        """It only saves finer sweeps their work, so it is cut short where it would cost more."""
        ticks, sources = max(coarsest(self.physics), self._promised), self.nodes.sources
        budget = Budget(min(self.budget.limit, FIRST_LOOK * (len(sources) + 20)))
        sweep = self._sweep(ticks, budget, simple_only=True)
        sweep.add(sources)
        self._learn(rides(self.nodes.world, self.nodes.decks))
        try:
            while sweep:
                sweep.run()
                self._learn(sweep.edges())
            self._is_simple = sweep.is_simple
        except OutOfBudget:
            self._learn(sweep.edges())
        self.budget.spent += budget.spent

    def find_all(
        self, entrances: Collection[int], stakes: set[int], only_stakes: bool = False
    ) -> None:
        """Search for all that is not reached. A verdict rests on each of `stakes`."""
        nodes = self.nodes

        def missing(graph: Graph) -> tuple[set[int], set[int]]:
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

        def assumed(graph: Graph) -> tuple[set[int], set[int]]:
            free = graph.reached_from(entrances, lambda edge: not edge.assumes)
            others = graph.reached_from(entrances) - free
            return free, others & graph.leading_to(others & stakes)

        self._refine(missing, lambda wanted: not wanted.isdisjoint(stakes))
        if nodes.world.timetable or any(form.through for form in nodes.world.forms):
            self._refine(assumed, lambda _: False)

    def find_landings(self, sources: Collection[int]) -> None:
        """Search for all that one flight gets to. A verdict rests on there being some ledge."""
        nodes = self.nodes

        def missing(graph: Graph) -> tuple[set[int], set[int]]:
            found = {target for source in sources for target in graph.leaving[source]}
            return set(sources), nodes.unsealed({*nodes.ledges, *nodes.marked} - found, sources)

        self._refine(missing, lambda wanted: wanted >= nodes.unsealed(nodes.ledges, sources))

    def find_ways_out(self, entrances: Collection[int], exits: Collection[int]) -> None:
        """Search on from what seems to be a trap: for an exit, and failing that for a death."""
        for ends in (exits, [*exits, self.nodes.death]):

            def stuck(graph: Graph, ends: Collection[int] = ends) -> tuple[set[int], set[int]]:
                ending = graph.leading_to(ends)
                return self.nodes.stood_on(graph.reached_from(entrances)) - ending, ending

            self._refine(stuck, lambda _: True)

    def find_easier_ways(self, entrance: int, targets: Collection[int], least: float) -> None:
        """Search on wherever a target seems to need a window of under `least` ticks."""

        def tight(graph: Graph) -> tuple[set[int], set[int]]:
            easy = graph.reached_from([entrance], lambda edge: edge.window >= least)
            hard = graph.reached_from([entrance]) - easy
            return easy, hard & graph.leading_to(hard.intersection(targets))

        self._least_window, self._easing = least, (tight, entrance, targets)
        try:
            self._measure_crossings()
            self._refine(tight, lambda _: False, 2 * ALLOWANCE)
        finally:
            self._easing = None

    def _measure_crossings(self) -> None:
        """While easier ways are sought, no estimate of a window is taken on trust."""
        while self._easing:
            tight, entrance, targets = self._easing
            self.measure_ways(entrance, targets)
            easy, hard = tight(self.graph)
            edges = [edge for node in easy for edge in self._leaving[node].values()]
            edges += [edge for node in easy for edge in self._spares.pop(node, ())]
            # Each timed input takes many trials, and intricate edges are seldom the easy ones.
            edges = [e for e in edges if e.target in hard and e.changes <= 4 * SIMPLE]
            edges = sorted((e for e in edges if not e.is_measured), key=lambda edge: edge.changes)
            if not self._rehearse(edges[:8]):
                return

    def measure_ways(self, entrance: int, targets: Collection[int]) -> None:
        """Until the most forgiving ways to the targets have no edge that is not rehearsed."""
        while True:
            ways, edges = self.graph.ways_from(entrance), {}
            for node in targets:
                while node in ways and node not in edges:
                    edges[node] = ways[node]
                    node = ways[node].source
            if not self._rehearse(
                [e for e in edges.values() if e.script is not None and not e.path]
            ):
                return

    def ban(self, edge: Edge) -> None:
        """Go on without an edge. Other inputs between its ends may still be found."""
        key = edge.source, edge.target
        self.banned[*key, edge.inputs(motion_table(self.physics).steps)] = edge
        self._rehearsed.pop(key, None)
        self._exhausted.discard(edge.source)
        self._leaving[edge.source] = {
            target: each for target, each in self._leaving[edge.source].items() if target != key[1]
        }
        self._graph = None

    def _refine(self, question: Question, is_at_stake: AtStake, allowance: int = ALLOWANCE) -> None:
        """Sweep ever more finely: where a verdict is at stake, to the promised resolution, and
        otherwise for as long as a sweep seems to take no more than `allowance` spans."""
        spent, is_bounded = 0, False
        for ticks in self._periods():
            budget = self._budget_for(question, is_at_stake, ticks, spent * GROWTH, allowance)
            # Where the player has many moves, a rough sweep costs less than the bound does.
            if (
                budget
                and not is_bounded
                and (ticks <= self._promised or len(self.physics.moves) < 3)
            ):
                question, is_bounded = self._bounded(question, is_at_stake), True
                budget = self._budget_for(question, is_at_stake, ticks, spent * GROWTH, allowance)
            if not budget:
                return
            before = budget.spent
            try:
                self._answer(question, ticks, budget)
            except OutOfBudget:
                if budget is self.budget:
                    raise
                return
            spent = budget.spent - before

    def _budget_for(
        self, question: Question, is_at_stake: AtStake, ticks: int, likely: int, allowance: int
    ) -> Budget | None:
        """None if the question is settled, or not worth a sweep of `likely` spans."""
        sources, wanted = self._open(question)
        if not (sources and wanted):
            return None
        is_promised = ticks == self._promised and is_at_stake(wanted)
        if is_promised or ticks > self._promised or self._is_simple:
            return self.budget
        return Budget(allowance) if likely <= allowance else None

    def _open(self, question: Question) -> tuple[set[int], set[int]]:
        sources, wanted = question(self.graph)
        return sources & self.nodes.sources - self._exhausted, wanted

    def _bounded(self, question: Question, is_at_stake: AtStake) -> Question:
        """Without what even a player who has no inertia cannot do."""
        if not (bound := self._bound):
            return question
        bound.budget = self.budget
        bound._learn(edge for edges in self._leaving for edge in edges.values())
        bound._refine(question, is_at_stake)

        def bounded(graph: Graph) -> tuple[set[int], set[int]]:
            sources, wanted = question(graph)
            wanted = wanted & bound.graph.reached_from(sources)
            return sources & bound.graph.leading_to(wanted), wanted

        return bounded

    @cached_property
    def _bound(self) -> "Explorer | None":
        if not self.physics.has_momentum:
            return None
        bound = Explorer(self.nodes, relaxed(self.physics), self._leeway, self.budget)
        bound.look_from_everywhere()
        return bound

    def _periods(self) -> Iterator[int]:
        """The ticks between changes of input, for each sweep in turn."""
        ticks = 1 if self._is_simple else self._promised
        if not self._is_simple and coarsest(self.physics) >= 2 * ticks:
            yield coarsest(self.physics)
        while ticks:
            yield ticks
            ticks //= 2

    def _answer(self, question: Question, ticks: int, budget: Budget) -> None:
        sweep = self._sweep(ticks, budget)
        while True:
            sources, wanted = self._open(question)
            if not sweep and not sweep.sources <= sources:
                # The flights of a source that no longer counts may stand in for those of the rest.
                sweep = self._sweep(ticks, budget)
            sweep.add(self._promising(sources, wanted, ticks))
            if not (sweep and sources and wanted):
                return
            if self.physics.has_momentum:
                elsewhere = filter(self.nodes.is_ledge, sources - sweep.sources)
                sweep.avoided = self.nodes.mask(list(elsewhere))
            try:
                sweep.run(None if self._is_simple else self.nodes.mask(wanted))
            finally:
                self._learn(sweep.edges())
            self._measure_crossings()
            if ticks == 1 and sweep.is_simple and not sweep:
                self._exhausted |= sweep.sources - sweep.thinned

    def _promising(self, sources: set[int], wanted: set[int], ticks: int) -> set[int]:
        """The sources from which a flight might get to a wanted node."""
        if ticks <= self._promised and self._bound:
            entering = self._bound.graph.entering
            last = {source for node in wanted for source in entering[node]}
            last = last & sources | set(self._near(sources, wanted))
            if ticks < self._promised:
                return last
            # Speed may be brought along from the ledge before.
            return last | sources & {source for node in last for source in entering[node]}
        world = self.nodes.world
        goes_far = self.physics.feels_walls or world.areas or world.timetable
        return sources if goes_far or world.faces.steep.any() else set(self._near(sources, wanted))

    def _near(self, sources: set[int], wanted: set[int]) -> list[int]:
        if not (sources and wanted):
            return []
        nodes, ordered, physics = self.nodes, np.array(sorted(sources), np.int64), self.physics
        margin = physics.step_height + 2 * resolution(physics, 1).x + physics.jump.height / 16
        boxes = nodes.start_boxes(ordered.tolist()), nodes.boxes(wanted)
        near: list[int] = ordered[open_air_range(physics).covers(*boxes, margin)].tolist()
        return near

    def _sweep(self, ticks: int, budget: Budget, simple_only: bool = False) -> Sweep:
        is_rough = ticks > self._promised
        sweep = Sweep(self.nodes, self.physics, ticks, budget, simple_only, is_rough)
        sweep.banned = self.banned
        return sweep

    def _rehearse(self, edges: list[Edge]) -> bool:
        """Says whether there was anything to do."""
        flight = Flight(self.nodes, self.physics, resolution(self.physics, 1).x)
        measured = measure(flight, edges, self.budget, self._least_window)
        for given, edge in zip(edges, measured, strict=True):
            key = edge.source, edge.target
            earlier = self._rehearsed.get(key)
            if not edge.path and given is self._leaving[edge.source].get(edge.target):
                self.ban(given)
            if earlier and (
                not edge.path or (earlier.assumes, -earlier.window) <= (edge.assumes, -edge.window)
            ):
                edge = earlier
            if edge.path:
                self._rehearsed[key] = edge
                self._leaving[edge.source] = self._leaving[edge.source] | {edge.target: edge}
                self._graph = None
        return bool(edges)

    def _learn(self, edges: Iterable[Edge]) -> None:
        better: dict[int, dict[int, Edge]] = {}
        ample = AMPLE * self.physics.tick_rate

        def merit(edge: Edge) -> tuple[int, float, int]:
            return -edge.assumes, min(edge.window, ample), -edge.changes

        for edge in edges:
            if edge.assumes & PARKED and edge.source not in self._after_parking:
                self._too_early.append(edge)
                continue
            leaving = better.get(edge.source) or self._leaving[edge.source]
            if edge.target not in leaving or merit(edge) > merit(leaving[edge.target]):
                # A graph that has been handed out keeps the tables that it was made from.
                if edge.source not in better:
                    better[edge.source] = dict(leaving)
                better[edge.source][edge.target] = edge
            elif leaving[edge.target].window < self._least_window and not edge.is_measured:
                self._spares.setdefault(edge.source, []).append(edge)
        for source, leaving in better.items():
            self._leaving[source], self._graph = leaving, None
        if self._too_early and better:
            world = self.nodes.world
            parked = world.timetable.is_parked[world.first_faces.station].nonzero()[0].tolist()
            self._after_parking = self.graph.reached_from(parked)
            waiting, self._too_early = self._too_early, []
            self._learn(waiting)
