"""Checks levels: from the cache where it can, and never letting one stop the rest."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from traceback import extract_tb
from typing import TYPE_CHECKING

from msgspec.structs import replace

from reach.config.schema import Settings
from reach.errors import InputError
from reach.files import write_atomically
from reach.level.unmatched import Usage, unmatched_warnings
from reach.results import LevelResult
from reach.run import cache
from reach.run.job import Checked, CheckedGame, Inputs, Job
from reach.run.pool import map_in_order
from reach.run.selection import room_paths

if TYPE_CHECKING:
    from reach.tiled.model import Map


def check_all(
    jobs: Sequence[Job],
    processes: int | None,
    watch: Callable[[Iterable[Checked], int], Iterable[Checked]] = lambda done, _: done,
) -> list[Checked]:
    """Check every job, with the rooms of each game together.

    `watch` wraps the results of the other levels, and gets their number, to show progress.
    """
    games: dict[str | None, list[Job]] = defaultdict(list)
    for job in jobs:
        games[job.config_digest if job.game else None].append(job)
    levels = games.pop(None, [])
    checked = watch(map_in_order(check_level, levels, processes), len(levels))
    done = dict(zip(map(id, levels), checked, strict=True))
    for rooms in games.values():
        done |= zip(map(id, rooms), _check_game(rooms, processes), strict=True)
    return [done[id(job)] for job in jobs]


def check_level(job: Job) -> Checked:
    keeps = job.use_cache and job.source == job.path  # an editor's temporary copy is not cached
    if keeps and not job.picture and (recalled := cache.recall(job)):
        return recalled
    checked = _check_afresh(job)
    if keeps and checked.result.status != "error":
        cache.remember(job, checked)
    return checked


def match_warnings(jobs: Sequence[Job], done: Sequence[Checked]) -> list[str]:
    return unmatched_warnings(
        (job.settings, checked.usage)
        for job, checked in zip(jobs, done, strict=True)
        if checked.usage and not isinstance(job.settings, str)
    )


def failure(error: Exception, path: Path | None = None, source: Path | None = None) -> str:
    """An exception as the error of a level that stands at `path` and was read from `source`."""
    if isinstance(error, InputError):
        if path and source and _is_same(error.file, source):
            error.file = path.as_posix()
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    frames = extract_tb(error.__traceback__)[-1:]
    where = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"this is a bug in reach; please report it: {type(error).__name__}{where}: {error}"


def load(path: Path, source: Path, settings: Settings, inputs: Inputs) -> "Map":
    from reach.tiled.load import load_map

    return load_map(source, inputs.read, lambda _: inputs.find_project(path), settings.project)


def map_notes(tiled_map: "Map", used: Usage) -> tuple[str, ...]:
    return *tiled_map.notes, *(slip.text for slip in used.slips)


def _check_game(jobs: Sequence[Job], processes: int | None) -> list[Checked]:
    config, version = jobs[0].config, [job.source for job in jobs]
    assert config
    paths = [job.path for job in jobs]
    key = config.digest, paths, room_paths(config, paths)
    keeps = jobs[0].use_cache and not jobs[0].picture and version == paths
    game = cache.recall_value(key, CheckedGame) if keeps else None
    if not (game and game.inputs.are_unchanged()):
        from reach.run.game import check_game

        game = check_game(config, jobs, processes)
        if keeps and not any(checked.result.error for checked in game.rooms):
            cache.remember_value(key, game)
    return [replace(checked, inputs=game.inputs) for checked in game.rooms]


def _check_afresh(job: Job) -> Checked:
    path, inputs, used, settings = job.path.as_posix(), Inputs(), None, job.settings
    if isinstance(settings, str):
        return Checked(LevelResult(path, "error", settings), used, inputs)
    try:
        from reach.game.alone import judge_level
        from reach.level.players import Players
        from reach.level.roles import refuse_gaps
        from reach.level.usage import usage

        tiled_map = load(job.path, job.source, settings, inputs)
        refuse_gaps(tiled_map, settings.match)  # first, or a missing tile would seem unmatched
        used = replace(usage(tiled_map, settings), path=path)
        players = Players.of(job.config, job.path) if job.config else Players(lambda _: settings)
        judged = judge_level(tiled_map, players, path)
        if job.picture:
            from reach.draw.overlay import judged_png

            write_atomically(job.picture, judged_png(tiled_map, judged, job.excused(judged.result)))
        notes = (*judged.result.notes, *map_notes(tiled_map, used))
        return Checked(replace(judged.result, notes=notes), used, inputs, judged.game)
    except Exception as error:
        return Checked(
            LevelResult(path, "error", failure(error, job.path, job.source)), used, inputs
        )


def _is_same(file: Path | str | None, source: Path) -> bool:
    return file is not None and os.path.normpath(file) == os.path.normpath(source)
