"""`reach limits`: how far a number can move before a level breaks."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic

import msgspec

from reach.cli import UNUSABLE, options
from reach.cli.options import Result
from reach.compare.ranges import Chart, Range, game_range, worst_cells
from reach.compare.varied import Varied, parse_varied
from reach.config.load import Config
from reach.errors import InputError
from reach.files import write_atomically
from reach.report.limits import chart_text, early_line, range_text
from reach.run.limits import chart_axes, chart_level, game_value, one_for_each_game, scan_level
from reach.run.pool import map_in_order
from reach.run.selection import Levels

RANGE_STEP, CHART_STEP = 5, 12.5  # percent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    add = parser.add_argument
    about = (
        "a numeric key or a var, as jump.height or vars.jump, with an optional range, as "
        "jump.height=60..120 or jump.height=-25%%..+25%%; give two for a chart of safe pairs"
    )
    add("--vary", action="append", required=True, metavar="KEY[=LOW..HIGH]", help=about)
    about = f"the scan's step (default: {RANGE_STEP}, or {CHART_STEP} for two keys)"
    add("--step", type=_percent, metavar="PERCENT", help=about)
    add("--strict", action="store_true", help="a new warning breaks a level too")
    add("--out", type=Path, metavar="DIR", help="also draw limits.png there")
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    varied = list(map(parse_varied, args.vary))
    if len(varied) > 2:
        raise InputError("give one key or two", "--vary")
    levels = options.chosen_levels(args)
    levels = one_for_each_game(levels)
    found = (_range if len(varied) == 1 else _chart)(args, levels, varied)
    if args.format == "json":
        options.print_json({"version": 1, **msgspec.to_builtins(found)})
    else:
        print(range_text(found) if isinstance(found, Range) else chart_text(found))
    if args.out:
        from reach.draw.limits import chart_png, range_png

        picture = range_png(found) if isinstance(found, Range) else chart_png(found)
        write_atomically(args.out / "limits.png", picture)
    return 0 if found.is_complete else UNUSABLE


def _range(args: argparse.Namespace, levels: Levels, one: list[Varied]) -> Range:
    [varied], step = one, args.step or RANGE_STEP
    value, level = game_value(varied, levels)
    _warn_if_tied(varied, levels[level], level)
    scan = partial(scan_level, varied, step / 100, args.strict, jobs=_inner_jobs(args, levels))
    found = game_range(str(varied.key), value, step, _each(scan, levels, args.jobs, early_line))
    moves = levels[level].followers(varied.key.var, level) if varied.key.var else {}
    return msgspec.structs.replace(found, moves=tuple(moves), strict=args.strict)


def _chart(args: argparse.Namespace, levels: Levels, both: list[Varied]) -> Chart:
    step = args.step or CHART_STEP
    across, up = chart_axes(both, levels, step / 100)
    charts = _each(
        partial(chart_level, across, up, args.strict, jobs=_inner_jobs(args, levels)),
        levels,
        args.jobs,
    )
    return Chart(
        (str(across.key), str(up.key)),
        (across.value, up.value),
        (across.values, up.values),
        worst_cells(charts),
        step,
        tuple(charts),
        args.strict,
    )


def _inner_jobs(args: argparse.Namespace, levels: Levels) -> int | None:
    """The processes that one scan may use: all if it is the only scan, else one."""
    return args.jobs if len(levels) == 1 else 1


def _warn_if_tied(varied: Varied, config: Config, level: Path) -> None:
    """Warn if the game always changes other keys with this one, as its limits then mislead."""
    key = str(varied.key)
    for warning in () if varied.key.flag else config.undone_flags(varied.key.parts):
        options.warn(warning)
    formula = None if varied.key.var else config.formulas(level).get(key)
    for var in formula.names if formula else ():
        if others := [other for other in config.followers(var, level) if other != key]:
            advice = f"--vary vars.{var} moves {', '.join(others)} with it"
            options.warn(f"{key} follows a var, but is varied alone; {advice}")


@dataclass
class _Work(Generic[Result]):
    """Runs a level's trials to their end."""

    trials: Callable[[Path, Config], Iterable[tuple[Result | None, float]]]
    show: Callable[[Result | None, float], None] | None = None

    def __call__(self, level: tuple[Path, Config]) -> Result:
        for found, share in self.trials(*level):
            if self.show:
                self.show(found, share)
        assert found is not None, "the last trial gives the result"
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return _Work, (self.trials,)  # drops `show`: only this process has the progress bar


def _each(
    trials: Callable[[Path, Config], Iterable[tuple[Result | None, float]]],
    levels: Levels,
    jobs: int | None,
    line: Callable[[Result], str] | None = None,
) -> list[Result]:
    """Run each level's trials under a progress bar, which shows its `line` and then prints it."""
    done: list[Result] = []
    with options.progress_bar(len(levels), "Scanning") as bar:

        def show(found: Result | None, share: float) -> None:
            bar.show(len(done) + share, line(found) if line and found else "")

        for found in map_in_order(_Work(trials, show), list(levels.items()), jobs):
            done.append(found)
            show(None, 0)
            if line and len(levels) > 1:
                bar.say(line(found))
    return done


def _percent(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0.5 <= float(text) <= 100:
        raise argparse.ArgumentTypeError(f"expected a number from 0.5 to 100, not {text!r}")
    return float(text)
