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
