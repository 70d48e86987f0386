"""The formats that CI systems read, by name."""

from collections.abc import Sequence

from reach.report.github import github
from reach.report.junit import junit
from reach.report.markdown import markdown
from reach.report.sarif import sarif
from reach.report.summary import run_summary
from reach.results import LevelResult


def gate_text(
    form: str, results: Sequence[LevelResult], strict: bool = False, headline: str | None = None
) -> str:
    """`form` is github, sarif, junit or markdown. `headline` replaces the count of outcomes."""
    headline = headline or run_summary(results, strict)
    if form == "github":
        return github(results, headline)
    if form == "markdown":
        return markdown(results, headline, strict)
    return junit(results, strict) if form == "junit" else sarif(results)
