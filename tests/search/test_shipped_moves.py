"""The jump's extras and the further moves: just enough passes, and a little less fails."""

import math

import pytest
import shapely

from reach.level.model import Thing
from reach.motion.figures import measure
from reach.motion.physics import derive_physics
from tests.kit import area, box, built, findings, gap, level, reaches_goal, settings, verdict

# This player clears a gap of 7 tiles and a cliff of 3.
JUMP = {"height": 56, "time_to_apex": 0.35, "time_to_fall": 0.28}
# 20 ticks up to 60 px, and 20 down.
EVEN = {"speed": 360, "gravity": 1080}
DASH = {"speed": 480, "time": 0.2}
CROUCH = {"height": 14, "speed": 60}
TUNNEL = """
    ...####...
    ...####...
    @........G
    ##########
"""


def clears(tiles=0, up=0, **tables):
    return reaches_goal(gap(16 * tiles, 16 * up), jump=JUMP, **tables)


def test_the_player_alone():
    assert [clears(7), clears(8), clears(up=3), clears(up=4)] == [True, False, True, False]


def test_a_glide_stretches_the_fall():
    glide = {"fall_speed": 40}
    assert clears(18, glide=glide)
    assert not clears(23, glide=glide)
    assert not clears(18, glide=glide | {"speed": 90})


def test_a_glide_can_begin_below_an_obstacle():
    curtain = box("hazard", 340, 0, 4, 620)
    below = gap(280, rise=-100, extra=[curtain])
    assert reaches_goal(below, jump=JUMP, glide={"fall_speed": 40})
    assert not reaches_goal(below, jump=JUMP)


@pytest.mark.parametrize("directions", [4, 8])
def test_an_upward_dash_adds_its_length(directions):
    dash = DASH | {"directions": directions}
    assert clears(up=9.49, dash=dash)
    assert not clears(up=9.51, dash=dash)
    assert not clears(up=4, dash=DASH)


def test_an_upward_dash_flies_on_at_its_end_speed():
    dash = DASH | {"directions": 4, "end_speed": 360}
    assert reaches_goal(gap(0, 60 + 96 + 59.9), jump=EVEN, dash=dash)
    assert not reaches_goal(gap(0, 60 + 96 + 60.1), jump=EVEN, dash=dash)


def test_only_eight_directions_have_diagonals():
    # The diagonal adds 68 px each way to the 60 up and the 63 + 12 along of the rise.
    def corner(directions):
        return reaches_goal(gap(140, 127), jump=EVEN, dash=DASH | {"directions": directions})

    assert corner(8)
    assert not reaches_goal(gap(200, 127), jump=EVEN, dash=DASH | {"directions": 8})
    assert not reaches_goal(gap(165, 90), jump=EVEN, dash={**DASH, "time": 0.1, "directions": 4})


@pytest.mark.parametrize("reach", [0, 10])
def test_a_ledge_is_grabbed_from_as_far_down_as_the_head_reaches(reach):
    grab = {"reach": reach}
    assert reaches_goal(gap(0, 60 + 24 + reach - 0.1), jump=EVEN, ledge_grab=grab)
    assert not reaches_goal(gap(0, 60 + 24 + reach + 0.1), jump=EVEN, ledge_grab=grab)


@pytest.mark.parametrize(("room", "fits"), [(24, True), (23.9, False)])
def test_a_grab_needs_room_for_the_body(room, fits):
    lintel = box("solid", 300, 0, 200, 600 - 70 - room)
    assert reaches_goal(gap(0, 70, extra=[lintel]), jump=EVEN, ledge_grab={}) == fits


def test_a_slick_wall_gives_no_hold():
    tall = "....\n...G\n..{0}{0}\n..{0}{0}\n..{0}{0}\n@.{0}{0}\n####"
    for move in ({"ledge_grab": {}}, {"wall_jump": {"speed": 300, "push": 20}}):
        assert reaches_goal(tall.format("#"), jump=JUMP, **move)
        assert not reaches_goal(tall.format("%"), jump=JUMP, **move)


