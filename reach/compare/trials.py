"""How far a number can move before one level gains an error, found one trial at a time."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from reach.analysis.analyse import Analysis, analyse
from reach.compare.causes import explained, urgent_first
from reach.compare.pair import Pair
from reach.compare.ranges import End, LevelRange, Outcome
from reach.compare.scan import Scan
from reach.compare.varied import Interval
from reach.config.load import Config
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.build import build_level, level_key
from reach.level.model import Level
from reach.results import Finding
from reach.tiled.model import Map

Values = dict[str, float]  # by dotted key
# "exact" is the very analysis that `check` makes, and gives its reasons. "quick" measures no timing
# windows unless they count, and "rough" replays no route either. Rarely, they find other edges.
Care = Literal["rough", "quick", "exact"]


class Verdict(NamedTuple):
    outcome: Outcome
    reason: str | None = None
    cause: str | None = None  # the jump to blame, in words
    path: str | None = None  # of the room that breaks, in a game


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
    _verdicts: dict[tuple[Settings, Care], Verdict] = field(default_factory=dict)

    @cached_property
    def today(self) -> Analysis:
        return self._analysed(self._settings(self.config), "exact")

    def analysis(self, config: Config, explain: bool = False) -> Analysis:
        settings = self._settings(config)
        is_today = settings == self._settings(self.config)
        return self.today if is_today else self._analysed(settings, "exact" if explain else "quick")

    def unproved(self, config: Config) -> Analysis:
        """A rough analysis, which replays no route and may miss ledges that bear on no finding."""
        settings = self._settings(config)
        is_today = settings == self.today.settings
        return self.today if is_today else self._analysed(settings, "rough", every_ledge=False)

    def verdict(self, values: Values, care: Care = "quick") -> Verdict:
        config = self.config
        try:
            for key, value in values.items():
                config = config.with_value(key, value, self._spared(key))
        except InputError as error:
            return Verdict("invalid", error.cause)
        return self.verdict_on(config, care)

    def verdict_on(self, config: Config, care: Care = "quick") -> Verdict:
        today = self.today
        try:
            settings = self._settings(config)
            if settings == today.settings:  # a var may move nothing in this level
                return Verdict("safe")
            if (settings, care) not in self._verdicts:
                pair = Pair(today, self._analysed(settings, care, care == "exact" or self.strict))
                self._verdicts[settings, care] = self._judged(pair, care == "exact")
        except InputError as error:
            return Verdict("invalid", error.cause)
        return self._verdicts[settings, care]

    def scan(self, key: str, span: Interval, step: float) -> Generator[Progress, None, None]:
        """Yields after each analysis, and works only when asked: to cancel it, stop asking.

        The two directions take turns, so the range grows outward from today's value.
        """
        path = self.tiled_map.path.as_posix()
        sides = [self._outward(key, span, end, step) for end in (span.low, span.high)]
        states = [next(side) for side in sides]
        done, share = 0, 0.0

        def so_far(share: float) -> Progress:
            (below, _), (above, _) = states
            found = LevelRange(path, below.bound, above.bound, span.today, below, above)
            return Progress(found, share)

        while any(left for _, left in states):
            for index, side in enumerate(sides):
                if states[index][1]:
                    states[index], done = next(side), done + 1
                    share = max(share, done / (done + 1 + sum(left for _, left in states)))
                    yield so_far(share)
        yield so_far(1)

    def _outward(
        self, key: str, span: Interval, last: float, step: float
    ) -> Iterator[tuple[End, int]]:
        """The end so far and about how many analyses are left, at first and after each.

        Exact verdicts confirm where it ends. If they differ, the scan is done again with those.
        """
        path = self.tiled_map.path.as_posix()
        cares: tuple[Care, ...] = "rough", "exact"
        for care in cares:
            scan, end = Scan(span.today, last, step, span.whole), End("safe", span.today)
            while (value := scan.next_value()) is not None:
                yield end, scan.trials_left() + 2
                outcome, reason, cause, room = self.verdict({key: value}, care)
                scan.record(value, outcome == "safe")
                if outcome == "safe":
                    end = replace(end, safe=value)
                else:
                    end = End(outcome, scan.safe, value, room or path, reason, cause)
            yield end, 2
            if self.verdict({key: end.safe}, "exact").outcome != "safe":
                continue
            if end.tried is None:
                break
            yield end, 1
            outcome, reason, cause, room = self.verdict({key: end.tried}, "exact")
            if outcome != "safe":
                end = End(outcome, end.safe, end.tried, room or path, reason, cause)
                break
        yield end, 0

    def _spared(self, key: str) -> Sequence[Path]:
        """The levels that keep their own value of a key while it is varied."""
        return ()

    def _counts(self, finding: Finding) -> bool:
        return self.strict or finding.severity == "error"

    def _judged(self, pair: Pair, with_reasons: bool) -> Verdict:
        result = pair.after.result
        if result.error:
            return Verdict("inconclusive", result.error)
        # Most trials find nothing, and so need no comparison.
        news = pair.change.new_findings if any(map(self._counts, result.findings)) else ()
        if not any(map(self._counts, news)):
            return Verdict("safe")
        first = urgent_first(news)[0]
        cause = explained(pair, most=1).cause_of(first) if with_reasons else None
        return Verdict("breaks", news[first].message, cause)

    def _settings(self, config: Config) -> Settings:
        return config.settings(self.tiled_map.path)

    def _analysed(self, settings: Settings, care: Care, every_ledge: bool = True) -> Analysis:
        if level_key(settings) not in self._levels:
            self._levels = {level_key(settings): build_level(self.tiled_map, settings)}
        level = self._levels[level_key(settings)]
        if care != "exact" and not self.strict:
            # Each of these takes a search of its own, and as a warning it bounds nothing.
            slow = ("tight_jump", "damage_required")
            off = {rule: "off" for rule in slow if getattr(settings.rules, rule) == "warning"}
            settings = replace(settings, rules=replace(settings.rules, **off))
        path = self.tiled_map.path.as_posix()
        return analyse(level, settings, path, care == "exact", care != "rough", every_ledge)
