"""Joins tile cells that share a side, so that a door of two tiles is one goal."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.config.schema import Match
from reach.level.geometry import Shapes, copies, footprint, item_shapes, simple_parts
from reach.level.model import Bounds
from reach.tiled.model import Item


def clusters(items: Sequence[Item], match: Match) -> Iterator[tuple[Item, Bounds, Shapes]]:
    """For each cluster, in reading order: one of its tiles, its bounds as drawn, and its shapes."""
    cells = [np.add(footprint(item), np.tile(item.offsets, 2)) for item in items]
    areas = list(shapely.get_parts(shapely.union_all(_rows(np.vstack(cells)))))
    tree = shapely.STRtree(areas)
    samples: dict[int, Item] = {}
    pieces: dict[int, list[NDArray[np.object_]]] = {}
    for item, boxes in zip(items, cells, strict=True):
        centres = shapely.points((boxes[:, :2] + boxes[:, 2:]) / 2)
        cell_at, area_at = tree.query(centres, predicate="intersects")
        shapes = item_shapes(item, match)
        order = np.argsort(area_at, kind="stable")
        found, starts = np.unique(area_at[order], return_index=True)
        for area, own in zip(found, np.split(cell_at[order], starts[1:]), strict=True):
            samples.setdefault(area, item)
            pieces.setdefault(area, []).extend(_spread(s, item.offsets[own]) for s in shapes)
    for area in sorted(samples, key=lambda area: areas[area].bounds[1::-1]):
        joined = shapely.union_all([shape for batch in pieces[area] for shape in batch])
        yield samples[area], areas[area].bounds, simple_parts([joined.simplify(0)])


def _spread(shape: BaseGeometry, offsets: NDArray[np.float64]) -> NDArray[np.object_]:
    if shapely.area(shape) and shapely.equals(shape, shapely.envelope(shape)):
        return _rows(shapely.bounds(shape) + np.tile(offsets, 2))
    return copies(shape, offsets)


def _rows(boxes: NDArray[np.float64]) -> NDArray[np.object_]:
    """Rectangles, with each run of neighbours made one: a union of single cells is slow."""
    # Cells at fractional offsets would otherwise miss each other by a rounding error.
    boxes = boxes.round(9)
    left, top, right, bottom = boxes[np.lexsort((boxes[:, 0], boxes[:, 3], boxes[:, 1]))].T
    continues = (top[1:] == top[:-1]) & (bottom[1:] == bottom[:-1]) & (left[1:] == right[:-1])
    first, last = np.append(True, ~continues), np.append(~continues, True)
    return np.asarray(shapely.box(left[first], top[first], right[last], bottom[last]))
