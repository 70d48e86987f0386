"""Cuts a map into strips that fill a screen, and places them on a sheet."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reach.tiled.model import Bounds

Box = tuple[int, int, int, int]  # left, top, right, bottom, in picture pixels

SCREEN = (1500, 1000)
LEAST_TILE, MOST_TILE = 8, 40
COMFORTABLE_TILE = 13  # a map that fits the screen at this size is not cut
MAX_PIXELS, MAX_SIDE = 20e6, 16_000
LEFT, RIGHT, TOP, BOTTOM = 52, 20, 6, 30  # around each strip, for its axes


@dataclass(frozen=True)
class Strip:
    window: Bounds  # in map pixels
    box: Box
    scale: float

    def to_sheet(self, points: ArrayLike) -> NDArray[np.float64]:
        shift = np.subtract(self.box[:2], np.multiply(self.window[:2], self.scale))
        return np.asarray(np.multiply(points, self.scale) + shift, np.float64)

    def distance(self, point: tuple[float, float]) -> float:
        return math.dist(point, np.clip(point, self.window[:2], self.window[2:]))


def lay_out(window: Bounds, tile_size: tuple[int, int]) -> list[Strip]:
    """Cut a window into strips: rows for a long map, and columns for a tall one."""
    size = window[2] - window[0], window[3] - window[1]
    along = 0 if size[0] >= size[1] else 1
    count, scale = _cut(size, along, min(tile_size))
    width, height = (
        max(math.ceil(size[axis] * scale / (count if axis == along else 1)), 1) for axis in (0, 1)
    )
    strips = []
    for index in range(count):
        row, column = (index, 0) if along == 0 else (0, index)
        x, y = window[0] + row * width / scale, window[1] + column * height / scale
        left = LEFT + column * (LEFT + width)
        top = TOP + row * (TOP + height + BOTTOM)
        shown = x, y, x + width / scale, y + height / scale
        strips.append(Strip(shown, (left, top, left + width, top + height), scale))
    return strips


def _cut(size: tuple[float, float], along: int, tile: int) -> tuple[int, float]:
    """The number of strips, and the picture pixels to a map pixel."""
    length, breadth = size[along], size[1 - along]
    room_along, room_across = SCREEN[along], SCREEN[1 - along]

    def fit(count: int) -> float:
        return min(room_along * count / length, room_across / count / breadth)

    count = 1
    while fit(count) * tile < COMFORTABLE_TILE and fit(count + 1) > fit(count):
        count += 1
    scale = min(max(fit(count), LEAST_TILE / tile), max(MOST_TILE / tile, 1))
    scale = min(scale, math.sqrt(MAX_PIXELS / length / breadth))
    if breadth * scale < room_across:
        count = math.ceil(length * scale / room_along - 1e-9)
    count = max(min(count, int(MAX_SIDE / (breadth * scale + LEFT))), 1)
    # The axes of very many thin strips would outweigh the map.
    longest = min(MAX_SIDE, MAX_PIXELS / (count * LEFT))
    return count, min(scale, longest * count / length, MAX_SIDE / breadth)
