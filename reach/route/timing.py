"""Getting ready for a flight among timed movers: the walk on a seat, and the wait."""

import math
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from reach.route.walk import Interval, Played, walk
from reach.search.nodes import Nodes
from reach.search.spans.span import Trail
from reach.simulator.player import Player, Simulator
from reach.space.faces import NONE
from reach.space.timetable import Station, Timetable

LONGEST_WAIT = 100_000  # ticks
WAITS_TRIED = 8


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


def delays(nodes: Nodes, source: int, path: Trail) -> list[int]:
    """The waits to try before a flight, in ticks: a mover may be in its way, or not yet parked.

    A mover out of step with the flight's own may clear the way only after some rounds.
    """
    world, (left, top, right, bottom) = nodes.world, nodes.start_boxes[source]
    lows = np.array([path.lo.min(initial=left), path.y.min(initial=top)]) - world.body.width
    highs = np.array([path.hi.max(initial=right), path.y.max(initial=bottom)]) + world.body.width
    tracks = world.tracks.items()
    near = {mover for mover, box in tracks if (box[:2] < highs).all() and (lows < box[2:]).all()}
    timetable = world.timetable
    firsts = [first for first in timetable.firsts if timetable.mover[first] in near]
    if not (longest := max(map(timetable.firsts.__getitem__, firsts), default=0)):
        return [0]
    together = math.lcm(*filter(None, timetable.period[firsts].tolist()))
    rounds = range(2 * longest, together, longest)[:WAITS_TRIED]
    return [*range(0, longest, max(1, longest // WAITS_TRIED)), longest, *rounds]


def walk_on_seat(
    simulator: Simulator, player: Player, to: Interval, station: int, analog: bool
) -> Played | None:
    """Walk to the part of a seat that lies within `to` when its mover is at `station`."""
    world, played = simulator.world, Played()
    offsets = world.timetable.offset[[world.faces.station[player.floor], station], 0]
    shift = float(offsets[0] - offsets[1])
    steps = walk(_halted(simulator), player, (to[0] + shift, to[1] + shift), analog)
    for given, _ in steps or ():
        played.append((given, player := simulator.tick(player, given)))
    return None if steps is None else played


@lru_cache(maxsize=4)
def _halted(simulator: Simulator) -> Simulator:
    """A copy of a simulator in which the movers stay wherever they are."""
    world = simulator.world
    timetable = Timetable(tuple(Station(each.thing, each.offset) for each in world.stations))
    return Simulator(replace(world, timetable=timetable), simulator.physics)


def stand(simulator: Simulator, player: Player, ticks: int) -> Played:
    played = Played()
    for _ in range(ticks):
        given = simulator.on_foot(player)
        played.append((given, player := simulator.tick(player, given)))
    return played
