"""Results as a SARIF 2.1.0 log."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from reach.report.causes import located
from reach.report.console import problem
from reach.report.rules import MEANINGS, problem_line, problem_rule
from reach.results import LevelResult
from reach.text import plain
from reach.version import __version__

# In a SARIF message, brackets make a link and braces a placeholder.
_MESSAGE = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def sarif(results: Sequence[LevelResult]) -> str:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in MEANINGS.items()]
    run = {
        "tool": {"driver": {"name": "reach", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not any(map(problem_rule, results))}],
        "results": [entry for result in results for entry in _entries(result)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _entries(result: LevelResult) -> Iterator[dict[str, Any]]:
    if rule := problem_rule(result):
        yield _entry(rule, "error", problem(result), result.path, problem_line(result))
    for finding in result.findings:
        entry = _entry(finding.rule, finding.severity, located(finding), result.path, finding.line)
        place = {"x": finding.x, "y": finding.y, "object_id": finding.object_id}
        yield entry | {"properties": place}


def _entry(rule: str, level: str, message: str, path: str, line: int | None) -> dict[str, Any]:
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": line or 1}}
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": plain(message).translate(_MESSAGE)},
        "locations": [{"physicalLocation": location}],
    }
