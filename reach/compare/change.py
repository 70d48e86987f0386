"""The difference between two verdicts on one level."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from dataclasses import replace as with_fields
from itertools import chain, product

from msgspec.structs import replace

from reach.compare.ledges import Ground, is_same_jump, missing
from reach.compare.model import Change, LevelChange
from reach.results import Finding, Jump, Ledge, LevelResult, Point, Target

# Takes the findings that a baseline knows out of a result, and adds what has got worse behind them.
Sift = Callable[[LevelResult], LevelResult]


@dataclass(frozen=True)
class _Side:
    """A verdict, with the means to find in it what the other side speaks of."""

    result: LevelResult
    ground: Ground
    twins: dict[Target, Target]  # from the other side's targets to its own

    def about(self, finding: Finding) -> tuple[Target | None, Ledge | None]:
        """The target that a finding is about, and the ledge that it lies on."""
        return subject(finding, self.result.targets), self.ground.at((finding.x, finding.y))


def compare(
    before: LevelResult | None,
    after: LevelResult | None,
    slack: Point = (0, 0),
    sift: Sift | None = None,
) -> LevelChange:
    """The change from one result to another; None is an absent level. For `slack`, see `Ground`."""
    either = after or before
    assert either
    frame = LevelChange(
        either.path,
        "breaks",
        presence="kept" if before and after else "added" if after else "deleted",
        status=after.status if after else None,
        error=after.error if after else None,
        old_status=before.status if before else None,
        old_error=before.error if before else None,
    )
    if frame.is_unchecked:
        return frame
    before, after = (side or LevelResult(either.path, "pass") for side in (before, after))
    pairs = pair_targets(before.targets, after.targets)
    old = _Side(before, Ground(before.ledges, slack), {now: was for was, now in pairs})
    new = _Side(after, Ground(after.ledges, slack), dict(pairs))
    deleted = [was for was in before.targets if was.role == "goal" and was not in new.twins]
    found = replace(
        frame,
        lost=tuple(missing(before.ledges, new.ground)),
        gained=() if before.error else tuple(missing(after.ledges, old.ground)),
        new_findings=_new_findings(new, old),
        fixed_findings=tuple(_only_in(old, new)),
        lost_targets=tuple(now for was, now in pairs if was.reachable and not now.reachable),
        gained_targets=tuple(now for was, now in pairs if now.reachable and not was.reachable),
        deleted_goals=tuple(deleted) if frame.presence == "kept" else (),
    )
    if sift and frame.presence != "deleted":
        old, new = (with_fields(side, result=sift(side.result)) for side in (old, new))
        found = replace(
            found,
            new_findings=_new_findings(new, old),
            status=new.result.status,
            old_status=old.result.status if frame.old_status else None,
            notes=new.result.notes[len(after.notes) :],
        )
    return replace(found, change=_classify(found))


def subject(finding: Finding, targets: Sequence[Target]) -> Target | None:
    """The goal, pickup or area that a finding is about. A tight jump's may be in another room."""

    def is_at(target: Target) -> bool:
        if finding.rule == "tight-jump":
            jump = target.tightest_jump
            return jump is not None and jump.start == (finding.x, finding.y)
        left, _, right, bottom = target.bounds
        return abs((left + right) / 2 - finding.x) + abs(bottom - finding.y) < 0.01

    identity = finding.object_id, finding.name
    there = sorted(filter(is_at, targets), key=lambda target: target.role != "goal")
    named = (target for target in there if (target.object_id, target.name) == identity)
    return next(chain(named, there if finding.rule == "tight-jump" else ()), None)


def _classify(found: LevelChange) -> Change:
    if any(finding.severity == "error" for finding in found.new_findings):
        return "breaks"
    if found.old_error or any(finding.severity == "error" for finding in found.fixed_findings):
        return "fixed"
    if found.lost or found.new_findings:
        return "degrades"
    return "opens" if found.gained else "same"


def _new_findings(new: _Side, old: _Side) -> tuple[Finding, ...]:
    """Those that were not there, or that now spare fewer of the level's spawns."""
    fresh = set(_only_in(new, old))
    if any(finding.spawns_spared for finding in old.result.findings):
        fresh.update(_spread(new, old))
    return tuple(finding for finding in new.result.findings if finding in fresh)


