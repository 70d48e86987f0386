"""Finds the jump that a change has broken or allowed, rather than all that lies behind it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as with_fields
from typing import Literal

from msgspec.structs import replace

from reach.analysis.routes import refly
from reach.compare.change import pair_targets, subject
from reach.compare.crossings import Crossing, Routes, Trip
from reach.compare.model import Cause, LevelChange
from reach.compare.pair import Pair, tightened
from reach.compare.shift import NO_SHIFT, opposite
from reach.level.model import moved
from reach.results import Finding, Point, fault
from reach.route.play import ReplayError
from reach.search.budget import OutOfBudget

MOST_CAUSES = 8  # for one level, as each is played in the simulator
UNKNOWN = "the cause of a change is not known"
LOSSES = ("goal-unreachable", "pickup-unreachable", "room-unreachable")

Kind = Literal["lost", "opened"]


@dataclass
class _Shared:
    """The trips that cross at one place. The first stands for them all."""

    kind: Kind
    trip: Trip
    findings: list[int] = field(default_factory=list)
    other_ends: set[int] = field(default_factory=set)  # other targets jumped to from that ledge


def explained(pair: Pair, most: int = MOST_CAUSES) -> LevelChange:
    """The change with its causes, those of errors first."""
    if pair.change.is_unchecked or pair.change.old_error:
        return pair.change
    routes = pair.routes()
    causes, notes = [], []
    try:
        for shared in _shared(pair, *routes)[:most]:
            try:
                if step := routes[shared.kind == "opened"].step(shared.trip):
                    causes.append(_cause(pair, shared, step))
            except ReplayError as error:
                notes.append(f"{UNKNOWN}: {error}")
    except OutOfBudget:
        notes.append(f"{UNKNOWN}: the search ran out of budget")
    return replace(
        pair.change,
        causes=tuple(causes),
        tightened=tuple(tightened(pair)),
        notes=(*pair.change.notes, *dict.fromkeys(notes)),
    )


def adopted(change: LevelChange, part: LevelChange) -> LevelChange:
    """`change` plus the causes, tightened jumps and notes of a part, such as one spawn's."""
    numbers = defaultdict(list)
    for index, finding in enumerate(change.new_findings):
        numbers[fault(finding)].append(index)

    def renumbered(cause: Cause) -> Cause:
        faults = (fault(part.new_findings[index]) for index in cause.findings)
        return replace(cause, findings=tuple(index for each in faults for index in numbers[each]))

    return replace(
        change,
        causes=each_once([*change.causes, *map(renumbered, part.causes)]),
        tightened=tuple(dict.fromkeys(change.tightened + part.tightened)),
        notes=tuple(dict.fromkeys(change.notes + part.notes)),
    )


def each_once(causes: Sequence[Cause]) -> tuple[Cause, ...]:
    """The first MOST_CAUSES causes, once those with the same text are merged with all findings."""
    joined: dict[str, Cause] = {}
    for cause in causes:
        first = joined.get(cause.text, cause)
        findings = dict.fromkeys(first.findings + cause.findings)
        joined[cause.text] = replace(first, findings=tuple(findings))
    return tuple(joined.values())[:MOST_CAUSES]


def urgent_first(findings: Sequence[Finding]) -> list[int]:
    """The findings' indices: errors first, and unreachable goals first among those."""
    urgency = [(f.severity != "error", f.rule != "goal-unreachable") for f in findings]
    return sorted(range(len(findings)), key=urgency.__getitem__)


def _shared(pair: Pair, old: Routes, new: Routes) -> list[_Shared]:
    """The trips to explain, grouped by where they cross.

    If no way to a lost target or door is found, that to the longest lost ledge stands in.
    """
    groups = _grouped(pair, old, new, list(_trips(pair, old, new)))
    rules = {pair.change.new_findings[index].rule for each in groups for index in each.findings}
    told = filter(pair.is_told, pair.change.lost)
    # For a ledge that an edit took away, no jump is to blame.
    if rules.isdisjoint(LOSSES) and (lost := [*filter(pair.new_ground.along, told)]):
        longest = max(lost, key=lambda ledge: ledge.points[-1][0] - ledge.points[0][0])
        groups += _grouped(pair, old, new, [("lost", old.trip_to(longest, pair.change.lost), [])])
    return groups


