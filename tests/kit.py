"""Levels drawn as text, and the means to check them."""

import textwrap

import msgspec
import numpy as np
import shapely

from reach.analysis.analyse import analyse
from reach.analysis.routes import route_to
from reach.config.roles import Assignment
from reach.config.schema import Settings
from reach.level.model import Level, Thing
from reach.route.pilot import Pilot
from reach.route.tube import Tube

TILE = 16
SNAPPY = {"height": 96, "time_to_apex": 0.38, "time_to_fall": 0.26, "release_cut": 0.5}
FULL = shapely.box(0, 0, TILE, TILE)


def given(role, **options):
    """A thing's `options`."""
    return {"options": msgspec.convert({"role": role} | options, Assignment)}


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
    "w": ("water", FULL, {}),
    "*": ("refill", shapely.box(4, 4, 12, 12), {}),
    "%": ("solid", FULL, given("solid", wall_jump=False)),
    ">": ("solid", FULL, given("solid", conveyor=60)),
    "<": ("solid", FULL, given("solid", conveyor=-240)),
    "I": ("solid", FULL, given("solid", set={"run": {"deceleration": 100}})),
    "g": ("region", FULL, given("region", set={"jump": {"speed": 260, "gravity": 400}})),
    "}": ("region", FULL, given("region", push=[60, 0])),
    "B": ("breakable", FULL, given("breakable")),
    "h": ("breakable", FULL, given("breakable", by="head")),
    "v": ("breakable", FULL, given("breakable", by="stomp")),
    "d": ("breakable", FULL, given("breakable", by="dash")),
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


def area(role, x, y, width, height, path=(), **options):
    return box(role, x, y, width, height, path=path, **given(role, **options))


def built(width, height, spawn, *things):
    """A level of free-standing things, for cases that tiles are too coarse for."""
    return Level(
        (0, 0, width, height), (TILE, TILE), (Thing("spawn", (shapely.Point(spawn),)), *things)
    )


def analysis(drawn, **tables):
    return analyse(level(drawn) if isinstance(drawn, str) else drawn, settings(**tables))


def verdict(drawn, **tables):
    """Quicker than `analysis`: it measures no misses and no windows."""
    tables["rules"] = {"tight-jump": "off"} | tables.get("rules", {})
    drawn = level(drawn) if isinstance(drawn, str) else drawn
    return analyse(drawn, settings(**tables), explain=False)


def findings(drawn, **tables):
    return [finding.rule for finding in analysis(drawn, **tables).result.findings]


def reaches_goal(drawn, **tables):
    """By the sweep; and where it says so, a route has to replay in the simulator as well."""
    found = verdict(drawn, **tables)
    goal = next(target for target in found.result.targets if target.role == "goal")
    if goal.reachable:
        assert route_to(found, goal).states[-1].finished
    return goal.reachable


def refuse_flights(monkeypatch, is_refused):
    """No flight can begin for which `is_refused` holds of the pilot and the player."""
    real = Pilot._approach

    def approach(pilot, player, *rest):
        return None if is_refused(pilot, player) else real(pilot, player, *rest)

    monkeypatch.setattr(Pilot, "_approach", approach)


def fail_trials(monkeypatch, is_refused, is_cut_short):
    """No trial in an engine finds a flight for which `is_refused` holds. It may stay in doubt."""
    real = Pilot.steered

    def steered(pilot, player, has_arrived):
        return iter(()) if is_refused(pilot, player) else real(pilot, player, has_arrived)

    monkeypatch.setattr(Pilot, "steered", steered)
    monkeypatch.setattr(Tube, "flights", lambda *_: iter(()))
    monkeypatch.setattr(Tube, "is_cut_short", is_cut_short)


def gap(width, rise=0, runway=200, landing=200, extra=()):
    """Two platforms whose tops lie at y = 600 and `rise` higher, with the goal on the second."""
    far = 100 + runway + width
    return built(
        far + landing + 400,
        900,
        (100 + runway / 2, 600),
        box("solid", 100, 600, runway, 300),
        box("solid", far, 600 - rise, landing, 300 + rise),
        box("goal", far + landing - 4, 590 - rise, 4, 10),
        *extra,
    )
