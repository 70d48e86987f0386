"""A map as plain data: every tile and object, placed as Tiled draws it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.errors import InputError
from reach.files import Reader, read_file

# Members of a class property are also listed under dotted names, as "phys.oneway".
Properties = Mapping[str, object]
Bounds = tuple[float, float, float, float]
# (a, b, d, e, x, y), as shapely.affinity.affine_transform takes it.
Affine = tuple[float, float, float, float, float, float]
Kind = Literal["tile", "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text"]
Fact = Literal["name", "class", "properties", "tile"]


class Choice:
    """The value of an enum: the text or number that the file holds, and the names that it means."""

    names: tuple[str, ...]  # any number of them, if the enum's values are flags
    enum: str


class TextChoice(Choice, str): ...


class NumberChoice(Choice, int): ...


class NoObject(int):
    """The 0 that Tiled writes for an object property which is not set."""


class Art(NamedTuple):
    image: Path
    crop: tuple[int, int, int, int] | None  # x, y, width, height; None is the whole image
    colour_key: str | None  # "rrggbb" of the colour that is drawn as transparent
    read: Reader = read_file  # the map's own, so that a picture which gives a shape counts as read

    def __reduce__(self) -> tuple[type["Art"], tuple[object, ...]]:
        return Art, self[:-1]  # a reader cannot be pickled


class Collider(NamedTuple):
    """What one of a tile's collision shapes is called in the collision editor."""

    labels: tuple[str, ...]  # its class and its name, where it has them
    properties: Properties


class Layer(Struct, frozen=True, eq=False):
    name: str
    groups: tuple[str, ...]  # the names of the groups around it, outermost first
    kind: Literal["tiles", "objects", "image"]
    cls: str
    properties: Properties  # its own, over those of its groups
    visible: bool  # false if it or a group around it is hidden
    opacity: float
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)  # multiplies red, green and blue
    repeat: tuple[bool, bool] = (False, False)  # whether an image layer repeats along x and y


@dataclass(frozen=True, eq=False)
class Item:
    """One object, or all the cells of a layer that hold the same tile with the same flips.

    Its own frame has the origin at the top left of the tile's image or the object's bounds (at a
    point object itself). `transform` takes that frame to map pixels, and each row of `offsets` is
    then added to give one copy. An object has the single offset (0, 0).
    """

    layer: Layer
    kind: Kind
    size: tuple[float, float]  # in its own frame
    shapes: tuple[BaseGeometry, ...]  # own frame: its shape or collision shapes, else its rectangle
    transform: Affine
    offsets: NDArray[np.float64]
    cls: str
    properties: Properties  # its own, over its template's, its tile's and its class's
    name: str = ""
    object_id: int | None = None  # None for cells, and for objects of maps that have no ids
    is_object: bool = False
    line: int | None = None  # where an object stands in the map file
    tileset: str | None = None
    tile_id: int | None = None
    colliders: tuple[Collider, ...] = ()  # one for each shape, if those are collision shapes
    art: Art | None = None  # fills the rectangle (0, 0) to `size`
    visible: bool = True
    opacity: float = 1.0  # an object's own, which multiplies its layer's


class Gap(NamedTuple):
    """Cells or an object whose tile, tileset or template is missing. Tiled opens such a map."""

    item: Item  # what the map itself says of it; it has no shapes
    unknown: frozenset[Fact]  # what the missing part might have said
    error: InputError


@dataclass(frozen=True, eq=False)
class Map:
    path: Path
    bounds: Bounds  # left, top, right, bottom; for an infinite map, those of its content
    tile_size: tuple[int, int]
    layers: tuple[Layer, ...]  # bottom first, without groups
    items: tuple[Item, ...]  # in drawing order
    backdrops: tuple[Item, ...]  # the pictures of image layers, which never take a role
    tilesets: tuple[str, ...]
    properties: Properties
    background: str | None  # "#rrggbb"
    render_order: str = "right-down"  # the order in which the cells of one layer overlap
    gaps: tuple[Gap, ...] = ()  # not among `items`
    notes: tuple[str, ...] = ()  # warnings about the gaps, and whatever else could not be read
