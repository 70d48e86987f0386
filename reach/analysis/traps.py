"""Places that the player can get into, and from which no goal can be reached."""

from collections.abc import Mapping

from msgspec import Struct

from reach.analysis.aftermath import Aftermath
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.motion.physics import Physics
from reach.results import TrapRule
from reach.search.budget import Budget, OutOfBudget, coarsest
from reach.search.edges import Edge
from reach.search.explorers.sweeper import ALLOWANCE
from reach.search.graph import closure
from reach.search.nodes import Nodes
from reach.search.sweeps.sweep import Sweep
from reach.simulator.player import Input, Simulator

PATIENCE = 30  # seconds after which a player who has not fallen is taken to stay up
RULES: dict[bool, TrapRule] = {False: "softlock", True: "dead-end"}  # by whether one can die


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
    ledges = filter(nodes.is_ledge, nodes.stood_on(survey.reached) - survey.finishing)
    stuck = {ledge: ledge in mortal for ledge in ledges}
    endless = _endless(survey, aftermath.budget)
    stuck |= {lifter: not met.isdisjoint(mortal) for lifter, met in endless.items()}
    caught, traps = aftermath.trapped(stuck), []
    for is_mortal, rule in RULES.items():
        places = {place for place, each in caught.items() if each.is_mortal == is_mortal}
        lifters = places.intersection(nodes.lifters)
        traps += [
            Trap(rule, frozenset(part), min((caught[at].way for at in sorted(part)), key=len)[-1])
            for part in graph.joined_parts(places - lifters)
        ]
        traps += [Trap(rule, frozenset(), caught[lifter].way[-1]) for lifter in sorted(lifters)]
    return traps


def _endless(survey: Survey, budget: Budget) -> dict[int, set[int]]:
    """The lifters from which no ledge or goal is reached, even by a link, each with what is."""
    nodes = survey.nodes
    points = {n: survey.way(n)[-1].end for n in nodes.lifters if n in survey.reached}
    if not points:
        return {}
    endings = survey.graph.leading_to([*range(nodes.first_thing), *nodes.with_role("goal")])
    return endless_lifters(nodes, survey.physics, points, endings, budget)


def endless_lifters(
    nodes: Nodes, physics: Physics, points: Mapping[int, Point], endings: set[int], budget: Budget
) -> dict[int, set[int]]:
    """Map one lifter of each group that leads to no ending to all the nodes it does lead to."""
    onward: dict[int, set[int]] = {lifter: set() for lifter in points}
    spare = Budget(ALLOWANCE)  # spike pits are common, and only a dead end is at stake in one

    def met(lifter: int) -> set[int]:
        return closure([lifter], lambda node: onward.get(node, ()))

    def stuck() -> list[int]:
        return [lifter for lifter in points if not met(lifter) & endings]

    def search(lifter: int, ticks: int) -> bool:
        """Whether the sweep ran to its end, which it need not once a death is found."""
        sweep = Sweep(nodes, physics, ticks, budget)
        sweep.points = points
        sweep.add([lifter])
        while sweep and not onward[lifter] & endings:
            sweep.budget = spare if nodes.death in met(lifter) else budget
            try:
                sweep.run(nodes.mask({*endings, nodes.death}))
            except OutOfBudget:
                if sweep.budget is budget:
                    raise
                return False
            finally:
                onward[lifter].update(edge.target for edge in sweep.edges())
        return True

    for lifter in stuck():
        if not search(lifter, coarsest(physics)):
            onward[lifter] |= endings  # not even a rough search has shown it to be a trap
    for lifter in stuck():
        search(lifter, 1)
    # One that only throws the player to their death is a hazard. `endless-fall` reports the void.
    ends = {nodes.death, nodes.void}
    lifters = [s for s in stuck() if not onward[s] & ends or _stays_up(nodes, physics, points[s])]
    firsts = (s for s in lifters if s == min({s, *onward[s]}.intersection(lifters)))
    return {lifter: met(lifter) for lifter in firsts}


def _stays_up(nodes: Nodes, physics: Physics, point: Point) -> bool:
    """Whether a player at a point stays up and alive, with the stick kept in some one position."""
    simulator = Simulator(nodes.world, physics)

    def lasts(stick: int) -> bool:
        player = simulator.place(*point)
        for _ in range(physics.ticks(PATIENCE)):
            if (player := simulator.tick(player, Input(stick))).dead:
                return False
        return player.y < nodes.world.frame[3]

    return any(map(lasts, (0, -1, 1)))
