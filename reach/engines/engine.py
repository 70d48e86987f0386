"""What an engine is: a rule that moves a box by a velocity through a level. It knows no move."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from reach.config.engines import EngineTable


class Body(NamedTuple):
    """The centre of the feet, and their velocity in pixels per tick."""

    x: float
    y: float
    dx: float
    dy: float
    floor: complex = 0  # the normal of the floor underfoot, as x + yj; 0 in the air
    can_jump: bool = False  # the engine tells the game that there is a floor


class Engine(Protocol):
    gap: float  # how far from a floor or a wall a body may come to rest
    early_jump: float  # how far above a floor the engine allows a jump
    safe_fall: float  # in pixels a tick; a faster fall may pass through a floor
    noise: float  # by how much the real engine's x may differ from this one's

    def move(self, body: Body, meets_one_ways: bool) -> Body:
        """One tick. The body has the velocity that the game wants, and the last tick's floor."""

    def gain(self, stride: float, onto_one_way: bool) -> float:
        """The most by which a body that runs `stride` a tick gets further than the bare arc."""

    def lookalikes(self) -> Sequence[EngineTable]:
        """Settings that stand for what is not known of a real game. A route should suit all."""
