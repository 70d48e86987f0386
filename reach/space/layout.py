"""A level's things, grown by the body in one of its forms."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce

import numpy as np
import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from reach.config.roles import Side
from reach.config.schema import Body, Edges
from reach.level.model import Bounds, Level, Thing
from reach.moves.areas import areas_of
from reach.moves.tick import Area, Form
from reach.results import TARGET_ROLES
from reach.space.faces import Faces, find_solid_floors
from reach.space.outline import Outline, tops
from reach.space.pieces import ONE_COPY, Pieces, Placed, grow, upper_outline
from reach.space.walls import BORDER, SLICK, TERRAIN, Walls, find_walls
from reach.space.zones import DEADLY
from reach.units import CONTACT, EPSILON, FAR

MARKED_ROLES = (*TARGET_ROLES, "unmodelled", "link")
SIDES: tuple[Side, ...] = ("left", "right", "top", "bottom")


class Layout(Struct, frozen=True, eq=False, dict=True):
    level: Level
    body: Body
    edges: Edges
    kills: Callable[[Thing], bool]
    form: Form

    @property
    def growth(self) -> Bounds:
        return -self.body.width / 2, 0.0, self.body.width / 2, self.form.height or self.body.height

    @cached_property
    def solids(self) -> Pieces:
        def is_solid(thing: Thing) -> bool:
            stands = thing.role == "breakable" and not self.is_gone(thing)
            return thing.role == "solid" or stands or thing.solid

        terrain = [
            (shape, offsets, TERRAIN if self.level.things[index].options.wall_jump else SLICK)
            for shape, offsets, index in self.placed(is_solid)
        ]
        return grow([*terrain, *self._beyond("wall", BORDER, (0, 0))], self.growth)

    @cached_property
    def stops(self) -> Pieces:
        endings = self.placed(lambda thing: thing.role == "goal" or thing.interrupts)
        return grow([*self.deadly, *endings], self.growth)

    @cached_property
    def marks(self) -> Pieces:
        # What blocks the body cannot be overlapped, so it is met on contact.
        marks = [
            (_padded(shape) if self.level.things[index].solid else shape, offsets, index)
            for shape, offsets, index in self.placed(lambda thing: thing.role in MARKED_ROLES)
        ]
        lifters = (self._felt(area, some) for area, some in self._brought.items() if area.aloft)
        return reduce(Pieces.join, lifters, grow(marks, self.growth))

    @cached_property
    def walls(self) -> Walls:
        return find_walls(self.solids, self.max_slope)

    @cached_property
    def solid_floors(self) -> Faces:
        return find_solid_floors(self.solids, self.max_slope)

    @property
    def max_slope(self) -> float:
        return math.tan(math.radians(self.body.max_slope)) + EPSILON / 10

    @cached_property
    def _brought(self) -> dict[Area, list[Placed]]:
        placed: dict[Area, list[Placed]] = defaultdict(list)
        for index, thing in enumerate(self.level.things):
            for area in areas_of(thing):
                placed[area] += [(shape, thing.offsets, index) for shape in thing.shapes]
        return placed

    @cached_property
    def own_areas(self) -> dict[Area, Pieces]:
        return {
            area: self._felt(area, [(shape, offsets, 0) for shape, offsets, _ in placed])
            for area, placed in self._brought.items()
        }

    def _felt(self, area: Area, placed: list[Placed]) -> Pieces:
        if area.felt_by == "feet":
            return self.tops(placed).skin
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
    def deadly(self) -> list[Placed]:
        gap = self.body.width - 2 * EPSILON, self.growth[3] - 2 * EPSILON
        hazards = [(shape, offsets, DEADLY) for shape, offsets, _ in self.placed(self.kills)]
        return [*hazards, *self._beyond("kill", DEADLY, gap)]

    def is_gone(self, thing: Thing) -> bool:
        return thing.role == "breakable" and self.form.through in thing.options.ways

    def tops(self, placed: list[Placed]) -> Outline:
        """The grown shapes' tops. Each keeps its own, even if it lies under or within another."""
        parts = [(part, *rest) for shape, *rest in placed for part in upper_outline(shape)]
        return tops(grow(parts, self.growth, stack=False))  # type: ignore[arg-type]

    def placed(self, wanted: Callable[[Thing], bool]) -> list[Placed]:
        return [
            (shape, thing.offsets, index)
            for index, thing in enumerate(self.level.things)
            if wanted(thing)
            for shape in _shapes(thing, self.level.bounds)
        ]

    def _beyond(self, kind: str, owner: int, gap: tuple[float, float]) -> Iterator[Placed]:
        sides = (side for side in SIDES if getattr(self.edges, side) == kind)
        return ((_beyond(self.level.bounds, side, gap), ONE_COPY, owner) for side in sides)


# Gives the layout of a form, and makes each only once.
Layouts = Callable[[Form], Layout]


def _shapes(thing: Thing, bounds: Bounds) -> Sequence[BaseGeometry]:
    if thing.edge:
        return [_beyond(bounds, thing.edge, (-CONTACT, -CONTACT))]
    if thing.role in ("hazard", *MARKED_ROLES):
        return touchable(thing)
    return thing.shapes


def touchable(thing: Thing, by: float = CONTACT) -> list[BaseGeometry]:
    """A thing's shapes, with points and lines padded: on a floor they could not be overlapped."""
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
