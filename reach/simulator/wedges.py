"""Where an engine holds the body for ever, but finds no floor to jump from."""

import math
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from reach.motion.physics import Physics
from reach.simulator.player import Input, Player, Simulator
from reach.space.world import World
from reach.units import CONTACT

STILL = 1.0  # pixels within which a wedged body may jitter
TICKS = 12  # a body that is not wedged moves further than STILL within this many ticks


class Wedge(NamedTuple):
    words: str
    touching: tuple[int, ...]  # the indices of the things that the wedged body touches


@lru_cache(maxsize=4)
def wedges(world: World, physics: Physics) -> dict[int, Wedge]:
    """The ledges that wedge the body: the foot of a V, or a one-way too close under a ceiling.

    A player who steps in from a floor beside one may still count as standing, and not as wedged.
    """
    if not physics.engine:
        return {}
    simulator, (left, y, right, _) = Simulator(world, physics), world.ledge_boxes.T
    x, found = (left + right) / 2, dict[int, Wedge]()
    is_low = world.solids.contain(x, y - CONTACT)
    for ledge in np.flatnonzero(is_low | (right - left < STILL)).tolist():
        player = simulator.tick(simulator.place(float(x[ledge]), float(y[ledge])), Input())
        if hangs(simulator, player):
            between = "a one-way and the ceiling" if is_low[ledge] else "steep faces"
            found[ledge] = Wedge(f"wedged between {between}", player.touching)
    return found


def hangs(simulator: Simulator, player: Player) -> bool:
    """Whether the body stays put whatever the stick does, with no floor, wall or area to use."""
    return all(
        math.dist(each[:2], player[:2]) < STILL and not any(simulator.contacts(each)[:3])
        for move in (0, -1, 1)
        for each in accumulate([Input(move)] * TICKS, simulator.tick, initial=player)
    )
