"""Platforms that do something to whoever stands on them."""

from collections.abc import Iterator
from typing import ClassVar

from reach.moves.tick import Area, Feeler, Thing, Tick


class Platform(Area, frozen=True):
    felt_by: ClassVar[Feeler] = "feet"


class DropThrough(Platform, frozen=True):
    """A one-way that `down` drops through. A ladder's top is one too."""

    @classmethod
    def of(cls, thing: Thing) -> Iterator[Area]:
        return iter([cls()] * thing.drop)

    def press(self, tick: Tick) -> bool:
        if not (tick.on_floor and tick.held("down")):
            return False
        tick.on_floor, tick.passes, tick.did = False, "one-ways", "drop down"
        return True


class Spring(Platform, frozen=True):
    """It launches under the jump's gravities, and cannot be released."""

    speed: float

    foothold: ClassVar[str] = "spring"

    @classmethod
    def of(cls, thing: Thing) -> Iterator[Area]:
        return iter([cls(thing.speed)] * (thing.role == "spring"))

    @property
    def aloft(self) -> str:
        return "on a spring"

    def begin(self, tick: Tick) -> None:
        # Where two springs overlap, the stronger one acts.
        if tick.contacts.floor and -self.speed < tick.vy:
            tick.launch(-self.speed)
            tick.did = "bounce"
