"""The pictures and the page of `reach diff --out`."""

from collections.abc import Sequence
from pathlib import Path

from reach.cli import options, outputs
from reach.compare.model import LevelChange
from reach.config.load import Config
from reach.files.signature import unsign
from reach.level.unmatched import unmatched_warnings
from reach.report import changes as report
from reach.report.folder import Picture, free_files, save_picture, tidy
from reach.report.names import picture_names
from reach.report.page import INDEX, Entry, Page, html, run_verdict
from reach.report.summary import exit_status
from reach.report.verdict import Tone, losses
from reach.run.changes import Compared, Comparison

SUMMARY = "summary.png"
TONES: dict[str, Tone] = {
    "error": "bad",
    "inconclusive": "bad",
    "breaks": "bad",
    "degrades": "doubtful",
    "fixed": "good",
    "opens": "good",
}


def write_pictures(folder: Path, planned: Sequence[Comparison], done: Sequence[Compared]) -> None:
    from reach.draw.outcomes import outcomes_png

    changes = [each.change for each in done]
    pictures = _save_levels(folder, done)
    summary, warnings = None, []
    if planned:
        before, after, _ = planned[0]
        chart = outcomes_png(before.general_settings(), after.general_settings(), changes)
        summary = Picture.of(outputs.write_beside(folder, SUMMARY, chart), chart)
        warnings = after.config.warnings() if isinstance(after.config, Config) else []
    entries = [_entry(each, pictures.get(each.path)) for each in sorted(changes, key=report.rank)]
    warnings += unmatched_warnings(each.used for each in done if each.used)
    status = exit_status(list(map(report.gate_result, changes)))
    word, tone = run_verdict(status, entries, warnings)
    page = Page("reach diff", word, tone, report.headline(changes), entries, warnings, summary)
    options.tell(f"reach: wrote {outputs.write_beside(folder, INDEX, html(page))}")


def _save_levels(folder: Path, done: Sequence[Compared]) -> dict[str, Picture]:
    paths = [each.change.path for each in done]
    names = picture_names(paths, taken=[SUMMARY])
    drawn = {
        name: (each.change.path, *signed)
        for each, name in zip(done, names, strict=True)
        if (signed := unsign(each.picture or b""))
    }
    files, remarks = free_files(folder, list(drawn))
    outputs.remark(remarks)
    pictures = {
        path: save_picture(file, png, note, "change", Path(path))
        for file, (path, png, note) in zip(files, drawn.values(), strict=True)
    }
    tidy(folder, "change", list(map(Path, paths)), {file.name for file in files})
    return pictures


def _entry(change: LevelChange, picture: Picture | None) -> Entry:
    word = report.outcome(change)
    said = report.tally_line(change) or losses(change.new_findings)
    lines = [said, *(cause.text for cause in change.causes), *report.remarks(change)]
    gist, *rest = list(filter(None, lines)) or [""]
    tone = TONES.get(word, "neutral")
    return Entry(change.path, word, tone, gist, (), rest, change.new_findings, (), picture)
