"""Deciding what to sweep: once from everywhere, then finer wherever an answer is still open."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from reach.analysis.graph import Graph, way_to
from reach.analysis.places import Places
from reach.motion.physics import Physics
from reach.space.intervals import Floats
from reach.space.world import DEADLY, World
from reach.sweep.edges import AMPLE, Edge
from reach.sweep.ground import Ground
from reach.sweep.horizon import Horizon
from reach.sweep.resolution import Resolution, ladder, richness
from reach.sweep.search import Budget, OutOfBudget, Sweep

# With the plain jump and no more ledges than this, every release tick is flown from the outset.
FEW_LEDGES = 600
# Spans that a rung finer than the required one may use.
ALLOWANCE = 300_000

# The nodes to sweep from, and the boxes that a flight from them has to meet to change an answer.
Question = Callable[[], tuple[Collection[int], Floats]]


class Survey:
    def __init__(self, world: World, physics: Physics, budget: Budget) -> None:
        self.world, self.physics, self.places = world, physics, Places(world)
        self.nodes, self.graph = self.places.nodes, Graph()
        self.rungs = ladder(physics)
        self.sweep = Sweep(world, physics, Ground(world, physics), self.rungs[0], budget)
        self._required = 2 if richness(physics) < 2 else 1
        self._exact: set[int] = set()  # sources from which nothing was left out
        self._timed: set[int] = set()

    def find_reachable(self, only: Collection[int] | None = None) -> None:
        """With `only`, the search ends as soon as those of the level's things are reached."""
        places, physics, world = self.places, self.physics, self.world
        self.graph.add(self._rides())
        plain = not (richness(physics) or physics.coyote_ticks or world.faces.slope.any())
        every_tick = plain and self.nodes.ledges <= FEW_LEDGES
        sweep = replace(self.sweep, resolution=self.rungs[every_tick])
        self.graph.add(sweep.edges_from(np.array(places.sources, np.int64)))
        if every_tick:
            self._exact = set(places.sources) - sweep.thinned

        def unreached() -> tuple[Collection[int], Floats]:
            reached = self.reached
            sources = reached.intersection(places.sources)
            missing = {*places.ledges, *places.marked} - reached
            if only is not None:
                things = {self.nodes.first_thing + thing for thing in only} - reached
                missing = missing & (things | set(places.sources)) if things else set()
            missing = missing if sources - self._exact else set()
            return sources, places.boxes(places.unsealed(missing, sources))

        self._settle(unreached, pooled=True)

    def find_ways_out(self) -> None:
        """Search on from the ledges that seem to be traps."""
        stops = self.world.stops.pieces
        deadly = np.column_stack(stops.bounds)[stops.owner == DEADLY]

        def stuck() -> tuple[Collection[int], Floats]:
            finishing = self.finishing
            return self.reached - finishing, self.places.boxes(finishing)

        def immortal() -> tuple[Collection[int], Floats]:
            ending = self.finishing | self.mortal
            return self.reached - ending, np.concatenate([self.places.boxes(ending), deadly])

        self._settle(stuck, pooled=False)
        self._settle(immortal, pooled=False)

    def find_windows(self, targets: Collection[int], least: float) -> None:
        """Search on wherever a target seems to need a window of under `least` ticks."""
        while True:
            reached = self.reached
            easy = self.graph.reached_from(self.nodes.spawn, lambda edge: edge.window >= least)
            if not (reached - easy).intersection(targets):
                return
            wanted = (reached - easy) & self.graph.leading_to(set(targets) - easy)
            if not self._time(easy, wanted):
                return

    def measure_ways(self, targets: Collection[int], least: float) -> dict[int, Edge]:
        """The most forgiving ways, with the windows on those to `targets` measured in full."""
        ample = max(AMPLE * self.physics.tick_rate, least)
        while True:
            ways = self.graph.best_ways(self.nodes.spawn, ample, self._effort)
            on_the_way = {edge.target: edge for node in targets for edge in way_to(node, ways)}
            rough = [edge for edge in on_the_way.values() if edge.window < ample]
            if not self._time({edge.source for edge in rough}, self.reached):
                return ways

    @property
    def reached(self) -> set[int]:
        return self.graph.reached_from(self.nodes.spawn)

    @property
    def finishing(self) -> set[int]:
        return self.graph.leading_to(self.places.with_role("goal"))

    @property
    def mortal(self) -> set[int]:
        return self.graph.leading_to([self.nodes.death])

    @cached_property
    def timing(self) -> Resolution:
        """Every release tick and every step of a slope, and otherwise what is affordable."""
        rung = self.rungs[max(0, 2 - richness(self.physics))]
        return replace(rung, release=1, spacing=self.rungs[2].spacing, chain=self.rungs[0].chain)

    def _time(self, sources: set[int], wanted: Collection[int]) -> bool:
        sources = sources.intersection(self.places.sources) - self._timed - self._exact
        if not sources:
            return False
        horizon = Horizon(self.world, self.physics, self.places.boxes(wanted))
        pending = self._in_sight(sources, horizon)
        self._timed.update(pending)
        sweep = replace(self.sweep, resolution=self.timing, horizon=horizon)
        self.graph.add(sweep.edges_from(np.array(pending, np.int64)))
        return bool(pending)

    def _settle(self, question: Question, pooled: bool) -> None:
        """Sweep at the coarsest rung that is left, until the question has no sources in sight."""
        swept = {rung: set(self._exact) for rung in range(1, len(self.rungs))}
        spent = defaultdict[int, int](int)
        while True:
            nodes, boxes = question()
            sources = set(nodes).intersection(self.places.sources) - self._exact
            if not (sources and len(boxes)):
                return
            horizon = Horizon(self.world, self.physics, boxes)
            in_sight = set(self._in_sight(sources, horizon))
            rung = next((rung for rung, done in swept.items() if in_sight - done), None)
            if rung is None or (rung > self._required and spent[rung - 1] > ALLOWANCE / 4):
                return
            pending = np.array(sorted(in_sight - swept[rung]))
            swept[rung] |= in_sight
            budget = Budget(ALLOWANCE - spent[rung]) if rung > self._required else self.sweep.budget
            sweep = replace(self.sweep, resolution=self.rungs[rung], horizon=horizon, pooled=pooled)
            spent[rung] -= budget.spent
            try:
                self.graph.add(replace(sweep, budget=budget).edges_from(pending))
            except OutOfBudget:
                if rung > self._required:
                    return
                raise
            spent[rung] += budget.spent

    def _in_sight(self, sources: set[int], horizon: Horizon) -> list[int]:
        ordered = sorted(sources)
        sees = horizon.sees_from(self.places.start_boxes(ordered))
        return [source for source, useful in zip(ordered, sees.tolist(), strict=True) if useful]

    def _effort(self, edge: Edge) -> float:
        """What makes one way better than another that is as forgiving."""
        if not edge.arrivals:
            return 0.05
        boards_a_mover = edge.target in self.places.decks
        return 1 + edge.moves + 3 / (1 + edge.window) + 20 * boards_a_mover

    def _rides(self) -> Iterator[Edge]:
        """A mover carries whoever has room to stand on it at two neighbouring stations."""
        world, ledges = self.world, self.world.ledges
        decks = defaultdict(list)
        for ledge in sorted(self.places.decks):
            decks[world.ledge_stations[ledge]].append(ledge)
        for index in range(1, len(world.stations)):
            before, after = world.stations[index - 1 : index + 1]
            dx = after.offset[0] - before.offset[0]
            for one in decks[index - 1] if before.thing == after.thing else ():
                for other in decks[index]:
                    if (
                        ledges.lo[one] + dx <= ledges.hi[other]
                        and ledges.lo[other] <= ledges.hi[one] + dx
                    ):
                        yield from (Edge(one, other), Edge(other, one))
