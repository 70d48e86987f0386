"""Where an engine holds the body for ever but finds no floor, as in a V of steep faces."""

import math
from functools import lru_cache
from itertools import accumulate

import numpy as np

from reach.simulator.player import Input, Player, Simulator

STILL = 1.0  # pixels within which a body that is held may jitter
TICKS = 12  # by which it has gone further than that, if nothing holds it


@lru_cache(maxsize=4)
def wedges(simulator: Simulator) -> dict[int, Player]:
    """Those among the ledges, each with a player who hangs there.

    One who steps in from a floor beside it may still count as standing, and has not arrived.
    """
    ledges, found = simulator.world.ledges, dict[int, Player]()
    for ledge in np.flatnonzero(ledges.hi - ledges.lo < STILL).tolist() if simulator.engine else ():
        player = simulator.tick(simulator.place(*ledges.points[ledge][0]), Input())
        if hangs(simulator, player):
            found[ledge] = player
    return found


def hangs(simulator: Simulator, player: Player) -> bool:
    """Whatever the stick does, with no floor, wall or area to get out by."""
    return all(
        math.dist(each[:2], player[:2]) < STILL and not any(simulator.contacts(each)[:3])
        for move in (0, -1, 1)
        for each in accumulate([Input(move)] * TICKS, simulator.tick, initial=player)
    )
