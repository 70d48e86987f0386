"""What parts of a level do to the player."""

import pytest
from pytest import approx

from reach.errors import InputError
from reach.simulator.player import Input
from reach.space.faces import FIXED, NONE
from tests.kit import area, box
from tests.simulator.kit import EVEN, IN_THE_AIR, SLUGGISH, Play

DASH = {"speed": 600, "time": 0.1, "directions": 4}


def test_a_conveyor_carries_only_whoever_stands_on_it():
    play = Play(area("solid", 0, 500, 900, 9, conveyor=60), at=(100, 500))
    assert play.go(30).x == approx(130)
    assert play.go(30, press=["jump"]).x == approx(130)


def test_ice_is_slid_on():
    play = Play(area("solid", 0, 500, 900, 9, set={"run": {"deceleration": 180}}), at=(100, 500))
    start = play.go(5, 1).x
    assert play.go(90).x - start == approx(88.5)


def test_two_conveyors_under_one_body_give_their_mean():
    belts = area("solid", 0, 500, 100, 9, conveyor=60), area("solid", 100, 500, 99, 9, conveyor=180)
    assert Play(*belts, at=(100, 500)).go().x == approx(102)


def test_ice_holds_only_while_it_is_stood_on():
    play = Play(area("solid", 0, 500, 900, 9, set={"jump": {"gravity": 108}}), at=(100, 500))
    assert [play.go(press=["jump"]).motion.vy, play.go().motion.vy] == approx([-358.2, -340.2])


def test_winds_add_up_while_the_centre_of_the_body_is_in_them():
    winds = (area("region", 0, 580, 160, 20, push=[x, 0]) for x in (60, 120))
    play = Play(*winds)
    assert play.go(10).x == approx(130)
    assert play.go(60).x == approx(163)


def test_an_updraft_lifts_a_player_off_the_floor():
    player = Play(area("region", 0, 0, 900, 600, push=[0, -600])).go(10)
    assert (player.y, player.floor) == (approx(515), NONE)


def test_a_region_brings_its_settings():
    play = Play(area("region", 0, 0, 110, 600, set={"run": {"speed": 60}}))
    assert [play.go(10, 1).x, play.go(3, 1).x] == approx([110, 117])


def test_a_region_may_take_an_air_jump_away_in_the_middle_of_it():
    play = Play(area("region", 0, 0, 900, 80, set={"air_jump": []}), at=IN_THE_AIR, air_jump=[EVEN])
    assert play.go(20, press=["jump"]).y == approx(40)


@pytest.mark.parametrize("speeds", [(720,), (720, 360), (360, 720)])
def test_the_strongest_spring_launches_and_cannot_be_released(speeds):
    springs = (box("spring", 90, 590, 20, 10, speed=speed) for speed in speeds)
    play = Play(*springs, at=(100, 590), jump=EVEN | {"release_cut": 0.5})
    assert play.words(40) == ["bounce"]
    assert play.player.y == approx(350)


@pytest.mark.parametrize(("drop", "y"), [(True, 600), (False, 500)])
def test_down_drops_through_a_one_way_that_allows_it(drop, y):
    play = Play(box("one-way", 0, 500, 900, 4, drop=drop), at=(100, 500))
    assert play.go(10).y == 500
    assert play.go(60, press=["down"]).y == y


def test_a_refill_is_named_only_when_it_gives_something_back():
    play = Play(box("refill", 0, 0, 900, 600), at=IN_THE_AIR, air_jump=[EVEN])
    assert play.words(5, press=["jump"]) == ["air jump", "take the refill"]


def gets_through(by, way, keys):
    """A row of blocks to one side of the player, over them, or under them."""
    place = {"aside": (110, 0, 16, 600), "up": (0, 566, 900, 8), "down": (0, 500, 900, 16)}[way]
    play = Play(
        area("breakable", *place, by=by), at=(100, 500 if way == "down" else 600), dash=DASH
    )
    states = [play.go(1, way == "aside", keys), *(play.go(1, way == "aside") for _ in range(40))]
    is_past = {"aside": lambda at: at.x > 132, "up": lambda at: at.y < 566}
    return any(map(is_past.get(way, lambda at: at.y > 540), states))


