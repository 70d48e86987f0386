"""Results in the formats that CI systems read. SARIF, the largest, has a file of its own."""

import html
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reach.report.causes import causes, folded
from reach.report.console import NO_LEVELS, level_lines, problem, problem_line, problem_rule
from reach.report.map_text import MapText
from reach.report.sarif import sarif
from reach.report.summary import CLEAN, blocking, facts, rank, run_summary, verdict
from reach.results import LevelResult
from reach.text import log_line, plain

_GITHUB_PROPERTY = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=\S)|(?<=www)\.")


def gate_text(
    form: str, results: Sequence[LevelResult], strict: bool = False, headline: str | None = None
) -> str:
    """The results as github, sarif, junit or markdown. `headline` replaces the usual tally."""
    headline = headline or run_summary(results, strict)
    if form == "github":
        return _github(results, headline)
    if form == "markdown":
        return _markdown(results, headline, strict)
    return _junit(results, strict) if form == "junit" else sarif(results)


def _github(results: Sequence[LevelResult], headline: str) -> str:
    """Workflow commands of GitHub Actions, which annotate the map files."""
    lines = [line for result in folded(results) for line in _annotations(result)]
    if not results:
        lines.append(_annotation("warning", NO_LEVELS, title="reach"))
    return "\n".join([*lines, *map(log_line, headline.splitlines())])


def _annotations(result: LevelResult) -> Iterator[str]:
    """A level's annotations: one for each cause, as GitHub shows only the first few of a step."""
    if rule := problem_rule(result):
        line = problem_line(result)
        yield _annotation("error", problem(result), file=result.path, line=line, title=rule)
    text = MapText(result.path)
    for cause in causes(result.findings):
        first = cause.first
        place = {"line": first.line}
        if not first.line and (cell := text.cell(first)):
            place = {"line": cell.line, "col": cell.first_column, "endColumn": cell.last_column}
        yield _annotation(first.severity, cause.text, file=result.path, **place, title=first.rule)


def _annotation(severity: str, message: str, **properties: str | int | None) -> str:
    listed = ",".join(
        f"{name}={plain(str(value).translate(_GITHUB_PROPERTY))}"
        for name, value in properties.items()
        if value
    )
    return f"::{severity} {listed}::{plain(message).replace('%', '%25')}"


def _junit(results: Sequence[LevelResult], strict: bool) -> str:
    cases = [_test_case(result, strict) for result in results]
    if not cases:
        cases.append(Element("testcase", classname="reach", name="levels"))
        SubElement(cases[0], "skipped", message=NO_LEVELS)
    totals = {"name": "reach", "tests": str(len(cases))} | {
        total: str(sum(case.find(tag) is not None for case in cases))
        for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped"))
    }
    root = Element("testsuites", totals)
    SubElement(root, "testsuite", totals).extend(cases)
    indent(root)
    # ASCII with character references reads the same whatever the console's encoding.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}'


def _test_case(result: LevelResult, strict: bool) -> Element:
    path, words = plain(result.path), verdict(result, strict)
    case = Element("testcase", classname="reach", name=path, file=path)
    if rule := problem_rule(result):
        detail = SubElement(case, "error", type=rule, message=plain(problem(result)))
        detail.text = plain(problem(result))
        return case
    if words == "fail":
        detail = SubElement(case, "failure")
        for cause in causes(blocking(result, strict))[:1]:
            detail.attrib.update(type=cause.first.rule, message=plain(cause.text))
    else:
        # JUnit has no warnings, and "skipped" is its one state that is neither green nor red.
        for cause in causes(result.findings)[:1]:
            SubElement(case, "skipped", message=plain(f"{words}: {cause.text}"))
        detail = SubElement(case, "system-out")
    detail.text = "\n".join(level_lines(result, strict))
    return case


def _markdown(results: Sequence[LevelResult], headline: str, strict: bool) -> str:
    """Markdown for a job summary or a pull request. The worst levels come first."""
    ordered = sorted(results, key=rank)
    blocks = ["## Reachability", *map(_escaped, headline.splitlines())]
    rows = [_table_row(result, strict) for result in ordered]
    table = "\n".join(["| Level | Result | Details |", "|---|---|---|", *rows])
    blocks.append(table if rows else f"**warning**: {NO_LEVELS}")
    for result in folded(ordered):
        items = [f"- **{result.status}**: {_escaped(result.error)}"] if result.error else []
        items += [
            f"- **{cause.first.severity}** `{cause.first.rule}` at {_escaped(cause.text)}"
            for cause in causes(result.findings)
        ]
        if items:
            blocks += [f"### {_escaped(result.path)}", "\n".join(items)]
    return "\n\n".join(blocks)


def _table_row(result: LevelResult, strict: bool) -> str:
    words = verdict(result, strict)
    stressed = words if words == CLEAN else f"**{words}**"
    return f"| {_escaped(result.path)} | {stressed} | {_escaped('; '.join(facts(result)))} |"


def _escaped(text: str) -> str:
    r"""
    >>> print(_escaped("<b>[a](http://b) | $x$"))
    &lt;b&gt;\[a\](http\://b) \| \$x\$
    """
    return html.escape(_MARKUP.sub(r"\\\g<0>", plain(text)), quote=False)
