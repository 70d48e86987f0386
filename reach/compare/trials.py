"""How far a number can move before one level gains an error."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from reach.analysis.analyse import Analysis, analyse
from reach.compare.causes import explained
from reach.compare.knob import Knob
from reach.compare.pair import Pair
from reach.compare.ranges import End, Outcome
from reach.compare.scan import find_edge, ladder
from reach.config.load import Config
from reach.errors import InputError
from reach.level.build import build_level, level_key
from reach.level.model import Level
from reach.tiled.model import Map

Values = dict[str, float]  # by dotted key
Track = Callable[[Iterable[Any], int], Iterable[Any]]  # passes steps through, to show progress
REACH = 4  # the scan covers this many times less and more than today's value


@dataclass
class Trials:
    """One map, loaded once, under any number of settings."""

    tiled_map: Map
    config: Config
    track: Track
    _levels: dict[object, Level] = field(default_factory=dict)

    @cached_property
    def today(self) -> Analysis:
        return self._analysed({}, explain=False)

    def outcome(self, values: Values) -> tuple[Outcome, str | None]:
        """With the reason, if the values could not be judged."""
        try:
            change = Pair(self.today, self._analysed(values, explain=False)).change
        except InputError as error:
            return "invalid", error.cause
        if change.is_unchecked:
            return "inconclusive", change.error
        return "breaks" if change.change == "breaks" else "safe", None

    def ends(self, knob: Knob, value: float, step: float) -> tuple[End, End]:
        low, high = knob.span(value, REACH, self.today.settings)
        return self._end(knob, value, low, step), self._end(knob, value, high, step)

    def _end(self, knob: Knob, value: float, limit: float, step: float) -> End:
        outcomes = {}

        def is_safe(tried: float) -> bool:
            outcomes[tried] = self.outcome({knob.key: tried})
            return outcomes[tried][0] == "safe"

        rungs = list(ladder(value, limit, step, knob.whole))
        safe, tried = find_edge(is_safe, value, self.track(rungs, len(rungs)), knob.whole)
        if tried is None:
            return End("safe", safe)
        (outcome, reason), cause = outcomes[tried], None
        if outcome == "breaks":
            reason, cause = self._why({knob.key: tried})
        return End(outcome, safe, tried, self.tiled_map.path.as_posix(), reason, cause)

    def _why(self, values: Values) -> tuple[str | None, str | None]:
        change = explained(Pair(self.today, self._analysed(values, explain=True)))
        for index, finding in enumerate(change.new_findings):
            if finding.severity == "error":
                causes = (cause.text for cause in change.causes if index in cause.findings)
                return finding.message, next(causes, None)
        return change.error, None  # explaining it ran out of budget

    def _analysed(self, values: Values, explain: bool) -> Analysis:
        config = self.config
        for key, value in values.items():
            config = config.with_value(key, value)
        settings = config.settings(self.tiled_map.path)
        if settings.rules.tight_jump == "warning":  # timing is slow to measure, and bounds nothing
            settings = replace(settings, rules=replace(settings.rules, tight_jump="off"))
        if level_key(settings) not in self._levels:
            self._levels = {level_key(settings): build_level(self.tiled_map, settings)}
        return analyse(
            self._levels[level_key(settings)], settings, self.tiled_map.path.as_posix(), explain
        )
