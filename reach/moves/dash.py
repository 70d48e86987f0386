"""A short burst at a fixed speed, during which gravity and all other input wait."""

from typing import Annotated

from msgspec import Meta

from reach.moves.tick import NO_STEERING, STICK, Mode, Move, Tick
from reach.units import Seconds, Speed


class Dashing(Mode, frozen=True):
    ticks: int


class Dash(Move, frozen=True):
    """A dash, from the ground or in the air. It ends at run speed, with no vertical speed."""

    speed: Speed
    time: Seconds
    count: Annotated[int, Meta(ge=0, le=7)] = 1

    def begin(self, tick: Tick) -> None:
        tick.busy |= isinstance(tick.mode, Dashing)

    def press(self, tick: Tick) -> bool:
        if tick.used.count("dash") >= self.count or not tick.pressed("dash"):
            return False
        side = tick.stick()
        if not side:
            return False
        tick.launch(0.0, tick.arc)
        tick.vx, tick.mode = side * self.speed, Dashing(max(1, tick.game.ticks(self.time)))
        tick.used += ("dash",)
        tick.did = f"dash {STICK[side]}"
        return True

    def act(self, tick: Tick) -> None:
        mode = tick.mode
        if not isinstance(mode, Dashing):
            return
        tick.steering, tick.dy, tick.passes = NO_STEERING, 0.0, "floors"
        tick.mode = Dashing(mode.ticks - 1)
        if mode.ticks == 1:
            tick.steering = NO_STEERING._replace(carry=tick.game.ground.speed / self.speed)
            tick.mode, tick.vy = None, tick.game.rest_speed(tick.arc)
