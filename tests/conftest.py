import os
import signal
from pathlib import Path

import pytest

from tests.games import GAMES

pytest.register_assert_rewrite("tests.game.kit")

# A shell ignores Ctrl-C in its background jobs, and the processes that tests start would too.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests in tests/long.txt")


def pytest_collection_modifyitems(config, items):
    """Each line of long.txt begins the ids of tests that would take CI past its ten minutes."""
    if config.getoption("--all") or "REACH_SEEDS" in os.environ:
        return
    lines = Path(__file__).with_name("long.txt").read_text().splitlines()
    long = tuple(f"tests/{line}" for line in lines)
    config.hook.pytest_deselected(items=[item for item in items if item.nodeid.startswith(long)])
    items[:] = [item for item in items if not item.nodeid.startswith(long)]


def pytest_report_header():
    return f"real games: {GAMES if GAMES.is_dir() else 'absent, so their tests skip'}"


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("REACH_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True, scope="session")
def _cache_folder_for_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REACH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
