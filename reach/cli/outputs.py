"""What the commands print and write."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from reach.cli.options import print_json, progress, tell
from reach.errors import InputError
from reach.files import own_content, write_atomically
from reach.files.signature import unsign
from reach.report.causes import folded
from reach.report.console import level_lines, problem
from reach.report.folder import Overview, Picture, free_files, save_picture, tidy
from reach.report.names import picture_names
from reach.report.summary import PASSED, exit_status, headline
from reach.report.verdict import Verdict
from reach.results import GameResult, LevelResult
from reach.run.job import Checked, Job, game_of
from reach.run.levels import check_all


def checked(jobs: Sequence[Job], processes: int | None, label: str) -> list[Checked]:
    """Check the jobs, with a progress bar."""
    return check_all(jobs, processes, lambda done, total: progress(done, total, label))


def with_pictures(jobs: Sequence[Job], folder: Path) -> tuple[list[Job], list[str]]:
    """Each job with a file to draw in, and a remark on each file that has an unusual name."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", folder) from None
    files, remarks = free_files(folder, picture_names([job.path.as_posix() for job in jobs]))
    return [replace(job, picture=file) for job, file in zip(jobs, files, strict=True)], remarks


def picture_of(job: Job, result: LevelResult) -> Path | None:
    """None for a level that cannot be read, and for a room of a game that has no verdict."""
    return None if result.status == "error" or (job.game and result.error) else job.picture


def finish_overlays(
    folder: Path, jobs: Sequence[Job], verdicts: Sequence[Verdict]
) -> list[Picture | None]:
    """Heads each overlay with the gate's verdict, and removes those that are out of date."""
    pictures = [_finished(job, verdict) for job, verdict in zip(jobs, verdicts, strict=True)]
    tidy(folder, "overlay", [job.path for job in jobs], {each.name for each in pictures if each})
    return pictures


def _finished(job: Job, verdict: Verdict) -> Picture | None:
    file = picture_of(job, verdict.result)
    if not file or not (drawn := unsign(own_content(file) or b"")):
        return None
    from reach.draw.frame import reheaded
    from reach.draw.headings import gate_heading

    png, note = reheaded(*drawn, gate_heading(verdict, verdict.result.path))
    return save_picture(file, png, note, "overlay", job.path)


def game_map(folder: Path, jobs: Sequence[Job], done: Sequence[Checked]) -> Overview | None:
    """Writes the picture of the run's game. An editor's check of one room gets none."""
    drawn = next((checked.map for checked in done if checked.map), None)
    if not drawn or not game_of(done) or any(job.source != job.path for job in jobs):
        return None
    taken = {job.picture.name.casefold() for job in jobs if job.picture}
    name = next(name for name in (f"game{'_' * n}.png" for n in count()) if name not in taken)
    return Overview(Picture.of(write_beside(folder, name, drawn.png), drawn.png), drawn.rooms)


def remark(remarks: Sequence[str]) -> None:
    for each in remarks:
        tell(f"reach: {each}")


def write_beside(folder: Path, name: str, content: bytes) -> Path:
    """Write a file in `folder`, under another name if `name` is a file of the user's."""
    [file], remarks = free_files(folder, [name])
    remark(remarks)
    write_atomically(file, content)
    return file


def write_picture(out: Path, name: str, picture: bytes) -> None:
    """Write a picture to `out`: a PNG file, or a folder in which the picture gets `name`."""
    if os.path.isdir(out) or not out.suffix:  # noqa: PTH112
        out = write_beside(out, name, picture)
    elif out.suffix.lower() == ".png":
        write_atomically(out, picture, named_by_user=True)
    else:  # refusing other suffixes also keeps a mistyped --out from replacing a map
        raise InputError("the picture is a PNG, so its name must end in .png", out)
    tell(f"reach: wrote {out}")


def print_problem(result: LevelResult) -> None:
    if result.error:
        sys.stdout.flush()  # keeps the two streams in order in a log
        tell(f"reach: error: {problem(result)}")


def print_levels(results: Sequence[LevelResult], strict: bool) -> None:
    for result in folded(results):
        print_problem(result)
        print(*level_lines(result, strict), sep="\n")


def print_document(
    form: str, results: Sequence[LevelResult], strict: bool, game: GameResult | None = None
) -> None:
    for result in folded(results):
        print_problem(result)
    if form == "json":
        top = {"version": 1, "ok": exit_status(results, strict) == PASSED}
        print_json(top | ({"game": game} if game else {}) | {"levels": results})
    else:
        from reach.report.gate import gate_text

        print(gate_text(form, results, strict, "\n".join(headline(results, strict, game))))
