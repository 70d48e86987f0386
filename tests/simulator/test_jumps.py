"""Runs and jumps: from the ground, in the air and off walls."""

import pytest
from pytest import approx

from reach.space.faces import NONE
from tests.kit import area, box
from tests.simulator.kit import EVEN, IN_THE_AIR, SLUGGISH, WALL, Play, polygon


def test_a_jump_peaks_and_lands_on_time():
    play = Play()
    assert play.go(20, press=["jump"]).y == approx(540)
    assert play.go(19).floor == NONE
    assert play.go().floor != NONE


@pytest.mark.parametrize(("late", "jumps"), [(6, True), (7, False)])
def test_coyote_time_lasts_its_ticks(late, jumps):
    play = Play(box("solid", 0, 300, 95, 9), at=(100, 300), jump=EVEN | {"coyote_time": 0.1})
    play.go(1, 1)
    play.go(late - 1)
    assert (play.go(press=["jump"]).did == "jump") == jumps


@pytest.mark.parametrize("integrator", ["exact", "verlet", "semi-implicit", "godot"])
def test_no_fall_is_faster_than_max_fall_speed(integrator):
    play = Play(at=IN_THE_AIR, integrator=integrator, jump=EVEN | {"max_fall_speed": 120})
    start = play.go(10).y
    assert play.go(10).y == approx(start + 20)


def test_a_launch_from_above_max_fall_speed_is_slowed_at_once():
    dash = {"speed": 600, "time": 0.05, "directions": 4, "end_speed": 600}
    play = Play(at=IN_THE_AIR, jump=EVEN | {"max_fall_speed": 120}, dash=dash)
    start = play.go(3, press=["dash", "down"]).y
    assert play.go().y == approx(start + 2)


@pytest.mark.parametrize(("held", "rise"), [(3, 78), (6, 96), (30, 96)])
def test_a_hold_keeps_the_launch_speed_for_up_to_its_time(held, rise):
    play = Play(jump=EVEN | {"hold_time": 0.1})
    heights = [play.go(press=["jump"]).y, *(play.go().y for _ in range(held - 1))]
    heights += [play.go(release=["jump"]).y, *(play.go().y for _ in range(30))]
    assert 600 - min(heights) == approx(rise)


def test_a_hold_ends_at_a_ceiling():
    play = Play(box("solid", 0, 560, 900, 6), jump=EVEN | {"hold_time": 0.5})
    assert play.go(3, press=["jump"]).motion.vy == approx(18)


@pytest.mark.parametrize(("release", "speed"), [([], 18), (["jump"], 54)])
def test_a_hang_softens_gravity_near_the_apex_while_the_button_is_held(release, speed):
    play = Play(jump=EVEN | {"hang_speed": 40, "hang_gravity": 0.5})
    assert play.go(18, press=["jump"]).motion.vy == approx(-36)
    assert play.go(5 + (not release), release=release).motion.vy == approx(speed)


def test_a_hang_ends_once_the_fall_is_fast():
    play = Play(jump=EVEN | {"hang_speed": 40, "hang_gravity": 0.5})
    assert play.go(27, press=["jump"]).motion.vy == approx(45)
    assert play.go().motion.vy == approx(63)


def test_a_release_past_the_apex_changes_nothing():
    play = Play(jump=EVEN | {"hang_speed": 40, "hang_gravity": 1, "release_cut": 0.5})
    play.go(21, press=["jump"])
    assert play.go(release=["jump"]).motion.vy == approx(36)


@pytest.mark.parametrize(("run_up", "speed"), [(0, 360), (90, 405), (180, 450)])
def test_run_bonus_adds_its_share_of_the_speed(run_up, speed):
    play = Play(run=SLUGGISH, jump=EVEN | {"run_bonus": 0.5})
    play.go(run_up, 1)
    assert play.go(1, 1, ["jump"]).motion.vy == approx(18 - speed)


@pytest.mark.parametrize(
    ("run", "on_the_ground", "in_the_air"),
    [
        ({}, [1, -1, -1], [1, -1, -1]),
        ({"deceleration": 120}, [1, -2, -1], [1, -1, -1]),
        ({"turn_acceleration": 180}, [1, -1, -3], [1, -1, -3]),
        ({"air_acceleration": 120}, [1, -1, -1], [2, -2, -2]),
        ({"air_deceleration": 180}, [1, -1, -1], [1, -3, -1]),
    ],
)
def test_each_rate_has_its_own_stick(run, on_the_ground, in_the_air):
    """The change of speed on a tick with the stick ahead, centred and against the motion."""

    def change(at, move):
        play = Play(at=at, run=SLUGGISH | run)
        before = play.go(10, 1).vx
        return play.go(1, move).vx - before

    for at, changes in (((100, 600), on_the_ground), (IN_THE_AIR, in_the_air)):
        assert [change(at, move) for move in (1, 0, -1)] == approx(changes)


