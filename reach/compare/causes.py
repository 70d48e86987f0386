"""Finds the first jump that a change has broken or allowed, rather than all that lies behind it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as with_fields
from functools import partial
from itertools import islice

import shapely
from msgspec.structs import replace

from reach.analysis.analyse import Analysis, analyse
from reach.analysis.routes import refly, route_to
from reach.compare.change import pair_targets, subject
from reach.compare.model import Cause, LevelChange
from reach.compare.pair import Pair, tightened
from reach.compare.shift import NO_SHIFT, moved, opposite
from reach.results import Finding, Ledge, Point, Target
from reach.route.play import Leg, ReplayError
from reach.simulator.player import Player
from reach.space.faces import NONE

MOST_ROUTES = 8  # for one level, as each takes a search

Question = Callable[[], Cause | None]
Step = tuple[str, tuple[Point, ...], Sequence[Leg]]  # what to call it, its path and its legs


def explained(pair: Pair) -> LevelChange:
    """The change with its causes, those of errors first."""
    causes: dict[object, Cause] = {}
    notes = []
    for question, findings in islice(_questions(pair), MOST_ROUTES):
        try:
            cause = question()
        except ReplayError as error:
            notes.append(f"the cause of a change is not known: {error}")
            continue
        if cause:
            first = causes.setdefault(crossing := _crossing(pair, cause), cause)
            causes[crossing] = replace(first, findings=(*first.findings, *findings))
    return replace(
        pair.change,
        causes=tuple(causes.values()),
        tightened=tuple(tightened(pair)),
        notes=tuple(dict.fromkeys(notes)),
    )


def _crossing(pair: Pair, cause: Cause) -> object:
    """Jumps from one ledge to another, or to what hangs over it, are one cause."""
    is_lost = cause.kind == "lost"
    ground = pair.old_ground if is_lost else pair.new_ground
    beyond = {ledge.id for ledge in (pair.change.lost if is_lost else pair.change.gained)}
    landing = ground.under(cause.end)
    end = landing.id if landing and landing.id in beyond else cause.end
    return cause.kind, ground.at(cause.start), end


def _questions(pair: Pair) -> Iterator[tuple[Question, list[int]]]:
    """The routes to plan, each with the findings that it stands for."""
    change, after = pair.change, pair.after.result
    as_analysed = dict(zip(pair.old.targets, pair.before.result.targets, strict=True))
    was = {now: as_analysed[old] for old, now in pair_targets(pair.old.targets, after.targets)}
    for indices in _alike(change.new_findings):
        findings = [change.new_findings[index] for index in indices]
        targets = [subject(finding, after.targets) for finding in findings]
        lost = {i: t for i, t in zip(indices, targets, strict=True) if t in change.lost_targets}
        trap = pair.new_ground.at((findings[0].x, findings[0].y))
        if lost and (target := next(iter(lost.values()))):
            yield partial(_lost, pair, was[target]), list(lost)
        elif targets[0] and targets[0] in change.gained_targets and targets[0].role == "forbidden":
            yield partial(_opened, pair, targets[0]), indices
        elif trap and trap.trap == findings[0].rule:
            there = pair.old_ground.along(trap)
            if any(ledge.finishes for ledge in there):
                yield partial(_shut_in, pair, findings[0]), indices
            elif there and not any(ledge.reachable for ledge in there):
                yield partial(_opened, pair, trap), indices
    if change.lost and not change.lost_targets:
        longest = max(change.lost, key=lambda ledge: ledge.points[-1][0] - ledge.points[0][0])
        if pair.new_ground.along(longest):  # else the edit took it away, and no jump is to blame
            yield partial(_lost, pair, pair.before.result.ledges[longest.id]), []


def _alike(findings: Sequence[Finding]) -> list[list[int]]:
    """Findings with one near miss are behind one jump. Errors come first, and goals among them."""
    groups: dict[object, list[int]] = {}
    urgency = [(f.severity != "error", f.rule != "goal-unreachable") for f in findings]
    for index in sorted(range(len(findings)), key=urgency.__getitem__):
        miss = findings[index].miss
        groups.setdefault(miss.text if miss and miss.take_off else index, []).append(index)
    return list(groups.values())


def _lost(pair: Pair, destination: Target | Ledge) -> Cause | None:
    return _broken(pair, _first_beyond(pair.before, destination, pair.change.lost, pair.shift))


def _shut_in(pair: Pair, finding: Finding) -> Cause | None:
    """The jump that used to lead out of a trap: the player is started there, in the old level."""
    before, place = pair.before, moved((finding.x, finding.y), opposite(pair.shift))
    feet = shapely.Point(place)
    things = [
        with_fields(t, shapes=(feet,)) if t.role == "spawn" else t for t in before.level.things
    ]
    inside = analyse(
        with_fields(before.level, things=tuple(things)), before.settings, explain=False
    )
    goals = [each for each in inside.result.targets if each.role == "goal" and each.reachable]
    outside = [
        ledge
        for ledge in pair.old.ledges
        if not any(now.trap for now in pair.new_ground.along(ledge))
    ]
    return _broken(pair, _first_beyond(inside, goals[0], outside, pair.shift)) if goals else None


def _broken(pair: Pair, step: Step | None) -> Cause | None:
    if step is None:
        return None
    verb, path, legs = step
    text = f"the {verb} {_from_to(pair.after, path)} no longer works"
    again = _reflown(pair.after, legs[0], pair.shift) if verb != "walk" else ()
    return Cause("lost", text, path[0], path[-1], path, again)


def _opened(pair: Pair, destination: Target | Ledge) -> Cause | None:
    step = _first_beyond(pair.after, destination, pair.change.gained, NO_SHIFT)
    if step is None:
        return None
    verb, path, legs = step
    text = f"the {verb} {_from_to(pair.after, path)} is now possible"
    again = _reflown(pair.before, legs[0], opposite(pair.shift)) if verb != "walk" else ()
    return Cause("opened", text, path[0], path[-1], _moved(again, pair.shift), path)


def _first_beyond(
    analysis: Analysis, destination: Target | Ledge, beyond: Sequence[Ledge], shift: Point
) -> Step | None:
    """The first step of a route that ends on one of the ledges `beyond`, or else its last."""
    route = route_to(analysis, destination)
    if route is None or not route.legs:
        return None

    ids = {node: id_ for id_, node in enumerate(analysis.nodes.listed)}

    def is_beyond(state: Player) -> bool:
        if state.floor == NONE:
            return False
        ledge, x = ids.get(int(analysis.world.ledges.of_face[state.floor])), state.x + shift[0]
        stretches = (each.points for each in beyond if each.id == ledge)
        return any(points[0][0] - 0.01 <= x <= points[-1][0] + 0.01 for points in stretches)

    legs: list[Leg] = []  # since the last ledge: a spring or a mover is no place to start from
    for leg in route.legs:
        legs = [leg] if leg.from_ledge is not None else [*legs, leg]
        # With momentum a leg runs on after it lands.
        arrival = next((i for i, state in enumerate(leg.states) if is_beyond(state)), None)
        if arrival is None and leg is not route.legs[-1]:
            continue
        flown = leg.states[leg.take_off : None if arrival is None else arrival + 1]
        if any(state.floor == NONE for state in flown) or len(legs) > 1:
            jumps = any("jump" in given.press for each in legs for given in each.inputs)
            path = [point for each in legs[:-1] for point in each.flight]
            path += [(state.x, state.y) for state in flown]
            return "jump" if jumps else "way", _moved(path, shift), legs
        break
    walk = [(state.x, state.y) for state in leg.states]
    walk = walk if arrival is None else walk[: arrival + 1]
    return "walk", _moved(walk, shift), [leg]


def _reflown(analysis: Analysis, leg: Leg, shift: Point) -> tuple[Point, ...]:
    states = tuple(s._replace(x=s.x + shift[0], y=s.y + shift[1]) for s in leg.states)
    return _moved(refly(analysis, with_fields(leg, states=states)), NO_SHIFT)


def _moved(path: Sequence[Point], shift: Point) -> tuple[Point, ...]:
    return tuple(moved((float(x), float(y)), shift) for x, y in path)


def _from_to(analysis: Analysis, path: Sequence[Point]) -> str:
    tile = analysis.nodes.tile
    return "from tile {}, {} to tile {}, {}".format(*tile(path[0]), *tile(path[-1]))
