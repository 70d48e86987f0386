"""A level as a body of one size meets it."""

from functools import cache, cached_property, lru_cache, reduce
from itertools import starmap

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from reach.config.schema import Body, Edges, Settings
from reach.level.model import Bounds, Level, Point, Thing
from reach.moves.areas import areas_of
from reach.moves.tick import PLAIN, Area, Form
from reach.space.faces import FIXED, FLOORS, LAYERS, NONE, RESTING, Faces
from reach.space.grid import Grid
from reach.space.intervals import Floats, exact_groups, union
from reach.space.layout import CONTACT, DEADLY, FAR, ONE_COPY, Layout
from reach.space.ledges import Ledges, find_ledges, standing_room
from reach.space.movers import Parked, Station, Timetable, find_stations
from reach.space.pieces import Pieces, Segments
from reach.space.walls import Walls
from reach.space.zones import Zones
from reach.units import EPSILON

__all__ = ["CONTACT", "DEADLY", "FAR", "ONE_COPY", "World", "build_world", "world_for"]

# Roles that kill a player who has no move that survives them.
PERILS = frozenset({"water"})


class World(Struct, frozen=True, eq=False, dict=True):
    """All positions are of the centre of the feet. Zones are owned by indices of `level.things`."""

    level: Level
    body: Body
    edges: Edges
    forms: tuple[Form, ...]  # each has walls, faces, ledges and zones; the first is the plain one
    frame: Bounds  # around the map and all that is in it
    solids_by_form: tuple[Pieces, ...]
    walls: Walls
    wall_grid: Grid  # two layers for each form: what stops moves to the right, and to the left
    faces: Faces
    face_grid: Grid
    ledges: Ledges
    stations: tuple[Station, ...]
    timetable: Timetable
    stops: Zones  # where play ends: in death, or at a goal
    marks: Zones  # what is noted when it is touched
    areas: dict[Area, Zones]  # where the level brings a move of its own

    @property
    def solids(self) -> Pieces:
        return self.solids_by_form[0]

    @lru_cache(maxsize=8)  # noqa: B019
    def with_parked(self, parked: Parked, may_be_parked: Parked = ()) -> "World":
        """Its nodes have the same numbers."""
        return replace(self, timetable=Timetable(self.stations, parked, may_be_parked))

    def lifted(self, x: float, y: float) -> Point | None:
        """The first free point at or above a point, up to the body's height away."""
        # A body that an engine's rules have widened may be a hair into the wall beside it.
        xs = x + np.array([0, -2, 2]) * CONTACT
        if len(free := xs[~self.solids.contain(xs, np.full(len(xs), y))]):
            return float(free[0]), y
        over = np.flatnonzero((self.faces.lo < x) & (x < self.faces.hi) & (self.faces.form == 0))
        heights = self.faces.y_at(over, np.full(len(over), x))
        heights = heights[(heights < y) & (heights >= y - self.body.height - EPSILON)]
        return (x, float(heights.max())) if len(heights) else None

    def entered_at(self, x: float, y: float) -> Point | None:
        """Where a player appears: as `lifted`, unless they can crouch on a floor there."""
        floor = self.footing(x, y)
        form = PLAIN if floor == NONE else self.forms[self.faces.form[floor]]
        return (x, y) if form.height and not form.through else self.lifted(x, y)

    def footing(self, x: float, y: float, station: int = FIXED) -> int:
        """The face under a player who is set down, in the first form that has one; or NONE."""
        for form in range(len(self.forms)):
            floor = self.floor_at(x, y, station, form)
            if floor != NONE and (not form or self.faces.kind[floor] == RESTING):
                return floor
        return NONE

    def floor_at(self, x: float, y: float, station: int = FIXED, form: int = 0) -> int:
        """The face under feet at a point, of a mover's station or of the fixed floors; or NONE.

        Where a ledge meets a floor that ends play, it is the ledge's.
        """
        faces, found = self.faces, NONE
        for face in self.face_grid.near(x, x, y, y, FLOORS + LAYERS * form):
            holds = faces.lo[face] < x < faces.hi[face] and faces.station[face] == station
            height = faces.y0[face] + faces.slope[face] * (x - faces.x0[face])
            if holds and abs(height - y) <= 4 * EPSILON and not faces.steep[face]:
                if faces.safe[face]:
                    return face
                found = face if found == NONE else found
        return found

    def is_moving(self, floor: int) -> bool:
        return floor != NONE and bool(self.timetable.moves[self.faces.station[floor]])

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

    @cached_property
    def any_area(self) -> Zones:
        """All of `areas` at once, each owned by its index."""
        owned = (
            [replace(pieces, owner=np.full(len(pieces), index)) for pieces in zones.forms]
            for index, zones in enumerate(self.areas.values())
        )
        forms = [reduce(Pieces.join, pieces) for pieces in zip(*owned, strict=True)]
        return Zones(forms, self.frame, self.level.tile_size[1])

    def along_slopes(self, zones: Zones) -> Zones:
        """The stretches of the sloping ledges that lie in zones. Here y is a ledge's number."""
        if zones not in self._along_slopes:
            pieces = reduce(Pieces.join, starmap(self._stretches, enumerate(zones.forms)))
            frame = self.frame[0], -0.5, self.frame[2], len(self.ledges)
            self._along_slopes[zones] = Zones([pieces], frame, 1)
        return self._along_slopes[zones]

    def _stretches(self, form: int, pieces: Pieces) -> Pieces:
        ledges, face = self.ledges, self.ledges.faces
        face = face[ledges.is_sloping[ledges.of_face[face]] & (self.faces.form[face] == form)]
        faces = self.faces[face]
        lines = Segments(faces.x0, faces.y0, faces.x1, faces.y1, face)
        line, owner, entry, exit_ = pieces.clip(lines)
        lo, hi = (
            faces.x0[line]
            + along.clip(-CONTACT, lines.length[line] + CONTACT) / np.hypot(1, faces.slope[line])
            for along in (entry, exit_)
        )
        row = ledges.of_face[face[line]]
        first, lo, hi = union(exact_groups(np.stack([row, owner])), lo, hi)
        boxes = np.column_stack([lo, row[first] - 0.25, hi, row[first] + 0.25])
        return Pieces.of_boxes(boxes, owner[first])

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
    def tracks(self) -> dict[int, Floats]:
        """For each timed mover, a box around all its decks."""
        station, timetable = self.first_faces.station, self.timetable
        mover = np.where(timetable.is_timed[station], timetable.mover[station], NONE)
        decks = {each: self.ledge_boxes[mover == each] for each in {*mover.tolist()} - {NONE}}
        return {each: np.r_[box[:, :2].min(0), box[:, 2:].max(0)] for each, box in decks.items()}

    @cached_property
    def first_faces(self) -> Faces:
        """Of each ledge. All its faces have the same station, kind and form."""
        return self.faces[self.ledges.end_face(np.arange(len(self.ledges)), -1)]

    @cached_property
    def ledge_stations(self) -> list[int]:
        stations: list[int] = self.first_faces.station.tolist()
        return stations


