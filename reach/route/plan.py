"""Routes: the most forgiving way to a place, as inputs that the simulator has played."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely

from reach.analysis.analyse import Analysis, analyse
from reach.analysis.findings import listed_ledges, timed_jump
from reach.analysis.graph import way_to
from reach.analysis.survey import Survey
from reach.level.model import Thing
from reach.results import Jump, Ledge, Point, Target
from reach.route.model import Leg, Route
from reach.route.pilot import fly
from reach.route.take import Take
from reach.route.trace import Step, trace
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import FIXED, NONE
from reach.sweep.edges import Edge

Played = list[tuple[Take, Jump | None]]


class ReplayError(Exception):
    """The simulator disagrees with the sweep. That is a fault of this program, not of the level."""


def route_to(analysis: Analysis, destination: Target | Ledge | Point) -> Route | None:
    if analysis.result.status == "inconclusive":
        return None
    survey = analysis.survey
    if isinstance(destination, Ledge):
        return _to_ledge(analysis, listed_ledges(survey)[destination.id])
    if isinstance(destination, Target):
        targets = analysis.result.targets
        index = next((i for i, target in enumerate(targets) if target is destination), None)
        node = survey.places.with_role("goal", "pickup", "forbidden")[
            targets.index(destination) if index is None else index
        ]
        return _to_thing(analysis, node - survey.nodes.first_thing)
    return _to_point(analysis, destination)


def flight_of(analysis: Analysis, jump: Jump) -> list[Point]:
    """The path of one of a result's jumps, played from its own ledge."""
    survey, simulator = analysis.survey, Simulator(analysis.world, analysis.physics)
    edges = (edge for leaving in survey.graph.leaving.values() for edge in leaving.values())
    alike = (edge for edge in edges if round(edge.window, 2) == jump.window_ticks)
    edge = next((edge for edge in alike if timed_jump(survey, edge) == jump), None)
    if edge is None or not survey.nodes.is_ledge(edge.source):
        return []
    ledges = analysis.world.ledges
    start = survey.places.point_on(
        edge.source, (ledges.lo[edge.source] + ledges.hi[edge.source]) / 2
    )
    player = simulator.place(*start, analysis.world.ledge_stations[edge.source])
    take = _fly(survey, simulator, player, edge, trace(survey.sweep, [edge])[edge])
    return [(state.x, state.y) for state in take.states[take.take_off :]]


def refly(analysis: Analysis, leg: Leg) -> list[Point]:
    """Where the inputs of another analysis's leg take this one's player, until the flight ends."""
    simulator = Simulator(analysis.world, analysis.physics)
    start = leg.states[leg.take_off]
    top_speed = analysis.physics.ground.speed
    player = replace(
        simulator.place(start.x, start.y), vx=min(max(start.vx, -top_speed), top_speed)
    )
    player.coyote = max(player.coyote, start.floor != NONE)
    inputs = leg.inputs[leg.take_off :]
    overtime = [Input(inputs[-1].move if inputs else 0)] * len(inputs)
    points = [(player.x, player.y)]
    for given in (*inputs, *overtime):
        player = simulator.tick(player, given._replace(station=FIXED))
        points.append((player.x, player.y))
        if player.dead or player.finished or (player.floor != NONE and len(points) > 3):
            break
    return points


def _to_thing(analysis: Analysis, thing: int) -> Route | None:
    for survey in (analysis.unhurt, analysis.survey):
        if survey and (played := _play(analysis, survey, survey.nodes.first_thing + thing)):
            route = _replay(analysis, played)
            if thing not in route.states[-1].touching:
                raise ReplayError("the route does not end at its target")
            return route
    return None


def _to_ledge(analysis: Analysis, ledge: int, x: float | None = None) -> Route | None:
    survey = analysis.survey
    played = _play(analysis, survey, ledge)
    if played and x is not None:
        last, stride = played[-1][0], analysis.physics.ground.speed * analysis.physics.dt
        take, ledges = Take(last.simulator, last.player), analysis.world.ledges
        take.walk(
            (max(x - stride / 2, ledges.lo[ledge]), min(x + stride / 2, ledges.hi[ledge])), True
        )
        take.take_off = len(take.inputs)
        played.append((take, None))
    played = played or _play(analysis, survey, survey.nodes.first_skid + ledge)
    return _replay(analysis, played) if played else None


