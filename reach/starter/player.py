"""Guesses the player's size, and a spawn for a map that does not tell it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reach.level.geometry import bottom_centre, footprint, item_shapes
from reach.level.model import Point
from reach.level.roles import Assigned
from reach.tiled.model import Map


def spawn_size(levels: Sequence[Sequence[Assigned]]) -> Point | None:
    """The commonest size of the spawns that have one."""
    drawn = [footprint(each.item) for level in levels for each in level if each.role == "spawn"]
    sizes = Counter((round(right - x), round(bottom - y)) for x, y, right, bottom in drawn)
    return next((size for size, _ in sizes.most_common() if all(size)), None)


def stand_in_spawn(tiled_map: Map, level: Sequence[Assigned], body: Point) -> Point | None:
    """Where to put the player, unless the map has exactly one spawn."""
    spawns = [each.item for each in level if each.role == "spawn"]
    if sum(len(item.offsets) for item in spawns) == 1:
        return None
    if spawns:
        x, y = (bottom_centre(footprint(spawns[0])) + spawns[0].offsets[0]).tolist()
        return x, y
    return _bottom_left_footing(tiled_map, level, body)


def _bottom_left_footing(tiled_map: Map, level: Sequence[Assigned], body: Point) -> Point:
    left, top, _, _ = tiled_map.bounds
    width, height = body
    floors, obstacles = _boxes(level, ("solid", "one-way")), _boxes(level, ("solid", "hazard"))
    # As complex numbers, points can be looked up in bulk: most tops are under another tile.
    tops = (floors[:, 0] + floors[:, 2]) / 2 + 1j * floors[:, 1]
    undersides = (obstacles[:, 0] + obstacles[:, 2]) / 2 + 1j * obstacles[:, 3]
    feet = tops[~np.isin(tops, undersides[obstacles[:, 3] > obstacles[:, 1]])]
    feet = feet[(feet.real >= left + width / 2) & (feet.imag >= top + height)]
    for foot in feet[np.argsort(feet.real - feet.imag, kind="stable")].tolist():
        x, y = foot.real, foot.imag
        starts_before = (obstacles[:, :2] < (x + width / 2, y)).all(axis=1)
        ends_after = (obstacles[:, 2:] > (x - width / 2, y - height)).all(axis=1)
        if not (starts_before & ends_after).any():
            return x, y
    return left + width, top + height


def _boxes(level: Sequence[Assigned], roles: tuple[str, ...]) -> NDArray[np.float64]:
    boxes = [
        np.add(shape.bounds, np.tile(each.item.offsets, 2))
        for each in level
        if each.match and each.role in roles
        for shape in item_shapes(each.item, each.match)
    ]
    return np.vstack([np.empty((0, 4)), *boxes])
