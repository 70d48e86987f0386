"""Spans on ledges. Without momentum the whole ledge is one span; with it, run-ups are swept."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from reach.motion.physics import Physics
from reach.space.intervals import Floats, Ints, Mask, expand
from reach.space.ledges import MARGIN
from reach.space.world import CONTACT, World
from reach.sweep.collide import NO_WALL, levelled, wall_ahead
from reach.sweep.flight import steer
from reach.sweep.spans import Spans


class Ground:
    """A span on the ground holds any face of its ledge in `at`, and its `y` means nothing."""

    def __init__(self, world: World, physics: Physics) -> None:
        self._world, self._physics = world, physics
        self.walled = {side: self._is_walled(side) for side in (1, -1)}

    def resting_on(self, ledge: Ints) -> Spans:
        ledges = self._world.ledges
        face = ledges.end_face(ledge, -1)
        spans = Spans.at_rest(ledges.lo[ledge], ledges.hi[ledge], self._world.faces.y0[face])
        return spans.but(at=face)

    def ledge(self, spans: Spans) -> Ints:
        return self._world.ledges.of_face[spans.at.astype(np.int64)]

    def run(self, spans: Spans, trace: bool = False) -> Iterator[tuple[Spans, Spans]]:
        """As `Flight.fly`, with the stick held. The first spans yielded are the given ones."""
        yield spans, spans.but(age=0, tag=np.arange(len(spans)))
        if not self._physics.has_momentum:
            return
        grip, ledges = self._physics.ground, self._world.ledges
        at_rest = spans.vx == 0
        spans = Spans.join(
            [
                *(spans.but(stick=side) for side in (-1, 1)),
                *(self._exact_run_up(spans[at_rest], side) for side in (-1, 1)),
                spans[~at_rest].but(stick=0),
            ]
        )
        for tick in range(math.ceil(grip.speed / grip.accelerate + grip.speed / grip.brake) + 1):
            before = spans
            if trace:
                spans.restart().tag = np.arange(len(spans))
            vx = steer(grip, spans.vx, spans.stick)
            dx, ledge = vx * self._physics.dt, self.ledge(spans)
            spans = spans.but(vx=vx, lo=spans.lo + dx, hi=spans.hi + dx, age=tick + 1)
            spans.travel_lo += dx
            spans.travel_hi += dx
            spans = spans.clipped(ledges.lo[ledge], ledges.hi[ledge]).narrow_start()
            yield before, spans
            spans = spans[spans.vx != 0]
            spans.stick = np.sign(spans.stick)
            if not len(spans):
                return

    def footing(self, spans: Spans, spacing: float) -> Spans:
        """The same stances, face by face and each at its true height."""
        faces, ledges, ledge = self._world.faces, self._world.ledges, self.ledge(spans)
        index, position = expand(ledges.start[ledge], ledges.start[ledge + 1])
        face = ledges.faces[position]
        parts = spans[index].but(at=face, y=faces.y0[face], y_before=faces.y0[face])
        return levelled(self._world, parts.clipped(faces.x0[face], faces.x1[face]), spacing)

    def clear_of_junctions(self, landed: Spans) -> Spans:
        """Where a ledge runs into another, a landing on the very joint may be on either."""
        lo, hi = self._own_stretch
        ledge = self.ledge(landed)
        return landed.clipped(lo[ledge], hi[ledge])

    @cached_property
    def _own_stretch(self) -> tuple[Floats, Floats]:
        ledges, every = self._world.ledges, np.arange(len(self._world.ledges))
        onward = (ledges.onward[side][ledges.end_face(every, side)] for side in (-1, 1))
        left, right = ((face >= 0) & self._world.faces.safe[face] for face in onward)
        return np.where(left, ledges.lo + CONTACT, -np.inf), np.where(
            right, ledges.hi - CONTACT, np.inf
        )

    def can_stop(self, landed: Spans) -> tuple[Floats, Floats]:
        """For each landing, the x between which braking ends on the ledge."""
        ledges, ledge, brake = self._world.ledges, self.ledge(landed), self._physics.ground.brake
        speed = np.abs(landed.vx)
        ticks = np.floor(speed / brake)
        skid = (speed - brake * (ticks + 1) / 2) * ticks * self._physics.dt + CONTACT * (ticks > 0)
        left = np.where((landed.vx < 0) & ~self.walled[-1][ledge], ledges.lo[ledge] + skid, -np.inf)
        right = np.where((landed.vx > 0) & ~self.walled[1][ledge], ledges.hi[ledge] - skid, np.inf)
        return left, right

    def worth_following(self, landed: Spans) -> Spans:
        """The landings that stopping and starting again cannot stand in for."""
        landed = landed[landed.vx != 0]
        grip, dt = self._physics.ground, self._physics.dt
        ledges, ledge = self._world.ledges, self.ledge(landed)
        speed = np.abs(landed.vx)
        run_up = np.where(
            speed > grip.speed, np.inf, speed * dt * (speed / grip.accelerate + 1) / 2
        )
        left, right = self.can_stop(landed)
        lo = np.where(landed.vx > 0, ledges.lo[ledge] + run_up, left)
        hi = np.where(landed.vx > 0, right, ledges.hi[ledge] - run_up)
        ordinary = (lo <= hi).nonzero()[0]
        return landed.without(ordinary, lo[ordinary], hi[ordinary])

    def step_off(self, spans: Spans, side: int, stick: int) -> Spans:
        """Spans placed so that one level tick takes them where walking past the end does."""
        world, faces, dt = self._world, self._world.faces, self._physics.dt
        spans = spans[~self.walled[side][self.ledge(spans)]]
        spans = spans.but(vx=steer(self._physics.ground, spans.vx, stick), lock=1)
        spans = spans[side * spans.vx > 0]
        end = world.ledges.end_face(self.ledge(spans), side)
        onward = world.ledges.onward[side][end]
        goes_on = onward >= 0
        far_x, far_y, limit = (
            (faces.x1, faces.y1, faces.hi) if side > 0 else (faces.x0, faces.y0, faces.lo)
        )
        near = limit[end] + side * 4 * MARGIN
        far = np.where(goes_on, far_x[onward], side * np.inf)
        dx = spans.vx * dt
        spans.y, spans.at = far_y[end], onward
        spans = spans.clipped(np.minimum(near, far) - dx, np.maximum(near, far) - dx)
        onward = spans.at.astype(np.int64)
        sloped = ((onward >= 0) & (faces.slope[onward] != 0)).nonzero()[0]
        spans.lo[sloped] = spans.hi[sloped] = x = (spans.lo[sloped] + spans.hi[sloped]) / 2
        spans.y[sloped] = faces.y_at(onward[sloped], x + spans.vx[sloped] * dt)
        return spans

    def _exact_run_up(self, spans: Spans, side: int) -> Spans:
        """Ease into the run on a short ledge, so that its last tick ends at the very edge."""
        grip, dt = self._physics.ground, self._physics.dt
        room = np.maximum(spans.hi - spans.lo - CONTACT, 0) / dt
        ticks = np.floor((np.sqrt(1 + 8 * room / grip.accelerate) - 1) / 2)
        first_speed = room / (ticks + 1) - grip.accelerate * ticks / 2
        short = (first_speed > 0) & (first_speed + grip.accelerate * ticks < grip.speed)
        return spans.but(stick=side * first_speed / grip.speed)[short]

    def _is_walled(self, side: int) -> Mask:
        """Whether a wall too high to step onto ends each ledge."""
        world, faces = self._world, self._world.faces
        end = world.ledges.end_face(np.arange(len(world.ledges)), side)
        x, y = (faces.x1[end], faces.y1[end]) if side > 0 else (faces.x0[end], faces.y0[end])
        # A wall a body's width past the edge leaves a shaft, and whoever runs into it falls.
        holds = (faces.lo[end] < x) & (x < faces.hi[end])
        walled: Mask = holds & (world.ledges.onward[side][end] < 0)
        for lift in {0.0, self._physics.step_height}:
            walled &= wall_ahead(world, x, y - lift, x, np.full(len(x), side))[1] != NO_WALL
        return walled
