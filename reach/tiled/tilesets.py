"""Tilesets, their tiles, and the gids by which a map or template refers to them."""

import math
from typing import NamedTuple

from msgspec import Struct
from shapely.affinity import affine_transform
from shapely.geometry.base import BaseGeometry

from reach.errors import InputError
from reach.tiled import tmx
from reach.tiled.affine import ANCHORS, Flips, fitted
from reach.tiled.documents import Documents, Unreadable, instantiate
from reach.tiled.model import Affine, Art, Fact
from reach.tiled.node import Budget, Node, quoted
from reach.tiled.shapes import figure, rectangle

_ANY_TILE: frozenset[Fact] = frozenset(("class", "properties", "tile"))


class Tile(Struct, frozen=True, eq=False):
    tileset: "Tileset"
    id: int
    size: tuple[int, int]
    shapes: tuple[BaseGeometry, ...]
    art: Art | None
    cls: str
    property_holders: tuple[Node, ...]
    colliders: tuple[Node, ...]  # the object that drew each shape, if the tile has any

    def fitted(self, box: tuple[float, float], flips: Flips) -> Affine:
        return fitted(self.size, box, flips, self.tileset.offset, self.tileset.keeps_aspect)


class Absent(NamedTuple):
    """A tile that is not there."""

    error: InputError
    unknown: frozenset[Fact]
    tileset: str | None = None
    id: int | None = None


def art_of(
    documents: Documents, image: Node | None, crop: tuple[int, int, int, int] | None = None
) -> Art | None:
    if image is None or not image.get("source"):
        return None
    key = image.colour("trans")
    return Art(image.path("source"), crop, key[0] if key else None, documents.read_image)


class Tileset:
    def __init__(
        self, node: Node, firstgid: int, owner: tmx.TiledMap, documents: Documents, budget: Budget
    ):
        self._node, self._owner, self._documents, self._budget = node, owner, documents, budget
        self._image = node.first("image")
        image_size = documents.image_size(self._image) if self._image else None
        self.parsed = tmx.parse_tileset(owner, node, firstgid, image_size)
        self.name: str = self.parsed.name
        offset = node.first("tileoffset")
        self.offset = (offset.number("x"), offset.number("y")) if offset else (0.0, 0.0)
        self.anchor = ANCHORS[node.choice("objectalignment", ANCHORS, "unspecified")]
        self.fills_cell = node.choice("tilerendersize", ("tile", "grid"), "tile") == "grid"
        fill_modes = ("stretch", "preserve-aspect-fit")
        self.keeps_aspect = node.choice("fillmode", fill_modes, "stretch") != "stretch"
        self._described = {
            tile.integer("id", least=0, limit=tmx.MAX_ID): tile for tile in node.all("tile")
        }
        self._columns, self._count = self._grid()
        self._tiles: dict[int, Tile] = {}

    @property
    def is_empty(self) -> bool:
        return not self._count and not self._described

    @property
    def is_collection(self) -> bool:
        return self._image is None

    def tile(self, tile_id: int) -> Tile | None:
        if tile_id >= self._count and tile_id not in self._described:
            return None
        if tile_id not in self._tiles:
            self._tiles[tile_id] = self._build(tile_id)
        return self._tiles[tile_id]

    def _grid(self) -> tuple[int, float]:
        """How many columns and tiles the sheet has. If nothing tells, any id may be a tile."""
        sheet = self.parsed
        if self._image is None:
            return 0, 0
        if not sheet.width:
            return sheet.columns, sheet.tilecount or math.inf
        columns = (sheet.width - sheet.margin + sheet.spacing) // (sheet.tilewidth + sheet.spacing)
        rows = (sheet.height - sheet.margin + sheet.spacing) // (sheet.tileheight + sheet.spacing)
        return max(columns, 0), max(max(columns, 0) * rows, sheet.tilecount)

    def _build(self, tile_id: int) -> Tile:
        node = self._described.get(tile_id) or Node("tile", {}, self._node.file, self._node.line)
        size, art = self._picture(node, tile_id)
        if not all(size):
            raise self._node.error(f"tile {tile_id} has no size")
        groups = node.all("objectgroup")
        colliders = [each for group in groups for each in group.all("object")]
        self._budget.spend("objects", len(colliders), node)
        objects = [instantiate(each, self._documents).node for each in colliders]
        drawn = [(shape, each) for each in objects for shape in self._shapes(each)]
        shapes = tuple(shape for shape, _ in drawn) or (rectangle(*size),)
        drawn_by = tuple(each for _, each in drawn)
        return Tile(self, tile_id, size, shapes, art, node.cls, (*groups, node), drawn_by)

    def _picture(self, node: Node, tile_id: int) -> tuple[tuple[int, int], Art | None]:
        sheet = self.parsed
        size = sheet.tilewidth, sheet.tileheight
        if image := node.first("image"):
            part = node.integer("width", 0, least=0), node.integer("height", 0, least=0)
            if all(part):
                return part, art_of(
                    self._documents, image, (node.integer("x", 0), node.integer("y", 0), *part)
                )
            return self._documents.image_size(image) or size, art_of(self._documents, image)
        if not self._columns:
            return size, None
        row, column = divmod(tile_id, self._columns)
        x = sheet.margin + column * (sheet.tilewidth + sheet.spacing)
        y = sheet.margin + row * (sheet.tileheight + sheet.spacing)
        return size, art_of(self._documents, self._image, (x, y, *size))

    def _shapes(self, node: Node) -> list[BaseGeometry]:
        drawn = figure(node, tmx.parse_object(self._owner, node, self._budget))
        return [affine_transform(shape, drawn.transform) for shape in drawn.shapes]


