"""The dash, and the moves that a held key makes."""

import pytest
from pytest import approx

from reach.space.faces import NONE
from tests.kit import box
from tests.simulator.kit import EVEN, IN_THE_AIR, SLUGGISH, WALL, Play

DASH = {"speed": 600, "time": 0.1}
CLIMB = {"speed": 60}
LADDER = box("ladder", 90, 400, 20, 200)
POOL = box("water", 0, 300, 900, 300)


@pytest.mark.parametrize(("dash", "speed"), [({}, 180), ({"end_speed": 250}, 250)])
def test_a_dash_ends_at_its_end_speed(dash, speed):
    player = Play(run=SLUGGISH, dash={"speed": 600, "time": 0.1} | dash).go(6, 1, ["dash"])
    assert (player.x, player.y, player.vx) == approx((160, 600, speed))


def test_a_diagonal_dash_is_as_fast_as_a_level_one():
    player = Play(dash={"speed": 600, "time": 0.1, "directions": 8}).go(6, 1, ["dash", "up"])
    assert (player.x - 100, 600 - player.y, player.motion.vy) == approx((42.4264, 42.4264, 0))


@pytest.mark.parametrize(
    ("directions", "move", "keys", "words"),
    [
        (2, 1, ["up"], ["dash right"]),
        (2, 0, ["up"], []),
        (4, 0, ["down"], ["dash down"]),
        (4, -1, ["up"], ["dash left"]),
        (8, -1, ["up"], ["dash up-left"]),
        (8, 0, [], []),
    ],
)
def test_a_dash_goes_the_nearest_way_that_it_has(directions, move, keys, words):
    play = Play(at=IN_THE_AIR, dash=DASH | {"directions": directions})
    assert play.words(3, move, ["dash", *keys]) == words


def test_a_dash_takes_no_other_input_and_is_spent_until_a_landing():
    play = Play(at=IN_THE_AIR, dash=DASH | {"count": 2}, air_jump=[EVEN])
    play.go(1, 1, ["dash"])
    assert play.words(5, -1, ["jump"]) == []
    assert play.player[:2] == approx((160, 100))
    assert play.words(6, 1, ["dash"]) == ["dash right"]
    assert play.words(90, 1, ["dash"]) == []
    assert play.words(1, 1, ["dash"]) == ["dash right"]


@pytest.mark.parametrize(("dash", "speed"), [({}, 0), ({"end_speed": 120}, -120)])
def test_an_upward_dash_ends_at_rest_or_at_its_end_speed(dash, speed):
    player = Play(dash=DASH | {"directions": 4} | dash).go(6, 0, ["dash", "up"])
    assert (player.y, player.motion.vy) == approx((540, speed))


def test_a_slanting_dash_goes_on_along_a_floor_and_ends_in_a_run():
    play = Play(at=(100, 590), run=SLUGGISH, dash=DASH | {"directions": 8})
    player = play.go(6, 1, ["dash", "down"])
    assert (player.x, player.y, player.vx) == approx((142.4264, 600, 180))


def test_a_level_dash_does_not_land_and_so_is_not_restored():
    play = Play(dash=DASH)
    assert play.go(6, 1, ["dash"]).motion.used == ("dash",)
    assert play.go().motion.used == ()


@pytest.mark.parametrize("integrator", ["exact", "godot"])
def test_the_fall_after_a_dash_is_that_from_rest(integrator):
    dashed, dropped = (Play(at=IN_THE_AIR, integrator=integrator, dash=DASH) for _ in range(2))
    dashed.go(6, 1, ["dash"])
    assert dashed.go(5).y == approx(dropped.go(5).y)


def test_a_dash_shorter_than_a_tick_lasts_one():
    assert Play(dash={"speed": 600, "time": 0.001}).go(2, 1, ["dash"]).x == approx(113)


def test_a_glide_starts_and_stops_on_any_tick():
    play = Play(at=(100, 100), glide={"fall_speed": 30})
    start = play.go(10).y
    assert play.go(10, press=["glide"]).y == approx(start + 5)
    assert play.go(release=["glide"]).motion.vy == approx(48)


def test_a_glide_has_its_own_speed_and_no_effect_on_a_rise():
    play = Play(glide={"fall_speed": 30, "speed": 60})
    assert play.go(20, 1, ["jump", "glide"])[:2] == approx((160, 540))
    assert play.words(5) == ["glide"]
    assert play.go(10, 1).x == approx(170)
    assert play.words(5, release=["glide"]) == ["stop gliding"]


@pytest.mark.parametrize(("glide", "slide"), [(30, 120), (120, 30), (30, 30)])
def test_the_slower_of_a_glide_and_a_wall_slide_holds(glide, slide):
    wall_jump = {"speed": 300, "push": 100, "slide_speed": slide}
    play = Play(WALL, at=IN_THE_AIR, glide={"fall_speed": glide}, wall_jump=wall_jump)
    start = play.go(20).y
    assert play.go(10, 1, ["glide"]).y == approx(start + 5)


def test_a_glide_does_not_slow_a_dash():
    play = Play(at=IN_THE_AIR, glide={"fall_speed": 30}, dash=DASH | {"directions": 4})
    assert play.go(6, 0, ["dash", "down", "glide"]).y == approx(160)


