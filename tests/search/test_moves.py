"""For each move, just enough passes and a little less fails. Limits are derived by hand."""

from dataclasses import replace

import pytest
import shapely

from reach.analysis.routes import route_to
from tests.kit import SNAPPY, analysis, box, built, findings, gap, level, reaches_goal

# 20 ticks up and 20 down, which ends level with the take-off: a 41st move still gets onto a ledge.
EVEN = {"height": 60, "time_to_apex": 1 / 3}
ICY = {"speed": 180, "acceleration": 180, "air_acceleration": 0.01}
CLIMB = {"speed": 90}


def test_a_short_run_up_shortens_the_jump():
    # The feet have 23.25 px: 30 ticks at 3 px/s more each, which end at 90 px/s.
    limit = 41 * 90 / 60 + 12
    assert reaches_goal(gap(limit - 0.1, runway=11.25), run=ICY, jump=EVEN)
    assert not reaches_goal(gap(limit + 0.1, runway=11.25), run=ICY, jump=EVEN)


def test_a_long_run_up_gives_the_full_jump():
    assert reaches_goal(gap(41 * 3 + 12 - 0.1), run=ICY, jump=EVEN)
    assert not reaches_goal(gap(41 * 3 + 12 + 0.1), run=ICY, jump=EVEN)


def test_air_acceleration_steers_a_fall():
    # From a standstill, the 21 moves of a 60 px fall, at 3 px/s more each, cover 11.55 px.
    def lands(distance):
        ledge = box("solid", 106 + distance, 660, 50, 9)
        run = {"speed": 180, "air_acceleration": 180}
        return analysis(built(400, 900, (100, 600), ledge), run=run, jump=EVEN).result.status

    assert (lands(11.54), lands(11.56)) == ("pass", "fail")


def test_room_to_stop_counts():
    # The gap takes 175 px/s or more, and braking from that takes 84 px, before a wall of spikes.
    def room(length):
        return gap(131.5, landing=length, extra=[box("hazard", 431.5 + length, 0, 9, 900)])

    def rests(length):
        found = analysis(room(length), run=ICY, jump=EVEN)
        landing = next(ledge for ledge in found.result.ledges if ledge.points[0] == (425.5, 600))
        assert landing.reachable
        return landing.id in found.survey.reached

    assert rests(95)
    assert not rests(83)


@pytest.mark.parametrize(("slot", "rests"), [(0, True), (11.9, True), (12, False)])
def test_a_wall_stops_a_skid_on_the_ledge_unless_the_body_fits_down_beside_it(slot, rests):
    wall = box("solid", 481.5 + slot, 0, 9, 900)
    hall = gap(131.5, landing=50, extra=[wall])
    no_goal = replace(hall, things=tuple(thing for thing in hall.things if thing.role != "goal"))
    found = analysis(no_goal, run=ICY, jump=EVEN)
    landing = next(ledge for ledge in found.result.ledges if ledge.points[0] == (425.5, 600))
    assert (landing.id in found.survey.reached) == rests
    assert route_to(found, landing)


def test_ladders_that_the_body_just_fits_between_do_not_multiply_a_climb():
    ladders = [
        box("ladder", x, 100, 16, 500) for x in (150, 170, 198)
    ]  # overlapping, then abutting
    shaft = built(400, 900, (110, 600), box("solid", 0, 600, 400, 9), *ladders)
    tables = {"run": ICY, "jump": EVEN, "climb": CLIMB, "search": {"budget": 1_000_000}}
    assert analysis(shaft, **tables).result.status == "pass"


def test_speed_is_carried_over_a_pillar_by_jumping_again_at_once():
    pillar = box("solid", 420, 600, 8, 300)
    assert reaches_goal(gap(248, extra=[pillar]), run=ICY, jump=EVEN)
    assert not reaches_goal(gap(265, extra=[pillar]), run=ICY, jump=EVEN)


def test_speed_is_carried_over_the_end_of_a_long_ledge_where_no_run_up_has_it():
    # A shelf begins with spikes, 40 px above the landing. A jump at full speed has to start by
    # x = 430 to rise past them, 16 px into the ledge. It comes down on the shelf 32 ticks later,
    # at x = 526, with the body's front at 532.
    def shelf(spikes):
        above = [box("hazard", 460, 560, spikes, 5), box("solid", 460 + spikes, 560, 900, 5)]
        hall = gap(120, landing=480, extra=[*above, box("pickup", 700, 550, 8, 8)])
        return findings(hall, run=ICY, jump=EVEN, rules={"min_window": 0, "dead-end": "off"})

    assert shelf(71.9) == []
    assert shelf(72.1) == ["pickup-unreachable"]


