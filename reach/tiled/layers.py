"""The layers of a map in one flat list, each with what it inherits from its groups."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reach.tiled.model import Layer
from reach.tiled.node import MAX_NESTING, Node
from reach.tiled.properties import Classes
from reach.tiled.tmx import TiledMap, parse_layer

_KINDS: dict[str, Literal["tiles", "objects", "image"]] = {
    "layer": "tiles",
    "objectgroup": "objects",
    "imagelayer": "image",
}


class FlatLayer(NamedTuple):
    node: Node
    layer: Layer
    offset: tuple[float, float]


def flatten(root: Node, header: TiledMap, classes: Classes) -> list[FlatLayer]:
    return [_inherit(lineage, header, classes) for lineage in _lineages(root, ())]


def _lineages(parent: Node, groups: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
    for node in parent.all("group", *_KINDS):
        if node.tag != "group":
            yield (*groups, node)
        elif len(groups) < MAX_NESTING:
            yield from _lineages(node, (*groups, node))
        else:
            raise node.error(f"groups are nested deeper than the limit of {MAX_NESTING}")


def _inherit(lineage: tuple[Node, ...], header: TiledMap, classes: Classes) -> FlatLayer:
    node, parsed = lineage[-1], [parse_layer(header, each) for each in lineage]
    x = y = 0.0
    opacity, red, green, blue = 1.0, 1.0, 1.0, 1.0
    properties: dict[str, object] = {}
    for each, own in zip(lineage, parsed, strict=True):
        x, y = x + each.number("offsetx"), y + each.number("offsety")
        tint, alpha = each.colour("tintcolor") or ("ffffff", 1.0)
        r, g, b = bytes.fromhex(tint)
        red, green, blue = red * (r / 255), green * (g / 255), blue * (b / 255)
        opacity *= alpha * min(max(own.opacity, 0.0), 1.0)
        properties |= classes.properties(each.cls, "layer", each)
    if node.tag == "imagelayer" and not (node.number("offsetx") or node.number("offsety")):
        x, y = x + node.number("x"), y + node.number("y")  # where old maps keep the offset
    layer = Layer(
        name=parsed[-1].name,
        groups=tuple(group.name for group in parsed[:-1]),
        kind=_KINDS[node.tag],
        cls=node.cls,
        properties=properties,
        visible=all(each.visible for each in parsed),
        opacity=opacity,
        tint=(red, green, blue),
        repeat=(node.flag("repeatx"), node.flag("repeaty")),
    )
    return FlatLayer(node, layer, (x, y))
