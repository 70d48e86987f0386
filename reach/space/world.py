"""A level as a body of one size meets it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.config.roles import Side
from reach.config.schema import Body, Edges, Settings
from reach.level.model import Bounds, Level, Point, Thing
from reach.moves.climb import Ladder
from reach.moves.platforms import DropThrough, Spring
from reach.moves.tick import Area
from reach.space.faces import (
    FIXED,
    FLOORS,
    NONE,
    Faces,
    find_ceilings,
    find_floors,
    find_solid_floors,
)
from reach.space.grid import Grid
from reach.space.intervals import Floats, exact_groups, union
from reach.space.ledges import Ledges, find_ledges, standing_room
from reach.space.movers import Station, find_stations
from reach.space.outline import Outline, tops
from reach.space.pieces import Pieces, Placed, Segments, grow, upper_outline
from reach.space.walls import BORDER, TERRAIN, Walls, find_walls
from reach.space.zones import Zones
from reach.units import EPSILON

# How far the map's edges extend, and how close a body is to what it touches.
FAR = 1e6
CONTACT = 100 * EPSILON
DEADLY = -1  # the owner of the `stops` that kill; a goal owns its own
MARKED_ROLES = ("goal", "pickup", "forbidden", "unmodelled", "link")
SIDES: tuple[Side, ...] = ("left", "right", "top", "bottom")
ONE_COPY = np.zeros((1, 2))


@dataclass(frozen=True, eq=False)
class World:
    """All positions are of the centre of the feet. Zones are owned by indices of `level.things`."""

    level: Level
    body: Body
    edges: Edges
    frame: Bounds  # around the map and all that is in it
    solids: Pieces
    walls: Walls
    wall_grid: Grid  # layer 0 stops moves to the right, layer 1 moves to the left
    faces: Faces
    face_grid: Grid
    ledges: Ledges
    stations: tuple[Station, ...]
    stops: Zones  # where play ends: in death, or at a goal
    marks: Zones  # what is noted when it is touched
    areas: dict[Area, Zones]  # where the level brings a move of its own

    def lifted(self, x: float, y: float) -> Point | None:
        """The first free point at or above a point, up to the body's height away."""
        if not self.solids.contain(np.array([x]), np.array([y]))[0]:
            return x, y
        over = np.flatnonzero((self.faces.lo < x) & (x < self.faces.hi))
        heights = self.faces.y_at(over, np.full(len(over), x))
        heights = heights[(heights < y) & (heights >= y - self.body.height - EPSILON)]
        return (x, float(heights.max())) if len(heights) else None

    def floor_at(self, x: float, y: float, station: int = FIXED) -> int:
        """The face under feet at a point, of a mover's station or of the fixed floors; or NONE."""
        faces = self.faces
        for face in self.face_grid.near(x, x, y, y, FLOORS):
            holds = faces.lo[face] < x < faces.hi[face] and faces.station[face] == station
            height = faces.y0[face] + faces.slope[face] * (x - faces.x0[face])
            if holds and abs(height - y) <= 4 * EPSILON and not faces.steep[face]:
                return face
        return NONE

    @cached_property
    def standing_room(self) -> tuple[Floats, Floats]:
        return standing_room(self.faces)

    @cached_property
    def face_ends(self) -> NDArray[np.complex128]:
        """For each of `ledges.faces`, its ledge and its right end as one number, which ascends."""
        face = self.ledges.faces
        return self.ledges.of_face[face] + 1j * self.faces.x1[face]

    @cached_property
    def own_stretch(self) -> tuple[Floats, Floats]:
        """Of each ledge. Where one runs into another, feet on the very joint may be on either."""
        ledges, every = self.ledges, np.arange(len(self.ledges))
        onward = (ledges.onward[side][ledges.end_face(every, side)] for side in (-1, 1))
        left, right = ((face != NONE) & self.faces.safe[face] for face in onward)
        lo, hi = ledges.lo + CONTACT, ledges.hi - CONTACT
        return np.where(left, lo, -np.inf), np.where(right, hi, np.inf)

    def along_slopes(self, zones: Zones) -> Zones:
        """The stretches of the sloping ledges that lie in zones. Here y is a ledge's number."""
        if zones not in self._along_slopes:
            ledges = self.ledges
            face = ledges.faces[ledges.is_sloping[ledges.of_face[ledges.faces]]]
            faces = self.faces[face]
            lines = Segments(faces.x0, faces.y0, faces.x1, faces.y1, face)
            line, owner, entry, exit_ = zones.pieces.clip(lines)
            lo, hi = (
                faces.x0[line]
                + along.clip(-CONTACT, lines.length[line] + CONTACT)
                / np.hypot(1, faces.slope[line])
                for along in (entry, exit_)
            )
            row = ledges.of_face[face[line]]
            first, lo, hi = union(exact_groups(np.stack([row, owner]).astype(float)), lo, hi)
            pieces = Pieces.of_boxes(
                np.column_stack([lo, row[first] - 0.25, hi, row[first] + 0.25]), owner[first]
            )
            frame = self.frame[0], -0.5, self.frame[2], len(ledges)
            self._along_slopes[zones] = Zones(pieces, frame, (4 * self.level.tile_size[0], 1))
        return self._along_slopes[zones]

    @cached_property
    def _along_slopes(self) -> dict[Zones, Zones]:
        return {}

    @cached_property
    def ledge_boxes(self) -> Floats:
        """Each ledge's left, top, right and bottom."""
        ledges, faces = self.ledges, self.faces[self.ledges.faces]
        top = np.minimum.reduceat(np.minimum(faces.y0, faces.y1), ledges.start[:-1])
        bottom = np.maximum.reduceat(np.maximum(faces.y0, faces.y1), ledges.start[:-1])
        return np.column_stack([ledges.lo, top, ledges.hi, bottom])

    @cached_property
    def ledge_stations(self) -> list[int]:
        first = self.ledges.end_face(np.arange(len(self.ledges)), -1)
        stations: list[int] = self.faces.station[first].tolist()
        return stations


