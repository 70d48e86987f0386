import re
import shutil
from pathlib import Path

import pytest

from tests.cli.game import BROKEN, CONFIG, GOOD, add_level, edit, write
from tests.games import REPOSITORY

EVERY_LEVEL = ["maps/far.tmx", "maps/good.tmx"]
[HOOK_FILES] = re.findall(r"files: (.+)", (REPOSITORY / ".pre-commit-hooks.yaml").read_text())


@pytest.fixture
def checked(reach):
    add_level("maps/far.tmx", BROKEN)
    return lambda *changed: list(reach("check", "--changed", "--format=json", *changed).statuses)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("reach.toml", CONFIG),
        ("art/other.tsx", "<tileset/>"),
        ("art/cut.tsx", "<?xm"),
        ("art/empty.tsx", ""),
        ("art/merged.tsx", '<<<<<<< HEAD\n<tileset name="a">'),
        ("coin.tx", "<template/>"),
        ("art/tiles.json", '{"type": "tileset"}'),
        ("coin.json", '{"object": {}, "type":"template"}'),
        ("game.tiled-project", "{}"),
        ("all.world", "{}"),
        ("known.json", '{"version": 1, "findings": []}'),
    ],
)
def test_a_file_that_levels_share_rechecks_them_all(checked, name, text):
    assert checked(write(name, text)) == EVERY_LEVEL
    assert re.search(HOOK_FILES, name)


def test_a_picture_rechecks_them_all_if_a_match_takes_its_shape(checked):
    assert checked("art/tiles.png") == []
    write("reach.toml", f'{CONFIG}[[match]]\nrole = "solid"\nlayer = "*"\nshape = "art"\n')
    assert checked("art/tiles.png") == EVERY_LEVEL
    assert re.search(HOOK_FILES, "art/tiles.png")


def test_the_configs_of_a_submodule_are_not_the_projects(checked):
    write("tools/other/reach.toml", CONFIG)
    write("tools/other/.git", "gitdir: elsewhere")
    add_level("tools/other/maps/sample.tmx", BROKEN)
    assert checked("maps/t.tsx") == EVERY_LEVEL


def test_a_tileset_rechecks_the_levels_of_a_nested_config_too(checked):
    write("dlc/reach.toml", CONFIG)
    add_level("dlc/maps/more.tmx", GOOD)
    assert checked("maps/t.tsx") == [*EVERY_LEVEL, "dlc/maps/more.tmx"]
    assert checked("reach.toml") == EVERY_LEVEL


def test_a_folder_may_hold_any_change_and_rechecks_them_all(checked):
    assert checked("maps") == EVERY_LEVEL


def test_a_changed_level_is_checked_alone(checked):
    assert checked("maps/good.tmx", write("package.json", "{}")) == ["maps/good.tmx"]


def test_other_files_and_maps_that_are_no_levels_check_nothing(checked, reach):
    others = [write("package.json", '{"name": "x"}'), add_level("menus/title.tmx", "....")]
    assert checked(*others) == []
    assert reach("check", "--changed", *others).status == 0


def test_a_config_without_levels_stands_for_every_map_below_it(checked):
    edit("reach.toml", "levels =", "# levels =")
    assert checked("maps/t.tsx") == EVERY_LEVEL
    assert checked("maps/far.tmx") == ["maps/far.tmx"]


def test_each_game_of_a_repository_is_checked_under_its_own_config(reach, game, monkeypatch):
    shutil.copytree(game, game.with_name("slow"))
    monkeypatch.chdir("..")
    edit("slow/reach.toml", "120", "20")
    expected = {"game/maps/good.tmx": "pass", "slow/maps/good.tmx": "fail"}
    for changed in (expected, [write("art/common.tsx", "<tileset/>")]):
        assert reach("check", "--changed", "--format=json", *changed).statuses == expected


def test_a_changed_map_with_no_config_anywhere_is_no_pass(reach):
    Path("reach.toml").unlink()
    assert reach("check", "--changed", add_level("maps/good.tmx", GOOD)).status == 2


def test_a_react_component_is_no_tileset_but_a_deleted_file_may_have_been_one(checked, reach):
    app = write("src/App.tsx", 'export const App = () => (\n  <Tileset kind="tileset" />\n);\n')
    assert checked(app) == []
    assert checked("maps/deleted.tsx") == EVERY_LEVEL
    Path("reach.toml").unlink()
    assert reach("check", "--changed", app).status == 0
