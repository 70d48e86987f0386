"""`reach check`: analyses levels, and fails on their findings."""

import argparse
import os
import sys
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from reach.cli import options, outputs
from reach.cli.plan import plan
from reach.config.globs import absolute
from reach.config.load import CONFIG_NAME, Config
from reach.errors import InputError
from reach.report.baseline import Baseline, read_baseline
from reach.report.summary import exit_status, headline
from reach.report.verdict import judged
from reach.results import LevelResult
from reach.run.job import Checked, Job, game_of
from reach.run.levels import match_warnings
from reach.run.selection import room_paths
from reach.text import count, log_line

if TYPE_CHECKING:
    from reach.cli.check_page import CheckPage


class Task(Struct, frozen=True):
    """The work that the arguments ask for, given the files as they are now."""

    jobs: list[Job]
    warnings: list[str]  # about the configs
    remarks: list[str]  # on the names of the pictures
    baseline: Baseline | None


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
    page = None
    if args.out:
        from reach.cli.check_page import CheckPage

        page = CheckPage(args.out, is_live=args.watch)
    if args.watch:
        _Watch(args, page).run()
    try:
        task = _task(args)
        done = outputs.checked(task.jobs, args.jobs, "Checking")
        outputs.remark(task.remarks)
        return _report(args, task, done, page, set(task.jobs))
    except InputError as error:
        if page:
            page.show_error(error)
        raise


def _task(args: argparse.Namespace) -> Task:
    jobs, warnings = plan(args)
    jobs, remarks = outputs.with_pictures(jobs, args.out) if args.out else (jobs, [])
    baseline = _baseline(args)
    if baseline and args.out:
        jobs = [
            replace(job, known="all" if args.write_baseline else baseline.of_level(job.path))
            for job in jobs
        ]
    return Task(jobs, warnings, remarks, baseline)


def _baseline(args: argparse.Namespace) -> Baseline | None:
    if args.write_baseline and not os.path.exists(args.write_baseline):  # noqa: PTH110
        return Baseline(args.write_baseline)
    file = args.baseline or args.write_baseline
    return read_baseline(file) if file else None


def _report(
    args: argparse.Namespace,
    task: Task,
    done: Sequence[Checked],
    page: "CheckPage | None",
    news: Collection[Job],
) -> int:
    """Print the results, and return the exit status. Text lists only the levels in `news`."""
    found = results = [checked.result for checked in done]
    warnings = [*task.warnings, *match_warnings(task.jobs, done)]
    if baseline := task.baseline:
        if args.write_baseline:
            baseline = _rewritten(baseline, found)
        warnings += baseline.stale(found)
        results = [baseline.applied(result) for result in found]
    for warning in warnings:
        options.warn(warning)
    if page:
        verdicts = [judged(*pair, args.strict) for pair in zip(found, results, strict=True)]
        page.show(task.jobs, done, verdicts, warnings, args.strict)
    if args.format == "text":
        listed = [result for job, result in zip(task.jobs, results, strict=True) if job in news]
        outputs.print_levels(listed, args.strict)
        print(*map(log_line, headline(results, args.strict, game_of(done))), sep="\n")
    else:
        outputs.print_document(args.format, results, args.strict, game_of(done))
    sys.stdout.flush()
    if page:
        options.tell(f"reach: wrote {page.written[0]}")
    return exit_status(results, args.strict)


def _rewritten(baseline: Baseline, results: Sequence[LevelResult]) -> Baseline:
    baseline = baseline.updated(results)
    baseline.write()
    options.tell(f"reach: wrote {count(len(baseline.entries), 'finding')} to {baseline.path}")
    return baseline


def _rooms(game: Config, jobs: Sequence[Job]) -> list[Path]:
    return room_paths(game, [job.path for job in jobs if job.config_digest == game.digest])


class _Watch:
    """The loop of --watch. After a file event, it rechecks only levels whose inputs differ."""

    def __init__(self, args: argparse.Namespace, page: "CheckPage | None") -> None:
        self._args = args
        self._page = page
        self._done: dict[Job, Checked] = {}
        self._games: dict[str, Config] = {}  # by digest
        self._rooms: dict[str, list[Path]] = {}  # that each game had when it was last checked
        self._shown: Task | str | None = None  # what was last reported; a str is an error

    def run(self) -> None:
        from reach.run.watch import Watched, changes

        try:
            for _ in changes(lambda: Watched.of(self._files(), self._trees())):
                try:
                    self._look()
                except InputError as error:
                    self._refuse(error)
        finally:
            if self._page:
                self._page.close()

    def _look(self) -> None:
        task = _task(self._args)
        # By identity, so that the inputs which a game's rooms share are hashed once.
        inputs = {id(done.inputs): done.inputs for done in self._done.values()}
        unchanged = {key for key, each in inputs.items() if each.are_unchanged()}
        stale = {job for job in task.jobs if not self._is_current(job, unchanged)}
        self._games = {job.config_digest: game for job in task.jobs if (game := job.game)}
        rooms = {digest: _rooms(game, task.jobs) for digest, game in self._games.items()}
        games = {job.config_digest for job in stale if job.game}
        games.update(digest for digest in rooms if rooms[digest] != self._rooms.get(digest))
        stale.update(job for job in task.jobs if job.config_digest in games and job.game)
        kept = {job: self._done[job] for job in task.jobs if job not in stale}
        news = [job for job in task.jobs if job not in kept]
        if news or task != self._shown or self._page_is_gone():
            redone = outputs.checked(news, self._args.jobs, "Checking")
            self._done = kept | dict(zip(news, redone, strict=True))
            self._rooms = rooms
            if task != self._shown:
                outputs.remark(task.remarks)
            _report(self._args, task, [self._done[job] for job in task.jobs], self._page, set(news))
            options.tell(f"reach: {time.strftime('%X')}: watching for changes; Ctrl-C stops")
        self._shown = task

    def _refuse(self, error: InputError) -> None:
        if self._shown != str(error):
            options.tell(f"reach: error: {error}")
        if self._page and (self._shown != str(error) or self._page_is_gone()):
            self._page.show_error(error)
        self._shown = str(error)

    def _is_current(self, job: Job, unchanged: Collection[int]) -> bool:
        if not (checked := self._done.get(job)):
            return False
        picture = outputs.picture_of(job, checked.result)
        return id(checked.inputs) in unchanged and (not picture or os.path.exists(picture))  # noqa: PTH110

    def _page_is_gone(self) -> bool:
        return not all(map(os.path.exists, self._page.written if self._page else ()))

    def _files(self) -> list[Path]:
        args = self._args
        named = [*args.paths, args.stands_at, args.baseline, self._config()]
        configs = options.configs(args, args.paths)
        named += map(configs.file, [*args.paths, *(job.path for job in self._done)])
        read = map(Path, {name for done in self._done.values() for name, _ in done.inputs.files})
        written = self._page.written if self._page else []
        return [*filter(None, named), *(job.source for job in self._done), *read, *written]

    def _trees(self) -> list[Path]:
        """Where a new level may appear: in a folder that is named, or one that a config covers."""
        paths: list[Path] = self._args.paths
        if paths and not self._args.changed:
            return [*paths, *(game.root for game in self._games.values())]
        root = absolute(self._config().parent)
        places = {absolute(job.path).parent for job in self._done}
        return [root, *(place for place in places if not place.is_relative_to(root))]

    def _config(self) -> Path:
        """The config's path or, if there is none yet, where `reach init` will put one."""
        return options.config_path(self._args, self._args.paths) or Path(CONFIG_NAME)
