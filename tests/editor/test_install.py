import json
import sys
from pathlib import Path

import pytest

from reach.cli import main
from reach.editor.install import user_extensions
from tests.editor.studio import write


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("platform", "variable", "folder"),
    [
        ("linux", None, ".config/tiled/extensions"),
        ("linux", "XDG_CONFIG_HOME", "moved/tiled/extensions"),
        ("darwin", "XDG_CONFIG_HOME", "Library/Preferences/Tiled/extensions"),
        ("win32", None, "AppData/Local/Tiled/extensions"),
        ("win32", "LOCALAPPDATA", "moved/Tiled/extensions"),
    ],
)
def test_each_system_has_its_folder(home, monkeypatch, platform, variable, folder):
    if variable:
        monkeypatch.setenv(variable, str(home / "moved"))
    assert user_extensions(platform) == home / folder


def test_install_records_this_python_and_uninstall_leaves_the_rest_alone(capsys):
    other = write(user_extensions() / "other.js", "")
    assert main(["tiled", "install"]) == main(["tiled", "install", "--timeout", "9"]) == 0
    settings = json.loads((user_extensions() / "reach" / "settings.json").read_text())
    assert (settings["python"], settings["timeout"]) == (sys.executable, 9)
    assert main(["tiled", "uninstall"]) == main(["tiled", "uninstall"]) == 0
    assert list(user_extensions().iterdir()) == [other]
    assert "Nothing is installed" in capsys.readouterr().out


def test_a_project_gets_it_in_the_folder_that_it_names(home, monkeypatch):
    project = write(home / "game" / "a.tiled-project", '{"extensionsPath": "tools/é"}')
    monkeypatch.chdir(write(home / "game" / "maps" / "a.tmx", "").parent)
    assert main(["tiled", "install", "--project"]) == 0
    folder = home / "game" / "tools" / "é" / "reach"
    assert (folder / "reach.js").exists()
    assert not user_extensions().exists()
    assert main(["tiled", "uninstall", "--project", str(project)]) == 0
    assert not folder.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no .tiled-project"),
        ("[", "not a Tiled project"),
        ('{"extensionsPath": ""}', "no extensions folder"),
    ],
)
def test_a_project_that_cannot_take_it_says_why(home, capsys, content, cause):
    if content:
        write(home / "a.tiled-project", content)
    assert main(["tiled", "install", "--project"]) == 2
    assert cause in capsys.readouterr().err


def test_another_extension_s_files_are_not_overwritten():
    theirs = write(user_extensions() / "reach" / "settings.json", "theirs")
    assert main(["tiled", "install"]) == 2
    assert main(["tiled", "uninstall"]) == 0
    assert theirs.read_text() == "theirs"


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "soon"])
def test_a_wait_must_be_bounded(seconds, capsys):
    with pytest.raises(SystemExit):
        main(["tiled", "install", f"--timeout={seconds}"])
    assert "expected seconds" in capsys.readouterr().err