def _to_point(analysis: Analysis, point: Point) -> Route | None:
    """To stand at a point that is on a ledge; to touch any other."""
    survey, (x, y) = analysis.survey, point
    under = [
        (abs(at[1] - y), ledge)
        for ledge in listed_ledges(survey)
        if abs((at := survey.places.point_on(ledge, x))[0] - x) < 1e-3
        and -1 <= at[1] - y <= analysis.settings.body.height / 2
    ]
    route = _to_ledge(analysis, min(under)[1], x) if under else None
    if route or (under and min(under)[0] <= 1):
        return route
    things = (*analysis.level.things, Thing("pickup", (shapely.Point(point),)))
    probed = analyse(replace(analysis.level, things=things), analysis.settings, explain=False)
    return route_to(probed, probed.result.targets[-1]) if probed.result.targets else None


def _play(analysis: Analysis, survey: Survey, node: int) -> Played:
    if node not in survey.reached:
        return []
    least = analysis.settings.rules.min_window * analysis.physics.tick_rate
    edges = way_to(node, survey.measure_ways([node], least))
    simulator = Simulator(survey.world, survey.physics)
    assert survey.world.spawn
    player, played = simulator.place(*survey.world.spawn), Played()
    steps = trace(survey.sweep, edges)
    for riding, group in groupby(edges, lambda edge: edge not in steps):
        for stage in [list(group)] if riding else [[edge] for edge in group]:
            first = stage[0]
            if riding:
                take = _ride(survey, simulator, player, stage)
            else:
                take = _fly(survey, simulator, player, first, steps[first])
            played.append((take, timed_jump(survey, first)))
            player = take.player
    return played


def _fly(
    survey: Survey, simulator: Simulator, player: Player, edge: Edge, steps: list[Step]
) -> Take:
    nodes = survey.nodes
    thing = nodes.thing(edge.target)
    ledge = edge.target % nodes.ledges if thing is None else NONE

    def arrive(take: Take) -> bool:
        if thing is not None:
            return thing in take.player.touching
        landed = simulator.ledge_under(take.player) == ledge and bool(take.inputs)
        return landed and (edge.target != ledge or take.stop())

    lead = Take(simulator, player)
    if (link := nodes.thing(edge.source)) is not None:
        lead.play(Input(0, frozenset({"use"}), player.held | {"use"}, link=link))
    station = FIXED if ledge == NONE else survey.world.ledge_stations[ledge]
    take = fly(simulator, lead.player, steps, arrive, station)
    if not take:
        where = survey.places.describe(edge.source, (player.x, player.y))
        raise ReplayError(f"a flight from {where} could not be replayed")
    take.inputs[:0], take.states[:0] = lead.inputs, lead.states[:-1]
    take.take_off += len(lead.inputs)
    return take


def _ride(survey: Survey, simulator: Simulator, player: Player, stage: list[Edge]) -> Take:
    world, take = survey.world, Take(simulator, player)
    for edge in stage:
        here, there = (world.ledge_stations[ledge] for ledge in (edge.source, edge.target))
        dx = world.stations[there].offset[0] - world.stations[here].offset[0]
        ends = np.array([edge.source, edge.target])
        room = (world.ledges.lo[ends] - (0, dx)).max(), (world.ledges.hi[ends] - (0, dx)).min()
        take.walk(room, analog=True)
        to = survey.places.point_on(edge.target, take.player.x + dx)
        take.play(Input(release=take.player.held, station=there, ride_to=to))
    return take


def _replay(analysis: Analysis, played: Played) -> Route:
    """Play all the inputs once more from the spawn, in the level as it is."""
    simulator = Simulator(analysis.world, analysis.physics)
    ids = {node: id_ for id_, node in enumerate(listed_ledges(analysis.survey))}
    assert analysis.world.spawn
    player, legs = simulator.place(*analysis.world.spawn), []
    for take, jump in played:
        again = Take(simulator, player)
        for given in take.inputs:
            if again.player.dead or again.player.finished:
                raise ReplayError("the route goes on after the level has ended")
            again.play(given)
        if not np.allclose(
            (again.player.x, again.player.y), (take.player.x, take.player.y), 0, 1e-4
        ):
            raise ReplayError("the route does not replay")
        start, end = (ids.get(simulator.ledge_under(state)) for state in (player, again.player))
        take_off = min(take.take_off, len(take.inputs))
        legs.append(Leg(start, end, tuple(take.inputs), tuple(again.states), take_off, jump))
        player = again.player
    return Route(tuple(legs))
