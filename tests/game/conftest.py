import pytest

from reach.errors import InputError
from reach.run import levels
from tests.cli.conftest import reach

__all__ = ["reach"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game")


@pytest.fixture(autouse=True)
def bugs_show_their_traceback(monkeypatch):
    def failure(error, *where, worded=levels.failure):
        if not isinstance(error, InputError):
            raise error
        return worded(error, *where)

    monkeypatch.setattr("reach.run.rooms.failure", failure)
    monkeypatch.setattr(levels, "failure", failure)
