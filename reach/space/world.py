"""A level as a body of one size meets it."""

from functools import cached_property, lru_cache, reduce
from itertools import starmap

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from reach.config.schema import Body, Edges
from reach.level.model import Bounds, Level, Point
from reach.moves.tick import PLAIN, Area, Form
from reach.space.faces import FIXED, FLOORS, LAYERS, NONE, RESTING, Faces
from reach.space.grid import Grid
from reach.space.intervals import Floats, exact_groups, union
from reach.space.ledges import Ledges, standing_room
from reach.space.pieces import Pieces, Segments
from reach.space.timetable import Parked, Station, Timetable
from reach.space.walls import Walls
from reach.space.zones import Zones
from reach.units import CONTACT, EPSILON


class World(Struct, frozen=True, eq=False, dict=True):
    """A level's geometry, for the centre of the feet. Zones' owners index `level.things`."""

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
        """This world with some `once` movers parked. Its graph's nodes keep their numbers."""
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
        """Where a player put at a point appears: there if they can crouch, else `lifted`."""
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

        Where a ledge meets a floor that ends play, the ledge's face is chosen.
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
        """Each ledge's limits in x, just short of a joint with another; else infinite.

        Feet on the very joint may be on either ledge.
        """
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
        """The leftmost face of each ledge. All its faces have the same station, kind and form."""
        return self.faces[self.ledges.end_face(np.arange(len(self.ledges)), -1)]

    @cached_property
    def ledge_stations(self) -> list[int]:
        stations: list[int] = self.first_faces.station.tolist()
        return stations
