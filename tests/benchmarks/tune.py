"""Measure `reach tune` in a real browser against its targets: python -m tests.benchmarks.tune"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.__main__ import SEEDS, run
from tests.benchmarks.levels import typical, write_game
from tests.page.browsing import LAPTOP, QUIET
from tests.tune.serving import Server

HEIGHTS = (90, 102, 85, 108, 99)
OTHER_LEVELS = 60  # enough to keep the workers busy throughout play
PLAY_SECONDS = 5

# Moves the slider, and gives the milliseconds until the arc, the verdict and the envelope show.
MOVE = """height => {
    const start = performance.now();
    const until = (element, holds) => new Promise(done => new MutationObserver((_, observer) => {
        if (!holds()) return;
        observer.disconnect();
        done(performance.now() - start);
    }).observe(element, {attributes: true, childList: true}));
    const slider = document.querySelector("[data-key='jump.height'] [type=range]");
    slider.value = height;
    slider.dispatchEvent(new Event("input"));
    const isFresh = name => () => !document.body.classList.contains(`stale-${name}`);
    return Promise.all([
        until(document.querySelector(".plot"), () => true),
        until(document.body, isFresh("view")),
        until(document.body, isFresh("envelope")),
    ]);
}"""
# Gives the time and the number of each tick that arrives.
WATCH = """seconds => new Promise(done => {
    const player = document.querySelector(".player"), ticks = [];
    new MutationObserver(() => ticks.push([performance.now(), Number(player.dataset.tick)]))
        .observe(player, {attributeFilter: ["data-tick"]});
    setTimeout(() => done(ticks), seconds * 1000);
})"""


def open_level(tab, seed):
    tab.locator(f'.row[data-level="{seed}.tmx"]').click()
    tab.locator("#level-name", has_text=f"{seed}.tmx").wait_for()
    tab.wait_for_selector("body:not(.stale-view):not(.stale-envelope)")


def follow_the_slider(tab, imports):
    """Each move interrupts the checks of other levels, as a designer's would."""
    times = []
    for seed in SEEDS:
        open_level(tab, seed)
        for height in HEIGHTS:
            tab.wait_for_timeout(300)
            times.append(tab.evaluate(MOVE, height + seed))  # no arc is met twice
    arc, verdict, envelope = np.transpose(times)
    print(f"imports: {imports:.0f} ms")
    print(f"the arc: {np.median(arc):.0f} ms (worst {arc.max():.0f} ms)")
    for name, each in (("the verdict", verdict), ("with the envelope", envelope)):
        ratio = np.median(each) / imports
        print(
            f"{name}: {np.median(each):.0f} ms, {ratio:.1f} x imports (worst {each.max():.0f} ms)"
        )


def play_while_checking(tab):
    tab.evaluate(MOVE, 94)
    tab.click("#play")
    tab.wait_for_selector(".player:visible")
    tab.keyboard.down("ArrowRight")
    times, ticks = np.transpose(tab.evaluate(WATCH, PLAY_SECONDS))
    assert "to check" in tab.text_content("#headline"), "the other levels were done too soon"
    rate, gaps = 1000 * np.polyfit(times, ticks, 1)[0], np.diff(times)
    print(
        f"play: {rate:.1f} ticks a second; 99% within {np.percentile(gaps, 99):.0f} ms of the last"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_game(Path(folder), {seed: typical(seed) for seed in range(1, OTHER_LEVELS + 2)})
        # Before the server starts, since its workers would slow the yardstick.
        imports = 1000 * np.median([run("-c", "import numpy, shapely")[0] for _ in range(15)])
        server = Server(folder)
        try:
            program = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = playwright.chromium.launch(executable_path=program, args=QUIET)
            page = browser.new_page(viewport=LAPTOP)
            page.goto(server.address)
            follow_the_slider(page, imports)
            play_while_checking(page)
        finally:
            server.stop()
