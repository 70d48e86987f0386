"""A tile's shape from its floor heights or from its art, in the tile's own frame."""

import io
import math
import re
import warnings
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import scale
from shapely.geometry import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from reach.config.toml import spell
from reach.errors import InputError
from reach.level.model import Point
from reach.level.selectors import as_number
from reach.level.templates import lacking, read
from reach.tiled.model import Item

MAX_IMAGE_PIXELS = 2**26
MAX_ART_RUNS = 20_000  # stretches of opaque pixels in one tile's rows

_traced: WeakKeyDictionary[Item, list[BaseGeometry]] = WeakKeyDictionary()


def floor_shape(
    item: Item, floor: str | tuple[float | str, ...], span: Point | None
) -> BaseGeometry | None:
    """The shape under evenly spaced heights. None if the item has none of their properties."""
    heights = floor_heights(item, floor)
    if heights is None:
        return None
    width, height = item.size
    at_bottom, at_top = span or (0, height or 1)
    shares = (np.array(heights) - at_bottom) / (at_top - at_bottom)
    if shares.min() < 0 or shares.max() > 1:
        cause = f"its floor {spell(heights)} is outside {spell([at_bottom, at_top])}"
        raise InputError(f"{_label(item)}: {cause}; set floor_range = [at the bottom, at the top]")
    surface = np.column_stack((np.linspace(0, width, len(shares)), (1 - shares) * height))
    if not shares.any():
        return LineString(surface)
    return Polygon([*surface, (width, height), (0, height)]).simplify(0)


def floor_heights(item: Item, floor: str | tuple[float | str, ...]) -> list[float] | None:
    """Two or more heights, or None if it has none. A property may hold several, as "0, 4, 8"."""
    given = (floor,) if isinstance(floor, str) else floor
    names = [each for each in given if isinstance(each, str)]
    missing = [name for name in names if read(item, name) in (None, "")]
    if missing == names and names:
        return None
    if missing:
        name = lacking(item, missing[0]) or missing[0].strip("${}")
        raise InputError(f"{_label(item)}: it has no property {spell(name)} for its floor")
    heights = []
    for each in given:
        value = read(item, each) if isinstance(each, str) else each
        parts = re.split(r"[\s,;]+", value.strip("[] \n")) if isinstance(value, str) else value
        for number in map(as_number, parts if isinstance(parts, list | tuple) else [parts]):
            if number is None or not math.isfinite(number):
                raise InputError(f"{_label(item)}: {spell(each)} is {spell(value)}, not a height")
            heights.append(number)
    return heights * 2 if len(heights) == 1 else heights or None


def art_shapes(item: Item) -> list[BaseGeometry]:
    """The outline of a tile's opaque pixels, with the steps of a pixel slope made one edge."""
    if item not in _traced:
        opaque = opaque_pixels(item)
        height, width = opaque.shape
        rows, columns = np.nonzero(np.diff(opaque, axis=1, prepend=False, append=False))
        if len(rows) > 2 * MAX_ART_RUNS:
            cause = f"its art has over {MAX_ART_RUNS:,} stretches of pixels; draw a collision shape"
            raise InputError(f"{_label(item)}: {cause}")
        runs = shapely.box(columns[::2], rows[::2], columns[1::2], rows[::2] + 1)
        parts = shapely.get_parts(shapely.union_all(runs))
        stretch = item.size[0] / width, item.size[1] / height
        _traced[item] = [
            scale(_smoothed(part, (width, height)), *stretch, origin=(0, 0)) for part in parts
        ]
    return _traced[item]


def _smoothed(part: Polygon, size: Point) -> BaseGeometry:
    tolerance = max(1.5, min(size) / 32)
    left, top, right, bottom = part.bounds
    if min(right - left, bottom - top) <= 2 * tolerance:
        return part.envelope
    corners = shapely.get_coordinates(Polygon(part.exterior).simplify(tolerance))[:-1]
    # A slope that ends a pixel off would leave a step, or be a little too steep to walk.
    starts_slope = (corners != np.roll(corners, -1, axis=0)).all(axis=1)
    on_slope = starts_slope | np.roll(starts_slope, 1)
    quarters = np.round(corners / size * 4) / 4 * size
    for axis in (0, 1):
        near = np.abs(quarters - corners)[:, axis] <= tolerance
        # Corners in line with a moved one move too, so that level edges stay level.
        moved = np.isin(corners[:, axis], corners[on_slope & near, axis])
        corners[moved, axis] = quarters[moved, axis]
    return Polygon(corners).simplify(0)


def opaque_pixels(item: Item) -> NDArray[np.bool_]:
    need = f'shape = "art" needs the picture of {_label(item)}'
    if (art := item.art) is None:
        raise InputError(f"{need}, but its tileset names no image")
    try:
        opaque = _decoded(art.read(art.image), art.colour_key)
    except Exception as error:  # Pillow's decoders raise many kinds
        reason = getattr(error, "strerror", None) or getattr(error, "cause", None)
        advice = "check the image out (with Git LFS if it is kept there), or draw collision shapes"
        cause = f"{need}, but it cannot be read: {reason or 'not a usable image'}; {advice}"
        raise InputError(cause, art.image) from error
    x, y, width, height = art.crop or (0, 0, *opaque.shape[::-1])
    if min(x, y) < 0 or x + width > opaque.shape[1] or y + height > opaque.shape[0]:
        raise InputError(f"{need}, which lies outside this image", art.image)
    return opaque[y : y + height, x : x + width]


@lru_cache(maxsize=4)
def _decoded(content: bytes, colour_key: str | None) -> NDArray[np.bool_]:
    from PIL import Image

    with warnings.catch_warnings(action="ignore"):
        image = Image.open(io.BytesIO(content))
        if math.prod(image.size) > MAX_IMAGE_PIXELS:
            raise InputError(f"it has over {MAX_IMAGE_PIXELS:,} pixels")
        pixels = np.asarray(image.convert("RGBA"))
    opaque: NDArray[np.bool_] = pixels[..., 3] >= 128
    if colour_key:
        opaque &= (pixels[..., :3] != tuple(bytes.fromhex(colour_key))).any(axis=2)
    return opaque


def _label(item: Item) -> str:
    if item.tileset is None:
        return f"object {item.object_id} in layer {spell(item.layer.name)}"
    return f"tile {item.tile_id} of {spell(item.tileset)}"
