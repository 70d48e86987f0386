"""Where each room stands in the picture of a game."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reach.game.rooms.model import Game, Room, Spot
from reach.game.rooms.seams import seams
from reach.level.model import Bounds, Point

WIDTH, WIDEST = 1300, 4000  # a world's usual and greatest width, in picture pixels
LEAST_ROOM = 150  # the width at which a typical room can be read
CELL, GAP, COLUMNS = (210, 130), (70, 46), 6  # of the grid for rooms outside the world


class Frame(NamedTuple):
    box: Bounds
    source: Bounds  # in the room's pixels

    def at(self, points: object) -> np.ndarray:
        (left, top, right, bottom), (x0, y0, x1, y1) = self.box, self.source
        if x1 == x0:  # a hub that is no map
            return np.array([(left + right) / 2, (top + bottom) / 2])
        scale = (right - left) / (x1 - x0), (bottom - top) / (y1 - y0)
        return np.asarray((np.asarray(points, float) - (x0, y0)) * scale + (left, top))


def lay_out(game: Game, corner: Point) -> dict[Room, Frame]:
    """Place the world's rooms as in its file, and the rest below, by distance from the start."""
    frames = _world([room for room in game.rooms if room.corner], corner)
    top = max((frame.box[3] + GAP[1] for frame in frames.values()), default=corner[1])
    columns = [[room for room in rooms if room not in frames] for rooms in _by_depth(game)]
    # A crowded depth spills over into more columns.
    most = max(4, round(len(game.rooms) ** 0.5))
    columns = [rooms[at : at + most] for rooms in columns for at in range(0, len(rooms), most)]
    for band, first in enumerate(range(0, len(columns), COLUMNS)):
        some = columns[first : first + COLUMNS]
        rows = max(map(len, some))
        for index, rooms in enumerate(some):
            column = COLUMNS - 1 - index if band % 2 else index  # a long chain winds to and fro
            for row, room in enumerate(rooms):
                x = corner[0] + column * (CELL[0] + GAP[0])
                y = top + (row + (rows - len(rooms)) / 2) * (CELL[1] + GAP[1])
                frames[room] = _fitted(room, x, y)
        top += rows * (CELL[1] + GAP[1])
    return frames


def _world(rooms: Sequence[Room], corner: Point) -> dict[Room, Frame]:
    if not rooms:
        return {}
    boxes = np.array([room.bounds_from(rooms[0]) for room in rooms])
    boxes -= np.tile(boxes[:, :2].min(0), 2)
    width, height = boxes[:, 2:].max(0)
    typical = np.sort(boxes[:, 2] - boxes[:, 0])[len(rooms) // 2]
    scale = max(min(WIDTH / width, WIDTH / height, 1), LEAST_ROOM / typical)
    boxes = boxes * min(scale, WIDEST / max(width, height)) + np.tile(corner, 2)
    return {
        room: Frame((a, b, c, d), room.plan.level.bounds)
        for room, (a, b, c, d) in zip(rooms, boxes.tolist(), strict=True)
    }


def _by_depth(game: Game) -> list[list[Room]]:
    onward = defaultdict(list)
    for room, other, _ in seams(game.rooms):
        onward[room].append(other)
    for room, thing in game.things("link"):
        if isinstance(end := game.ends[thing], Spot):
            onward[room].append(end.room)
    depths, seen = [[game.start.room]], {game.start.room}
    while fresh := [r for room in depths[-1] for r in onward[room] if r not in seen]:
        depths.append(list(dict.fromkeys(fresh)))
        seen.update(fresh)
    return [*depths, [room for room in game.rooms if room not in seen]]


def _fitted(room: Room, x: float, y: float) -> Frame:
    """A room's frame in a grid cell. A long or tall one is distorted to fit its name and doors."""
    left, top, right, bottom = source = room.plan.level.bounds
    size = np.array([right - left, bottom - top]) if room.file else np.array([3.0, 1.0])
    width, height = np.maximum(size * min(CELL / size), np.multiply(CELL, (0.6, 0.4)))
    x, y = x + (CELL[0] - width) / 2, y + (CELL[1] - height) / 2
    return Frame((x, y, x + width, y + height), source)
