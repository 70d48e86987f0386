import pytest

from reach.errors import InputError
from reach.game.states.staging import Staging
from reach.game.work import search
from reach.run import levels
from tests.cli.conftest import reach

__all__ = ["reach"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game")


@pytest.fixture(autouse=True)
def no_search_is_kept(monkeypatch):
    monkeypatch.setattr(search, "_kept", {})


@pytest.fixture
def mind_checkpoints(monkeypatch):
    """Once it is called, each room is charted for every checkpoint, whether that matters or not."""

    def minding(self, game, hurt_kills, _exact, real=Staging.__init__):
        real(self, game, hurt_kills, game.rooms)

    return lambda: monkeypatch.setattr(Staging, "__init__", minding)


@pytest.fixture
def minded(mind_checkpoints):
    mind_checkpoints()


@pytest.fixture(params=["passed", "minded"])
def either_way(request, mind_checkpoints):
    if request.param == "minded":
        mind_checkpoints()


@pytest.fixture(autouse=True)
def bugs_show_their_traceback(monkeypatch):
    def failure(error, *where, worded=levels.failure):
        if not isinstance(error, InputError):
            raise error
        return worded(error, *where)

    monkeypatch.setattr("reach.run.rooms.failure", failure)
    monkeypatch.setattr(levels, "failure", failure)
