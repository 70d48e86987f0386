"""From the shape that a designer chose to the speeds and gravities that fly it."""

import math
from dataclasses import dataclass

from reach.config.schema import Jump

# The one tolerance, in pixels and in pixels per second.
EPSILON = 1e-6


@dataclass(frozen=True)
class Arc:
    speed: float
    rise_gravity: float
    fall_gravity: float
    release_gravity: float  # while rising after a release
    released_fall_gravity: float  # past the apex, after a release
    release_cut: float = 1.0
    release_speed: float = math.inf
    max_fall_speed: float = math.inf

    @property
    def height(self) -> float:
        """By the formula. The height as flown depends on the integrator."""
        return self.speed**2 / (2 * self.rise_gravity)

    @property
    def rise_time(self) -> float:
        return self.speed / self.rise_gravity

    @property
    def is_variable(self) -> bool:
        return (
            self.release_cut < 1
            or self.release_speed < math.inf
            or self.release_gravity != self.rise_gravity
        )

    def gravities(self, released: bool) -> tuple[float, float]:
        """While rising, and while falling."""
        if released:
            return self.release_gravity, self.released_fall_gravity
        return self.rise_gravity, self.fall_gravity


def derive_arc(jump: Jump, air_speed: float) -> Arc:
    """
    >>> arc = derive_arc(Jump(height=256, distance_to_apex=256), air_speed=640)
    >>> round(arc.speed), round(arc.rise_gravity)
    (1280, 3200)
    """
    speed, rise = _launch(jump, air_speed)
    fall_time = _time(jump.time_to_fall, jump.distance_to_fall, air_speed)
    if fall_time:
        fall = speed**2 / rise / fall_time**2
    else:
        fall = jump.fall_gravity or rise * (jump.fall_multiplier or 1)
    release, released_fall = rise, fall
    if jump.min_height:
        release = speed**2 / (2 * jump.min_height)
        released_fall = {"fall": fall, "rise": rise, "release": release}[jump.after_release]
    return Arc(
        speed,
        rise,
        fall,
        release,
        released_fall,
        release_cut=1.0 if jump.release_cut is None else jump.release_cut,
        release_speed=math.inf if jump.release_speed is None else jump.release_speed,
        max_fall_speed=jump.max_fall_speed or math.inf,
    )


def _launch(jump: Jump, air_speed: float) -> tuple[float, float]:
    """The take-off speed and the rise gravity."""
    time = _time(jump.time_to_apex, jump.distance_to_apex, air_speed)
    height = jump.height or 0.0
    if time:
        speed = jump.speed or 2 * height / time
        return speed, speed / time
    assert jump.gravity, "a validated arc has a time, a distance or a gravity"
    return jump.speed or math.sqrt(2 * jump.gravity * height), jump.gravity


def _time(seconds: float | None, distance: float | None, speed: float) -> float | None:
    return distance / speed if distance else seconds
