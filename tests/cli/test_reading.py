"""How the commands come by a map's config, its project and its notes."""

import shutil
import subprocess
from pathlib import Path

import pytest

import reach as api
from tests.cli.game import CONFIG, GOOD, add_level, edit, write

PROJECTS = Path(__file__).parent / "projects"
OWN = {"game/maps/good.tmx": "pass", "slow/maps/good.tmx": "fail"}


@pytest.fixture
def enter(tmp_path, monkeypatch):
    return lambda name: monkeypatch.chdir(shutil.copytree(PROJECTS / name, tmp_path / name))


@pytest.fixture
def two_games(game, monkeypatch):
    shutil.copytree(game, game.with_name("slow"))
    monkeypatch.chdir("..")
    edit("slow/reach.toml", "120", "20")


@pytest.fixture
def commit(monkeypatch):
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.invalid"]

    def run():
        for command in ("init -q", "add -A", "commit -q --no-gpg-sign -m Save"):
            subprocess.run(["git", *identity, *command.split()], check=True)

    return run


def changes(outcome):
    return {level["path"]: level["change"] for level in outcome.json["levels"]}


@pytest.mark.parametrize(
    ("name", "status", "note"),
    [
        ("missing-decor-tile", "pass", '"decor" has no tile 1; no role depends on it'),
        ("flag-enum", "fail", ""),
        ("project-beside-maps", "fail", ""),
        ("stale-object-types", "pass", "objecttypes.xml"),
        ("class-for-tiles", "pass", ""),
    ],
)
def test_a_map_is_read_as_tiled_reads_it(reach, enter, name, status, note):
    enter(name)
    for _ in ("afresh", "from the cache"):
        [level] = reach("check", ".", "--format=json").json["levels"]
        assert (level["status"], len(level["notes"])) == (status, bool(note))
        assert note in "".join(level["notes"])
    assert note in reach("inspect", level["path"]).out


def test_a_named_project_reaches_every_command(reach, enter, commit):
    enter("project-beside-maps")
    Path("tiled").rename(".tiled")  # where no search looks
    commit()
    assert reach("check", "maps").status == 0
    named = "--set=project='.tiled/p.tiled-project'"
    assert changes(reach("diff", "maps", named, "--format=json")) == {"maps/l.tmx": "breaks"}
    edit("reach.toml", "body =", "project = '.tiled\\p.tiled-project'\nbody =")
    assert reach("check", "maps").status == 1
    assert reach("route", "maps/l.tmx").status == 1
    assert reach("diff", "maps", "--since=HEAD").status == 1
    values = reach("inspect", "maps/l.tmx", "--format=json").json["properties"]
    assert [(each["name"], each["count"]) for each in values] == [("blocks", 2)]
    commit()
    edit(".tiled/p.tiled-project", '"value": true', '"value": false')
    assert reach("check", "maps").status == 0
    assert changes(reach("diff", "maps", "--since=HEAD", "--format=json")) == {
        "maps/l.tmx": "fixed"
    }
    shutil.rmtree(".tiled")
    for command in (["check"], ["limits", "--vary=run.speed"]):
        outcome = reach(*command, "maps")
        assert outcome.status == 2
        assert "cannot read the project" in outcome.out + outcome.err


def test_an_old_commit_has_the_project_that_listed_the_map_then(reach, enter, commit):
    enter("project-beside-maps")
    commit()
    assert reach("check", "maps").status == 1
    edit("tiled/p.tiled-project", "../maps", "../art")
    assert reach("check", "maps").status == 0
    assert changes(reach("diff", "maps", "--since=HEAD", "--format=json")) == {
        "maps/l.tmx": "fixed"
    }


def test_a_misspelt_goal_does_not_vanish_in_silence(reach):
    edit("maps/good.tmx", 'type="goal"', 'type="gaol"')
    said = 'the class "gaol" is nearly "goal"'
    for _ in ("afresh", "from the cache"):
        outcome = reach("check", "--format=json")
        assert f"warning: maps/good.tmx:7: {said}" in outcome.err
        assert said in outcome.json["levels"][0]["notes"][-1]
    assert said in reach("diff", "--set=run.speed=121").err
    assert said in api.check().warnings[0]


@pytest.mark.parametrize("paths", [["game", "slow"], ["slow", "game"], ["."], list(OWN)])
def test_each_map_is_checked_under_its_own_config(reach, two_games, paths):
    assert reach("check", *paths, "--format=json").statuses == OWN
    assert {level.path: level.status for level in api.check(paths).levels} == OWN
    given = reach("check", *paths, "--config=game/reach.toml", "--format=json")
    assert set(given.statuses.values()) == {"pass"}


def test_a_nearer_config_takes_over_from_the_one_that_lists_the_map(reach):
    slow = add_level("maps/slow/good.tmx", GOOD)
    add_level("maps/slow/draft.tmx", GOOD)
    write("maps/slow/reach.toml", "exclude = 'draft.*'\n" + CONFIG.replace("120", "20"))
    expected = {"maps/good.tmx": "pass", slow.as_posix(): "fail"}
    for arguments in ([], ["maps"], ["--changed", "maps/t.tsx", "reach.toml"]):
        assert reach("check", *arguments, "--format=json").statuses == expected


def test_limits_and_diff_use_each_maps_own_config(reach, two_games):
    scanned = reach("limits", ".", "--vary=run.speed", "--step=100", "--jobs=1", "--format=json")
    assert [level["value"] for level in scanned.json["levels"]] == [120, 20]
    faster = ("diff", "game", "slow", "--set=run.speed=120", "--jobs=1")
    assert list(changes(reach(*faster, "--format=json")).values()) == ["same", "fixed"]
    assert "slow/reach.toml:\nbefore:" in reach(*faster).out


@pytest.mark.parametrize("paths", [["game", "slow"], ["."]])
def test_each_side_of_a_commit_uses_the_maps_own_config(reach, two_games, commit, paths):
    write("game/maps/reach.toml", CONFIG.replace("120", "20"))
    commit()
    Path("game/maps/reach.toml").unlink()
    edit("slow/reach.toml", "speed = 20", "speed = 21")
    found = changes(reach("diff", *paths, "--since=HEAD", "--jobs=1", "--format=json"))
    assert found == {"game/maps/good.tmx": "fixed", "slow/maps/good.tmx": "same"}
