"""Holds: the ladders and pools in which a player can wait, and go to any point."""

import numpy as np
import shapely
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from reach.level.model import Level, Thing
from reach.space.pieces import ONE_COPY, Pieces, grow, widened_by
from reach.space.world import World
from reach.space.zones import Zones
from reach.units import CONTACT


def with_holds(world: World) -> World:
    """The world with each hold added after its things, as a link to a point inside the hold."""
    level, holds = world.level, find_holds(world)
    if not len(holds):
        return world
    points = shapely.get_coordinates(shapely.point_on_surface(holds)).tolist()
    links = (Thing("link", (hold,), to=(x, y)) for hold, (x, y) in zip(holds, points, strict=True))
    placed = ((hold, ONE_COPY, index) for index, hold in enumerate(holds, len(level.things)))
    pieces = grow(placed, (0, 0, 0, 0))
    marks = [Pieces.join(own, pieces) for own in world.marks.forms]
    return replace(
        world,
        level=Level(level.bounds, level.tile_size, (*level.things, *links)),
        marks=Zones(marks, world.frame, level.tile_size[1]),
    )


def find_holds(world: World) -> list[BaseGeometry]:
    """For each hold, where the feet can be. A wall or a hazard parts one hold from the next."""
    areas = [zones.pieces.polygons for area, zones in world.areas.items() if area.is_hold]
    if not areas:
        return []
    whole = shapely.union_all(np.concatenate(areas))
    barriers = np.concatenate([world.solids.polygons, world.stops.pieces.polygons])
    # Barriers shrink a little, or they would close the gaps that the body just fits.
    met = widened_by(barriers[shapely.intersects(barriers, whole)], -CONTACT)
    # The whole shrinks by more, or it would lead round a wall that is flush with its side.
    parts = shapely.get_parts(widened_by(whole, -2 * CONTACT).difference(shapely.union_all(met)))
    return [widened_by(part, 2 * CONTACT) for part in parts if not part.is_empty]
