"""`diff` lines up the two sides of every kind of level, as it does those of a plain one."""

import subprocess
from pathlib import Path

import pytest

from tests.game.kit import thing, tmx, write_game

PIT = ["..........", "@{}.......G", *["####..####"] * 4, "##########"]
KINDS = {
    "plain": (".", None),
    "with a checkpoint": ("C", None),
    "with two spawns": ("@", None),
    "a room": (".", ""),
}
kinds = pytest.mark.parametrize("kind", KINDS)


def draw(kind, rows=PIT):
    mark, game = KINDS[kind]
    write_game({"a": tmx(" ".join(rows).format(mark), x=thing("solid"))}, game=game)


def commit():
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"):
        subprocess.run(["git", *command.split()], check=True)


def change(reach, *how):
    [level] = reach("diff", *how, "--format=json").json["levels"]
    return level


@kinds
@pytest.mark.parametrize("before", ["the same", "plain"])
def test_a_map_that_is_enlarged_at_its_top_keeps_its_ledges_and_its_known_trap(reach, kind, before):
    draw(kind if before == "the same" else "plain")
    commit()
    draw(kind, [PIT[0]] * 3 + PIT)
    found = change(reach, "--since", "HEAD")
    assert (found["change"], found["old_status"], found["status"]) == ("same", "fail", "fail")


@kinds
def test_a_platform_that_is_nudged_is_the_same_ledge(reach, kind):
    draw(kind, ["......", "...x..", "@{}...G", "######"])
    commit()
    Path("a.tmx").write_text(Path("a.tmx").read_text().replace('x="48" y="16"', 'x="48" y="13"'))
    assert change(reach, "--since", "HEAD")["change"] == "same"


@pytest.mark.parametrize("more", [".", "C"])
def test_each_spawn_has_its_own_cause(reach, more):
    rows = f"........G........ .....#######..... @{more}...#######....@ #################"
    write_game({"a": tmx(rows)}, game=None)
    found = change(reach, "--set", "jump.height=24")
    assert [each["rule"] for each in found["new_findings"]] == ["goal-unreachable"]
    sides = [(cause["start"][0] > 136, cause["findings"]) for cause in found["causes"]]
    assert sorted(sides) == [(False, [0]), (True, [0])]


def test_a_match_that_only_a_level_with_checkpoints_answers_to_is_not_called_unused(reach):
    needed = '[[match]]\nrole = "checkpoint"\nclass = "checkpoint"\n'
    write_game({"a": tmx("@..G ####"), "b": tmx("@.CG ####")}, game=None, first=needed)
    assert reach("diff", "--set", "jump.height=41").err == ""
