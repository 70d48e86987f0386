"""Findings grouped by what went wrong, so that twenty coins behind one jump read as one entry."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from reach.results import Finding
from reach.text import count

MOST_NAMED = 4
NOUNS = {"goal-unreachable": "goal", "pickup-unreachable": "pickup", "ledge-unreachable": "ledge"}


@dataclass(frozen=True)
class Group:
    first: Finding
    others: tuple[Finding, ...]

    @property
    def text(self) -> str:
        """The first finding and its place, then the others in brief. Names are not escaped."""
        return "; ".join(filter(None, [located(self.first), self.also]))

    @property
    def lead(self) -> str:
        """The first finding as a compiler would put it, less the file."""
        return f"{self.first.severity}: {located(self.first)} [{self.first.rule}]"

    @property
    def also(self) -> str:
        if not self.others:
            return ""
        nouns = Counter(NOUNS.get(finding.rule, "finding") for finding in self.others)
        amounts = " and ".join(count(amount, f"more {noun}") for noun, amount in nouns.items())
        named = [f"{f.name} at {place(f)}".lstrip() for f in self.others[:MOST_NAMED]]
        if len(self.others) > MOST_NAMED:
            named.append("...")
        return f"same cause for {amounts}: {'; '.join(named)}"


def causes(findings: Iterable[Finding]) -> list[Group]:
    """Errors come first, and a goal heads its group."""
    groups: dict[object, list[Finding]] = {}
    ranked = sorted(findings, key=lambda f: (f.severity != "error", f.rule != "goal-unreachable"))
    for index, finding in enumerate(ranked):
        key = (finding.severity, finding.miss.text) if finding.miss else index
        groups.setdefault(key, []).append(finding)
    return [Group(first, tuple(others)) for first, *others in groups.values()]


def place(finding: Finding) -> str:
    """As "tile 41, 12 (object 7)"."""
    column, row = finding.tile
    object_id = "" if finding.object_id is None else f" (object {finding.object_id})"
    return f"tile {column}, {row}{object_id}"


def located(finding: Finding) -> str:
    return f"{place(finding)}: {finding.message}"
