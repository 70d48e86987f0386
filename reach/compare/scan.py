"""Finds where a number stops being safe. Safety is not monotone, so it walks before it bisects."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count

PRECISION = 0.004  # of the bound; a little under the 0.5% that is promised
_NEGLIGIBLE = 1e-3  # of the first gap; no share of a bound at zero is ever small enough


def ladder(start: float, end: float, step: float, whole: bool) -> Iterator[float]:
    """Values after `start` up to `end`, each `step` times on. From zero, `step` is of the way.

    >>> list(ladder(100, 60, 0.2, False)), list(ladder(0, 1, 0.25, False))
    ([83.33, 69.44, 60], [0.25, 0.5, 0.75, 1.0])
    >>> list(ladder(2, 0, 0.05, True))
    [1, 0]
    """
    value, side = start, 1 if end > start else -1
    while side * (end - value) > 0:
        onward = value * (1 + step) ** side if start else value + end * step
        if whole:
            onward = value + side * max(round(abs(onward - value)), 1)
        value = (min if side > 0 else max)(onward if whole else float(f"{onward:.4g}"), end)
        yield value


def find_edge(
    is_safe: Callable[[float], bool], start: float, rungs: Iterable[float], whole: bool
) -> tuple[float, float | None]:
    """The last safe value on the way from `start` along `rungs`, and the unsafe one just past it.

    >>> find_edge(lambda value: value >= 48, 56, ladder(56, 14, 0.05, False), False)
    (48.0, 47.9)
    """
    safe = start
    for unsafe in rungs:
        if not is_safe(unsafe):
            break
        safe = unsafe
    else:
        return safe, None
    floor = 1 if whole else abs(unsafe - safe) * _NEGLIGIBLE
    while abs(unsafe - safe) > max(min(safe, unsafe) * PRECISION, floor):
        middle = (safe + unsafe) // 2 if whole else _roundest_between(safe, unsafe)
        safe, unsafe = (middle, unsafe) if is_safe(middle) else (safe, middle)
    return safe, unsafe


def _roundest_between(one: float, other: float) -> float:
    """A short number near the middle, so that what is printed is exactly what was tried."""
    middle, leeway = (one + other) / 2, abs(one - other) * 0.4
    rounded = (float(f"{middle:.{digits}g}") for digits in count(1))
    return next(value for value in rounded if abs(value - middle) <= leeway)
