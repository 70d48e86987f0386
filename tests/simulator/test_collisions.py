"""How walls, floors, ceilings and slopes stop the body."""

import pytest
from pytest import approx

from reach.space.faces import NONE
from tests.kit import box
from tests.simulator.kit import IN_THE_AIR, SLUGGISH, Play, polygon

RAMP = polygon((106, 600), (206, 500), (206, 600))


def test_a_wall_stops_the_body_and_its_speed():
    player = Play(box("solid", 120, 0, 9, 600), run=SLUGGISH).go(90, 1)
    assert (player.x, player.vx) == (114, 0)


def test_a_ceiling_ends_the_rise():
    play = Play(box("solid", 0, 560, 900, 6))
    assert (play.go(2, press=["jump"]).y, play.player.motion.vy) == (590, 0)


@pytest.mark.parametrize("past", [-2e-6, -5e-7, 0, 5e-7, 2e-6])
def test_a_stride_that_ends_at_the_foot_of_a_slope_stays_on_the_floor(past):
    ramp = polygon((109, 600), (125, 584), (125, 600))
    player = Play(ramp, at=(100 + past, 600), run={"speed": 180}).go(1, 1)
    assert (player.x, player.y) == approx((103, 600))
    assert player.floor != NONE


def test_a_step_a_hair_past_the_bottom_of_a_valley_does_not_lead_into_its_side():
    valley = (
        polygon((80, 400), (100, 440), (100, 500), (80, 500)),
        polygon((100, 440), (110, 340), (130, 500), (100, 500)),
    )
    body = {"width": 2, "height": 2, "max_slope": 65}
    bottom = Play(*valley, at=(98, 400), body=body).go(60)
    bottom = Play(*valley, at=(bottom.x, bottom.y), body=body).go(30, 1)
    play = Play(*valley, at=(bottom.x - 3 + 9e-7, bottom.y - 6 + 18e-7), body=body)
    play.go(1, 1)
    assert play.go(1, 1, press=["jump"]).x == approx(bottom.x, abs=1e-3)


def test_a_fast_body_passes_no_thin_wall_or_floor():
    wall = box("solid", 130, 0, 0.5, 600), box("solid", 160, 0, 0.5, 600)
    assert Play(*wall, run={"speed": 6000}).go(1, 1).x == 124
    floors = box("one-way", 0, 110, 900, 0.5), box("solid", 0, 140, 900, 0.5)
    assert Play(*floors, at=IN_THE_AIR, jump={"speed": 360, "gravity": 1e6}).go().y == 110


def test_a_one_way_is_jumped_through_and_landed_on():
    play = Play(box("one-way", 0, 560, 900, 4))
    assert play.go(20, press=["jump"]).y == approx(540)
    assert play.go(20).y == 560


@pytest.mark.parametrize(("max_slope", "end"), [(45, (130, 570)), (44, (100, 600))])
def test_a_slope_is_walked_up_to_max_slope(max_slope, end):
    body = {"width": 12, "height": 24, "max_slope": max_slope}
    assert Play(RAMP, body=body).go(10, 1)[:2] == approx(end)


def test_a_walk_down_a_slope_keeps_to_it():
    player = Play(RAMP, at=(160, 540)).go(10, -1)
    assert (player.x, player.y, player.floor != NONE) == (approx(130), approx(570), True)


def test_a_steep_face_turns_a_fall_aside():
    play = Play(polygon((106, 600), (156, 500), (156, 600)), at=(140, 500))
    assert play.go(60)[:2] == approx((100, 600))


def test_a_steep_ceiling_turns_a_jump_aside():
    play = Play(polygon((106, 576), (56, 476), (106, 476)), at=(99, 600))
    assert play.go(20, press=["jump"])[:2] == approx((70, 540))


@pytest.mark.parametrize(
    ("height", "room", "end"),
    [(6, 30, (109, 594)), (6.1, 30, (100, 600)), (4, 24, (109, 596)), (4, 23.9, (100, 600))],
)
def test_a_low_wall_is_stepped_onto_if_the_body_fits_there(height, room, end):
    things = box("solid", 106, 600 - height, 99, 9), box("solid", 106, 0, 99, 600 - height - room)
    body = {"width": 12, "height": 24, "step_height": 6}
    assert Play(*things, body=body).go(3, 1)[:2] == approx(end)


def test_a_step_under_a_long_low_ceiling_and_up_to_a_wall():
    things = (
        box("solid", 106, 596, 99, 9),
        box("solid", 0, 0, 200, 571),
        box("solid", 108, 0, 9, 600),
    )
    body = {"width": 12, "height": 24, "step_height": 6}
    player = Play(*things, body=body, run={"speed": 180, "deceleration": 60}).go(1, 1)
    assert (player.x, player.y, player.vx) == approx((102, 596, 0))


@pytest.mark.parametrize(("left", "end"), [(102, (96, 540)), (101.9, (100, 590))])
def test_a_head_is_moved_round_a_corner_by_up_to_corner_correction(left, end):
    play = Play(
        box("solid", left, 0, 99, 566), body={"width": 12, "height": 24, "corner_correction": 4}
    )
    highest = min([play.go(press=["jump"]), *(play.go() for _ in range(30))], key=lambda at: at.y)
    assert highest[:2] == approx(end)


@pytest.mark.parametrize(("gap", "y"), [(12, 600), (11.9, 500)])
def test_a_body_falls_into_a_gap_of_exactly_its_width(gap, y):
    sides = box("solid", 0, 500, 94, 9), box("solid", 94 + gap, 500, 99, 9)
    assert Play(*sides, at=(100, 490)).go(60).y == y
