"""Checks levels: from the cache where it can, and never letting one stop the rest."""

import os
from collections.abc import Sequence
from pathlib import Path
from traceback import extract_tb

from msgspec.structs import replace

from reach.errors import InputError
from reach.files import write_atomically
from reach.level.unmatched import unmatched_warnings
from reach.results import LevelResult
from reach.run import cache
from reach.run.job import Checked, Inputs, Job


def check_level(job: Job) -> Checked:
    if job.use_cache and not job.picture and (recalled := cache.recall(job)):
        return recalled
    checked = _check_afresh(job)
    if job.use_cache and checked.result.status != "error":
        cache.remember(job, checked)
    return checked


def match_warnings(jobs: Sequence[Job], done: Sequence[Checked]) -> list[str]:
    return unmatched_warnings(
        (job.settings, checked.usage)
        for job, checked in zip(jobs, done, strict=True)
        if checked.usage and not isinstance(job.settings, str)
    )


def failure(error: Exception) -> str:
    """An exception as a level's error."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    frames = extract_tb(error.__traceback__)[-1:]
    where = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"this is a bug in reach; please report it: {type(error).__name__}{where}: {error}"


def _check_afresh(job: Job) -> Checked:
    path, inputs, used = job.path.as_posix(), Inputs(), None
    if isinstance(job.settings, str):
        return Checked(LevelResult(path, "error", job.settings), used, inputs)
    try:
        from reach.analysis.analyse import analyse
        from reach.level.build import build_level
        from reach.level.roles import refuse_gaps
        from reach.level.usage import usage
        from reach.tiled.load import load_map

        tiled_map = load_map(
            job.source, inputs.read, lambda _: inputs.find_project(job.path), job.settings.project
        )
        refuse_gaps(tiled_map, job.settings.match)  # or what is missing would seem unmatched
        used = replace(usage(tiled_map, job.settings), path=path)
        analysis = analyse(build_level(tiled_map, job.settings), job.settings, path)
        if job.picture:
            from reach.draw.overlay import overlay_png

            known = job.excused(analysis.result)
            write_atomically(job.picture, overlay_png(tiled_map, analysis, known))
        notes = (*analysis.result.notes, *tiled_map.notes, *(slip.text for slip in used.slips))
        return Checked(replace(analysis.result, notes=notes), used, inputs)
    except Exception as error:
        if isinstance(error, InputError) and _is_same(error.file, job.source):
            error.file = path
        return Checked(LevelResult(path, "error", failure(error)), used, inputs)


def _is_same(file: Path | str | None, source: Path) -> bool:
    return file is not None and os.path.normpath(file) == os.path.normpath(source)
