"""`reach check` as a function, for a game's own tests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from reach.config.load import load_config
from reach.report.baseline import read_baseline
from reach.report.console import level_lines, problem
from reach.report.summary import PASSED, exit_status, run_summary
from reach.results import LevelResult
from reach.run.job import job_for
from reach.run.levels import check_level, match_warnings
from reach.run.pool import map_in_order
from reach.run.selection import level_paths, nearest_config
from reach.text import log_line

StrPath = str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Report:
    """Prints as the command's text, so `assert report.ok, str(report)` explains a failure."""

    levels: tuple[LevelResult, ...]
    warnings: tuple[str, ...] = ()  # about the config and the baseline
    strict: bool = False

    @property
    def ok(self) -> bool:
        return exit_status(self.levels, self.strict) == PASSED

    def __bool__(self) -> bool:
        """So that a bare `assert check(...)` cannot pass a broken level."""
        return self.ok

    def __repr__(self) -> str:
        return f"<Report of {run_summary(self.levels, self.strict)}>"

    def __str__(self) -> str:
        lines = [log_line(problem(result)) for result in self.levels if result.error]
        lines += [line for result in self.levels for line in level_lines(result, self.strict)]
        return "\n".join([*lines, run_summary(self.levels, self.strict)])


def check(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    config: StrPath | None = None,
    profile: str | None = None,
    settings: Mapping[str, object] | None = None,
    baseline: StrPath | None = None,
    strict: bool = False,
    jobs: int = 1,
    cache: bool = True,
) -> Report:
    """Check maps and folders, or with no path the config's levels.

    `settings` maps dotted keys to values, as --set does. A config that cannot be used raises
    InputError; a level that cannot be read gets the status "error".
    """
    given = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    loaded = load_config(Path(config) if config else nearest_config(given), profile=profile)
    for key, value in (settings or {}).items():
        loaded = loaded.with_value(key, value)
    known = read_baseline(Path(baseline)) if baseline else None
    planned = [job_for(path, loaded, cache) for path in level_paths(given, loaded)]
    done = list(map_in_order(check_level, planned, jobs))
    results = [checked.result for checked in done]
    warnings = loaded.warnings() + match_warnings(planned, done)
    if known:
        warnings += known.stale(results)
        results = [known.applied(result) for result in results]
    return Report(tuple(results), tuple(warnings), strict)
