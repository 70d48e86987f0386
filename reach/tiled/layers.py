"""The layers of a map in one flat list, each with what it inherits from its groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reach.tiled.model import Layer
from reach.tiled.node import MAX_NESTING, Node
from reach.tiled.properties import Classes

_KINDS: dict[str, Literal["tiles", "objects", "image"]] = {
    "layer": "tiles",
    "objectgroup": "objects",
    "imagelayer": "image",
}


@dataclass(frozen=True)
class FlatLayer:
    node: Node
    layer: Layer
    offset: tuple[float, float]


def flatten(root: Node, classes: Classes) -> list[FlatLayer]:
    return [_inherit(lineage, classes) for lineage in _lineages(root, ())]


def _lineages(parent: Node, groups: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
    for node in parent.all("group", *_KINDS):
        if node.tag != "group":
            yield (*groups, node)
        elif len(groups) < MAX_NESTING:
            yield from _lineages(node, (*groups, node))
        else:
            raise node.error(f"groups are nested deeper than the limit of {MAX_NESTING}")


def _inherit(lineage: tuple[Node, ...], classes: Classes) -> FlatLayer:
    *groups, node = lineage
    x = y = 0.0
    opacity, red, green, blue = 1.0, 1.0, 1.0, 1.0
    properties: dict[str, object] = {}
    for each in lineage:
        x, y = x + each.number("offsetx"), y + each.number("offsety")
        tint, alpha = each.colour("tintcolor") or ("ffffff", 1.0)
        r, g, b = bytes.fromhex(tint)
        red, green, blue = red * (r / 255), green * (g / 255), blue * (b / 255)
        opacity *= alpha * min(max(each.number("opacity", 1.0), 0.0), 1.0)
        properties |= classes.properties(each.cls, each)
    if node.tag == "imagelayer" and not (node.number("offsetx") or node.number("offsety")):
        x, y = x + node.number("x"), y + node.number("y")  # where old maps keep the offset
    layer = Layer(
        name=node.get("name"),
        groups=tuple(group.get("name") for group in groups),
        kind=_KINDS[node.tag],
        cls=node.cls,
        properties=properties,
        visible=all(each.flag("visible", True) for each in lineage),
        opacity=opacity,
        tint=(red, green, blue),
        repeat=(node.flag("repeatx"), node.flag("repeaty")),
    )
    return FlatLayer(node, layer, (x, y))
