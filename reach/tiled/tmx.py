"""pytmx reads the elements: the map, its tilesets, layers, objects, plain properties and gids.

It gets them one at a time, without what it would misread: templates, chunks, collision shapes,
fractional offsets and custom types. It also accepts any number, and does not say where a bad one
stands, so its results are checked here, and the readers of `Node` word the errors.
"""

import io
import math
import re
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from reach.errors import InputError
from reach.tiled.cells import GID_BITS
from reach.tiled.node import MAX_COORDINATE, MAX_POINTS, Budget, Node, quoted

# On import, pytmx complains if pygame is absent, and pygame prints a banner if it is there.
with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
    import pytmx

# pytmx carries no type hints that mypy can use.
TiledMap = Any
TiledLayer = Any
TiledObject = Any
TiledTileset = Any

MAX_ID = 2**32 - 1

Ranges = dict[str, tuple[float, float]]  # the least and the most that each attribute may be
_ANY, _SIZE, _COUNT = (-MAX_COORDINATE, MAX_COORDINATE), (1, MAX_COORDINATE), (0, MAX_COORDINATE)
_MAP: Ranges = {"tilewidth": _SIZE, "tileheight": _SIZE}
_LAYER: Ranges = {"opacity": _ANY, "visible": _ANY}
_OBJECT: Ranges = _LAYER | dict.fromkeys(("x", "y", "width", "height", "rotation"), _ANY)
_OBJECT["id"] = (0, MAX_ID)
_COLLECTION: Ranges = dict.fromkeys((*_MAP, "margin", "spacing", "tilecount", "columns"), _COUNT)


def empty_map() -> TiledMap:
    # Every new map sets this option for the whole process, which may be a game's own.
    allowed = pytmx.TiledElement.allow_duplicate_names
    return pytmx.TiledMap(invert_y=False, allow_duplicate_names=allowed)


def parse_map(node: Node) -> TiledMap:
    orientation = node.get("orientation").strip().lower() or "orthogonal"
    if orientation != "orthogonal":
        raise node.error(f"the map is {quoted(orientation)}, but only orthogonal maps can be read")
    orders = ("right-down", "right-up", "left-down", "left-up")
    element = Element("map", renderorder=node.choice("renderorder", orders, "right-down"))
    for side in ("width", "height"):  # pytmx would round a fraction down
        element.set(side, str(node.integer(side, least=0)))
    parsed = _parse(empty_map().parse_xml, element, node, _MAP)
    if max(parsed.width * parsed.tilewidth, parsed.height * parsed.tileheight) > MAX_COORDINATE:
        raise node.error(f"the map is larger than the limit of {MAX_COORDINATE:,} px a side")
    return parsed


def parse_tileset(
    owner: TiledMap, node: Node, firstgid: int, image_size: tuple[int, int] | None
) -> TiledTileset:
    element = Element("tileset", firstgid=str(firstgid), name=node.get("name"))
    if image_size:
        SubElement(element, "image", width=str(image_size[0]), height=str(image_size[1]))
    # A collection without tiles has no tile size.
    ranges = _COLLECTION | _MAP if node.first("image") else _COLLECTION
    return _parse(partial(pytmx.TiledTileset, owner), element, node, ranges)


def parse_layer(owner: TiledMap, node: Node) -> TiledLayer:
    """Parse what groups and layers of every kind have in common: name, opacity and visibility."""
    element = Element("objectgroup", name=node.get("name"))
    return _parse(partial(pytmx.TiledObjectGroup, owner, customs=None), element, node, _LAYER)


def parse_object(owner: TiledMap, node: Node, budget: Budget) -> TiledObject:
    element = Element("object", name=node.get("name"), type=node.cls, opacity="1")
    read = partial(pytmx.TiledObject, owner, custom_types=None)
    if (outline := node.first("polygon", "polyline")) is None:
        return _parse(read, element, node, _OBJECT)
    text = outline.get("points")
    if text.count(",") > MAX_POINTS:
        raise outline.error(f"the {outline.tag} has more than the limit of {MAX_POINTS:,} points")
    budget.spend("polygon points", text.count(","), outline)
    points = SubElement(element, outline.tag, points=text)
    try:
        parsed = _parse(read, element, node, _OBJECT)
        if all(abs(x) + abs(y) <= MAX_COORDINATE for x, y in parsed.points):
            return parsed
    except (ValueError, AttributeError):  # with no points, the object lacks the attribute
        pass
    points.set("points", _plain_points(outline))
    return _parse(read, element, node, _OBJECT)


