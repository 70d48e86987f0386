"""The sweep from both sides: it misses nothing that play finds, and all that it finds replays."""

import os
from itertools import chain

import numpy as np
import pytest
import shapely

from reach.analysis.routes import route_to
from reach.config.entries import tile_range
from reach.simulator.player import Simulator
from tests.brute import spawn, wander
from tests.generate import boulders, cluttered
from tests.kit import SNAPPY, analysis, box, built, level

LOW = SNAPPY | {"height": 44, "time_to_apex": 0.25, "time_to_fall": 0.2}
MOMENTUM = {"speed": 180, "acceleration": 900, "deceleration": 1500, "turn_acceleration": 2000}
WALL = {"speed": 260, "push": 150, "lock_time": 0.15, "slide_speed": 60}
DASH = {"speed": 400, "time": 0.1}
CLIMB = {"speed": 120}
SLOPES = "/\\7A_s"
# What is strewn about the level (None: shapes at any angle in place of tiles), and the settings.
PLAYERS = {
    "plain": (SLOPES, {}),
    "one tile": (SLOPES, {"body": {"width": 16, "height": 16}, "integrator": "verlet"}),
    "one by two": (SLOPES, {"body": {"width": 16, "height": 32}, "integrator": "godot"}),
    "two tiles": ("/\\", {"body": {"width": 32, "height": 32}}),
    "step": (SLOPES, {"body": {"width": 12, "height": 24, "step_height": 7}, "jump": LOW}),
    "coyote": ("/", {"jump": LOW | {"coyote_time": 0.1}, "integrator": "semi-implicit"}),
    "min height": (
        "7",
        {"jump": {"height": 60, "time_to_apex": 0.3, "min_height": 20, "max_fall_speed": 200}},
    ),
    "momentum": ("/\\A", {"jump": LOW, "run": MOMENTUM}),
    "air jump": ("/", {"jump": LOW, "air_jump": [LOW | {"height": 24}]}),
    "wall jump": ("", {"jump": LOW, "wall_jump": WALL}),
    "dash": ("/", {"jump": LOW, "dash": DASH, "integrator": "godot"}),
    "ladder": ("H/", {"jump": LOW, "climb": CLIMB}),
    "spring and drop": ("S=", {"jump": LOW}),
    "mover and link": ("", {"jump": LOW}),
    "boulders": (None, {}),
    "stepping over boulders": (None, {"body": {"width": 12, "height": 24, "step_height": 5}}),
    "everything": (
        "HS=/",
        {
            "jump": LOW,
            "run": MOMENTUM,
            "climb": CLIMB,
            "dash": DASH,
            "wall_jump": WALL,
            "air_jump": [LOW],
        },
    ),
}
MACHINES = (
    box("mover", 90, 150, 32, 6, path=((0, 0), (60, -90))),
    box("link", 0, 0, 40, 224, to=(330, 20)),
)


def random_level(player, seed, width=22):
    strewn, tables = PLAYERS[player]
    if strewn is None:
        return analysis(built(400, 300, (10, 280), *boulders(seed)), **tables)
    extra = MACHINES if player == "mover and link" else ()
    return analysis(level(cluttered(seed, width, 14, strewn, density=2.2), *extra), **tables)


def assert_nothing_is_missed(found, states):
    simulator = Simulator(found.world, found.physics)
    states = list(states(simulator))
    nodes, reached = found.nodes, found.survey.reached
    stood_on = {simulator.ledge_under(state) for state in states} & {*nodes.ledges}
    assert stood_on, "the search never stood anywhere"
    assert {
        ledge for ledge in stood_on if not {ledge, nodes.first_visit + ledge} & reached
    } == set()
    assert {nodes.first_thing + thing for state in states for thing in state.touching} <= reached
    assert_clear_of_solids(found, states[::7])


def assert_clear_of_solids(found, states):
    """By the level's own shapes, which the simulator's faces were derived from."""
    solids = [
        shapely.affinity.translate(shape, *offset)
        for thing in found.level.things
        if thing.role == "solid"
        for shape in thing.shapes
        for offset in thing.offsets
    ]
    x, y = np.array([(state.x, state.y) for state in states]).T
    half, height = found.settings.body.width / 2 - 1e-4, found.settings.body.height
    height = np.array([state.motion.form.height or height for state in states]) - 1e-4
    bodies = shapely.box(x - half, y - height, x + half, y - 1e-4)
    assert not shapely.STRtree(solids).query(bodies, "intersects").size


@pytest.mark.parametrize("seed", tile_range(os.environ.get("REACH_SEEDS", "3")))
@pytest.mark.parametrize("player", PLAYERS)
def test_random_play_finds_nothing_more_and_all_that_is_called_reachable_replays(player, seed):
    found = random_level(player, seed)
    assert_nothing_is_missed(found, lambda simulator: wander(simulator, seed, ticks=20_000))
    reachable = [
        place for place in chain(found.result.ledges, found.result.targets) if place.reachable
    ]
    assert reachable
    for place in reachable:
        simulator = Simulator(found.world, found.physics)
        states = [simulator.place(*spawn(found.world))]
        for given in route_to(found, place).inputs:
            assert not states[-1].dead
            assert not states[-1].finished
            assert -1 <= given.move <= 1
            states.append(simulator.tick(states[-1], given))
        x, y = states[-1].x, states[-1].y
        if hasattr(place, "points"):
            assert shapely.LineString(place.points).distance(shapely.Point(x, y)) < 0.002
        else:
            body = found.settings.body
            box_ = shapely.box(x - body.width / 2, y - body.height, x + body.width / 2, y)
            assert box_.intersection(shapely.box(*place.bounds)).area > 0
        assert_clear_of_solids(found, states)
