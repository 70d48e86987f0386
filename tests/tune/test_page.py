import re
import shutil

import pytest
from playwright.sync_api import expect

from tests import kit
from tests.cli.game import REPOSITORY, add_level, edit, tmx
from tests.fit.play import csv_text, play, script
from tests.game import kit as games
from tests.page.browsing import LAPTOP, brightness
from tests.page.watching import save
from tests.tune.game import CONFIG, FLAT, HOSTILE, STEP, WALL, write_game
from tests.tune.serving import PATIENCE

GAMEPAD = """
window.pad = {axes: [0, 0], buttons: Array.from({length: 16}, () => ({pressed: false}))};
navigator.getGamepads = () => [null, pad];
"""


@pytest.fixture
def visit(browser):
    """A script's error, an alert or a request to anywhere else fails the test."""
    tabs, faults = [], []

    def open_tab(server, **options):
        tabs.append(tab := browser.new_page(viewport=LAPTOP, **options))
        tab.set_default_timeout(PATIENCE * 1000)
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: faults.append(dialog.message))
        own = server.address, "data:"
        tab.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        tab.goto(server.address)
        expect(tab.locator("#level-verdict")).not_to_have_text(re.compile("^(checking)?$"))
        return tab

    yield open_tab
    for tab in tabs:
        tab.close()
    assert faults == []


def field(tab, name):
    return tab.get_by_role("spinbutton", name=name, exact=True)


def put(tab, name, value):
    field(tab, name).fill(str(value))
    field(tab, name).press("Enter")


