"""The jump envelope: everywhere that the player's body can be."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from reach.analysis.analyse import Analysis
from reach.results import Bounds
from reach.space.intervals import Floats, Ints, fingerprint, union
from reach.sweep.resolution import richness
from reach.sweep.spans import DEAD, Spans


def envelope(analysis: Analysis, window: Bounds, scale: float) -> NDArray[np.bool_]:
    """A raster of a window of the map, at `scale` of its pixels to each of the map's."""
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
    survey, body = analysis.survey, analysis.settings.body
    boxes = [np.zeros((0, 4))]

    def keep(spans: Spans, _: Ints) -> None:
        spans = spans[(spans.at != DEAD) & ((spans.at < 0) | (spans.y != spans.y_before))]
        top = np.minimum(spans.y, spans.y_before).round()
        bottom = np.maximum(spans.y, spans.y_before).round()
        first, lo, hi = union(fingerprint(np.stack([top, bottom])), spans.lo, spans.hi, body.width)
        boxes.append(np.column_stack([lo, top[first], hi, bottom[first]]))

    if analysis.result.status != "inconclusive":
        glance, timing = survey.ladder.glance, survey.ladder.timing
        resolution = replace(glance, chain=math.inf, drop=math.inf, spacing=3 * timing.spacing)
        resolution = replace(
            resolution, height=survey.physics.jump.height / 4, slack=glance.slack / 2
        )
        sweep = replace(survey.sweep, resolution=resolution, pooled=True, watch=keep)
        sources = np.array(sorted(survey.reached.intersection(survey.places.sources)), np.int64)
        on_ledge = sources < survey.nodes.ledges
        sweep.edges_from(sources[on_ledge])
        # From a single point, a stick that seldom changes would draw rays, not a region.
        nimble = replace(resolution, steer=2, speed=glance.speed / 4, slack=body.width / 2, chain=0)
        replace(sweep, resolution=nimble).edges_from(sources[~on_ledge])
        if richness(survey.physics):
            sweep.edges_from(sources[~on_ledge])
    swept = np.concatenate(boxes)
    swept += (-body.width / 2, -body.height, body.width / 2, 0)
    return swept
