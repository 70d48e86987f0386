"""The jump, from the ground and in the air: from the shape that a designer chose to its flight."""

import math
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from reach.moves.arc import Arc
from reach.moves.tick import Constants, Move, Tick
from reach.text import count
from reach.units import (
    EPSILON,
    FASTEST,
    Acceleration,
    Pixels,
    Seconds,
    SecondsOrZero,
    Speed,
    SpeedOrZero,
)


class JumpShape(Move, frozen=True):
    height: Pixels | None = None
    speed: Speed | None = None
    time_to_apex: Seconds | None = None
    distance_to_apex: Pixels | None = None
    gravity: Acceleration | None = None
    time_to_fall: Seconds | None = None
    distance_to_fall: Pixels | None = None
    fall_gravity: Acceleration | None = None
    fall_multiplier: Annotated[float, Meta(gt=0, le=1000)] | None = None
    release_cut: Annotated[float, Meta(ge=0, le=1)] | None = None
    min_height: Pixels | None = None
    release_speed: SpeedOrZero | None = None
    after_release: Literal["fall", "rise", "release"] = "fall"
    max_fall_speed: Speed | None = None
    coyote_time: Annotated[float, Meta(ge=0, description="seconds, or inf")] = 0
    hold_time: SecondsOrZero | None = None
    hang_speed: Speed | None = None
    hang_gravity: Annotated[float, Meta(ge=0.01, le=100)] | None = None

    def mistakes(self, body_height: float) -> Iterator[tuple[str, str]]:
        if self.hold_time and not self.speed:
            yield "hold_time", "it needs speed in place of height, as it adds to the height"
        if bool(self.hang_speed) != bool(self.hang_gravity):
            key = "hang_speed" if self.hang_speed else "hang_gravity"
            yield key, "hang_speed and hang_gravity go together"

    def arc(self, air_speed: float) -> Arc:
        """
        >>> arc = Jump(height=256, distance_to_apex=256).arc(air_speed=640)
        >>> round(arc.speed), round(arc.rise_gravity)
        (1280, 3200)
        """
        speed, rise = self._launch(air_speed)
        fall_time = _time(self.time_to_fall, self.distance_to_fall, air_speed)
        if fall_time:
            fall = speed**2 / rise / fall_time**2
        else:
            fall = self.fall_gravity or rise * (self.fall_multiplier or 1)
        release, released_fall = rise, fall
        if self.min_height:
            release = speed**2 / (2 * self.min_height)
            released_fall = {"fall": fall, "rise": rise, "release": release}[self.after_release]
        return Arc(
            speed,
            rise,
            fall,
            release,
            released_fall,
            release_cut=1.0 if self.release_cut is None else self.release_cut,
            release_speed=math.inf if self.release_speed is None else self.release_speed,
            max_fall_speed=self.max_fall_speed or FASTEST,
            hold_time=self.hold_time or 0.0,
            hang_speed=self.hang_speed or 0.0,
            hang_gravity=self.hang_gravity or 1.0,
        )

    def _launch(self, air_speed: float) -> tuple[float, float]:
        """The take-off speed and the rise gravity."""
        time = _time(self.time_to_apex, self.distance_to_apex, air_speed)
        height = self.height or 0.0
        if time:
            speed = self.speed or 2 * height / time
            return speed, speed / time
        assert self.gravity, "a validated arc has a time, a distance or a gravity"
        return self.speed or math.sqrt(2 * self.gravity * height), self.gravity


class Jump(JumpShape, frozen=True):
    """An arc: one of height and speed, with one of time_to_apex, distance_to_apex and gravity."""

    run_bonus: Annotated[float, Meta(ge=0, le=10)] = 0

    @property
    def feels_speed(self) -> bool:
        return bool(self.run_bonus)

    def describe(self, game: Constants) -> str:
        return ""

    def press(self, tick: Tick) -> bool:
        if not (tick.coyote and tick.pressed("jump")):
            return False
        tick.launch(-tick.game.jump.speed - self.run_bonus * tick.contacts.speed, holding=True)
        tick.did = "jump"
        return True

    def act(self, tick: Tick) -> None:
        """Letting go cuts short whatever was launched with the button: air and wall jumps too."""
        if not tick.holding:
            return
        arc, is_rising = tick.game.arcs[tick.arc], tick.vy < -EPSILON
        if not (arc.is_variable and tick.vy < arc.hang_speed - EPSILON):
            tick.holding = 0
        elif not tick.held("jump"):
            tick.holding = 0
            if is_rising:
                tick.vy = max(tick.vy * arc.release_cut, -arc.release_speed)
                tick.released = arc.gravities(True) != arc.gravities(False)
        elif tick.holding > 1 and is_rising:
            tick.holding, tick.dy = tick.holding - 1, tick.vy * tick.game.dt
        else:
            tick.holding = 1
            tick.gravity = arc.hang_gravity if abs(tick.vy) < arc.hang_speed else 1.0


class AirJump(JumpShape, frozen=True):
    """One more jump between landings. Keys that are left out come from [jump]."""

    def describe(self, game: Constants) -> str:
        return count(len(game.arcs) - 1, "air jump")

    def press(self, tick: Tick) -> bool:
        nth, arcs = tick.used.count("air jump") + 1, tick.game.arcs
        if nth >= len(arcs) or not tick.pressed("jump"):
            return False
        tick.launch(-arcs[nth].speed, arc=nth, holding=True)
        tick.used += ("air jump",)
        tick.did = "air jump"
        return True


def _time(seconds: float | None, distance: float | None, speed: float) -> float | None:
    return distance / speed if distance else seconds
