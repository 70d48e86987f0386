"""The files of one map, each read once and parsed by what it holds, and the templates in them."""

import io
import re
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reach.errors import InputError
from reach.files import Reader
from reach.text import plain
from reach.tiled.from_xml import parse_xml
from reach.tiled.node import MAX_NESTING, SHAPE_TAGS, Node, quoted

_FIRST_CHARACTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(.?)")
_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj", ".tiled-project")


class Unreadable(InputError):
    """A file that another one refers to cannot be read."""


class Documents:
    def __init__(self, read: Reader):
        self._read = read
        self.read_image = cache(read)  # many tiles share one
        self._trees: dict[Path, Node] = {}

    def tree(self, path: Path, tag: str, referrer: Node | None = None) -> Node:
        """The root of a map, tileset, template or project."""
        if path not in self._trees:
            try:
                content = self._read(path)
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", None) or str(error)
                if referrer is None:
                    raise InputError(f"cannot read the {tag}: {reason}", path) from None
                cause = plain(f"cannot read the {tag} {path}: {reason}")
                raise Unreadable(*referrer.error(cause).args) from None
            self._trees[path] = _parse(content, path, tag)
        root = self._trees[path]
        if root.tag != tag:
            raise InputError(f"expected a Tiled {tag}, but found {quoted(root.tag)}", path)
        return root

    def image_size(self, image: Node) -> tuple[int, int] | None:
        """The size that an <image> states, or else that of its file, if it can be read."""
        size = image.integer("width", 0, least=0), image.integer("height", 0, least=0)
        if all(size):
            return size
        from PIL import Image

        try:
            with warnings.catch_warnings(action="ignore"):
                return Image.open(io.BytesIO(self.read_image(image.path("source")))).size
        except Exception:  # Pillow's decoders raise many kinds, and art never stops an analysis
            return None


class Instance(NamedTuple):
    node: Node  # with everything that it inherits
    gid_home: Node | None  # the template whose tilesets the gid refers to; None if not inherited


def instantiate(node: Node, documents: Documents, seen: tuple[Node, ...] = ()) -> Instance:
    """An object merged with its template."""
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

    # These are parsed on the template, so that a bad value is reported in the template's file.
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


def _parse(content: bytes, path: Path, tag: str) -> Node:
    match = _FIRST_CHARACTER.match(content)
    if not match or not match[1]:
        raise InputError("the file is empty", path)
    try:
        if match[1] == b"{" or (match[1] != b"<" and path.suffix.lower() in _JSON_SUFFIXES):
            from reach.tiled.from_json import parse_json

            return parse_json(content, path, tag)
        return parse_xml(content, path)
    except InputError:
        if (marker := content.find(b"<<<<<<< ")) < 0:
            raise
        line = content.count(b"\n", 0, marker) + 1
        raise InputError("the file holds an unresolved merge conflict", path, line) from None
