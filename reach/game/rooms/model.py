"""A game as its files state it: rooms, their flags, and where the player starts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reach.config.toml import spell
from reach.errors import InputError
from reach.game.holdings import MOST_FLAGS
from reach.level.build import Plan
from reach.level.model import Bounds, Flags, Level, Point, Thing
from reach.level.players import NO_FLAGS, Players
from reach.text import nearest


@dataclass(eq=False)
class Room:
    path: str  # as results spell it; for a hub that is no map, its name
    file: Path | None  # absolute
    plan: Plan
    players: Players
    is_hub: bool = False
    corner: Point | None = None  # where the world puts its origin
    folder: Path = Path()  # as much of its folder as tells the map from others of its name

    @property
    def things(self) -> tuple[Thing, ...]:
        return self.plan.level.things

    @property
    def name(self) -> str:
        return (self.folder / self.file.name).as_posix() if self.file else self.path

    def bounds_from(self, other: "Room") -> Bounds:
        """This room's bounds, in the pixels of another room of the world."""
        x, y = other.offset_of(self)
        left, top, right, bottom = self.plan.level.bounds
        return left + x, top + y, right + x, bottom + y

    def offset_of(self, other: "Room") -> Point:
        (x, y), (other_x, other_y) = self.corner or (0, 0), other.corner or (0, 0)
        return other_x - x, other_y - y


class Spot(NamedTuple):
    room: Room
    point: Point


class Lost(NamedTuple):
    """Why a link leads nowhere."""

    cause: str
    meant: Room | None = None


@dataclass(eq=False)
class Game:
    rooms: Sequence[Room]
    start: Spot
    assumed: Flags = NO_FLAGS
    ends: dict[Thing, Spot | Lost] = field(default_factory=dict)  # where each link leads
    notes: list[str] = field(default_factory=list)  # on how its files fit together

    def things(self, *roles: str) -> Iterator[tuple[Room, Thing]]:
        return ((room, t) for room in self.rooms for t in room.things if t.role in roles)

    def meeting(self, room: Room, boxes: Sequence[Bounds], gap: float = 0) -> list[Room]:
        """The other rooms of the world that lie less than `gap` from any of a room's boxes."""
        if not (room.corner and boxes):
            return []
        placed, frames = self._placed
        some = (np.array(boxes) + room.corner * 2)[:, None]
        apart = np.maximum(frames[:, :2] - some[..., 2:], some[..., :2] - frames[:, 2:]).max(2)
        return [placed[at] for at in np.flatnonzero(apart.min(0) < gap) if placed[at] is not room]

    @cached_property
    def _placed(self) -> tuple[list[Room], NDArray[np.float64]]:
        placed = {r: np.add(r.plan.level.bounds, r.corner * 2) for r in self.rooms if r.corner}
        return list(placed), np.array([*placed.values()])

    @cached_property
    def givers(self) -> dict[str, list[tuple[Room, Thing]]]:
        givers = defaultdict(list)
        for room, thing in self.things("pickup", "switch"):
            for flag in sorted(thing.gives):
                givers[flag].append((room, thing))
        return dict(givers)

    @cached_property
    def flags(self) -> list[str]:
        """The flags on which something depends, room by room. Any other flag is a mere name."""
        tested = {flag for room in self.rooms for t in room.things for flag in t.when | t.unless}
        tested |= self.start.room.players.abilities
        flags = [flag for flag in (*sorted(self.assumed), *self.givers) if flag in tested]
        if len(flags) > MOST_FLAGS:
            cause = f"things depend on {len(flags)} flags, past the limit of {MOST_FLAGS}"
            raise InputError(cause, self.start.room.path)
        return list(dict.fromkeys(flags))

    def refuse_unknown_flags(self) -> None:
        for room in self.rooms:
            for thing in room.things:
                for flag in sorted(thing.when | thing.unless):
                    if advice := self.advice_on(flag):
                        cause = f"{thing.role} {spell(thing.name)} depends on {advice}"
                        raise InputError(cause, room.path, thing.line)

    def advice_on(self, flag: str) -> str | None:
        """Words for an error about a flag that nothing gives. None if the flag can be held."""
        if flag in self.givers or flag in self.assumed:
            return None
        close = nearest(flag, [*self.givers, *self.assumed])
        cure = "have a pickup or switch give it, or list it in game.assume"
        advice = f"did you mean {spell(close[0])}?" if close else cure
        return f"the flag {spell(flag)}, which nothing gives; {advice}"


def named_hub(name: str, players: Players) -> Room:
    return Room(name, None, Plan(Level((0, 0, 0, 0), (1, 1), ()), ()), players, is_hub=True)