def test_a_crouch_gets_through_a_tunnel_that_is_high_enough():
    roofed = {"edges": {"top": "wall"}}
    assert reaches_goal(TUNNEL, crouch=CROUCH, **roofed)
    assert reaches_goal(TUNNEL, crouch=CROUCH | {"height": 16}, **roofed)
    assert not reaches_goal(TUNNEL, crouch=CROUCH | {"height": 18}, **roofed)


def test_a_player_who_appears_in_a_tunnel_crouches():
    door = Thing("link", (shapely.box(16, 16, 32, 32),), to=(56, 32))
    for drawn in (level("####..\n.@...G\n######"), level("..#####\n@.#...G\n#######", door)):
        assert reaches_goal(drawn, crouch=CROUCH, edges={"top": "wall"})
        assert not reaches_goal(drawn, edges={"top": "wall"})


def test_a_crouch_ducks_under_spikes():
    assert reaches_goal(TUNNEL.replace("####.", "XXXX."), crouch=CROUCH, edges={"top": "wall"})


def test_a_crawl_space_with_no_way_back_is_a_softlock():
    pit = """
        ...#####
        G..#####
        ..@....#
        ######.#
        ######.#
        ######.#
        ######.#
        ######.#
        ######.#
        ########
    """
    tables = {"jump": JUMP, "edges": {"top": "wall"}}
    assert findings(pit, **tables) == []
    assert findings(pit, crouch=CROUCH, **tables) == ["softlock"]


@pytest.mark.parametrize("rise", [80, 109, 112], ids=["at its end", "half way", "on a grid"])
@pytest.mark.parametrize(("height", "moves"), [(16, {}), (24, {"crouch": CROUCH})])
def test_a_lift_is_left_by_a_doorway_that_only_just_fits(rise, height, moves):
    shaft = "#.####\n" * 3 + "#....G\n" + "#.####\n" * 3 + "..####\n@.####\n######"
    lift = area("mover", 16, 144, 16, 4, ((0, 0), (0, -rise)))
    tables = {"body": {"width": 12, "height": height}, "jump": {"height": 20, "time_to_apex": 0.2}}
    assert reaches_goal(level(shaft, lift), **tables, **moves, edges={"top": "wall"})


def test_a_lift_in_a_tunnel_sinks_through_its_one_way_floor_without_the_rider():
    lift = box("mover", 48, 31, 16, 4, path=((0, 0), (0, 64)))
    drawn = level("..###\n@....\n-----\n.....\n.....\n....G\n#####", lift)
    assert not reaches_goal(drawn, crouch=CROUCH, edges={"top": "wall"})


def test_a_mover_carries_a_crouched_player_through_a_tunnel():
    lift = box("mover", 300, 600, 40, 8, path=((0, 0), (500, 0)))
    crossing = gap(600, extra=[lift, box("solid", 450, 0, 250, 584)])
    assert reaches_goal(crossing, jump=JUMP, crouch=CROUCH)
    assert not reaches_goal(crossing, jump=JUMP)


def test_hold_time_adds_the_launch_speed_for_that_long():
    jump = EVEN | {"hold_time": 0.2}
    figures = measure(derive_physics(settings(jump=jump)))
    assert (figures.apex, figures.min_apex) == pytest.approx((60 + 72, 60))
    assert reaches_goal(gap(0, 131.9), jump=jump)
    assert not reaches_goal(gap(0, 132.1), jump=jump)


def test_a_hang_lengthens_the_flight_while_the_button_is_held():
    # From 90 px/s up to 90 down takes 10 ticks at full gravity, and 20 at half.
    jump = EVEN | {"hang_speed": 90.001, "hang_gravity": 0.5}
    assert measure(derive_physics(settings(jump=jump))).air_ticks in (50, 51)
    assert reaches_goal(gap(50 * 3 + 12), jump=jump)
    assert not reaches_goal(gap(52 * 3 + 12), jump=jump)


def test_a_running_jump_is_higher():
    jump, height = EVEN | {"run_bonus": 0.5}, (360 + 90) ** 2 / 2160
    assert reaches_goal(gap(0, height - 0.1), jump=jump)
    assert not reaches_goal(gap(0, height + 0.1), jump=jump)
    no_room = gap(0, 62, runway=12.1, extra=[box("solid", 0, 0, 100, 900)])
    assert not reaches_goal(no_room, jump=jump, run={"speed": 180, "acceleration": 200})


