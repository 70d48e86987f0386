"""Moving one point through the world, an axis at a time."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from reach.space.faces import CEILINGS, FIXED, FLOORS, LAYERS, NONE
from reach.space.table import Table
from reach.space.walls import wall_layer
from reach.space.world import World
from reach.units import EPSILON

Decks = Mapping[int, float]  # the stations at which movers are, each with its `handicap`
NO_DECKS: Decks = {}


class Wall(NamedTuple):
    top: float
    bottom: float
    x: float
    lean: float
    side: int
    margin: float
    walkable: bool
    grips: bool
    lead: float


class Face(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float
    slope: float
    lo: float
    hi: float
    layer: int
    steep: bool
    station: int
    safe: bool
    kind: int
    form: int
    lift: float
    corner: float

    def y_at(self, x: float) -> float:
        """The y at x, level past each end: a longer slope would pass the end of a wall there."""
        if not self.slope:
            return self.y0
        return self.y0 + self.slope * (min(max(x, self.x0), self.x1) - self.x0)


class Collider:
    """Collisions for one form of the body. It meets only the movers' decks that it is given."""

    def __init__(self, world: World, form: int = 0) -> None:
        self._world, self._form = world, form
        self._walls, self.faces, self._onward = _as_lists(world)

    def wall_ahead(
        self, x: float, y: float, side: int, distance: float
    ) -> tuple[float, Wall | None]:
        """The x of the nearest wall within `distance`, and the wall; else the end's x and None."""
        end = x + side * distance
        stop, nearest, least = end, None, math.inf
        lo, hi = min(x, end) - EPSILON, max(x, end) + EPSILON
        for index in self._world.wall_grid.near(lo, hi, y, y, wall_layer(side, self._form)):
            wall = self._walls[index]
            wall_x = wall.x + wall.lean * (y - wall.top)
            on_the_way = side * (wall_x - x) >= -wall.margin and side * (wall_x - end) <= EPSILON
            if wall.top <= y <= wall.bottom and on_the_way and side * wall_x - wall.lead < least:
                stop, nearest, least = wall_x, wall, side * wall_x - wall.lead
        return stop, nearest

    def grips(self, x: float, y: float, side: int) -> bool:
        wall = self.wall_ahead(x, y, side, 0.0)[1]
        return wall is not None and wall.grips

    def walk(self, x: float, face: int, dx: float) -> tuple[float, float, int, bool]:
        """Follow the floor: x, y, the face underfoot or NONE, and whether a wall was met."""
        side, target = (1 if dx > 0 else -1), x + dx
        while True:
            floor = self.faces[face]
            if floor.lo < target < floor.hi:
                return target, floor.y_at(target), face, False
            end_x, end_y = (floor.x1, floor.y1) if side > 0 else (floor.x0, floor.y0)
            if side * (target - end_x) <= 0 or self._onward[side][face] == NONE:
                break
            face = self._onward[side][face]
        start = end_x if side * (target - end_x) > 0 else target
        x, y, blocked = self.move_x(start, end_y, target - start)
        return x, y, face if floor.lo < x < floor.hi and y == end_y else NONE, blocked

    def move_x(
        self, x: float, y: float, dx: float, step_height: float = 0
    ) -> tuple[float, float, bool]:
        """Move level, stepping onto a low wall: x, y, and whether a wall was met."""
        if dx == 0:
            return x, y, False
        side, target = (1 if dx > 0 else -1), x + dx
        stop, wall = self.wall_ahead(x, y, side, abs(dx))
        if wall is None or side * (target - stop) <= EPSILON:
            return stop, y, False
        step_height = max(step_height, self._world.body.step_height)
        if step_height and not wall.walkable:
            lifted = y - step_height
            if (ceiling := self._first_face(stop, y, lifted, CEILINGS, NO_DECKS)) != NONE:
                lifted = self.faces[ceiling].y_at(stop)
            if self.wall_ahead(stop, lifted, side, 0.0)[1]:  # a lintel: rise only to the sill
                lifted = max(lifted, wall.top - 1.5 * EPSILON)
            over, _ = self.wall_ahead(stop, lifted, side, abs(target - stop))
            floor = self._first_face(over, lifted, y, FLOORS, NO_DECKS)
            if side * (over - stop) > EPSILON and floor != NONE and not self.faces[floor].steep:
                top = self.faces[floor].y_at(over)
                if top < y - EPSILON:
                    return over, top, side * (target - over) > EPSILON
        return stop, y, True

    def move_y(
        self, x: float, y: float, to_y: float, layer: int, decks: Decks = NO_DECKS
    ) -> tuple[float, float, int]:
        """Move up or down, sliding along steep faces: x, y, and the face that was met or NONE."""
        sign = -1 if layer == CEILINGS else 1
        while (index := self._first_face(x, y, to_y, layer, decks)) != NONE:
            face = self.faces[index]
            if not math.isnan(face.corner):
                x, y = face.corner, face.y0
                continue
            if not face.steep:
                return x, face.y_at(x), index
            y = sign * min(sign * to_y, max(sign * face.y0, sign * face.y1))
            x = face.x0 + (y - face.y0) / face.slope
        return x, to_y, NONE

    def _first_face(self, x: float, y: float, to_y: float, layer: int, decks: Decks) -> int:
        # Depths grow along the move. To touch a floor is to land; a ceiling has to be passed.
        sign = -1 if layer == CEILINGS else 1
        near = sign * y - (EPSILON if sign > 0 else 3 * EPSILON)
        far = sign * to_y + sign * EPSILON
        hits = []
        top, bottom = min(y, to_y), max(y, to_y)
        for index in self._world.face_grid.near(x, x, top, bottom, layer + LAYERS * self._form):
            face = self.faces[index]
            depth = sign * face.y_at(x)
            if not (face.lo < x < face.hi and (face.station == FIXED or face.station in decks)):
                continue
            if face.steep:
                room = min(sign * to_y, max(sign * face.y0, sign * face.y1)) - max(depth, sign * y)
                if room > EPSILON and depth >= sign * y - EPSILON * (3 + abs(face.slope)):
                    hits.append((depth + EPSILON, index))
            elif near - face.lift <= depth <= far:
                hits.append((depth + decks.get(face.station, 0), index))
        return min(hits)[1] if hits else NONE


@lru_cache(maxsize=4)
def _as_lists(world: World) -> tuple[list[Wall], list[Face], dict[int, list[int]]]:
    onward = {side: faces.tolist() for side, faces in world.ledges.onward.items()}
    walls, faces = _rows(world.walls, Wall._fields), _rows(world.faces, Face._fields)
    return [*map(Wall._make, walls)], [*map(Face._make, faces)], onward


def _rows(table: Table, columns: Iterable[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(getattr(table, name).tolist() for name in columns), strict=True)
