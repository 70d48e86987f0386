import os
import shutil
import sys
from pathlib import Path

import pytest

from reach.run import cache
from tests.cli.game import BROKEN, GOOD, REPOSITORY, TILESET, add_level, edit, process, write


@pytest.fixture
def analyses(monkeypatch):
    """The paths of the levels that were analysed rather than recalled."""
    from reach.game import alone as module

    paths, real = [], module.analyse
    monkeypatch.setattr(module, "analyse", lambda *a: paths.append(a[2]) or real(*a))
    return paths


def test_a_hit_prints_the_same_bytes_without_analysing(reach, analyses):
    add_level("maps/far.tmx", BROKEN)
    assert reach("check", "--format=json").out == reach("check", "--format=json").out
    assert analyses == ["maps/far.tmx", "maps/good.tmx"]


def test_a_hit_imports_nothing_heavy(reach):
    reach("check")
    done = process(sys.executable, "-X", "importtime", "-m", "reach", "check")
    imported = {line.split("|")[-1].strip() for line in done.err.splitlines()}
    assert (done.status, "msgspec" in imported) == (0, True)
    assert not imported & {"numpy", "shapely", "pytmx", "matplotlib", "rich"}
    assert not imported & {"multiprocessing", "concurrent.futures"}


def test_no_cache_neither_reads_nor_writes(reach, analyses, cache_folder):
    reach("check", "--no-cache")
    assert list(cache_folder.iterdir()) == []
    reach("check")
    reach("check", "--no-cache")
    assert len(analyses) == 3


@pytest.mark.parametrize(
    "change",
    [
        lambda: edit("maps/good.tmx", 'x="176"', 'x="976"'),
        lambda: edit("maps/t.tsx", "solid", "decor"),
        lambda: edit("reach.toml", "120", " 20"),
        lambda: Path("maps/t.tsx").unlink(),
        lambda: write("new.tiled-project", "{"),
    ],
    ids=["map", "tileset", "config", "deleted tileset", "new project"],
)
def test_a_change_to_any_input_is_seen_whatever_its_size_and_time(reach, change):
    assert reach("check").status == 0
    times = {path: path.stat().st_mtime_ns for path in Path().rglob("*.*")}
    change()
    for path in filter(Path.exists, times):
        os.utime(path, ns=(times[path], times[path]))
    assert reach("check").status == reach("check", "--no-cache").status != 0


def test_a_file_that_could_not_be_read_counts_once_it_appears(reach, analyses):
    write("maps/t.tsx", TILESET.replace(' width="32" height="16"', ""))
    assert [reach("check").status, reach("check").status, len(analyses)] == [0, 0, 1]
    write("maps/t.png", "art")
    reach("check")
    assert len(analyses) == 2


def test_another_version_of_the_source_is_a_miss(reach, tmp_path, cache_folder):
    reach("check")
    [entry] = cache_folder.iterdir()
    before = entry.read_bytes()
    package = shutil.copytree(REPOSITORY / "reach", tmp_path / "other/reach")
    edit(package / "report/names.py", "LONGEST = 60", "LONGEST = 61")
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    assert process(sys.executable, "-m", "reach", "check", env=environment).status == 0
    assert entry.read_bytes() != before


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-40],
        lambda content: b"\x80\x04N.",
        lambda content: b"[" * 100_000,
        lambda content: content.replace(b'"fail"', b'"pass"'),
    ],
)
def test_a_damaged_entry_changes_nothing(reach, cache_folder, damage):
    add_level("maps/good.tmx", BROKEN)
    first = reach("check")
    [entry] = cache_folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    again = reach("check")
    assert (again.status, again.out, again.err) == (1, first.out, "")


def test_an_entry_under_another_jobs_name_is_not_believed(reach, cache_folder):
    assert reach("check").status == 0
    [passing] = cache_folder.iterdir()
    assert reach("check", "--set=run.speed=20").status == 1
    [failing] = set(cache_folder.iterdir()) - {passing}
    shutil.copy(passing, failing)
    assert reach("check", "--set=run.speed=20").status == 1


def test_two_games_with_the_same_file_names_can_share_a_cache(reach, game, monkeypatch):
    other = shutil.copytree(game, game.with_name("other"))
    add_level(other / "maps/good.tmx", BROKEN)
    for folder, status in [(game, 0), (other, 1)] * 2:
        monkeypatch.chdir(folder)
        assert reach("check").status == status


def test_a_cache_that_cannot_be_written_changes_nothing(reach, monkeypatch):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, "reach.toml/cache")
    done = reach("check")
    assert (done.status, done.err) == (0, "")


def test_a_write_clears_old_entries_and_no_other_file(reach, cache_folder):
    reach("check")
    [entry] = cache_folder.iterdir()
    old = write(entry.with_stem(entry.stem[:2] + "0" * 62), "")
    foreign = write(entry.with_stem(entry.stem[:2] + "-notes"), "")
    for path in (old, foreign):
        os.utime(path, (0, 0))
    add_level("maps/good.tmx", GOOD, name="edited")
    reach("check")
    assert set(cache_folder.iterdir()) == {entry, foreign}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other folders")
def test_the_cache_is_in_the_users_cache_folder_unless_told(reach, monkeypatch, tmp_path):
    monkeypatch.delenv(cache.FOLDER_VARIABLE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "mine"))
    reach("check")
    assert [path.suffix for path in (tmp_path / "mine/reach").iterdir()] == [".json"]
