"""`reach diff`: what a change breaks."""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from reach.cli import options
from reach.compare.change import Sift
from reach.config.globs import absolute
from reach.config.load import NO_CONFIG, Config, load_config
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.unmatched import unmatched_warnings
from reach.report import changes as report
from reach.report.baseline import read_baseline
from reach.report.console import problem
from reach.report.summary import PASSED, exit_status
from reach.results import GameResult, LevelResult
from reach.run.changes import Compared, Comparer, Comparison, is_room
from reach.run.history import Revision, find_revision
from reach.run.selection import Configs, level_paths, relative
from reach.run.sides import Side, Versions, levels_since
from reach.text import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_paths(parser)
    add = parser.add_argument
    add("--to", type=Path, metavar="FILE", help="the config after the change")
    add("--since", metavar="GIT_REF", help="before is the config, maps and tilesets at this commit")
    add("--baseline", type=Path, metavar="FILE", help="a finding that is in FILE is not new")
    add("--out", type=Path, metavar="DIR", help="also draw each changed level, and an index.html")
    options.add_common(parser, options.GATE_FORMATS)


def run(args: argparse.Namespace) -> int:
    planned = _plan(args)
    sift = read_baseline(args.baseline).applied if args.baseline else None
    done, games = _compare(args, planned, sift)
    changes = [each.change for each in done]
    results = list(map(report.gate_result, changes))
    for warning in unmatched_warnings(each.used for each in done if each.used):
        options.warn(warning)
    _tell_errors(results)
    arcs = _arc_lines(planned) + [line for game in games for line in report.game_lines(*game)]
    if args.format == "text":
        print(report.changes_text(changes, arcs))
    elif args.format == "json":
        top: dict[str, object] = {"version": 1, "ok": exit_status(results) == PASSED}
        if len(games) == 1:
            top["old_game"], top["game"] = games[0]
        options.print_json(top | {"levels": changes})
    else:
        from reach.report.gate import gate_text

        print(
            gate_text(args.format, results, headline="\n".join([*arcs, report.headline(changes)]))
        )
    if args.out:
        from reach.cli.diff_outputs import write_pictures

        write_pictures(args.out, planned, done)
    return exit_status(results)


def _compare(
    args: argparse.Namespace, planned: Sequence[Comparison], sift: Sift | None
) -> tuple[list[Compared], list[tuple[GameResult | None, GameResult | None]]]:
    """The comparison of each level, and each game's result before and after."""
    groups: dict[object, list[Comparison]] = defaultdict(list)
    for each in planned:
        groups[is_room(each) and (id(each[0].config), id(each[1].config))].append(each)
    levels, work = groups.pop(False, []), Comparer(args.out is not None, not args.no_cache, sift)
    done = dict(
        zip(map(id, levels), options.parallel(work, levels, args.jobs, "Comparing"), strict=True)
    )
    games = []
    for rooms in groups.values():
        from reach.run.game_changes import compare_game

        game = compare_game(rooms, work, args.jobs)
        done |= zip(map(id, rooms), game.rooms, strict=True)
        games.append((game.before, game.after))
    return [done[id(each)] for each in planned], games


def _tell_errors(results: Sequence[LevelResult]) -> None:
    """Print each distinct error once, however many levels it keeps from being checked."""
    alike: dict[str, list[LevelResult]] = {}
    for result in results:
        if result.error:
            alike.setdefault(result.error, []).append(result)
    for first, *others in alike.values():
        more = f" (the same for {count(len(others), 'more level')})" if others else ""
        options.tell(f"reach: error: {problem(first)}{more}")


def _plan(args: argparse.Namespace) -> list[Comparison]:
    if not (args.sets or args.to or args.since is not None):
        raise InputError("nothing to compare: give --set KEY=VALUE, --to FILE or --since GIT_REF")
    unchanged = Configs(args.paths, args.config, partial(load_config, profile=args.profile))
    changed = options.configs(args, args.paths)
    if args.since is None:
        planned = []
        for path, old in unchanged.levels().items():
            if old.path is None:
                old.settings()  # raises the error that there is no config
            planned.append((Side(old), Side(changed.at(args.to or old.path)), Versions(path, path)))
        planned += _listed_only_after(planned) if args.to and not args.paths else []
    else:
        planned = list({absolute(each[2].path): each for each in _since(args, changed)}.values())
    for warning in changed.warnings():
        options.warn(warning)
    return planned