def test_each_air_jump_adds_its_own_height():
    jumps = {"jump": EVEN, "air_jump": [{"height": 30, "time_to_apex": 0.25}] * 2}
    assert reaches_goal(gap(0, rise=120), **jumps)
    assert not reaches_goal(gap(0, rise=120.01), **jumps)


def test_an_air_jump_at_take_off_height_doubles_the_flight():
    jumps = {"jump": EVEN, "air_jump": [EVEN]}
    assert reaches_goal(gap((40 + 41) * 3 + 12 - 0.01), **jumps)
    assert not reaches_goal(gap((40 + 41) * 3 + 12), **jumps)


@pytest.mark.parametrize(("count", "falling"), [(1, 14 + 14), (2, 11 + 11 + 12)])
def test_a_dash_adds_its_length_and_starts_the_fall_afresh(count, falling):
    # The squares of the ticks of each part of the fall add up to no more than 20².
    dash = {"speed": 600, "time": 0.1, "count": count}
    limit = (20 + falling + 1) * 3 + 60 * count + 12
    assert reaches_goal(gap(limit - 0.01), jump=EVEN, dash=dash)
    assert not reaches_goal(gap(limit), jump=EVEN, dash=dash)


@pytest.mark.parametrize(("lock_time", "climbs"), [(0.3, True), (0.35, False)])
def test_one_wall_can_be_climbed_if_the_way_back_is_shorter_than_the_flight(lock_time, climbs):
    wall_jump = {"speed": 360, "push": 180, "lock_time": lock_time}
    assert reaches_goal(gap(0, rise=200), jump=EVEN, wall_jump=wall_jump) == climbs


def test_a_map_edge_is_no_wall_to_jump_off():
    things = box("solid", 0, 400, 60, 9), box("goal", 0, 100, 60, 9)
    wall_jump = {"speed": 360, "push": 180, "lock_time": 0.1}
    assert not reaches_goal(built(60, 409, (30, 400), *things), wall_jump=wall_jump)
    with_wall = built(60, 409, (30, 400), *things, box("solid", 0, 0, 1, 400))
    assert reaches_goal(with_wall, wall_jump=wall_jump)


def test_a_wall_slide_gives_time_to_steer_at_the_bottom_of_a_long_fall():
    things = (
        box("solid", 0, 0, 20, 1000),
        box("solid", 65, 1090, 30, 9),
        box("goal", 80, 1085, 9, 5),
    )
    shaft = built(400, 1100, (26, 10), *things, box("solid", 32, 0, 300, 1000))
    feeble = {"speed": 1, "push": 0}
    assert not reaches_goal(shaft, jump=EVEN, wall_jump=None)
    assert reaches_goal(shaft, jump=EVEN, wall_jump=feeble | {"slide_speed": 30})


def test_only_a_one_way_that_allows_it_is_dropped_through():
    floors = "@..\n{0}{0}{0}\n...\n...\n..G\n###"
    assert reaches_goal(floors.format("="))
    assert not reaches_goal(floors.format("-"))


def test_a_ladder_is_grabbed_from_a_jump_and_its_top_is_stood_on():
    def ladder_from(bottom, goal_bottom=100 - 24 - 59.9):
        things = box("solid", 0, 600, 200, 9), box("goal", 0, goal_bottom - 9, 200, 9)
        return built(200, 609, (20, 600), *things, box("ladder", 90, 100, 16, bottom - 100))

    assert reaches_goal(ladder_from(600 - 24 - 59.9), jump=EVEN, climb=CLIMB)
    assert not reaches_goal(ladder_from(600 - 24 - 60), jump=EVEN, climb=CLIMB)
    assert not reaches_goal(ladder_from(600, goal_bottom=100 - 24 - 60), jump=EVEN, climb=CLIMB)


def test_a_ladder_is_climbed_down_from_its_top():
    assert reaches_goal("...\n@..\n#H#\n#H#\n.H.\n.HG\n###", climb=CLIMB)


