"""Results as a compiler would print them."""

from collections.abc import Iterable, Iterator

from reach.report.causes import causes
from reach.report.summary import CLEAN, WARNED, facts, verdict
from reach.results import Finding, LevelResult
from reach.text import log_line

# These two rules stand for a level with no verdict, and cannot be switched off.
NOT_CHECKED, INCONCLUSIVE = "not-checked", "inconclusive"
NO_LEVELS = "no level was checked"


def level_lines(result: LevelResult, strict: bool = False) -> list[str]:
    """A level's findings, then its summary. `problem` gives why it could not be checked."""
    return [*finding_lines(result.path, result.findings), summary_line(result, strict)]


def finding_lines(path: str, findings: Iterable[Finding]) -> Iterator[str]:
    for cause in causes(findings):
        where = f"{path}:{cause.first.line}" if cause.first.line else path
        yield log_line(f"{where}: {cause.lead}")
        yield from (log_line(f"    {more}") for more in (cause.also, *cause.beyond) if more)


def summary_line(result: LevelResult, strict: bool = False) -> str:
    words = verdict(result, strict)
    words = words if words in (CLEAN, WARNED) else words.upper()
    return log_line(f"{result.path}: {'; '.join([words, *facts(result)])}")


def problem(result: LevelResult) -> str:
    """Why a level has no verdict, starting with its path even if the fault is in another file."""
    error = result.error or result.status
    return error if error.startswith(f"{result.path}:") else f"{result.path}: {error}"


def problem_rule(result: LevelResult) -> str | None:
    return {"error": NOT_CHECKED, "inconclusive": INCONCLUSIVE}.get(result.status)


def problem_line(result: LevelResult) -> int | None:
    """The line of the map itself that its error names, if it names one."""
    line = (result.error or "").removeprefix(f"{result.path}:").partition(":")[0]
    return int(line) if line.isdecimal() else None
