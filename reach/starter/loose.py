"""Finds the tiles of a layer that are no part of its terrain, by their art and their neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from reach.errors import InputError
from reach.level.tile_shapes import opaque_pixels
from reach.starter.slopes import is_drawn_as_slope
from reach.tiled.model import Item

Tile = tuple[str | None, int | None]  # its tileset and id
Kinds = list[set[Tile]]
Cells = Sequence[Item]  # those of one layer of one map

APART = 0.6  # least share of a loose tile's cells in no row; not 1, as ladders cross floors


def tile_of(item: Item) -> Tile:
    return item.tileset, item.tile_id


def loose_tiles(
    layers: Sequence[Cells], tile_sizes: Sequence[tuple[int, int]]
) -> tuple[Kinds, Kinds]:
    """The tiles that lie in no row of terrain, and those that lie only on top of it, as lava does.

    Tiles that are always found together, as a door's halves, are one kind.
    """
    cells: Counter[Tile] = Counter()
    touching: Counter[tuple[Tile, Tile]] = Counter()
    flanked: Counter[Tile] = Counter()
    covers: dict[Tile, set[Tile]] = defaultdict(set)
    samples = {tile_of(item): item for layer in layers for item in layer}
    sprites = {tile for tile, item in samples.items() if is_sprite(item)}
    for layer, size in zip(layers, tile_sizes, strict=True):
        for tile, (left, right, above, below), times in _surroundings(layer, size):
            cells[tile] += times
            flanked[tile] += times * any(each and each not in sprites for each in (left, right))
            covers[tile] |= {above} if above and above != tile else set()
            for other in {left, right, above, below} - {tile}:
                if other and other[0] == tile[0]:
                    touching[tile, other] += times
    loose = [
        tile for tile in cells if tile in sprites or flanked[tile] <= (1 - APART) * cells[tile]
    ]
    sets = {tile: {tile} for tile in loose}
    for (tile, other), times in touching.items():
        if times == cells[tile] and tile in sets and other in sets:
            joined = sets[tile] | sets[other]
            sets.update(dict.fromkeys(joined, joined))
    surfaces = [{tile} for tile in cells if covers[tile] <= sets.keys() and tile not in sets]
    return list({id(each): each for each in sets.values()}.values()), surfaces


def is_sprite(item: Item) -> bool | None:
    """Whether the art has no level top, full side or slope, unlike terrain. None without art."""
    try:
        opaque = opaque_pixels(item)
    except InputError:
        return None
    rows = opaque[opaque.any(axis=1)].mean(axis=1)
    has_top = not len(rows) or rows[: len(opaque) // 8 + 1].max() >= 0.8
    has_side = opaque[:, [0, -1]].mean(axis=0).max() >= 0.5
    return not (has_top or has_side or is_drawn_as_slope(item))


def _surroundings(
    layer: Cells, size: tuple[int, int]
) -> Iterator[tuple[Tile, list[Tile | None], int]]:
    """Each tile with what is left of it, right, above and below, and how often that is so."""
    columns, rows = np.rint(np.vstack([item.offsets for item in layer]) / size).T
    places = columns + 1j * rows
    owners = np.repeat(np.arange(len(layer)), [len(item.offsets) for item in layer])
    order = np.argsort(places, kind="stable")
    found = [owners]
    for step in (-1, 1, -1j, 1j):
        at = order[np.searchsorted(places, places + step, sorter=order) % len(places)]
        found.append(np.where(places[at] == places + step, owners[at], -1))
    patterns, counts = np.unique(np.column_stack(found), axis=0, return_counts=True)
    for (own, *around), times in zip(patterns.tolist(), counts.tolist(), strict=True):
        yield tile_of(layer[own]), [tile_of(layer[n]) if n >= 0 else None for n in around], times
