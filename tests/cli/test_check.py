import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.game import (
    BROKEN,
    COMMAND,
    CONFIG,
    DEAD_END,
    GOOD,
    add_level,
    process,
    write,
)

LONG_JUMP = '[[override]]\nlevels = ["maps/far.tmx"]\nrun = { speed = 400 }\n'
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


def test_a_good_level_passes_with_a_summary_and_nothing_on_standard_error(reach):
    done = reach("check")
    assert (done.status, done.err) == (0, "")
    summary, total = done.out.splitlines()
    assert re.fullmatch(
        r"maps/good.tmx: pass; 2 of 2 ledges reachable; tightest jump \d+ ms \([\d.]+ ticks\)",
        summary,
    )
    assert total == "1 level: 1 passed"


def test_everything_behind_one_failed_jump_is_one_entry_headed_by_the_goal(reach):
    add_level("maps/far.tmx", BROKEN)
    done = reach("check", "maps/far.tmx")
    assert done.status == 1
    entry, others, summary, _ = done.out.splitlines()
    assert entry.startswith("maps/far.tmx:9: error: tile 23, 2 (object 5): ")
    assert entry.endswith("[goal-unreachable]")
    assert "same cause for 3 more pickups" in others
    assert summary.startswith("maps/far.tmx: FAIL; 4 errors; 1 of 2 ledges reachable")
    assert len(reach("check", "maps/far.tmx", "--format=json").json["levels"][0]["findings"]) == 4


def test_a_warning_fails_only_under_strict(reach):
    add_level("maps/pit.tmx", DEAD_END)
    lenient, strict = (reach("check", "--format=json", *more) for more in ([], ["--strict"]))
    assert (lenient.status, lenient.json["ok"]) == (0, True)
    assert (strict.status, strict.json["ok"]) == (1, False)


def test_a_level_with_nothing_to_reach_says_so(reach):
    add_level("maps/good.tmx", "@...\n####")
    assert "nothing to reach" in reach("check").out


def test_an_unreadable_level_exits_2_and_stops_no_other(reach):
    write("maps/cut.tmx", "<map")
    add_level("maps/far.tmx", BROKEN)
    done = reach("check", "maps", "gone.tmx", "--format=json")
    assert (done.status, done.json["ok"]) == (2, False)
    assert list(done.statuses.values()) == ["error", "fail", "pass", "error"]
    assert "maps/cut.tmx:1: " in done.err


def test_a_crash_in_one_level_is_that_levels_error(reach, monkeypatch):
    from reach.game import alone as module

    real = module.analyse
    monkeypatch.setattr(module, "analyse", lambda *a: 1 / 0 if "bug" in a[2] else real(*a))
    add_level("maps/bug.tmx", GOOD)
    done = reach("check", "--format=json")
    assert (done.status, done.statuses) == (2, {"maps/bug.tmx": "error", "maps/good.tmx": "pass"})
    assert "ZeroDivisionError" in done.json["levels"][0]["error"]


def test_a_crash_outside_any_level_exits_2(reach, monkeypatch):
    monkeypatch.setattr("reach.cli.check.headline", lambda *_: 1 / 0)
    assert reach("check").status == 2


def test_a_search_out_of_budget_exits_2(reach):
    done = reach("check", "--set", "search.budget=1")
    assert done.status == 2
    assert "INCONCLUSIVE" in done.out
    assert "search.budget" in done.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "jump.hieght=3"], "height"),
        (["--config", "other.toml"], "other.toml"),
        (["--profile", "small"], "small"),
        (["--jobs", "0"], "--jobs"),
        (["empty"], "no Tiled map"),
        (["--as", "a.tmx"], "exactly one map"),
        (["--out", "reach.toml"], "cannot make the folder"),
        (["--watch", "--write-baseline", "b.json"], "--watch"),
    ],
)
def test_a_bad_argument_exits_2_with_its_cause(reach, arguments, cause):
    Path("empty").mkdir()
    done = reach("check", *arguments)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert "Traceback" not in done.err


def test_a_missing_config_points_to_init(reach):
    Path("reach.toml").unlink()
    done = reach("check", "maps")
    assert done.status == 2
    assert "reach init" in done.err
    assert "mpas: no such file or folder" in reach("check", "mpas").err


def test_settings_that_fail_for_one_level_stop_no_other(reach):
    add_level("maps/far.tmx", GOOD)
    write("reach.toml", CONFIG.replace("run = { speed = 120 }", "") + LONG_JUMP)
    done = reach("check", "--format=json")
    assert (done.status, done.statuses) == (2, {"maps/far.tmx": "pass", "maps/good.tmx": "error"})


