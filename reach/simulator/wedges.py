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

STILL = 1.0  # pixels within which a body that is held may jitter
TICKS = 12  # by which it has gone further than that, if nothing holds it


class Wedge(NamedTuple):
    words: str
    touching: tuple[int, ...]  # as in `Player`


@lru_cache(maxsize=4)
def wedges(world: World, physics: Physics) -> dict[int, Wedge]:
    """Those among the ledges: the foot of a V, or a one-way on which the head meets a ceiling.

    One who steps in from a floor beside it may still count as standing, and has not arrived.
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
    """Whatever the stick does, with no floor, wall or area to get out by."""
    return all(
        math.dist(each[:2], player[:2]) < STILL and not any(simulator.contacts(each)[:3])
        for move in (0, -1, 1)
        for each in accumulate([Input(move)] * TICKS, simulator.tick, initial=player)
    )
