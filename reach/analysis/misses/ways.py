"""The cheapest way to each target, by Dijkstra's algorithm. Only missing steps cost anything.

Costs begin as estimates. The first step of each way is then measured, until no way changes.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from reach.analysis.misses.estimates import TINY, estimate_steps
from reach.analysis.misses.flights import Flights, Step
from reach.analysis.misses.obstacles import CLEAR, WALL, Obstacles, lines
from reach.analysis.misses.passages import Passage
from reach.analysis.misses.places import Places, sides_of
from reach.analysis.survey import Survey
from reach.search.open_air import open_air_range
from reach.space.pieces import Segments
from reach.space.world import CONTACT

# In jump heights: the cost of any missing step, and of each kind of obstacle.
TOLL = 1 / 16
OBSTACLE_COSTS = (0, 8, 8, 8, 1e4)
# A first step is measured from so many sources: more where one flight can lead into another.
SOURCES, CHAINING_SOURCES = 6, 48
MOST_ROUNDS = 4


class Way(NamedTuple):
    """Its first missing step is a measured one, or a passage, or else is yet to be measured."""

    entry: int  # the first place on it that is not reached
    step: Step | None = None
    passage: Passage | None = None
    is_last: bool = True
    is_walled: bool = False

    def then(self, fails: bool, obstacle: int = CLEAR) -> "Way":
        is_last, is_walled = self.is_last and not fails, self.is_walled or obstacle == WALL
        return Way(*self[:3], is_last, is_walled)


class Ways:
    def __init__(self, survey: Survey, targets: Collection[int]) -> None:
        self._survey, self._targets = survey, targets
        self.places = places = Places(survey, targets)
        self._obstacles, flight = Obstacles(survey.nodes.world), open_air_range(survey.physics)
        self._unit = max(flight.rise, survey.nodes.world.body.height)
        self._onward: dict[int, list[tuple[int, float, int]]] = defaultdict(list)
        self._entries: dict[int, list[tuple[float, int, float, int]]] = defaultdict(list)
        self._measured: dict[int, Step | None] = {}
        steps = estimate_steps(places, self._obstacles, flight)
        columns = steps.source, steps.target, steps.length, steps.obstacle
        for source, target, length, obstacle in zip(*(c.tolist() for c in columns), strict=True):
            if source in places.reached:
                self._entries[target].append(
                    (self._cost(length, obstacle), source, length, obstacle)
                )
            else:
                self._onward[source].append((target, length, obstacle))
        self._sources = np.array(sorted(survey.reached & survey.nodes.sources), np.int64)
        self._boxes = survey.nodes.start_boxes(self._sources.tolist())

    def estimated(self) -> dict[int, Way]:
        """To every place."""
        return self._search(0.0)

    def measured(self, ways: dict[int, Way], targets: Collection[int]) -> dict[int, Way]:
        """Better ways than the estimated ones. A target to which none can be measured has none."""
        for rounds_left in reversed(range(MOST_ROUNDS)):
            entries = {ways[target].entry for target in targets if target in ways}
            entries = {e for e in entries if e not in self._measured} - self.places.reached
            if not entries:
                break
            self._measure(entries)
            # An estimate has to be clearly better than a measurement to be worth another sweep.
            ways = self._search(self._unit / 8 if rounds_left else math.inf)
        return ways

    def _cost(self, length: float, obstacle: int = CLEAR) -> float:
        return length + self._unit * (TOLL + OBSTACLE_COSTS[obstacle])

    def _search(self, doubt: float) -> dict[int, Way]:
        places, ways = self.places, dict[int, Way]()
        queue: list[tuple[float, int, int, Way]] = []
        costs, order = dict.fromkeys(places.reached, -math.inf), iter(range(2**62))

        def offer(cost: float, place: int, way: Way) -> None:
            if cost < costs.get(place, math.inf):
                costs[place] = cost
                heapq.heappush(queue, (cost, next(order), place, way))

        def squeeze(cost: float, mouth: int, way: Way) -> None:
            body = self._survey.nodes.world.body
            for end, passage in places.passages.get(mouth, ()):
                # To lose a share of the body counts as much as to gain that share of a jump.
                share = passage.lack / (body.width if passage.is_shaft else body.height)
                is_first = way.entry == mouth and not way.passage and _arrives(way.step)
                onward = way._replace(passage=passage) if is_first else way.then(True)
                offer(cost + self._cost(share * self._unit), end, onward)

        for mouth in sorted(places.reached.intersection(places.passages)):
            squeeze(0.0, mouth, Way(mouth))
        for cost, way in self._first_steps(doubt):
            offer(cost, way.entry, way)
        while queue:
            cost, _, place, way = heapq.heappop(queue)
            if place in ways:
                continue
            ways[place] = way
            squeeze(cost, place, way)
            if way.entry == place and place in self._mouths and way.step and _arrives(way.step):
                continue  # a mouth in the air is nothing to jump from
            for other in places.onward[place]:
                offer(cost, other, way)
            for other, length, obstacle in self._onward.get(place, ()):
                if other not in ways:
                    fails = length > TINY or obstacle != CLEAR
                    offer(cost + self._cost(length, obstacle), other, way.then(fails, obstacle))
        return ways

    @property
    def _mouths(self) -> Collection[int]:
        return self.places.passages

    def _first_steps(self, doubt: float) -> Iterator[tuple[float, Way]]:
        for place, step in self._measured.items():
            if step and not (place in self.places.areas and _arrives(step)):
                cost = self._cost(step.length, step.obstacle)
                yield cost, Way(place, step, is_walled=step.obstacle == WALL)
        for place, entries in self._entries.items():
            if place not in self._measured:
                cost, _, _, obstacle = min(entries)
                yield cost + doubt, Way(place, is_walled=obstacle == WALL)

    def _measure(self, entries: set[int]) -> None:
        world, physics = self._survey.nodes.world, self._survey.physics
        chains = bool(physics.feels_walls or world.areas)
        sources, windows = set[int](), {}
        for place in entries:
            nearest = sorted(self._entries[place])[:SOURCES]
            windows[place] = 2 * nearest[0][2] + 2 * self._unit
            sources.update(source for _, source, _, _ in nearest)
            sources.update(self._nearest_sources(place, CHAINING_SOURCES if chains else 1))
        flights = Flights(self._survey, self._obstacles, sources)
        for place in self.places.outlines if chains else entries:
            if place not in self._measured:
                is_floor = self._survey.nodes.is_ledge(place) or place in self._mouths
                is_floor |= place in self.places.areas
                step = flights.nearest(
                    self._outline(place), is_floor, windows.get(place, self._unit)
                )
                if place in entries and not step:
                    step = flights.nearest(self._outline(place), is_floor, math.inf)
                if place in entries or (step and step.obstacle == CLEAR):
                    self._measured[place] = step

    def _nearest_sources(self, place: int, count: int) -> list[int]:
        x, y = self.places.outlines[place][0][0]
        left, top, right, bottom = self._boxes.T
        away = np.hypot(x - np.clip(x, left, right), (y - np.clip(y, top, bottom)) / 2)
        nearest: list[int] = self._sources[away.argsort(kind="stable")[:count]].tolist()
        return nearest

    def _outline(self, place: int) -> Segments:
        """A wall below a ledge's end belongs to it, as far down as the body can step up."""
        outline = sides_of((place, line) for line in self.places.outlines[place])
        world, climb = self._survey.nodes.world, self._survey.physics.step_height
        if not (climb and self._survey.nodes.is_ledge(place)):
            return outline
        x, y = np.array([[outline.x0[0], outline.x1[-1]], [outline.y0[0], outline.y1[-1]]])
        is_wall = world.solids.contain(x + CONTACT * np.array([1, -1]), y + climb)
        return Segments.join([outline, lines(x, y, x, y + climb)[is_wall]])


def _arrives(step: Step | None) -> bool:
    return not step or (step.length <= TINY and step.obstacle == CLEAR)
