"""Timing windows with momentum, against a count of the ticks that work in the simulator."""

import math
import random
from dataclasses import replace
from itertools import product

import pytest

from reach.analysis.analyse import analyse
from reach.config.load import load_config
from reach.level.build import build_level
from reach.simulator.player import NO_BUTTONS, Input, Simulator
from reach.tiled.load import load_map
from tests.brute import JUMP
from tests.games import REPOSITORY
from tests.generate import cluttered
from tests.kit import SNAPPY, analysis, area, box, findings, gap, verdict
from tests.search.test_any_player import any_game

MIN_WINDOW = 6  # ticks


def window(drawn, **tables):
    rules = {"tight-jump": "warning", "min_window": MIN_WINDOW / 60}
    return verdict(drawn, **tables, rules=rules).result.tightest_jump.window_ticks


@pytest.mark.parametrize(
    ("width", "coyote", "acceleration"),
    [(110, 0, 1500), (124, 0, 600), (124, 0.1, 200), (140, 0.1, 1500)],
)
def test_with_room_to_reach_top_speed_momentum_changes_no_window(width, coyote, acceleration):
    jump, run = SNAPPY | {"coyote_time": coyote}, {"speed": 180, "acceleration": acceleration}
    assert window(gap(width), jump=jump, run=run) == window(gap(width), jump=jump)


def test_a_jump_on_the_spot_does_not_make_the_next_one_seem_easy():
    """A flight over two gaps has a second press, which can make the first jump instead."""
    further = box("solid", 648, 600, 100, 300), box("pickup", 678, 540, 8, 8)
    drawn, jump = (
        gap(118, extra=further),
        {"height": 96, "time_to_apex": 0.38, "time_to_fall": 0.26},
    )
    assert window(drawn, jump=jump, run={"speed": 180, "acceleration": 6000}) == 3.67


@pytest.mark.parametrize("seed", [46075, 47637, 47862])
def test_ice_that_nobody_meets_eases_no_jump(seed):
    """It makes the search one with momentum, whose flights go on over several ledges."""
    drawn, tables = any_game(seed)
    player = {key: tables[key] for key in ("integrator", "tick_rate", "body", "jump")}
    player["run"] = {"speed": tables["run"]["speed"]}
    ice = area("solid", -200, 100, 16, 16, set={"run": {"deceleration": 100}})
    icy = replace(drawn, things=(*drawn.things, ice))
    assert window(icy, **player) <= window(drawn, **player) + 1


def test_one_tight_gap_is_one_finding_though_each_target_has_its_own_flight():
    coins = [box("pickup", x, 570, 8, 8) for x in (450, 500, 550)]
    assert findings(gap(124, extra=coins), run={"speed": 180, "acceleration": 1500}) == [
        "tight-jump"
    ]


@pytest.mark.parametrize(
    ("drawn", "jump", "run"),
    [
        (
            gap(
                80.3,
                45.6,
                extra=[box("solid", 381.5, 549.7, 46, 12), box("hazard", 313, 499.4, 35.6, 12)],
            ),
            {"height": 52, "time_to_apex": 0.38},
            {"speed": 180, "acceleration": 600, "air_acceleration": 250},
        ),
        (
            gap(109.5, -51.5, landing=8, extra=[box("solid", 374.9, 531.1, 31.1, 12)]),
            {"height": 96, "time_to_apex": 0.38, "release_cut": 0.5, "coyote_time": 0.1},
            {"speed": 180, "acceleration": 300, "air_acceleration": 250},
        ),
    ],
)
def test_a_jump_that_was_found_at_the_rim_of_what_works_is_not_called_tight(drawn, jump, run):
    assert window(drawn, jump=jump, run=run) >= MIN_WINDOW


def test_flights_that_run_on_past_a_tight_jump_do_not_crowd_out_an_easier_way():
    drawn, jump = cluttered(226, 70, 16, density=0.45), SNAPPY | {"coyote_time": 0.07}
    assert findings(drawn, jump=jump, run={"speed": 180, "acceleration": 200}) == []


@pytest.mark.parametrize(
    ("drawn", "jump", "acceleration"),
    [
        (cluttered(0, 70, 22, density=0.7), {"height": 64}, 1500),
        (cluttered(13, 70, 16, density=1.1), {"coyote_time": 0.07}, 900),
    ],
    ids=["another way", "the same way, better timed"],
)
def test_the_tightest_jump_is_as_wide_as_a_higher_min_window_shows_it_to_be(
    drawn, jump, acceleration
):
    player = {"jump": SNAPPY | jump, "run": {"speed": 180, "acceleration": acceleration}}
    assert "tight-jump" not in findings(drawn, **player, rules={"min_window": 0.15})
    assert analysis(drawn, **player).result.tightest_jump.window_ms >= 150


def any_gap(seed):
    """About as wide as the player can jump, after a runway that may be too short."""
    rng = random.Random(seed)
    pick = rng.choice
    jump = {"height": pick([52, 96]), "time_to_apex": 0.3, "coyote_time": pick([0, 0.1])}
    run = {"speed": pick([130, 180]), "acceleration": pick([300, 600, 1500])}
    width, rise = rng.uniform(0.5, 0.6) * run["speed"], rng.uniform(0, 0.4) * jump["height"]
    return gap(width, rise, pick([48, 200]), pick([8, 64])), {"jump": jump, "run": run}


def gets_over(simulator, player, turn, stick, far):
    """Jump at once, and change the stick after `turn` ticks."""
    for tick in range(100):
        player = simulator.tick(
            player, Input(1 if tick < turn else stick, NO_BUTTONS if tick else JUMP)
        )
        if player.floor >= 0 or player.y > 620:
            break
    return player.floor >= 0 and player.x > far - 12


def counted_window(found, near, far):
    """The most ticks in a row on which a player who runs up from rest may jump."""
    simulator, longest = Simulator(found.world, found.physics), 0
    steerings = [(math.inf, 0), *product(range(18, 40, 3), (0, -1))]
    for start in {max(near[0] - 5.9, near[2] - back) for back in (70, 50, 30, 10)}:
        runner, run = simulator.place(start, 600), 0
        while runner.motion.coyote:
            works = any(gets_over(simulator, runner, *each, far[0]) for each in steerings)
            run = (run + 1) * works
            longest, runner = max(longest, run), simulator.tick(runner, Input(1))
    return longest


@pytest.mark.parametrize("seed", range(6))
def test_a_window_is_never_overstated_and_a_tight_one_is_not_understated(seed):
    drawn, tables = any_gap(seed)
    near, far = (thing.shapes[0].bounds for thing in drawn.things if thing.role == "solid")
    counted = counted_window(verdict(drawn, **tables), near, far)
    assert min(counted, MIN_WINDOW) - 1 <= window(drawn, **tables) <= counted + 1


def test_the_search_goes_on_when_a_way_that_seemed_easy_is_measured_as_tight():
    path = REPOSITORY / "levels/moves/chimney.tmx"
    sets = ["tick_rate=120", "run.acceleration=900", "air_jump=[{}]"]
    settings = load_config(REPOSITORY / "levels/reach.toml", sets).settings(path)
    found = analyse(build_level(load_map(path), settings), settings, explain=False)
    assert found.result.findings == ()
