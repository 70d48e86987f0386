"""Godot's player, given only our inputs, gets where ours does."""

import pytest

from reach.simulator.player import Input
from tests import kit
from tests.engine.agreement import LEVELS, bundled, generated, measure, rate
from tests.engine.causes import cause
from tests.engine.godot import Run, Trial, play
from tests.engine.routes import analysed, routes, try_in_godot


@pytest.mark.parametrize("path", sorted(LEVELS.glob("*.tmx")), ids=lambda path: path.name)
def test_godot_reaches_the_goal_of_a_bundled_level(path):
    attempts = list(routes(bundled(path), roles=("goal",)))
    try_in_godot(attempts)
    assert {attempt.played.end for attempt in attempts} == {"goal"}, rate(attempts)


def test_godot_agrees_on_most_generated_routes_and_each_difference_is_a_known_one():
    wholes, parts = measure(map(generated, range(10)))
    for attempts, least in ((wholes, 0.8), (parts, 0.9)):
        failed = [attempt for attempt in attempts if not attempt.arrived]
        assert 1 - len(failed) / len(attempts) >= least, rate(attempts)
        assert "unexplained" not in map(cause, failed)


def test_a_route_fails_in_godot_if_the_player_there_jumps_less():
    level = kit.level("........\n" * 3 + "......G.\n" + ".....###\n" * 4 + ".@...###\n########")
    (attempt,) = routes(analysed(level, kit.settings()))
    weak = kit.settings(integrator="godot", jump=kit.SNAPPY | {"height": 70})
    run = Run((attempt.states[0].x, attempt.states[0].y), attempt.inputs)
    played = play([Trial(level, each, [run]) for each in (attempt.analysis.settings, weak)])
    assert [runs[0].end for runs in played] == ["goal", None]


@pytest.mark.parametrize(
    ("drawn", "end", "x"),
    [
        (".@.^.G\n######", "dead", 42),
        (".@....\n###...", "dead", None),
        (".@....\n######", None, 90),
        (".@..G.\n------", "goal", 58),
    ],
    ids=["hazard", "bottom edge", "side edge", "one-way"],
)
def test_the_stage_has_the_level_s_hazards_edges_and_platforms(drawn, end, x):
    run = Run((24, 16), [Input(1)] * 40)
    ((played,),) = play([Trial(kit.level(drawn), kit.settings(integrator="godot"), [run])])
    assert played.end == end
    assert x is None or played.path[-1][0] == pytest.approx(x, abs=3)
