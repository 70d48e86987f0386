import json
import shutil
import sys
from pathlib import Path

import pytest

from reach import Finding, LevelResult, Target
from reach.report.baseline import Baseline
from tests.cli.game import BROKEN, DEAD_END, GOOD, add_level, edit, write

VERSION_1 = Path(__file__).parent / "baselines/version-1.json"
BURIED = "#####...\n##@##...\n#####..G\n########"
# The goal is beyond the gap. `roomy` fills in the other signs.
ROOMY = """
    ......................................
    ......................................
    ......................................
    ...|..................................
    ...|..............................^...
    ...|..........---.....................
    .@.|....+..........................<.G
    ######################............####
"""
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


def test_rewriting_keeps_every_line_of_the_findings_and_then_changes_no_byte(reach):
    assert reach("check", *RECORD).status == 0
    written = Path("known.json").read_text("utf-8")
    assert written.startswith(VERSION_1.read_text("utf-8").removesuffix("\n}\n"))
    reach("check", *RECORD)
    assert Path("known.json").read_text("utf-8") == written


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


def roomy(changes=(), left=0, top=0):
    rows = ROOMY.translate(str.maketrans({"-": "#"} | dict(changes))).split()
    rows = ["." * len(rows[0])] * top + rows
    add_level("maps/far.tmx", "\n".join("#" * left + row for row in rows))


def new_findings(reach):
    done = reach("check", "maps/far.tmx", "--format=json", *KNOWN)
    [level] = done.json["levels"]
    assert (done.status, level["status"]) == ((1, "fail") if level["findings"] else (0, "pass"))
    return level["findings"]


@pytest.mark.parametrize("resize", [{}, {"left": 3, "top": 2}])
def test_a_known_unreachable_goal_does_not_hide_a_wall_that_seals_the_spawn_in(reach, resize):
    roomy()
    reach("check", *RECORD)
    roomy({"|": "#"}, **resize)
    [finding] = new_findings(reach)
    assert finding["rule"] == "reaches-less"
    assert finding["tile"] == [4 + resize.get("left", 0), 6 + resize.get("top", 0)]
    assert "are cut off" in finding["message"]
    reach("check", *RECORD)
    assert new_findings(reach) == []


@pytest.mark.parametrize(
    "edits",
    [
        {"changes": {"+": "#"}},
        {"changes": {"^": "#"}},
        {"changes": {"G": ".", "<": "G"}},
        {"top": 2},
        {"left": 3, "top": 1},
    ],
    ids=["a hurdle", "ground out of reach", "the goal comes nearer", "more sky", "a resize"],
)
def test_an_edit_that_cuts_nothing_off_is_no_finding(reach, edits):
    roomy()
    reach("check", *RECORD)
    roomy(**edits)
    assert new_findings(reach) == []


def test_ground_that_is_erased_counts_once_it_is_more_than_a_tenth(reach):
    def level(tiles):
        add_level("maps/far.tmx", f"G{'.' * 50}@\n#{'.' * (51 - tiles)}{'#' * tiles}")

    level(30)
    reach("check", *RECORD)
    level(28)
    assert new_findings(reach) == []
    level(26)
    assert "down from 480" in new_findings(reach)[0]["message"]


def test_a_known_goal_is_new_again_when_it_moves_farther_out_of_reach(reach):
    reach("check", *RECORD)
    edit("maps/far.tmx", 'x="368" y="32"', 'x="368" y="-400"')
    [finding] = new_findings(reach)
    assert finding["rule"] == "goal-unreachable"
    assert "up from 298 in the baseline" in finding["message"]


def test_a_known_goal_does_not_hide_the_loss_of_the_one_that_could_be_reached(reach):
    add_level("maps/far.tmx", BROKEN.replace("@..", "@.G"))
    reach("check", *RECORD)
    edit("maps/far.tmx", 'type="goal" x="32"', 'x="32"')
    assert "fewer goals can be reached" in new_findings(reach)[0]["message"]


def bury():
    add_level("maps/buried.tmx", BURIED)
    edit("maps/buried.tmx", 'x="32" y="16"', 'x="40" y="24"')


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ('x="112" y="32"', 'x="112" y="-200"', 1),
        ("1,1,1,1,1,0,0,0,1,1", "1,1,1,1,1,0,1,0,1,1", 1),
        ('name="things"', 'name="renamed"', 0),
    ],
    ids=["the goal moves", "a new wall", "a new name"],
)
def test_a_blocked_spawn_stays_known_only_while_the_level_stays_as_it_was(reach, old, new, status):
    bury()
    reach("check", *RECORD)
    edit("maps/buried.tmx", old, new)
    done = reach("check", *KNOWN)
    assert (done.status, done.err) == (status, "")
    assert ("the level has changed since the baseline" in done.out) == bool(status)


def test_closing_off_a_trap_is_no_loss(reach):
    drawing = DEAD_END.replace("@........G", "......@..G")
    add_level("maps/far.tmx", "o" + "." * 9 + "\n" + "..........\n" * 6 + drawing)
    reach("check", *RECORD)
    assert {entry["rule"] for entry in entries()} == {"pickup-unreachable", "dead-end"}
    edit("maps/far.tmx", "0,1,1,1,0,0,0", "0,1,1,1,1,1,1")
    assert new_findings(reach) == []


def test_the_extent_of_a_level_that_was_not_checked_is_kept(reach):
    reach("check", *RECORD)
    before = Path("known.json").read_bytes()
    reach("check", "maps/good.tmx", *RECORD)
    assert (Path("known.json").read_bytes(), b'"extents"' in before) == (before, True)


def test_a_baseline_without_extents_opens_whole_and_asks_to_be_rewritten(reach):
    add_level("maps/far.tmx", BROKEN.replace("ooo.", "cc.o"))
    add_level("maps/pit.tmx", DEAD_END)
    bury()
    shutil.copy(VERSION_1.with_name("without-extents.json"), "known.json")
    done = reach("check", "--strict", *KNOWN)
    assert (done.status, done.err, done.out.count("run --write-baseline")) == (0, "", 2)
    reach("check", *RECORD)
    assert "--write-baseline" not in reach("check", *KNOWN).out


@pytest.mark.parametrize(
    ("levels", "object_id"),
    [(False, lambda n: n), (False, lambda n: None), (False, lambda n: 0), (True, lambda n: n)],
    ids=["objects", "tiles", "one id", "levels"],
)
def test_matching_takes_steps_in_proportion_to_the_findings(levels, object_id):
    def results(size, row):
        coins = [
            Finding("pickup-unreachable", "error", "", 0, 0, object_id(n), (n, row), "coin")
            for n in range(size)
        ]
        groups = [(coin,) for coin in coins] if levels else [tuple(coins)]
        return [LevelResult(f"{n}.tmx", "fail", findings=each) for n, each in enumerate(groups)]

    def steps(size):
        known, moved = Baseline(Path("known.json")).updated(results(size, 0)), results(size, 1)
        taken, tracer = [], sys.gettrace()

        def trace(frame, *_):
            taken.append(1)
            return trace if "baseline" in frame.f_code.co_filename else None

        sys.settrace(trace)
        try:
            found = known.stale(moved), [known.applied(each).findings for each in moved]
        finally:
            sys.settrace(tracer)
        assert not any([*found[0], *found[1]])
        return len(taken)

    assert steps(200) < 4.5 * steps(50)
