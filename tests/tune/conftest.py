import pytest

from tests.page.conftest import browser  # noqa: F401
from tests.tune.game import write_game
from tests.tune.serving import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """For tests that change no file."""
    running = Server(write_game(tmp_path_factory.mktemp("game")))
    yield running
    assert running.stop()[1] == ""


@pytest.fixture
def serve():
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    assert {each.stop()[1] for each in servers if each.process.poll() is None} <= {""}


@pytest.fixture
def level(tmp_path):
    return tmp_path / "a.tmx"
