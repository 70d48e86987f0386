"""The geometry of an object that is not a tile."""

from typing import NamedTuple, cast

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.tiled.affine import chain, rotation, translation
from reach.tiled.model import Affine, Kind
from reach.tiled.node import MAX_CROSSINGS, SHAPE_TAGS, Node
from reach.tiled.tmx import TiledObject

_QUARTER_SEGMENTS = 8
_ANGLES = np.linspace(0, np.pi / 2, _QUARTER_SEGMENTS + 1)
_QUARTER_CIRCLE = np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES))).round(12)


class Figure(NamedTuple):
    kind: Kind
    size: tuple[float, float]
    shapes: tuple[BaseGeometry, ...]
    transform: Affine  # from its own frame to that of its layer or tile


def figure(node: Node, parsed: TiledObject) -> Figure:
    marker = node.first(*SHAPE_TAGS)
    kind = cast(Kind, marker.tag if marker else "rectangle")
    if kind in ("polygon", "polyline"):
        points = np.array(parsed.points) - (parsed.x, parsed.y)
        left, top = points.min(axis=0).tolist()
        points -= (left, top)
        width, height = points.max(axis=0).tolist()
        shapes = _polygon(points, node) if kind == "polygon" else (_line(points),)
    else:
        width, height = (0.0, 0.0) if kind == "point" else (parsed.width, parsed.height)
        left, top, width, height = min(width, 0), min(height, 0), abs(width), abs(height)
        shapes = (_boxed(kind, width, height),)
    return Figure(kind, (width, height), shapes, placement(parsed, left, top))


def placement(parsed: TiledObject, left: float, top: float) -> Affine:
    """The transform of a frame whose corner is (left, top) from the object's position and pivot."""
    return chain(translation(left, top), rotation(parsed.rotation), translation(parsed.x, parsed.y))


def rectangle(width: float, height: float) -> BaseGeometry:
    if width and height:
        return shapely.box(0, 0, width, height)
    return _line(np.array([(0, 0), (width, height)]))


def _boxed(kind: Kind, width: float, height: float) -> BaseGeometry:
    if kind not in ("ellipse", "capsule") or not (width and height):
        return rectangle(width, height)
    half = np.array((width, height)) / 2
    radii = half if kind == "ellipse" else half.min()
    quarter = half - radii + _QUARTER_CIRCLE * radii
    quarters = [quarter * signs for signs in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    return shapely.LineString(np.concatenate(quarters) + half).convex_hull


def _line(points: NDArray[np.float64]) -> BaseGeometry:
    return shapely.LineString(points) if points.any() else shapely.Point(0, 0)


def _polygon(points: NDArray[np.float64], node: Node) -> tuple[BaseGeometry, ...]:
    if len(set(map(tuple, points.tolist()))) < 3:
        return (_line(points),)
    polygon = shapely.Polygon(points)
    if polygon.is_valid:
        return (polygon,)
    _limit_crossings(points, node)
    # Like Tiled's fill, the repair follows the even-odd rule.
    return tuple(shapely.get_parts(shapely.get_parts(shapely.make_valid(polygon))))


def _limit_crossings(points: NDArray[np.float64], node: Node) -> None:
    """Refuse too many self-crossings: each slows the repair, and n edges can have about n² / 2."""
    edges = np.asarray(shapely.linestrings(np.stack((points, np.roll(points, 1, axis=0)), axis=1)))
    tree = shapely.STRtree(edges)
    crossings = 0.0
    for edge in edges:
        crossings += (len(tree.query(edge, "intersects")) - 3) / 2  # less itself and its neighbours
        if crossings > MAX_CROSSINGS:
            raise node.error(
                f"the polygon crosses itself more than the limit of {MAX_CROSSINGS:,} times"
            )
