"""The keys of the further moves and terrain."""

import pickle

import pytest

from reach.config.layers import with_layer
from reach.config.load import load_config
from reach.errors import InputError
from reach.report.changes import changed_keys

BASE = """body = { width = 12, height = 24 }
run = { speed = 180 }
jump = { height = 56, time_to_apex = 0.35 }
"""
REGION = '[[match]]\nrole = "region"\nset = '


def settings(tmp_path, text, *sets):
    (tmp_path / "reach.toml").write_text(BASE + text)
    return load_config(tmp_path / "reach.toml", sets).settings()


@pytest.mark.parametrize(
    ("text", "sets", "key"),
    [
        ("crouch = { height = 24, speed = 60 }", [], "crouch.height"),
        ("crouch = { height = 14 }", [], "crouch.speed"),
        ("", ["jump.hold_time=0.2"], "jump.hold_time"),
        ("", ["jump.hang_speed=40"], "jump.hang_speed"),
        ("dash = { speed = 9, time = 1, directions = 6 }", [], "dash.directions"),
        (REGION + "{ body = { height = 9 } }", [], "match.0.set.body"),
        (REGION + "{ jump = { gravty = 9 } }", [], "match.0.set.jump.gravty"),
        (REGION + "{ dash = { speed = 9 } }", [], "match.0.set.dash.time"),
        (REGION + "{ jump = { height = 9, speed = 9 } }", [], "match.0.set.jump.speed"),
        ('[[match]]\nrole = "region"', [], "match.0"),
        ('[[match]]\nrole = "hazard"\nconveyor = 9', [], "match.0.conveyor"),
        ('[[match]]\nrole = "breakable"\nby = "kick"', [], "match.0.by"),
        ('[[match]]\nrole = "mover"\npath = [[1, 1]]\nphase = 0.5', [], "match.0.phase"),
    ],
)
def test_a_setting_that_makes_no_sense_is_named(tmp_path, text, sets, key):
    with pytest.raises(InputError) as caught:
        settings(tmp_path, text, *sets)
    assert f"{key}: " in str(caught.value)


def test_a_layer_follows_vars_and_reaches_what_air_jumps_inherit(tmp_path):
    text = "vars = { moon = 300 }\nair_jump = [{ height = 30 }, { gravity = 99 }]\n"
    found = settings(tmp_path, text + REGION + '{ jump = { gravity = "$moon" } }')
    inside = with_layer(found, found.match[0].set)
    assert [(jump.height, jump.gravity) for jump in (inside.jump, *inside.air_jump)] == [
        (56, 300),
        (30, 300),
        (56, 99),
    ]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [("", (90, 0.5)), ("height = 56", (56, 0.5)), ("release_cut = false", (90, None))],
)
def test_a_layer_spares_an_air_jumps_own_key_that_equals_the_jumps(tmp_path, entry, expected):
    found = pickle.loads(pickle.dumps(settings(tmp_path, f"air_jump = [{{ {entry} }}]")))
    on_ice = with_layer(found, {"run": {"acceleration": 300}})
    [inside] = with_layer(on_ice, {"jump": {"height": 90, "release_cut": 0.5}}).air_jump
    assert (inside.height, inside.release_cut) == expected


def test_an_own_key_tells_two_players_apart_but_is_no_changed_setting(tmp_path):
    heir, own = (settings(tmp_path, f"air_jump = [{e}]") for e in ("{}", "{ height = 56 }"))
    assert (len({heir, own}), changed_keys(heir, own)) == (2, [])


@pytest.mark.parametrize(
    ("text", "speed"),
    [
        ("flag.boots.dash = { speed = 300, time = 0.2 }", None),
        ("dash = { speed = 300, time = 0.2 }\nprofile.early.dash = false", 100),
    ],
)
def test_part_of_a_move_in_a_layer_changes_only_a_player_who_has_it(tmp_path, text, speed):
    found = settings(tmp_path, f"{text}\n{REGION}{{ dash.speed = 100, run.speed = 50 }}")
    inside = with_layer(found, found.match[0].set)
    assert (inside.dash and inside.dash.speed, inside.run.speed) == (speed, 50)
    assert with_layer(found, {"dash": {"speed": 9, "time": 1}}).dash.speed == 9
