"""A level's graph as an engine has it."""

from reach.motion.physics import Physics
from reach.search.budget import Budget
from reach.search.explorer import Explorer
from reach.search.nodes import Nodes


def explorer_for(nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> Explorer:
    return Explorer(nodes, physics, leeway, budget)
