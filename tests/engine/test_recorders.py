"""The manual's recorders, in the real engines: `reach fit` has to find the recorded player."""

import json
import re
import shutil

import pytest

from reach.motion.figures import measure
from reach.motion.physics import derive_physics
from tests import kit
from tests.cli.conftest import reach  # noqa: F401
from tests.cli.game import REPOSITORY
from tests.engine import real
from tests.engine.scenes import scene

pytestmark = pytest.mark.usefixtures("_engines")

FLOOR = kit.built(1600, 320, (24, 300), kit.box("solid", 0, 300, 1600, 20))
# Ticks, the stick, and whether jump is held: a run, a full jump, a tap and a longer one.
PLAY = [
    (60, 0, 0),
    (30, 1, 0),
    (50, 1, 1),
    (9, 0, 0),
    (4, 0, 1),
    (40, -1, 0),
    (9, 1, 1),
    (50, 1, 0),
]
KEYS = [(move, bool(jump)) for ticks, move, jump in PLAY for _ in range(ticks)]

IN_GODOT = """extends SceneTree
func _initialize():
	var level = load("res://level.tscn").instantiate()
	level.get_node("Hero").add_child(load("res://recorder.gd").new())
	root.add_child(level)
	for keys in %s:
		await process_frame
		var down = {"move_left": keys[0] < 0, "move_right": keys[0] > 0, "jump": keys[1]}
		for action in down:
			if down[action] != Input.is_action_pressed(action):
				Input.call("action_press" if down[action] else "action_release", action)
	quit()
"""
IN_PHASER = """startGame((scene) => {
  const level = %s;
  const runner = new Runner(scene, buildTerrain(scene, level), level.player, [24, 300]);
  const cursors = scene.input.keyboard.createCursorKeys();
  const rows = record(scene, runner.sprite, cursors);
  for (const [move, jump] of %s) {
    const was = cursors.up.isDown;
    [cursors.left.isDown, cursors.right.isDown, cursors.up.isDown] = [move < 0, move > 0, jump];
    runner.tick(move, jump && !was, was && !jump);
  }
  return rows.join("\\n");
});
"""
IN_ARCADE = """
import arcade_game, json
game, was = arcade_game.Game(json.loads(%r)), False
game.replay({"start": (24, 300), "inputs": []})
for move, jump in %r:
    game.tick(move, jump and not was, was and not jump)
    record(game.engine, move, was := jump)
"""


def recorder(language):
    manual = (REPOSITORY / "docs/fit.md").read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", manual, re.DOTALL)[1]


def in_godot(folder, level):
    shutil.copytree(real.GAMES / "godot", folder, dirs_exist_ok=True)
    (folder / "level.json").write_text(level)
    (folder / "recorder.gd").write_text(recorder("gdscript"))
    (folder / "play.gd").write_text(IN_GODOT % json.dumps(KEYS))
    real.run_godot(folder, "--script", "play.gd")
    return []


def in_phaser(folder, level):
    (folder / "play.js").write_text(recorder("js") + IN_PHASER % (level, json.dumps(KEYS)))
    rows = real.run_phaser(folder, real.GAMES / "phaser_game.js", folder / "play.js")
    (folder / "recording.csv").write_text(rows)
    return []


def in_arcade(folder, level):
    (folder / "play.py").write_text(recorder("python") + IN_ARCADE % (level, KEYS))
    real.run_arcade(folder, folder / "play.py")
    return ["--y-up"]


@pytest.mark.parametrize(
    ("engine", "record"),
    [("godot-4", in_godot), ("phaser-arcade", in_phaser), ("python-arcade", in_arcade)],
)
def test_a_recording_gives_back_the_player(engine, record, tmp_path, reach):  # noqa: F811
    true = kit.settings(engine=engine)
    options = record(tmp_path, json.dumps(scene(FLOOR, true, [])))
    outcome = reach("fit", tmp_path / "recording.csv", "--format", "json", *options)
    assert outcome.status == 0, outcome.err
    tables = {"run": {}, "jump": {}}
    for key, value in json.loads(outcome.out)["settings"].items():
        table, _, name = key.rpartition(".")
        (tables[table] if table else tables)[name] = value
    fitted, real_one = (derive_physics(each) for each in (kit.settings(**tables), true))
    assert measure(fitted).apex == pytest.approx(measure(real_one).apex, abs=0.5)
    assert measure(fitted).air_ticks == measure(real_one).air_ticks
    assert fitted.ground.speed == pytest.approx(180, abs=0.5)
    assert fitted.jump.release_cut == pytest.approx(0.5, abs=0.02)
