import pytest

from reach.run import changes
from tests.compare.game import Game


@pytest.fixture
def game(tmp_path, monkeypatch, capsys):
    root = tmp_path / "my gàme"
    root.mkdir()
    monkeypatch.chdir(root)
    return Game(root, capsys)


@pytest.fixture
def analysed(monkeypatch):
    """The jump height of each whole analysis that `diff` makes."""
    heights, analyse = [], changes.analyse

    def counted(level, settings, *more):
        heights.append(settings.jump.height)
        return analyse(level, settings, *more)

    monkeypatch.setattr(changes, "analyse", counted)
    return heights
