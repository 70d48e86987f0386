"""How far the rules can carry a player with nothing in the way, found by trying them."""

from functools import lru_cache

import numpy as np
from msgspec import Struct

from reach.motion.physics import Physics
from reach.search.budget import coarsest, resolution
from reach.search.seen import cells
from reach.search.steps.table import NO_EVENT, STANDING, motion_table
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, best_of, expand, order_of
from reach.space.world import World
from reach.units import EPSILON

DEPTH = 3  # in jump heights: how far below the take-off flights are followed, unless it is said
DEEP = 1 / 3  # the share of that depth from which on `stride` and `drop` are measured
LONGEST = 100  # in flights of a full jump: how long a flight is followed at most
TIE = 1e-4  # the weight of height against distance, or the reverse, where it only settles a tie


class Range(Struct, frozen=True, eq=False):
    depths: Floats  # below the take-off, ascending from the highest point
    distances: Floats  # the furthest that the feet get while no deeper than each
    longest_stride: float  # of any tick
    # Of a tick deep in a fall: the most that it goes aside, and the least that it goes down.
    stride: float
    drop: float

    @property
    def rise(self) -> float:
        return -float(self.depths[0])

    def distance(self, depth: Floats) -> Floats:
        """The furthest aside at each depth. Below those tried, flights go straight on."""
        gained = self.distances[-1] - np.interp(0, self.depths, self.distances)
        slope = gained / max(self.depths[-1], EPSILON)
        further = np.maximum(depth - self.depths[-1], 0) * slope
        return np.asarray(np.interp(depth, self.depths, self.distances) + further)


@lru_cache(maxsize=16)
def open_air_range(physics: Physics, depth: int = DEPTH) -> Range:
    """How far a player gets from the end of a floor, after any run-up, to within a few ticks."""
    table, size = motion_table(physics), resolution(physics, max(1, coarsest(physics) // 2))
    steps, dt = table.steps, physics.dt
    motion, vx = _run_ups(physics, LONGEST * size.flight)
    keys, phase, x, y = 0 * motion, 0 * motion, 0 * vx, 0 * vx
    flown, contacts, longest, stride, drop = [np.zeros((2, 1))], 1, 0.0, 0.0, np.inf
    while len(motion) and len(flown) < LONGEST * size.flight:
        situation = table.situation_at_speed(motion, contacts, vx)
        first, now = table.steady(situation, keys), table.situations.phase[situation]
        chooses = (table.event(phase, now) != NO_EVENT) | (
            len(flown) % size.ticks == 1 % size.ticks
        )
        end = np.where(chooses, table.situations.end[situation], first + 1)
        rows, step = expand(np.where(chooses, table.situations.first[situation], first), end)
        vx = table.steered(step, vx[rows]) * (1 - steps.is_direct[step])
        dx, dy = vx * dt + steps.most[step], steps.dy[step]
        x, y, is_deep = x[rows] + dx, y[rows] + dy, y[rows] > DEEP * depth * physics.jump.height
        stride, drop = dx[is_deep].max(initial=stride), dy[is_deep].min(initial=drop)
        longest = dx.max(initial=longest)
        flown.append(np.stack([y, x]))
        # Of the players in one state at about one height, the furthest and the highest go on.
        # Speeds are told apart to a tick, or else a slower one displaces the best again and again.
        cell = cells(steps.kind[step], steps.vy[step] * size.ticks // size.vy, y // size.y)
        ahead = x + vx * dt * size.flight / 2
        furthest, highest = best_of(cell, ahead - TIE * y), best_of(cell, TIE * ahead - y)
        kept = np.array([*{*furthest.tolist(), *highest.tolist()}])
        kept = kept[(y[kept] < depth * physics.jump.height) & (steps.stick_hi[step[kept]] >= 0)]
        rows, step, x, y, contacts = rows[kept], step[kept], x[kept], y[kept], 0
        keys, phase = keys[rows] & ~steps.up[step] | steps.down[step], now[rows]
        motion, vx = steps.after[step], vx[kept] * steps.carry[step]
    y, x = np.concatenate(flown, axis=1)
    order = order_of(y)
    return Range(y[order], np.maximum.accumulate(x[order]), longest, stride, drop)


def _run_ups(physics: Physics, most_ticks: int) -> tuple[Ints, Floats]:
    """The motions and speeds with which a floor is left: after a run, or a move along the floor."""
    table, steps = motion_table(physics), motion_table(physics).steps
    motion, vx, contacts = np.array([STANDING]), np.array([physics.ground.speed]), 1
    ends = [(motion, vx)]
    while len(motion) and len(ends) < most_ticks:
        situation = table.situation_at_speed(motion, contacts, vx)
        rows, step = expand(table.situations.first[situation], table.situations.end[situation])
        # With room enough, the stick gives all its speed.
        vx = np.maximum(table.steered(step, vx[rows]), steps.speed[step]) * steps.carry[step]
        motion, contacts = steps.after[step], 0
        is_level, lands = steps.dy[step] >= 0, steps.layer[step] != NONE
        ends.append((table.landed(motion[is_level & lands]), vx[is_level & lands]))
        motion, vx = _fastest(motion[is_level & ~lands], vx[is_level & ~lands])
    return _fastest(*map(np.concatenate, zip(*ends, strict=True)))


def _fastest(motion: Ints, vx: Floats) -> tuple[Ints, Floats]:
    rows = best_of(motion, vx)
    return motion[rows], vx[rows]


def is_like_open_air(world: World, physics: Physics) -> bool:
    """Whether no wall, area or steep face can carry a flight further."""
    return not (physics.feels_walls or world.areas or world.faces.steep.any())
