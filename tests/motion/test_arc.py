from itertools import pairwise

import pytest
from pytest import approx

from reach.draw.arcs import arc_points
from reach.motion.figures import flight, heights, measure, widest_gap
from reach.motion.physics import derive_physics
from reach.moves.arc import integrate
from reach.report.arc import arc_json, arc_text
from tests.kit import SNAPPY, gap, reaches_goal, settings

BIG = {"height": 256, "time_to_apex": 0.4}


def physics(jump, speed=640, **keys):
    return derive_physics(settings(jump=jump, run={"speed": speed}, **keys))


def landing_past_apex(flown):
    """Where the flight crosses its take-off height, solved within the tick in which it does."""
    arc, height, vy, ticks = flown.jump, 0.0, -flown.jump.speed, 0
    while True:
        dy, after = integrate(
            flown.integrator, flown.dt, vy, *arc.gravities(False), arc.max_fall_speed
        )
        if ticks and height - dy <= 1e-6:
            part = ((vy**2 + 2 * arc.fall_gravity * height) ** 0.5 - vy) / arc.fall_gravity
            return (ticks * flown.dt + part - arc.rise_time) * flown.air.speed
        height, vy, ticks = height - dy, after, ticks + 1


@pytest.mark.parametrize(
    "jump",
    [
        BIG,
        {"height": 256, "distance_to_apex": 256},
        {"speed": 1280, "gravity": 3200},
        {"height": 256, "gravity": 3200},
        {"speed": 1280, "time_to_apex": 0.4},
    ],
)
def test_every_way_to_state_an_arc_gives_the_same_numbers(jump):
    arc = physics(jump).jump
    assert (arc.speed, arc.rise_gravity, arc.fall_gravity) == approx((1280, 3200, 3200))


@pytest.mark.parametrize(
    "fall",
    [
        {"time_to_fall": 0.2},
        {"distance_to_fall": 128},
        {"fall_gravity": 12800},
        {"fall_multiplier": 4},
    ],
)
def test_a_fall_at_four_times_gravity_lands_on_tick_36_and_128_px_past_the_apex(fall):
    flown = physics(BIG | fall)
    assert measure(flown).air_ticks == 36
    assert landing_past_apex(flown) == approx(128, abs=0.01)


@pytest.mark.parametrize(("rate", "within"), [(30, 0.445), (60, 0.112), (144, 0.02)])
def test_the_exact_apex_is_within_an_eighth_of_a_ticks_fall(rate, within):
    assert measure(physics(BIG, tick_rate=rate)).apex == approx(256, abs=within)


@pytest.mark.parametrize(
    ("integrator", "apexes"),
    [("semi-implicit", (234.667, 245.333, 251.574)), ("godot", (277.333, 266.667, 260.463))],
)
def test_euler_integrators_miss_the_apex_by_half_a_tick_of_take_off_speed(integrator, apexes):
    flown = [measure(physics(BIG, integrator=integrator, tick_rate=r)).apex for r in (30, 60, 144)]
    assert flown == approx(apexes, abs=0.001)


@pytest.mark.parametrize(("integrator", "long"), [("exact", 0), ("verlet", 1.33)])
def test_only_a_split_apex_tick_lands_on_time_at_144_hz(integrator, long):
    flown = physics(BIG | {"fall_multiplier": 4}, integrator=integrator, tick_rate=144)
    assert landing_past_apex(flown) == approx(128 + long, abs=0.01)


def test_min_height_runs_from_a_tap_to_a_full_hold():
    flown = physics(BIG | {"min_height": 64})
    peaks = [max(flight(flown, release_tick=tick)) for tick in range(25)]
    assert peaks[:2] == approx([64, 79.64], abs=0.01)
    assert peaks[-1] == approx(256)
    assert all(lower < higher for lower, higher in pairwise(peaks))
    assert measure(flown).release_gravity == approx(12800)


@pytest.mark.parametrize(("after", "ticks"), [("fall", 15), ("rise", 18), ("release", 12)])
def test_after_release_chooses_the_gravity_past_a_taps_apex(after, ticks):
    jump = BIG | {"min_height": 64, "fall_multiplier": 2, "after_release": after}
    assert len(flight(physics(jump), release_tick=0)) - 1 == ticks


@pytest.mark.parametrize("release", [{"release_cut": 0.5}, {"release_speed": 640}])
def test_half_the_speed_on_release_leaves_a_quarter_of_the_height(release):
    assert measure(physics(BIG | release)).min_apex == approx(64)


def test_the_exact_integrator_splits_the_tick_that_reaches_terminal_speed():
    falling = heights(physics(BIG | {"max_fall_speed": 500}))
    after_a_second = [next(falling) for _ in range(60)][-1]
    assert after_a_second == approx(256 - 500**2 / 6400 - 500 * (0.6 - 500 / 3200))


@pytest.mark.parametrize(
    ("integrator", "apex", "ticks"), [("exact", 95.98, 39), ("godot", 100.24, 40)]
)
def test_the_bundled_jump(integrator, apex, ticks):
    figures = measure(physics(SNAPPY, speed=180, integrator=integrator))
    derived = figures.jump_speed, figures.rise_gravity, figures.fall_gravity, figures.apex
    assert derived == approx((505.26, 1329.64, 2840.24, apex), abs=0.005)
    assert figures.air_ticks == ticks


@pytest.mark.parametrize(("seconds", "ticks"), [(0.1, 6), (0.025, 2), (0.024, 1)])
def test_coyote_ticks_round_halves_up(seconds, ticks):
    assert physics(BIG | {"coyote_time": seconds}).coyote_ticks == ticks


@pytest.mark.parametrize("rise", [-64, 0, 48])
@pytest.mark.parametrize("coyote", [0, 0.1])
def test_the_gap_table_agrees_with_the_sweep(rise, coyote):
    jump = SNAPPY | {"coyote_time": coyote}
    widest = widest_gap(physics(jump, speed=180), 12, rise)
    assert reaches_goal(gap(widest - 0.01, rise), jump=jump)
    assert not reaches_goal(gap(widest + 0.01, rise), jump=jump)


@pytest.mark.parametrize(
    ("run", "speed"),
    [
        ({"drag": 8}, 157.531),
        ({"acceleration": 900, "drag": 8}, 105.167),
        ({"acceleration": 900, "air_speed": 300}, 300),
    ],
)
def test_a_jump_is_measured_at_the_speed_that_a_run_up_comes_to(run, speed):
    flown = derive_physics(settings(jump=BIG, run={"speed": 180} | run))
    assert measure(flown).distance == approx(48 * speed / 60, abs=0.01)
    assert widest_gap(flown, 0, 0) == approx(49 * speed / 60, abs=0.01)
    assert arc_points(flown)[-1] == approx((48 * speed / 60, 0), abs=0.01)


def test_a_run_bonus_adds_distance_and_higher_ledges():
    flown = physics({"speed": 360, "gravity": 1080, "run_bonus": 0.5}, speed=180)
    arc = arc_json(flown, 12, (16, 16))
    assert (arc["apex"], arc["distance"], arc["gaps"][0]["rise"]) == (60, 150, 80)
    assert "Height, running    just under 94 px" in arc_text(flown, 12, (16, 16))


@pytest.mark.parametrize(("keys", "highest"), [({}, 80), ({"engine": "godot-4"}, 48)])
def test_the_gap_table_counts_no_step_under_an_engine(keys, highest):
    body = {"width": 12, "height": 24, "step_height": 20}
    flown = physics({"speed": 360, "gravity": 1080}, body=body, **keys)
    assert arc_json(flown, 12, (16, 16))["gaps"][0]["rise"] == highest
