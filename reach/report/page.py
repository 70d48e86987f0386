"""The page that `--out` writes: every level, worst first. It needs no server and no network."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from reach.files.signature import sign
from reach.report.causes import causes
from reach.report.folder import Overview, Picture
from reach.report.summary import FAILED, PASSED
from reach.report.verdict import Tone, losses
from reach.results import Finding
from reach.text import count, plain

INDEX = "index.html"
WEB = Path(__file__).with_name("web")


@dataclass(frozen=True)
class Entry:
    path: str
    word: str
    tone: Tone
    gist: str = ""  # all that shows of a collapsed level
    facts: Sequence[str] = ()  # a few words each
    lines: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    known: Sequence[Finding] = ()  # the findings that the baseline knows
    picture: Picture | None = None


@dataclass(frozen=True)
class Live:
    """Reloads the page once `script` gives a later revision, as a file:// page cannot fetch."""

    script: str
    revision: int
    time: str

    def script_content(self) -> bytes:
        return sign(f"document.documentElement.dataset.latest = {self.revision};\n".encode())


@dataclass(frozen=True)
class Page:
    command: str
    word: str
    tone: Tone
    summary: str
    entries: Sequence[Entry] = ()  # the worst first
    warnings: Sequence[str] = ()  # about the config and the baseline
    picture: Picture | None = None  # shown ahead of the levels
    error: str = ""  # why no level was checked
    game: str = ""  # a line on whether the game can be finished
    overview: Overview | None = None


def run_verdict(
    status: int, entries: Sequence[Entry] = (), warnings: Sequence[str] = ()
) -> tuple[str, Tone]:
    """An exit status as a word and a tone. Only a run with nothing amiss looks clean."""
    if status != PASSED:
        return "fail" if status == FAILED else "no verdict", "bad"
    doubtful = [entry for entry in entries if entry.tone == "doubtful"]
    if warnings or any(entry.findings or not entry.known for entry in doubtful):
        return "pass with warnings", "doubtful"
    if doubtful:
        return "pass with known findings", "doubtful"
    return ("pass", "good") if entries else ("pass", "neutral")


def html(page: Page, live: Live | None = None) -> bytes:
    """The page as one signed file, with its styles and scripts inside."""
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        plain=plain, url=_url, asset=_asset, causes=causes, losses=losses, counted=count
    )
    template = environment.get_template("report.html.jinja")
    return sign(template.render(page=page, live=live, imports=_imports()).encode())


def _imports() -> dict[str, str]:
    """An import map that holds each module's text, as a file:// page may not load module files."""
    names = sorted(file.name for file in WEB.glob("*.js"))
    return {
        f"reach/{name}": f"data:text/javascript;charset=utf-8,{quote(_asset(name), ' /=(){};,:')}"
        for name in names
    }


def _asset(name: str) -> str:
    return (WEB / name).read_text("utf-8")


def _url(path: str) -> str:
    return quote(os.fsencode(path))
