"""A level, a player and some runs, as plain data from which each engine builds its own scene."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from reach.motion.physics import derive_physics

FAR = 4000  # px; the depth of a wall at a map's edge


class Run(NamedTuple):
    start: tuple[float, float]
    inputs: list


def scene(level, settings, runs, as_tile_map=True):
    """Without `as_tile_map`, Godot gets a shape for each tile, as it did before version 4.5."""
    return {
        "bounds": level.bounds,
        "tile": level.tile_size,
        "as_tile_map": as_tile_map,
        "walls": dict(_walls(level.bounds, settings.edges)),
        "parts": list(_parts(level)),
        "player": controller(settings),
        "runs": [
            {"start": run.start, "inputs": [_keys(given) for given in run.inputs]} for run in runs
        ],
    }


def controller(settings):
    """The numbers of a controller that runs and jumps, in pixels and seconds."""
    physics, table = derive_physics(settings), settings.engine_table
    rates = (physics.ground[:4], physics.air[:4])
    arc = physics.jump
    assert arc.release_gravity == arc.rise_gravity, "the controllers release by a cut"
    return {
        "width": settings.body.width,
        "height": settings.body.height,
        "max_slope": settings.body.max_slope,
        "steering": rates,
        "jump_speeds": [each.speed for each in physics.arcs],
        "rise_gravity": arc.rise_gravity,
        "fall_gravity": arc.fall_gravity,
        "max_fall_speed": arc.max_fall_speed,
        "release_cut": arc.release_cut,
        "coyote_ticks": min(physics.coyote_ticks, 1e9),
        "gravity_first": physics.integrator == "godot",
        **{name: getattr(table, name) for name in table.__struct_fields__},
    }


def _keys(given):
    return given.move, "jump" in given.press, "jump" in given.release


def _walls(bounds, edges):
    left, top, right, bottom = bounds
    boxes = {
        "left": (left - FAR, top - FAR, left, bottom + FAR),
        "right": (right, top - FAR, right + FAR, bottom + FAR),
        "top": (left - FAR, top - FAR, right + FAR, top),
        "bottom": (left - FAR, bottom, right + FAR, bottom + FAR),
    }
    for side, box in boxes.items():
        if getattr(edges, side) == "wall":
            yield side, shapely.box(*box).exterior.coords[:-1]


def _parts(level):
    """One for each copy of each shape. It has a `cell` if it lies within a cell of its own."""
    taken, size = set(), np.array(level.tile_size)
    for thing in level.things:
        if thing.role not in ("solid", "one-way") and not thing.solid:
            continue
        for offset in thing.offsets:
            polygons = [points + offset for shape in thing.shapes for points in _convex(shape)]
            corners = np.concatenate(polygons)
            cell = np.floor(corners.min(0) / size).astype(int)
            key = thing.role, *cell
            fits = (corners.max(0) <= (cell + 1) * size).all() and key not in taken
            is_tile = fits and thing.object_id is None and min(cell) >= 0
            taken.add(key)
            yield {
                "one_way": thing.role == "one-way",
                "cell": cell.tolist() if is_tile else None,
                "polygons": [points.tolist() for points in polygons],
            }


def _convex(shape):
    if shape.geom_type != "Polygon":
        return [np.array(ends) for ends in pairwise(shape.coords)]
    is_convex = math.isclose(shape.convex_hull.area, shape.area)
    parts = [shape] if is_convex else shapely.constrained_delaunay_triangles(shape).geoms
    return [shapely.get_coordinates(part.convex_hull)[:-1] for part in parts]