def _spread(new: _Side, old: _Side) -> Iterator[Finding]:
    """The findings that spare fewer spawns than all did on their target, trap or tile."""
    spared = defaultdict[tuple[str, object], list[int]](list)
    for was in old.result.findings:
        for mark in filter(None, (*old.about(was), was.tile)):
            spared[was.rule, mark].append(was.spawns_spared)
    for finding in new.result.findings:
        marks: Sequence[object] = [finding.tile]
        target, ledge = new.about(finding)
        if target:
            marks = [old.twins.get(target)]
        elif ledge and ledge.trap:
            marks = old.ground.along(ledge)
        before = (count for mark in marks for count in spared[finding.rule, mark])
        if finding.spawns_spared < min(before, default=0):
            yield finding


def _only_in(side: _Side, other: _Side) -> Iterator[Finding]:
    theirs: dict[tuple[str, str], set[object]] = {}
    for finding in other.result.findings:
        marks = theirs.setdefault((finding.rule, finding.severity), set())
        marks.add(_mark(finding, subject(finding, other.result.targets)))
    for finding in side.result.findings:
        alike = theirs.get((finding.rule, finding.severity))
        if not alike or not _is_known(finding, side, other, alike):
            yield finding


def _mark(finding: Finding, target: Target | None) -> object:
    """What tells a finding from the others of its rule, on its own side."""
    if target and finding.rule == "tight-jump":
        return target.tightest_jump
    return target or (finding.x, finding.y)


def _is_known(finding: Finding, side: _Side, other: _Side, alike: set[object]) -> bool:
    """Whether the other side has this fault too. A message or a place may differ for one fault."""
    theirs = (each for each in other.result.findings if each.rule == finding.rule)
    if finding.rule in ("room-unreachable", "link-broken") and finding.object_id is not None:
        return finding.object_id in (each.object_id for each in theirs)
    if target := subject(finding, side.result.targets):
        return target in other.twins and _mark(finding, other.twins[target]) in alike
    place = finding.x, finding.y
    if place in alike:
        return True
    if finding.rule == "tight-jump":  # on the way to another room
        pairs = product(_jumps_of(other, theirs), _jumps_of(side, [finding]))
        return any(is_same_jump(was, other.ground, now, side.ground) for was, now in pairs)
    ledge = side.ground.at(place)
    there = other.ground.along(ledge) if ledge else []
    if finding.rule == "ledge-unreachable":
        return bool(there) and not any(each.reachable for each in there)
    if _is_on_a_trap(finding, side):
        return bool(there) and all(each.trap == finding.rule for each in there)
    # Its point may move with any edit, as where a fall leaves the map, so only the count tells.
    return _count_loose(side, finding.rule) <= _count_loose(other, finding.rule)


def _is_on_a_trap(finding: Finding, side: _Side) -> bool:
    ledge = side.ground.at((finding.x, finding.y))
    return ledge is not None and ledge.trap == finding.rule


def _count_loose(side: _Side, rule: str) -> int:
    """How many findings of a rule lie on no trap's ledge."""
    findings = (each for each in side.result.findings if each.rule == rule)
    return sum(not _is_on_a_trap(each, side) for each in findings)


def _jumps_of(side: _Side, findings: Iterable[Finding]) -> list[Jump]:
    points = {(finding.x, finding.y) for finding in findings}
    return [jump for jump in side.result.jumps if jump.start in points]


def pair_targets(before: Sequence[Target], after: Sequence[Target]) -> list[tuple[Target, Target]]:
    """Each target that is on both sides of an edit, as it was and as it is."""
    namesakes = Counter((t.role, t.name) for t in before) | Counter((t.role, t.name) for t in after)
    likenesses: list[Callable[[Target], object]] = [  # the surest first; None tells nothing
        lambda t: (t.object_id, t.name, _place(t)),
        lambda t: (t.name, _place(t)),  # renumbered
        lambda t: t.object_id and (t.object_id, t.name),  # moved
        _place,  # renamed
        lambda t: t.name if namesakes[t.role, t.name] == 1 else None,  # deleted and drawn again
        lambda t: t.object_id,  # moved and renamed
    ]
    old, new = dict(enumerate(before)), dict(enumerate(after))
    pairs = {}
    for likeness in likenesses:
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for index, target in old.items():
            if (mark := likeness(target)) is not None:
                waiting[target.role, mark].append(index)
        for index, target in list(new.items()):
            if alike := waiting[target.role, likeness(target)]:
                pairs[index] = old.pop(alike.popleft()), new.pop(index)
    return [pairs[index] for index in sorted(pairs)]


def _place(target: Target) -> tuple[float, ...]:
    return tuple(round(side, 2) for side in target.bounds)
