"""Routes to what a result speaks of: a target, a ledge, a jump or a point."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely
from msgspec import structs

from reach.analysis.analyse import Analysis, analyse
from reach.analysis.misses import explain_misses
from reach.analysis.survey import Survey
from reach.errors import InputError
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
        return _to_ledge(survey, analysis.unhurt, nodes.listed[destination.id])
    if not isinstance(destination, Target):
        return _to_point(analysis, survey, destination)
    node, unhurt = _node_of(analysis, destination), analysis.unhurt
    safe = unhurt and _unhurt_route(survey, node, unhurt, unhurt.nodes.same_thing(node, nodes))
    return safe or survey.route(node)


def miss_of(analysis: Analysis, destination: Target | Point) -> Miss | None:
    """Why a destination has no route. A result holds that only for goals and pickups.

    Raises InputError if the search for a point was inconclusive, so that it may have one.
    """
    if not analysis.survey:
        return None
    if isinstance(destination, Target):
        node = _node_of(analysis, destination)
    elif (under := _rest_under(analysis.survey, destination)) and under[0] <= ON_A_LEDGE:
        node = under[1]
    else:
        analysis = _with_pickup_at(analysis, *destination)
        if analysis.result.error:
            raise InputError(analysis.result.error, analysis.result.path)
        node = analysis.nodes.with_role("pickup")[-1]
    if not (survey := analysis.survey) or node in survey.reached:
        return None
    reason = explain_misses(survey, [node]).get(node)
    return reason.miss() if reason else None


def _node_of(analysis: Analysis, target: Target) -> int:
    targets, nodes = analysis.result.targets, analysis.nodes.with_role(*TARGET_ROLES)
    index = next((i for i, each in enumerate(targets) if each is target), None)
    return nodes[targets.index(target) if index is None else index]


def _unhurt_route(survey: Survey, node: int, unhurt: Survey, same: int) -> Route | None:
    """A route to `same` that takes no damage, if one is as forgiving as the way to `node`."""
    least = min([survey.graph.ample, *(edge.window for edge in survey.way(node))])
    way = unhurt.stage.measured(unhurt.way(same))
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


def _to_ledge(survey: Survey, unhurt: Survey | None, ledge: int) -> Route | None:
    """Hazards that hurt may cut a ledge into several for a player who avoids them. Any will do."""
    node = survey.arrival_at(ledge)
    if not unhurt:
        return survey.route(node)
    for part in unhurt.nodes.listed:
        middle = unhurt.nodes.point_on(part, unhurt.nodes.world.ledge_boxes[part, ::2].mean())
        is_on_it = math.dist(survey.nodes.point_on(ledge, middle[0]), middle) < 1e-3
        if is_on_it and (route := _unhurt_route(survey, node, unhurt, unhurt.arrival_at(part))):
            return route
    return survey.route(node)


def _to_point(analysis: Analysis, survey: Survey, point: Point) -> Route | None:
    """A route to stand at a point where the player can rest, or to touch any other point."""
    under, unhurt = _rest_under(survey, point), analysis.unhurt
    if under and (ledge := under[1]) in survey.reached:
        spot = survey.nodes.point_on(ledge, point[0])
        if unhurt and (safe := _rest_under(unhurt, spot)) and safe[0] <= ON_A_LEDGE:
            with suppress(ReplayError):
                if route := _unhurt_route(survey, ledge, unhurt, safe[1]):
                    return _walked_on(unhurt, route, safe[1], point[0])
        route = survey.route(ledge)
        return route and _walked_on(survey, route, ledge, point[0])
    if under and under[0] <= ON_A_LEDGE:
        return None
    probed = _with_pickup_at(analysis, *point)
    return route_to(probed, probed.result.targets[-1]) if probed.result.targets else None


def _walked_on(survey: Survey, route: Route, ledge: int, x: float) -> Route:
    stride, ledges = survey.physics.stride, survey.nodes.world.ledges
    near = max(x - stride / 2, ledges.lo[ledge]), min(x + stride / 2, ledges.hi[ledge])
    start = route.states[-1]
    played = walk(survey.stage.simulator, start, near, analog=True)
    if played is None:
        raise ReplayError(survey.nodes, survey.way(ledge)[-1])
    return Route((*route.legs, survey.stage.leg(start, played, len(played))))


def _rest_under(survey: Survey, point: Point) -> tuple[float, int] | None:
    """The distance down to the nearest ledge within half a body's height, and its node.

    None if there is none, or the player only passes over it, as no walk then leads to the point.
    """
    nodes, (x, y) = survey.nodes, point
    under = [
        (abs(at[1] - y), ledge)
        for ledge in nodes.listed
        if abs((at := nodes.point_on(ledge, x))[0] - x) < 1e-3
        and -ON_A_LEDGE <= at[1] - y <= nodes.world.body.height / 2
    ]
    if not under:
        return None
    _, ledge = nearest = min(under)
    return (
        None
        if ledge not in survey.reached and ledge + nodes.first_visit in survey.reached
        else nearest
    )


@lru_cache(maxsize=1)  # `miss_of` asks for the same point after `route_to` finds nothing
def _with_pickup_at(analysis: Analysis, x: float, y: float) -> Analysis:
    things = (*analysis.level.things, Thing("pickup", (shapely.Point(x, y),)))
    # As a warning, the rule has the level searched for ways that do not hurt, and decides nothing.
    rules = structs.replace(analysis.settings.rules, damage_required="warning")
    settings = structs.replace(analysis.settings, rules=rules)
    level = replace(analysis.level, things=things)
    return analyse(level, settings, analysis.result.path, explain=False)
