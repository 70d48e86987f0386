"""The shapes that a [[match]] or [[place]] gives, in map pixels."""

from collections.abc import Iterable, Iterator

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import affine_transform, translate
from shapely.geometry import LineString, MultiPoint, Polygon
from shapely.geometry.base import BaseGeometry, BaseMultipartGeometry

from reach.config.roles import Match, Place
from reach.level.model import Bounds, Point
from reach.level.tile_shapes import art_shapes, floor_shape
from reach.tiled.model import Item

Shapes = tuple[BaseGeometry, ...]


def item_shapes(item: Item, match: Match) -> Shapes:
    """The geometry of the item's copy at offset (0, 0)."""
    placed = [affine_transform(shape, item.transform) for shape in _own_shapes(item, match)]
    if match.offset:
        placed = [translate(shape, *match.offset) for shape in placed]
    if match.grow:
        x, y = match.grow
        placed = [_padded(_padded(shapely.union_all(placed), (x, 0)), (0, y))]
    return simple_parts(placed)


def place_shape(place: Place, bounds: Bounds) -> BaseGeometry:
    if place.edge:
        left, top, right, bottom = bounds
        return {
            "left": LineString([(left, top), (left, bottom)]),
            "right": LineString([(right, top), (right, bottom)]),
            "top": LineString([(left, top), (right, top)]),
            "bottom": LineString([(left, bottom), (right, bottom)]),
        }[place.edge]
    return rectangle(*place.box) if place.box else shapely.Point(place.at or ())


def rectangle(x: float, y: float, width: float, height: float) -> BaseGeometry:
    """
    >>> [rectangle(0, 0, *size).geom_type for size in [(2, 1), (2, 0), (0, 0)]]
    ['Polygon', 'LineString', 'Point']
    """
    if width and height:
        return shapely.box(x, y, x + width, y + height)
    if width or height:
        return LineString([(x, y), (x + width, y + height)])
    return shapely.Point(x, y)


def footprint(item: Item) -> Bounds:
    """The upright bounds of the item's copy at offset (0, 0), as it is drawn."""
    return affine_transform(rectangle(0, 0, *item.size), item.transform).bounds


def bounds_of(shapes: Iterable[BaseGeometry]) -> Bounds:
    left, top, right, bottom = shapely.total_bounds(list(shapes)).tolist()
    return left, top, right, bottom


def bottom_centre(bounds: Bounds) -> Point:
    return (bounds[0] + bounds[2]) / 2, bounds[3]


def copies(shape: BaseGeometry, offsets: NDArray[np.float64]) -> NDArray[np.object_]:
    """The shape moved by each row of offsets."""
    shifts = np.repeat(offsets, shapely.count_coordinates(shape), axis=0)
    return shapely.transform(np.full(len(offsets), shape), lambda points: points + shifts)


def simple_parts(shapes: Iterable[BaseGeometry]) -> Shapes:
    """Valid polygons, lines and points. A polygon that crosses itself is repaired."""
    return tuple(part for shape in shapes for part in _parts(shapely.make_valid(shape)))


def outlines(shapes: Iterable[BaseGeometry]) -> Shapes:
    """Each polygon as the lines around it, so that its inside is free."""
    return simple_parts(part.boundary if part.area else part for part in simple_parts(shapes))


def _parts(shape: BaseGeometry) -> Iterator[BaseGeometry]:
    if isinstance(shape, BaseMultipartGeometry):
        for member in shape.geoms:
            yield from _parts(member)
    elif not shape.is_empty:
        yield shape


def _own_shapes(item: Item, match: Match) -> Shapes:
    if match.box:
        return (rectangle(*match.box),)
    if match.polygon:
        return simple_parts([Polygon(match.polygon)])
    if match.floor and (slope := floor_shape(item, match.floor, match.floor_range)):
        return simple_parts([slope])
    if match.shape == "art" and item.kind == "tile" and not item.colliders:
        return simple_parts(art_shapes(item)) or item.shapes
    if match.shape == "outline":
        return outlines(item.shapes)
    return (rectangle(0, 0, *item.size),) if match.shape == "bounds" else item.shapes


def _padded(shape: BaseGeometry, reach: Point) -> BaseGeometry:
    """Adds what the outline covers as it slides both ways by `reach`; takes it away if negative."""
    if not any(reach):
        return shape
    swept = []
    for part in _parts(shape):
        for line in _parts(part.boundary if isinstance(part, Polygon) else part):
            points = shapely.get_coordinates(line)
            for start in range(max(len(points) - 1, 1)):
                ends = points[start : start + 2]
                swept.append(MultiPoint(np.vstack([ends - reach, ends + reach])).convex_hull)
    band = shapely.union_all(swept)
    return (shape.union(band) if sum(reach) > 0 else shape.difference(band)).simplify(0)
