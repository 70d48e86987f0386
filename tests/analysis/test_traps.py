"""Traps that depend on how the player got in, or on more than the ledge underfoot."""

import pytest

from tests.kit import area, box, built, verdict


def rules(drawn, **tables):
    return [(each.rule, each.severity) for each in verdict(drawn, **tables).result.findings]


def lift(x, y, drop):
    return area("mover", x, y, 48, 8, ((0, 0), (0, drop)), once=True)


def cellar(*things):
    """A cellar too deep to jump out of, with a hatch at x = 100 and another at 300."""
    sides = box("solid", 0, 100, 100, 300), box("solid", 400, 100, 200, 300)
    roof = box("solid", 148, 100, 152, 16), box("solid", 348, 100, 52, 16)
    floor, goal = box("solid", 100, 250, 300, 150), box("goal", 0, 80, 10, 20)
    return built(600, 400, (50, 100), *sides, *roof, floor, goal, *things)


def test_a_cellar_is_no_trap_if_a_lift_and_a_hole_are_each_a_way_back():
    hatch, step = area("breakable", 300, 100, 48, 16, by="stomp"), box("solid", 310, 180, 30, 8)
    assert rules(cellar(lift(100, 100, 75), hatch, step)) == []


def test_a_goal_behind_a_mover_or_a_block_assumes_the_one_on_its_way():
    wall = box("solid", 300, 100, 16, 150), area("breakable", 300, 250, 16, 50)
    floor, goal = box("solid", 0, 300, 600, 100), box("goal", 580, 280, 10, 20)
    mover = area("mover", 260, 290, 32, 8, ((0, 0), (0, -190)))
    [target] = verdict(built(600, 400, (50, 300), floor, goal, *wall, mover)).result.targets
    assert target.assumes == ("mover",)
