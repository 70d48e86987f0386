"""Sorts a map's tiles and objects into groups, each of which one [[match]] can select."""

import glob
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.config.entries import spell_tiles
from reach.config.mistake import Values
from reach.config.roles import Match
from reach.config.toml import spell
from reach.level.clusters import clusters
from reach.level.geometry import Shapes, footprint, item_shapes
from reach.level.model import Bounds
from reach.level.roles import Assigned
from reach.starter.words import (
    Hint,
    hint_of_name,
    hint_of_property,
    names_a_kind,
    says_collision,
)
from reach.tiled.model import Item, Layer, Map

_AS_DRAWN, _HOLLOW = Match(role="solid"), Match(role="solid", shape="outline")
# The ranks of tags. An item takes the first that it has, so the matches must be in this order too.
ROLE_NAME, ROLE_PROPERTY, SOLID_PROPERTY, SOLID_NAME, LABEL = range(5)
PICTURE, PROP, FILLER, SHAPED, TILE, REST = range(5, 11)


class Tag(NamedTuple):
    """What sets a group apart within its layer."""

    rank: int
    selector: str = ""
    value: str | bool | tuple[int, ...] = ""
    key: str = ""  # the property's name, or the tileset of a tile

    @property
    def selectors(self) -> Values:
        if self.selector == "property":
            return {"property": {self.key: self.value}}
        if isinstance(self.value, tuple):
            return {"tileset": self.key, "tiles": spell_tiles(self.value)}
        return {self.selector: self.value} if self.selector else {}


def tag_of_tiles(rank: int, items: Sequence[Item]) -> Tag:
    """The tag that selects these items by tile id. They must share a tileset."""
    ids = tuple(sorted({item.tile_id or 0 for item in items}))
    return Tag(rank, "tiles", ids, glob.escape(items[0].tileset or ""))


Key = tuple[str, Tag]  # a layer's name without case, and a tag: the same group in every map


@dataclass(eq=False)
class Group:
    key: Key
    hint: Hint | None
    said: str  # the words that gave the hint
    items: list[Item] = field(default_factory=list)
    rooms: Sequence[Item] = ()  # those of its items that are drawn around the level

    @property
    def layer(self) -> Layer:
        return self.items[0].layer

    @property
    def tag(self) -> Tag:
        return self.key[1]

    @property
    def is_cells(self) -> bool:
        return not self.items[0].is_object

    @property
    def is_unseen(self) -> bool:
        """Whether it is for collisions, not for show: hidden, plain shapes, or named for them."""
        is_hidden = not self.layer.visible or self.layer.opacity == 0
        return is_hidden or self.items[0].kind != "tile" or says_collision(self.layer.name)

    @cached_property
    def _pieces(self) -> list[tuple[Bounds, Shapes]]:
        filled = [item for item in self.items if item not in self.rooms]
        return pieces(filled, _AS_DRAWN) + pieces(self.rooms, _HOLLOW)

    @cached_property
    def boxes(self) -> NDArray[np.float64]:
        return np.array([bounds for bounds, _ in self._pieces], float).reshape(-1, 4)

    @cached_property
    def area(self) -> BaseGeometry:
        return shapely.union_all([shape for _, shapes in self._pieces for shape in shapes])


def pieces(items: Sequence[Item], match: Match) -> list[tuple[Bounds, Shapes]]:
    """The bounds and shapes of each object, and of each cluster of cells."""
    cells = [item for item in items if not item.is_object]
    joined = [piece[1:] for piece in clusters(cells, match)] if cells else []
    return joined + [
        (footprint(item), item_shapes(item, match)) for item in items if item.is_object
    ]


def pieces_of(level: Sequence[Assigned], *roles: str) -> Iterator[tuple[Bounds, Shapes]]:
    for match in dict.fromkeys(each.match for each in level if each.match and each.role in roles):
        yield from pieces([each.item for each in level if each.match is match], match)


def area_of(level: Sequence[Assigned], *roles: str) -> BaseGeometry:
    return shapely.union_all([shape for _, shapes in pieces_of(level, *roles) for shape in shapes])


