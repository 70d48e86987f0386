"""Finds the polygons that are drawn around a level, and not around a block of its ground."""

import glob
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from reach.config.mistake import Values
from reach.starter.groups import Group
from reach.tiled.model import Item, Map

SMALLEST = 0.1  # the least area of a room, as a share of the map's


def with_rooms_hollow(tiled_map: Map, groups: Sequence[Group]) -> list[Group]:
    """The groups, with `rooms` set to the shapes around the spawn, or else around most objects."""
    spawns = [group.boxes for group in groups if group.hint == "spawn"]
    boxes = np.vstack([np.empty((0, 4)), *(spawns or (g.boxes for g in groups if not g.is_cells))])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    smallest = SMALLEST * shapely.area(shapely.box(*tiled_map.bounds))

    def is_room(group: Group, item: Item) -> bool:
        is_drawn_freely = item.kind == "polygon" or (group.hint and item.kind == "rectangle")
        if not is_drawn_freely or np.prod(item.size) < smallest:
            return False
        # A marker may be sunk into the ground, but not by much.
        inside = replace(group, items=[item]).area.buffer(-min(tiled_map.tile_size) / 4)
        held = shapely.contains_xy(inside, *centres.T).sum()
        return bool(held > 0 if spawns else held > max(len(centres) / 2, 1))

    return [
        replace(group, rooms=rooms)
        if group.hint in ("solid", None)
        and (rooms := [i for i in group.items if is_room(group, i)])
        else group
        for group in groups
    ]


def outline_selectors(room: Item) -> Values:
    return {"id": room.object_id} if room.object_id else {"layer": glob.escape(room.layer.name)}
