"""The grid may give a box in vain, but never leaves one out."""

import numpy as np
import pytest

from reach.space.grid import Grid


def rectangles(rng, count):
    """On whole pixels, so that many only touch. Some are points, and some lie past the frame."""
    left, top = rng.integers(-60, 360, count), rng.integers(-60, 260, count)
    width, height = rng.choice([0, 1, 16, 200], (2, count), p=[0.3, 0.3, 0.3, 0.1])
    return tuple(side.astype(float) for side in (left, top, left + width, top + height))


@pytest.mark.parametrize("count", [0, 1, 40, 2000])
def test_every_box_that_meets_a_query_is_given_once(count):
    rng = np.random.default_rng(count)
    left, top, right, bottom = boxes = rectangles(rng, count)
    layers, asked = rng.integers(3, size=count), rng.integers(3, size=300)
    grid = Grid(boxes, (0, 0, 320, 208), 16, layers, 3)
    lo, y, hi, deep = rectangles(rng, len(asked))
    for end, (query, box) in (
        (y, grid.along(lo, hi, y, asked)),
        (deep, grid.within(lo, hi, y, deep - y, asked)),
    ):
        assert (layers[box] == asked[query]).all()
        assert len(box) <= count * len(asked) / 6
        for at, layer in enumerate(asked):
            meets = (left <= hi[at]) & (right >= lo[at]) & (top <= end[at]) & (bottom >= y[at])
            expected = set(np.flatnonzero(meets & (layers == layer)))
            for given in (box[query == at], grid.near(lo[at], hi[at], y[at], end[at], layer)):
                assert expected <= set(given)
                assert len(given) == len(set(given))
