import pytest

from reach.cli import main
from tests.cli.game import CONFIG, GOOD, Outcome, add_level, write


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    """The working folder holds a config and one level that passes."""
    folder = tmp_path / "game"
    write(folder / "reach.toml", CONFIG)
    add_level(folder / "maps/good.tmx", GOOD)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def reach(capsys):
    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as refusal:
            status = refusal.code
        return Outcome(status, *capsys.readouterr())

    return run
