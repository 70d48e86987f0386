"""Results as a SARIF 2.1.0 log, with every property that GitHub's code scanning requires."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from reach.config.schema import Rules
from reach.report.causes import located
from reach.report.console import NO_LEVELS, problem, problem_line, problem_rule
from reach.report.map_text import MapText, Region
from reach.report.rules import RULES
from reach.results import LevelResult
from reach.text import plain
from reach.version import __version__

Json = dict[str, Any]

# In a SARIF message, brackets make a link and braces a placeholder.
_MESSAGE = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def sarif(results: Sequence[LevelResult]) -> str:
    invocation: Json = {"executionSuccessful": not any(map(problem_rule, results))}
    if not results:
        warning = {"level": "warning", "message": {"text": NO_LEVELS}}
        invocation["toolExecutionNotifications"] = [warning]
    run = {
        "tool": {"driver": {"name": "reach", "version": __version__, "rules": list(_rules())}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [entry for result in results for entry in _entries(result)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _rules() -> Iterator[Json]:
    defaults = msgspec.to_builtins(Rules())
    for name, rule in RULES.items():
        severity = defaults.get(name, "error")
        advice = f"{rule.meaning}\n\n{rule.cure}"
        yield {
            "id": name,
            "name": name.title().replace("-", ""),
            "shortDescription": {"text": rule.title},
            "fullDescription": {"text": rule.meaning},
            "help": {"text": advice, "markdown": advice},
            "defaultConfiguration": {"enabled": False}
            if severity == "off"
            else {"level": severity},
        }


def _entries(result: LevelResult) -> Iterator[Json]:
    path, text = result.path, MapText(result.path)
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
    seen: Counter[str] = Counter()

    def entry(rule: str, level: str, message: str, region: Region, subject: object = None) -> Json:
        # GitHub follows an alert by this fingerprint alone. A hash of the line would not do: one
        # row of cells holds many findings, and changes with every tile that is painted in it.
        digest = sha256(ascii((uri, rule, subject)).encode()).hexdigest()[:16]
        seen[digest] += 1
        span = {
            "startLine": region.line,
            "startColumn": region.first_column,
            "endLine": region.line,
            "endColumn": region.last_column + 1,
        }
        return {
            "ruleId": rule,
            "level": level,
            "message": {"text": plain(message).translate(_MESSAGE)},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": span}}],
            "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
        }

    if rule := problem_rule(result):
        yield entry(rule, "error", problem(result), text.line(problem_line(result) or 1))
    for each in result.findings:
        region = text.line(each.line) if each.line else text.cell(each) or text.line(1)
        subject = (each.name, *each.tile) if each.object_id is None else each.object_id
        place = {"x": each.x, "y": each.y, "object_id": each.object_id}
        yield entry(each.rule, each.severity, located(each), region, subject) | {
            "properties": place
        }
