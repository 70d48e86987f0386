import signal

import pytest

from tests.games import GAMES

# A shell ignores Ctrl-C in its background jobs, and the processes that tests start would too.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