def test_drag_limits_the_speed():
    # Each tick adds 10 px/s and keeps a share of the sum.
    kept = math.exp(-6 / 60)
    limit = 41 * 10 * kept / (1 - kept) / 60 + 12
    run = {"speed": 180, "acceleration": 600, "drag": 6}
    assert reaches_goal(gap(limit - 0.5), jump=EVEN, run=run)
    assert not reaches_goal(gap(limit + 0.1), jump=EVEN, run=run)
    assert reaches_goal(gap(limit + 20), jump=EVEN, run=run | {"air_drag": 0})


@pytest.mark.parametrize("run", [{"speed": 1}, {"speed": 1, "acceleration": 1}])
@pytest.mark.parametrize(("clip", "passes"), [(3.9, True), (4.6, False)])
def test_a_head_that_clips_a_corner_is_moved_round_it(run, clip, passes):
    # The player stands on a point, and is too slow to steer.
    things = (
        box("solid", 0, 600, 94.001, 9),
        box("hazard", 0, 590, 94, 10),
        box("solid", 0, 560, 94 + clip, 9),
        box("goal", 0, 500, 300, 20),
    )
    body = {"width": 12, "height": 24, "corner_correction": 4}
    assert (
        reaches_goal(built(300, 609, (100.0005, 600), *things), body=body, jump=EVEN, run=run)
        == passes
    )


POOL = """
    ............
    ............
    @..........G
    ##wwww#wwww#
    ##wwww#wwww#
    ##wwwwwwwww#
    ##wwwwwwwww#
    ############
"""


def test_water_kills_a_player_who_cannot_swim():
    wall = box("solid", 96, -200, 16, 248)
    assert reaches_goal(level(POOL, wall), jump=JUMP, swim={"speed": 80})
    assert not reaches_goal(level(POOL, wall), jump=JUMP)


@pytest.mark.parametrize(("bank", "climbs_out"), [(60 - 12 - 1.5, True), (60 - 12 + 1.5, False)])
def test_a_swimmer_jumps_out_from_the_surface(bank, climbs_out):
    things = (
        box("water", 0, 500, 100, 100),
        box("solid", 0, 600, 100, 9),
        box("solid", 100, 500 - bank, 100, 200),
        box("goal", 190, 490 - bank, 9, 9),
    )
    assert (
        reaches_goal(built(200, 700, (20, 600), *things), jump=EVEN, swim={"speed": 60})
        == climbs_out
    )


def test_a_region_changes_the_settings_inside_it():
    moon = area("region", 0, 0, 900, 900, set={"jump": {"gravity": 540}})
    assert reaches_goal(gap(0, 119.9, extra=[moon]), jump=EVEN)
    assert not reaches_goal(gap(0, 120.1, extra=[moon]), jump=EVEN)
    assert reaches_goal(gap(0, 239, extra=[moon]), jump=EVEN, air_jump=[EVEN])


def test_a_region_can_give_a_move_or_take_one_away():
    def where(**layer):
        return gap(0, 100, extra=[area("region", 0, 0, 900, 900, set=layer)])

    dash = DASH | {"directions": 4}
    assert reaches_goal(where(dash=dash), jump=EVEN)
    assert not reaches_goal(where(dash=None), jump=EVEN, dash=dash)
    assert not reaches_goal(where(air_jump=[]), jump=EVEN, air_jump=[EVEN])


@pytest.mark.parametrize("push", [60, -60])
def test_wind_adds_to_the_move(push):
    def crossing(width):
        return gap(width, extra=[area("region", 250, 0, 900, 900, push=[push, 0])])

    limit = 41 * (180 + push) / 60 + 12
    assert reaches_goal(crossing(limit - 0.2), jump=EVEN)
    assert not reaches_goal(crossing(limit + 0.1), jump=EVEN)


