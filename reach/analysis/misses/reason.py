"""A miss that is not yet worded, so that a game can name its places by their own rooms."""

from collections.abc import Callable

from msgspec import Struct

from reach.results import Miss, MissKind, Point
from reach.search.nodes import Site


class Reason(Struct, frozen=True):
    kind: MissKind
    lack: str  # such as "7 px too high"
    source: Site | None = None  # where the failing flight takes off
    points: tuple[Point, ...] = ()  # `take_off`, `closest` and `needed`
    shortfall: float = 0.0
    is_last: bool = True
    mistimed: Site | None = None  # the mover that the flight is out of step with

    def miss(self, name: Callable[[Site], str] = str, shift: Point = (0, 0)) -> Miss:
        brief = "never there in time: " * bool(self.mistimed) + self.lack
        if not self.source:
            return Miss(self.kind, brief, brief=brief)
        text = f"{name(self.mistimed)} is {brief}" if self.mistimed else brief
        text += "," * (self.kind != "short") + f" from {name(self.source)}"
        take_off, closest, needed = ((x + shift[0], y + shift[1]) for x, y in self.points)
        return Miss(self.kind, text, take_off, closest, needed, self.shortfall, self.is_last, brief)


def remoteness(miss: Miss) -> tuple[bool, bool, bool, float]:
    """A sort key for misses: the least is the one to mend."""
    return not miss.needed, not miss.is_last, miss.kind == "blocked", miss.shortfall
