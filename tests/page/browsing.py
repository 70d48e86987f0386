"""Screens, and reading what a browser shows."""

from playwright.sync_api import expect

from tests.cli.game import BROKEN, CONFIG, DEAD_END, GOOD, add_level, write

LAPTOP = {"width": 1280, "height": 720}
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=60_000)  # a busy machine is no failure


def level(tab, path):
    return tab.locator(".level").filter(has=tab.locator("h2", has_text=path))


def colour(locator, part="backgroundColor"):
    return locator.evaluate("(element, part) => getComputedStyle(element)[part]", part)


def brightness(locator, part="backgroundColor"):
    return sum(map(int, colour(locator, part)[4:-1].split(","))) / 3


def mixed_game(folder):
    """Levels that pass, fail, warn and cannot be read, some with awkward names."""
    write(folder / "reach.toml", CONFIG)
    add_level(folder / "maps/good.tmx", GOOD)
    add_level(folder / "maps/far.tmx", BROKEN, name="unbroken" * 12)
    add_level(folder / "maps/pit.tmx", DEAD_END)
    add_level(folder / f"maps/{'w' * 90}.tmx", GOOD)
    add_level(folder / "maps/水の\u3000洞窟 #1%.tmx", GOOD)
    add_level(folder / "maps/z.tmx", GOOD)
    write(folder / "maps/cut.tmx", "<map")