def test_a_spring_launches_under_the_rise_gravity():
    # At 1080 px/s², 720 px/s rises 240 px.
    spring = box("spring", 270, 590, 30, 10, speed=720)
    assert reaches_goal(gap(0, rise=250, extra=[spring]), jump=EVEN)
    assert not reaches_goal(gap(0, rise=250.01, extra=[spring]), jump=EVEN)


def test_a_spring_cannot_be_released_early():
    sprung = "XXXXXXXXXXXXX\n.............\n.............\n@...........G\n##...SSS...##"
    assert not reaches_goal(sprung, jump=EVEN | {"height": 20})


def test_a_mover_is_waited_for_and_the_result_says_so():
    def crossing(travel):
        return gap(600, extra=[box("mover", 300, 600, 40, 8, path=((0, 0), (travel, 0)))])

    assert not reaches_goal(crossing(600 - 40 - 129))
    assert reaches_goal(crossing(600 - 40 - 128.9))
    found = analysis(crossing(500))
    assert found.result.targets[0].assumes == ("mover",)
    assert any(given.ride_to for given in route_to(found, found.result.targets[0]).inputs)


@pytest.mark.parametrize("role", ["solid", "hazard"])
def test_a_mover_carries_nobody_through_a_wall_or_a_hazard(role):
    lift = box("mover", 300, 600, 40, 8, path=((0, 0), (500, 0)))
    assert not reaches_goal(gap(600, extra=[lift, box(role, 600, 0, 1, 900)]), run={"speed": 170})


@pytest.mark.parametrize("to", [(0, 64), (32, 64)], ids=["straight", "aslant"])
@pytest.mark.parametrize(("floor", "passes"), [("-----", False), ("--...", True), ("=====", True)])
def test_a_lift_leaves_its_rider_on_a_one_way_that_it_sinks_through(floor, passes, to):
    shaft = f".....\n@....\n{floor}\n.....\n.....\n.....\nG....\nXXXXX"
    lift = box("mover", 0, 24, 48, 4, path=((0, 0), to))
    assert reaches_goal(level(shaft, lift)) == passes


def test_a_mover_does_not_block_a_fall():
    lift = box("mover", 0, 40, 48, 8, path=((0, 0), (0, 10)))
    assert reaches_goal(level("...\n@..\n#..\n...\n...\n...\n..G\n###", lift))


def test_a_link_leads_into_a_sealed_room():
    rooms = "#########\n...#.....\n@..#....G\n#########"
    assert reaches_goal(level(rooms, box("link", 32, 32, 16, 16, to=(80, 48))))
    assert not reaches_goal(level(rooms, box("link", 96, 32, 16, 16, to=(80, 48))))


def test_a_link_that_ends_inside_a_wall_is_noted():
    result = analysis(
        level("....\n@..G\n####\n####\n####", box("link", 0, 0, 9, 9, to=(30, 79)))
    ).result
    assert result.notes == ("the link ends inside a wall, and cannot be taken",)


def test_each_of_two_links_in_one_place_can_be_taken():
    rooms = "#########\n...#..#..\n@..#.o#.o\n#########"
    doors = [box("link", 32, 32, 16, 16, to=(x, 48)) for x in (72, 120)]
    found = analysis(level(rooms, *doors))
    assert [route_to(found, target).path[-1][0] > 112 for target in found.result.targets] == [
        False,
        True,
    ]


def test_a_hazard_that_hurts_is_a_warning_only_where_there_is_no_way_round():
    assert findings("#######\n...~...\n@..~..G\n#######") == ["damage-required"]
    way_round = analysis(".......\n.......\n@..~..G\n#######")
    assert way_round.result.findings == ()
    thorn = shapely.box(48, 32, 64, 48)
    path = route_to(way_round, way_round.result.targets[0]).path
    assert all(
        shapely.box(x - 6, y - 24, x + 6, y).intersection(thorn).area < 1e-4 for x, y in path
    )


def test_a_gate_stays_shut_until_the_double_jump():
    vault = gap(0, rise=160, extra=[box("forbidden", 310, 400, 50, 40)])
    assert "forbidden-reachable" not in findings(vault)
    assert "forbidden-reachable" in findings(vault, air_jump=[SNAPPY])
