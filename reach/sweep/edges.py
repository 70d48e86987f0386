"""From every arrival that a sweep saw to one edge for each pair of nodes, with its timing."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reach.motion.physics import Physics
from reach.space.intervals import Floats, Ints, best_of, union
from reach.space.world import CONTACT, World
from reach.sweep.arrivals import Arrivals
from reach.sweep.ground import Ground

# In choosing between ways, seconds of window beyond this count for nothing.
AMPLE = 0.25
# Bounds memory. An edge whose arrivals fall on both sides of it gets too narrow a window.
MOST_ARRIVALS = 600_000


class Edge(NamedTuple):
    source: int
    target: int
    take_off: float = math.inf  # ticks within which the jump may be pressed
    release: float = math.inf  # and released
    moves: int = 0
    arrivals: Arrivals | None = None  # None for a ride on a mover
    witness: int = 0  # the most forgiving of the arrivals

    @property
    def window(self) -> float:
        return min(self.take_off, self.release)

    @property
    def end(self) -> tuple[float, float]:
        assert self.arrivals, "a ride has no point of arrival"
        spans, at = self.arrivals.spans, self.witness
        return float(spans.lo[at] + spans.hi[at]) / 2, float(spans.y[at])


class EdgeFinder:
    def __init__(self, world: World, physics: Physics, ground: Ground) -> None:
        self._setting = world, physics, ground
        self._waiting: list[Arrivals] = []
        self.edges: list[Edge] = []

    def add(self, arrivals: Arrivals) -> None:
        self._waiting.append(arrivals)
        if sum(len(each.spans) for each in self._waiting) > MOST_ARRIVALS:
            self.gather()

    def gather(self) -> None:
        if self._waiting:
            self.edges += _edges(*self._setting, self._waiting)
            self._waiting = []


def _edges(world: World, physics: Physics, ground: Ground, seen: Sequence[Arrivals]) -> list[Edge]:
    def column(name: str) -> Floats:
        return np.concatenate([getattr(arrivals.spans, name) for arrivals in seen])

    launch = [arrivals.spans.launch.astype(np.int64) for arrivals in seen]
    pairs = list(zip(seen, launch, strict=True))
    source = np.concatenate([a.launches.source[index] for a, index in pairs])
    timed = np.concatenate([a.launches.each(lambda m: m.timed)[index] > 0 for a, index in pairs])
    presses = np.concatenate([a.launches.each(lambda m: len(m.press))[index] for a, index in pairs])
    batch = np.arange(len(seen)).repeat([len(index) for index in launch])
    moves = np.array([arrivals.moves for arrivals in seen])[batch]
    keys, edge = np.unique(source << 32 | column("tag").astype(np.int64), return_inverse=True)
    sources, targets, resolution = keys >> 32, keys & (2**32 - 1), seen[0].resolution

    step = physics.ground.speed * physics.dt
    start_lo = column("start_lo")
    start_hi = np.maximum(start_lo, column("start_hi"))
    gap = resolution.spacing + CONTACT if world.faces.slope.any() else CONTACT
    lo, hi = _longest_run(edge, start_lo, start_hi, gap)
    take_off = (hi - lo) / step
    take_off[_needs_no_aim(world, ground, sources, lo, hi)] = np.inf
    take_off[edge[~timed]] = np.inf

    never = 2.0**30
    release_lo, release_hi = (
        np.minimum(column(name), never) for name in ("release_lo", "release_hi")
    )
    held = release_hi == never
    first, last = _longest_run(edge, release_lo, release_hi, resolution.release)
    release = last - first + 1
    release[edge[held]] = np.inf

    ample = AMPLE * physics.tick_rate
    room = np.minimum((start_hi - start_lo) / step, ample)
    landing = np.minimum((column("hi") - column("lo")) / step, 4)
    off_centre = np.abs((release_lo + release_hi) - (first + last)[edge]) / 2
    merit = np.where(timed, room, ample) + landing - ample / 3 * (moves + presses)
    merit -= np.where(held, 0, ample / 4 + np.where(np.isinf(release[edge]), 0, off_centre))
    best = best_of(edge, merit)
    # Of all the arrivals, only each edge's best is kept.
    kept, witness = [], np.empty(len(best), np.int64)
    for number, (arrivals, first_index) in enumerate(
        zip(seen, np.cumsum([0, *map(len, launch)]), strict=False)
    ):
        own = (batch[best] == number).nonzero()[0]
        kept.append(replace(arrivals, spans=arrivals.spans[best[own] - first_index]))
        witness[own] = np.arange(len(own))
    columns = (sources, targets, take_off, release, moves[best], batch[best], witness)
    return [
        Edge(source, target, take_off, release, moves, kept[batch], witness)
        for source, target, take_off, release, moves, batch, witness in zip(
            *(values.tolist() for values in columns), strict=True
        )
    ]


def _longest_run(edge: Ints, lo: Floats, hi: Floats, gap: float) -> tuple[Floats, Floats]:
    first, lo, hi = union(edge, lo, hi, gap)
    longest = best_of(edge[first], hi - lo)
    return lo[longest], hi[longest]


def _needs_no_aim(world: World, ground: Ground, source: Ints, lo: Floats, hi: Floats) -> Ints:
    """The edges that work from all of their ledge, or from where a wall stops the player."""
    ledges = world.ledges
    edge = (source < len(ledges)).nonzero()[0]
    ledge = source[edge]
    left, right = lo[edge] <= ledges.lo[ledge] + CONTACT, hi[edge] >= ledges.hi[ledge] - CONTACT
    return edge[(left & (right | ground.walled[-1][ledge])) | (right & ground.walled[1][ledge])]