def world_for(level: Level, settings: Settings, hurt_kills: bool = False) -> World:
    """A change of arc leaves the geometry as it is, and gives the same object."""
    moves = [move for _, move in settings.moves()]
    heights = tuple(sorted({0.0, *(move.form.height for move in moves)}))
    perils = PERILS - {move.survives for move in moves}
    body, pinch = settings.body, 0.0
    if engine := settings.engine_table:  # it has its own way with steps
        pull = settings.jump.arc(settings.run.speed).fall_gravity / settings.tick_rate**2
        wider, taller = (4 * CONTACT * jams for jams in engine.jams(pull))
        width, height = body.width + wider, body.height + taller
        body, pinch = replace(body, width=width, height=height, step_height=0), engine.pinch
    edges, tick_rate = settings.edges, settings.tick_rate
    return _kept(level, body, edges, hurt_kills, tick_rate, heights, perils, pinch)


def build_world(
    level: Level,
    body: Body,
    edges: Edges,
    hurt_kills: bool = False,
    tick_rate: float = 60,
    heights: tuple[float, ...] = (0,),
    perils: frozenset[str] = PERILS,
    pinch: float = 0,
) -> World:
    """With `hurt_kills` it is the level as played without taking damage."""

    def kills(thing: Thing) -> bool:
        return thing.role in perils or (thing.role == "hazard" and (thing.lethal or hurt_kills))

    @cache
    def solid_floors() -> Faces:
        return Faces.join([bare.in_form(form).solid_floors for form in forms])

    ways = sorted({PLAIN, *(area.form for thing in level.things for area in areas_of(thing))})
    forms = tuple(form._replace(height=height) for form in ways for height in heights)
    bare = Layout(level, body, edges, kills, (), Timetable(()), pinch)
    stations = find_stations(level, body, tick_rate, solid_floors)
    plain = replace(bare, stations=stations, timetable=Timetable(stations))
    layouts = [plain, *map(plain.in_form, forms[1:])]
    frame, height = _frame(level, plain.growth), level.tile_size[1]

    def zones(pieces: list[Pieces]) -> Zones:
        return Zones(pieces, frame, height)

    faces = Faces.join([replace(f := e.faces, form=f.form + i) for i, e in enumerate(layouts)])
    faces = faces[(faces.y0 > frame[1] - FAR / 2) & (faces.y0 < frame[3] + FAR / 2)]
    face_layer = faces.layer + LAYERS * faces.form
    walls = Walls.join([layout.walls for layout in layouts])
    wall_form = np.arange(len(forms)).repeat([len(layout.walls) for layout in layouts])
    wall_layer = (walls.side < 0) + 2 * wall_form
    areas = dict.fromkeys(area for layout in layouts for area in layout.areas)
    return World(
        level=level,
        body=body,
        edges=edges,
        forms=forms,
        frame=frame,
        solids_by_form=tuple(layout.solids for layout in layouts),
        walls=walls,
        wall_grid=Grid(walls.boxes, frame, height, wall_layer, 2 * len(forms)),
        faces=faces,
        face_grid=Grid(faces.boxes, frame, height / 4, face_layer, LAYERS * len(forms)),
        ledges=find_ledges(faces),
        stations=stations,
        timetable=plain.timetable,
        stops=zones([layout.stops for layout in layouts]),
        marks=zones([layout.marks for layout in layouts]),
        areas={a: zones([each.areas.get(a, Pieces.of([])) for each in layouts]) for a in areas},
    )


_kept = lru_cache(maxsize=4)(build_world)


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
