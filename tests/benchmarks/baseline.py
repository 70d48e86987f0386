"""The plain method that the sweep is measured against: single jumps in the scalar simulator."""

import numpy as np

from reach.simulator.player import Input, Simulator
from tests.brute import JUMP

SPACING = 4
NOTHING = frozenset()
# The stick until the apex, and after it.
PATTERNS = ((-1, -1), (1, 1), (0, -1), (0, 1), (0, 0))


def single_jumps(world, physics):
    """The pairs of ledges that a jump from a sample point joins."""
    simulator, found = Simulator(world, physics), set()
    apex = round(physics.jump.rise_time * physics.tick_rate)
    for ledge in range(len(world.ledges)):
        lo, hi = world.ledges.lo[ledge], world.ledges.hi[ledge]
        xs, ys = zip(*world.ledges.points[ledge], strict=True)
        for x in (*np.arange(lo, hi, SPACING).tolist(), float(hi)):
            start = simulator.place(x, float(np.interp(x, xs, ys)))
            for pattern in PATTERNS:
                for release in range(apex + 1):
                    landing = _fly(simulator, start, pattern, apex, release)
                    found.update([(ledge, landing)] if landing not in (-1, ledge) else [])
    return found


def _fly(simulator, player, pattern, apex, release):
    tick = 0
    while not (player.dead or player.finished or (tick and player.floor >= 0)):
        buttons = JUMP if tick == 0 else NOTHING, JUMP if tick == release else NOTHING
        player = simulator.tick(player, Input(pattern[tick >= apex], *buttons))
        tick += 1
    return simulator.ledge_under(player)
