"""A slow fall, for as long as the `glide` button is held."""

from reach.moves.tick import Move, Tick
from reach.units import Speed


class Glide(Move, frozen=True):
    """It caps the fall at fall_speed. Meanwhile the stick gives `speed`, or else the air speed."""

    fall_speed: Speed
    speed: Speed | None = None

    def act(self, tick: Tick) -> None:
        if tick.mode or not tick.falls_faster_than(self.fall_speed):
            return
        was_gliding = tick.vy == self.fall_speed
        if tick.held("glide"):
            tick.also("" if was_gliding else "glide")
            tick.fall_cap = self.fall_speed
            tick.steering = tick.steering._replace(speed=self.speed or tick.steering.speed)
        elif was_gliding:
            tick.also("stop gliding")
