"""Results as GitHub Actions workflow commands, which annotate the map files."""

from collections.abc import Sequence

from reach.report.causes import causes
from reach.report.console import problem
from reach.report.rules import problem_line, problem_rule
from reach.results import LevelResult
from reach.text import log_line, plain

_PROPERTY = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


def github(results: Sequence[LevelResult], headline: str) -> str:
    """One annotation for each cause, as GitHub shows only the first few of a step."""
    lines = []
    for result in results:
        if rule := problem_rule(result):
            line = problem_line(result)
            lines.append(_annotation("error", result.path, line, rule, problem(result)))
        for cause in causes(result.findings):
            first = cause.first
            lines.append(
                _annotation(first.severity, result.path, first.line, first.rule, cause.text)
            )
    return "\n".join([*lines, *map(log_line, headline.splitlines())])


def _annotation(severity: str, path: str, line: int | None, rule: str, message: str) -> str:
    properties = {"file": path, "line": line, "title": rule}
    listed = ",".join(
        f"{name}={plain(str(value).translate(_PROPERTY))}"
        for name, value in properties.items()
        if value
    )
    return f"::{severity} {listed}::{plain(message).replace('%', '%25')}"
