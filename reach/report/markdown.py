"""Results as Markdown, for a job summary or a pull request."""

import html
import re
from collections.abc import Sequence

from reach.report.causes import causes
from reach.report.summary import facts, outcome, rank
from reach.results import LevelResult
from reach.text import plain

_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=\S)|(?<=www)\.")


def markdown(results: Sequence[LevelResult], headline: str, strict: bool = False) -> str:
    """The worst levels come first."""
    ordered = sorted(results, key=rank)
    blocks = ["## Reachability", *map(escaped, headline.splitlines())]
    if ordered:
        rows = [_row(result, strict) for result in ordered]
        blocks.append("\n".join(["| Level | Result | Details |", "|---|---|---|", *rows]))
    for result in ordered:
        items = [f"- **{result.status}**: {escaped(result.error)}"] if result.error else []
        items += [
            f"- **{cause.first.severity}** `{cause.first.rule}` at {escaped(cause.text)}"
            for cause in causes(result.findings)
        ]
        if items:
            blocks += [f"### {escaped(result.path)}", "\n".join(items)]
    return "\n\n".join(blocks)


def escaped(text: str) -> str:
    r"""
    >>> print(escaped("<b>[a](http://b) | $x$"))
    &lt;b&gt;\[a\](http\://b) \| \$x\$
    """
    return html.escape(_MARKUP.sub(r"\\\g<0>", plain(text)), quote=False)


def _row(result: LevelResult, strict: bool) -> str:
    word = outcome(result, strict)
    verdict = word if word == "pass" else f"**{word}**"
    return f"| {escaped(result.path)} | {verdict} | {escaped('; '.join(facts(result)))} |"