@pytest.mark.parametrize(
    ("by", "way", "keys"),
    [
        ("attack", "aside", ["attack"]),
        ("attack", "up", ["jump", "attack"]),
        ("attack", "down", ["attack", "down"]),
        ("head", "up", ["jump", "up"]),
        ("stomp", "down", ["down"]),
        ("dash", "aside", ["dash"]),
        ("dash", "up", ["up", "dash"]),
        ("dash", "down", ["down", "dash"]),
    ],
)
def test_a_block_gives_way_to_its_own_keys(by, way, keys):
    assert gets_through(by, way, keys)
    assert not gets_through(by, way, keys[:-1])


@pytest.mark.parametrize(
    ("by", "way", "keys"),
    [
        ("head", "aside", ["jump", "up", "attack"]),
        ("head", "down", ["up", "down", "attack"]),
        ("stomp", "aside", ["down", "attack"]),
        ("stomp", "up", ["jump", "down", "up"]),
        ("dash", "up", ["jump", "up", "attack"]),
    ],
)
def test_and_to_no_others(by, way, keys):
    assert not gets_through(by, way, keys)


def test_a_head_break_begins_on_the_way_up_and_a_stomp_on_the_way_down():
    falling = Play(area("breakable", 0, 60, 900, 16, by="head"), at=IN_THE_AIR)
    assert falling.words(3, press=["up"]) == []
    rising = Play(area("breakable", 0, 500, 900, 16, by="stomp"), at=(100, 500))
    assert rising.words(3, press=["jump", "down"]) == ["jump"]


@pytest.mark.parametrize(("height", "y"), [(16, 560), (48, 600)])
def test_a_head_break_lands_on_top_of_the_blocks_or_falls_back(height, y):
    rows = (area("breakable", 0, top, 900, 16, by="head") for top in range(576 - height, 576, 16))
    play = Play(*rows)
    assert play.go(60, press=["jump", "up"]).y == y


def test_an_upward_dash_that_ends_among_blocks_rises_no_further():
    dash = DASH | {"end_speed": 300}
    play = Play(area("breakable", 0, 0, 900, 570, by="dash"), dash=dash)
    assert play.go(6, 0, ["dash", "up"]).y == approx(540)
    assert play.go().y > 540


def test_a_stomp_goes_straight_down_and_is_named_once():
    play = Play(area("breakable", 0, 400, 900, 100, by="stomp"), at=(100, 400))
    assert play.words(25, 1, ["down"]) == ["break through (stomp)"]
    assert play.player[:2] == approx((100, 493.75))


def test_a_dash_that_ends_among_blocks_falls_straight_from_there():
    play = Play(area("breakable", 110, 0, 200, 400, by="dash"), at=IN_THE_AIR, dash=DASH)
    assert play.go(30, 1, ["dash"]).x == approx(160)
    assert play.player.y > 100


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


def test_a_once_mover_does_not_begin_again_when_it_is_landed_on_anew():
    play = Play(area("mover", 0, 590, 400, 8, ((0, 0), (120, 0)), once=True))
    first = play.go(60, press=["jump"]).started
    assert first == play.go(60, press=["jump"]).started != ()


@pytest.mark.parametrize(("station", "y"), [(FIXED, 600), (0, 300)])
def test_a_mover_with_no_timing_is_only_where_the_player_waits_for_it(station, y):
    play = Play(area("mover", 80, 300, 40, 8, ((0, 0), (0, 120))), at=IN_THE_AIR)
    player = play.player
    for _ in range(90):
        player = play.simulator.tick(player, Input(station=station))
    assert player.y == y


def test_a_link_sets_the_player_down_at_rest():
    links = (box("link", 90, 580, 40, 20, to=to) for to in ((500, 600), (700, 300)))
    play = Play(*links, run=SLUGGISH)
    start = play.go(10, 1)
    assert (play.go(press=["use"])[:2], play.player.vx) == ((500, 600), 0)
    assert play.go(press=["use"]).x == 500
    second = play.simulator.tick(start, Input(press=frozenset({"use"}), link=3))
    assert (second.x, second.y, second.floor) == (700, 300, NONE)


def test_a_hazard_comes_before_a_goal_and_a_pickup_in_the_same_place():
    things = [box(role, 108, 580, 20, 20) for role in ("goal", "pickup")]
    won, lost = (Play(*things, *more).go(1, 1) for more in ([], [box("hazard", 108, 590, 9, 9)]))
    assert (won.dead, won.finished, len(won.touching)) == (False, True, 2)
    assert (lost.dead, lost.finished, lost.touching) == (True, False, ())