@pytest.mark.parametrize(("speed", "passes"), [(-170, True), (-190, False)])
def test_a_conveyor_that_is_faster_than_the_player_cannot_be_walked_against(speed, passes):
    things = (
        box("solid", 0, 100, 50, 9),
        area("solid", 50, 100, 60, 9, conveyor=speed),
        box("solid", 30, 0, 200, 76),
        box("goal", 100, 90, 9, 9),
    )
    run = {"speed": 180, "air_speed": 0.01}  # or hops would get across
    assert reaches_goal(built(200, 109, (20, 100), *things), jump=EVEN, run=run) == passes


def test_a_pit_with_a_conveyor_for_a_floor_is_a_softlock():
    pit = "@.....G\n##...##\n##...##\n##...##\n##...##\n##>>>##"
    assert findings(pit, jump=JUMP) == ["softlock"]


def test_on_ice_a_landing_needs_room_to_stop():
    # A speed of 175 px/s or more takes 153 px to lose, where turning is no quicker.
    ice = {"run": {"deceleration": 100, "turn_acceleration": 100}}

    def rests(length):
        things = (
            box("solid", 0, 600, 200, 9),
            area("solid", 333, 600, length, 9, set=ice),
            box("solid", 333, 0, 900, 576),
            box("hazard", 333 + length, 576, 9, 24),
        )
        run = {"speed": 180, "air_acceleration": 0.01}
        found = verdict(built(900, 700, (20, 600), *things), jump=EVEN, run=run)
        [ledge] = [each for each in found.result.ledges if each.points[0] == (327, 600)]
        assert ledge.reachable
        return found.nodes.listed[ledge.id] in found.survey.reached

    assert rests(175)
    assert not rests(130)


@pytest.mark.parametrize(
    "move", [{"air_jump": [EVEN]}, {"dash": {**DASH, "time": 0.125, "directions": 4}}]
)
def test_a_refill_restores_a_move_in_the_air(move):
    crystal = box("refill", 270, 470, 8, 8)
    assert reaches_goal(gap(0, 165, extra=[crystal]), jump=EVEN, **move)
    assert not reaches_goal(gap(0, 165), jump=EVEN, **move)


def test_a_fall_that_never_ends_is_a_warning():
    hole, endless = "@....G\n##..##", {"edges": {"bottom": "open"}}
    [finding] = verdict(hole, **endless).result.findings
    assert (finding.rule, finding.severity) == ("endless-fall", "warning")
    assert findings(hole) == findings("@....G\n######", **endless) == []


def ferries(**second):
    """Two movers whose tracks almost meet at x = 600."""
    first = area("mover", 300, 600, 40, 8, ((0, 0), (260, 0)), period=4)
    return gap(620, extra=[first, area("mover", 620, 600, 40, 8, ((0, 0), (260, 0)), **second)])


@pytest.mark.parametrize(
    ("second", "meet"),
    [
        ({"period": 4, "phase": 0.5}, True),
        ({"period": 4}, False),
        ({"period": 3}, True),
        ({}, True),
    ],
)
def test_two_movers_that_never_meet_do_not_connect(second, meet):
    [goal] = verdict(ferries(**second), jump=EVEN).result.targets
    assert (goal.reachable, goal.replayed, goal.assumes) == (meet, meet, ("mover",) * meet)


def test_a_timed_lift_carries_the_player_up_and_down():
    lift = area("mover", 260, 600, 40, 8, ((0, 0), (0, -300)), period=3)
    assert reaches_goal(gap(0, 359, extra=[lift]), jump=EVEN)
    assert not reaches_goal(gap(0, 361, extra=[lift]), jump=EVEN)


def test_a_smooth_path_cuts_its_corners():
    def top(smooth):
        lift = area("mover", 300, 600, 40, 8, ((0, 0), (200, -450), (400, 0)), smooth=smooth)
        return min(s.offset[1] for s in verdict(gap(900, extra=[lift])).world.stations)

    assert (top(False), top(True)) == pytest.approx((-450, -300), abs=2)


def test_a_pit_and_the_lift_that_is_too_short_for_it_are_one_trap():
    pit = "........\n@......G\n" + "###.####\n" * 8 + "########"
    lift = area("mover", 48, 156, 16, 4, ((0, 0), (0, -40)), period=3)
    assert findings(level(pit, lift), jump=JUMP | {"height": 36}) == ["softlock"]
