import os
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from reach.analysis.analyse import analyse
from reach.analysis.routes import route_to
from reach.config.load import load_config
from reach.draw.art import paint
from reach.tiled.load import load_map
from tests.levels.bundled import ALL, FOLDER, PLAIN, analysed, loaded
from tests.tiled.maps import headless


def rules(analysis):
    return {finding.rule for finding in analysis.result.findings}


def test_the_config_lists_every_level():
    config = load_config(FOLDER / "reach.toml")
    assert config.level_paths() == sorted({*FOLDER.rglob("*.tmx")} - {*FOLDER.glob("castle/*")})
    assert len(PLAIN) >= 6
    assert not config.warnings()


@pytest.mark.parametrize("name", ALL)
def test_every_level_passes_with_no_warning_and_has_a_route_to_its_goal(name):
    analysis = analysed(name)
    assert (analysis.result.status, analysis.result.findings) == ("pass", ())
    (goal,) = (target for target in analysis.result.targets if target.role == "goal")
    assert route_to(analysis, goal).states[-1].finished


@pytest.mark.parametrize("name", PLAIN)
def test_the_plain_levels_leave_an_engine_some_slack(name):
    result = analysed(name, "integrator=godot").result
    assert not result.findings
    assert all(jump.window_ticks >= 4 for jump in result.jumps)


def test_a_jump_of_80_breaks_some_levels_but_not_all():
    broken = [name for name in PLAIN if analysed(name, "jump.height=80").result.status == "fail"]
    assert broken == ["long-road.tmx", "tower.tmx"]


@pytest.mark.parametrize(
    ("name", "change", "rule"),
    [
        ("low-ceiling.tmx", "jump.release_cut=false", "goal-unreachable"),
        ("moves/vault.tmx", "air_jump=[]", "pickup-unreachable"),
        ("moves/chimney.tmx", "wall_jump=false", "goal-unreachable"),
        ("moves/dash.tmx", "dash=false", "goal-unreachable"),
        ("moves/thorns.tmx", "jump.height=40", "damage-required"),
    ],
)
def test_a_level_needs_its_move(name, change, rule):
    assert rule in rules(analysed(name, change))


NEEDS = {
    "crystals": "dash.directions=4",
    "spire": "wall_jump=false",
    "underpass": "jump.coyote_time=0",
}


@pytest.mark.parametrize("room", NEEDS)
def test_a_precision_room_needs_the_dash_and_a_move_of_its_own(room):
    def fails(*changes):
        found = analysed(f"precision/{room}.tmx", "rules.tight-jump=off", *changes)
        return found.result.status == "fail"

    assert fails("dash=false")
    assert fails(NEEDS[room])
    assert not fails(*(change for other, change in NEEDS.items() if other != room))


def test_the_hills_are_walked_up():
    hop = "jump.height=4"
    assert "goal-unreachable" not in rules(analysed("hills.tmx", hop))
    assert "goal-unreachable" in rules(analysed("hills.tmx", hop, "body.max_slope=30"))


def test_the_run_up_needs_momentum():
    at_once = "run.acceleration=false", "run.air_acceleration=false"
    assert "goal-unreachable" in rules(analysed("moves/run-up.tmx", *at_once))


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("treetops.tmx", "one-way"),
        ("moves/cellar.tmx", "ladder"),
        ("moves/machines.tmx", "spring"),
        ("moves/machines.tmx", "mover"),
        ("moves/machines.tmx", "link"),
    ],
)
def test_a_level_needs_its_things(name, role):
    level, settings = loaded(name)
    without = replace(level, things=tuple(thing for thing in level.things if thing.role != role))
    assert "goal-unreachable" in rules(analyse(without, settings, explain=False))


def test_the_cellar_needs_a_drop_through_its_grate():
    level, settings = loaded("moves/cellar.tmx")
    shut = replace(level, things=tuple(replace(thing, drop=False) for thing in level.things))
    assert "goal-unreachable" in rules(analyse(shut, settings, explain=False))


def test_the_vault_stays_shut_until_the_double_jump():
    early = analysed("moves/vault.tmx", profile="early")
    assert not early.result.findings
    assert [t.reachable for t in early.result.targets if t.role == "forbidden"] == [False]
    level, _ = loaded("moves/vault.tmx", profile="early")
    _, later = loaded("moves/vault.tmx")
    assert rules(analyse(level, later)) == {"forbidden-reachable"}


@pytest.mark.parametrize("name", ALL)
def test_tiled_opens_each_level_and_shows_the_same_tiles(name, tmp_path):
    if not shutil.which("tmxrasterizer"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Tiled is not installed")
    command = ["tmxrasterizer", "--hide-layer", "Things", FOLDER / name, tmp_path / "map.png"]
    subprocess.run(command, env=headless(tmp_path), check=True, capture_output=True)
    with Image.open(tmp_path / "map.png") as image:
        theirs = np.asarray(image.convert("RGBA"))
    tiled_map = load_map(FOLDER / name)
    tiles = replace(tiled_map, items=tuple(item for item in tiled_map.items if not item.is_object))
    opaque = theirs[..., 3] == 255
    assert opaque.mean() > 0.1
    assert np.array_equal(paint(tiles, tiles.bounds, 1)[opaque], theirs[opaque])
