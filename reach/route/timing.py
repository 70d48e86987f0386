"""Waiting until the timed movers are where a flight needs them."""

import math

import numpy as np

from reach.route.walk import Played
from reach.search.spans import Trail
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import NONE

LONGEST_WAIT = 100_000  # ticks


def wait(simulator: Simulator, player: Player, path: Trail, lead: int = 0) -> Played | None:
    """Stand until the flight can begin in `lead` ticks. None if that time never comes."""
    timetable = simulator.world.timetable
    ridden = (timetable.period[path.station] > 0).nonzero()[0].tolist()
    first = {int(timetable.mover[path.station[tick]]): tick for tick in reversed(ridden)}
    if not first:
        return []
    ticks = np.array([*first.values()])
    periods, due = timetable.period[path.station[ticks]], timetable.tick[path.station[ticks]]
    waits = np.arange(min(math.lcm(*periods.tolist()), LONGEST_WAIT))
    clocks = player.clock + lead + waits[:, None] + ticks
    waits = waits[(clocks % periods == due).all(axis=1)]
    if not len(waits) or (waits[0] and player.floor == NONE):
        return None
    return stand(simulator, player, int(waits[0]))


def stand(simulator: Simulator, player: Player, ticks: int) -> Played:
    played = Played()
    for _ in range(ticks):
        given = Input(release=player.spare_keys)
        played.append((given, player := simulator.tick(player, given)))
    return played
