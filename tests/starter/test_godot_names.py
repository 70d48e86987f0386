"""Scripts that only declare numbers, and so are read by their names."""

import pytest

from reach.errors import InputError
from reach.starter.godot.read import read_godot

TICKS = ("tick_rate", 60)


def numbers(folder, text):
    (folder / "player").mkdir()
    script = folder / "player/player.gd"
    script.write_bytes(text.encode())
    found = {key: reading.value for key, reading in read_godot(script).readings.items()}
    return {k: value for k, value in found.items() if k != "integrator" and (k, value) != TICKS}


@pytest.mark.parametrize(
    "line",
    [
        "@export var jump_height: float = 1200.0",
        "@export var jump_height := 1_200.  # var jump_height = 3",
        "export(float) var jump_height = 1200 setget set_height",
        "export (float, 0, 2000) var jump_height : float=1.2e3",
        "@export_range(0, (2000), 1, 'or_greater') var jump_height: int = 1200",
        "@export\nvar jump_height = 1200:\n\tset(value):\n\t\tjump_height = value",
        "\ufeffconst JUMP_HEIGHT = 1200\r\nvar other = 3\r\n",
        "const TILE = 16\nvar jump_height = (70 + 5) * TILE",
        "var jump_height = 2401 / 2",
        "const UNIT: float = 3\nvar jump_height = UNIT / 2 * 800",
        '# var jump_height = 1\n"""\nvar jump_height = 2\n"""\nvar jump_height = 1200',
        "func f():\n\tvar jump_height = 1\nvar jump_height = 1200",
    ],
)
def test_a_number_is_read_however_it_is_declared(tmp_path, line):
    assert numbers(tmp_path, line)["jump.height"] == 1200


def test_a_jump_by_height_and_times_ignores_what_is_derived_from_them(tmp_path):
    script = """extends CharacterBody2D
@export var move_speed = 180.0
@export var jump_height: float = 96.0
@export var jump_time_to_peak: float = 0.38
@export var jump_time_to_descent: float = 0.26
@export var release_cut := .5
@onready var jump_velocity: float = ((2.0 * jump_height) / jump_time_to_peak) * -1.0
@onready var jump_gravity: float = (-2.0 * jump_height) / pow(jump_time_to_peak, 2)
@onready var fall_gravity: float = (-2.0 * jump_height) / pow(jump_time_to_descent, 2)
"""
    assert numbers(tmp_path, script) == {
        "run.speed": 180,
        "jump.height": 96,
        "jump.time_to_apex": 0.38,
        "jump.time_to_fall": 0.26,
        "jump.release_cut": 0.5,
    }


STOCK = "const SPEED = 300.0\nconst JUMP_VELOCITY = -400.0\n"
LOOK_UP = 'var gravity = ProjectSettings.get_setting("physics/2d/default_gravity")'


def test_the_stock_script_falls_under_the_default_gravity(tmp_path):
    assert numbers(tmp_path, STOCK) == {"run.speed": 300, "jump.speed": 400, "jump.gravity": 980}


@pytest.mark.parametrize(("more", "gravity"), [("", 1500), (LOOK_UP + " * 2", 3000)])
def test_the_project_gives_gravity_and_the_tick_rate(tmp_path, more, gravity):
    project = "[physics]\n2d/default_gravity=1500.0\ncommon/physics_ticks_per_second=120\n"
    (tmp_path / "project.godot").write_text(project)
    found = numbers(tmp_path, STOCK + more)
    assert (found["jump.gravity"], found["tick_rate"]) == (gravity, 120)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("var health = 3", "no jump_height or JUMP_VELOCITY; the script declares health"),
        (STOCK + "var gravity = Global.gravity", ":3: cannot work out the value of gravity"),
        ("@export var jump_height: float\n", ":1: cannot work out the value of jump_height"),
    ],
)
def test_a_number_that_cannot_be_read_is_never_guessed(tmp_path, script, message):
    with pytest.raises(InputError, match=message):
        numbers(tmp_path, script)


def test_sizes_correct_the_names_and_all_of_it_is_a_guess(tmp_path):
    found = numbers(tmp_path, "var jump_height = -400\nvar gravity = 20\nvar coyote_time = 6")
    assert found == {"jump.speed": 400, "jump.gravity": 1200, "jump.coyote_time": 0.1}
    readings = read_godot(tmp_path / "player/player.gd").readings
    assert all(readings[key].source.startswith("GUESS") for key in found)
