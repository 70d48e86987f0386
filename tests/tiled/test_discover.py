import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from reach.errors import InputError
from reach.tiled.discover import find_maps, find_project, is_map
from reach.tiled.load import load_map
from tests.tiled.maps import CASES, objects, reader, tmx

JSON_MAP = (CASES / "json_map.tmj").read_text()
XML_MAP = (CASES / "enc_csv.tmx").read_text()


def judged(name, content):
    return is_map(Path(name), reader({name: content}))


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def python(code, **environment):
    root = Path(__file__).parents[2]
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=root, env=os.environ | environment, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode().strip()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.TMX", "anything"),
        ("a.Tmj", ""),
        ("a.JSON", "\ufeff" + JSON_MAP),
        ("a.json", JSON_MAP.encode("utf-16")),
        ("a.json", f"<<<<<<< HEAD\n{JSON_MAP}\n=======\n{JSON_MAP}\n>>>>>>> other\n"),
        ("a.xml", f"<<<<<<< HEAD\n{XML_MAP}\n=======\n{XML_MAP}\n>>>>>>> other\n"),
        ("a.xml", "<!-- <tileset> -->" + tmx("")),
    ],
)
def test_a_map_is_known_by_its_suffix_or_content(name, content):
    assert judged(name, content)


@pytest.mark.parametrize(("name", "content"), [("a.json", JSON_MAP), ("a.xml", XML_MAP)])
def test_a_map_cut_short_anywhere_is_still_a_map(name, content):
    assert all(judged(name, content[:length]) for length in range(len(content) + 1))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsx", XML_MAP),
        ("a.json", (CASES / "t.tsj").read_text()),
        ("a.json", (CASES / "t.tsj").read_text()[:-20]),
        ("a.xml", (CASES / "t.xml").read_text()),
        ("a.json", '{"type": "template", "object": {}}'),
        ("a.json", '{"name": "game", "layers": ["sky"]}'),
        ("a.json", '{\n// a comment\n"compilerOptions": {}}'),
        ("a.json", "[1, 2]"),
        ("a.xml", '<map><entry key="a"/></map>'),
    ],
)
def test_tilesets_and_unrelated_files_are_not_maps(name, content):
    assert not judged(name, content)


def test_a_search_is_sorted_and_skips_folders_that_are_not_the_games(tmp_path):
    make(tmp_path, "b.tmx", "a/z.tmj", "a/t.tsx", "._b.tmx", ".git/x.tmx", "node_modules/p/x.tmx")
    make(tmp_path, "env/pyvenv.cfg", "env/lib/x.tmx")
    assert find_maps(tmp_path) == [tmp_path / "a/z.tmj", tmp_path / "b.tmx"]


def test_a_folder_that_cannot_be_listed_is_an_error(tmp_path):
    with pytest.raises(InputError, match="cannot list the folder"):
        find_maps(tmp_path / "absent")


def test_the_nearest_project_counts_even_above_the_working_folder(tmp_path, monkeypatch):
    make(tmp_path, "far.tiled-project", "a/near.tiled-project", "a/b/c/m.tmx")
    assert find_project(tmp_path / "a/b/c/m.tmx") == tmp_path / "a/near.tiled-project"
    monkeypatch.chdir(tmp_path / "a/b")
    assert find_project(Path("c/m.tmx")) == Path("../near.tiled-project")


def test_every_file_goes_through_the_reader_once_by_a_normal_path():
    things = objects('<object template="../r.tx"/>' * 2)
    content = tmx(things, '<tileset firstgid="1" source="../ns.tsx"/>')
    read, seen = reader({"maps/m.tmx": content, "g.tiled-project": "{}"}), []

    def record(path):
        seen.append(path.as_posix())
        return read(path)

    load_map(Path("x/../maps/m.tmx"), record, lambda _: Path("maps/../g.tiled-project"))
    assert sorted(seen) == ["g.tiled-project", "maps/m.tmx", "ns.tsx", "r.tx", "t.png"]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("discover", {"numpy", "shapely", "pytmx"}),
        ("model", {"pytmx"}),
        ("load", {"PIL", "zstandard"}),
    ],
)
def test_an_import_is_silent_and_brings_in_only_what_it_needs(module, unwanted):
    code = f"import sys, reach.tiled.{module}; print(*{unwanted} & sys.modules.keys())"
    assert python(code) == (0, "")


def test_the_banner_of_an_installed_pygame_is_not_printed(tmp_path):
    (tmp_path / "pygame.py").write_text("print('Hello from pygame'); raise ImportError")
    assert "Hello" in python("import pytmx", PYTHONPATH=str(tmp_path))[1]
    assert python("import reach.tiled.load", PYTHONPATH=str(tmp_path)) == (0, "")


def test_a_project_that_lists_the_map_wins_even_from_a_folder_beside_it(tmp_path):
    make(tmp_path, "reach.toml", "maps/cave/m.tmx", "art/a.tiled-project", "tiled/p.tiled-project")
    level, beside = tmp_path / "maps/cave/m.tmx", tmp_path / "tiled/p.tiled-project"
    near = tmp_path / "maps/near.tiled-project"
    (tmp_path / "art/a.tiled-project").write_text('{"folders": ["."]}')
    beside.write_text('{"folders": ["../sounds"]}')
    assert find_project(level) is None
    near.write_text('{"folders": ["menus"]}')
    assert find_project(level) == near
    beside.write_text(json.dumps({"folders": ["..\\maps"]}))
    assert find_project(level) == beside
    beside.write_text("<<<<<<< HEAD")
    assert find_project(level) == beside


def test_the_search_for_a_project_does_not_look_into_the_games_neighbours(tmp_path):
    make(tmp_path, "game/.git/HEAD", "game/m.tmx", "other/p.tiled-project")
    (tmp_path / "other/p.tiled-project").write_text('{"folders": [".."]}')
    assert find_project(tmp_path / "game/m.tmx") is None
