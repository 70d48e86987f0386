"""The jump envelope: everywhere that the player's body can be."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from reach.analysis.analyse import Analysis
from reach.analysis.survey import Survey
from reach.results import Bounds
from reach.search.budget import Budget, coarsest
from reach.search.edges import Scripts
from reach.search.seen import X_BITS, cells
from reach.search.spans.span import Spans
from reach.search.sweeps.simple import SimpleSweep
from reach.search.sweeps.sweep import Sweep
from reach.space.faces import NONE
from reach.space.intervals import Floats, union

# The spans that a sweep may take, and how many more for each ledge.
ALLOWANCE, FOR_A_LEDGE = 600_000, 8_000


def envelope(analysis: Analysis, window: Bounds, scale: float) -> NDArray[np.bool_]:
    """The envelope as a raster over a window of the map, with `scale` pixels to a map pixel."""
    left, top, right, bottom = window
    width, height = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    boxes = ((_swept_boxes(analysis) - (left, top, left, top)) * scale).round()
    x0, y0, x1, y1 = boxes.clip(0, (width, height, width, height)).astype(np.int64).T
    corners = np.zeros((height + 1, width + 1), np.int32)
    for rows, columns, change in ((y0, x0, 1), (y0, x1, -1), (y1, x0, -1), (y1, x1, 1)):
        np.add.at(corners, (rows, columns), np.int32(change))
    np.cumsum(corners, axis=0, out=corners)
    return np.cumsum(corners, axis=1, out=corners)[:-1, :-1] > 0


@lru_cache(maxsize=2)
def _swept_boxes(analysis: Analysis) -> Floats:
    return np.concatenate([_swept_from(each) for each in (analysis, *analysis.others)])


def _swept_from(analysis: Analysis) -> Floats:
    survey, body = analysis.survey, analysis.settings.body
    boxes = [np.zeros((0, 4))]
    heights = np.array([form.height or body.height for form in analysis.world.forms])

    def keep(spans: Spans, _: Scripts) -> None:
        spans = spans[(spans.face == NONE) | (spans.y != spans.y_before) | (spans.form > 0)]
        top = (np.minimum(spans.y, spans.y_before) - heights[spans.form]).round()
        bottom = np.maximum(spans.y, spans.y_before).round()
        first, lo, hi = union(cells(top, bottom) >> X_BITS, spans.lo, spans.hi, body.width)
        boxes.append(np.column_stack([lo, top[first], hi, bottom[first]]))

    for sweep in _sweeps(survey) if survey else ():
        sweep.watch = keep
        sweep.finish()
        if not sweep:
            break
    swept = np.concatenate(boxes)
    swept += (-body.width / 2, 0, body.width / 2, 0)
    return swept


def _sweeps(survey: Survey) -> Iterator[Sweep]:
    """Ever cheaper sweeps, to try in turn if a player has so many moves that one is cut short."""
    nodes, physics, ticks = survey.nodes, survey.physics, coarsest(survey.physics)
    sources = nodes.stood_on(survey.reached) & nodes.sources
    for kind, period in ((Sweep, math.ceil(ticks / 2)), (Sweep, ticks), (SimpleSweep, ticks)):
        budget = Budget(ALLOWANCE + FOR_A_LEDGE * len(sources))
        sweep = kind(nodes, physics, period, budget, is_rough=period == ticks > 1)
        sweep.add(sources)
        yield sweep
