from dataclasses import replace

import pytest
import shapely

from reach.level.model import Thing
from tests.kit import SNAPPY, analysis, box, built, findings, gap, level

PIT = """
    ...........
    @.........G
    ####...####
    ####...####
    ####...####
    ####...####
    ####...####
    ####...####
    ####...####
    ####{}####
    ###########
"""


def only(drawn, **tables):
    (finding,) = analysis(drawn, **tables).result.findings
    return finding


def test_a_finding_gives_the_bottom_centre_of_its_target_and_that_tile():
    finding = only("..#...\n" * 9 + "@.#..G\n######")
    assert (finding.rule, finding.severity) == ("goal-unreachable", "error")
    assert (finding.x, finding.y, finding.tile) == (88, 160, (5, 9))


def test_a_rule_can_be_made_a_warning_or_switched_off():
    assert analysis(gap(200), rules={"goal-unreachable": "warning"}).result.status == "pass"
    assert findings(gap(200), rules={"goal-unreachable": "off"}) == []
    assert findings(gap(200), rules={"ledge-unreachable": "error"})[1:] == ["ledge-unreachable"]


def test_a_level_with_nothing_to_reach_passes_and_says_so():
    result = analysis("...\n@..\n###").result
    assert (result.status, result.ledges[0].finishes) == ("pass", None)
    assert "nothing to reach" in result.notes[0]


@pytest.mark.parametrize(("depth", "rules"), [(24, []), (24.1, ["spawn-blocked"])])
def test_a_spawn_is_lifted_out_of_the_ground_by_up_to_the_bodys_height(depth, rules):
    assert findings(built(100, 200, (50, 100 + depth), box("solid", 0, 100, 100, 100))) == rules


def test_a_spawn_over_spikes_is_blocked_unless_the_player_can_steer_clear():
    assert findings("@.....G\n^^^^^^#") == ["spawn-blocked"]
    assert findings("@.....G\n" + ".......\n" * 2 + "^######") == []


def test_a_spawn_inside_a_hazard_is_blocked():
    assert findings(gap(10, extra=[box("hazard", 150, 500, 100, 100)])) == ["spawn-blocked"]


def test_a_forbidden_area_names_the_way_to_it():
    finding = only("F....\n.....\n.....\n@....\n#####")
    assert finding.rule == "forbidden-reachable"
    assert "from the ledge at tile" in finding.message


def test_what_is_unmodelled_softens_a_failure_only_once_it_can_be_touched():
    touched = only("######\n..U...\n@.U..G\n######")
    assert touched.severity == "warning"
    assert "unmodelled" in touched.message
    assert only("######\n..#...\n@.#U.G\n######").severity == "error"


def test_a_pit_with_no_way_out_is_one_softlock_that_names_the_way_in():
    result = analysis(PIT.format(".#.")).result
    (finding,) = result.findings
    assert (finding.rule, finding.severity) == ("softlock", "error")
    assert "3 ledges" in finding.message
    assert "the way in is from the ledge at tile 3, 1" in finding.message
    assert {ledge.finishes for ledge in result.ledges if ledge.points[0][1] > 100} == {False}


def test_a_pit_with_spikes_in_it_is_only_a_dead_end():
    finding = only(PIT.format("..^"))
    assert (finding.rule, finding.severity) == ("dead-end", "warning")


def test_a_pit_that_a_move_gets_out_of_is_no_trap():
    assert findings(PIT.format("..."), air_jump=[SNAPPY]) == []


@pytest.mark.parametrize(("speed", "rules"), [(700, []), (400, ["softlock"])])
def test_a_pit_floored_with_a_weak_spring_is_a_softlock(speed, rules):
    spring = box("spring", 64, 150, 48, 10, speed=speed)
    assert findings(level(PIT.format("..."), spring)) == rules


def test_a_way_out_counts_even_if_each_of_its_hops_needs_the_finest_search():
    # Under these spikes only holds of a few ticks clear a gap, and a first look tries none of them.
    pillars = [box("solid", 100 + 96 * step, 600, 20, 300) for step in range(6)]
    slope = Thing("solid", (shapely.Polygon([(0, 0), (9, 9), (0, 9)]),))
    hall = built(800, 900, (110, 600), *pillars, slope, box("hazard", 0, 480, 800, 45))
    goal = box("goal", 100, 590, 1, 10)
    result = analysis(replace(hall, things=(*hall.things, goal)), rules={"min_window": 0}).result
    assert [ledge.finishes for ledge in result.ledges if ledge.points[0][1] == 600] == [True] * 6
    assert result.findings == ()


def test_there_are_no_traps_where_the_goal_is_out_of_reach_anyway():
    assert findings(gap(200)) == ["goal-unreachable"]


@pytest.mark.parametrize(
    ("drawn", "text", "shortfall"),
    [
        (gap(0, rise=103), "7 px too high from the ledge at tile 18, 37", 7.02),
        (gap(149), "20 px too far from the ledge at tile 18, 37", 20),
        (
            gap(149, extra=[box("hazard", 300, 600, 149, 9)]),
            "20 px too far from the ledge at tile 18, 37",
            20,
        ),
    ],
)
def test_a_near_miss_says_which_jump_fails_and_by_how_much(drawn, text, shortfall):
    miss = only(drawn).miss
    assert (miss.text, miss.shortfall) == (text, pytest.approx(shortfall, abs=0.01))


def test_a_thin_wall_does_not_hide_that_its_top_is_the_trouble():
    assert only("......\n" * 2 + "..#...\n" * 6 + "@.#G..\n######").miss.text.startswith(
        "16 px too high"
    )


def test_a_floor_right_over_the_target_does_not_hide_the_jump_that_fails():
    cave = [
        box("solid", 0, 400, 900, 9),
        box("solid", 0, 460, 300, 400),
        box("solid", 0, 570, 1200, 9),
    ]
    miss = only(built(1200, 579, (50, 400), *cave, box("goal", 0, 450, 9, 10))).miss
    assert miss.text.startswith("14 px too high")


def test_of_several_failing_jumps_in_a_row_the_first_is_named():
    steps = [box("solid", 200 * step, 800 - 100 * step, 200, 900) for step in range(5)]
    miss = only(built(1000, 900, (50, 800), *steps, box("goal", 990, 390, 9, 10))).miss
    assert (miss.text, miss.is_last) == ("4 px too high from the ledge at tile 12, 49", False)


def test_a_target_with_no_free_space_to_it_is_sealed_off():
    assert only("...###\n...#.#\n@..#G#\n######").miss.kind == "sealed"


def test_all_that_lies_behind_one_jump_has_one_cause():
    coins = [box("pickup", 470 + 8 * index, 580, 4, 4) for index in range(20)]
    result = analysis(gap(149, extra=coins)).result
    assert len(result.findings) == 21
    assert len({finding.miss.text for finding in result.findings}) == 1


def test_a_search_that_runs_out_of_budget_calls_nothing_unreachable():
    result = analysis(gap(100), search={"budget": 2000}).result
    assert (result.status, result.findings, result.targets) == ("inconclusive", (), ())
    assert "search.budget" in result.error
