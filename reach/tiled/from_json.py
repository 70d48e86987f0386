"""Tiled's JSON as the tree that the same file has in XML."""

from pathlib import Path

from reach.errors import InputError
from reach.tiled.json_text import Decoded, Json, decode
from reach.tiled.node import MAX_DEPTH, Node

_COORDINATES = ("x", "y", "width", "height", "rotation", "offsetx", "offsety")
_LAYER_TAGS = {
    "tilelayer": "layer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}


def parse_json(content: bytes, path: Path, expected: str) -> Node:
    """The tree of a map, tileset, template or project: `expected`, if the file does not say."""
    try:
        return _Converter(path, decode(content, path)).convert(expected)
    except RecursionError:
        raise InputError(f"nested deeper than the limit of {MAX_DEPTH}", path) from None


def _text(value: object) -> str:
    """
    >>> _text(True), _text(3.0), _text(2.5), _text(None)
    ('true', '3', '2.5', '')
    """
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return str(value).lower().removesuffix(".0")
    # Nested values become elements; a stub makes one fail where a number is expected.
    return "" if value is None else "[...]"


class _Converter:
    def __init__(self, path: Path, decoded: Decoded):
        self.path, self.decoded = path, decoded

    def convert(self, expected: str) -> Node:
        source = self.decoded.value
        if expected == "objecttypes":
            source = {"types": source}
        if not isinstance(source, dict):
            raise InputError(f"this JSON is not a Tiled {expected}", self.path)
        tag = _text(source.get("type")).strip().lower() or expected
        root = self.add(Node("", {}, self.path, None), tag, source)
        root.attributes.pop("type", None)
        if tag == "map":
            if "layers" not in source:
                raise root.error("this JSON is not a Tiled map: it has no layers")
            for tileset in self.members(root, source, "tilesets"):
                self.fill_tileset(self.add(root, "tileset", tileset), tileset)
            self.add_layers(root, source)
        elif tag == "tileset":
            self.fill_tileset(root, source)
        elif tag == "template":
            if tileset := self.member(root, source, "tileset"):
                self.fill_tileset(self.add(root, "tileset", tileset), tileset)
            if "object" in source:
                self.add_object(root, self.member(root, source, "object"))
        elif tag == "project":
            for custom in self.members(root, source, "propertyTypes"):
                self.add_custom_type(root, custom)
        elif tag == "objecttypes":
            for custom in self.members(root, source, "types"):
                self.add(root, "objecttype", custom)
        return root

    def member(self, node: Node, source: Json, key: str) -> Json:
        value = source.get(key) or {}
        if not isinstance(value, dict):
            raise node.error(f"{key} must be a JSON object")
        return value

    def members(self, node: Node, source: Json, key: str) -> list[Json]:
        values = source.get(key) or []
        if not isinstance(values, list) or not all(isinstance(each, dict) for each in values):
            raise node.error(f"{key} must be a list of JSON objects")
        return values

    def add(self, parent: Node, tag: str, source: Json, properties: str = "properties") -> Node:
        attributes = {key: _text(value) for key, value in source.items()}
        node = parent.add(tag, attributes, self.decoded.line(source))
        for key in _COORDINATES:
            if source.get(key, 0) is None:  # how JavaScript writes NaN and infinity
                raise node.error(f"{key} is null, which is not a number")
        if isinstance(source.get(properties), dict):
            types = self.member(node, source, "propertytypes")
            self.add_named_values(node, source[properties], types)
        elif entries := self.members(node, source, properties):
            holder = node.add("properties", {})
            for entry in entries:
                self.add_property(holder, "property", entry)
        return node

    def add_custom_type(self, project: Node, source: Json) -> None:
        node = self.add(project, "propertytype", source, properties="members")
        # Until Tiled 1.9 brought "useAs", a class could only be the type of a property.
        for key, default in (("useAs", ["property"]), ("values", [])):
            listed = source.get(key)
            for name in listed if isinstance(listed, list) else default:
                node.add(key, {"name": _text(name)})

    def add_named_values(self, node: Node, values: Json, types: Json) -> None:
        holder = node.add("properties", {})
        for name, value in values.items():
            entry = {"name": name, "value": value, "type": types.get(name)}
            self.add_property(holder, "property", entry)

    def add_property(self, parent: Node, tag: str, entry: Json) -> None:
        value = entry.get("value")
        attributes = {
            "name": _text(entry.get("name")),
            "type": _text(entry.get("type")) or _PROPERTY_TYPES.get(type(value), "string"),
            "propertytype": _text(entry.get("propertytype") or entry.get("propertyType")),
        }
        node = parent.add(tag, attributes, self.decoded.line(entry))
        if isinstance(value, dict):
            self.add_named_values(node, value, {})
        elif isinstance(value, list):
            for item in value:
                self.add_property(node, "item", item if isinstance(item, dict) else {"value": item})
        else:
            attributes["value"] = _text(value)

    def add_image(self, node: Node) -> None:
        if node.get("image"):
            names = {
                "source": "image",
                "width": "imagewidth",
                "height": "imageheight",
                "trans": "transparentcolor",
            }
            node.add("image", {name: node.get(key) for name, key in names.items()})

    def fill_tileset(self, node: Node, source: Json) -> None:
        self.add_image(node)
        if offset := self.member(node, source, "tileoffset"):
            self.add(node, "tileoffset", offset)
        for tile in self.tiles(node, source):
            child = self.add(node, "tile", tile)
            self.add_image(child)
            if shapes := self.member(child, tile, "objectgroup"):
                self.add_objects(self.add(child, "objectgroup", shapes), shapes)

    def tiles(self, node: Node, source: Json) -> list[Json]:
        if isinstance(source.get("tiles"), list):
            return self.members(node, source, "tiles")
        # Before Tiled 1.2, tiles and their properties stand in three tables keyed by id.
        tiles, values, types = (
            self.member(node, source, key)
            for key in ("tiles", "tileproperties", "tilepropertytypes")
        )
        return [
            self.member(node, tiles, key)
            | {"id": key, "properties": values.get(key), "propertytypes": types.get(key)}
            for key in tiles | values
        ]

    def add_layers(self, parent: Node, source: Json) -> None:
        for layer in self.members(parent, source, "layers"):
            node = self.add(parent, "layer", layer)
            if not (kind := node.choice("type", _LAYER_TAGS, "")):
                raise node.error("the layer has no type")
            node.tag = _LAYER_TAGS[kind]
            del node.attributes["type"]
            if node.tag == "layer":
                self.add_data(node, layer)
            self.add_image(node)
            self.add_objects(node, layer)
            self.add_layers(node, layer)

    def add_data(self, node: Node, layer: Json) -> None:
        data = node.add("data", {key: node.get(key) for key in ("encoding", "compression")})
        data.text = self.cells(layer)
        for chunk in self.members(node, layer, "chunks"):
            self.add(data, "chunk", chunk).text = self.cells(chunk)

    def cells(self, source: Json) -> str:
        if (text := self.decoded.cells(source)) is not None:
            return text
        data = source.get("data")
        return ",".join(map(_text, data)) if isinstance(data, list) else _text(data)

    def add_objects(self, node: Node, source: Json) -> None:
        for each in self.members(node, source, "objects"):
            self.add_object(node, each)

    def add_object(self, parent: Node, source: Json) -> None:
        node = self.add(parent, "object", source)
        for shape in ("ellipse", "capsule", "point"):
            if node.flag(shape):
                node.add(shape, {})
        if isinstance(source.get("text"), dict):
            node.add("text", {})
        for shape in ("polygon", "polyline"):
            if source.get(shape) is not None:
                points = self.members(node, source, shape)
                pairs = (f"{_text(point.get('x'))},{_text(point.get('y'))}" for point in points)
                node.add(shape, {"points": " ".join(pairs)})
