"""Checkpoints are passed as mere marks, unless it matters which one is in force."""

import os
import random

import pytest

from reach.game.work import tasks
from tests.game.kit import BOOTS, PLAYER, check, finding, found, gate, item, thing, tmx
from tests.game.test_effort import stairs
from tests.generate import cluttered

SEEDS = int(os.environ.get("REACH_GAME_SEEDS", "12"))
QUICK = PLAYER + "tick_rate = 30\n"


def alone(drawing, more="", **legend):
    return check({"a": tmx(drawing, **legend)}, more, game=None, player=QUICK)


@pytest.fixture
def scenes(monkeypatch):
    charted, real = [], tasks.chart_of
    monkeypatch.setattr(
        tasks, "chart_of", lambda search: charted.append(search.scene) or real(search)
    )
    return charted


@pytest.mark.parametrize("height", [0, 1], ids=["on the floor", "over it"])
@pytest.mark.parametrize("is_walled", [False, True])
def test_a_level_with_a_row_of_checkpoints_is_searched_once(scenes, height, is_walled):
    rows = stairs(4)
    for y, row in enumerate(rows):
        if "C" in row:
            x = row.index("C")
            row[x], rows[y - height][x], row[x + 5] = ".", "C", "^"
        row[-3] = "#" if is_walled else row[-3]
    drawing = " ".join(map("".join, rows))
    assert found(alone(drawing)) == ["a: goal-unreachable"] * is_walled
    assert len(scenes) == 1


def test_a_checkpoint_does_not_cut_a_ledge_that_is_out_of_reach_in_two():
    drawing = "...C... .#####. ....... ....... ....... @.....G #######"
    [with_it], [without] = (alone(each).levels for each in (drawing, drawing.replace("C", ".")))
    assert with_it.ledges == without.ledges


def test_a_death_may_bring_a_key_back_up_a_cliff():
    drawing = """
        ####################
        G.R.@.......C.......
        ###############.....
        ###############.....
        ###############.....
        ###############.k.^.
        ####################
    """
    report = alone(drawing, k=item("red"), R=gate("red"))
    assert (report.game.finishable, found(report)) == (True, ["a: dead-end"])
    assert "only by dying" in report.levels[0].notes[0]


def test_a_checkpoint_that_a_switch_walls_in_is_a_softlock():
    drawing = """
        ###############
        .....W.k.......
        .....W.k.......
        @.C..W.k..^...G
        ###############
    """
    report = alone(drawing, k=item("shut"), W=thing("solid", when="shut"))
    assert "checkpoint" in finding(report, "softlock").message


def test_a_respawn_in_the_air_may_lead_higher_than_a_jump():
    drawing = "....o.. ....... ..C.... ...##.. ....... ^.@...G #######"
    assert found(alone(drawing.replace("C", "."), o=item(""))) == ["a: pickup-unreachable"]
    assert found(alone(drawing, o=item(""))) == []


def random_level(seed):
    """With checkpoints on the floor and in the air, and a flag that brings or removes a wall."""
    rng = random.Random(seed)
    rows = [[*row] for row in cluttered(seed, 24, 10).replace("-", "#").replace("o", ".").split()]
    air = [(x, y) for y in range(3, 9) for x in range(2, 23) if rows[y][x] == "."]
    floor = [(x, y) for x, y in air if rows[y + 1][x] == "#"]
    for char, among in zip("CCok", (floor, air, air, floor), strict=True):
        x, y = rng.choice(among)
        rows[y][x] = char
    x = rng.randrange(4, 22)
    for row in rows:
        row[x] = row[x].replace(".", "W")
    wall = thing("solid", **{rng.choice(["when", "unless"]): "boots"})
    legend = {"o": item(""), "k": item("boots"), "W": wall}
    return " ".join(map("".join, rows)), BOOTS * rng.randrange(2), legend


def verdict(report):
    [level] = report.levels
    rules = {each.rule for each in level.findings}
    return report.game, level.error, rules, [target.reachable for target in level.targets]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_verdict_is_that_of_a_chart_for_each_checkpoint(seed, mind_checkpoints):
    drawing, more, legend = random_level(seed)
    passed = verdict(alone(drawing, more, **legend))
    mind_checkpoints()
    assert passed == verdict(alone(drawing, more, **legend))