def test_a_held_wall_jump_is_no_dash():
    things = box("solid", 80, 300, 14, 300), area("breakable", 144, 300, 16, 300, by="dash")
    wall_jump = {"speed": 300, "push": 300, "lock_time": 0.13}
    play = Play(*things, at=(100, 500), wall_jump=wall_jump, jump=EVEN | {"hold_time": 0.2})
    assert play.words(40, 1, ["jump"]) == ["wall jump"]


@pytest.mark.parametrize(
    ("place", "tables"),
    [
        (area("region", 90, 400, 20, 100, set={"dash": DASH}), {}),
        (area("solid", 50, 500, 60, 9, set={"dash": DASH}), {}),
        (area("region", 120, 0, 700, 600, set={"dash": None}), {"dash": DASH}),
    ],
)
def test_a_dash_runs_to_its_end_where_none_could_begin(place, tables):
    play = Play(place, at=(100, 500), **tables)
    assert play.go(6, 1, ["dash"])[:2] == approx((160, 500))
    assert play.go(60)[:2] == approx((160, 600))


def test_a_wall_jumps_lock_runs_out_where_there_is_no_wall_jump():
    things = box("solid", 80, 0, 14, 600), area("region", 107, 0, 99, 600, set={"wall_jump": None})
    play = Play(*things, at=IN_THE_AIR, wall_jump={"speed": 300, "push": 300, "lock_time": 0.1})
    player = play.go(8, press=["jump"])
    assert (player.x, player.motion.mode) == (approx(130), None)


def test_a_climber_lets_go_where_there_is_no_climbing():
    things = box("ladder", 90, 0, 20, 600), area("region", 0, 0, 900, 500, set={"climb": None})
    play = Play(*things, at=(100, 520), climb={"speed": 60})
    assert play.go(8, press=["up"]).y == approx(512)
    assert play.go().motion.mode is None


@pytest.mark.parametrize("role", ["region", "solid"])
@pytest.mark.parametrize(("usual", "here", "ticks"), [(0, 0.1, 6), (0.2, 0.05, 3), (0.2, 0, 0)])
def test_coyote_time_is_that_of_the_place_where_the_floor_was_left(role, usual, here, ticks):
    top = 200 if role == "region" else 300
    place = area(
        role, 0, top, 200 if role == "region" else 95, 100, set={"jump": {"coyote_time": here}}
    )

    def jumps(late):
        play = Play(
            box("solid", 0, 300, 95, 9), place, at=(100, 300), jump=EVEN | {"coyote_time": usual}
        )
        assert play.simulator.physics.coyote_ticks == max(usual, here) * 60
        play.go(1, 1)
        play.go(late - 1)
        return play.go(press=["jump"]).did == "jump"

    assert sum(map(jumps, range(1, 9))) == ticks


def test_overlapping_sets_that_contradict_each_other_are_named():
    jumps = {"height": 20}, {"min_height": 30}
    play = Play(*(area("region", 0, 0, 900, 600, set={"jump": jump}) for jump in jumps))
    with pytest.raises(InputError, match=r"20.* and .*30.* overlap.*jump\.min_height"):
        play.go()


@pytest.mark.parametrize(
    ("start", "push", "y"), [(100, 300, 130), (100, -300, 70), (590, 300, 600)]
)
def test_a_push_lifts_or_lowers_a_level_dash(start, push, y):
    play = Play(area("region", 0, 0, 900, 600, push=[0, push]), at=(100, start), dash=DASH)
    assert play.go(6, 1, ["dash"])[:2] == approx((160, y))


@pytest.mark.parametrize(
    ("layer", "height"),
    [
        ({"jump": {"height": 30}}, 30),
        ({"jump": {"height": 120}}, 120),
        ({"run": {"speed": 90}}, 60),
    ],
)
def test_a_jump_from_a_floor_with_a_set_is_as_high_as_it_says(layer, height):
    floor = area("solid", 0, 500, 900, 9, set=layer)
    play = Play(floor, at=(100, 500), jump={"height": 60, "distance_to_apex": 60})
    assert min(play.go(press=["jump"]).y for _ in range(30)) == approx(500 - height, abs=0.04)
