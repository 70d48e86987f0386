import os
import shutil
import subprocess
from hashlib import sha256

import pytest
from PIL import Image

from tests.compare.game import CONFIG, FLAT, GATED, STEPS, TILESET, tmx

TALLER = STEPS.replace("......o..#####", ".....#o..#####")
FAILING = GATED.replace("F", "o")


def git(*arguments):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.invalid"]
    return subprocess.check_output(["git", *identity, *map(str, arguments)], text=True)


def commit():
    git("add", "-A")
    git("commit", "-qm", "Save")


@pytest.fixture(autouse=True)
def repository(game, monkeypatch):
    """The game is in a sub-folder of it."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(game.root.parent.parent))
    git("init", "-q", game.root.parent)
    game.draw(flat=FLAT, steps=STEPS)
    commit()


def test_an_edited_map_is_compared_and_nothing_is_touched(game):
    game.draw(steps=TALLER)
    index = game.root.parent / ".git/index"
    before = index.read_bytes()
    assert game.outcomes("--since HEAD") == {"flat": "same", "steps": "breaks"}
    assert (index.read_bytes(), game.status) == (before, 1)
    assert (game.root / "maps/steps.tmx").read_text() == tmx(TALLER)


def test_a_deleted_goal_is_named_although_no_finding_is_left(game):
    game.draw(flat=FLAT.replace("G", "."))
    assert [goal["name"] for goal in game.changes("--since HEAD")["flat"]["deleted_goals"]] == [
        "goal"
    ]
    for format_ in ("text", "markdown"):
        assert game.run(f"diff --since HEAD --format {format_}") == 0
        assert "is gone" in game.out


def test_an_added_or_deleted_level_is_listed_even_if_it_has_no_ledge_to_gain_or_lose(game):
    game.draw(drop=".@.\n...\n.G.\n^^^\n###")
    assert game.changes("--since HEAD")["drop"]["gained"] == []
    game.run("diff --since HEAD")
    assert "added    maps/drop.tmx" in game.out
    commit()
    (game.root / "maps/drop.tmx").unlink()
    game.run("diff --since HEAD")
    assert "deleted  maps/drop.tmx" in game.out


def test_the_old_config_is_before_and_set_applies_after(game):
    game.write("reach.toml", CONFIG.replace("56", "40"))
    commit()
    assert game.outcomes("--since HEAD~1")["steps"] == "breaks"
    assert game.outcomes("--since HEAD --set jump.height=56")["steps"] == "fixed"


def test_the_old_tileset_is_read(game):
    game.draw(flat=FLAT.replace("#", "-"))
    commit()
    game.write("tiles.tsx", TILESET.replace('"one-way"', '"hazard"'))
    changes = game.changes("--since HEAD")
    assert (changes["flat"]["old_status"], changes["flat"]["change"]) == ("pass", "breaks")


TRACED = """
match = [
  { role = "solid", class = "solid" },
  { role = "solid", class = "one-way", shape = "art" },
  { role = "spawn", class = "spawn" },
  { role = "goal", class = "goal" },
]
"""


def paint_the_lintel(game, height):
    """The goal lies behind a gap of 32 px, less the `height` of a tile's picture."""
    game.write("reach.toml", CONFIG + TRACED)
    game.draw(flat="#####\n..-..\n@...G\n#####", steps=FLAT)
    picture = Image.new("RGBA", (48, 16))
    picture.paste("black", (16, 0, 32, height))
    picture.save("tiles.png")


def test_a_picture_that_gives_a_shape_counts_for_the_cache_and_the_old_side(game):
    game.uses_cache = True
    paint_the_lintel(game, 4)
    commit()
    assert game.run("check") == 0
    paint_the_lintel(game, 16)
    assert game.run("check") == 1
    assert game.outcomes("--since HEAD") == {"flat": "breaks", "steps": "same"}


