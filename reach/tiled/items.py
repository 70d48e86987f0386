"""The cells, objects and pictures of each layer, placed in map pixels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import numpy as np

from reach.errors import InputError
from reach.tiled import tmx
from reach.tiled.affine import Flips, chain, frame_bounds, translation
from reach.tiled.cells import Positions, by_gid, read_cells
from reach.tiled.documents import Documents, Instance, Unreadable, instantiate
from reach.tiled.layers import FlatLayer
from reach.tiled.model import Bounds, Collider, Fact, Gap, Item
from reach.tiled.node import MAX_CELLS, MAX_COORDINATE, Budget, Node, quoted
from reach.tiled.properties import Classes
from reach.tiled.shapes import Figure, figure, placement, rectangle
from reach.tiled.tilesets import Absent, Palette, Tile, art_of


class Placer:
    def __init__(self, root: Node, documents: Documents, classes: Classes, budget: Budget):
        self.header = tmx.parse_map(root)
        self.tile_size: tuple[int, int] = (self.header.tilewidth, self.header.tileheight)
        self.infinite = root.flag("infinite")
        self.extents: list[Bounds] = []  # of every cell item and object placed so far
        self.gaps: list[Gap] = []
        self._root, self._documents, self._classes, self._budget = root, documents, classes, budget
        self._cell_corners: Positions = np.empty((0, 2), np.int32)
        self._known_colliders: dict[Tile, tuple[Collider, ...]] = {}
        self._palettes = {root: Palette(root, documents, budget)}

    @property
    def tileset_names(self) -> tuple[str, ...]:
        """The map's tilesets, then those that only its templates list."""
        own, *others = ([t.name for t in palette.tilesets] for palette in self._palettes.values())
        return (*own, *sorted({name for names in others for name in names} - set(own)))

    @property
    def missing(self) -> list[InputError]:
        """Each tile, tileset and template that is not there, whether it is used or not."""
        files = [error for each in self._palettes.values() for error in each.unreadable.values()]
        return list(dict.fromkeys([*files, *(gap.error for gap in self.gaps)]))

    def items(self, flat: FlatLayer) -> list[Item]:
        if flat.layer.kind == "tiles":
            return list(self._cells(flat))
        nodes = flat.node.all("object")
        if flat.node.choice("draworder", ("index", "topdown"), "topdown") == "topdown":
            nodes.sort(key=lambda node: node.number("y"))
        return [item for node in nodes if (item := self._object(flat, node))]

    def backdrop(self, flat: FlatLayer) -> Item | None:
        image = flat.node.first("image")
        art = art_of(self._documents, image)
        if not (image and art and (size := self._documents.image_size(image))):
            return None
        shapes, transform = (rectangle(*size),), translation(*flat.offset)
        return Item(
            flat.layer, "rectangle", size, shapes, transform, np.zeros((1, 2)), "", {}, art=art
        )

    def _cells(self, flat: FlatLayer) -> Iterator[Item]:
        gids, positions = read_cells(flat.node, self.infinite, self._budget)
        if not len(gids):
            return
        self._limit_span(positions, flat.node)
        for gid, cells in by_gid(gids, positions):
            place = f"tile ({cells[0, 0]}, {cells[0, 1]}): "
            tile, flips = self._palettes[self._root].look_up(gid, flat.node, place)
            offsets = np.multiply(cells, self.tile_size, dtype=np.float64) + flat.offset
            if isinstance(tile, Absent):
                cell = Item(
                    flat.layer, "tile", self.tile_size, (), translation(0, 0), offsets, "", {}
                )
                self._leave_out(self._measured(cell, flat.node), tile)
                continue
            box = self.tile_size if tile.tileset.fills_cell else tile.size
            on_cell_floor = translation(0, self.tile_size[1] - box[1])
            item = Item(
                layer=flat.layer,
                kind="tile",
                size=tile.size,
                shapes=tile.shapes,
                transform=chain(tile.fitted(box, flips), on_cell_floor),
                offsets=offsets,
                cls=tile.cls,
                properties=self._classes.properties(tile.cls, "tile", *tile.property_holders),
                tileset=tile.tileset.name,
                tile_id=tile.id,
                colliders=self._colliders(tile),
                art=tile.art,
            )
            yield self._measured(item, flat.node)

    def _object(self, flat: FlatLayer, node: Node) -> Item | None:
        try:
            instance = instantiate(node, self._documents)
            node, (found, flips) = instance.node, self._tile_of(instance)
        except Unreadable as error:
            found = Absent(error, frozenset(get_args(Fact)))
        parsed = tmx.parse_object(self.header, node, self._budget)
        tile = found if isinstance(found, Tile) else None
        drawn = _tile_figure(tile, flips, parsed) if tile else figure(node, parsed)
        cls = parsed.type or (tile.cls if tile else "")
        holders = (*tile.property_holders, node) if tile else (node,)
        item = Item(
            layer=flat.layer,
            kind=drawn.kind,
            size=drawn.size,
            shapes=drawn.shapes,
            transform=chain(drawn.transform, translation(*flat.offset)),
            offsets=np.zeros((1, 2)),
            cls=cls,
            properties=self._classes.properties(cls, "object", *holders),
            name=parsed.name,
            object_id=parsed.id or None,
            is_object=True,
            line=node.line,
            tileset=tile.tileset.name if tile else None,
            tile_id=tile.id if tile else None,
            colliders=self._colliders(tile) if tile else (),
            art=tile.art if tile else None,
            visible=bool(parsed.visible),
            opacity=min(max(parsed.opacity, 0.0), 1.0),
        )
        if isinstance(found, Absent):
            self._leave_out(item, found)
            return None
        return self._measured(item, node)

    def _leave_out(self, item: Item, absent: Absent) -> None:
        stated = {"class": item.cls, "name": item.name}
        unknown = frozenset(fact for fact in absent.unknown if not stated.get(fact))
        item = replace(item, shapes=(), tileset=absent.tileset, tile_id=absent.id)
        self.gaps.append(Gap(item, unknown, absent.error))

    def _tile_of(self, instance: Instance) -> tuple[Tile | Absent | None, Flips]:
        gid = instance.node.integer("gid", 0, least=0, limit=tmx.MAX_ID)
        if not gid:
            return None, (False, False, False)
        home = instance.gid_home or self._root
        if home not in self._palettes:
            self._palettes[home] = Palette(home, self._documents, self._budget)
        place = "" if home is self._root else f"template {quoted(home.file.name)}: "
        return self._palettes[home].look_up(gid, instance.node, place)

    def _colliders(self, tile: Tile) -> tuple[Collider, ...]:
        if tile not in self._known_colliders:
            self._known_colliders[tile] = tuple(
                Collider(
                    labels=tuple(filter(None, (node.cls, node.get("name")))),
                    properties=self._classes.properties(node.cls, "object", node),
                )
                for node in tile.colliders
            )
        return self._known_colliders[tile]

    def _limit_span(self, positions: Positions, node: Node) -> None:
        seen = np.concatenate((self._cell_corners, positions))
        self._cell_corners = np.array([(axis.min(), axis.max()) for axis in seen.T]).T
        columns, rows = (np.ptp(self._cell_corners, axis=0) + 1).tolist()
        if columns * rows > MAX_CELLS:
            raise node.error(
                f"the map's chunks span {columns:,}×{rows:,} tiles, "
                f"more than the limit of {MAX_CELLS:,} cells"
            )

    def _measured(self, item: Item, node: Node) -> Item:
        left, top, right, bottom = frame_bounds(item.size, item.transform)
        extent = left, top, right, bottom
        if not item.is_object:
            xs, ys = item.offsets.T
            extent = left + xs.min(), top + ys.min(), right + xs.max(), bottom + ys.max()
        if max(map(abs, extent)) > MAX_COORDINATE:
            raise node.error(f"it lies beyond the limit of {MAX_COORDINATE:,} px from the origin")
        self.extents.append(extent)
        return item


def _tile_figure(tile: Tile, flips: Flips, parsed: tmx.TiledObject) -> Figure:
    box = parsed.width or tile.size[0], parsed.height or tile.size[1]
    anchor_x, anchor_y = tile.tileset.anchor
    placed = placement(parsed, -anchor_x * box[0], -anchor_y * box[1])
    return Figure("tile", tile.size, tile.shapes, chain(tile.fitted(box, flips), placed))
