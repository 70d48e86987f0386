"""Flights that begin under one set of rules, and end under another."""

import pytest

from tests.game.kit import PLAYER, check, thing, tmx

LEGEND = {
    "s": thing("switch", gives="on"),
    "R": thing("solid", unless="on"),
    "B": thing("solid", when="on"),
}
SWAP = """
    .......s.......
    .......s.......
    .......s.......
    @......s......G
    ###.RR...BB.###
    ###.........###
"""
TRAPDOOR = """
    ##############
    @........s..##
    ##RRRRRRRRRR##
    ##RRRRRRRRRR##
    ##RRRRRRRRRR##
    ##RRRRRRRRRR.G
    ##^^^^^^^^^###
"""
LEAP_BEFORE_A_GATE_SHUTS = """
    .....B..s...
    .....B..s...
    ..##.B..s..G
    .....B..s###
    #....B..s...
    .....B..s...
    .@#..B..s...
    ############
"""


def has_way(drawing, more="", player=PLAYER):
    report = check({"a": tmx(drawing, **LEGEND)}, more, game=None, player=player)
    [goal] = report.levels[0].targets
    assert goal.replayed == goal.reachable
    return goal.reachable


@pytest.mark.parametrize("run", ["120", "120, acceleration = 900"])
def test_a_jump_leads_from_a_block_that_goes_to_one_that_comes(run):
    assert has_way(SWAP, player=PLAYER.replace("120", run))


def test_but_not_to_one_that_is_too_far():
    assert not has_way(SWAP.replace("RR...BB.", "R......B"))


def test_a_fall_through_a_floor_that_goes_can_be_steered():
    assert has_way(TRAPDOOR)


def test_a_leap_gets_past_a_gate_that_shuts_though_a_walk_sets_it_off_too():
    assert has_way(LEAP_BEFORE_A_GATE_SHUTS)


def test_a_jump_keeps_its_speed_under_the_gravity_that_a_flag_brings():
    """From a start at 267 px/s, half the gravity gives nearly 80 px."""
    cliff = "..s.G" + " ..s##" * 3 + " @.s## #####"
    assert has_way(cliff, "[flag.on]\njump = { height = 20 }\n")
    assert not has_way(cliff, "[flag.on]\njump = { height = 36 }\n")
