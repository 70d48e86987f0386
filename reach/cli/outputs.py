"""What `check` and `render` print and write."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reach.cli.options import print_json, tell
from reach.errors import InputError
from reach.files import write_atomically
from reach.report.console import level_lines, problem
from reach.report.names import picture_names
from reach.report.summary import PASSED, exit_status, facts, outcome, rank, run_summary
from reach.results import LevelResult
from reach.run.job import Job


def with_pictures(jobs: Sequence[Job], folder: Path) -> list[Job]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", folder) from None
    names = picture_names([job.path.as_posix() for job in jobs])
    return [replace(job, picture=folder / name) for job, name in zip(jobs, names, strict=True)]


def picture_of(job: Job, result: LevelResult) -> Path | None:
    return None if result.status == "error" else job.picture


def print_problem(result: LevelResult) -> None:
    if result.error:
        sys.stdout.flush()  # keeps the two streams in order in a log
        tell(f"reach: error: {problem(result)}")


def print_levels(results: Sequence[LevelResult], strict: bool) -> None:
    for result in results:
        print_problem(result)
        print(*level_lines(result, strict), sep="\n")


def print_document(form: str, results: Sequence[LevelResult], strict: bool) -> None:
    for result in results:
        print_problem(result)
    if form == "json":
        print_json({"version": 1, "ok": exit_status(results, strict) == PASSED, "levels": results})
    else:
        from reach.report.gate import gate_text

        print(gate_text(form, results, strict))


def write_page(
    folder: Path, jobs: Sequence[Job], results: Sequence[LevelResult], strict: bool
) -> Path:
    from reach.report.page import Entry, page

    entries = [
        Entry(
            path=result.path,
            outcome=outcome(result, strict),
            rank=rank(result),
            findings=result.findings,
            picture=picture.name if (picture := picture_of(job, result)) else None,
            lines=tuple(filter(None, [result.error, "; ".join(facts(result))])),
        )
        for job, result in zip(jobs, results, strict=True)
    ]
    file = folder / "index.html"
    write_atomically(file, page("reach check", run_summary(results, strict), entries).encode())
    return file


def write_picture(out: Path, name: str, picture: bytes) -> None:
    """`out` is a PNG file, or a folder in which the picture gets `name`."""
    file = out / name if os.path.isdir(out) or not out.suffix else out  # noqa: PTH112
    if file.suffix.lower() != ".png":  # which also keeps a slip of the hand from replacing a map
        raise InputError("the picture is a PNG, so its name must end in .png", file)
    write_atomically(file, picture)
    tell(f"reach: wrote {file}")
