"""Ladders: `up` or `down` takes hold, and jumping or moving off lets go."""

from collections.abc import Iterator
from typing import ClassVar

from reach.moves.tick import Area, Mode, Move, Steering, Thing, Tick
from reach.units import Speed


class Ladder(Area, frozen=True):
    is_hold: ClassVar[bool] = True
    foothold: ClassVar[str] = "ladder"

    @classmethod
    def of(cls, thing: Thing) -> Iterator[Area]:
        return iter([cls()] * (thing.role == "ladder"))


class Climbing(Mode, frozen=True):
    way: int  # -1 up, 1 down, or 0 while hanging

    def begin(self, tick: Tick) -> None:
        """The climber lets go, unless `Climb.press` takes hold again on this tick."""
        tick.mode, tick.vy = None, tick.game.rest_speed()


class Climb(Move, frozen=True):
    """A climber moves at this speed in any direction, and passes one-ways."""

    speed: Speed

    def begin(self, tick: Tick) -> None:
        if isinstance(tick.last_mode, Climbing) and tick.touches(Ladder):
            tick.coyote, tick.can_wait = 1, True

    def press(self, tick: Tick) -> bool:
        if not tick.touches(Ladder):
            return False
        way = tick.up_or_down()
        if not (way or isinstance(tick.last_mode, Climbing)):
            return False
        if tick.last_mode != Climbing(way):
            tick.did = ("climb up", "stop climbing", "climb down")[way + 1]
        tick.launch(0.0)
        tick.mode, tick.used = Climbing(way), ()
        tick.dy, tick.passes = way * self.speed * tick.game.dt, "one-ways"
        return True

    def act(self, tick: Tick) -> None:
        if isinstance(tick.mode, Climbing):
            tick.steering = Steering(self.speed)
