"""`reach check` as a function, for a game's own tests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Protocol, cast

from reach.config.load import load_config
from reach.report.baseline import read_baseline
from reach.report.causes import folded
from reach.report.console import level_lines, problem
from reach.report.summary import PASSED, exit_status, headline, run_summary
from reach.results import GameResult, LevelResult
from reach.run.job import game_of, job_for
from reach.run.levels import check_all, match_warnings
from reach.run.selection import Configs
from reach.text import log_line

StrPath = str | PathLike[str]


class TiledMap(Protocol):
    """A `pytmx.TiledMap`, without the cost of importing it."""

    filename: str | None


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `check`. Its `str` is the command's text, to use as an assert's message."""

    levels: tuple[LevelResult, ...]
    warnings: tuple[str, ...] = ()  # about the config and the baseline
    strict: bool = False
    game: GameResult | None = None

    @property
    def ok(self) -> bool:
        return exit_status(self.levels, self.strict) == PASSED

    def __bool__(self) -> bool:
        """The same as `ok`, so that a bare `assert check(...)` cannot pass a broken level."""
        return self.ok

    def __repr__(self) -> str:
        return f"<Report of {run_summary(self.levels, self.strict)}>"

    def __str__(self) -> str:
        levels = folded(self.levels)
        lines = [log_line(problem(result)) for result in levels if result.error]
        lines += [line for result in levels for line in level_lines(result, self.strict)]
        return "\n".join([*lines, *map(log_line, headline(self.levels, self.strict, self.game))])


def check(
    paths: StrPath | TiledMap | Iterable[StrPath | TiledMap] = (),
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

    A map is a path, or a `pytmx.TiledMap` that was loaded from one.
    `settings` maps dotted keys to values, as --set does. A config that cannot be used raises
    InputError; a level that cannot be read gets the status "error".
    """
    load = partial(load_config, profile=profile, parsed=(settings or {}).items())
    # A pytmx.TiledMap is iterable too, over its layers.
    is_one = isinstance(paths, str) or hasattr(paths, "tilesets") or not isinstance(paths, Iterable)
    given = [_path_of(each) for each in ([paths] if is_one else cast(Iterable[object], paths))]
    configs = Configs(given, Path(config) if config else None, load)
    planned = [job_for(path, own, cache) for path, own in configs.levels().items()]
    known = read_baseline(Path(baseline)) if baseline else None
    done = check_all(planned, jobs)
    results = [checked.result for checked in done]
    warnings = configs.warnings() + match_warnings(planned, done)
    if known:
        warnings += known.stale(results)
        results = [known.applied(result) for result in results]
    return Report(tuple(results), tuple(warnings), strict, game_of(done))


def _path_of(source: object) -> Path:
    if isinstance(source, str | PathLike):
        return Path(source)
    from reach.tiled.tmx import saved_file

    return saved_file(source)
