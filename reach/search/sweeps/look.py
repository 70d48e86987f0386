"""A first look at a level: the simple flights from every source, with few changes of input."""

import math
from typing import NamedTuple

from reach.motion.physics import Physics
from reach.search.budget import Budget, coarsest
from reach.search.edges import Edge, rides
from reach.search.nodes import Nodes
from reach.search.sweeps.simple import SimpleSweep
from reach.space.faces import NONE

FIRST_LOOK = 16_000  # spans for each source


class Look(NamedTuple):
    edges: tuple[Edge, ...]
    is_simple: bool  # the player has no choice but a jump and its release
    spent: int


def look_allowance(sources: int) -> int:
    return FIRST_LOOK * (sources + 20)


def promised_ticks(physics: Physics, leeway: float) -> int:
    """The promised resolution in ticks, from `leeway` in seconds."""
    return max(1, math.floor(leeway * physics.tick_rate + 1e-6))


def first_look(
    nodes: Nodes, physics: Physics, leeway: float, limit: float, while_simple: bool = False
) -> Look:
    """Sweep the simple flights. That only spares finer sweeps, so it has a small budget."""
    promised = promised_ticks(physics, leeway)
    ticks = max(coarsest(physics), promised)
    from_seats = int((nodes.seats.ledge != NONE).sum()) // ticks
    budget = Budget(min(limit, look_allowance(len(nodes.sources) + from_seats)))
    sweep = SimpleSweep(nodes, physics, ticks, budget, is_rough=ticks > promised)
    sweep.add(nodes.sources)
    flights = sweep.finish(lambda: while_simple and not sweep.is_simple)
    edges = *rides(nodes.world), *flights
    return Look(edges, sweep.is_simple and not sweep, budget.spent)
