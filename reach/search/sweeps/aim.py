"""A sweep for one node. It drops what could not get there even in open air, so it can be fine."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reach.motion.physics import Physics
from reach.search.budget import Budget, resolution
from reach.search.columns import Lookup, Numbering
from reach.search.nodes import Nodes
from reach.search.spans.span import Spans
from reach.search.steps.open_air import open_air_range
from reach.search.steps.table import STANDING, motion_table
from reach.search.sweeps.sweep import Sweep
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, expand
from reach.units import CONTACT

LONGEST = 3  # in flights of a full jump, and in its speed: how far each motion is followed


class Attempt(NamedTuple):
    target: int
    sources: tuple[int, ...]
    take_offs: tuple[float, float] = -math.inf, math.inf  # the x at which a flight's first press is


class AimedSweep(Sweep):
    def __init__(
        self, nodes: Nodes, physics: Physics, ticks: float, budget: Budget, attempt: Attempt
    ) -> None:
        super().__init__(nodes, physics, ticks, budget)
        self.add(attempt.sources)
        self._attempt, self._best_case, self._near = attempt, _best_case(physics), list[Spans]()
        x, y = self._resolution.x, self._resolution.y + CONTACT
        left, top, right, bottom = nodes.box_around(attempt.target)
        self._box = left - x, top - y, right + x, bottom + y + physics.step_height
        self._has_arrived = False

    def has_arrived(self) -> bool:
        return self._has_arrived

    def narrowed(self) -> Attempt | None:
        """An attempt of just the flights that missed by no more than a cell, if there are any."""
        if not len(near := Spans.join(self._near)):
            return None
        sources, cell = np.unique(self._scripts.source[near.script]).tolist(), self._resolution.x
        near = near[self._scripts.timed[near.script] > 0].narrow_start()
        first, last = near.start_lo.min(initial=math.inf), near.start_hi.max(initial=-math.inf)
        return Attempt(self._attempt.target, tuple(sources), (first - cell, last + cell))

    def _branch(self, spans: Spans, is_due: bool) -> Spans:
        spans, (first, last) = super()._branch(spans, is_due), self._attempt.take_offs
        presses = self._table.steps.timed[spans.step] * spans.has_changed > 0
        takes_off = presses & (self._scripts.timed[spans.script] == 0)
        return Spans.join([spans[~takes_off], spans[takes_off].clipped(first, last)])

    def _followed(self, spans: Spans) -> Spans:
        target, (left, top, right, bottom) = self._attempt.target, self._box
        self._has_arrived |= any(target in node for _, node in self._flight.arrivals)
        gap = np.maximum(left - spans.hi, spans.lo - right)
        upper, lower = np.minimum(spans.y, spans.y_before), np.maximum(spans.y, spans.y_before)
        self._near.append(spans[(upper <= bottom) & (lower >= top)].clipped(left, right))
        # A wall or an area may give back what has been used up.
        motion = np.where(spans.contacts > 1, STANDING, spans.motion)
        may_arrive = spans.y + self._best_case.depth(motion, spans.vx, gap) <= bottom
        ledge = self._flight.place[spans.face]
        runs_up = ledge == self._scripts.source[spans.script]
        runs_up &= self._table.steps.on_floor[spans.step] == 1
        return spans[np.where(ledge == NONE, may_arrive, runs_up | (ledge == target))]


class BestCase:
    """The best that can come of each motion in open air. It is worked out as motions are met."""

    def __init__(self, physics: Physics) -> None:
        self._physics, self._table = physics, motion_table(physics)
        self._motions = Numbering[int]()
        self._column = Lookup(self._motions.number)
        # By motion: the fastest that it can become, and the least depth after so many ticks.
        self._speeds = np.zeros(0)
        self._depths = np.zeros((LONGEST * resolution(physics, 1).flight, 0))

    def depth(self, motion: Ints, vx: Floats, distance: Floats) -> Floats:
        """The least drop of the feet, from the tick before they get `distance` aside onward."""
        column = self._column(motion)
        if len(self._motions.values) > len(self._speeds):
            self._work_out()
        stride = np.maximum(np.abs(vx), self._speeds[column]) * self._physics.dt
        ticks = (distance / stride).clip(0, len(self._depths) - 1).astype(np.int64)
        return self._depths[ticks, column]

    def _work_out(self) -> None:
        """Fill the tables for the motions that have been met, and all that they lead to."""
        table, steps, physics = self._table, self._table.steps, self._physics
        done, parts, fastest = 0, [], open_air_range(physics).longest_stride / physics.dt
        while len(motion := np.array(self._motions.values[done:], np.int64)):
            situation = table.situation_at_speed(motion, 0, np.full(len(motion), fastest))
            rows, step = expand(table.situations.first[situation], table.situations.end[situation])
            is_endless = steps.vy[step] > LONGEST * physics.jump.speed
            after = self._column(np.where(is_endless, motion[rows], steps.after[step]))
            parts.append(np.stack([rows + done, step, after]))
            done += len(motion)
        column, step, after = np.concatenate(parts, axis=1)
        first, dy = column.searchsorted(np.arange(done)), steps.dy[step]
        speed = np.maximum(steps.speed[step], np.abs(steps.added[step]))
        speed[steps.carry[step] > 1] = fastest  # it multiplies a speed that no motion knows
        depths, speeds = np.zeros((len(self._depths), done)), np.full(done, physics.top_speed)
        for tick in range(1, len(depths)):
            depths[tick] = np.minimum.reduceat(dy + depths[tick - 1, after], first)
            speeds = np.maximum.reduceat(np.maximum(speed, speeds[after]), first)
        np.minimum.accumulate(depths[::-1], out=depths[::-1])
        self._speeds, self._depths = speeds, depths


_best_case = lru_cache(maxsize=4)(BestCase)