def click(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def row(tab, level):
    return tab.locator(f'.row[data-level="{level}"]')


def expect_rows(tab, *rows):
    patterns = [re.compile("^" + each.replace(" ", ".tmx", 1)) for each in rows]
    expect(tab.locator(".row")).to_have_text(patterns)


def player_gets(tab, condition):
    parts = "const {hidden, dataset: {x, y, fate, did}} = document.querySelector('.player')"
    tab.wait_for_function(f"() => {{ {parts}; return !hidden && ({condition}) }}")


def test_verdicts_follow_a_slider_and_a_click_shows_the_failing_jump(server, visit):
    tab = visit(server)
    expect_rows(tab, "wall still failing", "flat unchanged", "step unchanged")
    envelope = tab.locator(".envelope[src]").get_attribute("src")
    # In the very task in which the slider moves, no verdict is left standing.
    words = tab.get_by_role("slider", name="Jump height").evaluate(
        """slider => {
            slider.value = 25;
            slider.dispatchEvent(new Event("input"));
            return [document.body.className, ...[...document.querySelectorAll(".badge")].map(
                badge => badge.textContent)];
        }"""
    )
    assert words == ["stale-view stale-envelope", *["checking"] * 4]
    expect_rows(tab, "step broken", "wall still failing", "flat unchanged")
    expect(tab.locator("#headline")).to_have_text("1 broken · 1 still failing · 1 unchanged")
    expect(tab.locator("#chart")).to_contain_text("25 px")
    expect(tab.locator("#derived")).to_contain_text("166.7 px/s")
    expect(tab.locator(".envelope[src]")).not_to_have_attribute("src", envelope)

    row(tab, "step.tmx").click()
    expect(tab.locator(".callout")).to_have_text("7 px too high")
    expect(tab.locator(".finding")).to_contain_text(f'goal "{HOSTILE}"')
    expect(tab.locator(".fault .before")).to_have_attribute("d", re.compile("^M"))
    expect(tab.locator(".ledges .unreachable")).to_have_attribute("d", re.compile("^M90,48"))
    expect(tab.locator("[data-key='jump.height'] .safe")).to_have_text(re.compile("Safe from 32"))
    put(tab, "Jump height", 50)
    expect_rows(tab, "wall mended", "flat unchanged", "step unchanged")
    assert tab.locator("img[src=x]").count() == 0


def test_the_level_is_played_by_keyboard_and_gamepad_and_routes_are_watched(server, visit):
    tab = visit(server)
    put(tab, "Jump height", 60)
    tab.locator(".stage").press("Enter")
    player_gets(tab, "x == 8 && y == 96")
    tab.keyboard.down("Space")
    tab.wait_for_function("() => /,36(\\.\\d+)?L/.test(document.querySelector('.trail').outerHTML)")
    tab.keyboard.up("Space")
    tab.keyboard.down("ArrowRight")
    expect(tab.locator(".pin.pickup.taken")).to_have_count(1)
    tab.keyboard.up("ArrowRight")
    tab.keyboard.press("Escape")
    expect(tab.locator(".player")).to_be_hidden()

    click(tab, "Fit")
    box = tab.locator(".content").bounding_box()
    tab.mouse.click(box["x"] + box["width"] * 200 / 256, box["y"] + box["height"] * 95 / 112)
    player_gets(tab, "Math.abs(x - 200) < 1 && y == 96")
    tab.evaluate(GAMEPAD + "pad.axes[0] = -1; pad.buttons[0].pressed = true")
    player_gets(tab, "x < 180 && did == 'jump'")
    tab.evaluate("pad.buttons[9].pressed = true")
    expect(tab.locator("#play")).to_have_text("Play")

    click(tab, "Fit")
    tab.locator(".pin.goal").click()
    player_gets(tab, "fate == 'finished'")


def test_an_arc_is_matched_by_solving_and_set_by_dragging(server, visit, tmp_path):
    tab = visit(server)
    tab.select_option("#aim", label="strong")
    expect(tab.locator("#score")).to_have_text(re.compile("^[1-8]?[0-9]%"))
    click(tab, "Solve")
    expect(tab.locator("#score")).to_have_text("100%")
    expect(field(tab, "Time down")).to_have_value("0.2")
    saved = tab.locator(".ghost.full").get_attribute("d")
    tab.select_option("#ghost", "symmetric")
    expect(tab.locator(".ghost.full")).not_to_have_attribute("d", saved)

    apex, landing = (each.bounding_box() for each in tab.locator(".handle").all())
    x, y = apex["x"] + apex["width"] / 2, apex["y"] + apex["height"] / 2
    tab.mouse.move(x, y)
    tab.mouse.down()
    tab.mouse.move(x, y + (landing["y"] - apex["y"]) / 2, steps=4)
    tab.mouse.up()
    expect(field(tab, "Jump height")).to_have_value("30")
    click(tab, "Undo")
    expect(field(tab, "Jump height")).to_have_value("60")
    tab.locator("[data-handle=landing]").press("ArrowRight")
    expect(field(tab, "Time down")).to_have_value(re.compile(r"^0\.2[0-9]"))

    click(tab, "Match a recording…")
    for text, place in (
        ("x,y\n", "#recording .notice"),
        (csv_text(play(kit.settings(), script(0))), "#aim"),
    ):
        (tmp_path / "run.csv").write_text(text)
        tab.set_input_files("[type=file]", tmp_path / "run.csv")
        click(tab, "Match it")
        expect(tab.locator(place)).to_contain_text("run.csv")
    click(tab, "Solve")
    expect(field(tab, "Run speed")).to_have_value("180")


def test_numbers_are_undone_reset_copied_and_kept_over_a_reload(server, visit):
    tab = visit(server, permissions=["clipboard-read", "clipboard-write"], color_scheme="dark")
    assert brightness(tab.locator("body")) < 40
    assert tab.evaluate("document.documentElement.scrollHeight") == LAPTOP["height"]
    put(tab, "Jump height", -3)
    expect(tab.locator("#message")).to_contain_text("expected a number above 0")
    expect(field(tab, "Jump height")).to_have_value("40")
    put(tab, "Run speed", 150)
    tab.get_by_role("slider", name="Release cut").press("ArrowLeft")
    expect(tab.locator("#unsaved li")).to_have_text(
        ["run.speed120 → 150", "jump.release_cut0.5 → 0.49"]
    )
    expect(tab.locator("#message")).to_be_hidden()
    for keys, left in (("Control+z", 1), ("Control+Shift+z", 2)):
        tab.keyboard.press(keys)
        expect(tab.locator("#unsaved li")).to_have_count(left)
    row(tab, "step.tmx").click()
    expect(tab.locator("#level-name")).to_have_text("step.tmx")

    tab.reload()
    expect(tab.locator("#level-name")).to_have_text("step.tmx")
    click(tab, "Copy as…")
    tab.locator("[data-copy=godot]").click()
    expect(tab.locator("[data-copy=godot]")).to_have_text("Copied")
    assert "move_speed: float = 150.0" in tab.evaluate("navigator.clipboard.readText()")
    click(tab, "Close")
    for name, speed in (("Reset", "120"), ("Undo", "150")):
        click(tab, name)
        expect(field(tab, "Run speed")).to_have_value(speed)


def test_the_page_follows_the_disk_saves_with_care_and_outlasts_the_server(serve, visit, tmp_path):
    config, server = write_game(tmp_path) / "reach.toml", serve(tmp_path)
    tab = visit(server)
    save(tmp_path / "flat.tmx", "<map")
    expect(tab.locator("#map-problem")).to_contain_text("flat.tmx")
    expect_rows(tab, "flat unchecked", "wall still failing", "step unchanged")
    save(tmp_path / "flat.tmx", tmx(WALL))
    add_level(tmp_path / "new.tmx", FLAT)
    expect_rows(tab, "flat still failing", "wall still failing", "new unchanged", "step unchanged")
    expect(tab.locator(".pin.goal.wrong")).to_be_visible()
    save(config, "levels = ")
    expect(tab.locator("#broken-config")).to_contain_text("not valid TOML")
    save(config, CONFIG.replace("120", "130"))
    expect(field(tab, "Run speed")).to_have_value("130")

    put(tab, "Jump height", 50)
    expect(tab.locator("#save")).to_be_enabled()
    edit(config, "130", "140")
    click(tab, "Save")
    expect(tab.locator("#message")).to_contain_text("not saved, as it has changed")
    assert config.read_text() == CONFIG.replace("120", "140")
    click(tab, "Load it, and keep my numbers")
    expect(field(tab, "Run speed")).to_have_value("140")

    assert server.stop() == (130, "")
    expect(tab.locator("#lost")).to_contain_text("connection to reach tune is lost")
    expect(tab.locator("#headline")).to_have_text("4 to check")
    serve(tmp_path, port=server.port)
    expect_rows(tab, "flat mended", "wall mended", "new unchanged", "step unchanged")
    click(tab, "Save")
    expect(tab.locator("#message")).to_have_text("Saved 1 key to reach.toml")
    assert config.read_text() == CONFIG.replace("120", "140").replace("= 40 ", "= 50 ")
    expect(tab.locator("#headline")).to_have_text("4 unchanged")


def test_a_kept_number_stays_with_its_override_or_is_dropped(serve, visit, tmp_path):
    own = '[[override]]\nlevels = "flat.tmx"\njump.height = 56\n'
    config = write_game(tmp_path, CONFIG + own) / "reach.toml"
    tab = visit(serve(tmp_path))
    put(tab, "Jump height", 70)
    put(tab, "Run speed", 150)
    expect(tab.locator("#unsaved li")).to_have_count(2)
    tab.reload()
    expect(tab.locator("#unsaved li")).to_have_count(2)
    save(config, CONFIG + own.replace("flat", "step") + own)
    expect(tab.locator("#outdated")).to_be_visible()
    tab.reload()
    expect(tab.locator("#message")).to_contain_text("dropped: override.0.jump.height")
    expect(tab.locator("#unsaved li")).to_have_text(["run.speed120 → 150"])


def test_a_bundled_level_shows_its_art_and_its_own_move(serve, visit, tmp_path):
    shutil.copytree(REPOSITORY / "levels", tmp_path / "levels")
    tab = visit(serve(tmp_path / "levels", "moves/dash.tmx"))
    tab.wait_for_function("() => document.querySelector('.art').naturalWidth > 300")
    expect(tab.locator("[data-key='dash.speed'] .remark")).to_have_text("only for moves/dash.tmx")
    click(tab, "Play")
    expect(tab.locator("#keys")).to_contain_text("X dash")
    tab.keyboard.down("ArrowRight")
    tab.keyboard.press("x")
    player_gets(tab, "did == 'dash right'")


def test_a_game_has_a_verdict_and_is_played_through_its_keys_doors_and_seams(
    serve, visit, tmp_path
):
    rooms = {
        "yard": games.tmx(
            """
            ....|...
            ....|...
            ....|...
            @.k.|.DD
            ########
            """,
            k=games.item("key"),
            D=games.door("porch", forced="true"),
            **{"|": games.gate("key")},
        ),
        "porch": games.tmx("..\n" * 4 + "@.\n##"),
        "tower": games.tmx(STEP.replace("@", ".")),
    }
    games.write_game(rooms, world={"porch": (0, 0), "tower": (2, 0)}, folder=tmp_path)
    tab = visit(serve(tmp_path, "yard.tmx"))
    expect(tab.locator("#game")).to_have_text("The game can be finished key")
    click(tab, "Play")
    tab.keyboard.down("ArrowRight")
    expect(tab.locator("#level-name")).to_have_text("tower.tmx")
    expect(tab.get_by_role("checkbox", name="key")).to_be_checked()
    player_gets(tab, "x == 90 && y == 80")
    tab.keyboard.up("ArrowRight")
    expect(tab.locator("#watch")).to_be_enabled()
    click(tab, "Watch route")
    player_gets(tab, "fate == 'finished'")

    put(tab, "Jump height", 25)
    expect(tab.locator("#game")).to_contain_text("The game can no longer be finished")
    expect_rows(tab, "tower broken", "yard unchanged", "porch unchanged")
    expect(tab.locator(".callout")).to_have_text("7 px too high")
    expect(tab.locator("[data-key='jump.height'] .safe")).to_have_text(re.compile("(^|from )32"))
