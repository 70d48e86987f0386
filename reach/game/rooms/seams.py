"""Where the rooms of a world are open to each other."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from reach.game.rooms.model import Room
from reach.level.model import Bounds, Point
from reach.space.intervals import subtract


class Seam(NamedTuple):
    """Where two rooms are open to each other."""

    room: Room
    other: Room
    box: Bounds  # a line, in the pixels of `room`

    @property
    def middle(self) -> Point:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2

    @property
    def sill(self) -> Point | None:
        """Where a player stands just inside the first room, if this is a doorway with a floor."""
        (x, _, right, y), frame = self.box, self.room.plan.level.bounds
        has_floor = x == right and y < min(frame[3], self.other.bounds_from(self.room)[3])
        return (x + (1 if x == frame[0] else -1), y) if has_floor else None

    def detour(self, start: Point, end: Point) -> float:
        """The sum of two points' distances from the seam."""
        line = shapely.LineString(np.reshape(self.box, (2, 2)))
        return float(shapely.distance(line, shapely.points([start, end])).sum())


def seams(rooms: Sequence[Room]) -> Iterator[Seam]:
    lines = [(room, line) for room in rooms if room.corner for line in openings(room)]
    corners = np.reshape([(room.corner or ()) * 2 for room, _ in lines], (-1, 4))
    boxes = np.reshape([line for _, line in lines], (-1, 4)) + corners
    for (room, _), box, corner in zip(lines, boxes, corners, strict=True):
        lows, highs = np.maximum(boxes[:, :2], box[:2]), np.minimum(boxes[:, 2:], box[2:])
        for at in np.flatnonzero((highs >= lows).all(1) & (highs > lows).any(1)).tolist():
            if lines[at][0] is not room:
                left, top, right, bottom = (np.append(lows[at], highs[at]) - corner).tolist()
                yield Seam(room, lines[at][0], (left, top, right, bottom))


def has_shaft(room: Room) -> bool:
    """Whether any of a room's top or bottom is open."""
    return any(top == bottom for _, top, _, bottom in openings(room))


@lru_cache(maxsize=512)
def openings(room: Room) -> list[Bounds]:
    """The stretches of a room's border that no unconditional solid block lies on."""
    blocks = [np.zeros((0, 4))]
    for thing in room.things:
        if thing.role == "solid" and not (thing.when or thing.unless):
            for shape in thing.shapes:
                left, top, right, bottom = box = shape.bounds
                if math.isclose(shape.area, (right - left) * (bottom - top)):
                    blocks.append(np.tile(thing.offsets, 2) + box)
    boxes, frame = np.concatenate(blocks), room.plan.level.bounds
    found = []
    for side, at in enumerate(frame):
        axis, along = side % 2, 1 - side % 2
        on = boxes[(boxes[:, axis] <= at) & (boxes[:, axis + 2] >= at)]
        whole = np.array([frame[along]], float), np.array([frame[along + 2]], float)
        _, lo, hi = subtract(*whole, np.zeros(len(on), np.int64), on[:, along], on[:, along + 2])
        for first, last in zip(lo[hi > lo].tolist(), hi[hi > lo].tolist(), strict=True):
            found.append((at, first, at, last) if along else (first, at, last, at))
    return found
