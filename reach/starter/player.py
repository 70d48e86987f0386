"""Guesses the player's size, and a spawn for a map that does not tell it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from reach.level.geometry import bottom_centre, copies, footprint, item_shapes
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
    boxes = shapely.bounds(_shapes(level, ("solid", "one-way")))
    feet = np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 1]])
    feet = feet[(feet[:, 0] >= left + width / 2) & (feet[:, 1] >= top + height)]
    obstacles = shapely.STRtree(_shapes(level, ("solid", "hazard")))
    for x, y in feet[np.argsort(feet[:, 0] - feet[:, 1], kind="stable")].tolist():
        inside = shapely.box(x - width / 2, y - height, x + width / 2, y).buffer(-0.01)
        if not obstacles.query(inside, predicate="intersects").size:
            return x, y
    return left + width, top + height


def _shapes(level: Sequence[Assigned], roles: tuple[str, ...]) -> list[shapely.Geometry]:
    return [
        copy
        for each in level
        if each.match and each.role in roles
        for shape in item_shapes(each.item, each.match)
        for copy in copies(shape, each.item.offsets)
    ]
