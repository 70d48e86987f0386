"""Role options that point into the map: "$property" and "self"."""

from collections.abc import Callable, Sequence
from math import isclose
from typing import Protocol, TypeVar

import shapely
from msgspec import Struct, structs
from shapely.affinity import affine_transform

from reach.config.keys import fields_of, number_type
from reach.config.mistake import suggestion
from reach.config.roles import Among, Match
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.geometry import Shapes, rectangle
from reach.level.model import Point
from reach.level.selectors import as_number, selects
from reach.level.templates import as_text, folded, lacking, read
from reach.tiled.model import Item, Map

TRACKS = ("polyline", "polygon", "point")


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def object_id(self) -> int | None: ...


T = TypeVar("T", bound=Named)


class Subject(Struct, frozen=True):
    """An item in its map, for reading its properties and naming it in errors."""

    item: Item
    map: Map

    def error(self, cause: str) -> InputError:
        return InputError(f"{label(self.item)}: {cause}", self.map.path, self.item.line)

    def value(self, option: str) -> object:
        if name := lacking(self.item, option):
            advice = suggestion(name, [*self.item.properties, *self.item.layer.properties])
            raise self.error(f"it has no property {spell(name)}; {advice}")
        return read(self.item, option)

    def is_true(self, option: bool | str) -> bool:
        value = read(self.item, option) if isinstance(option, str) else option
        return folded(as_text(value)) in ("true", "yes") or bool(as_number(value))

    def number(self, match: Match, name: str) -> float | None:
        """The value of a numeric option, which may be a "$property"."""
        option: float | str | None = getattr(match, name)
        if not isinstance(option, str):
            return option
        value, wanted = self.value(option), number_type(fields_of(Match)[name])
        assert wanted
        if (number := as_number(value)) is None or not wanted.holds(number):
            must = f"{str(wanted).replace('number', name)} ({wanted.unit})"
            raise self.error(f"{spell(option)} must be {must}, not {spell(value)}")
        return number

    def path(self, option: str, among: Among | None, corner: Point) -> tuple[Point, ...]:
        """The offsets that take `corner` to each vertex of the target."""
        value = self.value(option)
        objects = [item for item in self.map.items if item.is_object and is_among(item, among)]
        found = named(as_text(value), objects, [_is_line, lambda item: item.kind in TRACKS])
        if len(found) != 1:
            names = " and ".join(map(label, found)) or "no object"
            raise self.error(f"{spell(option)} is {spell(value)}, which names {names}")
        [target] = found
        if target.kind not in TRACKS or len(target.shapes) != 1:
            raise self.error(f"{spell(option)} must name a point or polyline, not {label(target)}")
        points = shapely.get_coordinates(affine_transform(target.shapes[0], target.transform))
        return tuple((x, y) for x, y in (points - corner).tolist())

    def on_track(self, track: Shapes, size: Point) -> tuple[Shapes, tuple[Point, ...]]:
        """A platform at the start of the track's long axis, and the offset to its end."""
        whole = shapely.union_all(track)
        if not isclose(whole.area, whole.envelope.area, abs_tol=1e-6):
            raise self.error('with path = "self" the track must be an upright rectangle')
        left, top, right, bottom = whole.bounds
        room_x, room_y = max(right - left - size[0], 0), max(bottom - top - size[1], 0)
        dx, dy = (room_x, 0.0) if right - left > bottom - top else (0.0, room_y)
        x, y = (left + right - size[0] - dx) / 2, (top + bottom - size[1] - dy) / 2
        return (rectangle(x, y, *size),), ((dx, dy),)


def label(item: Item) -> str:
    layer = f"in layer {spell(item.layer.name)}"
    if not item.is_object:
        return f"tile {item.tile_id} of {spell(item.tileset or '')} {layer}"
    words = ["object", item.object_id, spell(item.name) if item.name else None, layer]
    return " ".join(str(word) for word in words if word is not None)


def _is_line(item: Item) -> bool:
    return item.kind == "polyline"


def is_among(item: Item, among: Among | None) -> bool:
    return among is None or selects(Match("ignore", **structs.asdict(among)), item)


def named(name: str, objects: Sequence[T], kinds: Sequence[Callable[[T], bool]]) -> list[T]:
    """The objects with this id or name, narrowed to the first of `kinds` that fits any of them."""
    number = as_number(name)
    found = (
        [each for each in objects if number is not None and each.object_id == number]
        or [each for each in objects if name and each.name == name]
        or [each for each in objects if name and folded(each.name) == folded(name)]
    )
    return next(filter(None, ([*filter(kind, found)] for kind in kinds)), found)
