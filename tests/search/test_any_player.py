"""Random settings on random levels: moves meet in ways that no list of players foresees.

For a longer run: REACH_SEEDS=22000-22699 pytest -n auto tests/search/test_any_player.py
"""

import math
import os
import random
from itertools import chain

import pytest

from reach.analysis.routes import route_to
from reach.config.entries import tile_range
from reach.route.pilot import arrival
from reach.search.budget import Budget
from reach.search.spans.flight import Flight
from reach.search.windows.rehearsal import rehearse
from reach.simulator.player import Simulator
from tests.brute import wander
from tests.generate import boulders, cluttered
from tests.kit import built, level, verdict
from tests.search.test_against_the_simulator import (
    CLIMB,
    DASH,
    SLOPES,
    WALL,
    assert_nothing_is_missed,
)

TELLING_SEEDS = {
    10048: "a skid to a wall with a shaft beside it",
    10139: "a move that ends exactly at a wall",
    10298: "a step up where a wall slide could begin",
    10432: "a way out that only an unfinished fine search finds",
    20146: "braking beside a wall that could be stepped onto",
    20199: "no wall slide within a step of the top",
    20481: "a climb that meets a ceiling and goes on sideways",
    21024: "a ledge of one point beside a goal",
    21266: "a fall along a wall after a slide",
    21405: "a landing that runs off the ledge on the next tick",
    21553: "a slope that ends at a wall, under a shaft of the body's own width",
    21673: "two floors that end in the same point",
    27970: "a bump at the very peak of a roof with a steep side",
    31100: "a fall that slides down a steep face",
    31175: "a jump that slides along a steep ceiling",
}
SEEDS = tile_range(os.environ["REACH_SEEDS"]) if "REACH_SEEDS" in os.environ else TELLING_SEEDS


def any_game(seed):
    rng = random.Random(seed)
    pick = rng.choice
    tables = {
        "integrator": pick(["exact", "verlet", "semi-implicit", "godot"]),
        "tick_rate": pick([30, 50, 60, 60, 120]),
        "rules": {"ledge-unreachable": "warning"},
    }
    width, height = pick([(12, 24), (16, 16), (16, 32), (10, 14), (14, 30), (20, 20)])
    body = {"step_height": pick([0, 0, 0, 4, 7]), "max_slope": pick([45, 45, 30, 65])}
    jump = {"height": pick([36, 44, 52, 68]), "time_to_apex": pick([0.25, 0.3, 0.4])}
    jump |= pick([{}, {"release_cut": 0.5}, {"min_height": 16}, {"release_speed": 80}])
    for maybe in ({"coyote_time": 0.1}, {"max_fall_speed": 220}, {"time_to_fall": 0.2}):
        jump |= pick([{}, maybe])
    run = {"speed": pick([90, 130, 180])}
    if rng.random() < 0.4:
        run["acceleration"] = pick([300, 600, 1200])
        run |= pick([{}, {"air_acceleration": 200}, {"deceleration": 1500}])
    tables |= {"body": body | {"width": width, "height": height}, "jump": jump, "run": run}
    strewn = "".join(char for char in SLOPES + "S=" if rng.random() < 0.25)
    moves = [
        ("air_jump", [jump | {"height": 24}], 0.2),
        ("wall_jump", WALL, 0.15),
        ("dash", DASH, 0.15),
        ("climb", CLIMB, 0.2),
    ]
    tables |= {name: table for name, table, chance in moves if rng.random() < chance}
    strewn += "H" * ("climb" in tables)
    if rng.random() < 0.15:
        return built(400, 300, (12, 280), *boulders(seed)), tables
    return level(cluttered(seed, pick([22, 34]), 14, strewn, density=pick([1.2, 2.2]))), tables