def groups_of(tiled_map: Map) -> list[Group]:
    items = [item for item in tiled_map.items if item.kind != "text"]
    fillers = set(_fillers(tiled_map))
    groups: dict[Key, Group] = {}
    for item in items:
        layer_hint, layer_said = _layer_hint(item.layer)
        # Labels that say nothing still tell objects apart, where their layer says little either.
        by_label = item.is_object and layer_hint in (None, "ignore", "enemy", "trigger", "spawn")
        tag, hint, said = _tagged(item, by_label, item in fillers)
        if hint is None and layer_hint is None and tag.rank > LABEL:
            tag, hint, said = _by_picture(item) or (tag, hint, said)
        # A star in the sky is no pickup, and a saw on a track is no fixed hazard.
        is_scenery = layer_hint == "ignore" and item.kind == "tile" and tag.rank != SOLID_PROPERTY
        if hint is None or ((is_scenery or layer_hint == "mover") and hint != "spawn"):
            hint, said = layer_hint, layer_said
        key = item.layer.name.casefold(), tag
        groups.setdefault(key, Group(key, hint, said)).items.append(item)
    return list(groups.values())


def _tagged(item: Item, by_label: bool, is_filler: bool) -> tuple[Tag, Hint | None, str]:
    clues = []
    for selector, label in (("class", item.cls), ("name", item.name)):
        if label:
            hint = hint_of_name(label)
            rank = LABEL if hint is None else SOLID_NAME if hint == "solid" else ROLE_NAME
            # Numbered things, as coin1 and coin2, are of one kind.
            pattern = re.sub(r"(?<=\D)[0-9]+$", "[0-9]*", glob.escape(label.strip()))
            clues.append((Tag(rank, selector, pattern), hint, f"the {selector} {spell(label)}"))
    for name, value in item.properties.items():
        text = str(value)
        hint = hint_of_property(name, text)
        if hint or (names_a_kind(name) and isinstance(value, str) and value):
            rank = LABEL if hint is None else SOLID_PROPERTY if hint == "solid" else ROLE_PROPERTY
            wanted = text.casefold() == "true" or glob.escape(text)
            tag = Tag(rank, "property", wanted, glob.escape(name))
            clues.append((tag, hint, f"the property {spell({name: value})[2:-2]}"))
    if is_filler:
        clues.append((tag_of_tiles(FILLER, [item]), None, ""))
    if item.colliders:
        clues.append((Tag(SHAPED, "collider", "*"), None, ""))
    if item.kind == "tile":
        clues.append((Tag(TILE, "tileset", "*"), None, ""))
    clues = [clue for clue in clues if by_label or clue[0].rank != LABEL]
    return min([*clues, (Tag(REST), None, "")], key=lambda clue: clue[0].rank)


def _by_picture(item: Item) -> tuple[Tag, Hint, str] | None:
    """A tag and hint from a tile's own image file. Not for ground or goals, as scenery has walls
    and flags too.
    """
    if item.art is None or item.art.crop or item.tile_id is None:
        return None
    hint = hint_of_name(item.art.image.stem)
    if hint not in ("spawn", "pickup", "hazard", "ladder", "enemy"):
        return None
    return tag_of_tiles(PICTURE, [item]), hint, f"the image {spell(item.art.image.name)}"


def _layer_hint(layer: Layer) -> tuple[Hint | None, str]:
    for name, value in layer.properties.items():
        if hint := hint_of_property(name, str(value)):
            return hint, f"the layer's property {spell(name)}"
    for name in (layer.cls, layer.name, *reversed(layer.groups)):
        if hint := hint_of_name(name):
            return hint, f"the name {spell(name)}"
    return None, ""


def _fillers(tiled_map: Map) -> Iterator[Item]:
    """The commonest tile of each layer that is nearly full, as it may stand for the air."""
    left, top, right, bottom = tiled_map.bounds
    cells = (right - left) * (bottom - top) / np.prod(tiled_map.tile_size)
    by_layer: dict[Layer, Counter[Item]] = defaultdict(Counter)
    for item in tiled_map.items:
        if not item.is_object:
            by_layer[item.layer][item] = len(item.offsets)
    for counts in by_layer.values():
        if counts.total() >= 0.9 * cells and len(counts) > 1:
            yield counts.most_common(1)[0][0]
