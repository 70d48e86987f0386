"""Levels with movers and other terrain: python -m tests.benchmarks.terrain

The levels are those of the 200×27 case, each with two of every thing below in its free space.
"""

import random
import time
from itertools import product

from tests.benchmarks.levels import typical
from tests.kit import TILE, analysis, area, box, level

SEEDS = range(2, 7)
# The tiles that each takes across and down, and the thing at a point.
THINGS = (
    (2, 6, lambda x, y: area("mover", x, y, 32, 8, ((0, 0), (0, 80)), period=3)),
    (8, 3, lambda x, y: area("mover", x, y + 32, 32, 8, ((0, 0), (96, 0)), period=4)),
    (2, 3, lambda x, y: area("mover", x, y + 32, 32, 8, ((0, 0), (0, 400)), period=6, once=True)),
    (1, 5, lambda x, y: box("ladder", x, y, 16, 80)),
    (1, 2, lambda x, y: box("spring", x, y + 24, 16, 8, speed=700)),
    (5, 3, lambda x, y: box("water", x, y, 80, 48)),
)
PLAYERS = {"no momentum": {"speed": 180}, "momentum": {"speed": 180, "acceleration": 1200}}
PICKUPS = {"as it is": [], "a pickup out of reach": [box("pickup", 1600, -400, 8, 8)]}


def furnished(seed, extra):
    rng, rows, things = random.Random(seed), typical(seed).splitlines(), []
    for width, height, thing in THINGS * 2:
        corners = product(range(5, len(rows[0]) - width), range(8, len(rows) - height))
        free = [
            (x, y)
            for x, y in corners
            if all(row[x : x + width] == "." * width for row in rows[y : y + height])
        ]
        x, y = rng.choice(free)
        things.append(thing(x * TILE, y * TILE))
    return level("\n".join(rows), *things, *extra)


def main():
    for player, case in product(PLAYERS, PICKUPS):
        seconds, tables = (
            [],
            {"run": PLAYERS[player], "climb": {"speed": 90}, "swim": {"speed": 90}},
        )
        for seed in SEEDS:
            drawn, start = furnished(seed, PICKUPS[case]), time.perf_counter()
            if error := analysis(drawn, **tables).result.error:
                print(f"seed {seed}: {error}")
            seconds.append(time.perf_counter() - start)
        seconds.sort()
        print(f"{player}, {case}: {seconds[len(seconds) // 2]:.1f} s (worst {seconds[-1]:.1f} s)")


if __name__ == "__main__":
    main()
