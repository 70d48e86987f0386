"""A crystal that restores dashes and air jumps. It comes back, so it is never used up."""

from collections.abc import Iterator
from typing import ClassVar

from reach.moves.tick import Area, Thing, Tick


class Refill(Area, frozen=True):
    foothold: ClassVar[str] = "refill"

    @classmethod
    def of(cls, thing: Thing) -> Iterator[Area]:
        return iter([cls()] * (thing.role == "refill"))

    def begin(self, tick: Tick) -> None:
        if tick.used:
            tick.used, tick.did = (), "take the refill"