def world_for(level: Level, settings: Settings, hurt_kills: bool = False) -> World:
    """A change of arc leaves the geometry as it is, and gives the same object."""
    return _kept_world(level, settings.body, settings.edges, hurt_kills)


def build_world(level: Level, body: Body, edges: Edges, hurt_kills: bool = False) -> World:
    """With `hurt_kills` it is the level as played without taking damage."""
    growth = (-body.width / 2, 0.0, body.width / 2, body.height)
    max_slope = math.tan(math.radians(body.max_slope)) + EPSILON / 10
    frame = _frame(level, growth)
    width, height = level.tile_size

    def placed(wanted: Callable[[Thing], bool], owner: int | None = None) -> Iterator[Placed]:
        for index, thing in enumerate(level.things):
            if wanted(thing):
                for shape in _shapes(thing, level.bounds):
                    yield shape, thing.offsets, index if owner is None else owner

    def platforms(wanted: Callable[[Thing], bool]) -> Outline:
        return _platforms(list(placed(wanted)), growth)

    def zones(pieces: Pieces) -> Zones:
        return Zones(pieces, frame, (4 * width, height))

    def beyond(kind: str, owner: int, gap: tuple[float, float]) -> list[Placed]:
        sides = [side for side in SIDES if getattr(edges, side) == kind]
        return [(_beyond(level.bounds, side, gap), ONE_COPY, owner) for side in sides]

    terrain = placed(lambda thing: thing.role == "solid" or thing.solid, TERRAIN)
    solids = grow([*terrain, *beyond("wall", BORDER, (0, 0))], growth)
    deadly = placed(lambda t: t.role == "hazard" and (t.lethal or hurt_kills), DEADLY)
    past_edges = beyond("kill", DEADLY, (body.width - 2 * EPSILON, body.height - 2 * EPSILON))
    endings = placed(lambda thing: thing.role == "goal" or thing.interrupts)
    stops = grow([*deadly, *past_edges, *endings], growth)
    ladders = grow(placed(lambda thing: thing.role == "ladder", 0), growth)
    marks = placed(lambda thing: thing.role in MARKED_ROLES)

    ladder_tops = tops(ladders).outside(ladders)
    spring_tops = platforms(lambda thing: thing.role == "spring")
    fixed = Outline.join([platforms(lambda t: t.role == "one-way"), spring_tops, ladder_tops])
    stations = find_stations(level, body)
    decks = [
        (shape, np.array([station.offset]), index)
        for index, station in enumerate(stations)
        for shape in level.things[station.thing].shapes
    ]
    one_ways = [replace(fixed, owner=np.full(len(fixed), FIXED)), _platforms(decks, growth)]
    springs = _skin(spring_tops)
    drops = _skin(Outline.join([platforms(lambda thing: thing.drop), ladder_tops]))
    areas: dict[Area, Pieces] = {Ladder(): ladders, DropThrough(): drops}
    speeds = np.array([thing.speed for thing in level.things])[spring_tops.owner]
    areas |= {Spring(speed): _skin(spring_tops[speeds == speed]) for speed in set(speeds.tolist())}

    layers = [
        find_floors(solids, Outline.join(one_ways), Pieces.join(stops, springs), max_slope),
        find_ceilings(solids, max_slope),
        *([find_solid_floors(solids, max_slope)] if len(drops) else []),
    ]
    faces = Faces.join(layers)
    faces = faces[(faces.y0 > frame[1] - FAR / 2) & (faces.y0 < frame[3] + FAR / 2)]
    walls = find_walls(solids, max_slope)
    return World(
        level=level,
        body=body,
        edges=edges,
        frame=frame,
        solids=solids,
        walls=walls,
        wall_grid=Grid(walls.boxes, frame, (width, height), (walls.side < 0).astype(np.int64)),
        faces=faces,
        face_grid=Grid(faces.boxes, frame, (4 * width, height / 2), faces.layer),
        ledges=find_ledges(faces),
        stations=stations,
        stops=zones(stops),
        marks=zones(Pieces.join(grow([_touchable(m, level) for m in marks], growth), springs)),
        areas={area: zones(pieces) for area, pieces in areas.items() if len(pieces)},
    )


