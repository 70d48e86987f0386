"""Each rule, on one player, with no search."""

import pytest
import shapely
from pytest import approx

from reach.level.model import Thing
from reach.motion.physics import derive_physics
from reach.simulator.player import Input, Simulator
from reach.space.faces import NONE
from reach.space.world import world_for
from tests.kit import area, box, built, settings

EVEN = {"speed": 360, "gravity": 1080}
SLUGGISH = {"speed": 180, "acceleration": 60}
FLOOR = box("solid", 0, 600, 900, 9)
WALL = box("solid", 106, 0, 9, 600)


class Play:
    def __init__(self, *things, at=(100, 600), **tables):
        level, rules = built(900, 700, at, FLOOR, *things), settings(**{"jump": EVEN} | tables)
        self.simulator = Simulator(world_for(level, rules), derive_physics(rules, level))
        self.player = self.simulator.place(*at)

    def go(self, ticks=1, move=0, press=(), release=()):
        for tick in range(ticks):
            keys = (frozenset(press), frozenset(release)) if not tick else ()
            self.player = self.simulator.tick(self.player, Input(move, *keys))
        return self.player


def test_a_jump_peaks_and_lands_on_time():
    play = Play()
    assert play.go(20, press=["jump"]).y == approx(540)
    assert play.go(19).floor == NONE
    assert play.go().floor != NONE


def test_a_wall_stops_the_body_and_its_speed():
    player = Play(box("solid", 120, 0, 9, 600), run=SLUGGISH).go(90, 1)
    assert (player.x, player.vx) == (114, 0)


@pytest.mark.parametrize("past", [-2e-6, -5e-7, 0, 5e-7, 2e-6])
def test_a_stride_that_ends_at_the_foot_of_a_slope_stays_on_the_floor(past):
    ramp = Thing("solid", (shapely.Polygon([(109, 600), (125, 584), (125, 600)]),))
    player = Play(ramp, at=(100 + past, 600), run={"speed": 180}).go(1, 1)
    assert (player.x, player.y) == approx((103, 600))
    assert player.floor != NONE


def test_a_ceiling_ends_the_rise():
    play = Play(box("solid", 0, 560, 900, 6))
    assert (play.go(2, press=["jump"]).y, play.player.motion.vy) == (590, 0)


@pytest.mark.parametrize(("late", "jumps"), [(6, True), (7, False)])
def test_coyote_time_lasts_its_ticks(late, jumps):
    play = Play(box("solid", 0, 300, 95, 9), at=(100, 300), jump=EVEN | {"coyote_time": 0.1})
    play.go(1, 1)
    play.go(late - 1)
    assert (play.go(press=["jump"]).did == "jump") == jumps


@pytest.mark.parametrize(("dash", "speed"), [({}, 180), ({"end_speed": 250}, 250)])
def test_a_dash_ends_at_its_end_speed(dash, speed):
    player = Play(run=SLUGGISH, dash={"speed": 600, "time": 0.1} | dash).go(6, 1, ["dash"])
    assert (player.x, player.y, player.vx) == approx((160, 600, speed))


def test_a_diagonal_dash_is_as_fast_as_a_level_one():
    player = Play(dash={"speed": 600, "time": 0.1, "directions": 8}).go(6, 1, ["dash", "up"])
    assert (player.x - 100, 600 - player.y, player.motion.vy) == approx((42.4264, 42.4264, 0))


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


def test_a_glide_starts_and_stops_on_any_tick():
    play = Play(at=(100, 100), glide={"fall_speed": 30})
    start = play.go(10).y
    assert play.go(10, press=["glide"]).y == approx(start + 5)
    assert play.go(release=["glide"]).motion.vy == approx(48)


def test_a_crouch_lasts_until_there_is_room():
    play = Play(box("solid", 110, 0, 40, 584), crouch={"height": 14, "speed": 60})
    assert play.go(20, 1, ["down"]).x == approx(120)
    assert play.go(30, 1, release=["down"]).motion.form.height == 14
    assert play.go(10, 1).motion.form.height == 0


def test_a_swimmer_hangs_still_and_is_no_faster_on_a_diagonal():
    play = Play(box("water", 0, 0, 900, 600), at=(100, 300), swim={"speed": 60})
    assert play.go(10).y == 300
    assert play.go(60, 1, ["up"])[:2] == approx((142.4264, 257.5736))


def test_a_conveyor_carries_only_whoever_stands_on_it():
    play = Play(area("solid", 0, 500, 900, 9, conveyor=60), at=(100, 500))
    assert play.go(30).x == approx(130)
    assert play.go(30, press=["jump"]).x == approx(130)


def test_ice_is_slid_on():
    play = Play(area("solid", 0, 500, 900, 9, set={"run": {"deceleration": 180}}), at=(100, 500))
    start = play.go(5, 1).x
    assert play.go(90).x - start == approx(88.5)


@pytest.mark.parametrize("way", [(120, 0), (0, -120), (60, 60)])
def test_a_timed_mover_carries_its_rider_there_and_back(way):
    play = Play(area("mover", 80, 300, 40, 8, ((0, 0), way), period=2))
    play.player = play.simulator.place(100, 300, station=0)
    assert play.go(60)[:2] == approx((100 + way[0], 300 + way[1]))
    assert play.go(60)[:2] == approx((100, 300))
    assert play.player.floor != NONE


def test_a_once_mover_waits_for_its_rider_and_stays():
    play = Play(area("mover", 180, 590, 40, 8, ((0, 0), (0, -120)), once=True))
    play.go(600)
    assert play.go(33, 1, ["jump"]).x == approx(199)
    assert play.go(600).y == approx(470)


def test_a_step_a_hair_past_the_bottom_of_a_valley_does_not_lead_into_its_side():
    valley = (
        Thing("solid", (shapely.Polygon([(80, 400), (100, 440), (100, 500), (80, 500)]),)),
        Thing("solid", (shapely.Polygon([(100, 440), (110, 340), (130, 500), (100, 500)]),)),
    )
    body = {"width": 2, "height": 2, "max_slope": 65}
    bottom = Play(*valley, at=(98, 400), body=body).go(60)
    bottom = Play(*valley, at=(bottom.x, bottom.y), body=body).go(30, 1)
    play = Play(*valley, at=(bottom.x - 3 + 9e-7, bottom.y - 6 + 18e-7), body=body)
    play.go(1, 1)
    assert play.go(1, 1, press=["jump"]).x == approx(bottom.x, abs=1e-3)
