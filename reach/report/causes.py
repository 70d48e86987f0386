"""Findings grouped by what went wrong, so that twenty coins behind one jump read as one entry."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from reach.results import Finding, LevelResult, as_cause, held_up
from reach.text import count, tile_words

MOST_NAMED, MOST_ROOMS = 4, 50
NOUNS = {"goal-unreachable": "goal", "pickup-unreachable": "pickup", "ledge-unreachable": "ledge"}


class Root(Finding, frozen=True):
    """A finding with those that follow from it, each with its level's path."""

    followers: tuple[tuple[str, Finding], ...] = ()


class Group(Struct, frozen=True):
    first: Finding
    others: tuple[Finding, ...]

    @property
    def text(self) -> str:
        """The first finding and its place, then the others in brief. Names are not escaped."""
        return "; ".join(filter(None, [located(self.first), self.also, *self.beyond]))

    @property
    def lead(self) -> str:
        """The first finding as a compiler would put it, less the file."""
        return f"{self.first.severity}: {located(self.first)} [{self.first.rule}]"

    @property
    def reason(self) -> str:
        """The near miss's text, or else the message, which for a locked target names the lock."""
        return self.first.miss.text if self.first.miss else self.first.message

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

    @property
    def beyond(self) -> list[str]:
        """Lines on the group's consequences in a game: locks and goals, then rooms and pickups."""
        followers = [
            each for f in (self.first, *self.others) if isinstance(f, Root) for each in f.followers
        ]
        lines, paths = [], defaultdict[str, list[str]](list)
        for path, finding in followers:
            if isinstance(finding, Root) or finding.rule == "goal-unreachable":
                lines.append(f"hence {path}: {located(finding)} [{finding.rule}]")
            else:
                paths[finding.rule].append(path)
        for rule, some in paths.items():
            names = list(dict.fromkeys(some))
            listed = ", ".join(names[:MOST_ROOMS] + ["..."] * (len(names) > MOST_ROOMS))
            amount = count(len(some), NOUNS.get(rule, "room"))
            lines.append(f"hence {amount} out of reach [{rule}]: {listed}")
        return lines


def folded(results: Sequence[LevelResult]) -> list[LevelResult]:
    """The results with each finding moved under its cause, less the levels that this empties."""
    every = [(result.path, finding) for result in results for finding in result.findings]
    known = {as_cause(path, f) for path, f in every}
    followers = defaultdict(list)
    for path, finding in every:
        if finding.cause in known:
            followers[finding.cause].append((path, finding))

    def rooted(path: str, finding: Finding) -> Finding:
        direct = followers.pop(as_cause(path, finding), [])
        below = [(there, rooted(there, each)) for there, each in direct]
        below += [deep for _, each in below if isinstance(each, Root) for deep in each.followers]
        return Root(**structs.asdict(finding), followers=tuple(below)) if below else finding

    problems = {held_up(r.error) for r in results if r.error}
    problems |= {held_up(f"{r.path}: {r.error}") for r in results if r.error}
    kept = []
    for result in results:
        own = tuple(rooted(result.path, f) for f in result.findings if f.cause not in known)
        if (own or not result.findings) and result.error not in problems:
            kept.append(structs.replace(result, findings=own))
    return kept


def causes(findings: Iterable[Finding]) -> list[Group]:
    """Group findings by their cause. Errors come first, and a goal heads its group."""
    groups: dict[object, list[Finding]] = {}
    ranked = sorted(findings, key=lambda f: (f.severity != "error", f.rule != "goal-unreachable"))
    for index, finding in enumerate(ranked):
        lock = finding.cause if finding.rule in NOUNS else None
        reason = finding.miss.text if finding.miss else lock or index
        groups.setdefault((finding.severity, reason), []).append(finding)
    return [Group(first, tuple(others)) for first, *others in groups.values()]


def place(finding: Finding) -> str:
    """A finding's place, as "tile 41, 12 (object 7)"."""
    object_id = "" if finding.object_id is None else f" (object {finding.object_id})"
    return tile_words(finding.tile) + object_id


def located(finding: Finding) -> str:
    return f"{place(finding)}: {finding.message}"
