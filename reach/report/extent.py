"""How much of a level the player gets to, so that a known fault cannot hide a new one."""

import math
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import pairwise
from typing import Annotated

import msgspec

from reach.report.rules import REACHES_LESS
from reach.results import Bounds, Finding, LevelResult, Point

Coordinate = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]
Line = Sequence[Point]

# Rules whose findings stay the same as a level gets worse, so a baseline also keeps its extent.
HIDING = ("goal-unreachable", "pickup-unreachable", "room-unreachable", "spawn-blocked")
SHRINKAGE = 0.1  # the share of the reached ground that may be erased or built over
RETREAT = 0.25  # the share by which a goal may get farther from the reached ground
STEP = 2  # pixels between the points at which ground is compared
MOST_POINTS = 200_000  # a longer level gets longer steps


class Extent(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    level: str
    layout: str  # a digest of all ledges and targets
    origin: tuple[Coordinate, Coordinate]  # of the first target, which moves when a map is resized
    goals: tuple[int, ...]  # each goal's distance from reached ground, nearest first; 0 if reached
    reached: tuple[tuple[tuple[Coordinate, Coordinate], ...], ...]  # each ledge's points


def extent_of(result: LevelResult, level: str) -> Extent:
    """Measure a level's extent. Traps do not count as reached, since closing one off is a fix."""
    x, y = origin = min((target.bounds[:2] for target in result.targets), default=(0.0, 0.0))
    lines: list[Line] = [ledge.points for ledge in result.ledges]
    lines += [(target.bounds[:2], target.bounds[2:]) for target in result.targets]
    shapes = sorted([(round(px - x), round(py - y)) for px, py in line] for line in lines)
    reached = sorted(ledge.points for ledge in result.ledges if ledge.reachable and not ledge.trap)
    layout = sha256(ascii(shapes).encode()).hexdigest()[:16]
    goals = sorted(
        0 if target.reachable else max(round(_distance(target.bounds, reached)), 1)
        for target in result.targets
        if target.role == "goal"
    )
    return Extent(
        level=level, layout=layout, origin=origin, goals=tuple(goals), reached=tuple(reached)
    )


def hidden_findings(known: Sequence[Finding], then: Extent, result: LevelResult) -> list[Finding]:
    """Findings for what has got worse behind the known findings of the HIDING rules."""
    now, by_rule = extent_of(result, then.level), {each.rule: each for each in known}
    if (spawn := by_rule.get("spawn-blocked")) and now.layout != then.layout:
        # Nothing is in reach from it before or after, so any edit may be one that breaks the level.
        reason = "the level has changed since the baseline, and this keeps it from being checked"
        return [_revived(spawn, reason)]
    if lost := _loss(then, now, result):
        from reach.report.map_text import MapText

        (x, y), how = lost
        worst = min(known, key=lambda each: each.severity != "error")
        tile = MapText(result.path).tile(x, y) or worst.tile
        message = f"the level reaches less than it did in the baseline: {how}"
        return [Finding(REACHES_LESS, worst.severity, message, x, y, None, tile)]
    goal = by_rule.get("goal-unreachable")
    return [_revived(goal, farther)] if goal and (farther := _retreat(then, now)) else []


def _revived(finding: Finding, reason: str) -> Finding:
    return msgspec.structs.replace(finding, message=f"{finding.message}; {reason}")


def _retreat(then: Extent, now: Extent) -> str | None:
    """How a goal has got farther out of reach, if one has."""
    for was, is_now in zip(then.goals, now.goals, strict=False):
        if is_now > was * (1 + RETREAT):
            if not was:
                return "fewer goals can be reached than in the baseline"
            return f"a goal is {is_now} px from the ground in reach, up from {was} in the baseline"
    return None


def _loss(then: Extent, now: Extent, result: LevelResult) -> tuple[Point, str] | None:
    """Where and how the level reaches less than it did, if it does."""
    if set(then.reached) <= set(now.reached):
        return None
    open_ledges = [ledge.points for ledge in result.ledges if ledge.reachable]
    closed_ledges = [ledge.points for ledge in result.ledges if not ledge.reachable]
    step = max(STEP, _length([*then.reached, *open_ledges, *closed_ledges]) / MOST_POINTS)
    reached, unreached = _points(open_ledges, step), _points(closed_ledges, step)
    # Either the whole map has moved with its first target, or that target has moved alone.
    shifts = (0.0, 0.0), (now.origin[0] - then.origin[0], now.origin[1] - then.origin[1])
    ground = reached | unreached
    before = max((_points(then.reached, step, by) for by in shifts), key=lambda p: len(p & ground))
    lost = before - reached
    if cut_off := lost & unreached:
        return min(cut_off), f"{round(len(cut_off) * step)} px of ground are cut off, starting here"
    was, is_now = _length(then.reached), _length(open_ledges)
    if lost and is_now < was * (1 - SHRINKAGE):
        return min(lost), f"{round(is_now)} px of ground are in reach, down from {round(was)}"
    return None


def _distance(bounds: Bounds, lines: Iterable[Line]) -> float:
    """The distance from `bounds` to the bounding box of the nearest segment of `lines`."""
    left, top, right, bottom = bounds
    gaps = (
        (max(left - x1, x0 - right, 0), max(top - max(y0, y1), min(y0, y1) - bottom, 0))
        for line in lines
        for (x0, y0), (x1, y1) in pairwise(line)
    )
    return min((math.hypot(*gap) for gap in gaps), default=0)


def _length(lines: Iterable[Line]) -> float:
    return sum(abs(x1 - x0) for line in lines for (x0, _), (x1, _) in pairwise(line))


def _points(lines: Iterable[Line], step: float, shift: Point = (0, 0)) -> set[Point]:
    """The ground at each multiple of `step`, which is the same however it is cut into ledges."""
    points: set[Point] = set()
    for line in lines:
        for (x0, y0), (x1, y1) in pairwise((x + shift[0], y + shift[1]) for x, y in line):
            for index in range(math.ceil(x0 / step), math.ceil(x1 / step)):
                x = index * step
                points.add((x, round(y0 + (y1 - y0) * (x - x0) / (x1 - x0))))
    return points
