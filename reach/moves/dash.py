"""A short burst at a fixed speed, during which gravity and all other input wait."""

import math
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, structs

from reach.moves.tick import NO_STEERING, STICK, Mode, Move, Tick
from reach.units import Seconds, Speed, SpeedOrZero


class Dashing(Mode, frozen=True):
    ticks: int
    across: float  # the shares of the speed that go to either side,
    down: float  # and downward
    speed: float
    end_speed: float | None

    ends_on_landing: ClassVar[bool] = False

    def begin(self, tick: Tick) -> None:
        tick.busy = True

    def act(self, tick: Tick) -> None:
        game = tick.game
        tick.steering, tick.dy = NO_STEERING, self.down * self.speed * game.dt
        tick.passes = "nothing" if self.down else "floors"
        if self.ticks > 1:
            return
        end = game.ground.speed / (self.across or 1) if self.end_speed is None else self.end_speed
        tick.steering = NO_STEERING._replace(carry=end / self.speed)
        tick.vy = self.down * (self.end_speed or 0) or game.rest_speed(tick.arc)

    def after(self) -> Mode | None:
        return structs.replace(self, ticks=self.ticks - 1) if self.ticks > 1 else None


class Dash(Move, frozen=True):
    """From the ground or in the air. Without end_speed it ends in a level run."""

    speed: Speed
    time: Seconds
    count: Annotated[int, Meta(ge=0, le=7)] = 1
    directions: Literal[2, 4, 8] = 2
    end_speed: SpeedOrZero | None = None

    def press(self, tick: Tick) -> bool:
        if tick.used.count("dash") >= self.count or not tick.pressed("dash"):
            return False
        side = tick.stick()
        aims = self.directions == 8 or (self.directions == 4 and not side)
        way = tick.up_or_down() if aims else 0
        if not (length := math.hypot(side, way)):
            return False
        tick.launch(0.0, tick.arc)
        tick.vx = side / length * self.speed
        ticks = max(1, tick.game.ticks(self.time))
        tick.mode = Dashing(ticks, abs(side) / length, way / length, self.speed, self.end_speed)
        tick.used += ("dash",)
        tick.did = "dash " + "-".join(filter(None, (("up", "", "down")[way + 1], STICK.get(side))))
        return True
