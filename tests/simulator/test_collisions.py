"""How walls, floors, ceilings and slopes stop the body, to the right and to the left."""

from dataclasses import replace

import pytest
import shapely
from pytest import approx

from reach.space.faces import NONE
from tests.kit import box
from tests.simulator.kit import IN_THE_AIR, SLUGGISH, Play, polygon

RAMP = polygon((106, 600), (206, 500), (206, 600))


class Mirrored(Play):
    """It is played from right to left, and reported as if it were not."""

    def __init__(self, *things, at=(100, 600), **tables):
        flipped = (
            replace(
                each, shapes=(shapely.transform(each.shapes[0], lambda p: p * (-1, 1) + (900, 0)),)
            )
            for each in things
        )
        super().__init__(*flipped, at=(900 - at[0], at[1]), **tables)

    def go(self, ticks=1, move=0, press=(), release=()):
        player = super().go(ticks, -move, press, release)
        return player._replace(x=900 - player.x, vx=-player.vx)


@pytest.fixture(params=[Play, Mirrored])
def play_in(request):
    return request.param


def test_a_wall_stops_the_body_and_its_speed(play_in):
    player = play_in(box("solid", 120, 0, 9, 600), run=SLUGGISH).go(90, 1)
    assert (player.x, player.vx) == (114, 0)


def test_a_ceiling_ends_the_rise(play_in):
    play = play_in(box("solid", 0, 560, 900, 6))
    assert (play.go(2, press=["jump"]).y, play.player.motion.vy) == (590, 0)


@pytest.mark.parametrize("past", [-2e-6, -5e-7, 0, 5e-7, 2e-6])
def test_a_stride_that_ends_at_the_foot_of_a_slope_stays_on_the_floor(play_in, past):
    ramp = polygon((109, 600), (125, 584), (125, 600))
    player = play_in(ramp, at=(100 + past, 600), run={"speed": 180}).go(1, 1)
    assert (player.x, player.y) == approx((103, 600))
    assert player.floor != NONE


def test_a_step_a_hair_past_the_bottom_of_a_valley_does_not_lead_into_its_side(play_in):
    valley = (
        polygon((80, 400), (100, 440), (100, 500), (80, 500)),
        polygon((100, 440), (110, 340), (130, 500), (100, 500)),
    )
    body = {"width": 2, "height": 2, "max_slope": 65}
    bottom = play_in(*valley, at=(98, 400), body=body).go(60)
    bottom = play_in(*valley, at=(bottom.x, bottom.y), body=body).go(30, 1)
    play = play_in(*valley, at=(bottom.x - 3 + 9e-7, bottom.y - 6 + 18e-7), body=body)
    play.go(1, 1)
    assert play.go(1, 1, press=["jump"]).x == approx(bottom.x, abs=1e-3)


def test_a_fast_body_passes_no_thin_wall_or_floor(play_in):
    wall = box("solid", 130, 0, 0.5, 600), box("solid", 160, 0, 0.5, 600)
    assert play_in(*wall, run={"speed": 6000}).go(1, 1).x == 124
    floors = box("one-way", 0, 110, 900, 0.5), box("solid", 0, 140, 900, 0.5)
    assert play_in(*floors, at=IN_THE_AIR, jump={"speed": 360, "gravity": 1e6}).go().y == 110


def test_a_one_way_is_jumped_through_and_landed_on(play_in):
    play = play_in(box("one-way", 0, 560, 900, 4))
    assert play.go(20, press=["jump"]).y == approx(540)
    assert play.go(20).y == 560


@pytest.mark.parametrize(("max_slope", "end"), [(45, (130, 570)), (44, (100, 600))])
def test_a_slope_is_walked_up_to_max_slope(play_in, max_slope, end):
    body = {"width": 12, "height": 24, "max_slope": max_slope}
    assert play_in(RAMP, body=body).go(10, 1)[:2] == approx(end)


