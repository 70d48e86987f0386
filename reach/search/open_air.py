"""How far the rules can carry a player with nothing in the way, found by trying them."""

from functools import lru_cache

import numpy as np
from msgspec import Struct

from reach.motion.physics import Physics
from reach.search.budget import coarsest, resolution
from reach.search.seen import cells
from reach.search.table import NO_EVENT, STANDING, motion_table
from reach.space.intervals import Floats, best_of, expand, order_of

DEPTH = 3  # in jump heights: how far below the take-off flights are followed, unless it is said
DEEP = 1 / 3  # the share of that depth from which on `stride` and `drop` are measured


class Range(Struct, frozen=True, eq=False):
    depths: Floats  # below the take-off, ascending from the highest point
    distances: Floats  # the furthest that the feet get while no deeper than each
    # Of a tick deep in a fall: the most that it goes aside, and the least that it goes down.
    stride: float
    drop: float

    @property
    def rise(self) -> float:
        return -float(self.depths[0])

    def distance(self, depth: Floats) -> Floats:
        """Past the deepest that was tried, flights are taken to go straight on."""
        slope = (self.distances[-1] - np.interp(0, self.depths, self.distances)) / self.depths[-1]
        further = np.maximum(depth - self.depths[-1], 0) * slope
        return np.asarray(np.interp(depth, self.depths, self.distances) + further)


@lru_cache(maxsize=16)
def open_air_range(physics: Physics, depth: int = DEPTH) -> Range:
    """Of a player who leaves the end of a floor at full speed. It is good to about a tick."""
    table, size = motion_table(physics), resolution(physics, max(1, coarsest(physics) // 2))
    steps, dt = table.steps, physics.dt
    motion, keys, phase = np.array([STANDING]), np.zeros(1, np.int64), np.zeros(1, np.int64)
    x, y, vx = np.zeros(1), np.zeros(1), np.array([physics.ground.speed])
    flown, contacts, stride, drop = [np.zeros((2, 1))], 1, 0.0, np.inf
    while len(motion) and len(flown) < 100 * size.flight:
        felt = np.full(len(motion), contacts)
        felt = table.feel_speed(motion, felt, vx) if physics.feels_speed else felt
        situation = table.situation(motion, felt)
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
        flown.append(np.stack([y, x]))
        # Of the players in one state at about one height, the furthest and the highest go on.
        cell = cells(steps.kind[step], steps.vy[step] // size.vy, y // size.y)
        kept = np.array([*{*best_of(cell, x + vx * dt).tolist(), *best_of(cell, -y).tolist()}])
        kept = kept[(y[kept] < depth * physics.jump.height) & (steps.stick_hi[step[kept]] >= 0)]
        rows, step, x, y, contacts = rows[kept], step[kept], x[kept], y[kept], 0
        keys, phase = keys[rows] & ~steps.up[step] | steps.down[step], now[rows]
        motion, vx = steps.after[step], vx[kept] * steps.carry[step]
    y, x = np.concatenate(flown, axis=1)
    order = order_of(y)
    return Range(y[order], np.maximum.accumulate(x[order]), stride, drop)
