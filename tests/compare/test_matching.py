import textwrap

import pytest

from reach.analysis.analyse import analyse
from reach.compare.causes import explained
from reach.compare.change import compare, pair_targets
from reach.compare.ledges import Ground, is_same_jump
from reach.compare.pair import Pair
from reach.results import Jump, Ledge, LevelResult, Target
from tests import kit
from tests.compare.game import STEPS
from tests.generate import cluttered

JUMP = {"height": 56, "time_to_apex": 0.3}
HALL = """
    ##############
    ..............
    ..............
    .@..G.........
    ##############
"""
OPEN = HALL.replace("G", ".")
WALLED = """
    ##############
    .......#......
    .......#......
    .@.....#......
    ##############
"""
PIT = """
    ..............
    ..............
    .@..........G.
    #####...######
    #####...######
    #####...######
    #####...######
    ##############
"""


def change(before, after=None, old=(), **tables):
    sides = (before, dict(old)), (after or before, dict(old) | tables)
    return explained(
        Pair(*(analyse(kit.level(text), kit.settings(**{"jump": JUMP} | t)) for text, t in sides))
    )


def spans(ledges):
    return [(ledge.points[0][0], ledge.points[-1][0]) for ledge in ledges]


def rules(findings):
    return [finding.rule for finding in findings]


@pytest.mark.parametrize("width", [8, 15, 22])
def test_another_width_of_body_loses_no_ledge_on_slopes_and_steps(width):
    level = """
        ....................
        ....................
        ....................
        ....../##\\....##....
        .@.../####\\...##....
        ####################
    """
    assert change(level, body={"width": width, "height": 24}).change == "same"


def test_a_wall_across_a_floor_loses_only_the_stretch_behind_it():
    found = change(OPEN, WALLED)
    assert (found.change, spans(found.lost), found.gained) == ("degrades", [(134, 218)], ())


def test_taking_the_wall_away_gains_only_that_stretch():
    found = change(WALLED, OPEN)
    assert (found.change, found.lost, spans(found.gained)) == ("opens", (), [(134, 218)])


def test_a_gap_that_can_be_jumped_splits_a_ledge_and_loses_nothing():
    assert change(OPEN, OPEN.rstrip()[:-8] + ".#######").change == "same"


def test_a_wall_before_the_goal_is_blamed_on_the_walk():
    found = change(
        *(text.replace("......\n    ####", "....G.\n    ####") for text in (OPEN, WALLED))
    )
    assert found.change == "breaks"
    assert found.causes[0].text.startswith("the walk from tile 1, 3 ")


def test_a_map_enlarged_at_its_top_and_left_is_the_same():
    rows = textwrap.dedent(STEPS).strip().splitlines()
    larger = "\n".join(["." * 17] * 2 + [row[0] * 3 + row for row in rows])
    assert change(STEPS, larger).change == "same"
    assert change(STEPS, larger, old={"jump": JUMP | {"height": 40}}).change == "same"
    [cause] = change(STEPS, larger, jump=JUMP | {"height": 40}).causes
    assert (cause.start[1], cause.end[1]) == (160, 112)
    assert cause.new_path[0] == cause.start


def test_the_cause_is_the_first_jump_and_stands_for_all_behind_it():
    found = change(STEPS, jump=JUMP | {"height": 24})
    [cause] = found.causes
    assert (cause.kind, cause.start[1], cause.end[1]) == ("lost", 128, 80)
    assert sorted(cause.findings) == [0, 1, 2]
    assert min(y for _, y in cause.new_path) == pytest.approx(128 - 24, abs=0.1)


def test_with_momentum_the_cause_ends_where_the_jump_lands():
    level = """
        ........................
        ........................
        .@....................G.
        ########......##########
    """
    run = {"speed": 180, "acceleration": 600}
    [cause] = change(level, old={"run": run}, run=run | {"speed": 100}).causes
    assert cause.end == (pytest.approx(230, abs=16), 48)
    assert cause.new_path[-1][1] > 48


