from functools import cache

import pytest
from msgspec.structs import replace

from reach.fit.drift import check_config
from reach.motion.physics import derive_physics
from reach.moves.tick import Move
from tests import kit
from tests.fit.accuracy import KINDS, fitted
from tests.fit.play import cluttered, flat, play, script

RUN = {"speed": 180, "acceleration": 900, "deceleration": 1400}
JUMP = {"speed": 520, "gravity": 1300, "fall_gravity": 2600, "release_cut": 0.5}
GAME = {"run": RUN, "jump": JUMP}
CLEAN, WHOLE = "clean, all columns", "whole pixels, positions only"


@cache
def recorded(kind):
    return fitted(play(kit.settings(**GAME), script(1), cluttered(1, 100)), **KINDS[kind])


def drift(fit, tolerance=None, **tables):
    physics = derive_physics(kit.settings(**GAME | tables))
    return {line.partition(":")[0] for line in check_config(fit, physics, tolerance).drift}


@pytest.mark.parametrize("kind", [CLEAN, WHOLE])
@pytest.mark.parametrize(
    "tables",
    [
        {},
        {"jump": {"height": 104, "time_to_apex": 0.4, "fall_multiplier": 2, "release_cut": 0.5}},
        {"air_jump": [{"speed": 300, "gravity": 1300}], "dash": {"speed": 480, "time": 0.2}},
        {"wall_jump": {"speed": 400, "push": 200}, "climb": {"speed": 60}},
    ],
)
def test_the_games_own_config_holds_however_it_is_spelt(kind, tables):
    assert drift(recorded(kind), **tables) == set()


@pytest.mark.parametrize("kind", [CLEAN, WHOLE])
@pytest.mark.parametrize(
    ("tables", "blamed"),
    [
        ({"jump": JUMP | {"speed": 530}}, "[jump]"),
        ({"jump": JUMP | {"speed": 510}}, "[jump]"),
        ({"jump": JUMP | {"gravity": 1250}}, "[jump]"),
        ({"jump": JUMP | {"fall_gravity": 2300}}, "[jump]"),
        ({"jump": JUMP | {"release_cut": 0.3}}, "[jump]"),
        ({"jump": JUMP | {"release_cut": None}}, "[jump]"),
        ({"jump": JUMP | {"max_fall_speed": 550}}, "[jump]"),
        ({"integrator": "godot"}, "[jump]"),
        ({"run": RUN | {"speed": 186}}, "run.speed"),
        ({"run": RUN | {"air_speed": 170}}, "run.air_speed"),
        ({"run": RUN | {"acceleration": 500}}, "run.acceleration"),
        ({"run": RUN | {"deceleration": 600}}, "run.deceleration"),
        ({"tick_rate": 50}, "tick_rate"),
    ],
)
def test_a_changed_number_is_drift(kind, tables, blamed):
    assert blamed in drift(recorded(kind), **tables)


@pytest.mark.parametrize("kind", [CLEAN, WHOLE])
def test_a_jump_that_grows_with_speed_is_flown_at_the_recorded_speed(kind):
    def jump(bonus):
        return JUMP | {"run_bonus": bonus}

    steps = [(0.4, 0, False), (1, 0, True)]
    for run_up in (0.05, 0.1, 0.4, 0.6):  # two at full speed, as drift takes two jumps
        steps += [(0.6, 0, False), (run_up, 1, False), (1, 1, True)]
    fit = fitted(play(kit.settings(run=RUN, jump=jump(0.3)), steps), **KINDS[kind])
    drifts = {bonus: drift(fit, jump=jump(bonus)) for bonus in (0, 0.25, 0.3, 0.4)}
    assert drifts == {0: {"[jump]"}, 0.25: {"[jump]"}, 0.3: set(), 0.4: {"[jump]"}}


def test_a_wider_tolerance_forgives_more():
    assert drift(recorded(CLEAN), 10, jump=JUMP | {"speed": 530}) == set()


class Hover(Move, frozen=True):
    """A move that no fit knows: a held jump falls at this speed at most."""

    speed: float

    def act(self, tick):
        if tick.held("jump") and tick.falls_faster_than(self.speed):
            tick.fall_cap = self.speed


def test_a_config_is_flown_by_its_own_moves():
    def hovering(speed):
        plain = derive_physics(kit.settings(**GAME))
        return replace(plain, moves=(*plain.moves, Hover(speed)))

    steps = [(0.4, 0, False), *[(1.2, 1, True), (0.3, 1, False), (0.2, 1, True), (1, 1, False)] * 2]
    fit = fitted(play(kit.settings(**GAME), steps, physics=hovering(200)))
    assert check_config(fit, hovering(200)).drift == []
    assert check_config(fit, hovering(260)).drift != []
    assert drift(fit) == {"[jump]"}


def test_a_skid_into_a_wall_is_neither_fitted_nor_drift():
    run = {"speed": 300, "acceleration": 3000, "deceleration": 600}
    steps = [(0.4, 0, False), (1, 0, True), (1, 1, False), (1, 0, False)]
    fit = fitted(
        play(kit.settings(run=run, jump=JUMP), steps, flat(kit.box("solid", 20_330, 0, 9, 3000)))
    )
    assert "run.deceleration" in fit.unseen
    assert "run.deceleration" not in fit.settings
    assert drift(fit, run=run) == set()
