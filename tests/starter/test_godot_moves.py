"""Scripts that are stepped. Each case is the body of `_physics_process`, before the move."""

import textwrap

import pytest

from reach.cli import main
from reach.errors import InputError
from reach.motion.figures import measure
from reach.motion.physics import derive_physics
from reach.starter.draft import draft_config
from reach.starter.godot.body import Body
from reach.starter.godot.project import load_script
from reach.starter.godot.read import read_godot
from tests.config.samples import config
from tests.level.samples import objects, thing, tmx

FALL = "velocity.y += 1200 * delta\n"
PRESSED = 'Input.is_action_just_pressed("jump")'
RELEASED = 'Input.is_action_just_released("jump")'
JUMP = f"if is_on_floor() and {PRESSED}: velocity.y = -400\n"
STICK = 'Input.get_axis("left", "right")'


def script(folder, tick, members="", base="CharacterBody2D", move="move_and_slide()"):
    body = textwrap.indent(f"{tick}\n{move}\n", "\t")
    path = folder / "player.gd"
    path.write_text(f"extends {base}\n{members}\nfunc _physics_process(delta):\n{body}")
    return path


def values(path):
    return {key: reading.value for key, reading in read_godot(path).readings.items()}


def guessed(path):
    return {key for key, each in read_godot(path).readings.items() if "GUESS" in each.source}


def level_with_a_wall(folder):
    wall = thing(x=96, y=-64, width=16, height=128)
    things = thing(name="player", x=16, y=64), thing(name="goal", x=140, y=60)
    ground = objects("Ground", thing(y=64, width=160, height=16), wall)
    (folder / "level.tmx").write_text(tmx(ground, objects("Things", *things)))


@pytest.mark.parametrize(
    ("members", "tick", "gravity", "apex"),
    [
        ("const G := 20.0", "velocity.y += G\n" + JUMP, 1200, "70 px high, or 4.4 tiles"),
        (
            "var jump_height = -400",
            "velocity += get_gravity() * delta\n" + JUMP.replace("-400", "jump_height"),
            980,
            "85 px high, or 5.3 tiles",
        ),
    ],
)
def test_a_number_is_what_the_script_does_with_it(tmp_path, capsys, members, tick, gravity, apex):
    path = script(tmp_path, tick, members + "\nvar speed = 200\nvar hit_points = 3")
    assert (values(path)["jump.speed"], values(path)["jump.gravity"]) == (400, gravity)
    level_with_a_wall(tmp_path)
    assert main(["init", str(tmp_path), "--from-godot", str(path)]) == 0
    printed = capsys.readouterr().out
    assert apex in printed
    assert "does not use: hit_points." in printed
    assert main(["check", "--no-cache", str(tmp_path)]) == 1


@pytest.mark.parametrize(
    ("members", "tick", "expected"),
    [
        (
            "var weight = 2.5",
            "velocity += get_gravity() * weight * delta\n" + JUMP,
            {"jump.gravity": 2450},
        ),
        ("", JUMP + FALL, {"jump.speed": 400, "integrator": "semi-implicit"}),
        ("", FALL + JUMP, {"jump.speed": 400, "integrator": "godot"}),
        (
            "func pull(): return 1000 if velocity.y < 0 else 3000",
            "velocity.y = minf(velocity.y + pull() * delta, 500)\n" + JUMP,
            {"jump.gravity": 1000, "jump.fall_gravity": 3000, "jump.max_fall_speed": 500},
        ),
        ("", FALL + JUMP + f"if {RELEASED}: velocity.y /= 4", {"jump.release_cut": 0.25}),
        (
            "",
            FALL + JUMP + f"if {RELEASED} && velocity.y < -90: velocity.y = -90",
            {"jump.release_speed": 90},
        ),
        (
            "var grace = 0\nconst COYOTE_TIME = 7",
            FALL + "grace = COYOTE_TIME if is_on_floor() else grace - 1\n"
            f"if grace > 0 and {PRESSED}:\n\tgrace = 0\n\tvelocity.y = -400",
            {"jump.coyote_time": 0.1},
        ),
        (
            "var used = 0",
            FALL + f"if is_on_floor(): used = 0\nif {PRESSED} and used < 2:\n"
            "\tvelocity.y = [-400, -300][used]; used += 1",
            {"air_jump.0.speed": 300},
        ),
        (
            "",
            FALL + JUMP + f"velocity.x = move_toward(velocity.x, {STICK} * 150, 10)",
            {"run.speed": 150, "run.acceleration": 600},
        ),
        (
            "",
            FALL + JUMP + f"velocity.x = {STICK} * (150 if is_on_floor() else 90)",
            {"run.speed": 150, "run.air_speed": 90},
        ),
        (
            "enum State { IDLE, AIR }\nvar state := State.IDLE",
            FALL + f"match state:\n\tState.IDLE:\n\t\tif {PRESSED}:\n\t\t\tvelocity.y = -250\n"
            "\t\t\tstate = State.AIR\n\t\telif !is_on_floor(): state = State.AIR\n\t_: pass",
            {"jump.speed": 250},
        ),
        (
            "var lift\nfunc _ready():\n\tlift = -sqrt(2 * 1200 *\n\t\t24)  # 24 px",
            FALL + JUMP.replace("-400", "lift"),
            {"jump.speed": 240},
        ),
        (
            'func _input(event):\n\tif event.is_action_pressed("ui_accept") and is_on_floor():\n'
            "\t\tvelocity += Vector2.UP * 333",
            "if not is_on_floor(): " + FALL,
            {"jump.speed": 333},
        ),
    ],
)
def test_moves_are_measured_and_are_no_guess(tmp_path, members, tick, expected):
    (tmp_path / "project.godot").touch()
    path = script(tmp_path, tick, members)
    assert values(path).items() >= expected.items()
    assert guessed(path) == set()


