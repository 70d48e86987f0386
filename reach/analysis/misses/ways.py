"""The cheapest way to each target, by Dijkstra's algorithm. Only missing steps cost anything."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from reach.analysis.misses.estimates import Estimate, estimate_steps
from reach.analysis.misses.flights import MissingStep
from reach.analysis.misses.frontier import Frontier
from reach.analysis.misses.obstacles import CLEAR, WALL, Obstacles
from reach.analysis.misses.passages import Passage
from reach.analysis.misses.places import Places
from reach.analysis.misses.terrain import Terrain
from reach.analysis.survey import Survey

# In jump heights: what is added to a step's shortfall, by the obstacle in its way.
OBSTACLE_COSTS = (1 / 32, 8, 8, 8, 8, 1e4)
# In jump heights: how much cheaper than a measured step an estimate has to be, to be measured too.
WORTH_MEASURING = 1 / 16
MOST_ROUNDS = 4


class Way(NamedTuple):
    """A way to a place. Its first missing step is its `passage`, or else the step to `entry`."""

    entry: int  # the first place on it that is not reached, or the ledge at a passage's mouth
    passage: Passage | None = None
    is_last: bool = True
    is_walled: bool = False

    def then(self, fails: bool, obstacle: int = CLEAR) -> "Way":
        is_last, is_walled = self.is_last and not fails, self.is_walled or obstacle == WALL
        return Way(self.entry, self.passage, is_last, is_walled)


class Ways:
    def __init__(self, survey: Survey, terrain: Terrain, targets: Collection[int]) -> None:
        self._survey, self._targets = survey, targets
        self._stood_on = survey.nodes.stood_on(survey.reached)
        self.places = places = Places(survey, terrain, targets)
        obstacles, self._rise = Obstacles(survey.nodes.world), places.rise
        steps = estimate_steps(places, obstacles, survey.physics)
        self._frontier = Frontier(survey, places, obstacles, steps)
        self._leaving: dict[int, list[Estimate]] = defaultdict(list)
        for step in steps:
            self._leaving[step.source].append(step)
        self.to = self._search(0.0)  # the way to each target, and to each cheaper place

    def measure(self, targets: Collection[int]) -> None:
        """Measure the first steps of the ways to targets, and plan again, until none is left."""
        frontier = self._frontier

        def entries() -> set[int]:
            return {self.to[each].entry for each in targets if each in self.to} - self._stood_on

        rounds_left = MOST_ROUNDS
        while True:
            passed = len(frontier.passed)
            if unmeasured := entries() - frontier.measured.keys():
                frontier.measure(unmeasured)
                rounds_left -= 1
            elif frontier.refine(entries()):
                rounds_left = 0
            else:
                return
            # What is newly passed brings new steps, which have to be measured too.
            rounds_left = max(rounds_left, 0) + (len(frontier.passed) > passed)
            self.to = self._search(WORTH_MEASURING * self._rise if rounds_left else math.inf)

    def first_step(self, way: Way) -> MissingStep | None:
        return self._frontier.measured.get(way.entry)

    def _search(self, doubt: float) -> dict[int, Way]:
        ways, left, order = dict[int, Way](), set(self._targets), itertools.count()
        costs = dict.fromkeys([*self._survey.reached, *self._frontier.passed], -math.inf)
        queue: list[tuple[float, int, int, Way]] = []

        def offer(cost: float, place: int, way: Way) -> None:
            if cost < costs.get(place, math.inf):
                costs[place] = cost
                heapq.heappush(queue, (cost, next(order), place, way))

        for first in self._first_steps(doubt):
            offer(*first)
        while queue and left:
            cost, _, place, way = heapq.heappop(queue)
            if place in ways:
                continue
            ways[place] = way
            left.discard(place)
            for other in self.places.onward[place]:
                offer(cost, other, way)
            for more, end, onward in self._through_passages(place, way):
                offer(cost + more, end, onward)
            for _, other, length, obstacle, fails, _ in self._leaving.get(place, ()):
                if cost + length < costs.get(other, math.inf):
                    offer(cost + self._cost(length, obstacle), other, way.then(fails, obstacle))
        return ways

    def _first_steps(self, doubt: float) -> Iterator[tuple[float, int, Way]]:
        for ledge in sorted(self._stood_on.intersection(self.places.passages)):
            yield from self._through_passages(ledge, Way(ledge))
        measured = self._frontier.measured
        for place, step in measured.items():
            if step:
                way = Way(place, is_walled=step.obstacle == WALL)
                yield self._cost(step.length, step.obstacle), place, way
        for place, (best, *_) in self._frontier.estimated.items():
            if place not in measured:
                way = Way(place, is_walled=best.obstacle == WALL)
                yield self._cost(best.length + doubt, best.obstacle), place, way

    def _through_passages(self, mouth: int, way: Way) -> Iterator[tuple[float, int, Way]]:
        """Yield the cost, far end and way for each passage from a mouth.

        To lack a share of the body's size costs as much as to lack that share of a jump.
        """
        for end, passage in self.places.passages.get(mouth, ()):
            step = self.first_step(way)
            is_first = way.entry == mouth and (not step or step.arrives)
            share = passage.lack / passage.size
            climb = max(0, passage.climb - self._rise)
            onward = Way(mouth, passage, not climb) if is_first else way.then(True)
            yield self._cost(share * self._rise + climb), end, onward

    def _cost(self, length: float, obstacle: int = CLEAR) -> float:
        """The cost of a missing step. One vast step is less likely meant than several small."""
        length += self._rise * OBSTACLE_COSTS[obstacle]
        return length + length**2 / (2 * self._rise)
