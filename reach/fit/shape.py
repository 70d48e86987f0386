"""The shape of a noisy series, judged without any model of the player."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from reach.fit.recording import Floats, Ints

LOOK_BACK = 60  # rows; a corner that shows no sooner is too slight to matter


def convex_pieces(
    ticks: Ints, values: Floats, band: float, longest_gap: int
) -> Iterator[tuple[int, int]]:
    """The first and last row of each piece whose slope never drops. Pieces share their corners.

    A piece grows until a point stands more than `band` above its lower convex hull.

    >>> list(convex_pieces(np.arange(8), np.array([0, 0, -3, -4, -3, 0, 0, 0]), 0.5, 3))
    [(0, 1), (1, 5), (5, 7)]
    """
    t, v = ticks.tolist(), values.tolist()

    def above(left: int, row: int, right: int) -> float:
        share = (t[row] - t[left]) / (t[right] - t[left])
        return float(v[row] - v[left] - share * (v[right] - v[left]))

    hull, row = [0], 1
    while row < len(t):
        if t[row] - t[row - 1] > longest_gap:
            yield hull[0], row - 1
            hull, row = [row], row + 1
            continue
        while len(hull) > 1 and above(hull[-2], hull[-1], row) > 0:
            hull.pop()
        between = range(max(hull[-1] + 1, row - LOOK_BACK), row)
        excess, corner = max(((above(hull[-1], at, row), at) for at in between), default=(0, 0))
        if excess > band:
            yield hull[0], corner
            hull, row = [corner], corner + 1
        else:
            hull.append(row)
            row += 1
    yield hull[0], len(t) - 1


def bend(ticks: Ints, values: Floats) -> float:
    """The farthest that a point lies from the line between the first and the last."""
    if len(ticks) < 3:
        return 0.0
    return float(np.abs(values - np.interp(ticks, ticks[[0, -1]], values[[0, -1]])).max())


def level_rows(values: Floats, band: float) -> int:
    """How many values, from the first on, stay within `band` of it."""
    return int(np.append(np.abs(values - values[0]) > band, True).argmax())


def runs(labels: Ints) -> list[tuple[int, int]]:
    """The start and stop of each run of equal labels.

    >>> runs(np.array([1, 1, 0, 1]))
    [(0, 2), (2, 3), (3, 4)]
    """
    edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    return list(pairwise(edges))
