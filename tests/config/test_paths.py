import errno
import os

import pytest

from reach.config.load import find_config
from reach.errors import InputError
from tests.config.samples import config

FILES = ["a.tmx", "maps/b.tmx", "maps/old/c.tmx", "maps/.trash/d.tmx", "maps/[1] e.tmj"]


@pytest.fixture
def folder(tmp_path):
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "maps/scores.json").write_text('{"best": 3}')
    return tmp_path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("levels = ['*.tmx', 'a.tmx']", "a"),
        ("levels = 'maps/**/*.tmx'", "bc"),
        ("levels = 'maps/*'", "eb"),
        ("levels = './maps'", "ebc"),
        ("levels = 'maps\\*.tmx'", "b"),
        ("levels = 'maps/../*.tmx'", "a"),
        ("levels = 'maps/[[]1]*'", "e"),
        ("levels = '**/*.tmx'\nexclude = ['**/old']", "ab"),
        ("levels = '**/*.tmx'\nexclude = 'maps/*.tmx'", "ac"),
    ],
)
def test_finding_levels_and_testing_a_path_agree(folder, text, expected):
    loaded = config(text, folder=folder)
    assert "".join(path.stem[-1] for path in loaded.level_paths()) == expected
    assert sorted(folder / n for n in FILES if loaded.lists(folder / n)) == loaded.level_paths()


def test_a_file_need_not_exist_to_be_listed(folder):
    assert config("levels = 'gone/*.tmx'", folder=folder).lists(folder / "gone/x.tmx")


def test_globs_may_start_above_the_config(folder):
    assert config("levels = '../*.tmx'", folder=folder / "maps").level_paths() == [folder / "a.tmx"]


def test_an_override_applies_to_a_level_named_from_the_working_folder(folder, monkeypatch):
    loaded = config("[[override]]\nlevels = 'maps/b.tmx'\ntick_rate = 30", folder=folder)
    monkeypatch.chdir(folder / "maps/old")
    assert loaded.settings(type(folder)("../b.tmx")).tick_rate == 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("levels = ['*.tmx', 'maps/*.json']", r':4: levels: "maps/\*.json" matches no map'),
        ("levels = '*.tmx'\nexclude = '*'", ":5: exclude: it leaves no level"),
        ("", "no levels"),
    ],
)
def test_having_no_level_to_check_is_an_error(folder, text, message):
    with pytest.raises(InputError, match=message):
        config(text, folder=folder).level_paths()


def test_an_override_glob_that_matches_no_file_is_a_warning(folder):
    [warning] = config("[[override]]\nlevels = ['a.tmx', 'b.tmx']", folder=folder).warnings()
    assert warning.endswith(':5: override.0.levels: "b.tmx" matches no file')


def test_the_nearest_config_at_or_above_is_found(folder):
    (folder / "reach.toml").touch()
    (folder / "maps/reach.toml").touch()
    assert find_config(folder / "maps/old/c.tmx") == folder / "maps/reach.toml"
    assert find_config(folder) == folder / "reach.toml"


@pytest.mark.parametrize("pattern", ["maps/*.tmx", "maps/*.TMX", "**/*.tmx", "*/*.tmx", "maps"])
def test_a_glob_keeps_a_suffix_in_capitals_and_a_dangling_link(folder, pattern):
    (folder / "maps/bad.TMX").touch()
    (folder / "maps/gone.tmx").symlink_to("nowhere.tmx")
    loaded = config(f"levels = '{pattern}'", folder=folder)
    for name in ("maps/b.tmx", "maps/bad.TMX", "maps/gone.tmx"):
        assert folder / name in loaded.level_paths()
        assert loaded.lists(folder / name)


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        ("levels = '**/*.tmx'", True),
        ("levels = 'maps'", True),
        ("levels = 'maps/*/*.tmx'", True),
        ("levels = 'maps/old/*.tmx'", True),
        ("levels = '*/*.tmx'", False),
        ("levels = 'maps'\nexclude = '**/old'", False),
    ],
)
def test_a_folder_that_may_hold_levels_must_be_readable(folder, monkeypatch, text, is_refused):
    def scandir(path, real=os.scandir):
        if str(path).endswith("old"):  # file modes would not stop root
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    if is_refused:
        with pytest.raises(InputError, match="old: cannot list the folder: Permission denied"):
            config(text, folder=folder).level_paths()
    else:
        assert folder / "maps/b.tmx" in config(text, folder=folder).level_paths()


def test_a_link_to_a_folder_is_followed_but_not_in_a_circle(folder):
    (folder / "maps/old/up").symlink_to("..")
    (folder / "game").mkdir()
    (folder / "game/linked").symlink_to("../maps")
    found = config("levels = '**/*.tmx'", folder=folder / "game").level_paths()
    assert found == [folder / "game/linked/b.tmx", folder / "game/linked/old/c.tmx"]


def test_a_glob_that_ends_in_a_name_takes_a_file_or_a_folder_of_that_name(folder):
    found = config("levels = ['*/b.tmx', '**/old']", folder=folder).level_paths()
    assert found == [folder / "maps/b.tmx", folder / "maps/old/c.tmx"]
