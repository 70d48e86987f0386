"""A slider's safe range. Each level narrows it in turn, in two rounds.

The first tries only the ends of the range so far, which for most levels is all that it takes to
outline it. Safety is not monotone, so the second steps through it as `reach limits` does.
"""

from collections.abc import Collection, Iterable

from msgspec import Struct, structs

from reach.compare.ranges import Outcome
from reach.compare.scan import Scan
from reach.tune.sliders import Slider

STEP = 0.05  # the default step of `reach limits`
LEAP = 1e6  # a step that gets to any end at once
SPREAD = 6  # values to try along the track, where neither today's nor the saved one is safe


class Bound(Struct, frozen=True):
    value: float  # the last safe value, once the level that sets the bound is done
    outcome: Outcome = "safe"  # of what lies beyond; "safe" at the end of the track
    level: str = ""  # the level that sets the bound


class Range(Struct, frozen=True):
    """A slider's safe range, with the others where they are. It may narrow until all are done."""

    key: str
    low: Bound
    high: Bound
    tried: tuple[float, float] | None  # the stretch found safe so far; None if there is none
    outlined: int  # levels that are through the first round
    done: int
    skipped: int  # levels that have no verdict as they are saved
    levels: int


class RangeSearch:
    """Finds one range: call `trial`, then `record`. A cancelled trial is simply asked for again."""

    def __init__(self, slider: Slider, levels: Iterable[str]) -> None:
        self.slider, self._to_outline = slider, list(levels)
        self._to_confirm = list(self._to_outline)
        self._total, self._skipped = len(self._to_outline), 0
        values = slider.low, slider.high, slider.value
        self._track = min(values), max(values)
        self._bounds = [Bound(end) for end in self._track]
        self._tried: tuple[float, float] | None = None
        self._is_sure = [False, False]  # per bound: whether it is safe for every level begun so far
        self._scans: list[Scan] = []  # none until a safe value has been found to start from
        self._begin_level()

    @property
    def found(self) -> Range:
        (low, high), key, total = self._bounds, self.slider.key, self._total
        outlined, done = total - len(self._to_outline), total - len(self._to_confirm)
        return Range(key, low, high, self._tried, outlined, done, self._skipped, total)

    def covers(self, slider: Slider) -> bool:
        """Whether the slider's value is on the searched track. A typed one may lie beyond it."""
        return self._track[0] <= slider.value <= self._track[1]

    def hasten(self, broken: Collection[str]) -> None:
        """Try the `broken` levels first, so that the track soon agrees with the list of levels."""
        first = self._levels[:1]
        for levels in (self._to_outline, self._to_confirm):
            levels.sort(key=lambda level: level not in broken)
        if self._levels[:1] != first:
            self._begin_level()

    def trial(self) -> tuple[str, float] | None:
        if not self._levels:
            return None
        value = self._scans[self._side].next_value() if self._scans else self._starts[0]
        assert value is not None
        return self._levels[0], value

    def record(self, value: float, outcome: Outcome | None) -> None:
        if outcome is None:
            self._skipped += 1
            if self._to_outline:
                self._to_confirm.remove(self._to_outline[0])
            self._next_level()
            return
        if self._scans:
            self._record_step(value, outcome)
        elif outcome == "safe":
            self._start_from(value)
        else:
            self._failed[self._starts.pop(0)] = outcome
        if self._scans:
            sides = zip(self._scans, self._bounds, self._is_sure, strict=True)
            low, high = (bound.value if is_sure else scan.safe for scan, bound, is_sure in sides)
            self._tried = low, high
            if not any(scan.trials_left() for scan in self._scans):
                self._is_sure = [True, True]
                self._next_level()
        elif not self._starts:
            self._bounds, self._tried = [Bound(value, outcome, self._levels[0])] * 2, None
            self._to_outline, self._to_confirm = [], []

    @property
    def _levels(self) -> list[str]:
        """The levels that are left in this round."""
        return self._to_outline or self._to_confirm

    def _start_from(self, safe: float) -> None:
        for value in sorted(self._failed, key=lambda value: -abs(value - safe)):
            side = int(value > safe)
            self._bounds[side] = Bound(value, self._failed[value], self._levels[0])
            self._is_sure[side] = False
        step = LEAP if self._to_outline else STEP
        self._scans = [Scan(safe, end.value, step, self.slider.is_whole) for end in self._bounds]

    def _record_step(self, value: float, outcome: Outcome) -> None:
        side = self._side
        scan = self._scans[side]
        scan.record(value, outcome == "safe")
        if outcome != "safe":
            self._bounds[side] = Bound(value, outcome, self._levels[0])
            self._is_sure[side] = False
        if scan.unsafe is not None and not scan.trials_left():
            self._bounds[side] = structs.replace(self._bounds[side], value=scan.safe)
        self._steps += 1

    @property
    def _side(self) -> int:
        """The direction to scan next: 0 is down and 1 is up. They take turns."""
        side = self._steps % 2
        return side if self._scans[side].trials_left() else 1 - side

    def _next_level(self) -> None:
        del self._levels[0]
        self._begin_level()

    def _begin_level(self) -> None:
        slider, (low, high) = self.slider, (bound.value for bound in self._bounds)
        spread = (low + (high - low) * step / SPREAD for step in range(SPREAD + 1))
        others = [round(v) if slider.is_whole else float(f"{v:.3g}") for v in spread]
        starts = slider.value, slider.saved, *sorted(others, key=lambda v: abs(v - slider.value))
        self._starts = list(dict.fromkeys(min(max(value, low), high) for value in starts))
        self._failed: dict[float, Outcome] = {}
        self._scans, self._steps = [], 0