def _grouped(
    pair: Pair, old: Routes, new: Routes, trips: Sequence[tuple[Kind, Trip, list[int]]]
) -> list[_Shared]:
    """Group trips by cause. Jumps from one ledge to another, or to what hangs over that, are one.

    So are all the jumps from one ledge straight to a target.
    """
    old.prepare([trip for kind, trip, _ in trips if kind == "lost"])
    new.prepare([trip for kind, trip, _ in trips if kind == "opened"])
    groups: dict[object, _Shared] = {}
    for kind, trip, findings in trips:
        routes, ground = (old, pair.old_ground) if kind == "lost" else (new, pair.new_ground)
        if not (edges := routes.crossing(trip)):
            continue
        last = edges[-1]
        landing = routes.ledge_id(last.target)
        if landing is None and (under := ground.under(moved(last.end, routes.shift))):
            landing = under.id if any(under.id == each.id for each in trip.beyond) else None
        group = groups.setdefault((kind, edges[0].source, landing), _Shared(kind, trip))
        group.findings += findings
        if landing is None and last.target not in group.trip.ends:
            group.other_ends.add(last.target)
    return list(groups.values())


def _trips(pair: Pair, old: Routes, new: Routes) -> Iterator[tuple[Kind, Trip, list[int]]]:
    """What the player could do on only one side, each with the findings that it stands for."""
    change, targets = pair.change, pair.after.result.targets
    as_analysed = dict(zip(pair.old.targets, pair.before.result.targets, strict=True))
    was = {now: as_analysed[then] for then, now in pair_targets(pair.old.targets, targets)}
    lost, gained = set(change.lost_targets), set(change.gained_targets)
    for index in urgent_first(change.new_findings):
        if not pair.is_told(finding := change.new_findings[index]):
            continue
        target, trap = subject(finding, targets), pair.new_ground.at((finding.x, finding.y))
        if target and target in lost:
            yield "lost", old.trip_to(was[target], change.lost), [index]
        elif finding.rule == "room-unreachable" and (door := pair.old_door(finding)):
            yield "lost", old.trip_to(door, change.lost), [index]
        elif target and target in gained and target.role == "forbidden":
            yield "opened", new.trip_to(target, change.gained), [index]
        elif trap and trap.trap == finding.rule:
            there = pair.old_ground.along(trap)
            if left := next((ledge for ledge in there if ledge.finishes), None):
                yield "lost", old.trip_out(left, finding.x, pair.outside_traps), [index]
            elif there and not any(ledge.reachable for ledge in there):
                yield "opened", new.trip_to(trap, change.gained), [index]


def _missed_hop(step: Crossing, findings: Sequence[Finding]) -> Crossing:
    """The hop that a miss is about, in a step over ladders, springs and the like; else the step."""
    miss = next((each.miss for each in findings if each.miss), None)
    if len(step.hops) < 2 or not (miss and (start := miss.take_off) and (end := miss.needed)):
        return step

    def apart(hop: Crossing) -> float:
        return math.dist(hop.path[0], start) + math.dist(hop.path[-1], end)

    hop = min(step.hops, key=apart)
    return hop if apart(hop) < min(apart(step), math.dist(start, end)) else step


def cause_words(kind: Kind, noun: str, start: str, end: str) -> str:
    news = "no longer works" if kind == "lost" else "is now possible"
    return f"the {noun} from {start} to {end} {news}"


def _cause(pair: Pair, shared: _Shared, step: Crossing) -> Cause:
    step = _missed_hop(step, [pair.change.new_findings[index] for index in shared.findings])
    path, more = step.path, len(shared.other_ends)
    text = cause_words(shared.kind, step.noun, pair.tile_name(path[0]), pair.tile_name(path[-1]))
    if shared.kind == "lost":
        others = f"nor {'does' if more == 1 else 'do'}"
        old_path, new_path = path, _on_the_other_side(pair, shared.kind, step)
    else:
        others = f"as {'is' if more == 1 else 'are'}"
        old_path, new_path = _on_the_other_side(pair, shared.kind, step), path
    text += f", {others} {more} more from that ledge" if more else ""
    return Cause(shared.kind, text, path[0], path[-1], old_path, new_path, tuple(shared.findings))


def _on_the_other_side(pair: Pair, kind: Kind, step: Crossing) -> tuple[Point, ...]:
    """The path that the step's inputs give on the other side of the change."""
    if step.noun == "walk":
        return ()
    analysis, (dx, dy), back = (
        (pair.after, pair.shift, NO_SHIFT)
        if kind == "lost"
        else (pair.before, opposite(pair.shift), pair.shift)
    )
    states = tuple(s._replace(x=s.x + dx, y=s.y + dy) for s in step.first_leg.states)
    path = refly(analysis, with_fields(step.first_leg, states=states))
    return tuple(moved((float(x), float(y)), back) for x, y in path)
