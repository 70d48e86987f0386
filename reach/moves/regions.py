"""Places that change the player's settings or carry the player along: wind, ice, conveyors."""

import json
from collections.abc import Iterator
from typing import ClassVar

from reach.moves.tick import Area, Contacts, Feeler, Thing, Tick


class Region(Area, frozen=True):
    layer: str

    felt_by: ClassVar[Feeler] = "centre"

    @classmethod
    def of(cls, thing: Thing) -> Iterator[Area]:
        options, is_region = thing.options, thing.role == "region"
        if options.set:
            yield (Region if is_region else Surface)(json.dumps(options.set, sort_keys=True))
        if options.push and any(options.push):
            yield Wind(*options.push)
        if isinstance(options.conveyor, float | int) and options.conveyor:
            yield Conveyor(options.conveyor)

    def settings(self, contacts: Contacts) -> str:
        return self.layer


class Surface(Region, frozen=True):
    felt_by: ClassVar[Feeler] = "feet"

    def settings(self, contacts: Contacts) -> str:
        return self.layer if contacts.floor else ""


class Wind(Area, frozen=True):
    x: float
    y: float

    felt_by: ClassVar[Feeler] = "centre"
    allows_rest: ClassVar[bool] = False

    @property
    def aloft(self) -> str:
        return "in an updraft" if self.y < 0 else ""

    def act(self, tick: Tick) -> None:
        tick.push_x += self.x * tick.game.dt
        tick.push_y += self.y * tick.game.dt


class Conveyor(Area, frozen=True):
    speed: float

    felt_by: ClassVar[Feeler] = "feet"
    allows_rest: ClassVar[bool] = False

    def act(self, tick: Tick) -> None:
        belts = sum(isinstance(area, Conveyor) for area in tick.contacts.areas)
        tick.push_x += tick.on_floor * self.speed * tick.game.dt / belts
