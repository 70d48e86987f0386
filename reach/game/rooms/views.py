"""A room with the parts of its neighbours that a flight from it may cross.

A flight over a seam is then an ordinary one. The rest of each neighbour is a rim, and if a flight
touches that, the room is looked at again with more around it.
"""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np
import shapely

from reach.config.schema import Body, Settings
from reach.game.rooms.borders import ABYSS, edge_bound, edge_things, unseen
from reach.game.rooms.model import Game, Room
from reach.game.rooms.seams import has_shaft, openings
from reach.level.geometry import rectangle
from reach.level.model import Bounds, Flags, Level, Point, Thing
from reach.level.players import fingerprint
from reach.motion.physics import derive_physics
from reach.search.steps.open_air import open_air_range
from reach.space.intervals import Floats

GROWTH = 3  # of the margin, from one view to the next
# A room is searched for each holding of the flags that it gives but does not depend on, if it
# has no more than this many.
MOST_IDLE_FLAGS = 2
NEXT = "next room"  # the name of a mark that fills a room to which this one is open


@dataclass(frozen=True, eq=False)
class View:
    """A room and its surroundings, in its own pixels: all that a search needs, and no more."""

    level: Level
    frames: tuple[Bounds, ...]  # of the rooms in view, its own first
    owners: tuple[int, ...]  # for each thing, an index into `frames`
    rim: int | None  # the index of the thing that covers the neighbours' unseen parts
    remote: frozenset[int]  # things that are noted if a flight meets them, but not looked for
    flags: Flags  # those on which play in the view depends

    @cached_property
    def digest(self) -> str:
        facts = self.level.bounds, self.level.tile_size, self.frames, self.owners, self.rim
        parts = [ascii((facts, sorted(self.flags))).encode(), *map(fingerprint, self.level.things)]
        return sha256(b"".join(parts)).hexdigest()

    def owner(self, point: Point) -> int:
        """The index in `frames` of the room that feet are in, or nearest to."""
        x, y = point[0], point[1] - 1e-3
        apart = [
            math.hypot(max(a - x, x - c, 0), max(b - y, y - d, 0)) for a, b, c, d in self.frames
        ]
        return apart.index(min(apart))


@dataclass(frozen=True, eq=False)
class Outlook:
    """A view, with what its rooms and things stand for in the game."""

    view: View
    rooms: Sequence[Room]
    things: Sequence[Thing | None]  # None for what the view has added

    @cached_property
    def movers(self) -> list[int]:
        return [i for i, thing in enumerate(self.view.level.things) if thing.role == "mover"]

    @cached_property
    def passed(self) -> dict[Thing, Room]:
        """The checkpoints that the view takes for mere marks, each with its room."""
        seen = zip(self.things, self.view.level.things, self.view.owners, strict=True)
        return {own: self.rooms[at] for own, thing, at in seen if own and own.role != thing.role}

    @cached_property
    def may_trigger(self) -> list[int]:
        """The indices of the things that a touch may set off."""
        things = enumerate(self.view.level.things)
        return [
            i for i, thing in things if thing.forced or thing.gives or thing.role == "checkpoint"
        ]


def outlook(
    game: Game,
    room: Room,
    width: int,
    player: Settings | None = None,
    passing: Container[Room] = (),
) -> Outlook:
    """Build a room's view, wide enough for `player`, or else for a player with all flags.

    `width` is 0 for the narrowest view. The checkpoints of the `passing` rooms are mere marks.
    """
    tested, frame = frozenset(game.flags), room.plan.level.bounds
    player = player or room.players(tested)
    windows = _windows(game, room, player, GROWTH**width) if room.corner else []
    near = game.meeting(room, windows)
    frames = (frame, *(other.bounds_from(room) for other in near))
    adjoining = game.meeting(room, openings(room), 1) if near else []
    is_next = [True, *(other in adjoining for other in near)]
    # A fall or a climb can be of any length, but a flight to the side ends in the next room.
    is_closed = not (near and any(map(has_shaft, (room, *near))))
    # Each thing as it is seen, the game's own thing, and its room.
    seen: list[tuple[Thing, Thing | None, int]] = [(thing, thing, 0) for thing in room.things]
    for index, other in enumerate(near, 1):
        bound = ((edge_bound(thing, other.plan.level.bounds), thing) for thing in other.things)
        moved = ((_moved(part, room.offset_of(other), windows), thing) for part, thing in bound)
        seen += [(part, thing, index) for part, thing in moved if part]
        seen.append((_inside(frames[index], player.body, NEXT * is_next[index]), None, index))
    rim, beside = None, list[Bounds]()
    if near:
        seen = [(edge_bound(thing, frame), own, index) for thing, own, index in seen]
        beside = [other.bounds_from(room) for other in game.meeting(room, frames, 1)]
        edges = edge_things([room, *near], frames, beside, player.body, is_closed)
        seen += [(thing, None, 0) for thing in edges]
        if rest := unseen(beside, frame, windows):
            rim = len(seen)
            seen.append((Thing("pickup", rest, name="rim", interrupts=True), None, 0))
    rooms = [room, *near]
    things = tuple(_in_play(thing, tested, rooms[index] in passing) for thing, _, index in seen)
    left, top, right, _ = frame
    bottom = max(there[3] for there in (*frames, *beside)) + ABYSS if near else frame[3]
    level = Level((left, top, right, bottom), room.plan.level.tile_size, things)
    flags = _deciding(things, len(room.things), room.players.abilities & tested)
    owners = tuple(index for _, _, index in seen)
    remote = frozenset(
        i for i, owner in enumerate(owners) if is_closed and (not is_next[owner] or i == rim)
    )
    view = View(level, frames, owners, rim, remote, flags)
    return Outlook(view, rooms, [own for _, own, _ in seen])