def parse_value(entry: Node, kind: str, key: str) -> object:
    """The value of a property other than a class or list. `key` is the attribute that holds it."""
    if kind == "bool":
        return entry.flag(key)  # pytmx goes by the first letter alone
    element = Element("object")
    text = entry.attributes.get(key, entry.text)  # text of several lines is the content
    known = kind if kind in pytmx.pytmx.prop_type else "string"
    SubElement(SubElement(element, "properties"), "property", name=key, type=known, value=text)
    try:
        value = pytmx.parse_properties(element)[key]
        if not isinstance(value, float) or math.isfinite(value):
            return value
    except ValueError:
        pass
    if kind == "float":
        return entry.number(key, limit=math.inf)
    return entry.integer(key, 0, limit=math.inf)


def split_gid(gid: int) -> tuple[int, tuple[bool, bool, bool]]:
    """The gid without its flips, and the flips: horizontal, vertical, diagonal."""
    bare, flips = pytmx.pytmx.decode_gid(gid & GID_BITS)
    return bare, flips


def saved_file(held: object) -> Path:
    """The file of a map that a game has loaded with pytmx.

    pytmx has dropped its templates and group offsets, so the file is what gets checked. A verdict
    on the file would mislead if the two differ.
    """
    if not isinstance(held, pytmx.TiledMap):
        raise TypeError(f"expected a path or a pytmx.TiledMap, not {type(held).__name__}")
    if not held.filename:
        raise InputError("this pytmx.TiledMap was not loaded from a file; save it as one first")
    allowed = pytmx.TiledElement.allow_duplicate_names
    try:
        saved = pytmx.TiledMap(
            held.filename,
            held.custom_property_filename,
            invert_y=held.invert_y,
            allow_duplicate_names=True,
        )
    except Exception as error:  # pytmx raises many kinds, the base class among them
        raise InputError(f"pytmx can no longer load it: {error}", held.filename) from error
    finally:
        pytmx.TiledElement.allow_duplicate_names = allowed
    if _layout(held) != _layout(saved):
        cause = "its tiles or objects differ from those of the pytmx.TiledMap; load it afresh"
        raise InputError(cause, held.filename)
    return Path(held.filename)


def _layout(tiled_map: TiledMap) -> object:
    """A map's cells and objects, by the file's gids, as pytmx numbers them anew on each load."""
    gids = {own: (gid, flips) for gid, uses in tiled_map.gidmap.items() for own, flips in uses}
    layers = [each for each in tiled_map.layers if isinstance(each, pytmx.TiledTileLayer)]
    return [[gids.get(gid) for row in layer.data for gid in row] for layer in layers], [
        (each.name, each.type, each.rotation, each.as_points, gids.get(each.gid))
        for each in tiled_map.objects
    ]


def _parse(read: Callable[[Element], Any], element: Element, node: Node, ranges: Ranges) -> Any:
    """Have pytmx read the element with the node's attributes in `ranges`, and check them."""
    stated = {name: text for name, text in node.attributes.items() if text and name in ranges}
    element.attrib.update(stated)
    try:
        parsed = read(element)
    except ValueError:  # a mistake, or a form that only Tiled takes, such as "16.0" for 16
        element.attrib.update({name: str(_checked(node, name, *ranges[name])) for name in stated})
        parsed = read(element)
    for name, (least, most) in ranges.items():
        if not least <= getattr(parsed, name) <= most:
            _checked(node, name, least, most)
    return parsed


def _checked(node: Node, name: str, least: float, most: float) -> object:
    kind = pytmx.pytmx.types[name]
    if kind is int:
        return node.integer(name, least=least, limit=most)
    return node.number(name, limit=most) if kind is float else node.flag(name)


def _plain_points(outline: Node) -> str:
    text = outline.get("points")
    pairs = ",".join(part.strip() for part in text.split(",")).split(maxsplit=MAX_POINTS)
    if not pairs:
        raise outline.error(f"the {outline.tag} has no points")
    for pair in pairs:
        if not re.fullmatch("[^,]+,[^,]+", pair):
            raise outline.error(f"the point {quoted(pair)} is not of the form x,y")
        for coordinate in pair.split(","):
            outline.to_number("a coordinate", coordinate)
    return " ".join(pairs)
