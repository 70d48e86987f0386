"""Limits derived by hand for the bundled jump: 3 px a tick, 39 ticks aloft, an apex of 95.98."""

import math

import pytest
import shapely

from reach.level.model import Thing
from tests.kit import SNAPPY, analysis, box, built, findings, gap, reaches_goal

FEEBLE = {"height": 1, "time_to_apex": 0.05}
ONE_TILE = {"width": 16, "height": 16}


def solid(*points, role="solid"):
    shape = shapely.LineString(points) if len(points) == 2 else shapely.Polygon(points)
    return Thing(role, (shape,))


def test_the_widest_gap_is_the_flight_plus_the_body():
    assert reaches_goal(gap(39 * 3 + 12 - 0.001))
    assert not reaches_goal(gap(39 * 3 + 12))


def test_the_highest_ledge_is_the_apex_as_flown():
    assert reaches_goal(gap(0, rise=95.98))
    assert not reaches_goal(gap(0, rise=95.99))


def test_feet_exactly_level_with_a_ledge_move_onto_it():
    jump = {"height": 64, "time_to_apex": 0.4}
    assert reaches_goal(gap(0, rise=64), jump=jump)
    assert not reaches_goal(gap(0, rise=64.001), jump=jump)


def test_coyote_time_adds_its_run_but_starts_lower():
    # Six ticks past the edge the body is 14.2 px down, and a jump from there lands on its 38th.
    jump = SNAPPY | {"coyote_time": 0.1}
    assert reaches_goal(gap((6 + 38) * 3 + 12 - 0.01), jump=jump)
    assert not reaches_goal(gap((6 + 38) * 3 + 12), jump=jump)


def test_air_speed_applies_from_the_take_off_tick():
    run = {"speed": 180, "air_speed": 120}
    assert reaches_goal(gap(39 * 2 + 12 - 0.01), run=run)
    assert not reaches_goal(gap(39 * 2 + 12), run=run)


def test_a_low_ceiling_shortens_the_jump():
    level = """
        ###########
        ...........
        ...........
        @.........G
        ###.....###
    """
    assert findings(level) == ["goal-unreachable"]
    assert findings(level.replace("###########", "...........")) == []


def test_a_spiked_ceiling_needs_a_short_hop():
    level = """
        XXXXXXXXX
        .........
        .........
        .........
        .........
        @.......G
        ###...###
    """
    assert reaches_goal(level)
    assert not reaches_goal(level, jump={"height": 96, "time_to_apex": 0.38})


@pytest.mark.parametrize(
    "level",
    [
        "#######\n@.#####\n#.#####\n#.....G\n#######",
        "#######\n###...G\n###.###\n###.###\n@.....#\n#######",
        "########\n@......#\n###.####\n###.####\n###G####\n########",
    ],
    ids=["down and along", "up a shaft", "into a hole that can be run over"],
)
def test_a_body_of_exactly_one_tile_fits_a_gap_of_one_tile(level):
    assert reaches_goal(level, body=ONE_TILE)
    assert not reaches_goal(level, body={"width": 16.01, "height": 16})


def test_a_jump_can_curl_round_an_overhang_and_back_under_the_take_off():
    level = """
        @.........
        ....#.....
        #####.....
        ..........
        ..........
        ..........
        ...G......
        ...##.....
    """
    assert reaches_goal(level)


@pytest.mark.parametrize(("degrees", "walkable"), [(45, True), (45.1, False)])
def test_max_slope_is_inclusive(degrees, walkable):
    top = 400 - 200 * math.tan(math.radians(degrees))
    hill = solid((0, 400), (100, 400), (300, top), (400, top), (400, 420), (0, 420))
    level = built(400, 420, (50, 400), hill, box("goal", 380, top - 10, 10, 10))
    assert reaches_goal(level, jump=FEEBLE) == walkable


def test_a_ledge_follows_a_slope_as_the_bodys_corner_does():
    (ledge,) = analysis("......\n......\n@./###\n######").result.ledges
    assert ledge.points == ((6, 48), (26, 48), (42, 32), (90, 32))


def test_the_bottom_of_a_steep_v_is_a_ledge_of_one_point():
    sides = solid((0, 100), (100, 400), (0, 400)), solid((200, 100), (200, 400), (100, 400))
    result = analysis(built(200, 400, (30, 50), *sides)).result
    assert [ledge.points for ledge in result.ledges if ledge.reachable] == [
        ((100, 382), (100, 382))
    ]


def test_a_fall_does_not_tunnel_through_a_platform_of_no_thickness():
    level = built(100, 9000, (50, 0), solid((0, 8000), (100, 8000)), box("goal", 0, 8100, 100, 500))
    assert findings(level) == ["goal-unreachable"]


def test_a_run_does_not_tunnel_through_a_wall_of_no_thickness():
    things = (
        box("solid", 0, 400, 900, 9),
        solid((300, 0), (300, 400)),
        box("goal", 320, 0, 500, 400),
    )
    assert not reaches_goal(built(900, 409, (50, 400), *things), run={"speed": 6000})


