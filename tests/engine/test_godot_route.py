"""`reach route --format godot`, run in a small Godot 4 project."""

import json
import shutil

import pytest

from reach.config.load import load_config
from reach.level.build import build_level
from reach.tiled.load import load_map
from tests.cli.conftest import reach  # noqa: F401
from tests.cli.game import REPOSITORY
from tests.engine.real import GAMES, run_godot
from tests.engine.scenes import scene

pytestmark = pytest.mark.usefixtures("_engines")
LEVELS = REPOSITORY / "levels"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(GAMES / "godot", tmp_path / "project")


@pytest.fixture
def export(project, reach):  # noqa: F811
    """Puts a bundled level in the project, with a test of a route. Gives the means to run that."""

    def write(name, *options):
        path = LEVELS / f"{name}.tmx"
        settings = load_config(LEVELS / "reach.toml", sets=["engine=godot-4"]).settings(path)
        level = build_level(load_map(path), settings)
        (project / "level.json").write_text(json.dumps(scene(level, settings, [])))
        (project / "route.gd").write_text(reach("route", path, "--format", "godot", *options).out)
        return lambda *given: run_godot(project, "--script", "route.gd", "--", *given)

    return write


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize("name", ["hills", "treetops"])
def test_the_player_arrives(export, name):
    ended = export(name)()
    assert (ended.returncode, "arrived" in ended.stdout) == (0, True), ended.stdout + ended.stderr


def test_a_lower_jump_fails_the_test(export, project):
    run = export("tower")
    assert run().returncode == 0
    edit(project / "player.gd", "jump_height := 96.0", "jump_height := 60.0")
    ended = run()
    assert (ended.returncode, "FAILED: the player ended at" in ended.stdout) == (1, True)


def test_an_action_of_another_name_has_to_be_named(export, project):
    run = export("gaps", "--to", "100,200")
    for file in ("project.godot", "player.gd"):
        edit(project / file, "move_right", "east")
    assert run().returncode == 1  # the test presses ui_right, which the player ignores
    assert run("--right=east").returncode == 0
    ended = run("--right=west")
    assert (ended.returncode, "give --right=ACTION" in ended.stdout) == (2, True)


def test_a_route_over_a_mover_is_refused(reach):  # noqa: F811
    outcome = reach("route", LEVELS / "moves/machines.tmx", "--format", "godot")
    assert (outcome.status, outcome.out) == (2, "")
    assert "waits for a mover" in outcome.err
