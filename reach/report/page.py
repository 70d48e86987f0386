"""The page that `--out` writes: every level, worst first. It needs no server and no network."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from reach.report.causes import causes
from reach.results import Finding
from reach.text import count, plain

# How an outcome is coloured, by its first word. Any other is neutral.
TONES = {
    **dict.fromkeys(("fail", "breaks", "error"), "bad"),
    **dict.fromkeys(("warn", "warning", "degrades", "inconclusive"), "doubtful"),
    **dict.fromkeys(("pass", "fixed", "opens"), "good"),
}


@dataclass(frozen=True)
class Entry:
    path: str
    outcome: str
    rank: int  # lower is worse
    findings: Sequence[Finding]
    picture: str | None  # relative to the page, with forward slashes
    lines: tuple[str, ...] = ()


def page(title: str, summary: str, entries: Sequence[Entry], picture: str | None = None) -> str:
    """`picture` is shown ahead of the levels."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(plain=plain, url=_url, tone=_tone, causes=causes, counted=count)
    template = files("reach.report").joinpath("page.html.jinja").read_text("utf-8")
    return environment.from_string(template).render(
        title=title,
        summary=summary,
        picture=picture,
        entries=sorted(entries, key=lambda entry: entry.rank),
    )


def _url(path: str) -> str:
    return quote(os.fsencode(path))


def _tone(outcome: str) -> str:
    return TONES.get(outcome.partition(" ")[0].lower(), "neutral")
