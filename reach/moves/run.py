"""Running, and steering in the air."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, TypeVar

from msgspec import Meta, structs

from reach.moves.tick import AT_ONCE, Constants, Move, Steering, Tick
from reach.units import Acceleration, Speed

Speeds = TypeVar("Speeds", bound=Any)
Drag = Annotated[float, Meta(ge=0, le=100, description="per second")]
# The key whose value a left-out one takes. But in the air, turning follows `air_acceleration`.
FOLLOWS = {
    "air_speed": "speed",
    "deceleration": "acceleration",
    "turn_acceleration": "acceleration",
    "air_acceleration": "acceleration",
    "air_deceleration": "air_acceleration",
    "air_drag": "drag",
}


class Run(Move, frozen=True):
    """Horizontal motion. Without an acceleration, speed changes at once."""

    speed: Speed
    air_speed: Speed | None = None
    acceleration: Acceleration | None = None
    deceleration: Acceleration | None = None
    turn_acceleration: Acceleration | None = None
    air_acceleration: Acceleration | None = None
    air_deceleration: Acceleration | None = None
    drag: Drag | None = None
    air_drag: Drag | None = None

    @property
    def has_momentum(self) -> bool:
        ground = self.acceleration, self.deceleration, self.turn_acceleration
        return any((*ground, self.air_acceleration, self.air_deceleration))

    def steerings(self, tick_rate: float, momentum: bool) -> tuple[Steering, Steering]:
        """The steering on the ground, and that in the air."""
        value = partial(run_value, structs.asdict(self))

        def steering(prefix: str) -> Steering:
            names = "speed", "acceleration", "deceleration", "drag"
            speed, speeding_up, slowing, drag = (value(prefix + name) for name in names)
            rates = speeding_up, slowing, self.turn_acceleration or speeding_up
            accelerate, decelerate, turn = (rate / tick_rate if rate else AT_ONCE for rate in rates)
            undragged = math.exp(-(drag or 0) / tick_rate)
            return Steering(speed, accelerate, decelerate, turn, float(momentum), undragged)

        return steering(""), steering("air_")

    def describe(self, game: Constants) -> str:
        return "momentum" if self.has_momentum else ""

    def act(self, tick: Tick) -> None:
        tick.steering = tick.game.ground if tick.on_floor else tick.game.air


def run_value(run: Mapping[str, Any], name: str) -> Any:
    """The value in force for a key of [run], or None."""
    while run.get(name) is None and name in FOLLOWS:
        name = FOLLOWS[name]
    return run.get(name)


def steer(steering: Steering, vx: Speeds, stick: Speeds) -> Speeds:
    """The speed for this tick. It is bare arithmetic so that the search can pass it arrays.

    >>> [steer(Steering(100, 10, 20, 30), 50, stick) for stick in (1, 0.5, 0, -1)]
    [60.0, 50.0, 30.0, 20.0]
    """
    idle, against = stick == 0, stick * vx < 0
    rate = steering.decelerate * idle + steering.turn * against
    rate = rate + steering.accelerate * (idle == against)
    wanted = stick * steering.speed
    faster, slower = wanted > vx + rate, wanted < vx - rate
    steered = (vx + rate) * faster + (vx - rate) * slower + wanted * (faster == slower)
    dragged: Speeds = steered * steering.undragged
    return dragged
