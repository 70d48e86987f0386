"""Tells a door that opens within a level from one that ends it."""

import numpy as np
import shapely

from reach.starter.footing import Footing
from reach.starter.ground import Scene, Verdict
from reach.starter.groups import Group

GATE = Verdict(
    "ignore",
    "it shuts off a part of the level, so it is taken for a door, and as open; "
    'to model it, set role = "solid" and name the flag that opens it in `unless`',
)
SMALLEST_ROOM = 8  # tiles


def is_gate(group: Group, ground: Footing) -> bool:
    """Whether a group stands upright between two rooms, which only it keeps apart."""
    boxes, tile = group.boxes, ground.scale.tile
    left, top, right, bottom = boxes.T
    sides = np.concatenate((left - tile / 2, right + tile / 2)), np.tile(bottom - tile / 2, 2)
    feet = np.column_stack((*sides, sides[0], np.tile(bottom, 2)))
    has_floors = ground.carries(feet, ground.scale.jump).reshape(2, -1).all(axis=0)
    if (right - left > np.minimum(bottom - top, 2 * tile)).any() or not has_floors.any():
        return False
    shut = shapely.box(left, top - tile / 2, right, bottom + tile / 2)
    walls = shapely.union_all([ground.area, *shut])
    rooms = shapely.get_parts(shapely.box(*ground.scale.bounds).difference(walls))
    rooms = rooms[shapely.area(rooms) >= SMALLEST_ROOM * tile**2]
    side_at, room_at = shapely.STRtree(rooms).query(shapely.points(*sides), "within")
    found = np.full(len(feet), np.nan)
    found[side_at] = room_at
    before, behind = found.reshape(2, -1)
    return bool((has_floors & (abs(before - behind) > 0)).mean() > 0.5)


def is_worked(door: Group, scene: Scene) -> bool:
    """Whether a property of another object names this door, as a switch's would."""
    names = {item.name for item in door.items} - {""}
    others = (item for item in scene.map.items if item.is_object and item not in door.items)
    values = (value for item in others for value in item.properties.values())
    return any(isinstance(value, str) and value in names for value in values)
