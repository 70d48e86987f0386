"""Flying spans tick by tick: the simulator's tick, for every input at once."""

from collections.abc import Iterator

import numpy as np

from reach.motion.arc import EPSILON
from reach.motion.physics import END_SPEED_SHARE, Grip, Physics
from reach.space.faces import CEILINGS, FLOORS, SOLID_FLOORS
from reach.space.intervals import Floats, Ints, Mask, fingerprint
from reach.space.ledges import MARGIN
from reach.space.world import DEADLY, World
from reach.sweep.collide import levelled, move_x, move_y
from reach.sweep.launches import Launches
from reach.sweep.resolution import LONG_FALL, NEVER, Resolution
from reach.sweep.spans import AIRBORNE, DEAD, FINISHED, HANDED_OVER, Spans
from reach.sweep.thinning import thin

MERGE_EVERY = 3


def steer(grip: Grip, vx: Floats, stick: Floats | int) -> Floats:
    rate = np.where(
        stick == 0, grip.decelerate, np.where(stick * vx < 0, grip.turn, grip.accelerate)
    )
    return np.minimum(np.maximum(stick * grip.speed, vx - rate), vx + rate)


class Flight:
    """The airborne launches of one generation."""

    def __init__(
        self, world: World, physics: Physics, resolution: Resolution, launches: Launches
    ) -> None:
        self._world, self._physics, self._resolution = world, physics, resolution
        each = launches.each

        def by_release(phase: int) -> Floats:
            held = each(lambda mode: mode.arc.gravities(False)[phase])
            return np.column_stack([held, each(lambda m: m.arc.gravities(True)[phase])]).ravel()

        self._rise, self._fall = by_release(0), by_release(1)
        self._max_fall = each(lambda mode: mode.arc.max_fall_speed)
        self._cut = each(lambda mode: mode.arc.release_cut)
        self._cap = each(lambda mode: mode.arc.release_speed)
        self._first_jump = each(lambda mode: mode.first_jump) > 0
        self._releasable = each(lambda mode: mode.releasable and mode.arc.is_variable) > 0
        self._weightless = each(lambda mode: mode.weightless)
        self._ghostly = each(lambda mode: mode.through_one_ways)
        self._climbing = each(lambda mode: mode.climbing) > 0
        # A span that is cut in two and widens again would double on every tick, if never merged.
        self._widens = not physics.has_momentum or self._climbing.any()
        self._coyote = each(lambda mode: mode.coyote if mode.coyote < np.inf else 0)
        self._depth = launches.depth
        self._long_fall = np.empty(len(launches))
        start = launches.spans
        self._long_fall[start.launch.astype(np.int64)] = start.y + LONG_FALL * physics.jump.height
        self._release_ticks = each(lambda mode: mode.arc.rise_time).max() * physics.tick_rate + 1
        left, _, right, _ = world.ladders.pieces.bounds
        self._hang_ticks = (
            (right - left).max() / (physics.climb_speed * physics.dt) if len(left) else 0
        )

    def fly(self, spans: Spans, trace: bool = False) -> Iterator[tuple[Spans, Spans]]:
        """Each tick's spans, before and after. With `trace`, timing is measured tick by tick, and
        each span's `tag` is its index among those before."""
        tick = 0
        while len(spans):
            spans = self._branch(spans, tick)
            before = spans
            if trace:
                spans.restart().tag = np.arange(len(spans))
                spans = spans.but()
            spans.y_before = spans.y
            spans = self._end_play(self._move_y(self._move_x(spans), tick))
            tick += 1
            spans = self._hand_over(spans, tick).narrow_start()
            spans.age = tick
            yield before, spans
            spans = spans[self._goes_on(spans, tick)]

    def _branch(self, spans: Spans, tick: int) -> Spans:
        """Merge what has come together, then try the inputs that may change on this tick."""
        resolution = self._resolution
        if self._physics.has_momentum and tick % resolution.steer == 0:
            spans = self._choose_stick(spans, tick)
        elif self._widens and tick % MERGE_EVERY == MERGE_EVERY - 1:
            spans = spans.merged()
        if tick > self._release_ticks:
            return spans
        launch = spans.launch.astype(np.int64)
        first_jump = self._first_jump[launch]
        later = resolution.later_release != NEVER and tick % resolution.later_release == 0
        due = np.where(first_jump, tick % resolution.release == 0, later)
        rising = (spans.vy < -EPSILON) & (spans.cut_short == 0)
        index = (due & rising & self._releasable[launch]).nonzero()[0]
        if not len(index):
            return spans
        cut, launch = spans[index], launch[index]
        cut.vy = np.maximum(cut.vy * self._cut[launch], -self._cap[launch])
        cut.cut_short = 1
        cut.release_lo = cut.release_hi = np.where(first_jump[index], tick, np.inf)
        return Spans.join([spans, cut])

    def _choose_stick(self, spans: Spans, tick: int) -> Spans:
        resolution = self._resolution
        spans = spans.but(stick=0).merged()
        cell = spans.but(vx=np.round(spans.vx / resolution.speed)).table[Spans.STATE]
        # At the take-off the fastest span is not yet the furthest, so it has to be kept by name.
        spans = spans[thin(spans, fingerprint(cell), resolution.slack, keep_best=tick == 0)]
        free = (spans.lock < resolution.steer) & ~self._climbing[spans.launch.astype(np.int64)]
        # Letting go is the same as pushing back, unless the rates differ or the body would turn.
        air = self._physics.air
        coasts = (air.decelerate != air.turn) | (
            np.abs(spans.vx) < air.turn * resolution.steer - EPSILON
        )
        options = [
            spans[coasts | ~free | (spans.lock > 0)],
            *(spans[free].but(stick=side) for side in (-1, 1)),
        ]
        return Spans.join(options)

    def _move_x(self, spans: Spans) -> Spans:
        physics, dt = self._physics, self._physics.dt
        locked = spans.lock > 0
        if physics.has_momentum:
            spans.vx = np.where(locked, spans.vx, steer(physics.air, spans.vx, spans.stick))
            reach: Floats = np.zeros(len(spans))
        else:
            spans.vx *= locked
            reach = np.where(locked, 0.0, physics.air.speed * dt)
        if self._hang_ticks:
            reach[self._climbing[spans.launch.astype(np.int64)]] = physics.climb_speed * dt
        spans.lock -= locked
        carried = spans.vx * dt
        return move_x(self._world, spans, carried - reach, carried + reach, physics.step_height)

    def _move_y(self, spans: Spans, tick: int) -> Spans:
        launch = spans.launch.astype(np.int64)
        dy, vy = self._fall_a_tick(spans, launch)
        dashing = None
        if tick < self._weightless.max():
            weightless = tick < self._weightless[launch]
            dy[weightless], vy[weightless] = (
                spans.vy[weightless] * self._physics.dt,
                spans.vy[weightless],
            )
            level = weightless & (spans.vy == 0) & ~self._climbing[launch]
            dashing = self._dash_on(spans[level], tick)
            spans, launch, dy, vy = spans[~level], launch[~level], dy[~level], vy[~level]
        spans.vy = vy
        floors = np.where(tick < self._ghostly[launch], SOLID_FLOORS, FLOORS)
        spans = move_y(self._world, spans, spans.y + dy, np.where(dy < -EPSILON, CEILINGS, floors))
        spans = self._settle(spans)
        return spans if dashing is None else Spans.join([spans, dashing])

    def _fall_a_tick(self, spans: Spans, launch: Ints) -> tuple[Floats, Floats]:
        """`Physics.fall` for arrays."""
        dt, phase = self._physics.dt, 2 * launch + spans.cut_short.astype(np.int64)
        rise, fall, top_speed = self._rise[phase], self._fall[phase], self._max_fall[launch]
        vy = spans.vy * (np.abs(spans.vy) > EPSILON)
        if self._physics.integrator == "exact":
            rising = np.minimum(np.maximum(-vy / rise, 0.0), dt)
            apex_speed = vy + rise * rising
            speeding_up = np.minimum(np.maximum((top_speed - apex_speed) / fall, 0.0), dt - rising)
            after = apex_speed + fall * speeding_up
            dy = (vy + apex_speed) / 2 * rising + (apex_speed + after) / 2 * speeding_up
            return dy + after * (dt - rising - speeding_up), after
        after = np.minimum(vy + np.where(vy < 0, rise, fall) * dt, top_speed)
        share = END_SPEED_SHARE[self._physics.integrator]
        return (vy * (1 - share) + after * share) * dt, after

    def _dash_on(self, spans: Spans, tick: int) -> Spans:
        ends = tick + 1 == self._weightless[spans.launch.astype(np.int64)]
        spans.vx = np.where(ends, np.sign(spans.vx) * self._physics.ground.speed, spans.vx)
        spans.vy = np.where(ends, self._rest_speed(spans), 0)
        return spans

    def _rest_speed(self, spans: Spans) -> Floats | float:
        if self._physics.integrator != "godot":
            return 0.0
        launch = spans.launch.astype(np.int64)
        gravity = self._fall[2 * launch + spans.cut_short.astype(np.int64)]
        return (
            np.minimum(gravity * self._physics.dt, self._max_fall[launch]) * ~self._climbing[launch]
        )

    def _settle(self, spans: Spans) -> Spans:
        """Ceilings end the rise. A landing on anything but a ledge needs its true height."""
        world, faces, spacing = self._world, self._world.faces, self._resolution.spacing
        met = (spans.at >= 0).nonzero()[0]
        face = spans.at[met].astype(np.int64)
        odd = met[~faces.safe[face]]
        if not len(odd):
            return spans
        if (faces.safe[face] | ((faces.layer[face] == CEILINGS) & (faces.slope[face] == 0))).all():
            spans.vy[odd], spans.at[odd] = self._rest_speed(spans[odd]), AIRBORNE
            return spans
        others = np.ones(len(spans), bool)
        others[odd] = False
        stopped = levelled(world, spans[odd], spacing)
        layer = faces.layer[stopped.at.astype(np.int64)]
        bumped = stopped[layer == CEILINGS]
        bumped.vy, bumped.at = self._rest_speed(bumped), AIRBORNE
        parts = [spans[others], bumped, stopped[layer == FLOORS]]
        if (layer == SOLID_FLOORS).any():
            solid = stopped[layer == SOLID_FLOORS].but(at=AIRBORNE)
            landed = move_y(world, solid, solid.y.copy(), np.full(len(solid), FLOORS))
            parts.append(landed[landed.at >= 0])
        return Spans.join(parts)

    def _end_play(self, spans: Spans) -> Spans:
        """Split off what has died or reached a goal. On a ledge, nothing does."""
        world = self._world
        index, owner, left, right = world.stops.crossed(spans.lo, spans.hi, spans.y)
        if not len(index):
            return spans
        at = spans.at[index].astype(np.int64)
        exposed = (at < 0) | ~world.faces.safe[np.maximum(at, 0)]
        index, owner, left, right = index[exposed], owner[exposed], left[exposed], right[exposed]
        ended = spans[index].but(at=np.where(owner == DEADLY, DEAD, FINISHED))
        ended = ended.clipped(left + MARGIN, right - MARGIN)
        if (ended.at == FINISHED).any() and (ended.at == DEAD).any():
            finished = ended[ended.at == FINISHED]
            which, owner, lo, hi = world.stops.crossed(finished.lo, finished.hi, finished.y)
            kills = owner == DEADLY
            ended = Spans.join(
                [ended[ended.at == DEAD], finished.without(which[kills], lo[kills], hi[kills])]
            )
        return Spans.join([spans.without(index, left, right), ended])

    def _hand_over(self, spans: Spans, tick: int) -> Spans:
        """Mark what goes on only as a new launch: a long fall, and a climb that left its ladder."""
        launch = spans.launch.astype(np.int64)
        airborne = spans.at == AIRBORNE
        fallen = airborne & (spans.y > self._long_fall[launch])
        if fallen.any():
            spans.at[fallen & (tick > self._coyote[launch]) & ~self._climbing[launch]] = HANDED_OVER
        if self._hang_ticks and (climbing := airborne & self._climbing[launch]).any():
            climbers, ladders = spans[climbing], self._world.ladders
            slipped = climbers.outside(ladders).but(at=HANDED_OVER)
            return Spans.join([spans[~climbing], climbers.within(ladders), slipped])
        return spans

    def _goes_on(self, spans: Spans, tick: int) -> Mask:
        launch = spans.launch.astype(np.int64)
        goes_on: Mask = (spans.at == AIRBORNE) & ((spans.y < self._depth[launch]) | (spans.vy < 0))
        if self._hang_ticks and tick > self._hang_ticks:
            goes_on &= ~self._climbing[launch] | (spans.y != spans.y_before)
        return goes_on
