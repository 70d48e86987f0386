"""`reach check`: the gate."""

import argparse
import os
import sys
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NoReturn

from reach.cli import options, outputs
from reach.cli.plan import plan
from reach.errors import InputError
from reach.report.baseline import Baseline, read_baseline
from reach.report.summary import exit_status, run_summary
from reach.results import LevelResult
from reach.run.job import Checked, Job
from reach.run.levels import check_level, match_warnings
from reach.text import count

POLL_SECONDS = 0.3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    add = parser.add_argument
    add("--strict", action="store_true", help="fail on warnings too")
    add("--out", type=Path, metavar="DIR", help="also write overlays and an index.html")
    add("--watch", action="store_true", help="check again whatever a saved file affects")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--baseline", type=Path, metavar="FILE", help="fail only on findings that are not in FILE")
    add("--write-baseline", type=Path, metavar="FILE", help="record today's findings as known")
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--as",
        dest="stands_at",
        type=Path,
        metavar="PATH",
        help="check one map as if it stood at PATH: with that config, and under that name",
    )
    add(
        "--changed",
        action="store_true",
        help="take the paths as changed files of any kind, and check the levels that they affect",
    )
    options.add_common(parser, options.GATE_FORMATS)


def run(args: argparse.Namespace) -> int:
    if args.stands_at and (len(args.paths) != 1 or os.path.isdir(args.paths[0])):  # noqa: PTH112
        raise InputError("--as needs exactly one map")
    if args.watch and args.write_baseline:
        raise InputError("--watch with --write-baseline would accept each new fault as it is saved")
    if args.watch:
        _watch(args)
    jobs, warnings = _jobs(args)
    baseline = _baseline(args)
    done = options.parallel(check_level, jobs, args.jobs, "Checking")
    return _report(args, jobs, done, warnings, baseline, set(jobs))


def _jobs(args: argparse.Namespace) -> tuple[list[Job], list[str]]:
    jobs, warnings = plan(args)
    return outputs.with_pictures(jobs, args.out) if args.out else jobs, warnings


def _baseline(args: argparse.Namespace) -> Baseline | None:
    if args.write_baseline and not os.path.exists(args.write_baseline):  # noqa: PTH110
        return Baseline(args.write_baseline)
    file = args.baseline or args.write_baseline
    return read_baseline(file) if file else None


def _report(
    args: argparse.Namespace,
    jobs: Sequence[Job],
    done: Sequence[Checked],
    warnings: Sequence[str],
    baseline: Baseline | None,
    news: Collection[Job],
) -> int:
    """Text lists only the levels in `news`; everything else covers them all."""
    for warning in (*warnings, *match_warnings(jobs, done)):
        options.warn(warning)
    results = [checked.result for checked in done]
    if baseline:
        results = _new_findings(results, baseline, rewrite=bool(args.write_baseline))
    page = outputs.write_page(args.out, jobs, results, args.strict) if args.out else None
    if args.format == "text":
        listed = [result for job, result in zip(jobs, results, strict=True) if job in news]
        outputs.print_levels(listed, args.strict)
        print(run_summary(results, args.strict))
    else:
        outputs.print_document(args.format, results, args.strict)
    sys.stdout.flush()
    if page:
        options.tell(f"reach: wrote {page}")
    return exit_status(results, args.strict)


def _new_findings(
    results: Sequence[LevelResult], baseline: Baseline, rewrite: bool
) -> list[LevelResult]:
    if rewrite:
        baseline = baseline.updated(results)
        baseline.write()
        options.tell(f"reach: wrote {count(len(baseline.entries), 'finding')} to {baseline.path}")
    for warning in baseline.stale(results):
        options.warn(warning)
    return [baseline.applied(result) for result in results]


def _watch(args: argparse.Namespace) -> NoReturn:
    """Compares contents rather than times, so it misses no save and repeats no work."""
    known: dict[Job, Checked] = {}
    shown: object = None
    while True:
        started = time.monotonic()
        try:
            (jobs, warnings), baseline = _jobs(args), _baseline(args)
            kept = {job: known[job] for job in jobs if job in known}
            news = [job for job in jobs if job not in kept or not kept[job].inputs.are_unchanged()]
            looking = time.monotonic() - started
            if news or shown != (jobs, warnings, baseline):
                redone = options.parallel(check_level, news, args.jobs, "Checking")
                known = kept | dict(zip(news, redone, strict=True))
                _report(args, jobs, [known[job] for job in jobs], warnings, baseline, set(news))
                options.tell(f"reach: {time.strftime('%X')}: watching for changes; Ctrl-C stops")
            shown = jobs, warnings, baseline
        except InputError as error:
            if shown != str(error):
                options.tell(f"reach: error: {error}")
            shown, looking = str(error), 0
        time.sleep(max(POLL_SECONDS, 4 * looking))  # a large game takes a fifth of a core at most