def test_unused_matches_and_overrides_warn_from_the_cache_too(reach):
    roles = [f'role = "{role}"\nclass = "{role}"' for role in ("solid", "spawn", "goal")]
    matches = [*roles, 'role = "hazard"\nlayer = "thngs"']
    write("reach.toml", CONFIG + LONG_JUMP + "".join(f"[[match]]\n{m}\n" for m in matches))
    first, second = reach("check"), reach("check")
    assert (first.status, first.err) == (0, second.err)
    assert '"maps/far.tmx" matches no file' in first.err
    assert 'nearest: "things"' in first.err


def test_a_map_given_from_elsewhere_gets_the_config_and_overrides_above_it(reach, monkeypatch):
    add_level("maps/far.tmx", BROKEN)
    write("reach.toml", CONFIG + LONG_JUMP)
    monkeypatch.chdir("..")
    assert reach("check", "game/maps/far.tmx", "--format=json").statuses == {
        "game/maps/far.tmx": "pass"
    }


def test_a_folder_leaves_out_what_is_excluded_and_lists_no_map_twice(reach):
    add_level("maps/far.tmx", BROKEN)
    write("reach.toml", f'exclude = ["maps/far.tmx"]\n{CONFIG}')
    done = reach("check", "maps", "maps/good.tmx", "--format=json")
    assert [level["path"] for level in done.json["levels"]] == ["maps/good.tmx"]


def test_a_copy_is_checked_as_if_it_stood_at_another_path(reach, tmp_path, monkeypatch):
    write("reach.toml", CONFIG + LONG_JUMP)
    copy = add_level(tmp_path / "scratch/copy.tmx", BROKEN)
    monkeypatch.chdir(tmp_path)
    for path, status in (("game/maps/far.tmx", "pass"), ("game/maps/good.tmx", "fail")):
        assert reach("check", copy, "--as", path, "--format=json").statuses == {path: status}
    assert reach("check", "game/maps/good.tmx").status == 0
    write(copy, "<map")
    assert "copy.tmx" not in reach("check", copy, "--as", "game/maps/far.tmx").err


def test_out_gives_levels_of_one_name_a_picture_each_and_a_page(reach):
    add_level("maps/ice/good.tmx", BROKEN)
    write("maps/cut.tmx", "<map")
    reach("check")  # a cached result must not stand in for a picture
    assert reach("check", "--out", "report").status == 2
    pictures = {path.name: path.read_bytes() for path in Path("report").glob("*.png")}
    assert sorted(pictures) == ["ice-good.png", "maps-good.png"]
    assert len(set(pictures.values())) == 2
    page = Path("report/index.html").read_text(encoding="utf-8")
    assert page.index("maps/cut.tmx") < page.index("ice-good.png") < page.index("maps-good.png")


def test_a_console_that_is_not_utf8_gets_no_traceback():
    add_level("maps/far.tmx", BROKEN, name="出口")
    done = process(*COMMAND, "check", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.status, done.err) == (1, "")
    assert r"\u51fa" in done.out


@posix
def test_a_closed_pipe_gets_no_traceback_and_is_no_pass():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "check"], stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_progress_shows_on_a_terminal(reach, monkeypatch):
    add_level("maps/other.tmx", GOOD)
    assert reach("check").err == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    done = reach("check", "--format=json")
    assert "Checking" in done.err
    assert done.json["ok"]


@posix
def test_ctrl_c_exits_130_in_silence():
    with subprocess.Popen([*COMMAND, "check", "--watch"], stderr=subprocess.PIPE) as watcher:
        assert b"watching" in watcher.stderr.readline()
        watcher.send_signal(signal.SIGINT)
        assert (watcher.wait(60), watcher.stderr.read()) == (130, b"")


def test_a_folder_that_may_not_be_entered_is_an_error_and_no_bug(reach, game, monkeypatch):
    def stat(path, *more, real=os.stat, **options):
        if "closed/" in str(path):  # file modes would not stop root
            raise PermissionError(13, "Permission denied", str(path))
        return real(path, *more, **options)

    monkeypatch.setattr(os, "stat", stat)
    run = reach("check", "maps/good.tmx", "maps/closed/a.tmx")
    assert (run.status, "bug" in run.err) == (2, False)
    assert "1 passed, 1 not checked" in run.out
    run = reach("tiled", "install", "--project", "closed/a")
    assert (run.status, "bug" in run.err, "closed/a" in run.err) == (2, False, True)
