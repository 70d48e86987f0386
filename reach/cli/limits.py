"""`reach limits`: how far a number can move before a level breaks."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from reach.cli import UNUSABLE, options
from reach.cli.options import Result
from reach.compare.knob import Knob, find_knob
from reach.compare.ranges import Chart, Range, game_range, worst_cells
from reach.errors import InputError
from reach.files import write_atomically
from reach.report.limits import chart_text, range_text
from reach.run.limits import chart_axis, game_value, level_chart, level_range
from reach.run.selection import Levels

RANGE_STEP, CHART_STEP = 5, 12.5  # percent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    add = parser.add_argument
    about = "a numeric key, as jump.height; give two for a chart of safe pairs"
    add("--vary", action="append", required=True, metavar="KEY", help=about)
    about = f"the scan's step (default: {RANGE_STEP}, or {CHART_STEP} for two keys)"
    add("--step", type=_percent, metavar="PERCENT", help=about)
    add("--out", type=Path, metavar="DIR", help="also draw limits.png there")
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    knobs = [find_knob(key) for key in args.vary]
    if len(knobs) > 2:
        raise InputError("give one key or two", "--vary")
    levels = options.chosen_levels(args)
    found = (_range if len(knobs) == 1 else _chart)(args, levels, knobs)
    if args.format == "json":
        options.print_json({"version": 1, **msgspec.to_builtins(found)})
    else:
        print(range_text(found) if isinstance(found, Range) else chart_text(found))
    if args.out:
        from reach.draw.limits import chart_png, range_png

        picture = range_png(found) if isinstance(found, Range) else chart_png(found)
        write_atomically(args.out / "limits.png", picture)
    return 0 if found.is_complete else UNUSABLE


def _range(args: argparse.Namespace, levels: Levels, knobs: list[Knob]) -> Range:
    [knob], step = knobs, args.step or RANGE_STEP
    value, _ = game_value(knob, levels)
    work = partial(level_range, knob, step / 100)
    return game_range(knob.key, value, step, _each(work, levels, args.jobs))


def _chart(args: argparse.Namespace, levels: Levels, knobs: list[Knob]) -> Chart:
    if knobs[0].clashes(knobs[1]):
        raise InputError(f"{knobs[0].key} and {knobs[1].key} set the same thing", "--vary")
    step = args.step or CHART_STEP
    across, up = (chart_axis(knob, levels, step / 100) for knob in knobs)
    work = partial(level_chart, across, up)
    charts = _each(work, levels, args.jobs)
    return Chart(
        (across.knob.key, up.knob.key),
        (across.value, up.value),
        (across.values, up.values),
        worst_cells(charts),
        step,
        tuple(charts),
    )


def _each(work: Callable[..., Result], levels: Levels, jobs: int | None) -> list[Result]:
    """Progress counts the levels, or the trials if there is only one level."""
    items = list(levels.items())
    if len(items) == 1:
        return [work(items[0], partial(options.progress, label="Scanning"))]
    return options.parallel(work, items, jobs, "Scanning")


def _percent(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0.5 <= float(text) <= 100:
        raise argparse.ArgumentTypeError(f"expected a number from 0.5 to 100, not {text!r}")
    return float(text)
