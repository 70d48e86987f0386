import tomllib

import pytest

from reach.starter.draft import draft_config
from tests.cli.game import GOOD, add_level, write

TEMPLATE = """extends CharacterBody2D
func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = -400.0
	velocity.x = Input.get_axis("left", "right") * 300.0
	move_and_slide()
"""
SCENE = """[ext_resource type="Script" path="res://player.gd" id="1"]
[node name="Player" type="CharacterBody2D"]
floor_constant_speed = true
floor_snap_length = 8.0
script = ExtResource("1")
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".git").mkdir()
    add_level(tmp_path / "game/maps/good.tmx", GOOD)
    return tmp_path / "game"


@pytest.mark.parametrize(
    ("name", "text", "engine"),
    [
        ("project.godot", "config_version=5\r\n", "godot-4"),
        ("project.godot", "config_version=4\n", None),
        ("package.json", '\ufeff{"dependencies": {"phaser": "^3.90.0"}}', "phaser-arcade"),
        ("package.json", '{"devDependencies": {"phaser" : "latest"}}', "phaser-arcade"),
        ("package.json", '{"dependencies": {"phaser": "~2.6.2"}}', None),
        ("package.json", '{"name": "phaser", "dependencies": {"phaser-ce": "2"}}', None),
        ("requirements.txt", "numpy\r\nArcade\r\n", "python-arcade"),
        ("requirements-dev.txt", "arcade==3.3.3\n", "python-arcade"),
        ("requirements.txt", "# arcade\narcade-learning==1\n", None),
        ("pyproject.toml", '[project]\ndependencies = ["numpy", "arcade>=3"]', "python-arcade"),
        ("pyproject.toml", '[project]\ndependencies = [\n  "arcade",\n]', "python-arcade"),
        ("pyproject.toml", '[tool.poetry.dependencies]\narcade = "^3"', "python-arcade"),
        ("pyproject.toml", '[project]\nname = "arcade"\ndependencies = ["pygame"]', None),
        ("pyproject.toml", '[project]\nkeywords = ["arcade"]\ndependencies = ["pygame"]', None),
    ],
)
def test_the_engine_is_told_by_the_project(project, name, text, engine):
    (project / name).write_bytes(text.encode())
    assert tomllib.loads(draft_config(project)).get("engine") == engine


@pytest.mark.parametrize("folder", ["..", "maps"])
def test_the_project_may_lie_above_or_below_the_folder(project, folder):
    write(project / "project.godot", "config_version=5")
    assert tomllib.loads(draft_config(project / folder))["engine"] == "godot-4"


def test_a_script_and_its_scene_give_the_settings_of_the_body(project):
    write(project / "project.godot", "config_version=5")
    write(project / "player.gd", TEMPLATE)
    write(project / "player.tscn", SCENE)
    assert tomllib.loads(draft_config(project, project / "player.gd"))["godot"] == {
        "floor_constant_speed": True,
        "floor_snap_length": 8,
        "gravity_on_floor": False,
    }


def test_platforms_are_solid_in_an_engine_that_has_no_one_ways(project):
    level = project / "maps/good.tmx"
    ledge = '<object id="9" type="one-way" x="64" y="16" width="48" height="4"/></objectgroup>'
    level.write_text(level.read_text().replace("</objectgroup>", ledge))

    def roles():
        return {match["role"] for match in tomllib.loads(draft_config(project))["match"]}

    assert "one-way" in roles()
    write(project / "requirements.txt", "arcade")
    assert "one-way" not in roles()
