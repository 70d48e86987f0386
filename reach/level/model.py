"""A level as the game sees it: things with roles, in map pixels."""

from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.config.roles import Among, Assignment, Role, Side
from reach.config.schema import Settings

Point = tuple[float, float]
Bounds = tuple[float, float, float, float]
Flags = frozenset[str]
NO_OPTIONS = Assignment("ignore")


def rounded(point: Point) -> Point:
    return round(float(point[0]), 3) + 0.0, round(float(point[1]), 3) + 0.0


def moved(point: Point, shift: Point) -> Point:
    return rounded((point[0] + shift[0], point[1] + shift[1]))


class Door(Struct, frozen=True):
    """Where a link leads, as it is written, if its own map cannot settle that."""

    map: str  # empty for the link's own map
    to: Point | str = ""  # feet, or an object's name or id; empty for the spawn
    among: Among | None = None
    fault: str = ""  # why it leads nowhere


@dataclass(frozen=True, eq=False)
class Thing:
    """Something with a role. Terrain cells come many to a thing, one for each row of `offsets`.

    Only terrain has more than the single offset (0, 0).
    """

    role: Role
    shapes: tuple[BaseGeometry, ...]  # valid Polygons, LineStrings and Points
    offsets: NDArray[np.float64] = field(default_factory=lambda: np.zeros((1, 2)))
    name: str = ""  # its name, else its class, else its layer's name
    object_id: int | None = None
    line: int | None = None
    edge: Side | None = None  # placed on a map edge; its shape is the line along that edge
    drop: bool = False  # one-way: `down` drops through it
    lethal: bool = True  # hazard: it kills, rather than hurts
    solid: bool = False  # unmodelled: it blocks the body
    speed: float = 0  # spring: the launch speed
    path: tuple[Point, ...] = ()  # mover: the offsets that `shapes` travels through, in order
    to: Point | None = None  # link: where the feet arrive
    door: Door | None = None  # link, in place of `to`
    forced: bool = False  # link: to touch it is to take it
    gives: Flags = frozenset()  # pickup, switch: the flags that it gives
    when: Flags = frozenset()  # it is there while all of these are held,
    unless: Flags = frozenset()  # and none of these
    options: Assignment = NO_OPTIONS  # with a value for each "$property" that is a number
    interrupts: bool = False  # to touch it ends a flight, as a goal does: what follows is changed

    def is_there(self, held: Flags) -> bool:
        return self.when <= held and self.unless.isdisjoint(held)

    def is_felt(self, settings: Settings, held: Flags = frozenset()) -> bool:
        """Whether it is there and acts on the player. A ladder is scenery without [climb]."""
        return self.is_there(held) and (self.role != "ladder" or settings.climb is not None)


@dataclass(frozen=True, eq=False)
class Level:
    bounds: Bounds
    tile_size: tuple[int, int]
    things: tuple[Thing, ...]