def _in_play(thing: Thing, tested: Flags, is_passed: bool) -> Thing:
    if is_passed and thing.role == "checkpoint":
        return replace(thing, role="switch")
    return replace(thing, gives=thing.gives & tested) if thing.gives else thing


def is_physical(thing: Thing) -> bool:
    """Whether a thing's presence changes play. Any other is only noted when it is touched."""
    is_mark = thing.role in ("link", "pickup", "switch", "forbidden", "unmodelled", "spawn")
    return not is_mark or thing.solid or thing.forced or bool(thing.gives)


def shaping_flags(things: Sequence[Thing]) -> Flags:
    return frozenset(flag for t in things if is_physical(t) for flag in t.when | t.unless)


def extents(thing: Thing) -> tuple[Floats, Floats]:
    """The top left and bottom right of each copy of a thing, taking in all of its path."""
    corners, track = (
        shapely.get_coordinates(thing.shapes),
        np.reshape(thing.path or (0, 0), (-1, 2)),
    )
    return (
        thing.offsets + corners.min(0) + track.min(0),
        thing.offsets + corners.max(0) + track.max(0),
    )


def _deciding(things: Sequence[Thing], own: int, abilities: Flags) -> Flags:
    deciding = shaping_flags(things) | abilities
    idle = frozenset(flag for thing in things[:own] for flag in thing.gives) - deciding
    return deciding | idle if len(idle) <= MOST_IDLE_FLAGS else deciding


def _windows(game: Game, room: Room, player: Settings, scale: float) -> list[Bounds]:
    """The boxes in view: around each of the room's openings, and down to the next room's floor."""
    flight = open_air_range(physics := derive_physics(player))
    far = float(flight.distance(np.array(flight.rise)))  # with a drop as deep as the jump is high
    across = (1.1 * far + physics.turning_room + 2 * player.body.width) * scale
    up = (1.1 * flight.rise + 2 * player.body.height) * scale
    windows = []
    for left, top, right, bottom in openings(room):
        near = left - across, top - up, right + across, bottom + up
        others = game.meeting(room, [(left, top, right, bottom)], 1)
        floors = [other.bounds_from(room)[3] for other in others]
        if floors or (top == bottom == room.plan.level.bounds[1]):
            windows.append((*near[:3], max(floors, default=near[3]) + up * (scale > 1)))
    return windows


def _moved(thing: Thing, by: Point, windows: Sequence[Bounds]) -> Thing | None:
    """A neighbour's thing, shifted, with only the copies that lie in a window. None if none do."""
    lows, highs = (corners + by for corners in extents(thing))
    seen = np.zeros(len(lows), bool)
    for window in windows:
        seen |= ((lows <= window[2:]) & (highs >= window[:2])).all(1)
    if thing.role == "spawn" or not seen.any():
        return None
    shapes = tuple(shapely.transform(np.array(thing.shapes), lambda points: points + by))
    return replace(thing, shapes=shapes, offsets=thing.offsets[seen])


def _inside(frame: Bounds, body: Body, name: str) -> Thing:
    """A mark that the body touches once the feet are in a room's frame."""
    left, top, right, bottom = frame
    half, height = body.width / 2, body.height
    box = left + half, top, max(right - half, left + half), max(bottom - height, top)
    return Thing("pickup", (rectangle(*box[:2], box[2] - box[0], box[3] - box[1]),), name=name)
