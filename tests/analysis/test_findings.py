from dataclasses import replace

import pytest
import shapely

from reach.level.model import Thing
from tests.kit import SNAPPY, analysis, area, box, built, findings, gap, level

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


@pytest.mark.parametrize(
    ("depth", "rules"), [(24, ["nothing-to-reach"]), (24.1, ["spawn-blocked"])]
)
def test_a_spawn_is_lifted_out_of_the_ground_by_up_to_the_bodys_height(depth, rules):
    assert findings(built(100, 200, (50, 100 + depth), box("solid", 0, 100, 100, 100))) == rules


def test_a_spawn_over_spikes_is_blocked_unless_the_player_can_steer_clear():
    assert findings("@.....G\n^^^^^^#") == ["spawn-blocked"]
    assert findings("@.....G\n" + ".......\n" * 2 + "^######") == []


def test_a_spawn_inside_a_hazard_is_blocked():
    assert findings(gap(10, extra=[box("hazard", 150, 500, 100, 100)])) == ["spawn-blocked"]


def test_a_forbidden_area_names_the_way_to_it():
    finding = only("F....\n.....\n.....\n@...G\n#####")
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


@pytest.mark.parametrize(
    ("top", "push", "more", "rules"),
    [
        (80, -300, {}, ["softlock"]),
        (10, -300, {}, []),  # it lifts the player over the rim
        (80, -100, {}, []),  # the player sinks to the spring
        (80, -300, {"air_jump": [SNAPPY]}, []),
    ],
)
def test_an_updraft_that_nobody_gets_out_of_is_a_softlock(top, push, more, rules):
    wind = area("region", 64, top, 48, 150 - top, push=[0, push])
    drawn = level(PIT.format("..."), wind, box("spring", 64, 150, 48, 10, speed=700))
    result = analysis(drawn, jump=SNAPPY | {"max_fall_speed": 200}, **more).result
    assert [each.rule for each in result.findings] == rules
    assert all("(in an updraft)" in each.message for each in result.findings)


@pytest.mark.parametrize(("push", "rules"), [(-100, ["endless-fall"]), (-300, ["softlock"])])
def test_an_updraft_over_an_open_bottom_is_a_trap_only_if_it_holds_the_player(push, rules):
    floors = box("solid", 0, 100, 100, 9), box("solid", 160, 100, 100, 9)
    wind = area("region", 0, 300, 260, 100, push=[0, push])
    drawn = built(260, 400, (50, 100), *floors, wind, box("goal", 240, 90, 9, 9))
    tables = {"jump": SNAPPY | {"max_fall_speed": 200}, "edges": {"bottom": "open"}}
    assert findings(drawn, **tables) == rules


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


def test_a_search_that_runs_out_of_budget_calls_nothing_unreachable():
    result = analysis(gap(100), search={"budget": 2000}).result
    assert (result.status, result.findings, result.targets) == ("inconclusive", (), ())
    assert "search.budget" in result.error


def behind_a_link(*things):
    """A pickup to which only a link leads. The link ends at 425, 200."""
    hall = box("solid", 0, 200, 800, 100), box("solid", 300, 0, 50, 200)
    links = box("link", 100, 170, 20, 30, to=(425, 200)), box("link", 700, 170, 9, 30, to=(50, 200))
    targets = box("goal", 10, 180, 10, 20), box("pickup", 600, 180, 10, 10)
    return built(800, 300, (50, 200), *hall, *links, *targets, *things)


@pytest.mark.parametrize(
    ("thing", "rule"),
    [
        (box("hazard", 400, 194, 50, 6), "pickup-unreachable"),
        (box("hazard", 400, 194, 50, 6, lethal=False), "damage-required"),
        (box("goal", 415, 196, 20, 4), "pickup-unreachable"),
    ],
)
def test_nobody_jumps_out_of_what_a_link_ends_in(thing, rule):
    assert findings(behind_a_link(thing)) == [rule]
