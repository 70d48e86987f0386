"""Results as JUnit XML, with one test case for each level."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reach.report.causes import causes
from reach.report.console import level_lines, problem
from reach.report.rules import problem_rule
from reach.report.summary import blocking, outcome
from reach.results import LevelResult
from reach.text import plain


def junit(results: Sequence[LevelResult], strict: bool = False) -> str:
    cases = [_case(result, strict) for result in results]
    totals = {
        "name": "reach",
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": str(sum(case.find("error") is not None for case in cases)),
    }
    root = Element("testsuites", totals)
    SubElement(root, "testsuite", totals).extend(cases)
    indent(root)
    # ASCII with character references reads the same whatever the console's encoding.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}'


def _case(result: LevelResult, strict: bool) -> Element:
    path = plain(result.path)
    case = Element("testcase", classname="reach", name=path, file=path)
    if rule := problem_rule(result):
        detail = SubElement(case, "error", type=rule, message=plain(problem(result)))
        detail.text = plain(problem(result))
        return case
    if outcome(result, strict) == "fail":
        detail = SubElement(case, "failure")
        for cause in causes(blocking(result, strict))[:1]:
            detail.attrib.update(type=cause.first.rule, message=plain(cause.text))
    else:
        detail = SubElement(case, "system-out")
    detail.text = "\n".join(level_lines(result, strict))
    return case
