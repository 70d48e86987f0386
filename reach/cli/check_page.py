"""The page of `reach check --out`, which under --watch reloads itself."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reach.cli import outputs
from reach.errors import InputError
from reach.files import own_content, write_atomically
from reach.report.folder import Picture, free_files
from reach.report.page import INDEX, Entry, Live, Page, html, run_verdict
from reach.report.summary import UNDECIDED, exit_status, game_line, rank, run_summary
from reach.report.verdict import Verdict, shares
from reach.run.job import Checked, Job, game_of
from reach.text import number

COMMAND = "reach check"
LIVE_SCRIPT = "index-live.js"
TONE_ORDER = ("bad", "doubtful", "good")


class CheckPage:
    def __init__(self, folder: Path, is_live: bool) -> None:
        self.folder = folder
        self.written: list[Path] = []  # the page first
        self._names = [INDEX, LIVE_SCRIPT] if is_live else [INDEX]

    def show(
        self,
        jobs: Sequence[Job],
        done: Sequence[Checked],
        verdicts: Sequence[Verdict],
        warnings: list[str],
        strict: bool,
    ) -> None:
        pictures = outputs.finish_overlays(self.folder, jobs, verdicts)
        levels = sorted(zip(verdicts, pictures, strict=True), key=lambda each: _badness(each[0]))
        entries = [_entry(*level) for level in levels]
        results = [verdict.result for verdict in verdicts]
        word, tone = run_verdict(exit_status(results, strict), entries, warnings)
        page = Page(COMMAND, word, tone, run_summary(results, strict), entries, warnings)
        overview = outputs.game_map(self.folder, jobs, done)
        self._write(replace(page, game=game_line(game_of(done)), overview=overview))

    def show_error(self, error: InputError) -> None:
        """Replace the page with an error, so that an earlier verdict is not left on show."""
        [file], _ = free_files(self.folder, [INDEX])
        if LIVE_SCRIPT in self._names or own_content(file):
            with suppress(InputError):  # the first error is the one to tell
                self._write(Page(COMMAND, *run_verdict(UNDECIDED), "Not checked", error=str(error)))

    def close(self) -> None:
        """Remove the live script, which tells an open page that the watch has ended."""
        for script in filter(own_content, self.written[1:]):
            with suppress(OSError):
                script.unlink()

    def _write(self, page: Page) -> None:
        files, remarks = free_files(self.folder, self._names)
        if files != self.written:
            outputs.remark(remarks)
        file, *scripts = files
        now = time.time_ns() // 10**6
        live = Live(scripts[0].name, now, time.strftime("%X")) if scripts else None
        write_atomically(file, html(page, live))
        if live:
            write_atomically(scripts[0], live.script_content())
        self.written = files


def _badness(verdict: Verdict) -> tuple[int, int, bool]:
    follows = all(finding.cause for finding in verdict.result.findings)
    return TONE_ORDER.index(verdict.tone), rank(verdict.result), follows


def _entry(verdict: Verdict, picture: Picture | None) -> Entry:
    result = verdict.result
    facts = [f"{share} reached" for share in shares(result)]
    if jump := result.tightest_jump:
        facts.append(f"tightest jump {number(jump.window_ms, 0)} ms")
    return Entry(
        path=result.path,
        word=verdict.word,
        tone=verdict.tone,
        gist=verdict.gist,
        facts=facts,
        lines=result.notes,
        findings=result.findings,
        known=verdict.known,
        picture=picture,
    )
