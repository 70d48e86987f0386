"""A level's things, grown by the body in one of its forms."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from reach.config.roles import Side
from reach.config.schema import Body, Edges
from reach.level.model import Bounds, Level, Thing
from reach.moves.areas import areas_of
from reach.moves.breakable import Opening
from reach.moves.climb import Ladder
from reach.moves.platforms import DropThrough
from reach.moves.tick import PLAIN, STICK, Area, Form, NoRoom
from reach.results import TARGET_ROLES
from reach.space.faces import (
    FIXED,
    PASSING,
    RESTING,
    RESTLESS,
    Faces,
    find_ceilings,
    find_floors,
    find_pinches,
    find_solid_floors,
    parted,
)
from reach.space.movers import Station, Timetable
from reach.space.outline import Outline, tops
from reach.space.pieces import Pieces, Placed, grow, upper_outline
from reach.space.walls import BORDER, SLICK, TERRAIN, Walls, find_walls
from reach.units import EPSILON

# How far the map's edges extend, and how close a body is to what it touches.
FAR = 1e6
CONTACT = 100 * EPSILON
DEADLY = -1  # the owner of the `stops` that kill; a goal owns its own
MARKED_ROLES = (*TARGET_ROLES, "unmodelled", "link")
SIDES: tuple[Side, ...] = ("left", "right", "top", "bottom")
ONE_COPY = np.zeros((1, 2))


class Layout(Struct, frozen=True, eq=False, dict=True):
    level: Level
    body: Body
    edges: Edges
    kills: Callable[[Thing], bool]
    stations: tuple[Station, ...]
    timetable: Timetable
    pinch: float  # as in `EngineTable`
    form: Form = PLAIN

    def in_form(self, form: Form) -> "Layout":
        return replace(self, form=form)

    @property
    def growth(self) -> Bounds:
        return -self.body.width / 2, 0.0, self.body.width / 2, self.form.height or self.body.height

    @cached_property
    def solids(self) -> Pieces:
        def is_solid(thing: Thing) -> bool:
            return (thing.role in ("solid", "breakable") or thing.solid) and not self._is_gone(
                thing
            )

        terrain = [
            (shape, offsets, TERRAIN if self.level.things[index].options.wall_jump else SLICK)
            for shape, offsets, index in self._placed(is_solid)
        ]
        return grow([*terrain, *self._beyond("wall", BORDER, (0, 0))], self.growth)

    @cached_property
    def stops(self) -> Pieces:
        endings = self._placed(lambda thing: thing.role == "goal" or thing.interrupts)
        return grow([*self._deadly, *endings], self.growth)

    @cached_property
    def marks(self) -> Pieces:
        # What blocks the body cannot be overlapped, so it is met on contact.
        marks = [
            (_padded(shape) if self.level.things[index].solid else shape, offsets, index)
            for shape, offsets, index in self._placed(lambda thing: thing.role in MARKED_ROLES)
        ]
        lifters = (self._felt(area, some) for area, some in self._brought.items() if area.aloft)
        return reduce(Pieces.join, lifters, grow(marks, self.growth))

    @cached_property
    def areas(self) -> dict[Area, Pieces]:
        drops = [self._ladder_tops, *[self._gone_tops] * self.form.allows_rest]
        areas = dict(self._own_areas)
        areas[DropThrough()] = Pieces.join(
            areas.get(DropThrough(), Pieces.of([])), _skin(Outline.join(drops))
        )
        for form, fuller in self._fullers.items():
            areas[NoRoom(form)] = Pieces.join(fuller.solids, grow(fuller._deadly, fuller.growth))
        if not self.form.allows_rest:
            areas |= self._openings(self._unbroken.walls)
        return {area: pieces for area, pieces in areas.items() if len(pieces)}

    def _openings(self, walls: Walls) -> dict[Area, Pieces]:
        """Where the body's centre is in the last tile before an open side. If any part would do,
        a stride across a narrow gap would lead through the next block."""
        depth = self.level.tile_size[0] + self.body.width / 2 + CONTACT
        left, right = np.sort([walls.x, walls.x + walls.side * depth], axis=0)
        boxes = np.column_stack([left, walls.top - CONTACT, right, walls.bottom + CONTACT])
        facing = {side: boxes[(walls.side == -side) & (walls.lean == 0)] for side in STICK}
        return {
            Opening(side): Pieces.of_boxes(some, np.zeros(len(some), np.int64))
            for side, some in facing.items()
        }

    @cached_property
    def walls(self) -> Walls:
        return find_walls(self.solids, self._max_slope)

    @cached_property
    def faces(self) -> Faces:
        solids, max_slope = self.solids, self._max_slope
        one_ways = self._tops(self._placed(lambda thing: thing.role == "one-way"))
        ceilings = find_ceilings(solids, max_slope, self.body.corner_correction)
        fixed = Outline.join([one_ways, self._spring_tops, self._ladder_tops, self._gone_tops])
        if self.pinch and self.form == PLAIN:
            fixed = Outline.join([fixed, find_pinches(ceilings, one_ways, self.pinch)])
        platforms = Outline.join([replace(fixed, owner=np.full(len(fixed), FIXED)), self._decks()])
        stoppers = Pieces.join(self.stops, _skin(self._spring_tops))
        layers = [self._sorted(find_floors(solids, platforms, stoppers, max_slope)), ceilings]
        if DropThrough() in self.areas or any(area.form.through for area in self.areas):
            layers.append(self.solid_floors)
        faces = Faces.join(layers)
        return replace(faces, lift=self.timetable.lift[faces.station])

    @property
    def solid_floors(self) -> Faces:
        return find_solid_floors(self.solids, self._max_slope)

    def _sorted(self, floors: Faces) -> Faces:
        """Floors, parted by whether the player can keep still there with no key held."""
        for form in self._fuller_forms:
            floors = parted(floors, self.areas.get(NoRoom(form), Pieces.of([])), RESTING, PASSING)
        # A fall through blocks may end far from any opening, and be a trap.
        may_trap = self.form.floors == "none"
        for area, pieces in self.areas.items():
            if may_trap and isinstance(area, Opening):
                floors = parted(floors, pieces, PASSING, RESTING)
            elif not area.allows_rest:
                floors = parted(floors, pieces, RESTLESS, RESTING)
        timetable, station = self.timetable, floors.station
        if self.form.allows_rest:
            # One station stands for a whole mover, so that it can be found to be a trap.
            least = np.where(timetable.tick[station] == 0, RESTLESS, PASSING)
            least *= timetable.moves[station]
        else:
            least = np.where(may_trap & (station == FIXED), RESTLESS, PASSING)
        return replace(floors, kind=np.maximum(floors.kind, least))

    @property
    def _fuller_forms(self) -> list[Form]:
        """Those that this one becomes when one of its causes ends."""
        fuller = self.form._replace(height=0), Form(self.form.height)
        return [form for form in fuller if form != self.form]

    @cached_property
    def _fullers(self) -> dict[Form, "Layout"]:
        return {form: self.in_form(form) for form in {*self._fuller_forms, PLAIN} - {self.form}}

    @property
    def _unbroken(self) -> "Layout":
        """Of a form that breaks blocks: the same body, with the blocks whole."""
        return self._fullers[Form(self.form.height)]

    @property
    def _max_slope(self) -> float:
        return math.tan(math.radians(self.body.max_slope)) + EPSILON / 10

    @cached_property
    def _brought(self) -> dict[Area, list[Placed]]:
        placed: dict[Area, list[Placed]] = defaultdict(list)
        for index, thing in enumerate(self.level.things):
            for area in areas_of(thing):
                placed[area] += [(shape, thing.offsets, index) for shape in thing.shapes]
        return placed

    @cached_property
    def _own_areas(self) -> dict[Area, Pieces]:
        return {
            area: self._felt(area, [(shape, offsets, 0) for shape, offsets, _ in placed])
            for area, placed in self._brought.items()
        }

    def _felt(self, area: Area, placed: list[Placed]) -> Pieces:
        if area.felt_by == "feet":
            return _skin(self._tops(placed))
        growth: Sequence[float] = self.growth
        if area.felt_by != "body":  # padded, or a point would slip between two tiles
            up = self.growth[3] / (2 if area.felt_by == "centre" else 1)
            growth = -CONTACT, up - CONTACT, CONTACT, up + CONTACT
        width, height = self.level.tile_size
        left, top, right, bottom = growth + np.multiply(
            area.margins, (-width, -height, width, height)
        )
        return grow(placed, (left, top, right, bottom))

    @cached_property
    def _deadly(self) -> list[Placed]:
        gap = self.body.width - 2 * EPSILON, self.growth[3] - 2 * EPSILON
        hazards = [(shape, offsets, DEADLY) for shape, offsets, _ in self._placed(self.kills)]
        return [*hazards, *self._beyond("kill", DEADLY, gap)]

    @cached_property
    def _spring_tops(self) -> Outline:
        return self._tops(self._placed(lambda thing: thing.role == "spring"))

    @cached_property
    def _ladder_tops(self) -> Outline:
        ladders = self._own_areas.get(Ladder(), Pieces.of([]))
        return tops(ladders).outside(ladders)

    @cached_property
    def _gone_tops(self) -> Outline:
        lines = self._tops(self._placed(self._is_gone) if self.form.floors != "none" else [])
        if self.form.floors == "outer":
            return lines.outside(self._unbroken.solids)
        if not (len(lines) and self.form.allows_rest):
            return lines
        # With no room to get round a block, whoever came from below would have broken it.
        at_the_feet = self.in_form(self.form._replace(height=1)).solids  # a crawl may lead off
        lines = replace(lines, owner=np.full(len(lines), FIXED)).joined().outside(at_the_feet)
        is_narrow = lines.x1 - lines.x0 < self.level.tile_size[0] - CONTACT
        return lines[lines.open0 | lines.open1 | ~is_narrow]

    def _is_gone(self, thing: Thing) -> bool:
        return thing.role == "breakable" and self.form.through in thing.options.ways

    def _decks(self) -> Outline:
        offsets, mover = self.timetable.offset, self.timetable.mover
        decks = self._tops(
            [
                (shape, offsets[stations], stations)
                for index in sorted(set(mover[:-1].tolist()))
                for stations in (mover == index).nonzero()
                for shape in self.level.things[index].shapes
            ]
        )
        aside = self.timetable.dx[decks.owner] != 0
        if self.form.allows_rest or not aside.any():
            return decks
        # The sides of a hole would hold back whoever a mover carried along in it.
        return Outline.join([decks[~aside], decks[aside].outside(self._unbroken.solids)])

    def _tops(self, placed: list[Placed]) -> Outline:
        """Each shape keeps its own top, even one that lies under or within another."""
        parts = [(part, *rest) for shape, *rest in placed for part in upper_outline(shape)]
        return tops(grow(parts, self.growth, stack=False))  # type: ignore[arg-type]

    def _placed(self, wanted: Callable[[Thing], bool]) -> list[Placed]:
        return [
            (shape, thing.offsets, index)
            for index, thing in enumerate(self.level.things)
            if wanted(thing)
            for shape in _shapes(thing, self.level.bounds)
        ]

    def _beyond(self, kind: str, owner: int, gap: tuple[float, float]) -> Iterator[Placed]:
        sides = (side for side in SIDES if getattr(self.edges, side) == kind)
        return ((_beyond(self.level.bounds, side, gap), ONE_COPY, owner) for side in sides)


def _shapes(thing: Thing, bounds: Bounds) -> Sequence[BaseGeometry]:
    if thing.edge:
        return [_beyond(bounds, thing.edge, (-CONTACT, -CONTACT))]
    if thing.role in ("hazard", *MARKED_ROLES):
        return touchable(thing)
    return thing.shapes


def touchable(thing: Thing, by: float = CONTACT) -> list[BaseGeometry]:
    """A point or a line is often snapped to the floor, where it could never be overlapped."""
    return [shape if shape.area else _padded(shape, by) for shape in thing.shapes]


def _padded(shape: BaseGeometry, by: float = CONTACT) -> BaseGeometry:
    return shape.buffer(by, cap_style="square", join_style="mitre")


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


def _skin(lines: Outline) -> Pieces:
    """Thin zones that hold exactly the bodies that stand on the lines."""
    xs = np.column_stack([lines.x0, lines.x1, lines.x1, lines.x0])
    ys = np.column_stack([lines.y0, lines.y1, lines.y1, lines.y0]) + CONTACT * np.array(
        [-1, -1, 1, 1]
    )
    long_enough = lines.x1 > lines.x0 + EPSILON
    return Pieces.of([(np.stack([xs, ys], axis=2)[long_enough], lines.owner[long_enough])])
