"""Seeded random levels."""

import random

import shapely
from shapely import affinity

from reach.level.model import Thing


def cluttered(seed, width, height, extras="", density=1.0):
    """Ground with pits, under scattered platforms, spikes and coins, as text for `kit.level`.

    `extras` are further characters to strew about, such as slopes or ladders.
    """
    rng = random.Random(seed)
    rows = [["."] * width for _ in range(height)]

    def put(x, y, char):
        if 0 <= x < width and 0 <= y < height:
            rows[y][x] = char

    x, ground = 0, height - 2
    while x < width:
        length = rng.randint(4, 12)
        for column in range(x, x + length):
            for y in range(ground, height):
                put(column, y, "#")
        x += length + rng.choice([0, 0, 2, 3, 4])
        ground = min(max(ground + rng.randint(-2, 2), height - 5), height - 1)
    for _ in range(int(width * height * density / 42)):
        x, y = rng.randrange(width), rng.randrange(2, height - 3)
        char = rng.choice("#####-")
        across, down = rng.choice([(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (2, 2), (1, 3)])
        for column in range(x, x + across):
            for row in range(y, y + (down if char == "#" else 1)):
                put(column, row, char)

    def surfaces():
        return [
            (x, y - 1)
            for y in range(1, height)
            for x in range(3, width)
            if rows[y][x] == "#" and rows[y - 1][x] == "."
        ]

    spots = surfaces()
    for char, share in (("^", 0.04), ("o", 0.03), *((extra, 0.07) for extra in extras)):
        for x, y in rng.sample(spots, max(1, int(len(spots) * share))):
            tall = rng.randint(3, 7) if char == "H" else 1
            lift = {"7": -2, "=": 3}.get(char, 0)
            for row in range(y - lift - tall + 1, y - lift + 1):
                put(x, row, char)
    start = next(y for y in range(height - 1, 0, -1) if rows[y][1] != "#" or y == height - 3)
    for y in range(start - 2, start + 1):
        for x in range(3):
            put(x, y, ".")
    put(1, start, "@")
    put(*max(surfaces()), "G")
    return "\n".join("".join(row) for row in rows)


def boulders(seed):
    """A floor under shapes at any angle, as things for `kit.built` in a map of 400 x 300."""
    rng = random.Random(seed)
    things = [Thing("solid", (shapely.box(0, 280, 400, 300),))]
    for _ in range(14):
        width, height = rng.uniform(10, 80), rng.uniform(4, 40)
        shape = rng.choice(
            [
                shapely.box(0, 0, width, height),
                affinity.scale(shapely.Point(0, 0).buffer(1, 3), width / 2, height / 2),
                shapely.LineString([(0, 0), (width / 2, height / 2), (width, 0)]),
                shapely.Polygon([(0, 0), (width / 2, height / 2), (width, 0), (width / 2, height)]),
            ]
        )
        shape = affinity.rotate(shape, rng.choice([0, 90, rng.uniform(0, 360)]))
        shape = affinity.translate(shape, rng.uniform(70, 360), rng.uniform(40, 270))
        things.append(
            Thing(rng.choice(["solid"] * 5 + ["one-way"] * 2 + ["hazard", "pickup"]), (shape,))
        )
    return things
