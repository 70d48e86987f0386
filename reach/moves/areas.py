"""The moves that a level brings. Those that a player brings are the tables of `Settings`."""

from collections.abc import Iterator

from reach.moves.breakable import Breakable
from reach.moves.climb import Ladder
from reach.moves.platforms import DropThrough, Spring
from reach.moves.refill import Refill
from reach.moves.regions import Region
from reach.moves.swim import Water
from reach.moves.tick import Area, Thing

KINDS = (Ladder, DropThrough, Spring, Water, Region, Refill, Breakable)


def areas_of(thing: Thing) -> Iterator[Area]:
    return (area for kind in KINDS for area in kind.of(thing))


def aloft(thing: Thing) -> str:
    """Words such as "on a spring", if a thing may keep the player in the air for ever; else ""."""
    return max((area.aloft for area in areas_of(thing)), default="")