@pytest.mark.parametrize(("height", "outcome"), [(16, "same"), (15, "breaks")])
def test_todays_file_stands_in_for_the_lfs_pointer_to_it(game, height, outcome):
    paint_the_lintel(game, 16)
    digest = sha256((game.root / "tiles.png").read_bytes()).hexdigest()
    game.write("tiles.png", f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\n")
    commit()
    paint_the_lintel(game, height)
    change = game.changes("--since HEAD")["flat"]
    assert (change["change"], bool(change["old_error"])) == (outcome, height != 16)


def test_a_map_outside_the_repository_is_no_new_level(game):
    game.write("maps/gated.tmx", tmx(FAILING))
    game.write("code/reach.toml", CONFIG.replace("maps/", "../maps/"))
    os.chdir("code")
    git("init", "-q")
    commit()
    assert set(game.outcomes("--since HEAD").values()) == {"same"}


def test_the_old_project_and_template_are_read(game):
    solid = {"name": "solid", "type": "bool", "value": True}
    wall = {"id": 1, "name": "wall", "type": "class", "useAs": ["object"], "members": [solid]}
    project = str({"propertyTypes": [wall]}).replace("'", '"').replace("True", "true")
    game.write("g.tiled-project", project)
    game.write("w.tx", '<template><object type="wall" width="16" height="999"/></template>')
    door = '<object id="9" template="../w.tx" x="80" y="-900"/></objectgroup>'
    game.write("maps/flat.tmx", tmx(FLAT).replace("</objectgroup>", door))
    roles = "".join(f'[[match]]\nrole="{r}"\nclass="{r}"\n' for r in ("solid", "spawn", "goal"))
    game.write("reach.toml", f'{CONFIG}{roles}[[match]]\nrole="solid"\nproperty={{solid=true}}')
    commit()
    (game.root / "g.tiled-project").unlink()
    game.write("w.tx", '<template><object width="1" height="1"/></template>')
    assert game.outcomes("maps/flat.tmx --since HEAD") == {"flat": "fixed"}


@pytest.mark.parametrize("paths", ["", "maps", "maps/steps.tmx maps/good.tmx maps/bad.tmx"])
def test_added_and_deleted_levels_are_told_apart(game, paths):
    (game.root / "maps/steps.tmx").unlink()
    game.draw(good=GATED, bad=FAILING)
    changes = game.changes(f"{paths} --since HEAD --out out")
    assert [(changes[n]["presence"], changes[n]["change"]) for n in ("good", "bad", "steps")] == [
        ("added", "opens"),
        ("added", "breaks"),
        ("deleted", "degrades"),
    ]


def test_a_page_is_written_when_no_level_is_left_to_compare(game):
    game.write("maps/reach.toml", f'exclude = ["*.tmx"]\n{CONFIG}')
    assert game.run("diff --since HEAD --out out") == 0
    assert "nothing to compare" in (game.root / "out/index.html").read_text()


def test_a_path_that_never_was_is_an_error(game):
    assert game.run("diff maps/typo.tmx --since HEAD") == 2


def test_an_old_fault_is_not_new_when_renumbered_or_in_a_renamed_file(game):
    game.draw(bad=FAILING)
    commit()
    git("mv", "maps/bad.tmx", "maps/worse.tmx")
    game.write("maps/worse.tmx", tmx(FAILING, first_id=2))
    assert game.outcomes("--since HEAD") == {"flat": "same", "steps": "same", "worse": "same"}


def test_a_level_that_was_unreadable_and_is_fine_is_fixed(game):
    game.write("maps/flat.tmx", "<map")
    commit()
    game.draw(flat=FLAT)
    assert (game.outcomes("--since HEAD --out out")["flat"], game.status) == ("fixed", 0)


def test_todays_config_stands_in_where_there_was_none(game):
    git("rm", "-q", "--cached", "reach.toml")
    git("commit", "-qm", "Forget")
    assert game.outcomes("--since HEAD --set jump.height=40")["steps"] == "breaks"
    assert "reach.toml is not in commit" in game.err


def test_mending_a_broken_config_breaks_nothing(game):
    game.write("reach.toml", "[jump")
    commit()
    game.write("reach.toml", CONFIG)
    assert game.run("diff --since HEAD") == 0
    assert "cannot be used" in game.err


def test_links_are_followed_as_they_were(game, monkeypatch):
    (game.root / "tiles.tsx").rename(game.root / "real.tsx")
    (game.root / "tiles.tsx").symlink_to("real.tsx")
    commit()
    game.write("real.tsx", "<tileset")
    (game.root.parent / "door").symlink_to(game.root)
    monkeypatch.chdir(game.root.parent)
    assert game.changes("door/maps --since HEAD")["flat"]["old_status"] == "pass"


def test_a_submodule_is_read_at_its_old_commit(game):
    git("rm", "-rq", "--cached", "maps")
    git("init", "-q", "maps")
    git("-C", "maps", "add", ".")
    git("-C", "maps", "commit", "-qm", "Draw")
    commit()
    game.draw(steps=TALLER)
    assert game.changes("--since HEAD")["steps"]["old_status"] == "pass"


@pytest.mark.parametrize(
    "ref", ["nowhere", "--all", "--output=x", "", "HEAD:./reach.toml", "^HEAD"]
)
def test_what_is_no_commit_is_refused(game, ref):
    assert game.run("diff", f"--since={ref}") == 2
    assert "no such commit" in game.err


def test_a_shallow_clone_is_explained(game, monkeypatch):
    game.draw(steps=TALLER)
    commit()
    git("clone", "-q", "--depth=1", game.root.parent.as_uri(), "shallow")
    monkeypatch.chdir(game.root / "shallow" / game.root.name)
    assert game.run("diff --since HEAD~1") == 2
    assert "fetch-depth: 0" in game.err


def test_no_repository_and_no_git_are_explained(game, monkeypatch):
    shutil.rmtree(game.root.parent / ".git")
    assert game.run("diff --since HEAD") == 2
    assert "no work tree" in game.err
    monkeypatch.setenv("PATH", "")
    assert game.run("diff --since HEAD") == 2
    assert "needs git" in game.err


def test_a_map_that_was_checked_before_its_edit_is_recalled(game, analysed):
    game.uses_cache = True
    game.run("check")
    game.draw(steps=TALLER)
    assert game.outcomes("--since HEAD") == {"flat": "same", "steps": "breaks"}
    assert len(analysed) == 1
    game.run("check")  # which replaces that entry
    assert game.outcomes("--since HEAD") == {"flat": "same", "steps": "breaks"}
    assert len(analysed) == 3
