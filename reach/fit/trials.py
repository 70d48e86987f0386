"""Tries settings of the jump against some flights, and improves their numbers.

Two steps take turns: each flight picks its take-off, its release and whether it met a ceiling; then
least squares moves the numbers.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares

from reach.fit.curves import FoundCurves
from reach.fit.flights import Flight, Jumped
from reach.fit.keys import (
    CUT,
    FALL,
    GRAVITY,
    MIN_HEIGHT,
    NUMBERS,
    RELEASE_SPEED,
    RELEASES,
    SPEED,
    TERMINAL,
    Found,
)
from reach.fit.recording import Floats
from reach.fit.replay import Replay, replay_flight
from reach.fit.stretch import LEAST_NOISE, SIGNIFICANT, rms

TIE = 6.0  # a difference in score that decides nothing


@dataclass(frozen=True)
class Trial:
    found: Found
    replays: list[Replay]
    score: float


def best_of(trials: Iterable[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.score)


@dataclass(frozen=True)
class Fitter:
    """Fits settings to flights. A loose fitter forgives a wrong speed after the apex.

    The tick on which the gravities change over moves in steps, which least squares cannot take. So
    a loose fit comes near, and a tight one tries both sides of the step.
    """

    flights: list[Flight]  # the longest first, so that each curve is flown once
    noise: float
    keys: Collection[str] = NUMBERS  # the keys whose numbers may change
    is_loose: bool = False
    cap: float = math.inf  # of a flight's error; past it, the flight is taken to be a stray

    @property
    def loose(self) -> "Fitter":
        return replace(self, is_loose=True)

    def tried(self, found: Found) -> Trial:
        """Score these settings. Each key adds a penalty, so one that is not needed loses."""
        found = _within_bounds(found)
        curves = FoundCurves(found)
        replays = [replay_flight(f, curves, self.noise, self.is_loose) for f in self.flights]
        total = sum(replay.score(self.noise, self.cap) for replay in replays)
        return Trial(found, replays, total + SIGNIFICANT * len(found))

    def refined(self, *starts: Found) -> Trial:
        """Improve the best of these starting settings by least squares, until little is gained."""
        trial = best_of(map(self.tried, starts))
        for _ in range(5):
            before, trial = trial, best_of([trial, self.tried(self._solved(trial))])
            if trial.score > before.score - TIE:
                break
        return trial

    def settled(self, found: Found) -> Trial:
        """Refine the settings, with nudges that move a change of gravity to another tick."""
        trial = self.refined(found, *self._nudges(found))
        for _ in range(2):
            nudged = best_of([trial, *map(self.tried, self._nudges(trial.found))])
            if nudged.score > trial.score - TIE:
                break
            trial = self.refined(nudged.found)
        return trial

    def retimed(self, trial: Trial) -> Trial:
        """Try earlier and later releases, as a strong, late one looks like a weak, early one."""
        for ticks in (-1, 1):
            for _ in range(8):
                replays = [_released_later(replay, ticks) for replay in trial.replays]
                moved = self.tried(self._solved(replace(trial, replays=replays)))
                if moved.score > trial.score - 1:
                    break
                trial = moved
        return trial

    def _nudges(self, found: Found) -> Iterator[Found]:
        for key in (key for key in (GRAVITY, *RELEASES) if key in found and key in self.keys):
            for share in (1e-4, 4e-3, 1.5e-2):
                yield from (found | {key: found[key] * (1 + side * share)} for side in (-1, 1))

    def _solved(self, trial: Trial) -> Found:
        """The numbers that fit best, if each flight keeps its take-off, release and ceiling."""
        keys = [key for key in self.keys if key in trial.found]
        if not keys:
            return trial.found
        start = np.array([trial.found[key] for key in keys])
        may_be_zero = {CUT: 1, RELEASE_SPEED: trial.found[SPEED]}
        units = np.array([may_be_zero.get(key, trial.found[key]) for key in keys])
        spreads = np.array([rms(replay.errors) for replay in trial.replays])
        weights = 1 / np.hypot(spreads, max(np.quantile(spreads, 0.3), LEAST_NOISE))
        weights[spreads > self.cap] /= 100

        def found(steps: Floats) -> Found:
            values = (start + steps * units).tolist()
            return _within_bounds(trial.found | dict(zip(keys, values, strict=True)))

        def errors(steps: Floats) -> Floats:
            curves = FoundCurves(found(steps))
            weighted = zip(trial.replays, weights, strict=True)
            return np.concatenate(
                [
                    match.errors_under(curves) * w
                    for replay, w in weighted
                    for match in replay.matches
                ]
            )

        return found(least_squares(errors, np.zeros(len(keys)), ftol=1e-2, max_nfev=6).x)


def _released_later(replay: Replay, ticks: int) -> Replay:
    first, *rest = replay.matches
    if replay.release is None:
        return replay
    later = first._replace(name=Jumped(max(replay.release + ticks, 0)))
    return replace(replay, matches=(later, *rest))


def height_of(found: Found) -> float:
    return float(found[SPEED] ** 2 / (2 * found[GRAVITY]))


def _within_bounds(found: Found) -> Found:
    found = found | {key: min(max(found[key], 1.0), 1e6) for key in (SPEED, GRAVITY)}
    height = min(height_of(found), 1e6)
    bounds = {
        FALL: (1.0, 1e9),
        CUT: (0.0, 1.0),
        RELEASE_SPEED: (0.0, 1e6),
        MIN_HEIGHT: (height / 100, height),
        TERMINAL: (1.0, 1e6),
    }
    return found | {k: min(max(found[k], lo), hi) for k, (lo, hi) in bounds.items() if k in found}
