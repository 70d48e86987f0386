import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from reach.run.watch import Watched
from tests.cli.game import BROKEN, COMMAND, CONFIG, GOOD, TILESET, add_level, process, tmx, write
from tests.game import kit as games
from tests.page.browsing import level
from tests.page.watching import save

FAST = '[[override]]\nlevels = ["maps/ice/far.tmx"]\nrun = { speed = 400 }\n'


def test_only_what_each_save_affects_is_redone(watch):
    add_level("maps/ice/far.tmx", GOOD)
    watcher = watch()
    assert watcher.round() == ["maps/good.tmx: pass", "maps/ice/far.tmx: pass"]
    save("maps/good.tmx", tmx(GOOD))
    save("maps/ice/far.tmx", tmx(BROKEN))
    assert watcher.round() == ["maps/ice/far.tmx: FAIL"]
    save("maps/t.tsx", TILESET.replace('name="t"', 'name="u"'))
    assert watcher.round() == ["maps/good.tmx: pass"]
    save("reach.toml", "levels = ")
    watcher.until("reach: error: reach.toml")
    save("reach.toml", CONFIG + FAST)
    assert watcher.round() == ["maps/ice/far.tmx: pass"]
    save("maps/new/deep/1.tmx", tmx(GOOD))
    assert watcher.round() == ["maps/new/deep/1.tmx: NOT CHECKED"]
    save("maps/new/deep/t.tsx", TILESET)
    assert watcher.round() == ["maps/new/deep/1.tmx: pass"]
    assert watcher.stop() == 130


def test_a_room_is_checked_again_when_its_game_gains_another(watch):
    Path("rooms/later").mkdir(parents=True)
    player = games.PLAYER.replace("*.tmx", "**/*.tmx")
    games.write_game({"a": games.tmx("@.G ###")}, player=player, folder=Path("rooms"))
    watcher = watch("rooms/a.tmx")
    assert watcher.round() == ["rooms/a.tmx: pass"]
    save("rooms/later/b.tmx", games.tmx("@.G ###"))
    assert "in other rooms: b.tmx" in watcher.until("watching for changes")


def test_files_outside_the_game_and_a_config_made_later_are_watched(watch):
    Path("reach.toml").unlink()
    write("maps/good.tmx", tmx(GOOD).replace("t.tsx", "../../art/tiles/t.tsx"))
    watcher = watch("maps/good.tmx")
    watcher.until("reach init")
    save("reach.toml", CONFIG)
    assert watcher.round() == ["maps/good.tmx: NOT CHECKED"]
    save("../art/tiles/t.tsx", TILESET)
    assert watcher.round() == ["maps/good.tmx: pass"]


def test_the_config_of_every_path_is_watched_even_through_a_link(watch):
    add_level("ice/far.tmx", BROKEN)
    write("../shared/ice.toml", CONFIG)
    Path("ice/reach.toml").symlink_to("../../shared/ice.toml")
    watcher = watch("maps", "ice")
    assert watcher.round() == ["maps/good.tmx: pass", "ice/far.tmx: FAIL"]
    save("../shared/ice.toml", CONFIG.replace("120", "400"))
    assert watcher.round() == ["ice/far.tmx: pass"]


def test_what_is_deleted_from_out_is_written_again_and_a_deleted_level_goes(watch):
    add_level("maps/far.tmx", BROKEN)
    watcher = watch("--out", "out")
    watcher.round()
    whole = {"far.png", "good.png", "index.html", "index-live.js"}
    for delete, redone in (
        (Path("out/far.png").unlink, ["maps/far.tmx: FAIL"]),
        (Path("out/index.html").unlink, []),
        (lambda: shutil.move("out", "../bin"), ["maps/far.tmx: FAIL", "maps/good.tmx: pass"]),
    ):
        delete()
        assert watcher.round() == redone
        assert {file.name for file in Path("out").iterdir()} == whole
    Path("maps/far.tmx").unlink()
    watcher.round()
    watcher.stop()
    assert {file.name for file in Path("out").iterdir()} == {"good.png", "index.html"}


def test_the_page_follows_each_save_and_keeps_the_readers_place(watch, visit):
    for name in ("a", "b", "x", "y", "z"):
        add_level(f"maps/{name}.tmx", GOOD)
    watcher = watch("--out", "out")
    watcher.round()
    tab = visit(Path("out/index.html"))
    level(tab, "maps/a.tmx").locator("summary").click()
    tab.locator("nav").get_by_text("good.tmx").click()
    level(tab, "maps/good.tmx").locator("img").click()
    tab.keyboard.press("+")
    shown = tab.locator("dialog img")
    zoomed, card = shown.bounding_box(), level(tab, "maps/good.tmx").bounding_box()

    save("maps/z.tmx", tmx(BROKEN))
    expect(tab.locator("h1")).to_contain_text("5 passed, 1 failed")
    expect(tab.locator("dialog .title")).to_have_text("maps/good.tmx")
    assert shown.bounding_box() == pytest.approx(zoomed, abs=1)
    assert level(tab, "maps/good.tmx").bounding_box() == pytest.approx(card, abs=2)
    expect(level(tab, "maps/a.tmx")).not_to_have_attribute("open", "")

    source = shown.get_attribute("src")
    save("maps/good.tmx", tmx(BROKEN))
    expect(tab.locator("h1")).to_contain_text("2 failed")
    expect(shown).not_to_have_attribute("src", source)

    save("reach.toml", CONFIG.replace("height = 40", "hieght = 40"))
    expect(tab.get_by_role("alert")).to_contain_text("hieght")
    assert "passed" not in tab.inner_text("body")
    save("reach.toml", CONFIG)
    expect(tab.locator("h1")).to_contain_text("4 passed")

    expect(tab.get_by_text("No longer watching")).to_be_hidden()
    watcher.stop()
    expect(tab.get_by_text("No longer watching")).to_be_visible()


def test_only_changes_that_can_matter_are_heeded(game):
    for name in (".git/objects/a", "node_modules/b/c", "env/pyvenv.cfg", "env/lib/d"):
        write(name, "")
    root = game.resolve()
    watched = Watched.of([Path(".known.json")], [Path()])
    assert watched.folders == {root, root / "maps", root / "env"}
    heeded = ["maps/new.tmx", ".known.json", "../reach.toml", "../a.tiled-project", "."]
    assert all(watched.heeds((root / name).resolve()) for name in heeded)
    assert not any(watched.heeds((root / name).resolve()) for name in ("../log", "maps/.a.swp"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_cannot_be_watched_is_passed_over(game):
    Path("caf\udce9").mkdir()
    watched = Watched.of([Path("a\0b/t.tsx")], [Path()])
    assert watched.folders == {game.resolve(), game.resolve() / "maps"}


def test_a_plain_check_loads_neither_the_watcher_nor_the_pages_templates():
    done = process(sys.executable, "-X", "importtime", *COMMAND[1:], "check")
    assert (done.status, "reach.cli.outputs" in done.err) == (0, True)
    assert "watchfiles" not in done.err
    assert "jinja2" not in done.err
