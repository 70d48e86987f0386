"""Every output, for a game that has a finding of each kind."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from reach.config.load import load_config
from reach.tune import checks
from reach.tune.cases import Case
from tests.game.kit import door, item, thing, tmx, write_game

LEGEND = {"o": thing("item", "coin"), "F": thing("forbidden"), "k": item("red")}
LEGEND |= {"D": door("crypt"), "L": door("nowhere")}
ROOMS = {
    "cave": tmx(
        "o....... ........ ........ ........ .......D ......## @FL.k.## ########", **LEGEND
    ),
    "crypt": tmx("@.o.o.G #######", **LEGEND),
    "attic": tmx("... ###"),
}
LOWER = "--set", "jump.height=20"
LOCK = 'it lies behind link "door" in cave.tmx'


@pytest.fixture(autouse=True)
def game():
    write_game(ROOMS)


@pytest.mark.parametrize("command", ["check", "diff"])
def test_a_page_names_the_lock_that_several_things_lie_behind(reach, command):
    assert reach(command, *LOWER, "--out", "out").status == 1
    page = Path("out/index.html").read_text(encoding="utf-8").replace("&#34;", '"')
    assert f"One cause: the goal cannot be reached: {LOCK}" in page


@pytest.mark.parametrize("command", ["check", "diff"])
@pytest.mark.parametrize(
    ("form", "parse"),
    [("json", json.loads), ("sarif", json.loads), ("junit", ElementTree.fromstring)]
    + [(form, str) for form in ("text", "github", "markdown")],
)
def test_each_format_tells_of_the_lock(reach, command, form, parse):
    done = reach(command, *LOWER, "--format", form)
    parse(done.out)
    assert (done.status, "it shuts 1 room" in done.out) == (1, True)


def test_tune_names_the_lock_too():
    config, rooms = load_config(Path("reach.toml")), tuple(Path(f"{name}.tmx") for name in ROOMS)
    case = Case(rooms[1], rooms, object(), config, config.with_value("jump.height", 20))
    first, *_ = checks.faults(case)[0]
    assert (first.title.startswith("Out of reach"), LOCK in first.lines[0]) == (True, True)


def test_a_known_lock_hides_no_new_fault_before_it(reach):
    rows = ".......D .......# .......# .......# .......# ....#..# @...#..# ########"
    write_game({"cave": tmx(rows, **LEGEND)})
    assert reach("check", "--write-baseline", "known.json").status == 0
    assert reach("check", "--baseline", "known.json").status == 0
    done = reach("check", "--baseline", "known.json", *LOWER)
    assert (done.status, "ground are cut off" in done.out) == (1, True)


def test_a_shut_room_or_a_broken_door_that_was_there_before_is_not_new(reach):
    levels = reach("diff", *LOWER, "--format=json").json["levels"]
    new = {level["path"]: [each["rule"] for each in level["new_findings"]] for level in levels}
    assert (new["attic.tmx"], new["cave.tmx"]) == ([], ["room-unreachable"])


def test_two_keys_give_a_chart_for_the_game(reach):
    write_game({"cave": tmx("..... ....G ...## @..## #####")})
    Path("crypt.tmx").unlink()
    Path("attic.tmx").unlink()
    keys = "--vary", "jump.height=20..40", "--vary", "run.speed=120..240"
    done = reach("limits", *keys, "--step=100", "--out=out")
    rows = [line.split() for line in done.out.splitlines()]
    assert (["240", "1", "."] in rows, ["120", "1", "@"] in rows) == (True, True)
    assert Path("out/limits.png").exists()
