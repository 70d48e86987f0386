"""The player's abilities, with every default filled in and every time in ticks."""

import math
from dataclasses import dataclass, replace

from reach.config.schema import Dash, Integrator, Settings, WallJump
from reach.motion.arc import EPSILON, Arc, derive_arc

# Stands for a speed that changes at once. It is finite so that it can be multiplied by zero.
AT_ONCE = 1e15


@dataclass(frozen=True)
class Grip:
    """How the stick moves the body, on the ground or in the air. Rates are per tick."""

    speed: float
    accelerate: float
    decelerate: float
    turn: float

    @property
    def brake(self) -> float:
        return max(self.accelerate, self.decelerate, self.turn)

    @property
    def is_instant(self) -> bool:
        return min(self.accelerate, self.decelerate, self.turn) == AT_ONCE

    def steer(self, vx: float, move: float) -> float:
        rate = self.decelerate if move == 0 else self.turn if move * vx < 0 else self.accelerate
        return min(max(move * self.speed, vx - rate), vx + rate)


@dataclass(frozen=True)
class Physics:
    tick_rate: float
    integrator: Integrator
    ground: Grip
    air: Grip
    jump: Arc
    coyote_ticks: float
    air_jumps: tuple[Arc, ...]
    wall_jump: WallJump | None
    dash: Dash | None
    climb_speed: float
    step_height: float

    @property
    def dt(self) -> float:
        return 1 / self.tick_rate

    @property
    def has_momentum(self) -> bool:
        return not (self.ground.is_instant and self.air.is_instant)

    @property
    def dashes(self) -> int:
        return self.dash.count if self.dash else 0

    def without_momentum(self) -> "Physics":
        """A player who can do all that this one can, and is far cheaper to sweep."""
        speed = max(self.ground.speed, self.air.speed, self.wall_jump.push if self.wall_jump else 0)
        grip = Grip(speed, AT_ONCE, AT_ONCE, AT_ONCE)
        return replace(self, ground=grip, air=grip)

    def ticks(self, seconds: float) -> int:
        return _round_ticks(seconds, self.tick_rate)

    def launch_arc(self, speed: float) -> Arc:
        """The arc of a spring or a wall jump: the jump's gravities, with another speed."""
        return replace(self.jump, speed=speed)

    def rest_speed(self, arc: Arc, released: bool = False) -> float:
        """The vertical speed with which the tick after a stop begins.

        `godot` adds gravity before it reads input, so its speeds are kept with that gravity added.
        """
        if self.integrator != "godot":
            return 0.0
        return min(arc.gravities(released)[1] * self.dt, arc.max_fall_speed)

    def fall(self, vy: float, arc: Arc, released: bool) -> tuple[float, float]:
        """One tick of free flight: the distance moved down, and the speed afterwards."""
        rise, fall = arc.gravities(released)
        dt, top_speed = self.dt, arc.max_fall_speed
        if abs(vy) <= EPSILON:
            vy = 0.0
        if self.integrator == "exact":
            rising = min(max(-vy / rise, 0.0), dt)
            apex_speed = vy + rise * rising
            speeding_up = min(max((top_speed - apex_speed) / fall, 0.0), dt - rising)
            after = apex_speed + fall * speeding_up
            dy = (vy + apex_speed) / 2 * rising + (apex_speed + after) / 2 * speeding_up
            return dy + after * (dt - rising - speeding_up), after
        after = min(vy + (rise if vy < 0 else fall) * dt, top_speed)
        share = END_SPEED_SHARE[self.integrator]
        return (vy * (1 - share) + after * share) * dt, after


# How much of a tick's move is made at the speed with which the tick ends.
END_SPEED_SHARE = {"godot": 0.0, "verlet": 0.5, "semi-implicit": 1.0}


def derive_physics(settings: Settings) -> Physics:
    run, rate = settings.run, settings.tick_rate
    air_speed = run.air_speed or run.speed
    in_air = run.air_acceleration or run.acceleration

    def grip(speed: float, speeding_up: float | None, slowing: float | None) -> Grip:
        rates = (speeding_up, slowing or speeding_up, run.turn_acceleration or speeding_up)
        return Grip(speed, *(value / rate if value else AT_ONCE for value in rates))

    coyote = settings.jump.coyote_time
    return Physics(
        tick_rate=rate,
        integrator=settings.integrator,
        ground=grip(run.speed, run.acceleration, run.deceleration),
        air=grip(air_speed, in_air, run.air_deceleration),
        jump=derive_arc(settings.jump, air_speed),
        coyote_ticks=coyote if math.isinf(coyote) else _round_ticks(coyote, rate),
        air_jumps=tuple(derive_arc(jump, air_speed) for jump in settings.air_jump),
        wall_jump=settings.wall_jump,
        dash=settings.dash,
        climb_speed=settings.climb.speed if settings.climb else 0.0,
        step_height=settings.body.step_height,
    )


def _round_ticks(seconds: float, tick_rate: float) -> int:
    return math.floor(seconds * tick_rate + 0.5 + EPSILON)
