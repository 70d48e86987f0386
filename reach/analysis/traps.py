"""Places that the player can get into, and from which no goal can be reached."""

import math
from collections.abc import Mapping

from msgspec import Struct

from reach.analysis.aftermath import Aftermath
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.motion.physics import Physics
from reach.results import TrapRule
from reach.search.budget import Budget, coarsest
from reach.search.edges import Edge
from reach.search.graph import closure
from reach.search.nodes import Nodes
from reach.search.sweeps.sweep import Sweep
from reach.simulator.player import Input, Simulator

PATIENCE = 30  # seconds after which a player who has not fallen is taken to stay up


class Trap(Struct, frozen=True):
    rule: TrapRule
    ledges: frozenset[int]
    way_in: Edge


def find_traps(survey: Survey, aftermath: Aftermath) -> list[Trap]:
    """One trap for each joined group of ledges with no way out, and for each endless lifter."""
    graph, nodes = survey.graph, survey.nodes
    if survey.entrance not in survey.finishing:
        return []
    mortal = graph.leading_to([nodes.death])
    stuck = set(filter(nodes.is_ledge, nodes.stood_on(survey.reached) - survey.finishing))
    ways = aftermath.trapped(stuck)
    groups: dict[TrapRule, set[int]] = {"softlock": {*ways} - mortal, "dead-end": {*ways} & mortal}
    traps = [
        Trap(rule, frozenset(ledges), min(map(ways.__getitem__, sorted(ledges)), key=len)[-1])
        for rule, group in groups.items()
        for ledges in graph.joined_parts(group)
    ]
    return traps + [Trap("softlock", frozenset(), survey.way(s)[-1]) for s in _endless(survey)]


def _endless(survey: Survey) -> list[int]:
    """The lifters that keep the player in the air, with no ledge, goal, link or death in reach."""
    nodes, physics = survey.nodes, survey.physics
    points = {n: survey.way(n)[-1].end for n in nodes.lifters if n in survey.reached}
    endings = {*range(nodes.first_thing), *nodes.with_role("goal", "link"), nodes.death}
    return list(endless_lifters(nodes, physics, points, endings))


def endless_lifters(
    nodes: Nodes, physics: Physics, points: Mapping[int, Point], endings: set[int]
) -> dict[int, set[int]]:
    """Map one lifter of each group that leads to no ending to all the nodes it does lead to."""
    onward: dict[int, set[int]] = {lifter: set() for lifter in points}

    def stuck() -> list[int]:
        return [s for s in points if not closure([s], lambda n: onward.get(n, ())) & endings]

    for ticks in (coarsest(physics), 1):
        for lifter in stuck():
            sweep = Sweep(nodes, physics, ticks, Budget(math.inf))
            sweep.points = points
            sweep.add([lifter])
            while sweep and not onward[lifter] & endings:
                sweep.run(nodes.mask(endings))
                onward[lifter].update(edge.target for edge in sweep.edges())
    lifters = [
        s for s in stuck() if nodes.void not in onward[s] or _stays_up(nodes, physics, points[s])
    ]
    firsts = (s for s in lifters if s == min({s, *onward[s]}.intersection(lifters)))
    return {lifter: closure([lifter], lambda n: onward.get(n, ())) for lifter in firsts}


def _stays_up(nodes: Nodes, physics: Physics, point: Point) -> bool:
    """Whether a player left at a point stays up. If not, `endless-fall` reports the place."""
    simulator = Simulator(nodes.world, physics)
    player = simulator.place(*point)
    for _ in range(physics.ticks(PATIENCE)):
        player = simulator.tick(player, Input())
    return player.y < nodes.world.frame[3]
