"""Where the player can start, in a map whose own spawn will not do."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from reach.level.geometry import bottom_centre
from reach.level.model import Bounds, Point
from reach.level.roles import Assigned
from reach.starter.footing import Footing, Scale
from reach.starter.groups import area_of, pieces_of
from reach.starter.matches import Guess
from reach.tiled.model import Map

_CLEARANCE = 0.01
_MOST_TRIED = 200


def mend_spawn(
    tiled_map: Map, level: Sequence[Assigned], body: Point, spawn_entry: dict[str, object]
) -> Guess | None:
    """A [[place]] for a spawn, or a [[match]] that moves the map's own. None if neither helps."""
    spawns = [bottom_centre(bounds) for bounds, _ in pieces_of(level, "spawn")]
    solid = area_of(level, "solid")
    if len(spawns) == 1:
        shift = _way_out(spawns[0], body, solid, max(tiled_map.tile_size))
        evidence = "as it is drawn, the body would start inside the ground"
        is_lifted = shift[0] == 0 and -body[1] <= shift[1] <= 0  # a check does this by itself
        return None if is_lifted else Guess(spawn_entry | {"offset": shift}, evidence)
    blocked = shapely.union_all([solid, area_of(level, "hazard")])
    if free := [at for at in sorted(spawns) if _has_room(at, body, blocked)]:
        evidence = f"the leftmost of this map's {len(spawns)} spawns"
        return Guess({"role": "spawn", "at": free[0]}, evidence)
    filled = _outlined(level, tiled_map.bounds)
    at = _stand_in(tiled_map, level, body, solid | filled, blocked | filled)
    return Guess({"role": "spawn", "at": at}, "no spawn was found; this is free ground at the left")


def _way_out(at: Point, body: Point, solid: BaseGeometry, tile: float) -> Point:
    """The shortest move, straight up or to one side, that frees the body."""
    x, y = at
    if _has_room(at, body, solid):
        return 0, 0
    reach = max(*body, tile) + tile
    near = shapely.clip_by_rect(solid, x - 2 * reach, y - 2 * reach, x + 2 * reach, y + 2 * reach)
    xs, ys = (np.unique(each) for each in (shapely.get_coordinates(near) - at).T)
    ups = [0, *ys, *(ys + body[1]), *-np.linspace(0, reach, 33)]
    sideways = [0, *(xs - body[0] / 2), *(xs + body[0] / 2)]
    moves = [(dx, dy) for dx in sorted(sideways, key=abs)[:9] for dy in sorted(ups, key=abs)[:60]]
    for dx, dy in sorted(moves, key=lambda move: 2 * abs(move[0]) + abs(move[1])):
        if max(abs(dx), abs(dy)) <= reach and _has_room((x + dx, y + dy), body, near):
            return round(float(dx), 3), round(float(dy), 3)
    return 0, 0


def _stand_in(
    tiled_map: Map,
    level: Sequence[Assigned],
    body: Point,
    solid: BaseGeometry,
    blocked: BaseGeometry,
) -> Point:
    """A made-up spawn on the best-connected floors, in the space that holds most of the level."""
    left, top, right, bottom = tiled_map.bounds
    tile = max(tiled_map.tile_size)
    scale = Scale(tiled_map.bounds, tile, max(4 * tile, 2 * body[1]))
    footing = Footing([solid, area_of(level, "one-way")], scale)
    x0, y0, x1, y1 = footing.floors.T
    rooms = shapely.get_parts(shapely.box(*tiled_map.bounds).difference(solid))
    above = shapely.points((x0 + x1) / 2, (y0 + y1) / 2 - 0.5)
    floor_at, room_at = shapely.STRtree(rooms).query(above, "within")
    targets = [shapely.box(*box).centroid for box, _ in pieces_of(level, "goal", "pickup")]
    worth = np.bincount(room_at, footing.lengths[floor_at], len(rooms) + 1)
    np.add.at(
        worth, shapely.STRtree(rooms).query(np.array(targets, object), "within")[1], right - left
    )
    inside = np.isin(np.arange(len(x0)), floor_at[room_at == worth.argmax()])
    connected = footing.reach(None, np.empty((0, 4))).floors
    shapely.prepare(blocked)
    lateness = x0 - y0 * (bottom - top) / (right - left)  # a wide level runs right, a tall one up
    for index in np.lexsort((lateness, footing.lengths <= tile, ~connected, ~inside))[:_MOST_TRIED]:
        start, end = max(x0[index], left), min(x1[index], right)
        margin = min(max(tile, body[0]), end - start) / 2
        for x in np.arange(start + margin, end, tile / 2)[:_MOST_TRIED].tolist():
            under = np.interp(
                [x - body[0] / 2, x + body[0] / 2], (x0[index], x1[index]), (y0[index], y1[index])
            )
            at = round(x, 3), round(float(under.min()), 3)
            if left <= x - body[0] / 2 and _has_room(at, body, blocked):
                return at
    return left + body[0], top


def _has_room(at: Point, body: Point, blocked: BaseGeometry) -> bool:
    (x, y), half = at, body[0] / 2 - _CLEARANCE
    return not blocked.intersects(
        shapely.box(x - half, y - body[1] + _CLEARANCE, x + half, y - _CLEARANCE)
    )


def _outlined(level: Sequence[Assigned], bounds: Bounds) -> BaseGeometry:
    """The area that closed lines of ground enclose, except for a line around a whole room."""
    lines = [shape for _, shapes in pieces_of(level, "solid") for shape in shapes if not shape.area]
    insides = shapely.get_parts(shapely.polygonize(lines))
    room = shapely.area(shapely.box(*bounds)) / 2
    return shapely.union_all(insides[shapely.area(insides) < room])
