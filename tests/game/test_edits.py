"""`diff` lines up the two sides of every kind of level, as it does those of a plain one."""

from pathlib import Path

import pytest

from tests.compare.test_since import commit, git
from tests.game.kit import item, thing, tmx, write_game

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
    write_game({"a": tmx(" ".join(rows).format(mark), x=thing("solid"), o=item(""))}, game=game)


def change(reach, *how):
    [level] = reach("diff", *how, "--format=json").json["levels"]
    return level


@kinds
@pytest.mark.parametrize("before", ["the same", "plain"])
def test_a_map_that_is_enlarged_at_its_top_keeps_its_ledges_and_its_known_trap(reach, kind, before):
    draw(kind if before == "the same" else "plain")
    git("init", "-q")
    commit()
    draw(kind, [PIT[0]] * 3 + PIT)
    found = change(reach, "--since", "HEAD")
    assert (found["change"], found["old_status"], found["status"]) == ("same", "fail", "fail")


@kinds
def test_a_platform_that_is_nudged_is_the_same_ledge(reach, kind):
    draw(kind, ["......", "...x..", "@{}...G", "######"])
    git("init", "-q")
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


@kinds
def test_a_new_wall_on_the_first_ledge_is_the_cause(reach, kind):
    draw(kind, ["##########", "@{}.......G", "##########"])
    git("init", "-q")
    commit()
    draw(kind, ["##########", "@{}...#...G", "##########"])
    [cause, *_] = change(reach, "--since", "HEAD")["causes"]
    assert cause["text"].startswith("the walk from tile")
    assert (cause["start"][0] < 80, cause["end"][0] > 96, cause["findings"]) == (True, True, [0])


@kinds
def test_a_map_with_one_ledge_is_lined_up_too(reach, kind):
    draw(kind, ["@{}....", "######"])
    git("init", "-q")
    commit()
    draw(kind, ["......", "......", "@{}....", "######"])
    assert change(reach, "--since", "HEAD")["change"] == "same"


@kinds
def test_a_wall_that_cuts_off_bare_ground_is_not_put_down_to_the_jump_before_it(reach, kind):
    rows = ["#" * 14, "." * 14, "." * 14, "G@{}" + "." * 11, "####..########"]
    draw(kind, rows)
    git("init", "-q")
    commit()
    draw(kind, [rows[0], *(f"{row[:-4]}#..." for row in rows[1:4]), rows[4]])
    [cause, *_] = change(reach, "--since", "HEAD")["causes"]
    assert (cause["text"].split()[1], cause["end"][0] > 176) == ("walk", True)


@kinds
def test_a_second_jump_that_gets_tight_is_told_though_it_is_no_new_finding(reach, kind):
    draw(kind, ["." * 18] * 4 + ["@{}...............G", "###.....###....###"])
    Path("reach.toml").write_text("rules.min_window = 0.175\n" + Path("reach.toml").read_text())
    found = change(reach, "--set", "run.speed=115")
    assert (found["new_findings"], len(found["tightened"])) == ([], 1)


@kinds
def test_a_long_ledge_that_is_erased_does_not_hide_the_jump_that_is_lost(reach, kind):
    rows = ["." * 20] * 4 + ["G@{}" + "." * 17, "####.############.##"]
    draw(kind, rows)
    git("init", "-q")
    commit()
    draw(kind, [*rows[:-1], "####..............##"])
    [cause, *_] = change(reach, "--since", "HEAD")["causes"]
    assert cause["text"].startswith("the jump from tile")


@kinds
def test_a_coin_whose_ground_is_gone_is_put_down_to_the_walk_there(reach, kind):
    rows = ["." * 14] * 4 + ["G@{}..........o", "#" * 14]
    draw(kind, [*rows[:-1], "###.##########"])
    git("init", "-q")
    commit()
    draw(kind, [*rows[:-1], "###.##........"])
    [cause, *_] = change(reach, "--since", "HEAD")["causes"]
    assert (cause["start"][0] < 104, cause["end"][0] > 200) == (True, True)
