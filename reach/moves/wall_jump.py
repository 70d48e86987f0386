"""Jumping off a wall, and sliding down one."""

from typing import ClassVar

from reach.moves.tick import NO_STEERING, STICK, Mode, Move, Tick
from reach.units import SecondsOrZero, Speed, SpeedOrZero


class PushedOff(Mode, frozen=True):
    ticks: int  # for which the stick does nothing

    def act(self, tick: Tick) -> None:
        tick.steering = NO_STEERING

    def after(self) -> Mode | None:
        return PushedOff(self.ticks - 1) if self.ticks > 1 else None


class WallJump(Move, frozen=True):
    """A jump up and away from a wall, with the gravities and the release of [jump]."""

    speed: Speed
    push: SpeedOrZero
    lock_time: SecondsOrZero = 0
    slide_speed: Speed | None = None

    feels_walls: ClassVar[bool] = True

    def press(self, tick: Tick) -> bool:
        if not (tick.contacts.walls and tick.pressed("jump")):
            return False
        tick.launch(-self.speed, holding=True)
        tick.vx = -tick.contacts.walls[0] * self.push
        lock = tick.game.ticks(self.lock_time)
        tick.mode, tick.did = PushedOff(lock) if lock else None, "wall jump"
        return True

    def act(self, tick: Tick) -> None:
        walls, slide = tick.contacts.walls, self.slide_speed
        if walls and slide and not tick.mode and tick.falls_faster_than(slide):
            pushes = any(tick.held(STICK[side]) for side in walls)
            if pushes:
                tick.fall_cap = slide
