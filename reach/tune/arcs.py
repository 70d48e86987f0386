"""A jump on flat ground as a curve: to draw, to compare with another, and to drag."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct, structs

from reach.config.arcs import FALL
from reach.config.numeric import numeric_key
from reach.config.schema import Settings
from reach.motion.figures import heights
from reach.motion.physics import Physics, derive_physics
from reach.results import Point
from reach.space.intervals import Floats
from reach.tune.draft import TERMS, Draft
from reach.units import EPSILON

Handle = Literal["apex", "landing"]

MOST_POINTS = 240
SAMPLES = 48  # moments at which two curves are compared
LEAST_TIME, LEAST_HEIGHT = 0.03, 1.0  # the seconds and pixels to which a drag can shrink a jump


class Drawn(Struct, frozen=True):
    """A jump as the page draws it, in pixels from the take-off, with y running up."""

    full: list[Point]
    tap: list[Point]
    apex: Point
    seconds: float


@dataclass(frozen=True, eq=False)
class Curve:
    """A jump from take-off to landing. A recorded one may end above the ground."""

    times: Floats
    xs: Floats
    heights: Floats

    @classmethod
    def of(cls, rows: Iterable[tuple[float, float, float]]) -> "Curve":
        """A curve from rows of time, x and height, cut off where it meets the ground."""
        kept = [np.zeros(3)]
        for row in map(np.array, islice(rows, 1, None)):
            if row[2] <= 0:
                kept.append(kept[-1] + (row - kept[-1]) * kept[-1][2] / (kept[-1][2] - row[2] or 1))
                break
            kept.append(row)
        return cls(*np.transpose(kept))

    @classmethod
    def flown(cls, physics: Physics, release_tick: int | None) -> "Curve":
        ticks = enumerate(chain([0.0], heights(physics, release_tick)))
        dt, speed = physics.dt, physics.air.speed
        return cls.of((tick * dt, tick * dt * speed, height) for tick, height in ticks)

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

    @property
    def speed(self) -> float:
        return float(self.xs[-1]) / (self.seconds or 1)

    @property
    def apex(self) -> tuple[float, float]:
        """The apex's time, which may lie between two ticks, and its height."""
        top = int(self.heights.argmax())
        time, peak = float(self.times[top]), float(self.heights[top])
        if not 0 < top < len(self.times) - 1:
            return time, peak
        before, after = self.heights[top - 1], self.heights[top + 1]
        lean = (after - before) / (2 * (2 * peak - before - after))
        return float(time + lean * (time - self.times[top - 1])), peak

    def at(self, times: Floats) -> Floats:
        return np.column_stack([np.interp(times, self.times, v) for v in (self.xs, self.heights)])

    def rows(self) -> list[tuple[float, float, float]]:
        """Rows of time, x and height, thinned to about MOST_POINTS for drawing."""
        every = math.ceil(len(self.times) / MOST_POINTS)
        times = np.append(self.times[:-1:every], self.seconds)
        return [(t, x, y) for t, x, y in np.column_stack([times, self.at(times)]).round(4).tolist()]

    def apart(self, target: "Curve") -> float:
        """The mean distance between two players who jump together."""
        is_whole = target.heights[-1] <= EPSILON
        times = np.linspace(0, max(self.seconds * is_whole, target.seconds), SAMPLES)
        across, up = (self.at(times) - target.at(times)).T
        # A target that jumps on the spot is compared by height alone.
        return float(np.hypot(across * bool(target.speed), up).mean())


@lru_cache(maxsize=16)
def curves(settings: Settings) -> tuple[Curve, Curve]:
    """The curves of a jump with the button held, and with it tapped."""
    physics = derive_physics(settings)
    return Curve.flown(physics, None), Curve.flown(physics, 0)


def drawn(full: Curve, tap: Curve | None = None) -> Drawn:
    time, height = full.apex
    held, tapped = ([row[1:] for row in each.rows()] if each else [] for each in (full, tap))
    return Drawn(held, tapped, (time * full.speed, height), full.seconds)


def symmetric(settings: Settings) -> Settings:
    """The same jump, falling under the gravity with which it rose."""
    return structs.replace(settings, jump=structs.replace(settings.jump, **dict.fromkeys(FALL)))


def dragged(draft: Draft, level: Path, handle: Handle, to: Point) -> Draft:
    """The draft with the apex or the landing dragged to a point.

    A simulated jump strays from its formula, so the numbers are corrected a few times over.
    """
    keys = height, up, down = [numeric_key(f"jump.{term}") for term in TERMS]
    values = {key: draft.number(key, level) or 0.0 for key in keys}
    moved = draft
    for _ in range(3):
        full, _ = curves(moved.settings(level))
        time, (apex_time, apex_height) = to[0] / (full.speed or 1), full.apex
        errors = {down: time - full.seconds}
        if handle == "apex":
            errors = {height: to[1] - apex_height, up: time - apex_time}
        moved = draft
        for key, error in errors.items():
            least, digits = (LEAST_HEIGHT, 0) if key == height else (LEAST_TIME, 3)
            values[key] = max(round(values[key] + error, digits), least)
            moved = moved.moved(key, values[key], level)
    return moved
