import random
from itertools import pairwise

import pytest

from reach.fit.curves import FoundCurves, PlayerCurves
from reach.fit.flights import FALLS, Jumped
from reach.fit.notes import notes_on
from reach.motion.figures import measure
from tests import kit
from tests.fit.accuracy import KINDS, fitted, misses
from tests.fit.play import BARE, FLOOR, cluttered, flat, play, script

RUN = {
    "speed": 180,
    "air_speed": 150,
    "acceleration": 900,
    "deceleration": 1400,
    "turn_acceleration": 2000,
    "air_acceleration": 500,
    "air_deceleration": 800,
}
JUMP = {"speed": 520, "gravity": 1300, "fall_gravity": 2600}
FULL = [(0.4, 0, False), (0.8, 1, False), (0.9, 1, True), (0.3, 1, False)]


def tapped(*holds):
    return [step for hold in holds for step in ((hold, 1, True), (0.9, 1, False))]


def dotted(**tables):
    return {
        f"{name}.{key}": value for name, table in tables.items() for key, value in table.items()
    }


def says(fit, words):
    return any(words in note for note in notes_on(fit))


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_a_random_players_apex_and_distance_come_within_the_goal(seed, kind):
    missed = misses(seed, kind)
    assert max(missed.apex, missed.distance) < (1.5 if "whole" in kind else 0.5)
    assert not missed.is_false_drift


def test_every_setting_comes_out_as_it_was_written():
    jump = JUMP | {"release_cut": 0.4, "max_fall_speed": 560}
    settings = kit.settings(run=RUN, jump=jump, tick_rate=50, integrator="godot")
    steps = [*script(1), (0.8, 1, False), (0.9, -1, False), (0.3, -1, True), (0.8, 0, True)]
    fit = fitted(play(settings, steps, cluttered(1, 100)))
    assert fit.settings == {"tick_rate": 50, "integrator": "godot"} | dotted(run=RUN, jump=jump)
    assert fit.error < 0.05
    assert notes_on(fit) == []


@pytest.mark.parametrize(
    ("integrator", "release"),
    [
        ("exact", {"release_cut": 0}),
        ("verlet", {"release_speed": 150}),
        ("semi-implicit", {"min_height": 30}),
        ("exact", {"min_height": 30, "after_release": "release"}),
    ],
)
def test_the_kind_and_size_of_the_release_are_found(integrator, release):
    settings = kit.settings(jump=JUMP | release | {"speed": 510}, integrator=integrator)
    fit = fitted(play(settings, FULL + tapped(0.03, 0.1, 0.2)))
    expected = dotted(run={"speed": 180}, jump=JUMP | release | {"speed": 510})
    assert fit.settings == {"tick_rate": 60, "integrator": integrator} | expected


def test_springs_dashes_and_air_jumps_are_not_taken_for_the_jump():
    settings = kit.settings(
        jump=JUMP,
        air_jump=[{"speed": 300, "gravity": 1300}],
        dash={"speed": 480, "time": 0.2},
    )
    rng = random.Random(2)
    buttons = ([name for name in ("jump", "dash") if rng.random() < 0.5] for _ in range(40))
    steps = [(rng.uniform(0.05, 0.6), rng.choice([-1, 0, 1, 1]), held) for held in buttons]
    springs = [
        kit.box("spring", x, FLOOR - 0.01, 40, 4, speed=800) for x in range(19_100, 22_000, 500)
    ]
    fit = fitted(play(settings, steps + FULL * 4, flat(*springs)), columns=BARE)
    jump = {key: value for key, value in fit.settings.items() if key.startswith("jump")}
    assert (jump, fit.settings["run.speed"]) == (dotted(jump=JUMP), 180)
    assert says(fit, "left out")


def test_a_ceiling_is_not_taken_for_a_release():
    roof = kit.box("solid", 20_330, FLOOR - 100, 900, 20)
    fit = fitted(play(kit.settings(jump=JUMP), FULL * 3, flat(roof)), columns=BARE)
    assert fit.settings.keys() == {"tick_rate", "integrator", "run.speed", *dotted(jump=JUMP)}
    assert says(fit, "taken for a ceiling")


def test_a_jump_that_lands_exactly_on_a_tick_keeps_its_distance():
    settings = kit.settings(jump={"height": 100, "time_to_apex": 0.3})
    assert measure(fitted(play(settings, FULL)).physics).distance == pytest.approx(108)


def test_what_is_not_shown_is_said_and_not_set():
    fit = fitted(play(kit.settings(), [(0.3, 0, False), (1, 0, True)]))
    assert fit.settings.keys() == {"tick_rate", "integrator", *dotted(jump=JUMP)}
    for words in ("no short jump: tap the button once", "no run, so run.speed", "no terminal"):
        assert says(fit, words)


def test_one_short_jump_does_not_tell_the_kind_of_release():
    assert says(fitted(play(kit.settings(), FULL + tapped(0.1))), "kind of release does not show")


def test_taps_alone_do_not_tell_the_height():
    assert says(fitted(play(kit.settings(), FULL[:1] + tapped(0.05, 0.1))), "no full jump")


def test_a_tap_that_does_nothing_shows_a_fixed_jump_but_one_gravity_no_integrator():
    fit = fitted(play(kit.settings(jump={"speed": 500, "gravity": 1400}), FULL + tapped(0.05)))
    assert not says(fit, "no short jump")
    assert says(fit, "the integrator does not show")


@pytest.mark.parametrize("integrator", ["exact", "verlet", "semi-implicit", "godot"])
@pytest.mark.parametrize("release", [{}, {"release_cut": 0.3}, {"min_height": 20}])
def test_the_quick_curves_are_those_of_the_moves(integrator, release):
    jump = JUMP | release | {"max_fall_speed": 600}
    quick = FoundCurves({"integrator": integrator} | dotted(jump=jump))
    for name in (*FALLS, *map(Jumped, (None, 0, 1, 7, 30))):
        assert quick(name, 60)[:60].tolist() == PlayerCurves(quick.physics)(name, 60)[:60].tolist()


@pytest.mark.parametrize(
    ("column", "factor"), [("jump", 0), ("on_floor", 0), ("move", 0), ("move", -1)]
)
def test_a_column_that_the_positions_belie_is_named_and_passed_over(column, factor):
    run, jump = {"speed": 180, "acceleration": 900}, JUMP | {"release_cut": 0.5}
    rows = play(kit.settings(run=run, jump=jump), FULL + tapped(0.05, 0.2))
    fit = fitted([row | {column: row[column] * factor} for row in rows])
    assert says(fit, f"{column} {'does not point' if column == 'move' else 'never changes'}")
    for key, value in dotted(run=run, jump=jump).items():
        assert fit.settings[key] == pytest.approx(value, rel=0.02)


def test_a_jump_column_that_only_marks_presses_is_remarked_on():
    rows = play(kit.settings(), FULL + tapped(0.05, 0.2))
    pressed = [now | {"jump": int(now["jump"] > last["jump"])} for last, now in pairwise(rows)]
    assert says(fitted(pressed), "not whether it was just pressed")
    assert not says(fitted(play(kit.settings(), tapped(0.05, 0.1))), "just pressed")
