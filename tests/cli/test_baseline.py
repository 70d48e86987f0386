import json
import shutil
from pathlib import Path

import pytest

from reach import Finding, LevelResult, Target
from reach.report.baseline import Baseline
from tests.cli.game import BROKEN, DEAD_END, GOOD, add_level, edit, write

VERSION_1 = Path(__file__).parent / "baselines/version-1.json"
KNOWN, RECORD = ("--baseline", "known.json"), ("--write-baseline", "known.json")


@pytest.fixture(autouse=True)
def known_faults(game):
    add_level("maps/far.tmx", BROKEN)
    shutil.copy(VERSION_1, "known.json")


def entries():
    return json.loads(Path("known.json").read_bytes())["findings"]


def test_a_version_1_baseline_passes_its_findings_from_any_folder(reach, monkeypatch):
    done = reach("check", *KNOWN)
    assert (done.status, done.err) == (0, "")
    assert "4 known findings in the baseline" in done.out
    monkeypatch.chdir("maps")
    assert reach("check", "far.tmx", "--baseline", "../known.json").status == 0


def test_rewriting_keeps_the_reasons_and_changes_no_byte(reach):
    assert reach("check", *RECORD).status == 0
    assert Path("known.json").read_text("utf-8") == VERSION_1.read_text("utf-8")


def test_only_a_new_finding_fails(reach):
    coin = '<object id="9" type="pickup" x="330" y="32" width="8" height="8"/>'
    edit("maps/far.tmx", "</objectgroup>", f"{coin}</objectgroup>")
    done = reach("check", "maps/far.tmx", "--format=json", *KNOWN)
    assert done.status == 1
    assert [finding["object_id"] for finding in done.json["levels"][0]["findings"]] == [9]


def test_entries_follow_objects_through_a_resize_and_a_rename(reach):
    add_level("maps/far.tmx", "\n".join(["." * 24] * 9 + BROKEN.split()), name="renamed")
    assert (reach("check", *KNOWN).status, reach("check", *KNOWN).err) == (0, "")
    reach("check", *RECORD)
    assert (entries()[0]["tile"], entries()[0]["reason"]) == ([23, 11], "needs the dash")


def test_a_known_tile_coin_does_not_excuse_its_neighbour(reach):
    add_level("maps/far.tmx", BROKEN.replace("ooo.", "cc.."))
    reach("check", *RECORD)
    assert reach("check", *KNOWN).status == 0
    add_level("maps/far.tmx", BROKEN.replace("ooo.", "c.c."))
    assert reach("check", *KNOWN).status == 1


def test_a_known_trap_survives_a_small_edit_but_not_becoming_an_error(reach):
    add_level("maps/pit.tmx", DEAD_END)
    reach("check", *RECORD)
    add_level("maps/pit.tmx", "." * 10 + DEAD_END)
    assert reach("check", "--strict", *KNOWN).status == 0
    assert reach("check", "--set", "rules.dead-end=error", *KNOWN).status == 1


@pytest.mark.parametrize("mend", [lambda path: add_level(path, GOOD), Path.unlink])
def test_entries_of_a_mended_or_deleted_level_are_reported_then_dropped(reach, mend):
    mend(Path("maps/far.tmx"))
    done = reach("check", *KNOWN)
    assert (done.status, done.err.count("no longer applies")) == (0, 4)
    reach("check", *RECORD)
    assert entries() == []


def test_entries_of_a_level_without_a_verdict_are_neither_stale_nor_dropped(reach):
    assert reach("check", "maps/good.tmx", *KNOWN).err == ""
    reach("check", "maps/good.tmx", *RECORD)
    write("maps/far.tmx", "<map")
    assert reach("check", *RECORD).status == 2
    assert len(entries()) == 4


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2}', '{"version": 1, "findings": [{}]}'])
def test_a_file_that_is_no_baseline_is_refused_and_left_alone(reach, text):
    write("known.json", text)
    for option in (KNOWN, RECORD):
        done = reach("check", *option)
        assert (done.status, done.err.startswith("reach: error: known.json")) == (2, True)
    assert Path("known.json").read_text() == text


def test_a_missing_baseline_is_an_error_until_it_is_written(reach):
    Path("known.json").unlink()
    assert [reach("check", *option).status for option in (KNOWN, RECORD, KNOWN)] == [2, 0, 0]


def test_a_known_trap_excuses_no_distant_one_where_a_goal_has_no_name():
    def level(column):
        trap = Finding("softlock", "error", "stuck", column * 16, 64, None, (column, 3))
        goal = Target("goal", "", 7, (0, 0, 16, 16), True)
        return LevelResult("maps/good.tmx", "fail", targets=(goal,), findings=(trap,))

    known = Baseline(Path("known.json")).updated([level(4)])
    assert [known.applied(level(column)).status for column in (5, 40)] == ["pass", "fail"]
