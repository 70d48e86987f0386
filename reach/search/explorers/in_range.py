"""Which sources a flight to some nodes might begin at."""

from collections import deque
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from reach.motion.physics import Physics
from reach.search.nodes import Nodes
from reach.search.steps.open_air import DEEP, Range, is_like_open_air, open_air_range
from reach.space.faces import FLOORS
from reach.space.intervals import Floats, Mask, subtract, union
from reach.space.pieces import Segments
from reach.units import CONTACT

PAIRS_AT_ONCE = 500_000
LONG_FALLS = 3, 6, 12, 24  # in jump heights; the longer a fall, the less it can dodge at its end
# Roofs are looked for only where that may spare so many sources, and where a fall is faster than so
# many pixels a tick.
WORTH_SPARING, STEEP = 100, 2


class InRange:
    def __init__(self, nodes: Nodes, physics: Physics) -> None:
        self._nodes, self._physics = nodes, physics
        self._last: tuple[object, list[int]] = None, []  # a long sweep asks the same many times

    def possible(self, among: Collection[int], wanted: Collection[int]) -> list[int]:
        """The `sources` in range; or all, in a level where flights may outdo those in open air."""
        is_open = is_like_open_air(self._nodes.world, self._physics)
        return self.sources(among, wanted) if is_open else sorted(among)

    def sources(self, among: Collection[int], wanted: Collection[int]) -> list[int]:
        """The sources in range in open air or over timed movers, the shortest fall first."""
        if (asked := (set(among), set(wanted))) != self._last[0]:
            self._last = asked, self._sources(among, wanted)
        return self._last[1]

    def with_run_ups(
        self, last: Collection[int], among: set[int], entering: Sequence[Collection[int]]
    ) -> list[int]:
        """The `last` sources and those before them, until floors add up to a run to top speed."""
        lacking, waiting = dict.fromkeys(last, self._physics.run_up), deque(last)
        lengths = self._nodes.lengths
        while waiting:
            ledge = waiting.popleft()
            for source in among.intersection(entering[ledge] if lacking[ledge] > 0 else ()):
                if (rest := lacking[ledge] - lengths[source]) > lacking.get(source, -np.inf):
                    lacking[source] = rest
                    waiting.append(source)
        return sorted(lacking)

    def _sources(self, among: Collection[int], wanted: Collection[int]) -> list[int]:
        if not (among and wanted):
            return []
        ordered = np.array(sorted(among), np.int64)
        starts, targets = self._nodes.start_boxes[ordered], self._nodes.boxes(wanted)
        targets = self._with_movers(targets, flight := open_air_range(self._physics))
        longest = np.full(len(targets), np.inf)
        falls = self._falls(starts, targets, flight, longest)
        for depth in LONG_FALLS if self._falls_steeply else ():
            fall = depth * self._physics.jump.height + self._margin
            if np.count_nonzero((fall < falls) & (falls < np.inf)) < WORTH_SPARING:
                break
            flight = open_air_range(self._physics, depth)
            rows = (longest == np.inf).nonzero()[0]
            longest[rows[~self._is_open(targets[rows], flight, (1 - DEEP) * fall)]] = fall
            some = (falls < np.inf).nonzero()[0]
            falls[some] = self._falls(starts[some], targets, flight, longest)
        nearest: list[int] = ordered[falls.argsort(kind="stable")].tolist()
        return nearest[: np.count_nonzero(falls < np.inf)]

    def _with_movers(self, targets: Floats, flight: Range) -> Floats:
        """The targets' boxes, and each timed mover's track from which a flight might get to one."""
        tracks, fresh = np.reshape([*self._nodes.world.tracks.values()], (-1, 4)), targets
        while len(tracks) and len(fresh):
            is_near = self._falls(tracks, fresh, flight, np.full(len(fresh), np.inf)) < np.inf
            tracks, fresh = tracks[~is_near], tracks[is_near]
            targets = np.concatenate([targets, fresh])
        return targets

    def _falls(self, starts: Floats, targets: Floats, flight: Range, longest: Floats) -> Floats:
        """For each start, the least fall to a target in range, or inf. `longest` is by target."""
        margin, falls = self._margin, np.zeros(len(starts))
        size = max(1, PAIRS_AT_ONCE // max(1, len(targets)))
        for first in range(0, len(starts), size):
            left, top, right, bottom = starts[first : first + size].T[:, :, None]
            depth, fall = targets[:, 3] - top + margin, targets[:, 1] - bottom
            apart = np.maximum(targets[:, 0] - right, left - targets[:, 2]) - margin
            covered = (
                (depth >= -flight.rise) & (apart <= flight.distance(depth)) & (fall <= longest)
            )
            falls[first : first + size] = fall.min(axis=1, where=covered, initial=np.inf)
        return falls

    @cached_property
    def _margin(self) -> float:
        physics, stride = self._physics, open_air_range(self._physics).longest_stride
        return physics.step_height + 2 * stride + physics.jump.height / 16

    @property
    def _falls_steeply(self) -> bool:
        """Whether a roof ends a fall. With momentum, movers or forms, a flight may go on."""
        physics, nodes = self._physics, self._nodes
        goes_on = physics.has_momentum or nodes.decks or len(nodes.world.forms) > 1
        return not goes_on and STEEP < open_air_range(physics).drop < np.inf

    def _is_open(self, targets: Floats, flight: Range, height: float) -> Mask:
        """Whether a long fall gets past what lies up to `height` over each box, traced backward."""
        world = self._nodes.world
        faces, stride, drop = world.faces, flight.stride + CONTACT, flight.drop
        left, top, right, bottom = targets.T
        spread = stride * np.ceil((bottom - top) / drop)
        target, lo, hi = np.arange(len(targets)), left - spread, right + spread
        for tick in range(int((height - self._margin) / drop)):
            y, layer = top[target] - tick * drop, np.full(len(target), FLOORS)
            rows, face = world.face_grid.within(lo, hi, y - drop, np.full(len(y), drop), layer)
            above = y[rows] - faces.y0[face]
            crosses = (faces.slope[face] == 0) & (above > CONTACT) & (above <= drop + CONTACT)
            # The tick's move aside may come before a floor or after it, so its rims are passed.
            rims = faces.lo[face] + stride, faces.hi[face] - stride
            crosses &= rims[0] < rims[1]
            line, _, entry, exit_ = world.solids.clip(Segments(lo, y, hi, y, target))
            cut_lo = np.append(rims[0][crosses], lo[line] + entry + CONTACT)
            cut_hi = np.append(rims[1][crosses], lo[line] + exit_ - CONTACT)
            rows, lo, hi = subtract(lo, hi, np.append(rows[crosses], line), cut_lo, cut_hi)
            first, lo, hi = union(target[rows], lo - stride, hi + stride)
            target = target[rows[first]]
        return np.bincount(target, minlength=len(targets)) > 0
