"""Sources beyond the range in open air are never swept, so no flight may outdo it."""

import numpy as np
import pytest

from reach.search.budget import Budget
from reach.search.steps.open_air import open_air_range
from reach.search.steps.relaxed import relaxed
from reach.search.steps.table import motion_table
from reach.search.sweeps.sweep import Sweep
from tests.kit import box, built, gap, reaches_goal
from tests.search.test_in_range import prepared

JUMP = {"speed": 270, "gravity": 1000}
SLOW_IN_AIR = {"speed": 120, "acceleration": 900, "air_acceleration": 150}
DASH = {"speed": 400, "time": 0.15, "end_speed": 350}
BASE = {"tick_rate": 30, "jump": JUMP, "run": {"speed": 120, "acceleration": 900}}
PLAYERS = {
    "glide": {"glide": {"fall_speed": 60}, "run": SLOW_IN_AIR},
    "speed from a dash": {"dash": DASH, "run": SLOW_IN_AIR},
    "height from a dash": {"dash": DASH, "jump": JUMP | {"run_bonus": 0.4}},
    "a fast glide": {"glide": {"fall_speed": 60, "speed": 260}},
    "speed from a slide": {"crouch": {"height": 14, "speed": 250}, "run": SLOW_IN_AIR},
    "air jump": {
        "tick_rate": 60,
        "run": {"speed": 180},
        "jump": {"height": 44, "time_to_apex": 0.4, "release_speed": 80, "coyote_time": 0.1},
        "air_jump": [{"height": 24, "time_to_apex": 0.4, "release_speed": 80}],
    },
}


@pytest.mark.parametrize("name", PLAYERS)
def test_no_flight_outdoes_the_range(name):
    floor = box("solid", 0, 300, 150, 100)
    nodes, physics = prepared(built(900, 400, (50, 300), floor), **BASE | PLAYERS[name])
    sweep, flown = Sweep(nodes, physics, 2, Budget(1e9)), []
    sweep.watch = lambda spans, _: flown.append(np.stack([spans.hi - 156, spans.y - 300]))
    sweep.add(nodes.sources)
    sweep.finish()
    x, y = np.concatenate(flown, axis=1)
    assert x.max() > 150
    glide_speed = PLAYERS[name].get("glide", {}).get("speed", 0)
    two_ticks = 2 * max(physics.top_speed, glide_speed) * physics.dt
    for player in [physics, *[relaxed(physics)] * physics.has_momentum]:
        flight = open_air_range(player)
        assert -y.min() <= flight.rise + 1
        assert (x - flight.distance(y + 1))[y < 80].max() <= two_ticks


@pytest.mark.parametrize(("width", "is_crossed"), [(230, True), (290, True), (300, False)])
def test_a_jump_keeps_the_speed_of_a_dash_along_the_floor(width, is_crossed):
    assert reaches_goal(gap(width), **BASE | PLAYERS["speed from a dash"]) == is_crossed


def test_the_motions_of_the_bound_do_not_multiply_as_a_speed_fades_more_slowly():
    def motions(braking):
        wall = {"speed": 280, "push": 330, "lock_time": 0.1}
        run = {"speed": 120, "acceleration": 900, "air_acceleration": braking}
        things = box("solid", 0, 300, 60, 100), box("solid", 0, 200, 16, 100)
        tables = BASE | {"wall_jump": wall, "run": run, "jump": JUMP | {"release_cut": 0.5}}
        nodes, physics = prepared(built(900, 400, (40, 300), *things), **tables)
        sweep = Sweep(nodes, relaxed(physics), 1, Budget(1e9))
        sweep.add(nodes.sources)
        sweep.finish()
        return len(motion_table(relaxed(physics)).motions.values)

    assert motions(15) <= motions(60) <= motions(200)
