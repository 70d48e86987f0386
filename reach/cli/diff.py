"""`reach diff`: what a change breaks."""

import argparse
from functools import partial
from pathlib import Path

from reach.cli import options
from reach.cli.diff_outputs import write_pictures
from reach.config.load import NO_CONFIG, Config, load_config
from reach.errors import InputError
from reach.level.unmatched import unmatched_warnings
from reach.report import changes as report
from reach.report.console import problem
from reach.report.summary import PASSED, exit_status
from reach.run.changes import compare_level
from reach.run.history import Revision, find_revision
from reach.run.selection import level_paths, relative
from reach.run.sides import Side, Versions, levels_since


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    add = parser.add_argument
    add("--to", type=Path, metavar="FILE", help="the config after the change")
    add("--since", metavar="GIT_REF", help="before is the config, maps and tilesets at this commit")
    add("--out", type=Path, metavar="DIR", help="also draw each changed level, and an index.html")
    options.add_common(parser, options.GATE_FORMATS)


def run(args: argparse.Namespace) -> int:
    before, after, levels = _plan(args)
    work = partial(compare_level, before, after, args.out is not None)
    done = options.parallel(work, levels, args.jobs, "Comparing")
    changes = [each.change for each in done]
    results = list(map(report.gate_result, changes))
    for warning in unmatched_warnings(each.used for each in done if each.used):
        options.warn(warning)
    for result in results:
        if result.error:
            options.tell(f"reach: error: {problem(result)}")
    arcs = report.arc_lines(before.general_settings(), after.general_settings())
    if args.format == "text":
        print(report.changes_text(changes, arcs))
    elif args.format == "json":
        options.print_json({"version": 1, "ok": exit_status(results) == PASSED, "levels": changes})
    else:
        from reach.report.gate import gate_text

        print(
            gate_text(args.format, results, headline="\n".join([*arcs, report.headline(changes)]))
        )
    if args.out:
        write_pictures(args.out, before, after, done)
    return exit_status(results)


def _plan(args: argparse.Namespace) -> tuple[Side, Side, list[Versions]]:
    if not (args.sets or args.to or args.since is not None):
        raise InputError("nothing to compare: give --set KEY=VALUE, --to FILE or --since GIT_REF")
    file = options.config_path(args, args.paths)
    new = load_config(args.to or file, args.sets, args.profile)
    for warning in new.warnings():
        options.warn(warning)
    if args.since is None:
        old = load_config(file, (), args.profile)
        if file is None:
            old.settings()  # says that there is no config
        paths = level_paths(args.paths, old)
        return Side(old), Side(new), [Versions(path, path) for path in paths]
    revision = find_revision(args.since, [*args.paths, file or Path()][0])
    earlier = _config_at(revision, file or args.to, args.profile)
    listing = earlier if isinstance(earlier, Config) else new
    return Side(earlier, revision), Side(new), levels_since(args.paths, listing, new, revision)


def _config_at(revision: Revision, file: Path | None, profile: str | None) -> Config | InputError:
    """Today's config stands in where there was none, as in the commit that adopts it."""
    if file is None:
        raise InputError(NO_CONFIG)
    above = [relative(folder / file.name) for folder in file.resolve().parents[1:]]
    inside = [path for path in above if path.resolve().is_relative_to(revision.root)]
    old = next(filter(revision.has, [file, *inside]), None)
    if old is None:
        options.warn(f"{file} is not in commit {revision.commit[:8]}, so both sides use today's")
        return load_config(file, (), profile)
    try:
        with revision.reader() as read:
            return load_config(old, (), profile, read)
    except InputError as error:
        options.warn(f"the config in commit {revision.commit[:8]} cannot be used: {error}")
        return error
