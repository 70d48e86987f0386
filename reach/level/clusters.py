"""Joins tile cells that share a side, so that a door of two tiles is one goal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.config.roles import Match
from reach.level.geometry import Shapes, copies, footprint, item_shapes, simple_parts
from reach.level.model import Bounds
from reach.tiled.model import Item

Floats = NDArray[np.float64]


def clusters(items: Sequence[Item], match: Match) -> Iterator[tuple[Item, Bounds, Shapes]]:
    """For each cluster, in reading order: one of its tiles, its bounds as drawn, and its shapes."""
    runs, run_of_cell = _runs([(footprint(item), item.offsets) for item in items])
    areas = list(shapely.get_parts(shapely.union_all(runs)))
    centres = shapely.STRtree(shapely.centroid(runs))
    area_at, run_at = centres.query(areas, predicate="intersects")
    area_of_run = np.zeros(len(runs), np.intp)
    area_of_run[run_at] = area_at
    ends = np.cumsum([len(item.offsets) for item in items])

    samples: dict[int, Item] = {}
    pieces: dict[int, list[tuple[BaseGeometry, Floats]]] = defaultdict(list)
    for item, labels in zip(items, np.split(area_of_run[run_of_cell], ends[:-1]), strict=True):
        shapes = item_shapes(item, match)
        order = np.argsort(labels, kind="stable")
        found, starts = np.unique(labels[order], return_index=True)
        for area, offsets in zip(found, np.split(item.offsets[order], starts[1:]), strict=True):
            samples.setdefault(area, item)
            pieces[area] += [(shape, offsets) for shape in shapes]
    for area in sorted(samples, key=lambda area: areas[area].bounds[1::-1]):
        yield samples[area], areas[area].bounds, _joined(pieces[area])


def _joined(pieces: Sequence[tuple[BaseGeometry, Floats]]) -> Shapes:
    boxes: list[tuple[Bounds, Floats]] = []
    shapes: list[BaseGeometry] = []
    for shape, offsets in pieces:
        if shape.area and shape.equals(shape.envelope):
            boxes.append((shape.bounds, offsets))
        else:
            shapes.extend(copies(shape, offsets))
    if boxes:
        shapes.extend(_runs(boxes)[0])
    return simple_parts([shapely.union_all(shapes).simplify(0)])


def _runs(boxes: Sequence[tuple[Bounds, Floats]]) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """Each row of adjoining copies as one rectangle, and the rectangle that holds each copy.

    A union of single cells would be slow.
    """
    cells = np.vstack([np.add(box, np.tile(offsets, 2)) for box, offsets in boxes])
    # Cells at fractional offsets would otherwise miss each other by a rounding error.
    cells = cells.round(9)
    order = np.lexsort((cells[:, 0], cells[:, 3], cells[:, 1]))
    left, top, right, bottom = cells[order].T
    continues = (top[1:] == top[:-1]) & (bottom[1:] == bottom[:-1]) & (left[1:] == right[:-1])
    first, last = np.append(True, ~continues), np.append(~continues, True)
    run_of_cell = np.empty_like(order)
    run_of_cell[order] = np.cumsum(first) - 1
    return np.asarray(shapely.box(left[first], top[first], right[last], bottom[last])), run_of_cell
