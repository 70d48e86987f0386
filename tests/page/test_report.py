"""The report in a real browser."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from reach.cli import main
from reach.draw.style import BROWN, GREEN, RED
from reach.files.signature import unsign
from tests.cli.game import BROKEN, CONFIG, DEAD_END, GOOD, add_level, write
from tests.draw.pixels import coloured, decoded
from tests.page.browsing import LAPTOP, PHONE, brightness, colour, level, mixed_game

INDEX = Path("out/index.html")
KNOWN = "pass with known findings"
BADGES = {"good": GREEN, "doubtful": BROWN, "bad": RED}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    mixed_game(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        main(["check", "--out", "out", "--jobs=1"])
    return folder / INDEX


def zoomed_in(tab):
    """Opens a picture, and gives the means to measure it."""
    level(tab, "maps/good.tmx").locator("img").click()
    return tab.locator("dialog img").bounding_box


def spot_under(box, x, y):
    return (x - box["x"]) / box["width"], (y - box["y"]) / box["height"]


def test_keys_pan_zoom_fit_and_close(report, visit):
    tab = visit(report)
    link = level(tab, "maps/good.tmx").locator("a.picture")
    link.press("Enter")
    box = tab.locator("dialog img").bounding_box
    fitted, stage = box(), tab.locator(".stage").bounding_box()
    assert max(fitted[side] / stage[side] for side in ("width", "height")) == pytest.approx(1, 0.01)
    tab.keyboard.press("+")
    larger = box()
    assert larger["width"] == pytest.approx(1.5 * fitted["width"])
    tab.keyboard.press("ArrowRight")
    tab.keyboard.press("ArrowUp")
    assert (box()["x"], box()["y"]) == pytest.approx((larger["x"] - 80, larger["y"] + 80), abs=0.1)
    tab.keyboard.press("-")
    assert box()["width"] == pytest.approx(fitted["width"])
    tab.keyboard.press("0")
    assert box() == fitted
    tab.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_the_wheel_zooms_about_the_pointer_a_drag_pans_and_fit_undoes_both(report, visit):
    tab = visit(report)
    box = zoomed_in(tab)
    fitted = box()
    tab.mouse.move(300, 400)
    tab.mouse.wheel(0, -120)
    expect(tab.locator("output")).not_to_have_text(f"{fitted['width'] / 9:.0f}%")
    larger = box()
    assert larger["width"] > 1.2 * fitted["width"]
    assert spot_under(larger, 300, 400) == pytest.approx(spot_under(fitted, 300, 400), abs=1e-3)
    tab.mouse.down()
    tab.mouse.move(350, 370)
    tab.mouse.up()
    tab.mouse.move(600, 600)
    assert (box()["x"], box()["y"]) == pytest.approx((larger["x"] + 50, larger["y"] - 30), abs=0.1)
    tab.get_by_role("button", name="Fit").click()
    assert box() == fitted


def test_a_pinch_zooms_about_the_fingers(report, visit):
    tab = visit(report, **PHONE)
    box = zoomed_in(tab)
    fitted, screen = box(), tab.context.new_cdp_session(tab)
    for kind, spread in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90)):
        fingers = [{"x": 140 + side * spread, "y": 340, "id": side + 1} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(tab.locator("output")).to_have_text(f"{fitted['width'] / 3:.0f}%")
    assert spot_under(box(), 140, 340) == pytest.approx(spot_under(fitted, 140, 340), abs=0.01)


def test_a_picture_cannot_be_lost_off_the_screen_and_the_next_is_a_key_away(report, visit):
    tab = visit(report)
    box = zoomed_in(tab)
    for _ in range(8):
        tab.keyboard.press("Shift+ArrowLeft")
    assert LAPTOP["width"] / 2 < box()["x"] < LAPTOP["width"] - 50
    tab.keyboard.press("PageUp")
    expect(tab.locator("dialog .title")).to_have_text("maps/pit.tmx")
    assert box()["x"] < LAPTOP["width"] / 2


def test_show_centres_the_picture_on_the_miss(report, visit):
    tab = visit(report)
    level(tab, "maps/far.tmx").get_by_role("button", name="Show").first.click()
    spot, stage = (tab.locator(each).bounding_box() for each in (".spot", ".stage"))
    for corner, side in (("x", "width"), ("y", "height")):
        middles = [box[corner] + box[side] / 2 for box in (spot, stage)]
        assert middles[0] == pytest.approx(middles[1], abs=1)
    assert coloured(decoded(tab.screenshot(clip=spot)), RED).sum() > 50


def test_nothing_overflows_a_phone(report, visit):
    tab = visit(report, **PHONE)
    tab.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert tab.evaluate("document.documentElement.scrollWidth") == 320
    level(tab, "wwww").locator("img").click()
    for button in tab.locator("dialog button").all():
        box = button.bounding_box()
        assert 0 <= box["x"] <= 320 - box["width"]
        assert 0 <= box["y"] <= 640 - box["height"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_is_the_systems_until_the_button_chooses(report, visit, scheme):
    tab = visit(report, color_scheme=scheme)
    body = tab.locator("body")
    assert (brightness(body) < 50) == (brightness(body, "color") > 200) == (scheme == "dark")
    tab.get_by_role("button", name="Dark").click()
    tab.reload()
    assert (brightness(body) < 50) == (scheme == "light")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_a_link_goes_by_path_and_lands_on_its_level_before_any_picture_loads(report, visit, screen):
    tab = visit(report, **screen)
    tab.route("**/*.png", lambda route: None)
    tab.goto("about:blank")
    tab.goto(f"{report.as_uri()}#maps/good.tmx", wait_until="domcontentloaded")
    expect(level(tab, "maps/good.tmx").locator("h2")).to_be_in_viewport()
    before = level(tab, "maps/good.tmx").bounding_box()
    tab.unroute_all(behavior="ignoreErrors")
    loaded = visit(report, "#maps/good.tmx", **screen)
    assert level(loaded, "maps/good.tmx").bounding_box() == pytest.approx(before, abs=1)
    assert before["y"] == pytest.approx(12, abs=1)


def test_a_link_opens_a_collapsed_level_whose_name_reads_as_it_is_spelled(report, visit):
    tab = visit(report)
    tab.get_by_role("button", name="Collapse all").click()
    tab.locator("nav").get_by_text("洞窟").click()
    target = tab.locator(":target")
    assert target.locator(".path").text_content() == "maps/水の\u3000洞窟 #1%.tmx"
    expect(target.locator("img")).to_be_in_viewport()
    expect(target.locator("img")).to_have_js_property("naturalWidth", 900)


def test_the_worst_come_first_and_a_collapsed_level_says_what_is_lost(report, visit):
    tab = visit(report)
    order = ["maps/cut.tmx", "maps/far.tmx", "maps/pit.tmx", "maps/good.tmx"]
    assert tab.locator("nav .path").all_inner_texts()[:4] == order
    tab.get_by_role("button", name="Collapse all").click()
    lost = f'Out of reach: goal "{"unbroken" * 12}", 3 pickups'
    assert level(tab, "maps/far.tmx").inner_text().splitlines()[-1] == lost
    assert "not valid XML" in level(tab, "maps/cut.tmx").inner_text()


def test_a_level_with_warnings_does_not_look_like_a_clean_pass(report, visit):
    tab = visit(report)
    badges = [level(tab, f"maps/{name}.tmx").locator(".badge") for name in ("good", "pit", "far")]
    assert len({colour(badge) for badge in badges}) == 3
    assert [badge.inner_text() for badge in badges] == ["PASS", "PASS WITH WARNINGS", "FAIL"]


def test_without_scripts_a_picture_is_a_link(report, visit):
    tab = visit(report, java_script_enabled=False)
    assert tab.locator("button:visible").count() == 0
    level(tab, "maps/good.tmx").locator("img").click()
    expect(tab).to_have_url(report.with_name("good.png").as_uri())


@pytest.mark.parametrize(
    ("drawing", "arguments", "status", "word", "tone"),
    [
        (GOOD, ["--strict"], 0, "pass", "good"),
        (BROKEN, [], 1, "fail", "bad"),
        (DEAD_END, [], 0, "pass with warnings", "doubtful"),
        (DEAD_END, ["--strict"], 1, "fail", "bad"),
        (BROKEN, ["--baseline", "known.json"], 0, KNOWN, "doubtful"),
        (BROKEN, ["--write-baseline", "new.json"], 0, KNOWN, "doubtful"),
        (
            DEAD_END,
            ["--strict", "--baseline=known.json"],
            0,
            KNOWN,
            "doubtful",
        ),
    ],
    ids=["clean", "error", "warning", "strict", "baseline", "rewritten", "both"],
)
def test_the_page_the_picture_and_the_exit_status_agree(
    reach, visit, drawing, arguments, status, word, tone
):
    add_level("maps/good.tmx", drawing)
    reach("check", "--write-baseline", "known.json")
    assert reach("check", "--out", "out", *arguments).status == status
    tab = visit(INDEX)
    assert tab.locator(f".level.{tone} .badge").inner_text() == word.upper()
    assert tab.inner_text(f"header.{tone} .badge") == word.upper()
    png = Path("out/good.png").read_bytes()
    top = decoded(png)[:50]
    assert [each for each in BADGES if coloured(top, BADGES[each]).sum() > 500] == [tone]
    assert unsign(png)[1].verdict[0] == word.upper()


def test_the_gates_verdict_changes_nothing_of_a_picture_but_its_first_two_lines(reach):
    add_level("maps/good.tmx", DEAD_END)
    reach("check", "--out", "raw")
    reach("check", "--out", "out", "--strict")
    raw, judged = (decoded(Path(folder, "good.png").read_bytes()) for folder in ("raw", "out"))
    rows = np.flatnonzero((raw != judged).any(axis=(1, 2)))
    assert rows.max() < 72


def test_known_findings_and_warnings_of_the_config_and_the_baseline_are_shown(reach, visit):
    for name in ("far", "mended"):
        add_level(f"maps/{name}.tmx", BROKEN)
    reach("check", "--write-baseline", "known.json")
    add_level("maps/mended.tmx", GOOD)
    write("reach.toml", f'{CONFIG}[[override]]\nlevels = ["gone.tmx"]\nrun = {{ speed = 9 }}\n')
    reach("check", "--out", "out", "--baseline", "known.json")
    tab = visit(INDEX)
    assert '"gone.tmx" matches no file' in tab.inner_text("header")
    assert "no longer applies" in tab.inner_text("header")
    assert "Out of reach" in level(tab, "maps/far.tmx").locator(".gist").inner_text()


def test_a_diff_says_first_what_a_level_loses(reach, visit):
    assert reach("diff", "--set", "run.speed=20", "--out", "out").status == 1
    tab = visit(INDEX)
    assert tab.inner_text("h1").split() == ["FAIL", "1", "of", "1", "level", "breaks"]
    assert tab.inner_text(".gist").startswith("loses 1 goal")
    for picture in tab.locator("main img").all():
        picture.scroll_into_view_if_needed()
        expect(picture).to_have_js_property("naturalHeight", int(picture.get_attribute("height")))


def test_a_click_on_the_map_of_a_game_opens_the_room(reach, visit, tmp_path, monkeypatch):
    from tests.game.kit import door, tmx, write_game

    (tmp_path / "castle").mkdir()
    monkeypatch.chdir(tmp_path / "castle")
    write_game({"a": tmx("@.D ###", D=door("b #1")), "b #1": tmx("@.G ###")})
    assert reach("check", "--out", "out").status == 0
    tab = visit(tmp_path / "castle/out/index.html")
    expect(tab.locator("main > :first-child h2")).to_have_text("The game can be finished")
    assert tab.locator(".map img").evaluate("picture => picture.naturalWidth") > 0
    tab.get_by_role("button", name="Collapse all").click()
    tab.locator('.map a[aria-label="b #1.tmx"]').click()
    expect(level(tab, "b #1.tmx").locator("img")).to_be_in_viewport()
    expect(level(tab, "a.tmx").locator("img")).to_be_hidden()