@pytest.mark.parametrize(("rise", "jump"), [(10, FEEBLE | {"height": 1e-3}), (105.98, SNAPPY)])
def test_step_height_counts_on_the_ground_and_in_the_air(rise, jump):
    body = {"width": 12, "height": 24, "step_height": 10}
    assert reaches_goal(gap(0, rise=rise), body=body, jump=jump)
    assert not reaches_goal(gap(0, rise=rise + 0.02), body=body, jump=jump)


@pytest.mark.parametrize(("opening", "fits"), [(24, True), (26, True), (23.9, False)])
def test_a_sill_under_a_lintel_is_stepped_onto_however_high_the_step_could_be(opening, fits):
    doorway = box("solid", 100, 398, 9, 2), box("solid", 100, 0, 9, 398 - opening)
    level = built(
        200, 409, (20, 400), box("solid", 0, 400, 200, 9), *doorway, box("goal", 190, 0, 9, 400)
    )
    body = {"width": 12, "height": 24, "step_height": 8}
    assert reaches_goal(level, body=body, jump=FEEBLE) == fits


@pytest.mark.parametrize(
    ("thing", "rules"),
    [
        (Thing("goal", (shapely.Point(300, 400),)), []),
        (Thing("pickup", (shapely.Point(300, 400),)), []),
        (
            Thing("forbidden", (shapely.Point(300, 400),)),
            ["forbidden-reachable", "nothing-to-reach"],
        ),
        (solid((100, 400), (500, 400), role="hazard"), ["goal-unreachable"]),
    ],
)
def test_a_point_or_a_line_snapped_to_the_floor_is_touched(thing, rules):
    far_goal = [box("goal", 590, 390, 9, 9)] if thing.role == "hazard" else []
    assert (
        findings(built(600, 409, (20, 400), box("solid", 0, 400, 600, 9), thing, *far_goal))
        == rules
    )


def test_pushing_a_tall_wall_is_no_step_onto_a_one_way_beside_it():
    things = (
        box("solid", 0, 400, 200, 9),
        box("one-way", 0, 300, 200, 4),
        box("goal", 0, 200, 200, 9),
    )
    body = {"width": 12, "height": 24, "step_height": 10}
    assert not reaches_goal(built(200, 409, (20, 400), *things), body=body)


def test_one_ways_are_passed_from_below_and_each_of_a_stack_is_a_ledge():
    result = analysis("G..\n---\n---\n...\n...\n@..\n###").result
    assert sorted(ledge.points[0][1] for ledge in result.ledges if ledge.reachable) == [16, 32, 96]


def test_the_upper_of_two_one_ways_catches_a_fall_that_crosses_both_in_a_tick():
    planks = box("one-way", 0, 3000, 100, 1), box("one-way", 0, 3002, 100, 1)
    result = analysis(built(100, 3100, (50, 0), *planks)).result
    assert [ledge.reachable for ledge in result.ledges] == [True, False]


def test_a_landing_that_just_touches_spikes_is_safe():
    # A wall edge makes the take-off exact: from x = 6, 39 ticks end at 123, flush with the spikes.
    def spikes_to(x):
        floor = box("solid", 0, 400, 400, 9), box("hazard", 12, 399, x - 12, 1)
        return built(400, 409, (6, 400), *floor, box("goal", 390, 390, 9, 9))

    assert reaches_goal(spikes_to(117))
    assert not reaches_goal(spikes_to(117.001))


def test_nothing_is_reached_through_a_goal():
    assert findings("########\n@..G..o.\n########", body=ONE_TILE) == ["pickup-unreachable"]


def test_a_pickup_on_the_way_to_a_death_counts():
    assert findings("......\n@.....\n##....\n##..o.\n##XXXX") == []


def test_a_goal_on_an_edge_is_met_when_the_body_reaches_it():
    edge = Thing("goal", (shapely.LineString([(200, 0), (200, 100)]),), edge="right")
    found = analysis(built(200, 100, (20, 90), box("solid", 0, 90, 200, 10), edge))
    assert found.result.status == "pass"
    assert found.result.ledges[0].points == ((6, 90), (194, 90))


def test_an_open_edge_can_be_jumped_round_and_a_wall_edge_cannot():
    level = "..@.\n####\n....\n....\n....\nG...\n####"
    assert not reaches_goal(level)
    assert reaches_goal(level, edges={"left": "open"})


def test_a_walled_top_edge_is_a_ceiling():
    level = ".#.\n@#G\n###"
    assert reaches_goal(level, body=ONE_TILE)
    assert not reaches_goal(level, body=ONE_TILE, edges={"top": "wall"})


def test_a_kill_edge_kills_only_once_the_body_is_wholly_past_it():
    def floor_at(y):
        return built(100, 100, (50, 50), box("solid", 0, y, 100, 10))

    assert findings(floor_at(123.9)) == ["nothing-to-reach"]
    assert findings(floor_at(124)) == ["spawn-blocked"]
