import os
import shutil

import pytest

from tests.cli.conftest import game, reach  # noqa: F401
from tests.page.browsing import LAPTOP, QUIET
from tests.page.watching import Watcher


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file as a designer would. A script's error or a use of the network fails the test."""
    tabs, faults = [], []

    def note(request):
        if not request.url.startswith(("file:", "data:")):
            faults.append(request.url)

    def open_tab(file, fragment="", **options):
        tabs.append(tab := browser.new_page(**{"viewport": LAPTOP, **options}))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", note)
        tab.goto(file.resolve().as_uri() + fragment)
        return tab

    yield open_tab
    for tab in tabs:
        tab.close()
    assert faults == []


@pytest.fixture
def watch():
    watchers = []

    def start(*arguments):
        watchers.append(Watcher(arguments))
        return watchers[-1]

    yield start
    for watcher in watchers:
        watcher.stop()
