"""A V of faces that are too steep to stand on. Reach's own rules make a ledge of its foot."""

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


@pytest.mark.usefixtures("_engines")
def test_godot_itself_holds_a_player_who_follows_the_route_in():
    found = kit.analysis(level := notch(), engine="godot-4")
    [trap] = [ledge for ledge in found.result.ledges if ledge.trap]
    assert "wedged" in found.result.findings[0].message
    route = route_to(found, trap)
    struggle = [Input(move, JUMP) for move in (0, -1, 1) for _ in range(40)]
    run = Run(route.path[0], route.inputs + struggle)
    [[rows]] = real.play("godot-4", [scene(level, found.settings, [run])])
    assert np.abs(rows[-100:, :2] - trap.points[0]).max() < 1
