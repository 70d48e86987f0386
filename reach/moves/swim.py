"""Water, in which the stick, `up` and `down` move the player freely."""

import math
from collections.abc import Iterator
from typing import ClassVar

from reach.moves.tick import Area, Feeler, Move, Steering, Thing, Tick
from reach.units import EPSILON, Speed


class Water(Area, frozen=True):
    felt_by: ClassVar[Feeler] = "centre"
    is_hold: ClassVar[bool] = True
    foothold: ClassVar[str] = "water"

    @classmethod
    def of(cls, thing: Thing) -> Iterator[Area]:
        return iter([Water(), Depths()] * (thing.role == "water"))


class Depths(Area, frozen=True):
    felt_by: ClassVar[Feeler] = "head"
    leads_on: ClassVar[bool] = False


class Swim(Move, frozen=True):
    """The same speed in every direction. A player whose head is out can jump."""

    speed: Speed

    survives: ClassVar[str] = "water"

    def begin(self, tick: Tick) -> None:
        if tick.touches(Water):
            tick.used, tick.can_wait = (), True
            tick.takes_presses = not tick.touches(Depths)
            tick.coyote = int(tick.takes_presses)

    def act(self, tick: Tick) -> None:
        leaps = tick.vy < -EPSILON and not tick.touches(Depths)
        if tick.mode or leaps or not tick.touches(Water):
            return
        way = tick.up_or_down()
        speed = self.speed / math.sqrt(2) if way and tick.stick() else self.speed
        tick.also("swim" if tick.vy != 0 and not tick.on_floor else "")
        tick.vy, tick.holding, tick.on_floor = 0.0, 0, tick.on_floor and way >= 0
        tick.steering, tick.dy = Steering(speed), way * speed * tick.game.dt
