"""An object merged with its template."""

from dataclasses import dataclass, replace

from reach.tiled.documents import Documents
from reach.tiled.node import MAX_NESTING, Node
from reach.tiled.tmx import SHAPE_TAGS


@dataclass(frozen=True)
class Instance:
    node: Node  # with everything that it inherits
    gid_home: Node | None  # the template whose tilesets its gid counts in; None for its own file


def instantiate(node: Node, documents: Documents, seen: tuple[Node, ...] = ()) -> Instance:
    if not node.get("template"):
        return Instance(node, None)
    template = documents.tree(node.path("template"), "template", node)
    if template in seen:
        chain = " -> ".join(each.file.name for each in (*seen, template))
        raise node.error(f"the templates form a cycle: {chain}")
    if len(seen) >= MAX_NESTING:
        raise node.error(f"templates are nested deeper than the limit of {MAX_NESTING}")
    if (prototype := template.first("object")) is None:
        raise template.error("the template holds no object")
    inherited = instantiate(prototype, documents, (*seen, template))
    base = inherited.node

    # Reading them from the template reports a bad value in the file that holds it.
    defaults = {
        "name": base.get("name"),
        "rotation": base.number("rotation"),
        "opacity": base.number("opacity", 1.0),
        "visible": base.flag("visible", True),
    }
    attributes = node.attributes | {key: node.get(key) or str(defaults[key]) for key in defaults}
    attributes["class"] = node.cls or base.cls
    # Tiled takes a size as overridden only when it has both a width and a height.
    if min(node.number("width"), node.number("height")) <= 0:
        attributes |= {key: str(base.number(key)) for key in ("width", "height")}
    shape = node.all(*SHAPE_TAGS) or base.all(*SHAPE_TAGS)
    children = [*shape, *base.all("properties"), *node.all("properties")]
    gid_home = None
    if node.get("gid") in ("", "0"):
        attributes["gid"], gid_home = base.get("gid"), inherited.gid_home or template
    return Instance(replace(node, attributes=attributes, children=children), gid_home)
