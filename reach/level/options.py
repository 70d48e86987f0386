"""Role options that point into the map: "$property" and "self"."""

from dataclasses import dataclass
from math import isclose

import shapely
from shapely.affinity import affine_transform

from reach.config.mistake import suggestion
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.geometry import Shapes, bottom_centre, footprint, rectangle
from reach.level.model import Point
from reach.level.selectors import as_number
from reach.tiled.model import Item, Map

MAX_SPEED = 1e6


@dataclass(frozen=True)
class Subject:
    """An item in its map, for reading its properties and naming it in errors."""

    item: Item
    map: Map

    def error(self, cause: str) -> InputError:
        return InputError(f"{label(self.item)}: {cause}", self.map.path, self.item.line)

    def value(self, option: str) -> object:
        """The property that "$name" names: the item's, else its layer's."""
        name = option.removeprefix("$")
        tables = (self.item.properties, self.item.layer.properties)
        for table in tables:
            for key in (name, *table):
                if key in table and _folded(key) == _folded(name):
                    return table[key]
        advice = suggestion(name, [key for table in tables for key in table])
        raise self.error(f"it has no property {spell(name)}; {advice}")

    def speed(self, option: str) -> float:
        value = self.value(option)
        speed = as_number(value)
        if speed is None or not 0 < speed <= MAX_SPEED:
            wanted = f"a speed above 0 up to {MAX_SPEED:,.0f} pixels per second"
            raise self.error(f"{spell(option)} must be {wanted}, not {spell(value)}")
        return speed

    def target(self, option: str) -> Item:
        """The object whose id or name the property holds."""
        value = self.value(option)
        objects = [item for item in self.map.items if item.is_object]
        number, name = as_number(value), str(value)
        found = (
            [each for each in objects if number is not None and each.object_id == number]
            or [each for each in objects if name and each.name == name]
            or [each for each in objects if name and _folded(each.name) == _folded(name)]
        )
        if len(found) != 1:
            named = " and ".join(map(label, found)) or "no object"
            raise self.error(f"{spell(option)} is {spell(value)}, which names {named}")
        return found[0]

    def arrival(self, option: str) -> Point:
        return bottom_centre(footprint(self.target(option)))

    def path(self, option: str, corner: Point) -> tuple[Point, ...]:
        """The offsets that take `corner` to each vertex of the target."""
        target = self.target(option)
        if target.kind not in ("point", "polyline", "polygon") or len(target.shapes) != 1:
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


def _folded(name: str) -> str:
    return name.strip().casefold()
