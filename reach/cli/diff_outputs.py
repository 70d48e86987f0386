"""The pictures and the page of `reach diff --out`."""

from collections.abc import Sequence
from pathlib import Path

from reach.cli import options
from reach.files import write_atomically
from reach.report import changes as report
from reach.report.names import picture_names
from reach.run.changes import Compared
from reach.run.sides import Side

SUMMARY = "summary.png"


def write_pictures(folder: Path, before: Side, after: Side, done: Sequence[Compared]) -> None:
    from reach.draw.outcomes import outcomes_png
    from reach.report.page import Entry, page

    changes = [each.change for each in done]
    names = picture_names([change.path for change in changes], taken=[SUMMARY])
    entries = []
    for each, change, name in zip(done, changes, names, strict=True):
        if each.picture:
            write_atomically(folder / name, each.picture)
        lines = report.tally_line(change), *(c.text for c in change.causes), *report.remarks(change)
        entries.append(
            Entry(
                change.path,
                report.outcome(change),
                report.rank(change),
                change.new_findings,
                name if each.picture else None,
                tuple(filter(None, lines)),
            )
        )
    summary = outcomes_png(before.general_settings(), after.general_settings(), changes)
    write_atomically(folder / SUMMARY, summary)
    index = page("reach diff", report.headline(changes), entries, SUMMARY)
    write_atomically(folder / "index.html", index.encode())
    options.tell(f"reach: wrote {folder / 'index.html'}")
