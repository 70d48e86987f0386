"""A short burst at a fixed speed, during which gravity and all other input wait."""

import math
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from reach.moves.tick import NO_STEERING, STICK, Mode, Move, Tick
from reach.units import Seconds, Speed, SpeedOrZero


class Dashing(Mode, frozen=True):
    ticks: int
    across: float  # the shares of the speed that go to either side,
    down: float  # and downward

    ends_on_landing: ClassVar[bool] = False


class Dash(Move, frozen=True):
    """From the ground or in the air. Without end_speed it ends in a level run."""

    speed: Speed
    time: Seconds
    count: Annotated[int, Meta(ge=0, le=7)] = 1
    directions: Literal[2, 4, 8] = 2
    end_speed: SpeedOrZero | None = None

    def begin(self, tick: Tick) -> None:
        tick.busy |= isinstance(tick.mode, Dashing)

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
        tick.mode = Dashing(max(1, tick.game.ticks(self.time)), abs(side) / length, way / length)
        tick.used += ("dash",)
        tick.did = "dash " + "-".join(filter(None, (("up", "", "down")[way + 1], STICK.get(side))))
        return True

    def act(self, tick: Tick) -> None:
        mode, game = tick.mode, tick.game
        if not isinstance(mode, Dashing):
            return
        tick.steering, tick.dy = NO_STEERING, mode.down * self.speed * game.dt
        tick.passes = "nothing" if mode.down else "floors"
        tick.mode = Dashing(mode.ticks - 1, mode.across, mode.down)
        if mode.ticks > 1:
            return
        end = game.ground.speed / (mode.across or 1) if self.end_speed is None else self.end_speed
        tick.steering, tick.mode = NO_STEERING._replace(carry=end / self.speed), None
        tick.vy = mode.down * (self.end_speed or 0) or game.rest_speed(tick.arc)