def test_godot_3_passes_its_own_velocity_and_has_less_gravity(tmp_path):
    members = 'var m = Vector2()\nonready var g = ProjectSettings.get("physics/2d/default_gravity")'
    tick = "m.y += g * 10 * delta\n" + JUMP.replace("velocity", "m")
    path = script(tmp_path, tick, members, "KinematicBody2D", "m = move_and_slide(m, Vector2.UP)")
    assert values(path)["jump.gravity"] == 980
    assert guessed(path) == {"jump.gravity"}  # there is no project to say so


@pytest.mark.parametrize(
    "tick",
    [
        FALL + JUMP,
        JUMP + FALL,
        FALL + JUMP.replace("= -400", "-= 400"),
        "velocity.y += (500 if abs(velocity.y) < 80 else 1500) * delta\n" + JUMP,
    ],
)
def test_the_drafted_jump_is_as_high_as_the_scripts(tmp_path, tick):
    path = script(tmp_path, tick)
    body, heights = Body(load_script(path)).start(), []
    for _ in range(60):
        body.tick("jump")
        heights.append(body.height)
    level_with_a_wall(tmp_path)
    settings = config(base=draft_config(tmp_path, path), folder=tmp_path).settings()
    assert measure(derive_physics(settings)).apex == pytest.approx(max(heights), abs=0.05)


@pytest.mark.parametrize(
    ("tick", "key"),
    [
        (FALL + JUMP + f"velocity.x = lerp(velocity.x, {STICK} * 200, 0.2)", "run.acceleration"),
        (
            FALL + JUMP + 'if not Input.is_action_pressed("jump"): velocity.y += 9',
            "jump.min_height",
        ),
        (FALL + JUMP + "if Global.has_boots: velocity.y *= 2", "jump.speed"),
        (FALL + f"if {PRESSED}: velocity.y = -400", "air_jump.0.speed"),
        (
            FALL + "if is_on_floor(): $Grace.start()\n"
            f"if {PRESSED} and !$Grace.is_stopped():\n\tvelocity.y = -400\n\t$Grace.stop()",
            "jump.coyote_time",
        ),
    ],
)
def test_what_is_unsure_is_a_guess(tmp_path, tick, key):
    assert key in guessed(script(tmp_path, tick))


def test_a_base_script_and_the_scene_count(tmp_path):
    (tmp_path / "project.godot").touch()
    (tmp_path / "actor.gd").write_text("class_name Actor extends CharacterBody2D\nvar pull = 900")
    (tmp_path / "hero.tscn").write_text(
        '[ext_resource type="Script" uid="uid://a" path="res://player.gd" id="1_a"]\n\n'
        '[node name="Hero"]\nscript = ExtResource("1_a")\nlift = 350.0\n\n[node]\nlift = 1\n'
    )
    tick = "velocity.y += pull * delta\n" + JUMP.replace("400", "lift")
    for base in ("Actor", '"res://actor.gd"', '"actor.gd"'):
        readings = read_godot(script(tmp_path, tick, "@export var lift = 100", base)).readings
        assert (readings["jump.speed"].value, readings["jump.gravity"].value) == (350, 900)
        assert "lift (set in hero.tscn)" in readings["jump.speed"].source


@pytest.mark.parametrize(
    ("members", "tick", "message"),
    [
        ("", FALL + JUMP.replace("-400", "stats.lift"), "the velocity depends on stats.lift"),
        ("func again(): again()", "again()", "too deeply"),
        ("func f(n): return n and f(n - 1) + f(n - 1) + 1", "f(40)", "takes over 3,000 steps"),
        ("var a = " + "1+" * 6000 + "1", "", "over the limit"),
        ("", '__import__("os").system("touch ran")', "no button makes it jump"),
    ],
    ids=range(5),
)
def test_a_script_that_cannot_be_read_is_refused(tmp_path, monkeypatch, members, tick, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("reach.starter.godot.machine.MAX_STEPS", 3000)
    with pytest.raises(InputError, match=message):
        read_godot(script(tmp_path, tick, members))
    assert not (tmp_path / "ran").exists()


def test_moves_that_are_not_read_are_named(tmp_path):
    path = script(tmp_path, FALL + JUMP + "if is_on_wall(): wallJump()", "const DASH_SPEED = 900")
    assert (read_godot(path).undrafted, read_godot(path).unused) == (
        ["[wall_jump]", "[dash]"],
        ["DASH_SPEED"],
    )