_kept_world = lru_cache(maxsize=4)(build_world)


def _shapes(thing: Thing, bounds: Bounds) -> Sequence[BaseGeometry]:
    if thing.edge:
        return [_beyond(bounds, thing.edge, (-CONTACT, -CONTACT))]
    if thing.role in ("hazard", *MARKED_ROLES):
        # A point or a line is often snapped to the floor, where it could never be overlapped.
        return [shape if shape.area else _padded(shape) for shape in thing.shapes]
    return thing.shapes


def _touchable(placed: Placed, level: Level) -> Placed:
    """What blocks the body cannot be overlapped, so it is met on contact."""
    shape, offsets, owner = placed
    return _padded(shape) if level.things[owner].solid else shape, offsets, owner


def _padded(shape: BaseGeometry) -> BaseGeometry:
    return shape.buffer(CONTACT, cap_style="square", join_style="mitre")


def _beyond(bounds: Bounds, side: Side, gap: tuple[float, float]) -> shapely.Polygon:
    left, top, right, bottom = bounds
    box = [left - FAR, top - FAR, right + FAR, bottom + FAR]
    match side:
        case "left":
            box[2] = left - gap[0]
        case "right":
            box[0] = right + gap[0]
        case "top":
            box[3] = top - gap[1]
        case "bottom":
            box[1] = bottom + gap[1]
    return shapely.box(box[0], box[1], box[2], box[3])


def _platforms(placed: list[Placed], growth: Bounds) -> Outline:
    """Each shape keeps its own top, even one that lies under or within another."""
    parts = [
        (part, offsets, owner) for shape, offsets, owner in placed for part in upper_outline(shape)
    ]
    return tops(grow(parts, growth, stack=False))


def _skin(lines: Outline) -> Pieces:
    """Thin zones that hold exactly the bodies that stand on the lines."""
    xs = np.column_stack([lines.x0, lines.x1, lines.x1, lines.x0])
    ys = np.column_stack([lines.y0, lines.y1, lines.y1, lines.y0]) + CONTACT * np.array(
        [-1, -1, 1, 1]
    )
    long_enough = lines.x1 > lines.x0 + EPSILON
    return Pieces.of([(np.stack([xs, ys], axis=2)[long_enough], lines.owner[long_enough])])


def _frame(level: Level, growth: Bounds) -> Bounds:
    corners = [np.reshape(level.bounds, (2, 2))]
    for thing in level.things:
        own = shapely.bounds(thing.shapes)
        shifts = np.concatenate([thing.offsets, np.reshape(thing.path, (-1, 2))])
        corners.append(
            np.array([own[:, :2].min(0) + shifts.min(0), own[:, 2:].max(0) + shifts.max(0)])
        )
        corners.append(np.reshape(thing.to or (), (-1, 2)))
    points = np.concatenate(corners)
    left, top, right, bottom = (np.concatenate([points.min(0), points.max(0)]) + growth).tolist()
    return left, top, right, bottom
