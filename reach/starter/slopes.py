"""Finds slopes that are told by tile properties or by art, and the one [[match]] that they need."""

import glob
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import shapely

from reach.config.entries import spell_tiles
from reach.config.mistake import Values
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.model import Point
from reach.level.tile_shapes import art_shapes, floor_heights
from reach.starter.words import says_slope, words_of
from reach.text import count
from reach.tiled.model import Item

MOST_DIRECTIONS = 4  # more values than this are pieces of longer slopes
_SIDES = {"left": "right", "l": "r", "start": "end"}
_PROFILES = {"heightmap", "height", "slope", "profile", "floor"}


def slope_options(cells: Sequence[Item], ground: Sequence[Item]) -> Iterator[tuple[Values, str]]:
    """The keys to add to the match of some of the ground's cells, and the evidence for them."""
    plain = list(cells)
    for floor in sorted({floor for item in plain if (floor := _floor_of(item))}, key=str):
        with suppress(InputError):
            heights = {item: found for item in plain if (found := floor_heights(item, floor))}
            if any(len(set(each)) > 1 for each in heights.values()):
                plain = [item for item in plain if item not in heights]
                yield _by_heights(floor, heights, [item for item in ground if item not in heights])
    drawn = defaultdict(set)
    for item in plain:
        if not item.colliders and is_drawn_as_slope(item):
            drawn[item.tileset].add(item.tile_id or 0)
    told = [item for item in plain if item.tile_id not in drawn.get(item.tileset, ())]
    yield from _by_direction([item for item in told if not item.colliders], ground)
    for tileset, ids in drawn.items():
        keys = {"tileset": glob.escape(tileset or ""), "tiles": spell_tiles(ids), "shape": "art"}
        yield keys, f"{count(len(ids), 'tile')} drawn as slopes; every check now needs the image"


def _floor_of(item: Item) -> str | tuple[str, str] | None:
    names = {tuple(words_of(name)): name for name in item.properties}
    for words, name in names.items():
        other = names.get(tuple(_SIDES.get(word, word) for word in words))
        if other and other != name:
            return f"${name}", f"${other}"
        if _PROFILES.intersection(words) and "," in str(item.properties[name]):
            return f"${name}"
    return None


def _by_heights(
    floor: str | tuple[str, str], heights: dict[Item, list[float]], blocks: Sequence[Item]
) -> tuple[Values, str]:
    size = next(iter(heights)).size[1]
    highest = max(map(max, heights.values()))
    # Heights are fractions, rows of pixels counted from 0, or pixels.
    full = 1 if highest <= 1 else size - 1 if highest == size - 1 else max(size, highest)
    fits = {span: _fit(heights, blocks, span) for span in ((0, full), (full, 0))}
    span = max(fits, key=lambda each: fits[each])
    first = floor if isinstance(floor, str) else floor[0]
    keys: Values = {"property": {first[1:]: "*"}, "floor": floor}
    if span != (0, size):
        keys["floor_range"] = span
    origin = "up from the bottom" if span[1] else "down from the top"
    return keys, f"{spell(floor)} are heights, which meet their neighbours best {origin}"


def _by_direction(cells: Sequence[Item], ground: Sequence[Item]) -> Iterator[tuple[Values, str]]:
    """Match keys for a property such as slope = "left". The neighbours tell which way it means."""
    kinds: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in cells:
        for name, value in item.properties.items():
            if says_slope(name) and not isinstance(value, bool) and value not in ("", 0, "0"):
                kinds[name, str(value)].append(item)
    for (name, value), items in kinds.items() if len(kinds) <= MOST_DIRECTIONS else ():
        size, blocks = items[0].size[1], [item for item in ground if item not in items]
        rising = _fit({item: [0, size] for item in items}, blocks, (0, size))
        falling = _fit({item: [size, 0] for item in items}, blocks, (0, size))
        if rising != falling:
            floor, side = ([0, size], "right") if rising > falling else ([size, 0], "left")
            keys = {"property": {glob.escape(name): glob.escape(value)}, "floor": floor}
            yield keys, f"slopes, which by their neighbours rise to the {side}"


def _fit(heights: dict[Item, list[float]], blocks: Sequence[Item], span: Point) -> float:
    """How well the slopes' ends suit their neighbours: high by a block, low by an empty cell."""
    filled = {(item.layer, x, y) for item in blocks for x, y in item.offsets.tolist()}
    sloped = {(item.layer, x, y) for item in heights for x, y in item.offsets.tolist()}
    fit = 0.0
    for item, values in heights.items():
        ends = (np.array([values[0], values[-1]]) - span[0]) / (span[1] - span[0])
        step = item.size[0] * item.transform[0]
        for x, y in item.offsets.tolist():
            for share, column in zip(ends, (x - step, x + step), strict=True):
                if (beside := (item.layer, column, y)) not in sloped:
                    fit += share if beside in filled else 1 - share
    return fit


def is_drawn_as_slope(item: Item) -> bool:
    try:
        shapes = art_shapes(item)
    except InputError:
        return False
    width, height = item.size
    if len(shapes) != 1 or shapes[0].convex_hull.area > 1.15 * shapes[0].area:
        return False
    left, _, right, _ = shapes[0].bounds
    run, rise = np.abs(np.diff(shapely.get_coordinates(shapes[0]), axis=0)).T
    is_slanted = (run >= 0.7 * width) & (rise >= 0.2 * height)
    return bool(right - left >= 0.9 * width and is_slanted.sum() == 1)
