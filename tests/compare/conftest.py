import pytest

from tests.compare.game import Game


@pytest.fixture
def game(tmp_path, monkeypatch, capsys):
    root = tmp_path / "my gàme"
    root.mkdir()
    monkeypatch.chdir(root)
    return Game(root, capsys)
