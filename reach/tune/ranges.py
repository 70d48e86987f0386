"""A slider's safe range, found as `reach limits` finds one: each level narrows it in turn."""

from collections import deque
from collections.abc import Iterable

from msgspec import Struct

from reach.compare.ranges import Outcome
from reach.compare.scan import Scan
from reach.tune.sliders import Slider

STEP = 0.05  # as that of `reach limits`
SPREAD = 6  # values to try along the track, where neither today's nor the saved one is safe


class Bound(Struct, frozen=True):
    value: float  # the last that is safe
    outcome: Outcome = "safe"  # of what lies beyond; "safe" at the end of the track
    level: str = ""  # which sets it


class Range(Struct, frozen=True):
    """With the other sliders where they are. Until all levels are done, it may yet narrow."""

    key: str
    low: Bound
    high: Bound
    tried: tuple[float, float] | None  # the stretch found safe so far; None if there is none
    done: int
    skipped: int  # levels that have no verdict as they are saved
    levels: int


class RangeSearch:
    """Ask it for a trial and tell it the outcome. A trial that is cancelled is asked for again."""

    def __init__(self, slider: Slider, levels: Iterable[str]) -> None:
        self._slider, self._levels = slider, deque(levels)
        self._total, self._skipped = len(self._levels), 0
        values = slider.low, slider.high, slider.value
        self._bounds = [Bound(min(values)), Bound(max(values))]
        self._tried: tuple[float, float] | None = None
        self._has_safe_values = False  # for some level, at least
        self._scans: list[Scan] = []  # none until a safe value has been found to start from
        self._begin_level()

    @property
    def done(self) -> int:
        return self._total - len(self._levels)

    @property
    def found(self) -> Range:
        low, high = self._bounds
        key = self._slider.key
        return Range(key, low, high, self._tried, self.done, self._skipped, self._total)

    def trial(self) -> tuple[str, float] | None:
        if not self._levels:
            return None
        value = self._scans[self._side].next_value() if self._scans else self._starts[0]
        assert value is not None
        return self._levels[0], value

    def record(self, value: float, outcome: Outcome | None) -> None:
        if outcome is None:
            self._skipped += 1
            self._scans = []
        elif self._scans:
            self._record_step(value, outcome)
        elif outcome == "safe":
            is_whole = self._slider.is_whole
            self._scans = [Scan(value, bound.value, STEP, is_whole) for bound in self._bounds]
        elif len(self._starts) > 1:
            self._starts.popleft()
            return
        else:
            self._bounds, self._tried = [Bound(value, outcome, self._levels[0])] * 2, None
            self._levels.clear()
            return
        if self._scans and not self._has_safe_values:
            self._tried = self._scans[0].safe, self._scans[1].safe
        if not any(scan.trials_left() for scan in self._scans):
            self._has_safe_values |= bool(self._scans)
            self._levels.popleft()
            self._begin_level()

    def _record_step(self, value: float, outcome: Outcome) -> None:
        side = self._side
        scan, bound = self._scans[side], self._bounds[side]
        scan.record(value, outcome == "safe")
        if outcome != "safe":
            self._bounds[side] = Bound(scan.safe, outcome, self._levels[0])
        elif scan.unsafe is not None:
            self._bounds[side] = Bound(scan.safe, bound.outcome, bound.level)
        self._steps += 1
        self._tried = self._bounds[0].value, self._bounds[1].value

    @property
    def _side(self) -> int:
        """The two directions take turns."""
        side = self._steps % 2
        return side if self._scans[side].trials_left() else 1 - side

    def _begin_level(self) -> None:
        slider, (low, high) = self._slider, (bound.value for bound in self._bounds)
        spread = (low + (high - low) * step / SPREAD for step in range(SPREAD + 1))
        others = [round(v) if slider.is_whole else float(f"{v:.3g}") for v in spread]
        starts = slider.value, slider.saved, *sorted(others, key=lambda v: abs(v - slider.value))
        self._starts = deque(dict.fromkeys(min(max(value, low), high) for value in starts))
        self._scans = []
        self._steps = 0
