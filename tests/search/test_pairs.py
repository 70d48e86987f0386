"""Moves and terrain, alone and in random pairs, against the simulator from both sides.

For a longer run: REACH_SEEDS=0-999 pytest -n auto tests/search/test_pairs.py
"""

import os
import random
from itertools import chain

import pytest

from reach.analysis.routes import route_to
from reach.config.entries import tile_range
from tests.brute import every_state, wander
from tests.generate import cluttered
from tests.kit import area, level, verdict
from tests.search.test_against_the_simulator import assert_nothing_is_missed

PLAYER = {
    "tick_rate": 30,
    "body": {"width": 12, "height": 24},
    "run": {"speed": 120},
    "jump": {"speed": 270, "gravity": 1000},
    "rules": {"ledge-unreachable": "warning", "tight-jump": "off"},
    "edges": {"top": "wall"},
}
FERRY = ((0, 0), (70, -60))
# Settings, tiles to strew about, tiles to put in place of solids, and further things.
FEATURES = {
    "release": ({"jump": {"release_cut": 0.4, "coyote_time": 0.1}}, "/", "", ()),
    "momentum": ({"run": {"acceleration": 900}}, "", "", ()),
    "air jump": ({"air_jump": [{"speed": 200, "gravity": 1000}]}, "", "", ()),
    "wall jump": ({"wall_jump": {"speed": 240, "push": 150, "lock_time": 0.2}}, "", "%", ()),
    "ladder": ({"climb": {"speed": 90}}, "H", "", ()),
    "hold": ({"jump": {"hold_time": 0.1}}, "", "", ()),
    "hang": ({"jump": {"hang_speed": 80, "hang_gravity": 0.4}}, "", "", ()),
    "run bonus": ({"jump": {"run_bonus": 0.4}}, "", "", ()),
    "drag": ({"run": {"acceleration": 900, "drag": 5}}, "", "", ()),
    "corners": ({"body": {"corner_correction": 4}}, "", "", ()),
    "crouch": ({"crouch": {"height": 14, "speed": 90}}, "", "", ()),
    "glide": ({"glide": {"fall_speed": 60}}, "", "", ()),
    "dash": ({"dash": {"speed": 300, "time": 0.1, "directions": 8}}, "*", "d", ()),
    "grab": ({"ledge_grab": {"reach": 2}}, "", "%", ()),
    "swim": ({"swim": {"speed": 90}}, "", "", (area("water", 50, 90, 70, 70),)),
    "low gravity": ({}, "", "", (area("region", 40, 0, 60, 200, set={"jump": {"gravity": 500}}),)),
    "wind": ({}, "", "", (area("region", 50, 30, 70, 100, push=[-70, -40]),)),
    "ice": ({}, "", "III", ()),
    "conveyors": ({}, "", "<>", ()),
    "breakable": ({}, "", "BBB", ()),
    "head and stomp": ({}, "", "hhvv", ()),
    "timed mover": ({}, "", "", (area("mover", 50, 120, 24, 6, FERRY, period=2),)),
    "once": ({}, "", "", (area("mover", 50, 120, 24, 6, FERRY, period=2, once=True),)),
}
SEEDS = tile_range(os.environ.get("REACH_SEEDS", "0-4"))


def game(seed, names, width, height):
    rng, tables, strewn, things = random.Random(seed), dict(PLAYER), "", []
    for settings, tiles, _, more in map(FEATURES.get, names):
        for key, value in settings.items():
            tables[key] = tables.get(key, {}) | value if isinstance(value, dict) else value
        strewn, things = strewn + tiles, [*things, *more]
    solids = "####" + "".join(FEATURES[name][2] for name in names)
    text = cluttered(seed, width, height, strewn, density=2.5)
    text = "".join(rng.choice(solids) if char == "#" else char for char in text)
    return level(text, *things), tables


def pair(seed):
    return game(seed, random.Random(seed).sample(sorted(FEATURES), 2), 16, 12)


def assert_both_sides(found, states):
    assert found.result.status != "inconclusive", found.result.error
    assert_nothing_is_missed(found, states)
    for place in chain(found.result.ledges, found.result.targets):
        assert bool(route_to(found, place)) == place.reachable


@pytest.mark.parametrize("name", FEATURES)
def test_no_input_that_keeps_to_the_resolution_finds_more_than_the_search(name, monkeypatch):
    """A route whose inputs may each be 3 ticks off has a twin that changes every third tick."""
    # A large level can afford no more than is promised, so the finer searches must not help here.
    monkeypatch.setattr("reach.search.explorers.refiner.growth", lambda *_: 1e18)
    monkeypatch.setattr("reach.search.explorers.refiner.CLOSER_LOOK", 0)
    drawn, tables = game(len(name), [name], 9, 10)
    found = verdict(drawn, **tables, search={"resolution": 3 / 30})
    assert_both_sides(found, lambda simulator: every_state(simulator, period=3))


@pytest.mark.parametrize("seed", [1, 2])
def test_trying_every_input_on_every_tick_finds_no_more_than_the_search(seed):
    drawn, tables = game(seed, [], 9, 10)
    assert_both_sides(verdict(drawn, **tables), every_state)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_play_with_two_features_finds_no_more_than_the_search(seed):
    drawn, tables = pair(seed)
    assert_both_sides(verdict(drawn, **tables), lambda simulator: wander(simulator, seed, 10_000))


@pytest.mark.parametrize(
    ("seed", "names"),
    [
        (53, ["breakable", "glide", "ladder", "low gravity"]),
        (1031, ["breakable", "dash", "glide", "hang"]),
        (1056, ["crouch", "head and stomp", "wall jump", "wind"]),
    ],
)
def test_ways_past_walls_that_only_the_plain_body_meets_replay_at_the_first_try(seed, names):
    drawn, tables = game(seed, names, 16, 12)
    survey = verdict(drawn, **tables | {"rules": {}}).survey
    for ledge in filter(survey.nodes.is_ledge, survey.reached):
        end = survey.stage.play(survey.start, survey.way(ledge)).states[-1]
        assert survey.stage.simulator.ledge_under(end) == ledge


@pytest.mark.parametrize("move", ["air jump", "wall jump", "crouch", "glide", "dash", "grab"])
def test_a_move_that_need_not_be_used_takes_no_ledge_and_no_way_out(move):
    drawn, tables = game(len(move), ["ladder", "head and stomp"], 16, 12)
    before, after = (verdict(drawn, **tables | more).result for more in ({}, FEATURES[move][0]))
    assert any(ledge.reachable for ledge in before.ledges)
    for old, new in zip(before.ledges, after.ledges, strict=True):
        assert new.reachable or not old.reachable
        assert new.finishes or not old.finishes
