import math
from dataclasses import replace
from itertools import groupby

import pytest

from reach.simulator.player import Input, Simulator
from tests.brute import JUMP
from tests.generate import cluttered
from tests.kit import SNAPPY, analysis, box, built, findings, gap
from tests.search.test_any_player import any_game

NOTHING = frozenset()
EVEN = {"speed": 360, "gravity": 1080}
PUSH_OFF = {"speed": 360, "push": 180, "lock_time": 1}


def longest_run(ticks):
    runs = groupby(enumerate(sorted(ticks)), lambda pair: pair[1] - pair[0])
    return max(len(list(run)) for _, run in runs)


def counted_window(found):
    """Run right, jump on every tick in turn and release on every tick, and count what works."""
    simulator = Simulator(found.world, found.physics)
    runner, works = simulator.place(100, 600), set()
    for take_off in range(90):
        for release in (*range(23), math.inf) if runner.motion.coyote and runner.x > 170 else ():
            player = runner
            for tick in range(200):
                buttons = JUMP if tick == 0 else NOTHING, JUMP if tick == release else NOTHING
                player = simulator.tick(player, Input(1, *buttons))
                if player.dead or player.floor >= 0:
                    break
            if not player.dead and player.x > 307:
                works.add((take_off, release))
        runner = simulator.tick(runner, Input(1))
    releases = {release for _, release in works}
    release_window = math.inf if math.inf in releases else longest_run(releases)
    return min(longest_run({take_off for take_off, _ in works}), release_window)


@pytest.mark.parametrize(
    ("drawn", "coyote"),
    [
        (gap(124), 0),
        (gap(110), 0),
        (gap(80), 0),
        (gap(90, rise=50), 0),
        (gap(130, rise=-64), 0),
        (gap(128), 0.1),
        (gap(140), 0.1),
        (gap(60, extra=[box("hazard", 0, 480, 900, 35)]), 0),
        (gap(70, extra=[box("hazard", 0, 480, 900, 50)]), 0),
    ],
)
def test_a_window_is_the_count_of_ticks_that_work(drawn, coyote):
    found = analysis(drawn, jump=SNAPPY | {"coyote_time": coyote})
    jump = found.result.tightest_jump
    assert jump.window_ticks == pytest.approx(counted_window(found), abs=1)
    assert jump.window_ms == pytest.approx(jump.window_ticks * 1000 / 60, abs=0.2)


def test_a_late_release_counts_though_the_hop_then_lasts_several_times_as_long():
    drawn = gap(20, extra=[box("hazard", 0, 506, 900, 20)])
    found = analysis(drawn, jump=SNAPPY | {"release_cut": 0.1})
    assert found.result.tightest_jump.window_ticks == counted_window(found) == 7


def test_a_jump_is_tight_just_under_min_window():
    assert findings(gap(129 - 9)) == []
    assert findings(gap(129 - 8.9)) == ["tight-jump"]
    assert findings(gap(129 - 8.9), rules={"min_window": 0.04}) == []


def test_a_tight_jump_with_an_easy_way_round_is_not_required():
    assert findings(gap(128, extra=[box("solid", 350, 600, 30, 9)])) == []


def test_windows_that_are_too_dear_to_measure_are_noted_and_decide_nothing():
    tables = {"jump": SNAPPY | {"coyote_time": 0.02}, "search": {"budget": 100_000}}
    assert findings(gap(130), jump=tables["jump"]) == ["tight-jump"]
    result = analysis(gap(130), **tables).result
    assert (result.status, result.findings, result.jumps) == ("pass", (), ())
    assert "timing windows were not measured" in result.notes[0]


def test_a_tight_jump_is_noted_if_the_search_for_an_easier_one_was_cut_short():
    def said(level, **search):
        result = analysis(level, jump=SNAPPY | {"coyote_time": 0.02}, search=search).result
        return [finding.rule for finding in result.findings], "cut short" in str(result.notes)

    level = gap(130)
    assert said(level, budget=300_000) == (["tight-jump"], True)
    assert said(level) == (["tight-jump"], False)
    *terrain, goal = level.things
    level = replace(level, things=(*terrain, replace(goal, role="forbidden")))
    assert said(level, budget=300_000) == (["forbidden-reachable", "nothing-to-reach"], False)


def test_a_standing_jump_needs_no_timing():
    result = analysis(gap(0, rise=95.9)).result
    assert (result.findings, result.tightest_jump) == ((), None)


@pytest.mark.parametrize(
    "move",
    [
        {"air_jump": [EVEN]},
        {"dash": {"speed": 600, "time": 0.1, "directions": 4}},
        {"wall_jump": PUSH_OFF},
        # The wall leaves all who run into it alike, wherever they began.
        *({"wall_jump": PUSH_OFF, "run": {"speed": 180, "acceleration": a}} for a in (300, 1500)),
    ],
)
def test_a_press_in_the_air_has_a_window(move):
    # Within 1 px of a 60 px apex lie the apex tick and two on either side.
    roof = box("goal", 100, 600 - 119 - 24 - 9, 200, 9)
    wall = box("solid", 300, 0, 9, 600)
    found = analysis(
        built(400, 700, (200, 600), box("solid", 0, 600, 400, 9), roof, wall), jump=EVEN, **move
    )
    assert found.result.tightest_jump.window_ticks == 5


def test_a_release_before_an_air_jump_is_tried_where_a_held_jump_is_tight():
    player = {
        "run": {"speed": 150},
        "jump": {"height": 52, "time_to_apex": 0.35, "release_cut": 0.5},
        "air_jump": [{"height": 20, "time_to_apex": 0.25}],
    }
    drawn = cluttered(110, 36, 16, "/\\", density=1.6)
    assert "tight-jump" not in findings(drawn, **player, rules={"min_window": 0.08})


def test_a_jump_that_only_seems_tight_is_not_named_for_lying_behind_a_tight_one():
    drawn, rules = cluttered(32, 70, 16, density=0.7), {"min_window": 0.1}
    result = analysis(drawn, tick_rate=30, jump=SNAPPY | {"height": 64}, rules=rules).result
    [finding] = [finding for finding in result.findings if finding.rule == "tight-jump"]
    assert "the goal and 1 more target" in finding.message


def test_the_tightest_jump_that_is_shown_is_widened_though_it_is_no_finding():
    drawn, tables = any_game(36464)  # a plain jump, for which the first way found takes 92 ms
    assert analysis(drawn, **tables).result.tightest_jump is None


def test_a_way_round_a_jump_counts_however_high_min_window_is():
    links = box("link", 110, 570, 20, 30, to=(40, 600)), box("link", 30, 540, 20, 9, to=(450, 600))
    drawn = gap(80, extra=[box("solid", 30, 600, 20, 100), *links])
    assert findings(drawn, rules={"min_window": 0.4}) == []
    assert findings(gap(80), rules={"min_window": 0.4}) == ["tight-jump"]