class Palette:
    """The tilesets that one map or template lists."""

    def __init__(self, root: Node, documents: Documents, budget: Budget):
        self._owner = tmx.empty_map()
        self._documents, self._budget = documents, budget
        self.unreadable: dict[tmx.TiledTileset, Unreadable] = {}
        self._by_parsed: dict[tmx.TiledTileset, Tileset] = {}
        listed = [self._open(each) for each in root.all("tileset")]
        self.tilesets = list(self._by_parsed.values())
        # Of tilesets that share a firstgid, Tiled takes the last that has tiles, pytmx the first.
        empty = {tileset.parsed for tileset in self.tilesets if tileset.is_empty}
        listed.sort(key=lambda parsed: parsed not in empty)
        for parsed in reversed(listed):
            self._owner.add_tileset(parsed)

    def look_up(self, gid: int, node: Node, place: str) -> tuple[Tile | Absent, Flips]:
        bare, flips = tmx.split_gid(gid)
        missing = f"{place}gid {bare} is in no tileset"
        try:
            parsed = self._owner.get_tileset_from_gid(self._owner.register_gid(bare))
        except ValueError:
            return Absent(node.error(missing), _ANY_TILE), flips
        if parsed in self.unreadable:
            return Absent(self.unreadable[parsed], _ANY_TILE), flips
        tileset, tile_id = self._by_parsed[parsed], bare - parsed.firstgid
        if tile := tileset.tile(tile_id):
            return tile, flips
        error = node.error(f"{missing}: {quoted(tileset.name)} has no tile {tile_id}")
        # A tile deleted from a collection is gone for the game too. A sheet has no such holes,
        # so there the map expects some other tileset than the one that was read.
        unknown: frozenset[Fact] = frozenset() if tileset.is_collection else _ANY_TILE
        return Absent(error, unknown, tileset.name, tile_id), flips

    def _open(self, reference: Node) -> tmx.TiledTileset:
        firstgid = reference.integer("firstgid", least=1, limit=tmx.MAX_ID)
        node = reference
        try:
            if reference.get("source"):
                node = self._documents.tree(reference.path("source"), "tileset", reference)
        except Unreadable as error:
            stand_in = tmx.parse_tileset(self._owner, reference, firstgid, None)
            self.unreadable[stand_in] = error
            return stand_in
        tileset = Tileset(node, firstgid, self._owner, self._documents, self._budget)
        self._by_parsed[tileset.parsed] = tileset
        return tileset.parsed
