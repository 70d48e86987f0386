"""Finds where a number stops being safe. Safety is not monotone, so it steps before it bisects."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import count

PRECISION = 0.004  # as a share of the bound; a little under the 0.5% that is promised
SCAN_FACTOR = 4  # unless a range is given, a scan covers this many times less and more than today
_NEGLIGIBLE = 1e-3  # the least gap, as a share of a step: PRECISION is no use for a bound at zero


def steps(start: float, end: float, step: float, whole: bool) -> Iterator[float]:
    """Values after `start` up to `end`. Of two neighbours, one is `step` larger than the other.

    Steps stop shrinking at a quarter of `start`, so they get to zero. From zero they are equal.

    >>> list(steps(100, 60, 0.2, False)), list(steps(0, 1, 0.25, False))
    ([83.33, 69.44, 60], [0.25, 0.5, 0.75, 1.0])
    >>> list(steps(2, 0, 0.05, True)), list(steps(8, -1, 1, False))
    ([1, 0], [4.0, 2.0, 1.0, 0.0, -1.0])
    """
    value, side = start, 1 if end > start else -1
    shortest = abs(start / SCAN_FACTOR * step / (1 + step) or end * step)
    while side * (end - value) > 0:
        share = step if side * value > 0 else step / (1 + step)
        length = max(abs(value) * share, shortest) if start else shortest
        if whole:
            onward = value + side * max(round(length), 1)
        else:
            onward = float(f"{value + side * length:.4g}")
            onward = onward if abs(onward) > shortest * _NEGLIGIBLE else 0.0
        value = (min if side > 0 else max)(onward, end)
        yield value


class Scan:
    """One direction from today's value. Ask it for a value, try that, and tell it the answer.

    >>> scan = Scan(56, 14, 0.05, False)
    >>> while (value := scan.next_value()) is not None:
    ...     scan.record(value, value >= 48)
    >>> scan.safe, scan.unsafe
    (48.0, 47.9)
    """

    def __init__(self, start: float, end: float, step: float, whole: bool) -> None:
        self.safe = start  # the farthest that was tried with no fault on the way
        self.unsafe: float | None = None  # the nearest that was not safe
        self._ahead = deque(steps(start, end, step, whole))
        self._whole = whole
        self._least_gap = 1.0

    def next_value(self) -> float | None:
        if self.unsafe is None:
            return self._ahead[0] if self._ahead else None
        if not self.trials_left():
            return None
        if self._whole:
            return (self.safe + self.unsafe) // 2
        return _roundest_between(self.safe, self.unsafe)

    def record(self, value: float, is_safe: bool) -> None:
        if self.unsafe is None:
            self._ahead.popleft()
            self._least_gap = 1 if self._whole else abs(value - self.safe) * _NEGLIGIBLE
        if is_safe:
            self.safe = value
        else:
            self.unsafe = value

    def trials_left(self) -> int:
        """An estimate of the trials that are left. It is zero only at the end."""
        if self.unsafe is None:
            return len(self._ahead)
        enough = max(min(abs(self.safe), abs(self.unsafe)) * PRECISION, self._least_gap)
        return max(math.ceil(math.log2(abs(self.unsafe - self.safe) / enough)), 0)


def _roundest_between(one: float, other: float) -> float:
    """A short number near the middle, so that what is printed is exactly what was tried."""
    middle, leeway = (one + other) / 2, abs(one - other) * 0.4
    rounded = (float(f"{middle:.{digits}g}") for digits in count(1))
    return next(value for value in rounded if abs(value - middle) <= leeway)
