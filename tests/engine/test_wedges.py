"""Places that hold a Godot body for ever, though reach's own rules make ledges of them."""

import numpy as np
import pytest
import shapely

from reach.analysis.routes import route_to
from reach.level.model import Thing
from reach.simulator.player import Input
from tests import kit
from tests.engine import real
from tests.engine.levels import JUMP
from tests.engine.scenes import Run, scene


def notch(*more):
    """It is 60 px wide and deep, so a jump from its foot would clear it."""
    sides = [[(rim, 200), (230, 260), (230, 300), (rim, 300)] for rim in (200, 260)]
    slopes = (Thing("solid", (shapely.Polygon(side),)) for side in sides)
    banks = kit.box("solid", 0, 200, 200, 100), kit.box("solid", 260, 200, 200, 100)
    return kit.built(460, 300, (50, 200), *banks, *slopes, kit.box("goal", 420, 180, 20, 20), *more)


AGAINST_A_WALL = notch(kit.box("solid", 200, 200, 30, 100))
WALL_JUMP = {"wall_jump": {"speed": 500, "push": 100}}


@pytest.mark.parametrize(
    ("level", "tables", "findings"),
    [
        (notch(), {}, []),
        (notch(), {"engine": "python-arcade"}, []),
        (notch(), {"engine": "godot-4"}, ["softlock"]),
        (AGAINST_A_WALL, {"engine": "godot-4"}, ["softlock"]),
        (AGAINST_A_WALL, {"engine": "godot-4"} | WALL_JUMP, []),
        (notch(kit.box("link", 220, 230, 20, 20, to=(50, 200))), {"engine": "godot-4"}, []),
    ],
    ids=["own rules", "arcade", "godot", "against a wall", "a wall jump", "a link"],
)
def test_only_godot_finds_no_floor_in_a_notch(level, tables, findings):
    assert kit.findings(level, **tables) == findings


TRAY = [kit.box("solid", *at) for at in ((90, 150, 10, 9), (90, 159, 100, 9), (180, 150, 10, 9))]


def shelf(headroom, *more):
    """A one-way that can be jumped through, half of it under a ceiling."""
    things = kit.box("one-way", 100, 150, 80, 4), kit.box("solid", 90, 140 - headroom, 50, 10)
    floor, goal = kit.box("solid", 0, 200, 300, 9), kit.box("goal", 280, 180, 20, 20)
    return kit.built(300, 209, (20, 200), floor, goal, *things, *more)


@pytest.mark.parametrize(
    ("level", "engine", "findings"),
    [
        pytest.param(shelf(24), "godot-4", ["softlock"], id="as high as the body"),
        pytest.param(shelf(23.5), "godot-4", ["softlock"], id="within the one-way's margin"),
        pytest.param(shelf(23), "godot-4", [], id="too low to be caught"),
        pytest.param(shelf(24.2), "godot-4", [], id="with room to spare"),
        pytest.param(shelf(24, *TRAY), "godot-4", [], id="with no way under it"),
        pytest.param(shelf(24), "phaser-arcade", [], id="phaser"),
    ],
)
def test_godot_pinches_a_body_that_rises_through_a_one_way_into_a_ceiling(level, engine, findings):
    assert kit.findings(level, engine=engine) == findings


@pytest.mark.usefixtures("_engines")
@pytest.mark.parametrize(
    ("level", "between"),
    [(notch(), "steep faces"), (shelf(24), "a one-way and the ceiling")],
    ids=["notch", "shelf"],
)
def test_godot_itself_holds_a_player_who_follows_the_route_in(level, between):
    found = kit.analysis(level, engine="godot-4")
    [trap] = [ledge for ledge in found.result.ledges if ledge.trap]
    assert f"(wedged between {between})" in found.result.findings[0].message
    route = route_to(found, trap)
    struggle = [Input(move, JUMP) for move in (0, -1, 1) for _ in range(40)]
    run = Run(route.path[0], route.inputs + struggle)
    [[rows]] = real.play("godot-4", [scene(level, found.settings, [run])])
    assert (
        shapely.distance(shapely.LineString(trap.points), shapely.points(rows[-100:, :2])).max() < 1
    )
    assert np.abs(rows[-100:, :2] - route.path[-1]).max() < 0.5