@pytest.mark.parametrize("seed", SEEDS)
def test_play_and_the_sweep_agree(seed):
    drawn, tables = any_game(seed)
    found = verdict(drawn, **tables)
    assert found.result.status != "inconclusive"
    if any(finding.rule == "spawn-blocked" for finding in found.result.findings):
        pytest.skip("the player does not fit at this level's spawn")
    assert_nothing_is_missed(found, lambda simulator: wander(simulator, seed, 20_000))
    simulator = Simulator(found.world, found.physics)
    for ledge in [ledge for ledge in found.result.ledges if ledge.trap][:3]:
        (x0, y0), (x1, y1), *_ = ledge.points
        for state in wander(simulator, seed, 10_000, start=((x0 + x1) / 2, (y0 + y1) / 2)):
            assert not state.finished
            assert not (state.dead and ledge.trap == "softlock")
    for place in chain(found.result.ledges, found.result.targets):
        assert bool(route_to(found, place)) == place.reachable


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(40017, id="the stick has to take the body onto a steep face"),
        pytest.param(40095, id="a slot between two walls, which the body would step into"),
        pytest.param(40146, id="a shaft at the end of a slope"),
        pytest.param(40109, id="a take-off of one point, with momentum"),
        pytest.param(40224, id="a landing at the very foot of a one-way slope"),
        pytest.param(40099, id="a wall slide in a gap that the body just fits"),
        pytest.param(40453, id="a skid up a step"),
        pytest.param(40312, id="a flight that is not among the nearest to its waypoints"),
    ],
)
def test_every_flight_of_the_graph_replays(seed):
    drawn, tables = any_game(seed)
    survey = verdict(drawn, **tables | {"rules": {}}).survey
    nodes, stage = survey.nodes, survey.stage
    ledges = filter(nodes.is_ledge, survey.reached)
    edges = [edge for ledge in ledges for edge in survey.graph.leaving[ledge].values()]
    edges = [edge for edge in edges if edge.target != nodes.death]
    assert len(edges) > 20
    flight = Flight(nodes, survey.physics)
    for edge in rehearse(flight, edges, Budget(math.inf)):
        left, _, right, _ = nodes.world.ledge_boxes[edge.source]
        start = stage.simulator.place(*nodes.rest_on(edge.source, (left + right) / 2))
        end = stage.play(start, [edge]).states[-1]
        assert arrival(nodes, stage.simulator, edge.target)(end)


def test_ledges_that_only_a_finer_sweep_reaches_are_searched_from_as_promised():
    drawn, tables = any_game(22846)  # it also needs a period between two halvings
    assert all(target.reachable for target in verdict(drawn, **tables).result.targets)


@pytest.mark.parametrize(("seed", "start"), [(24212, (264, 96)), (40427, (273.128, 136.039))])
def test_a_ledge_on_which_no_verdict_rests_is_aimed_at_if_only_momentum_is_in_the_way(seed, start):
    drawn, tables = any_game(seed)
    ledges = verdict(drawn, **tables | {"rules": {}}).result.ledges
    assert [ledge.reachable for ledge in ledges if ledge.points[0] == start] == [True]


def test_a_ledge_that_needs_keys_to_change_each_second_tick_is_reached():
    drawn, tables = any_game(22252)
    assert all(ledge.reachable for ledge in verdict(drawn, **tables).result.ledges)


@pytest.mark.parametrize(
    ("seed", "start"),
    [
        pytest.param(22536, (360, 96), id="a slot of the body's height, after a dash"),
        pytest.param(22610, (120, 144), id="such a slot beside a ladder"),
        pytest.param(22744, (330.841, 153.103), id="a sliver at the foot of a steep face"),
        pytest.param(22946, (123.843, 183.195), id="a sliver, with momentum"),
        pytest.param(22572, (69.291, 83.644), id="a take-off between two points of a slope"),
        pytest.param(23274, (168.384, 178.113), id="a floor that branches off under another"),
        pytest.param(23458, (179.374, 278.049), id="such a floor, with momentum"),
        pytest.param(30581, (171.819, 261.383), id="a floor within a pixel under another"),
        pytest.param(24434, (90, 112), id="a step up at the end of a jump from a slope"),
        pytest.param(24824, (277.688, 108.015), id="the apex of a jump from a slope"),
        pytest.param(24963, (171, 128), id="a dash on one tick"),
        pytest.param(23303, (390, 208), id="an air jump in a low tunnel, with momentum"),
        pytest.param(24684, (11, 96), id="a turn round an overhang, after an air jump"),
        pytest.param(24414, (65.614, 174.359), id="such a turn from a slope, at 120 Hz"),
        pytest.param(24826, (139, 48), id="the longest jump, with slow steering in the air"),
        pytest.param(25657, (293, 112), id="a jump from one height of a ladder"),
        pytest.param(26282, (184, 32), id="a coyote jump, beside a ledge that is costly to aim at"),
        pytest.param(26382, (58, 112), id="a wall jump off the very corner of an overhang"),
        pytest.param(26971, (472, 128), id="one for which a sweep is beyond the budget"),
        pytest.param(27481, (394, 32), id="the longest coyote jump and air jump"),
    ],
)
def test_a_ledge_that_takes_an_exact_tick_or_pixel_is_reached(seed, start):
    drawn, tables = any_game(seed)
    found = verdict(drawn, **tables)
    [ledge] = [ledge for ledge in found.result.ledges if ledge.points[0] == start]
    assert ledge.reachable
    assert route_to(found, ledge)


def test_a_search_with_more_presses_than_fit_in_one_tick_concludes():
    drawn, tables = any_game(36925)
    found = verdict(drawn, **tables)
    assert found.result.status == "pass"
    assert all(ledge.reachable for ledge in found.result.ledges)
