"""A recording in reach's units: pixels with y down, at whole ticks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reach.errors import InputError
from reach.fit.columns import read_columns
from reach.text import number

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

USUAL_TICK_RATE = 60.0
LEAST_BAND = 0.3  # pixels by which engines let a resting body shake
COARSEST_PIXEL = 4.0
FASTEST = 50_000
ONCE_A_TICK = "record once in each physics tick"


@dataclass(frozen=True)
class Recording:
    file: Path | str
    lines: Ints
    ticks: Ints
    x: Floats
    y: Floats
    move: Floats | None
    jump: Flags | None
    on_floor: Flags | None
    tick_rate: float
    noise: float  # the standard deviation of a position
    notes: tuple[str, ...]

    @property
    def band(self) -> float:
        """How far apart noise alone can put two readings of one position."""
        return max(self.noise * 12**0.5 * 1.01, LEAST_BAND)

    def span(self, seconds: float) -> int:
        """A duration in ticks, but at least the three that it takes to show a curve."""
        return max(round(seconds * self.tick_rate), 3)

    def row_at(self, tick: float) -> int:
        """The first row at or after a tick."""
        return int(self.ticks.searchsorted(round(tick)))


def parse_recording(
    content: bytes,
    file: Path | str,
    y_up: bool = False,
    scale: float = 1.0,
    tick_rate: float | None = None,
) -> Recording:
    """Parse a CSV. `scale` is pixels per unit; `tick_rate` counts only without a time column."""
    written, lines = read_columns(content, file)
    clock = "tick" if "tick" in written else "time"
    steps = np.diff(written[clock])
    if (steps < 0).any():
        cause = f"{clock} goes back here; a file holds one run, in the order in which it was played"
        raise InputError(cause, file, lines[int((steps < 0).argmax()) + 1])
    kept = np.append(steps > 0, True)  # a game may draw one tick several times
    columns = {name: np.array(values)[kept] for name, values in written.items()}
    if kept.sum() < 2:
        raise InputError(f"no jump in the recording: {clock} never changes", file)
    ticks, rate, notes = _clock(columns.get("tick"), columns.get("time"), tick_rate, file)
    x, y = columns["x"] * scale, columns["y"] * (-scale if y_up else scale)
    speeds = np.hypot(np.diff(x), np.diff(y)) / np.diff(ticks) * rate
    if speeds.any() and np.median(speeds[speeds > 0]) > FASTEST:
        raise InputError(f"the player moves at over {FASTEST:,} px a second; check --scale", file)
    rounding = _rounding(x, y)
    scatter = 0.0 if rounding else _scatter(ticks, y)
    if scatter > LEAST_BAND / 3:
        notes += (f"the positions scatter by {number(scatter)} px: {ONCE_A_TICK}",)
    for name, fault in _miswired(columns).items():
        del columns[name]
        notes += (f"{name} {fault}, so that column is passed over: check what writes it",)
    return Recording(
        file,
        np.array(lines)[kept],
        ticks,
        x,
        y,
        columns.get("move"),
        columns["jump"] > 0 if "jump" in columns else None,
        columns["on_floor"] > 0 if "on_floor" in columns else None,
        rate,
        rounding or scatter,
        notes,
    )


def _miswired(columns: dict[str, Floats]) -> dict[str, str]:
    """The fault of each optional column that the positions belie, as from a misnamed action."""
    faults, dx = {}, np.diff(columns["x"])
    if "move" in columns and dx.any() and columns["move"][1:] @ dx <= 0:
        faults["move"] = "does not point the way that x goes"
    for name in ("jump", "on_floor"):
        if name in columns and np.ptp(columns["y"]) and not np.ptp(columns[name]):
            faults[name] = "never changes"
    return faults


def _clock(
    ticks: Floats | None, times: Floats | None, given_rate: float | None, file: Path | str
) -> tuple[Ints, float, tuple[str, ...]]:
    if times is None:
        assert ticks is not None
        if given_rate and not 5 <= given_rate <= 1000:
            raise InputError(f"the tick rate is {given_rate:g}, and 5 to 1,000 are usable", file)
        assumed = f"no time column: the tick rate is taken to be {USUAL_TICK_RATE:g}"
        notes = () if given_rate else (f"{assumed}; give --tick-rate if it is not",)
        return (ticks - ticks[0]).astype(np.int64), given_rate or USUAL_TICK_RATE, notes
    gaps = np.diff(times)
    if ticks is None:
        one_tick = gaps[gaps < 1.45 * np.quantile(gaps, 0.4)].mean()
        steps = np.clip(np.rint(gaps / one_tick), 1, 1e9)
    else:
        steps = np.diff(ticks)
    played = gaps <= 10 * np.median(gaps)  # the rest are pauses
    seconds = gaps[played].sum()
    rate = float(steps[played].sum() / seconds) if seconds > 0 else np.inf
    if not 5 <= rate <= 1000:
        cause = (
            f"time gives {rate:.3g} ticks a second, and 5 to 1,000 are usable; is it in seconds?"
        )
        raise InputError(cause, file)
    rate = round(rate, 0 if abs(rate - round(rate)) < 0.004 * rate else 2)
    is_uneven = ticks is None and np.std((gaps * rate - steps)[played]) > 0.2
    uneven = f"the rows are unevenly spaced, and are read as ticks at {number(rate, 2)} a second"
    notes = (f"{uneven}: {ONCE_A_TICK}",) if is_uneven else ()
    return np.append(0, steps.cumsum()).astype(np.int64), rate, notes


def _rounding(x: Floats, y: Floats) -> float:
    """The standard deviation that rounding causes, if the positions lie on a grid; else 0."""
    gaps = np.concatenate([np.diff(np.unique(values)) for values in (x, y)])
    pixel = min(gaps.min(initial=np.inf), COARSEST_PIXEL)
    for grid in (pixel, 1.0):
        if grid > 0.01 and np.abs(gaps / grid - np.rint(gaps / grid)).max(initial=0) < 0.02:
            return float(grid / 12**0.5)
    return 0.0


def _scatter(ticks: Ints, y: Floats) -> float:
    """An estimate of the standard deviation of y from a parabola."""
    jerks = np.diff(y, 3)[(ticks[3:] - ticks[:-3] == 3) & (y[3:] != y[:-3])]
    # A third difference has 4.5 times the deviation. The result errs high, as scatter has no bound.
    return float(np.median(np.abs(jerks)) / 2) if len(jerks) > 20 else 0.0
