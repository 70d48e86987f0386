"""Many closed intervals at once. The face builder and the search are both written in these."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def expand(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every number of every range, with the index of its range.

    >>> [part.tolist() for part in expand(np.array([5, 0, 1]), np.array([7, 0, 2]))]
    [[0, 0, 2], [5, 6, 1]]
    """
    counts = stops - starts
    owner = np.arange(len(counts)).repeat(counts)
    return owner, np.arange(len(owner)) + (stops - counts.cumsum())[owner]


def exact_groups(columns: Floats | Ints) -> Ints:
    """A number for each column of a table, equal exactly where the columns are."""
    order = np.lexsort(columns)
    differs = np.ones(len(order), bool)
    differs[1:] = (columns[:, order[1:]] != columns[:, order[:-1]]).any(axis=0)
    groups = np.empty(len(order), np.int64)
    groups[order] = differs.cumsum() - 1
    return groups


def order_of(values: NDArray[Any]) -> Ints:
    """A stable argsort. numpy's default one breaks ties differently on different processors."""
    if len(values) < 1000:
        return values.argsort(kind="stable")
    order = values.argsort()  # far quicker, even with the ties to put right
    return _by_group(firsts(values[order]).cumsum(), order)


def sort_within(group: Ints, values: Floats) -> Ints:
    """The order by group, then value. This is much faster than lexsort."""
    by_value = order_of(values)
    return by_value.take(_by_group(group[by_value], np.arange(len(values))))


def _by_group(group: Ints, index: Ints) -> Ints:
    """The indices, by group and then ascending. Groups fit in 38 bits."""
    keys = group << 25 | index
    keys.sort()
    return keys & (2**25 - 1)


def matches(some: NDArray[Any], others: NDArray[Any]) -> tuple[Ints, Ints]:
    """The pairs of indices at which the two are equal.

    >>> [part.tolist() for part in matches(np.array([7, 5, 3]), np.array([3, 7, 3]))]
    [[0, 2, 2], [1, 0, 2]]
    """
    ascending = others[order := order_of(others)]
    index, at = expand(ascending.searchsorted(some), ascending.searchsorted(some, "right"))
    return index, order[at]


def firsts(group: Floats | Ints) -> Mask:
    """Where each run of equal values begins."""
    first = np.empty(len(group), bool)
    first[:1] = True
    np.not_equal(group[1:], group[:-1], out=first[1:])
    return first


def running_max(group: Ints, values: Floats) -> Floats:
    """The largest value so far within each group. Groups must ascend."""
    pairs = np.empty(len(values), complex)  # numpy orders complex numbers by real part first
    pairs.real, pairs.imag = group, values
    return np.maximum.accumulate(pairs).imag


def run_starts(group: Ints, lo: Floats, hi: Floats, gap: float = 0.0) -> Mask:
    """Where a new run of joined intervals begins, given intervals sorted by group and `lo`."""
    first = firsts(group)
    first[1:] |= lo[1:] > running_max(group, hi)[:-1] + gap
    return first


def union(group: Ints, lo: Floats, hi: Floats, gap: float = 0.0) -> tuple[Ints, Floats, Floats]:
    """Join the intervals of each group that lie within `gap`; also gives each run's first member.

    >>> _, lo, hi = union(np.zeros(3, int), np.array([4.0, 0, 1]), np.array([5.0, 1, 2]))
    >>> lo.tolist(), hi.tolist()
    ([0.0, 4.0], [2.0, 5.0])
    """
    order = sort_within(group, lo)
    starts = run_starts(group[order], lo[order], hi[order], gap).nonzero()[0]
    first = order[starts]
    return first, lo[first], np.maximum.reduceat(hi[order], starts)


def subtract(
    lo: Floats, hi: Floats, owner: Ints, cut_lo: Floats, cut_hi: Floats, slack: float = 0.0
) -> tuple[Ints, Floats, Floats]:
    """What is left of each interval once the open cuts that it owns are gone.

    Two cuts that meet, to within `slack`, leave the point between them.

    >>> one = np.array([0.0]), np.array([9.0])
    >>> _, lo, hi = subtract(*one, np.array([0, 0]), np.array([-1.0, 4]), np.array([4.0, 6]))
    >>> sorted(zip(lo.tolist(), hi.tolist()))
    [(4.0, 4.0), (6.0, 9.0)]
    """
    is_first, covered = firsts(owner), cut_hi
    goes_back = (cut_lo[1:] < cut_lo[:-1]) | (cut_hi[1:] < cut_hi[:-1])
    if np.count_nonzero(goes_back & ~is_first[1:] | (owner[1:] < owner[:-1])):
        order = sort_within(owner, cut_lo)
        owner, cut_lo = owner[order], cut_lo[order]
        is_first, covered = firsts(owner), running_max(owner, cut_hi[order])
    covered, tail, before = np.maximum(covered, lo[owner]), lo.copy(), np.empty(len(owner))
    before[1:] = covered[:-1]
    before[is_first] = lo[owner[is_first]]
    tail[owner] = covered  # the last one stays
    index = np.concatenate([np.arange(len(lo)), owner])
    left = np.concatenate([tail, before])
    right = np.concatenate([hi, np.minimum(hi[owner], cut_lo)])
    kept = (right >= left - slack).nonzero()[0]
    left = left[kept]
    return index[kept], left, np.maximum(left, right[kept])


def best_of(group: Ints, score: Floats) -> Ints:
    """The index of the highest score in each group, in order of group."""
    order = order_of(group)
    score, is_first = score[order], firsts(group[order])
    run = is_first.cumsum() - 1
    best = (score == np.maximum.reduceat(score, is_first.nonzero()[0])[run]).nonzero()[0]
    rows: Ints = order[best[firsts(run[best])]]
    return rows