def test_a_pit_that_can_no_longer_be_left_is_a_new_softlock():
    found = change(PIT, old={"jump": JUMP | {"height": 70}}, jump=JUMP)
    assert (found.change, rules(found.new_findings)) == ("breaks", ["softlock"])
    [way_out] = found.causes
    assert (way_out.start[1], way_out.findings) == (112, (0,))
    assert way_out.end[1] <= 48


def test_an_old_softlock_is_not_new_when_the_way_in_moves():
    found = change(PIT, run={"speed": 150}, body={"width": 15, "height": 24})
    assert (found.change, found.fixed_findings) == ("same", ())


def test_a_second_softlock_is_new_beside_the_first():
    second = PIT.replace("#####...######", "#####...##.###")
    assert rules(change(PIT, second).new_findings) == ["softlock"]


def test_a_warning_that_becomes_an_error_breaks():
    assert change(PIT, old={"rules": {"softlock": "warning"}}, rules={}).change == "breaks"


def test_a_jump_that_still_works_is_reported_once_it_is_tight():
    gap = """
        ..............
        ..............
        .@..........G.
        ####......####
    """
    found = change(gap, run={"speed": 146})
    assert (found.change, rules(found.new_findings)) == ("degrades", ["tight-jump"])
    [jump] = found.tightened
    assert jump.after.window_ms < 50 <= jump.before.window_ms
    still = change(gap, old={"run": {"speed": 146}}, run={"speed": 145})
    assert (still.change, still.tightened) == ("same", ())


@pytest.mark.parametrize("seed", range(4))
def test_each_lost_target_has_a_cause_that_starts_within_reach(seed):
    text = cluttered(seed, 36, 16, extras="/\\")
    found = change(text, old={"jump": kit.SNAPPY}, jump=kit.SNAPPY | {"height": 30})
    explained_ones = [index for cause in found.causes for index in cause.findings]
    assert found.lost_targets
    assert len(set(explained_ones)) == len(explained_ones) == len(found.lost_targets)
    for cause in found.causes:
        x, y = cause.start
        assert not any(
            ledge.points[0][1] == y and ledge.points[0][0] <= x <= ledge.points[-1][0]
            for ledge in found.lost
        )


def coin(object_id, x, name="coin"):
    return Target("pickup", name, object_id, (x, 0, x + 8, 8), True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([coin(1, 0), coin(2, 50)], [coin(2, 0), coin(1, 50)]),
        ([coin(1, 0), coin(2, 50)], [coin(1, 90), coin(2, 20)]),
        ([coin(None, 0), coin(None, 50)], [coin(None, 0, "gem"), coin(None, 50, "gem")]),
        ([coin(1, 0, "key")], [coin(9, 70, "key")]),
        ([coin(1, 0, "key")], [coin(1, 70, "gem")]),
    ],
)
def test_a_target_is_known_when_renumbered_moved_or_renamed(before, after):
    assert set(pair_targets(before, after[::-1])) == set(zip(before, after, strict=True))


def test_a_coin_deleted_here_is_not_the_coin_added_there():
    kept = coin(None, 0)
    assert pair_targets([kept, coin(None, 50)], [kept, coin(None, 90)]) == [(kept, kept)]


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [(56, 40, "breaks"), (40, 56, "fixed"), (56, 60, "same"), (40, 41, "same")],
)
def test_a_level_is_broken_mended_or_unchanged(old, new, word):
    jumps = (JUMP | {"height": height} for height in (old, new))
    before, after = (analyse(kit.level(STEPS), kit.settings(jump=jump)).result for jump in jumps)
    assert compare(before, after).change == word
    assert compare(before, LevelResult("", "inconclusive", "no budget")).is_unchecked


def test_a_jump_to_a_coin_is_the_same_whether_it_meets_that_in_the_air_or_on_its_ledge():
    floor, shelf = (Ledge(n, ((0, y), (32, y)), True, True) for n, y in enumerate((64, 16)))
    ground = Ground([floor, shelf], (0, 7))
    high, low, short = (Jump((8, 64), (8, y), 2, 33) for y in (4, 16, 40))
    assert [is_same_jump(each, ground, low, ground) for each in (high, short)] == [True, False]
