"""Routes to what a result speaks of: a target, a ledge, a jump or a point."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from reach.analysis.analyse import Analysis, analyse
from reach.analysis.misses import explain_misses
from reach.analysis.survey import Survey
from reach.level.model import Point, Thing
from reach.results import TARGET_ROLES, Jump, Ledge, Miss, Target
from reach.route.play import Leg, ReplayError, Route, timed_jump
from reach.route.walk import walk
from reach.search.edges import Edge
from reach.simulator.player import Input, Simulator
from reach.space.faces import FIXED, NONE

ON_A_LEDGE = 1  # px


def route_to(analysis: Analysis, destination: Target | Ledge | Point) -> Route | None:
    """The most forgiving route to a destination, from which the result's windows were taken."""
    survey, nodes = analysis.survey, analysis.nodes
    if not survey:
        return None
    if isinstance(destination, Ledge):
        return _to_ledge(survey, nodes.listed[destination.id])
    if not isinstance(destination, Target):
        return _to_point(analysis, survey, destination)
    node = _node_of(analysis, destination)
    return _unhurt_route(survey, analysis.unhurt, node) or survey.route(node)


def miss_of(analysis: Analysis, destination: Target | Point) -> Miss | None:
    """Why a destination has no route. A result holds that only for goals and pickups."""
    if isinstance(destination, Target):
        node = _node_of(analysis, destination)
    elif (under := _ledge_under(analysis, destination)) and under[0] <= ON_A_LEDGE:
        node = under[1]
    else:
        analysis = _with_pickup_at(analysis, *destination)
        node = analysis.nodes.with_role("pickup")[-1]
    if not (survey := analysis.survey) or node in survey.reached:
        return None
    reason = explain_misses(survey, [node]).get(node)
    return reason.miss() if reason else None


def _node_of(analysis: Analysis, target: Target) -> int:
    targets, nodes = analysis.result.targets, analysis.nodes.with_role(*TARGET_ROLES)
    index = next((i for i, each in enumerate(targets) if each is target), None)
    return nodes[targets.index(target) if index is None else index]


def _unhurt_route(survey: Survey, unhurt: Survey | None, node: int) -> Route | None:
    """A route that takes no damage, if one is as forgiving as the way in the result."""
    if not unhurt:
        return None
    way = unhurt.way(unhurt.nodes.same_thing(node, survey.nodes))
    least = min([survey.graph.ample, *(edge.window for edge in survey.way(node))])
    way = unhurt.stage.measured(way)
    if not way or min(edge.window for edge in way) < least:
        return None
    with suppress(ReplayError):
        return unhurt.stage.play(unhurt.start, way)
    return None


def flight_of(analysis: Analysis, jump: Jump) -> list[Point]:
    """The path of one of a result's jumps, played from its own ledge. Empty if that fails."""
    survey, nodes = analysis.survey, analysis.nodes
    edge = next(_edges_with(analysis, jump), None)
    if not (survey and edge and nodes.is_ledge(edge.source)):
        return []
    # Start mid-ledge: the take-off may lie past the ledge, and its very end may be another's too.
    start = nodes.rest_on(edge.source, nodes.world.ledge_boxes[edge.source, ::2].mean())
    player = survey.stage.simulator.place(*start, analysis.world.ledge_stations[edge.source])
    try:
        legs = survey.stage.play(player, [edge]).legs
    except ReplayError:
        return []
    return next(leg.flight for leg in legs if leg.jump == jump)


def timed_part(analysis: Analysis, jump: Jump, flight: list[Point]) -> list[Point]:
    """The hop that a jump stands for, if its flight has pauses; else the whole flight."""
    has_pauses = flight and any(edge.hop for edge in _edges_with(analysis, jump))
    return part_of(flight, jump) if has_pauses else flight


def part_of(flight: list[Point], jump: Jump) -> list[Point]:
    first, last = (np.hypot(*np.subtract(flight, at).T).argmin() for at in (jump.start, jump.end))
    return flight[first : last + 1] if first < last else flight


def _edges_with(analysis: Analysis, jump: Jump) -> Iterator[Edge]:
    survey = analysis.survey
    edges = survey.graph.ways_from(survey.entrance).values() if survey else ()
    alike = (edge for edge in edges if round(edge.window, 2) == jump.window_ticks)
    return (edge for edge in alike if timed_jump(analysis.nodes, analysis.physics, edge) == jump)


def refly(analysis: Analysis, leg: Leg) -> list[Point]:
    """Where the inputs of another analysis's leg take this one's player, until the flight ends."""
    simulator, physics = Simulator(analysis.world, analysis.physics), analysis.physics
    start, top_speed = leg.states[leg.take_off], physics.ground.speed
    player = simulator.place(start.x, start.y)._replace(
        vx=min(max(start.vx, -top_speed), top_speed), clock=start.clock, started=start.started
    )
    # A narrower body may have no floor there, but it still jumps.
    if start.floor != NONE or any(area.is_hold for area in simulator.contacts(player).areas):
        player = player._replace(motion=physics.standing)
    inputs = leg.inputs[leg.take_off :]
    overtime = [Input(inputs[-1].move if inputs else 0)] * len(inputs)
    points, has_flown = [(player.x, player.y)], False
    for given in (*inputs, *overtime):
        player = simulator.tick(player, given._replace(station=FIXED))
        points.append((player.x, player.y))
        if player.dead or player.finished or (player.floor != NONE and has_flown):
            break
        has_flown |= player.floor == NONE
    return points


def _to_ledge(survey: Survey, ledge: int, x: float | None = None) -> Route | None:
    route = survey.route(ledge)
    if not route or x is None:
        return route or survey.route(survey.nodes.first_visit + ledge)
    stride, ledges = survey.physics.stride, survey.nodes.world.ledges
    near = max(x - stride / 2, ledges.lo[ledge]), min(x + stride / 2, ledges.hi[ledge])
    start = route.states[-1]
    played = walk(survey.stage.simulator, start, near, analog=True)
    if played is None:
        raise ReplayError(survey.nodes, survey.way(ledge)[-1])
    return Route((*route.legs, survey.stage.leg(start, played, len(played))))


def _to_point(analysis: Analysis, survey: Survey, point: Point) -> Route | None:
    """A route to stand at a point that is on a ledge, or to touch any other point."""
    under = _ledge_under(analysis, point)
    route = _to_ledge(survey, under[1], point[0]) if under else None
    if route or (under and under[0] <= ON_A_LEDGE):
        return route
    probed = _with_pickup_at(analysis, *point)
    return route_to(probed, probed.result.targets[-1]) if probed.result.targets else None


def _ledge_under(analysis: Analysis, point: Point) -> tuple[float, int] | None:
    """The distance down to the nearest ledge within half a body's height, and its node."""
    nodes, (x, y) = analysis.nodes, point
    under = [
        (abs(at[1] - y), ledge)
        for ledge in nodes.listed
        if abs((at := nodes.point_on(ledge, x))[0] - x) < 1e-3
        and -ON_A_LEDGE <= at[1] - y <= analysis.settings.body.height / 2
    ]
    return min(under, default=None)


@lru_cache(maxsize=1)  # `miss_of` asks for the same point after `route_to` finds nothing
def _with_pickup_at(analysis: Analysis, x: float, y: float) -> Analysis:
    things = (*analysis.level.things, Thing("pickup", (shapely.Point(x, y),)))
    return analyse(replace(analysis.level, things=things), analysis.settings, explain=False)