@pytest.mark.parametrize(
    ("run", "strides"),
    [
        ({"air_speed": 60}, (3, 1)),
        ({"drag": 60}, (1.1036, 1.1036)),
        ({"drag": 60, "air_drag": 0}, (1.1036, 3)),
    ],
)
def test_the_air_has_its_own_speed_and_drag(run, strides):
    plays = (Play(at=at, run={"speed": 180} | run) for at in ((100, 600), IN_THE_AIR))
    assert [play.go(1, 1).x - 100 for play in plays] == approx(strides, abs=1e-4)


def test_air_jumps_come_in_order_with_their_own_arcs_until_a_landing():
    play = Play(air_jump=[{"speed": 200, "gravity": 600}, {"speed": 100, "gravity": 1200}])
    speeds = [play.go(press=["jump"]).motion.vy for _ in range(4)]
    assert speeds == approx([-342, -190, -80, -60])
    play.go(60)
    assert [play.go(press=["jump"]).did for _ in range(2)] == ["jump", "air jump"]


@pytest.mark.parametrize(
    ("thing", "keys"),
    [(box("ladder", 90, 0, 20, 560), ["up"]), (box("refill", 90, 500, 20, 60), []), (WALL, None)],
)
def test_a_ladder_or_a_refill_restores_an_air_jump(thing, keys):
    play = Play(thing, air_jump=[EVEN | {"speed": 100}], climb={"speed": 60})
    play.go(10, press=["jump"])
    assert play.go(press=["jump"]).motion.used == ("air jump",)
    assert play.go(press=keys or ()).motion.used == ("air jump",) * (keys is None)


def test_a_wall_jump_pushes_off_and_locks_the_stick():
    play = Play(WALL, wall_jump={"speed": 300, "push": 120, "lock_time": 0.1})
    play.go(5, press=["jump"])
    assert play.go(6, 1, ["jump"]).x == approx(88)
    assert play.go(1, 1).x == approx(91)


@pytest.mark.parametrize(
    ("things", "x", "did"),
    [
        ([WALL], 100, "wall jump"),
        ([WALL], 99, ""),
        ([area("solid", 106, 0, 9, 600, wall_jump=False)], 100, ""),
        ([polygon((96, 200), (116, 0), (116, 200))], 100, ""),
        ([], 6, ""),  # the map's edge
    ],
)
def test_a_wall_jump_needs_a_wall_of_terrain_at_hand(things, x, did):
    play = Play(*things, at=(x, 100), wall_jump={"speed": 300, "push": 120})
    assert play.go(press=["jump"]).did == did


def test_a_wall_jump_is_cut_short_as_a_jump_is_and_spares_the_air_jump():
    tables = {"jump": EVEN | {"release_cut": 0.5}, "air_jump": [EVEN]}
    play = Play(WALL, at=IN_THE_AIR, wall_jump={"speed": 318, "push": 0}, **tables)
    play.go(press=["jump"])
    assert play.go(1, -1, release=["jump"]).motion.vy == approx(-132)
    assert play.go(press=["jump"]).did == "air jump"


@pytest.mark.parametrize(("move", "speed"), [(1, 60), (0, 180)])
def test_only_a_push_into_the_wall_slides(move, speed):
    play = Play(WALL, at=IN_THE_AIR, wall_jump={"speed": 300, "push": 120, "slide_speed": 60})
    assert play.go(2, move).motion.vy == approx(36)
    assert play.go(8, move).motion.vy == approx(speed)


def test_a_wall_jump_with_no_lock_leaves_the_stick_free():
    play = Play(WALL, at=IN_THE_AIR, wall_jump={"speed": 300, "push": 120})
    assert play.go(1, -1, ["jump"]).x == approx(97)


def test_a_landing_ends_the_lock():
    play = Play(WALL, at=(100, 599), wall_jump={"speed": 36, "push": 60, "lock_time": 1})
    landed = play.go(6, press=["jump"])
    assert play.go(1, 1).x == approx(landed.x + 3)


def test_there_is_no_slide_without_slide_speed():
    play = Play(WALL, at=IN_THE_AIR, wall_jump={"speed": 300, "push": 120})
    assert play.go(10, 1).motion.vy == approx(180)


def test_endless_coyote_time_gives_one_jump_at_any_point_of_a_fall():
    play = Play(box("solid", 0, 50, 95, 9), at=(100, 50), jump=EVEN | {"coyote_time": float("inf")})
    play.go(40, 1)
    assert [play.go(press=["jump"]).did for _ in range(2)] == ["jump", ""]
