"""`reach render`: one overlay for each level. It is no gate, so findings do not fail it."""

import argparse
from pathlib import Path

from reach.cli import options, outputs
from reach.report.summary import PASSED, UNDECIDED
from reach.report.verdict import Verdict
from reach.run.job import job_for
from reach.run.levels import match_warnings
from reach.text import log_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="where they go")
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    chosen = options.chosen_levels(args)
    jobs = [job_for(path, config, not args.no_cache) for path, config in chosen.items()]
    jobs, remarks = outputs.with_pictures(jobs, args.out)
    outputs.remark(remarks)
    done = outputs.checked(jobs, args.jobs, "Drawing")
    outputs.finish_overlays(args.out, jobs, [Verdict(checked.result) for checked in done])
    game = outputs.game_map(args.out, jobs, done)
    for warning in match_warnings(jobs, done):
        options.warn(warning)
    levels = []
    for job, checked in zip(jobs, done, strict=True):
        result = checked.result
        picture = outputs.picture_of(job, result)
        outputs.print_problem(result)
        if picture and args.format == "text":
            print(log_line(f"{result.path}: {result.status}; drawn in {picture}"))
        facts = {"path": result.path, "status": result.status, "error": result.error}
        levels.append(facts | {"picture": picture.as_posix() if picture else None})
    drawn = {"game": {"picture": (args.out / game.picture.name).as_posix()}} if game else {}
    if args.format == "json":
        options.print_json({"version": 1, "levels": levels} | drawn)
    elif game:
        print(log_line(f"the game is drawn in {args.out / game.picture.name}"))
    return UNDECIDED if any(checked.result.error for checked in done) else PASSED