def test_a_walk_down_a_slope_keeps_to_it(play_in):
    player = play_in(RAMP, at=(160, 540)).go(10, -1)
    assert (player.x, player.y, player.floor != NONE) == (approx(130), approx(570), True)


def test_a_steep_face_turns_a_fall_aside(play_in):
    play = play_in(polygon((106, 600), (156, 500), (156, 600)), at=(140, 500))
    assert play.go(60)[:2] == approx((100, 600))


def test_a_steep_ceiling_turns_a_jump_aside(play_in):
    play = play_in(polygon((106, 576), (56, 476), (106, 476)), at=(99, 600))
    assert play.go(20, press=["jump"])[:2] == approx((70, 540))


@pytest.mark.parametrize(
    ("height", "room", "end"),
    [(6, 30, (109, 594)), (6.1, 30, (100, 600)), (4, 24, (109, 596)), (4, 23.9, (100, 600))],
)
def test_a_low_wall_is_stepped_onto_if_the_body_fits_there(play_in, height, room, end):
    things = box("solid", 106, 600 - height, 99, 9), box("solid", 106, 0, 99, 600 - height - room)
    body = {"width": 12, "height": 24, "step_height": 6}
    assert play_in(*things, body=body).go(3, 1)[:2] == approx(end)


def test_a_step_under_a_long_low_ceiling_and_up_to_a_wall(play_in):
    things = (
        box("solid", 106, 596, 99, 9),
        box("solid", 0, 0, 200, 571),
        box("solid", 108, 0, 9, 600),
    )
    body = {"width": 12, "height": 24, "step_height": 6}
    player = play_in(*things, body=body, run={"speed": 180, "deceleration": 60}).go(1, 1)
    assert (player.x, player.y, player.vx) == approx((102, 596, 0))


@pytest.mark.parametrize(("left", "end"), [(102, (96, 540)), (101.9, (100, 590))])
def test_a_head_is_moved_round_a_corner_by_up_to_corner_correction(play_in, left, end):
    play = play_in(
        box("solid", left, 0, 99, 566), body={"width": 12, "height": 24, "corner_correction": 4}
    )
    highest = min([play.go(press=["jump"]), *(play.go() for _ in range(30))], key=lambda at: at.y)
    assert highest[:2] == approx(end)


@pytest.mark.parametrize(("gap", "y"), [(12, 600), (11.9, 500)])
def test_a_body_falls_into_a_gap_of_exactly_its_width(play_in, gap, y):
    sides = box("solid", 0, 500, 94, 9), box("solid", 94 + gap, 500, 99, 9)
    assert play_in(*sides, at=(100, 490)).go(60).y == y


def test_a_wall_behind_the_body_or_past_its_stride_does_not_stop_it(play_in):
    walls = box("solid", 85, 0, 9, 600), box("solid", 109.5, 0, 9, 600)
    assert play_in(*walls).go(1, 1).x == approx(103)


def test_a_stride_that_ends_just_at_a_wall_keeps_its_speed(play_in):
    play = play_in(box("solid", 109, 0, 9, 600), run={"speed": 180, "deceleration": 60})
    assert [play.go(1, 1).vx, play.go(1, 1).vx] == [180, 0]


def test_a_walk_goes_over_the_top_of_a_ramp_and_off_its_end(play_in):
    play = play_in(RAMP)
    assert play.go(37, 1)[:2] == approx((211, 500))
    assert play.go(1, 1).floor == NONE


def test_no_step_leads_onto_a_steep_face(play_in):
    body = {"width": 12, "height": 24, "step_height": 8}
    assert play_in(polygon((106, 600), (156, 500), (156, 600)), body=body).go(5, 1)[:2] == (
        100,
        600,
    )


def test_a_slide_leaves_a_steep_face_at_its_foot(play_in):
    play = play_in(polygon((106, 300), (156, 200), (156, 300)), at=(140, 200))
    assert play.go(90)[:2] == approx((100, 600))
