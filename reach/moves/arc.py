"""A flight under gravity: its numbers, and one tick of it under each integrator."""

import math
from typing import Literal

from msgspec import Struct

from reach.units import EPSILON

Integrator = Literal["exact", "verlet", "semi-implicit", "godot"]

# How much of a tick's move is made at the speed with which the tick ends.
END_SPEED_SHARE = {"godot": 0.0, "verlet": 0.5, "semi-implicit": 1.0}


class Arc(Struct, frozen=True):
    speed: float
    rise_gravity: float
    fall_gravity: float
    release_gravity: float  # while rising after a release
    released_fall_gravity: float  # past the apex, after a release
    release_cut: float = 1.0
    release_speed: float = math.inf
    max_fall_speed: float = math.inf
    hold_time: float = 0.0
    hang_speed: float = 0.0
    hang_gravity: float = 1.0

    @property
    def height(self) -> float:
        """The apex height by the formula. The height as flown depends on the integrator."""
        return self.speed**2 / (2 * self.rise_gravity) + self.speed * self.hold_time

    @property
    def rise_time(self) -> float:
        return self.speed / self.rise_gravity + self.hold_time

    @property
    def fall_time(self) -> float:
        """From the apex to the take-off's height, with no limit on speed."""
        return math.sqrt(2 * self.height / self.fall_gravity)

    @property
    def is_variable(self) -> bool:
        return (
            self.release_cut < 1
            or self.release_speed < math.inf
            or self.release_gravity != self.rise_gravity
            or bool(self.hold_time or self.hang_speed)
        )

    def gravities(self, released: bool) -> tuple[float, float]:
        """The gravity while rising, and that while falling."""
        if released:
            return self.release_gravity, self.released_fall_gravity
        return self.rise_gravity, self.fall_gravity


def integrate(
    integrator: Integrator, dt: float, vy: float, rise: float, fall: float, top_speed: float
) -> tuple[float, float]:
    """One tick under the gravities `rise` and `fall`: the move downward, and the speed after it.

    >>> [integrate(name, 1, 0, 2, 2, 9) for name in ("exact", "semi-implicit", "godot")]
    [(1.0, 2.0), (2.0, 2.0), (0.0, 2.0)]
    """
    if abs(vy) <= EPSILON:
        vy = 0.0
    if integrator == "exact":
        rising = min(max(-vy / rise, 0.0), dt)
        apex_speed = vy + rise * rising
        speeding_up = min(max((top_speed - apex_speed) / fall, 0.0), dt - rising)
        after = min(apex_speed + fall * speeding_up, top_speed)
        dy = (vy + apex_speed) / 2 * rising + (apex_speed + after) / 2 * speeding_up
        return dy + after * (dt - rising - speeding_up), after
    after = min(vy + (rise if vy < 0 else fall) * dt, top_speed)
    share = END_SPEED_SHARE[integrator]
    return (vy * (1 - share) + after * share) * dt, after
