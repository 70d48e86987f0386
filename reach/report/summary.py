"""The verdict on a level or a run: as an exit status, and in one line."""

from collections import Counter
from collections.abc import Sequence

from reach.report.causes import folded
from reach.results import Finding, GameResult, LevelResult
from reach.text import count, number

PASSED, FAILED, UNDECIDED = 0, 1, 2
CLEAN, WARNED, EMPTY = "pass", "pass with warnings", "nothing to reach"

# How a run counts each verdict, best first.
_COUNTED = {
    CLEAN: "passed",
    WARNED: "passed with warnings",
    EMPTY: "with nothing to reach",
    "fail": "failed",
    "inconclusive": "inconclusive",
    "not checked": "not checked",
}


def blocking(result: LevelResult, strict: bool = False) -> list[Finding]:
    return [finding for finding in result.findings if strict or finding.severity == "error"]


def outcome(result: LevelResult, strict: bool = False) -> str:
    """The level's status, in which `strict` makes a warning fail."""
    return "fail" if result.status == "pass" and blocking(result, strict) else result.status


def verdict(result: LevelResult, strict: bool = False) -> str:
    """The outcome in words. A bare "pass" is only for a level with no finding at all."""
    word = outcome(result, strict)
    if word == "pass" and result.findings:
        return EMPTY if any(f.rule == "nothing-to-reach" for f in result.findings) else WARNED
    return "not checked" if word == "error" else word


def exit_status(results: Sequence[LevelResult], strict: bool = False) -> int:
    statuses = {"pass": PASSED, "fail": FAILED, "error": UNDECIDED, "inconclusive": UNDECIDED}
    return max((statuses[outcome(result, strict)] for result in results), default=PASSED)


def rank(result: LevelResult) -> int:
    """A sort key that puts the worst level first."""
    order = ("error", "fail", "inconclusive", "pass")
    return order.index(result.status) + (result.status == "pass" and not result.findings)


def facts(result: LevelResult) -> list[str]:
    """The phrases of a level's summary: counts, the tightest jump and the notes."""
    found = [_tally(result.findings)]
    if result.ledges:
        reached = sum(ledge.reachable for ledge in result.ledges)
        found.append(f"{reached} of {count(len(result.ledges), 'ledge')} reachable")
    if jump := result.tightest_jump:
        ticks = count(jump.window_ticks, "tick")
        found.append(f"tightest jump {number(jump.window_ms, 0)} ms ({ticks})")
    return [fact for fact in (*found, *result.notes) if fact]


def run_summary(results: Sequence[LevelResult], strict: bool = False) -> str:
    """A run in one line, as "3 levels: 2 passed, 1 failed (4 errors, 1 warning)"."""
    verdicts = Counter(verdict(result, strict) for result in results)
    shares = [f"{verdicts[name]} {words}" for name, words in _COUNTED.items() if verdicts[name]]
    line = f"{count(len(results), 'level')}: {', '.join(shares) or 'nothing to check'}"
    tally = _tally([finding for result in folded(results) for finding in result.findings])
    return f"{line} ({tally})" if tally else line


def headline(results: Sequence[LevelResult], strict: bool, game: GameResult | None) -> list[str]:
    return [*filter(None, [game_line(game)]), run_summary(results, strict)]


def game_line(game: GameResult | None) -> str:
    """A line like 'the game can be finished; its flags come in this order: "key", then "map"'."""
    if not game or game.finishable is None:
        return ""
    rounds = ", then ".join(" and ".join(f'"{flag}"' for flag in flags) for flags in game.order)
    can = "can" if game.finishable else "cannot"
    line = "the game has no goal" if game.lacks_goal else f"the game {can} be finished"
    return f"{line}; its flags come in this order: {rounds}" if rounds else line


def _tally(findings: Sequence[Finding]) -> str:
    severities = Counter(finding.severity for finding in findings)
    return ", ".join(count(amount, severity) for severity, amount in sorted(severities.items()))
