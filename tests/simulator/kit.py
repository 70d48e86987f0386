"""One player in a small level, played with no search."""

import shapely

from reach.level.model import Thing
from reach.motion.physics import derive_physics
from reach.simulator.player import Input, Simulator
from reach.space.build import world_for
from tests.kit import box, built, settings

# The body is 12×24 and runs 3 px a tick. This jump loses 18 px/s a tick, and peaks at 60 px.
EVEN = {"speed": 360, "gravity": 1080}
SLUGGISH = {"speed": 180, "acceleration": 60}
FLOOR = box("solid", 0, 600, 900, 9)
WALL = box("solid", 106, 0, 9, 600)
IN_THE_AIR = (100, 100)


def polygon(*corners, role="solid"):
    return Thing(role, (shapely.Polygon(corners),))


class Play:
    def __init__(self, *things, at=(100, 600), **tables):
        level, rules = built(900, 700, at, FLOOR, *things), settings(**{"jump": EVEN} | tables)
        self.simulator = Simulator(world_for(level, rules), derive_physics(rules, level))
        self.player = self.simulator.place(*at)

    def go(self, ticks=1, move=0, press=(), release=()):
        for tick in range(ticks):
            keys = (frozenset(press), frozenset(release)) if not tick else ()
            self.player = self.simulator.tick(self.player, Input(move, *keys))
        return self.player

    def words(self, ticks, move=0, press=(), release=()):
        """What a route would say of so many ticks."""
        first = self.go(1, move, press, release)
        return [*filter(None, [first.did, *(self.go(1, move).did for _ in range(ticks - 1))])]
