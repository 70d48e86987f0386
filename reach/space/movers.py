"""Moving platforms, as a row of places at which the player can find them by waiting."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from reach.config.schema import Body
from reach.level.model import Level, Point


@dataclass(frozen=True)
class Station:
    thing: int
    offset: Point


def find_stations(level: Level, body: Body) -> tuple[Station, ...]:
    """Stations lie less than a body apart, so that no wall or hazard fits between two."""
    stations = []
    for index, thing in enumerate(level.things):
        if thing.role != "mover":
            continue
        path = thing.path or ((0.0, 0.0),)
        offsets = [path[0]]
        for (x0, y0), (x1, y1) in pairwise(path):
            steps = math.floor(max(abs(x1 - x0) / body.width, 2 * abs(y1 - y0) / body.height)) + 1
            offsets += map(tuple, np.linspace((x0, y0), (x1, y1), steps + 1)[1:].tolist())
        stations += [Station(index, offset) for offset in offsets]
    return tuple(stations)