def _listed_only_after(planned: Sequence[Comparison]) -> list[Comparison]:
    """The levels that the config of --to adds. One from another folder only lends its settings."""
    (before, after, _), known = planned[0], {absolute(each[2].path) for each in planned}
    assert isinstance(before.config, Config) and isinstance(after.config, Config)
    if not after.config.levels or after.config.root != before.config.root:
        return []
    added = (path for path in level_paths([], after.config) if absolute(path) not in known)
    return [(before, after, Versions(None, path)) for path in added]


def _since(args: argparse.Namespace, configs: Configs) -> Iterator[Comparison]:
    """The comparisons for --since. On each side, a map has the config nearest to it then."""
    groups: dict[Path | None, list[Path]] = {} if args.paths else {configs.file(): []}
    for path in args.paths:
        groups.setdefault(configs.file(path), []).append(path)
    config_at = cache(partial(_config_at, profile=args.profile))
    for file, paths in groups.items():
        if not (file or args.to or paths):
            raise InputError(NO_CONFIG)
        revision = find_revision(args.since, [*paths, file or Path()][0])
        file_at = cache(partial(_file_at, revision))
        earlier: Config | InputError
        if file or args.to:
            new, earlier = (
                configs.at(args.to or file),
                config_at(revision, file_at(file or args.to)),
            )
        else:  # a folder of games, each with its own config
            new = earlier = load_config(None)
        listing = earlier if isinstance(earlier, Config) else new
        for versions in levels_since(paths, listing, new, revision):
            own = (
                configs.own_file(versions.path, new) if not args.to else configs.file(versions.path)
            )
            today = configs.at(args.to or own)
            if today is not new and versions.path not in paths and today.excludes(versions.path):
                continue
            folder = (versions.before or versions.path).parent
            then = file_at(own or args.to, None if args.config else folder)
            yield Side(config_at(revision, then), revision), Side(today), versions


def _file_at(revision: Revision, file: Path | None, folder: Path | None = None) -> Path:
    """The config's path in the commit: the nearest to `folder`, else `file`, else one above it."""
    if file is None:
        raise InputError(NO_CONFIG)
    home = file.resolve().parent
    way = (folder.resolve(), *folder.resolve().parents) if folder else ()
    nearer = [relative(each / file.name) for each in way if home in each.parents]
    above = [
        relative(each / file.name) for each in home.parents if each.is_relative_to(revision.root)
    ]
    return next(filter(revision.has, [*nearer, file, *above]), file)


def _config_at(revision: Revision, file: Path, profile: str | None) -> Config | InputError:
    """A commit's config, or its error. Today's stands in if the commit has no such file."""
    if not revision.has(file):
        options.warn(f"{file} is not in commit {revision.commit[:8]}, so both sides use today's")
        return load_config(file, (), profile)
    try:
        with revision.reader() as read:
            return load_config(file, (), profile, read)
    except InputError as error:
        options.warn(f"the config in commit {revision.commit[:8]} cannot be used: {error}")
        return error


def _arc_lines(planned: Sequence[Comparison]) -> list[str]:
    """Lines on how the player's moves change, under each config's name if configs differ."""
    sides = {(id(before.config), id(after.config)): (before, after) for before, after, _ in planned}
    blocks: dict[tuple[str, ...], list[str]] = {}
    for before, after in sides.values():
        lines = report.arc_lines(before.general_settings(), after.general_settings())
        lines += _flag_lines(before.config, after.config)
        name = after.config.path if isinstance(after.config, Config) else None
        blocks.setdefault(tuple(lines), []).append(str(name))
    if len(blocks) == 1:
        return list(*blocks)
    return [line for lines, names in blocks.items() for line in (f"{', '.join(names)}:", *lines)]


def _flag_lines(before: Config | InputError, after: Config | InputError) -> Iterator[str]:
    """Lines on the keys that change only for a player who holds a flag."""
    if isinstance(before, Config) and isinstance(after, Config):
        for flag in dict(after.flags):
            with suppress(InputError):  # only an override completes the settings
                general = report.changed_keys(before.settings(), after.settings())
                own = report.changed_keys(*(c.holding([flag]).settings() for c in (before, after)))
                if keys := [key for key in own if key not in general]:
                    yield f"change with {spell(flag)}: {', '.join(keys)}"