def test_a_crouch_lasts_until_there_is_room():
    play = Play(box("solid", 110, 0, 40, 584), crouch={"height": 14, "speed": 60})
    assert play.go(20, 1, ["down"]).x == approx(120)
    assert play.go(30, 1, release=["down"]).motion.form.height == 14
    assert play.go(10, 1).motion.form.height == 0


def test_a_crouch_begins_only_on_a_floor():
    tables = {"crouch": {"height": 14, "speed": 60}}
    assert Play(**tables).words(5, press=["down"]) == ["crouch"]
    assert Play(at=IN_THE_AIR, **tables).words(5, press=["down"]) == []


def test_a_crouch_slows_no_dash_and_no_flight():
    roof = box("solid", 106, 0, 400, 580)
    play = Play(roof, crouch={"height": 14, "speed": 60}, dash=DASH)
    play.go(20, 1, ["down"])
    assert play.go(6, 1, ["dash"]).x == approx(180)
    play.go()
    assert play.go(2, 1, ["jump"]).x == approx(186)


@pytest.mark.parametrize(("x", "y"), [(100, 590), (130, 600)])
def test_up_climbs_a_ladder_and_the_climber_hangs_on(x, y):
    play = Play(LADDER, at=(x, 600), climb=CLIMB)
    assert play.go(10, press=["up"]).y == approx(y)
    assert play.go(30, release=["up"]).y == approx(y)


def test_a_climber_moves_aside_at_the_same_speed_and_falls_off_the_side():
    play = Play(LADDER, climb=CLIMB)
    assert play.words(30, press=["up"]) == ["climb up"]
    assert play.words(10, 1, release=["up"]) == ["stop climbing"]
    assert play.player[:2] == approx((110, 570))
    assert play.go(30, 1).y == 600


@pytest.mark.parametrize(("hold", "ticks", "y"), [(0, 20, 510), (0.1, 26, 474)])
def test_a_jump_lets_go_of_a_ladder(hold, ticks, y):
    play = Play(LADDER, climb=CLIMB, jump=EVEN | {"hold_time": hold})
    play.go(30, press=["up"])
    assert play.go(ticks, press=["jump"], release=["up"]).y == approx(y)


def test_a_ladder_ends_in_a_floor_and_leads_down_through_one_ways():
    play = Play(LADDER, box("one-way", 0, 500, 900, 4), climb=CLIMB)
    play.go(260, press=["up"])
    assert play.go(30, release=["up"]).y == approx(400)
    assert play.go(260, press=["down"]).y == 600


@pytest.mark.parametrize(
    ("top", "move", "keys", "pulls_up"),
    [(74, 1, ["up"], True), (70, 1, ["up"], False), (74, 1, [], False), (74, 0, ["up"], False)],
)
def test_a_grab_needs_up_the_stick_and_a_top_within_reach(top, move, keys, pulls_up):
    play = Play(box("solid", 106, top, 99, 400), at=IN_THE_AIR, ledge_grab={"reach": 4})
    assert (play.go(2, move, keys).y == top) == pulls_up


def test_a_grab_waits_for_the_fall():
    play = Play(box("solid", 106, 530, 99, 70), ledge_grab={})
    assert play.words(20, 1, ["jump", "up"]) == ["jump"]
    assert play.words(2, 1) == ["pull up"]


def test_a_swimmer_hangs_still_and_is_no_faster_on_a_diagonal():
    play = Play(box("water", 0, 0, 900, 600), at=(100, 300), swim={"speed": 60})
    assert play.go(10).y == 300
    assert play.go(60, 1, ["up"])[:2] == approx((142.4264, 257.5736))


@pytest.mark.parametrize(("y", "words"), [(315, ["jump"]), (330, [])])
def test_a_swimmer_jumps_only_with_the_head_out(y, words):
    play = Play(POOL, at=(100, y), swim={"speed": 60}, air_jump=[EVEN])
    assert play.words(20, press=["jump"]) == words
    assert play.player.y == approx(y - 60 * len(words))


def test_a_rise_ends_once_the_head_is_under_water():
    play = Play(box("water", 0, 0, 900, 560), swim={"speed": 60})
    assert play.go(40, press=["jump"])[1] == play.go(40)[1] > 560


def test_water_ends_a_fall_and_restores_an_air_jump():
    play = Play(POOL, at=(100, 250), swim={"speed": 60}, air_jump=[EVEN | {"speed": 18}])
    assert play.words(60, press=["jump"]) == ["air jump", "swim"]
    assert (play.player.y < 320, play.player.motion.used) == (True, ())


def test_a_swimmer_walks_on_the_bottom_and_can_leave_it():
    play = Play(POOL, swim={"speed": 60})
    assert (play.go(10, 1).x, play.player.floor != NONE) == (approx(110), True)
    assert play.go(10, press=["up"]).y == approx(590)


def test_water_does_not_stop_a_dash():
    play = Play(POOL, at=(100, 315), swim={"speed": 60}, dash=DASH)
    assert play.go(5, 1, ["dash"]).x == approx(150)
    assert play.go(1, 1).x == approx(160)


def test_water_kills_a_player_who_cannot_swim():
    assert Play(POOL, at=(100, 290)).go(10).dead
