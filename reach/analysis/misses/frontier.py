"""The steps out of what is reached. Each is an estimate until it is measured."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np
from msgspec.structs import replace

from reach.analysis.misses.estimates import TINY, Estimate
from reach.analysis.misses.flights import Flights, MissingStep
from reach.analysis.misses.obstacles import CLEAR, Obstacles
from reach.analysis.misses.places import Places
from reach.analysis.survey import Survey
from reach.motion.physics import Physics
from reach.search.budget import coarsest, growth, resolution
from reach.search.explorers.in_range import InRange
from reach.search.steps.table import FALLING, motion_table
from reach.simulator.player import Input
from reach.space.faces import FIXED

# A step is measured from the sources of its best estimates, and from as many of the nearest.
SOURCES = 3
# Walls and areas carry a flight any distance, so with those more of the nearest are tried.
FAR_SOURCES = 48
# The ticks between changes of input in each finer sweep, and the spans that one may take.
FINER, ALLOWANCE = (3, 1), 500_000
ROUGH_ALLOWANCE = 3_000_000


class Frontier:
    def __init__(
        self, survey: Survey, places: Places, obstacles: Obstacles, steps: Collection[Estimate]
    ) -> None:
        self._survey, self._places, self._obstacles = survey, places, obstacles
        self._standing = survey.reached & survey.nodes.sources | _slow_belts(survey)
        self._rise = places.rise
        self._climb = _highest_step(survey.physics)
        self._flights: Flights | None = None
        self._rough: set[int] = set()
        # The estimates, by the place that they lead to. Both places and estimates come best first.
        self.estimated: dict[int, list[Estimate]] = defaultdict(list)
        self.measured: dict[int, MissingStep | None] = {}
        # Areas and movers that have no node but that a flight gets to, each with its source.
        self.passed: dict[int, int] = {}
        self._steps = sorted(steps, key=lambda step: (step.obstacle, step.length))
        self._estimate()

    def _estimate(self) -> None:
        self.estimated.clear()
        for step in self._steps:
            if step.target not in self.passed and self._origins(step.source):
                self.estimated[step.target].append(step)

    def measure(self, places: Collection[int]) -> None:
        goes_far = self._survey.physics.feels_walls or any(
            zones.pieces for zones in self._survey.nodes.world.areas.values()
        )
        sources = self._estimated_sources(places, SOURCES)
        flights = self._flights
        if not (flights and sources.issubset(flights.sources)):
            # A few more sources add little to a sweep, and may save the next one.
            sources |= self._estimated_sources(list(self.estimated)[:SOURCES], 1)
            for place in places:
                sources.update(self._nearest_sources(place, FAR_SOURCES if goes_far else SOURCES))
            flights = self._sweep(sources, 1, 0)
            if not flights.is_whole:
                flights = self._sweep(sources, coarsest(self._survey.physics), ROUGH_ALLOWANCE)
        found = {}
        for place in (place for place in places if place not in self.passed):
            within = 2 * (self.estimated[place][0].length + self._rise)
            found[place] = self._step(flights, place, within) or self._step(
                flights, place, math.inf
            )
        if goes_far and flights is not self._flights:
            # Estimates ignore walls and areas, so measure every place that the flights come near.
            known = {*found, *self.measured, *self.passed}
            for place in self._places.outlines.keys() - known:
                if (step := self._step(flights, place, self._rise)) and step.obstacle == CLEAR:
                    found[place] = step
        self._flights = flights
        self.measured |= found
        short = (place for place, step in found.items() if step and not step.arrives)
        self._rough.update(short if flights.ticks > 1 else ())

    def refine(self, places: Collection[int]) -> bool:
        """Measure rough steps again, as finely as can be afforded. Says whether there were any."""
        steps = {place: step for place in places if (step := self.measured.get(place))}
        steps = {place: step for place, step in steps.items() if place in self._rough}
        self._rough -= steps.keys()
        sources, physics = {step.origin for step in steps.values()}, self._survey.physics
        for place, step in steps.items():
            # A rough sweep may have missed the flight from another source altogether.
            shorter = sum(
                estimate.length < step.length for estimate in self.estimated.get(place, ())
            )
            sources |= self._estimated_sources([place], min(max(shorter, 1), SOURCES))
        for ticks in FINER if steps else ():
            flights = self._sweep(sources, ticks, ALLOWANCE)
            for place, step in steps.items():
                finer = self._step(flights, place, step.length + self._rise)
                self.measured[place] = steps[place] = min(step, finer or step, key=MissingStep.rank)
            sizes = resolution(physics, ticks), resolution(physics, 1)
            if flights.spans * growth(physics, *sizes) > ALLOWANCE:
                break
        return bool(steps)

    def _estimated_sources(self, places: Collection[int], count: int) -> set[int]:
        steps = (step for place in places for step in self.estimated.get(place, ())[:count])
        return {origin for step in steps for origin in self._origins(step.source)}

    def _origins(self, place: int) -> list[int]:
        """The sources of the flights that leave a place: earlier ones, if it allows no stop."""
        survey, nodes = self._survey, self._survey.nodes
        if place in self.passed:
            return [self.passed[place]]
        is_run_over = place not in self._standing and nodes.is_ledge(place)
        origins = survey.graph.entering[place + nodes.first_visit] if is_run_over else [place]
        return [each for each in origins if each in self._standing]

    def _sweep(self, sources: set[int], ticks: int, allowance: float) -> Flights:
        survey = self._survey
        nodes, physics = survey.nodes, survey.physics
        if short := nodes.short(sources if physics.has_momentum else (), physics.run_up):
            among, entering = self._standing, survey.graph.entering
            more = sources.union(InRange(nodes, physics).with_run_ups(short, among, entering))
            sources, allowance = more, min(allowance * len(more) / len(sources), ROUGH_ALLOWANCE)
        flights = Flights(survey, self._places, self._obstacles, sources, ticks, allowance)
        if fresh := flights.passed.keys() - self.passed.keys() - survey.reached:
            self.passed |= {place: flights.passed[place] for place in fresh}
            self._estimate()
        return flights

    def _step(self, flights: Flights, place: int, within: float) -> MissingStep | None:
        """The best step from the flights to a place.

        It may end at the wall under a ledge, as far down as the body can step up, or in the air
        over the place, as where spikes before it cover its nearest point.
        """
        nodes, places, low = self._survey.nodes, self._places, self._survey.physics.step_height
        outline = places.outline(place)
        parts = [(outline, place not in nodes.marked and place not in places.areas.in_the_air)]
        if nodes.is_ledge(place):
            parts += [(places.walls_under(place, low), True)] if low else []
            # A higher step is a move of its own, which begins once a tick has ended at the wall.
            if self._climb > low:
                parts.append((places.walls_under(place, self._climb, to_grip=True), False))
        steps = (flights.nearest(sides, in_passing, within) for sides, in_passing in parts if sides)
        step = min(filter(None, steps), key=MissingStep.rank, default=None)
        if step and place in places.movers:
            track = replace(outline, owner=np.full(len(outline), FIXED))
            if (to_track := flights.nearest(track, True, TINY)) and to_track.arrives:
                return step._replace(mistimed=nodes.site(places.movers[place], step.needed))
        elif step and not step.arrives:
            within = step.length if step.obstacle == CLEAR else within
            over = (flights.across(*drop, within) for drop in self._obstacles.drops_onto(outline))
            return min(
                [step, *filter(None, over), *self._hurdles(flights, place)], key=MissingStep.rank
            )
        return step

    def _hurdles(self, flights: Flights, place: int) -> Iterator[MissingStep]:
        """The steps up to hazards that are too high to pass over on the way to a place."""
        for estimate in self.estimated.get(place, ())[:SOURCES]:
            if estimate.hurdle:
                top = replace(estimate.hurdle, owner=np.array([FIXED]))
                step = flights.nearest(top, True, estimate.length + self._rise)
                if step and step.obstacle == CLEAR and not step.arrives:
                    yield step._replace(is_to_a_hurdle=True)

    def _nearest_sources(self, place: int, count: int) -> list[int]:
        points = np.concatenate(self._places.outlines[place])
        box = np.concatenate([points.min(0), points.max(0)])
        return self._survey.nodes.nearest(self._standing, box)[:count]


def _slow_belts(survey: Survey) -> set[int]:
    """The reached conveyors that can be outrun, so that a flight may begin anywhere on them."""
    nodes, simulator = survey.nodes, survey.stage.simulator

    def is_slow(belt: int) -> bool:
        left, _, right, _ = nodes.world.ledge_boxes[belt]
        player = simulator.place(*nodes.rest_on(belt, (left + right) / 2))
        return abs(simulator.step(player, Input(), player.held).push) < survey.physics.stride

    return set(filter(is_slow, nodes.stood_on(survey.reached) & nodes.sources & nodes.carrying))


def _highest_step(physics: Physics) -> float:
    """The highest step up that any keys give a player who falls along a wall."""
    table, one = motion_table(physics), np.ones(1, np.int64)
    [falling] = table.situation(FALLING * one, table.with_wall(0 * one, one))
    steps = slice(table.situations.first[falling], table.situations.end[falling])
    return float(table.steps.step_height[steps].max())
