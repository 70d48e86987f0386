"""Levels drawn as text, and the means to check them."""

import textwrap

import msgspec
import numpy as np
import shapely

from reach.config.schema import Settings
from reach.level.model import Level, Thing
from reach.motion.physics import derive_physics
from reach.space.world import build_world

TILE = 16
SNAPPY = {"height": 96, "time_to_apex": 0.38, "time_to_fall": 0.26, "release_cut": 0.5}
FULL = shapely.box(0, 0, TILE, TILE)
TERRAIN = {
    "#": ("solid", FULL, {}),
    "/": ("solid", shapely.Polygon([(0, 16), (16, 0), (16, 16)]), {}),
    "\\": ("solid", shapely.Polygon([(0, 0), (16, 16), (0, 16)]), {}),
    "7": ("solid", shapely.Polygon([(0, 0), (16, 0), (16, 16)]), {}),
    "A": ("solid", shapely.Polygon([(0, 16), (8, 0), (16, 16)]), {}),
    "_": ("solid", shapely.box(0, 10, 16, 16), {}),
    "-": ("one-way", shapely.box(0, 0, 16, 4), {}),
    "=": ("one-way", shapely.box(0, 0, 16, 4), {"drop": True}),
    "s": ("one-way", shapely.LineString([(0, 16), (16, 0)]), {}),
    "^": ("hazard", shapely.box(0, 8, 16, 16), {}),
    "X": ("hazard", FULL, {}),
    "~": ("hazard", FULL, {"lethal": False}),
    "H": ("ladder", FULL, {}),
}
SINGLES = {
    "@": ("spawn", shapely.Point(8, 16), {}),
    "G": ("goal", FULL, {}),
    "o": ("pickup", shapely.box(4, 4, 12, 12), {}),
    "F": ("forbidden", FULL, {}),
    "U": ("unmodelled", FULL, {"solid": True}),
    "S": ("spring", FULL, {"speed": 700}),
}


def settings(**tables):
    """The bundled levels' player, with whole tables replaced."""
    base = {"body": {"width": 12, "height": 24}, "run": {"speed": 180}, "jump": SNAPPY}
    return msgspec.convert(base | tables, Settings)


def level(text, *extra):
    rows = textwrap.dedent(text).strip("\n").splitlines()
    cells = {}
    for y, row in enumerate(rows):
        for x, char in enumerate(row):
            cells.setdefault(char, []).append((x * TILE, y * TILE))
    things = [
        Thing(role, (shapely.affinity.translate(shape, *at),), name=role, **options)
        for char, (role, shape, options) in SINGLES.items()
        for at in cells.get(char, ())
    ]
    things += [
        Thing(role, (shape,), np.array(cells[char], float), name=role, **options)
        for char, (role, shape, options) in TERRAIN.items()
        if char in cells
    ]
    bounds = (0, 0, TILE * max(map(len, rows)), TILE * len(rows))
    return Level(bounds, (TILE, TILE), (*things, *extra))


def box(role, x, y, width, height, **options):
    return Thing(role, (shapely.box(x, y, x + width, y + height),), name=role, **options)


def built(width, height, spawn, *things):
    """A level of free-standing things, for cases that tiles are too coarse for."""
    return Level(
        (0, 0, width, height), (TILE, TILE), (Thing("spawn", (shapely.Point(spawn),)), *things)
    )


def world_and_physics(drawn, **tables):
    chosen = settings(**tables)
    drawn = level(drawn) if isinstance(drawn, str) else drawn
    return build_world(drawn, chosen.body, chosen.edges), derive_physics(chosen)
