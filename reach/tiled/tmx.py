"""The normalising step: pytmx gets each element in the plain, checked form that it reads rightly.

What it would misread stays behind: properties, templates, groups, chunks and collision shapes.
"""

import io
import re
from contextlib import redirect_stderr, redirect_stdout
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from reach.tiled.cells import GID_BITS
from reach.tiled.node import MAX_COORDINATE, MAX_POINTS, Budget, Node, quoted

# On import, pytmx complains if pygame is absent, and pygame prints a banner if it is there.
with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
    import pytmx

# pytmx carries no type hints that mypy can use.
TiledMap = Any
TiledObject = Any
TiledTileset = Any

SHAPE_TAGS = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
MAX_ID = 2**32 - 1


def empty_map() -> TiledMap:
    return pytmx.TiledMap(invert_y=False)


def parse_map(node: Node) -> TiledMap:
    orientation = node.get("orientation").strip().lower() or "orthogonal"
    if orientation != "orthogonal":
        raise node.error(f"the map is {quoted(orientation)}, but only orthogonal maps can be read")
    orders = ("right-down", "right-up", "left-down", "left-up")
    parsed = empty_map().parse_xml(
        _element(
            "map",
            width=node.integer("width", least=0),
            height=node.integer("height", least=0),
            tilewidth=node.integer("tilewidth", least=1),
            tileheight=node.integer("tileheight", least=1),
            renderorder=node.choice("renderorder", orders, "right-down"),
        )
    )
    if max(parsed.width * parsed.tilewidth, parsed.height * parsed.tileheight) > MAX_COORDINATE:
        raise node.error(f"the map is larger than the limit of {MAX_COORDINATE:,} px a side")
    return parsed


def parse_tileset(
    owner: TiledMap, node: Node, firstgid: int, image_size: tuple[int, int] | None
) -> TiledTileset:
    least = 1 if node.first("image") else 0  # a collection without tiles has no tile size
    element = _element(
        "tileset",
        firstgid=firstgid,
        name=node.get("name"),
        tilewidth=node.integer("tilewidth", least=least),
        tileheight=node.integer("tileheight", least=least),
        **{key: node.integer(key, 0, 0) for key in ("margin", "spacing", "tilecount", "columns")},
    )
    if image_size:
        element.append(_element("image", width=image_size[0], height=image_size[1]))
    return pytmx.TiledTileset(owner, element)


def parse_object(owner: TiledMap, node: Node, budget: Budget) -> TiledObject:
    element = _element(
        "object",
        id=node.integer("id", 0, 0, MAX_ID),
        name=node.get("name"),
        type=node.cls,
        visible=node.flag("visible", True),
        opacity=node.number("opacity", 1.0),
        **{key: node.number(key) for key in ("x", "y", "width", "height", "rotation")},
    )
    if outline := node.first("polygon", "polyline"):
        SubElement(element, outline.tag, points=_checked_points(outline, budget))
    return pytmx.TiledObject(owner, element, None)


def split_gid(gid: int) -> tuple[int, tuple[bool, bool, bool]]:
    """The gid without its flips, and the flips: horizontal, vertical, diagonal."""
    bare, flips = pytmx.pytmx.decode_gid(gid & GID_BITS)
    return bare, flips


def _checked_points(outline: Node, budget: Budget) -> str:
    text = outline.get("points")
    if text.count(",") > MAX_POINTS:
        raise outline.error(f"the {outline.tag} has more than the limit of {MAX_POINTS:,} points")
    budget.spend("polygon points", text.count(","), outline)
    pairs = ",".join(part.strip() for part in text.split(",")).split(maxsplit=MAX_POINTS)
    if not pairs:
        raise outline.error(f"the {outline.tag} has no points")
    for pair in pairs:
        if not re.fullmatch("[^,]+,[^,]+", pair):
            raise outline.error(f"the point {quoted(pair)} is not of the form x,y")
        for coordinate in pair.split(","):
            outline.to_number("a coordinate", coordinate)
    return " ".join(pairs)


def _element(tag: str, **attributes: object) -> Element:
    return Element(tag, {name: str(value) for name, value in attributes.items()})
