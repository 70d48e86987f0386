"""How far a number can move before one level gains an error, found one trial at a time."""

from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from reach.analysis.analyse import Analysis, analyse
from reach.compare.causes import explained
from reach.compare.pair import Pair
from reach.compare.ranges import End, LevelRange, Outcome
from reach.compare.scan import Scan
from reach.compare.varied import Span
from reach.config.load import Config
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.build import build_level, level_key
from reach.level.model import Level
from reach.results import Finding
from reach.tiled.model import Map

Values = dict[str, float]  # by dotted key
Verdict = tuple[Outcome, str | None]  # with the reason, if the values could not be judged


class Progress(NamedTuple):
    """What is known of a level so far. An end that is "safe" may yet move out, and a bound too."""

    found: LevelRange
    share: float  # of the work that is done; 1 only once `found` is final


@dataclass
class Trials:
    """One map, loaded once, under any number of settings. With `strict`, a warning breaks too."""

    tiled_map: Map
    config: Config
    strict: bool = False
    _levels: dict[object, Level] = field(default_factory=dict)
    _verdicts: dict[Settings, Verdict] = field(default_factory=dict)

    @cached_property
    def today(self) -> Analysis:
        settings = self._settings(self.config)
        self._verdicts[settings] = "safe", None
        return self._analysed(settings, explain=False)

    def verdict(self, values: Values) -> Verdict:
        try:
            config = self._with(values)
        except InputError as error:
            return "invalid", error.cause
        return self.verdict_on(config)

    def verdict_on(self, config: Config) -> Verdict:
        today = self.today
        try:
            settings = self._settings(config)
            if settings not in self._verdicts:  # a var may move nothing in this level
                trial = self._analysed(settings, explain=False)
                self._verdicts[settings] = self._judged(Pair(today, trial))
        except InputError as error:
            return "invalid", error.cause
        return self._verdicts[settings]

    def analysis(self, config: Config, explain: bool = False) -> Analysis:
        if not explain and self._settings(config) == self._settings(self.config):
            return self.today
        return self._analysed(self._settings(config), explain)

    def scan(self, key: str, span: Span, step: float) -> Generator[Progress, None, None]:
        """Yields after each analysis, and works only when asked: to cancel it, stop asking.

        The two directions take turns, so the range grows outward from today's value.
        """
        path = self.tiled_map.path.as_posix()
        scans = [Scan(span.today, end, step, span.whole) for end in (span.low, span.high)]
        ends = [End("safe", span.today)] * 2

        def so_far(share: float) -> Progress:
            below, above = ends
            found = LevelRange(path, below.bound, above.bound, span.today, below, above)
            return Progress(found, share)

        def left() -> int:
            unexplained = (end.outcome == "breaks" and not end.reason for end in ends)
            return sum(scan.trials_left() for scan in scans) + sum(unexplained)

        done, share = count(1), 0.0
        while any(scan.trials_left() for scan in scans):
            for side, scan in enumerate(scans):
                if (value := scan.next_value()) is not None:
                    outcome, reason = self.verdict({key: value})
                    scan.record(value, outcome == "safe")
                    if outcome == "safe":
                        ends[side] = replace(ends[side], safe=value)
                    else:
                        ends[side] = End(outcome, scan.safe, value, path, reason)
                    trials = next(done)
                    yield so_far(share := max(share, trials / (trials + left() + 1)))
        for side, end in enumerate(ends):
            if end.outcome == "breaks" and end.tried is not None:
                reason, cause = self._why({key: end.tried})
                ends[side] = replace(end, reason=reason, cause=cause)
                yield so_far(share)
        yield so_far(1)

    def _counts(self, finding: Finding) -> bool:
        return self.strict or finding.severity == "error"

    def _judged(self, pair: Pair) -> Verdict:
        result = pair.after.result
        if result.error:
            return "inconclusive", result.error
        # Most trials find nothing, and so need no comparison.
        if any(map(self._counts, result.findings)) and any(
            map(self._counts, pair.change.new_findings)
        ):
            return "breaks", None
        return "safe", None

    def _why(self, values: Values) -> tuple[str | None, str | None]:
        change = explained(Pair(self.today, self.analysis(self._with(values), explain=True)))
        errors_first = sorted(enumerate(change.new_findings), key=lambda each: each[1].severity)
        for index, finding in errors_first:
            if self._counts(finding):
                causes = (cause.text for cause in change.causes if index in cause.findings)
                return finding.message, next(causes, None)
        return change.error, None  # explaining it ran out of budget

    def _with(self, values: Values) -> Config:
        config = self.config
        for key, value in values.items():
            config = config.with_value(key, value)
        return config

    def _settings(self, config: Config) -> Settings:
        settings = config.settings(self.tiled_map.path)
        # Each of these takes a search of its own, and as a warning it bounds nothing.
        slow = ("tight_jump", "damage_required")
        off = {rule: "off" for rule in slow if getattr(settings.rules, rule) == "warning"}
        return settings if self.strict else replace(settings, rules=replace(settings.rules, **off))

    def _analysed(self, settings: Settings, explain: bool) -> Analysis:
        if level_key(settings) not in self._levels:
            self._levels = {level_key(settings): build_level(self.tiled_map, settings)}
        return analyse(
            self._levels[level_key(settings)], settings, self.tiled_map.path.as_posix(), explain
        )
