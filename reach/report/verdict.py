"""A level as the gate judges it, in the words that its picture and the page share."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from reach.report.causes import NOUNS, causes
from reach.report.summary import CLEAN, outcome, verdict
from reach.results import Finding, LevelResult
from reach.text import count

Tone = Literal["bad", "doubtful", "good", "neutral"]


class Verdict(Struct, frozen=True):
    result: LevelResult  # less what a baseline knows
    strict: bool = False
    known: tuple[Finding, ...] = ()

    @property
    def word(self) -> str:
        word = verdict(self.result, self.strict)
        return "pass with known findings" if word == CLEAN and self.known else word

    @property
    def tone(self) -> Tone:
        if outcome(self.result, self.strict) != "pass":
            return "bad"
        return "doubtful" if self.result.findings or self.known else "good"

    @property
    def gist(self) -> str:
        """The one thing to say of the level: what is lost, if anything is."""
        if self.result.error:
            return self.result.error
        if self.result.findings:
            return _gist(self.result.findings)
        return f"{_gist(self.known)} (known)" if self.known else ""


def _gist(findings: Sequence[Finding]) -> str:
    if any(finding.rule == "spawn-blocked" for finding in findings):
        return "Everything is out of reach: the spawn is blocked"
    worst = causes(findings)[0].first
    return losses(findings) if worst.rule in NOUNS else worst.message


def judged(before: LevelResult, after: LevelResult, strict: bool) -> Verdict:
    """A level's verdict, from its result before and after the baseline was applied."""
    new = set(after.findings)
    return Verdict(after, strict, tuple(each for each in before.findings if each not in new))


def losses(findings: Sequence[Finding]) -> str:
    """What cannot be reached, as 'Out of reach: goal "exit", 20 pickups'. Empty if nothing."""
    parts = []
    for rule, noun in NOUNS.items():
        if lost := [finding for finding in findings if finding.rule == rule]:
            name = lost[0].name if len(lost) == 1 else ""
            parts.append(f'{noun} "{name}"' if name else count(len(lost), noun))
    return f"Out of reach: {', '.join(parts)}" if parts else ""


def shares(result: LevelResult) -> list[str]:
    """How much is reached, as "1 of 2 goals"."""
    reached = {
        "goal": [target.reachable for target in result.targets if target.role == "goal"],
        "pickup": [target.reachable for target in result.targets if target.role == "pickup"],
        "ledge": [ledge.reachable for ledge in result.ledges],
    }
    return [f"{sum(each)} of {count(len(each), noun)}" for noun, each in reached.items() if each]
