"""Some rows of a recording, and the curve of a player's that lies nearest to them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from reach.fit.recording import Floats, Ints

# Given a curve's name and a number of ticks, its positions (from 0) on at least that many ticks.
Curves = Callable[[Any, int], Floats]

MOST_TICKS = 600  # of one stretch
LEAST_NOISE = 0.02  # pixels; a smaller difference decides nothing
# Scores are twice a negative log-likelihood. A further number or event must gain this much.
SIGNIFICANT = 16.0


@dataclass(frozen=True, eq=False)
class Stretch:
    rows: slice
    ticks: Ints
    values: Floats
    starts: range  # the ticks on which the curve may begin; until then it stays at 0
    names: Sequence[Any]  # of the curves that it may follow

    @cached_property
    def ages(self) -> Ints:
        """The ticks since the curve began, for each start and row."""
        ages: Ints = np.maximum(self.ticks - np.array(self.starts)[:, None], 0)
        return ages

    @cached_property
    def length(self) -> int:
        """How many ticks of a curve are needed, whichever start is taken."""
        return int(self.ages[0, -1]) + 1

    @cached_property
    def any_line(self) -> Floats:
        """Orthonormal columns that span the straight lines."""
        basis: Floats = np.linalg.qr(np.vander(self.ticks - self.ticks[0], 2).astype(float)).Q
        return basis

    def nearest(self, curves: Curves, free: Floats | None = None) -> "Match":
        """The curve and start that fit best, up to an offset or the orthonormal columns `free`."""
        table = np.array([curves(name, self.length)[: self.length] for name in self.names])
        errors = _without(self.values - table[:, self.ages], free)
        name, start = divmod(int(np.square(errors).sum(axis=2).argmin()), len(self.starts))
        return Match(self, self.names[name], start, free, errors[name, start])


class Match(NamedTuple):
    stretch: Stretch
    name: Any
    start: int  # an index into the stretch's starts
    free: Floats | None
    errors: Floats

    @property
    def ages(self) -> Ints:
        ages: Ints = self.stretch.ages[self.start]
        return ages

    def errors_under(self, curves: Curves) -> Floats:
        curve = curves(self.name, self.stretch.length)
        return _without(self.stretch.values - curve[self.ages], self.free)


def _without(errors: Floats, free: Floats | None) -> Floats:
    if free is not None:
        return errors - errors @ free @ free.T
    mean: Floats = errors.sum(axis=-1, keepdims=True) / errors.shape[-1]
    return errors - mean


def rms(errors: Floats) -> float:
    return math.sqrt(errors @ errors / len(errors))


def score(errors: Floats, noise: float, cap: float = math.inf) -> float:
    """A stretch's score per row; lower is better. Each has its own variance, to discount strays.

    Errors past `cap` all count alike.
    """
    return math.log(min(rms(errors), cap) ** 2 + max(noise / 2, LEAST_NOISE) ** 2)
