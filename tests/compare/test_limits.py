import random

import pytest
from PIL import Image

from reach.compare.knob import find_knob
from reach.compare.scan import find_edge, ladder
from reach.config.arcs import FALL, LAUNCH, RISE
from reach.config.load import load_config
from reach.motion.figures import flight
from reach.motion.physics import derive_physics
from tests.compare.game import CONFIG, FLAT, GATED, STEPS

WIDE = """
    ..............
    ..............
    .@..........G.
    ###........###
"""


def limits(game, key, *more):
    return game.json(f"limits --vary {key} --step 50", *more)


@pytest.mark.parametrize("key", ["jump.height", "run.speed", "jump.time_to_apex"])
def test_check_passes_at_each_limit_and_fails_just_outside(game, key):
    gap = random.Random(key).randint(3, 6)
    game.draw(gated=GATED, steps=STEPS, gap=WIDE.replace("#........#", f"#{'.' * gap:#<9}"))
    found = limits(game, key)
    bounds = [
        (level["path"], level[name], outward)
        for level in [*found["levels"], found | {"path": "maps"}]
        for name, outward in (("min", 0.995), ("max", 1.005))
        if level[name] is not None
    ]
    assert len(bounds) >= 2
    for path, bound, outward in bounds:
        assert game.run(f"check {path} --set {key}={bound}") == 0
        assert game.run(f"check {path} --set {key}={bound * outward}") == 1


def test_each_bound_names_its_level_and_jump(game):
    game.draw(flat=FLAT, gated=GATED, steps=STEPS)
    assert game.run("limits --vary jump.height --step 50 --out out") == 0
    assert "jump.height can drop to 48 before maps/steps.tmx breaks" in game.out
    assert "before maps/gated.tmx breaks" in game.out
    assert "no longer works" in game.out
    assert "is now possible" in game.out
    assert "steps of 50%" in game.out
    assert Image.open(game.root / "out/limits.png").width > 500


def test_the_scan_stops_at_the_first_fault_though_more_is_safe_beyond():
    rungs = ladder(100, 400, 0.05, False)
    safe, unsafe = find_edge(lambda value: not 130 < value < 140, 100, rungs, False)
    assert 129.4 < safe <= 130 < unsafe < safe * 1.005


def test_no_bound_is_null_and_an_old_error_sets_none(game):
    game.draw(wide=WIDE)
    found = limits(game, "jump.height")
    assert (found["value"], found["min"], found["max"], game.status) == (56, None, None, 0)
    assert (found["below"]["safe"], found["above"]["safe"]) == (14, 224)


def test_a_count_is_varied_in_whole_steps(game):
    game.draw(wide=WIDE)
    dash = ["--set", "dash={speed=400, time=0.2, count=2}"]
    assert limits(game, "dash.count", *dash)["min"] == 1


def test_a_key_at_zero_is_scanned_upward(game):
    game.draw(gated=GATED.replace("..........F.", "...........F"))
    found = limits(game, "body.step_height", "--set", "jump.height=70")
    assert (found["value"], found["min"]) == (0, None)
    assert found["max"] == pytest.approx(10, rel=0.01)


def test_an_invalid_config_and_a_spent_budget_are_not_called_breaks(game):
    game.draw(flat=FLAT)
    found = limits(game, "jump.height", "--set", "jump.min_height=30")
    assert (found["min"], found["below"]["outcome"], game.status) == (30, "invalid", 0)
    budget = next(4**n for n in range(20) if game.run(f"check --set search.budget={4**n}") == 0)
    found = limits(game, "search.budget", "--set", f"search.budget={budget}")
    assert (found["below"]["outcome"], game.status) == ("inconclusive", 2)


def test_a_level_with_its_own_value_is_scanned_around_it(game):
    game.draw(flat=FLAT, steps=STEPS)
    game.write("reach.toml", f'{CONFIG}[[override]]\nlevels=["maps/steps.tmx"]\njump.height=100')
    found = limits(game, "jump.height")
    assert (found["value"], found["min"]) == (56, None)
    assert found["levels"][1]["value"] == 100
    assert found["levels"][1]["min"] == pytest.approx(48, rel=0.005)


def test_an_unreadable_level_does_not_stop_the_rest(game):
    game.draw(steps=STEPS)
    game.write("maps/torn.tmx", "<map")
    assert (limits(game, "jump.height", "--out", "out")["min"], game.status) == (48, 2)


@pytest.mark.parametrize("name", [*LAUNCH, *RISE, *FALL, "release_cut", "min_height"])
def test_a_key_that_is_left_out_starts_from_the_same_arc(game, name):
    config = load_config(game.root / "reach.toml", ["jump.time_to_fall=0.21"])
    today = find_knob(f"jump.{name}").today(config, None)
    same = config.with_value(f"jump.{name}", today)
    old, new = (derive_physics(each.settings()) for each in (config, same))
    for release in (None, 0):
        assert flight(new, release) == pytest.approx(flight(old, release))


@pytest.mark.parametrize(
    ("key", "complaint"),
    [
        ("jump.hieght", "did you mean height"),
        ("integrator", "one number"),
        ("jump", "one number"),
        ("jump.height.x", "one number"),
        ("air_jump.height", "name an entry"),
        ("air_jump.0.height", "no finite value"),
        ("run.acceleration", "no finite value"),
        ("dash.speed", "no finite value"),
        ("jump.height --vary jump.speed", "the same thing"),
    ],
)
def test_a_key_that_cannot_be_varied_is_explained(game, key, complaint):
    game.draw(flat=FLAT)
    assert game.run(f"limits --vary {key}") == 2
    assert complaint in game.err


def test_two_keys_give_a_chart_that_agrees_with_check(game):
    game.draw(gated=GATED, steps=STEPS)
    command = "limits --vary jump.height --vary run.air_speed --step 100"
    chart = game.json(command, "--out", "out")
    assert (chart["values"], chart["axes"]) == ([56, 180], [[28, 56, 112], [90, 180, 360]])
    for speed, row in zip(chart["axes"][1], chart["cells"], strict=True):
        for height, cell in zip(chart["axes"][0], row, strict=True):
            status = game.run(f"check --set jump.height={height} --set run.air_speed={speed}")
            assert cell == ["safe", "breaks"][status]
    assert (game.root / "out/limits.png").exists()
    game.run(command)
    assert ["180", "1", "@", "1"] in [line.split() for line in game.out.splitlines()]
