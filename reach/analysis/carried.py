"""Where a lift, a conveyor or wind leaves a player, without the way out that the graph shows."""

import math
from collections.abc import Iterator

from reach.analysis.left_behind import without_mover
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.search.edges import Edge
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import FIXED, NONE
from reach.units import CONTACT


def set_down(survey: Survey) -> Iterator[tuple[int, Edge]]:
    """Yield each `once` mover, with its ride to a floor from which the way out may need it."""
    nodes, graph, goals = survey.nodes, survey.graph, survey.nodes.with_role("goal")
    for deck, mover in nodes.decks_at(nodes.world.timetable.may_start).items():
        if survey.arrival_at(deck) in survey.reached and (rider := _lowered(survey, deck, mover)):
            ledge = survey.stage.simulator.ledge_under(rider)
            edge = graph.leaving[deck].get(survey.arrival_at(ledge))
            if edge and ledge in survey.finishing - without_mover(graph, mover).leading_to(goals):
                yield mover, edge._replace(end=rider[:2])


def _lowered(survey: Survey, deck: int, mover: int) -> Player | None:
    """A rider who keeps still, once the mover has sunk into a floor for good; else None."""
    world, simulator = survey.nodes.world, survey.stage.simulator
    timetable, station = world.timetable, world.ledge_stations[deck]
    middle = survey.nodes.rest_on(deck, world.ledge_boxes[deck, ::2].mean())
    rider, falls = simulator.place(*middle, station), timetable.dy[timetable.mover == mover]
    for tick in range(len(falls) if falls.max() > 0 else 0):
        rider = simulator.tick(rider, Input())
        if rider.floor == NONE or rider.dead or rider.finished:
            break
        if world.faces.station[rider.floor] == FIXED:
            is_gone = falls[max(tick - 1, 0)] > 0 and falls[tick:].min() >= 0
            return rider if is_gone and simulator.ledge_under(rider) != NONE else None
    return None


def pinned(survey: Survey) -> Iterator[tuple[int, Point]]:
    """Yield each ledge with a way out that holds a runner against a wall, with that point."""
    nodes, simulator = survey.nodes, survey.stage.simulator
    for ledge in sorted(nodes.carrying & nodes.stood_on(survey.reached) & survey.finishing):
        left, _, right, _ = nodes.world.ledge_boxes[ledge].tolist()
        for side, x in ((-1, left), (1, right)):
            if _outruns(simulator, simulator.place(*nodes.rest_on(ledge, x)), side):
                landing, _ = survey.way(survey.arrival_at(ledge))[-1].end
                player, last = simulator.place(*nodes.rest_on(ledge, landing)), -side * math.inf
                while simulator.ledge_under(player) == ledge and side * (player.x - last) > CONTACT:
                    last, player = player.x, simulator.tick(player, Input(side))
                if simulator.ledge_under(player) == ledge and _outruns(simulator, player, side):
                    yield ledge, player[:2]


def _outruns(simulator: Simulator, player: Player, side: int) -> bool:
    """Whether the player is carried to a side at least as fast as they run."""
    push = simulator.step(player, Input(), player.held).push
    return side * push > simulator.physics.stride - CONTACT
