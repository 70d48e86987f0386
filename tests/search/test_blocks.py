"""Breakable blocks: which way each gives, how the player leaves them, and when they trap."""

import pytest

from tests.kit import analysis, area, box, built, level, reaches_goal, verdict
from tests.search.test_shipped_moves import DASH, JUMP

PLAYER = {"jump": {"height": 70, "time_to_apex": 0.3}, "edges": {"top": "wall"}}
SHAFTS = {
    "a stomp down to the floor": "..### @.### #v### #v+.. #v+.G #####",
    "a stomp past an opening": "..### @.### #v### #v+.. #v+.G #v### #X### #####",
    "a stomp of a block that lies in the way": "..### @.### #v+.. #v+.G #####",
    "a bump past an opening": "##### #h+.. #h+.G #h### ..### @.### #####",
}


def drawn(name, opening):
    return SHAFTS[name].replace("+", opening).replace(" ", "\n")


@pytest.mark.parametrize("name", SHAFTS)
def test_the_player_leaves_broken_blocks_by_the_side(name):
    assert reaches_goal(drawn(name, "."), **PLAYER)


@pytest.mark.parametrize("name", SHAFTS)
@pytest.mark.parametrize("more", [{}, {"ledge_grab": {}}, {"crouch": {"height": 14, "speed": 90}}])
def test_but_not_through_another_block(name, more):
    block = "v" if "stomp" in name else "h"
    assert not reaches_goal(drawn(name, block), **PLAYER, **more)


def test_a_crawl_from_under_a_stomped_roof_breaks_no_wall():
    rows = "..##### @.##### #vvv### #..v..G #######".replace(" ", "\n")
    crouch = {"crouch": {"height": 14, "speed": 90}}
    assert not reaches_goal(rows, **PLAYER, **crouch)
    assert reaches_goal(rows.replace("#..v", "#..."), **PLAYER, **crouch)


@pytest.mark.parametrize(("floor", "push"), [("#", 90), (">", 0)], ids=["wind", "conveyor"])
def test_nothing_pushes_the_player_from_one_block_into_the_next(floor, push):
    rows = f"..#####\n@.#####\n#v#####\n#vvvv..\n#vvvv.G\n{floor * 7}"
    wind = area("region", 0, 32, 112, 48, push=[push, 0])
    assert not reaches_goal(level(rows, wind), **PLAYER)
    assert reaches_goal(level(rows.replace("vvvv", "v..."), wind), **PLAYER)


@pytest.mark.parametrize("width", [12, 15, 16])
def test_a_step_out_of_one_block_does_not_lead_through_the_next(width):
    rows = "..#####\n@.#####\n#v#####\n#v.v...\n#v.v..G\n#######"
    body = {"width": width, "height": 24}
    assert not reaches_goal(rows, **PLAYER, body=body)
    assert reaches_goal(rows.replace("v.v", "v.."), **PLAYER, body=body)


WALL = "####\n.{0}..\n@{0}.G\n####"
ROOF = "...G\n{0}{0}{0}#\n....\n@...\n####"
FLOOR = "@...\n{0}{0}{0}#\n....\n...G\n####"


@pytest.mark.parametrize(
    ("block", "ways"),
    [("B", [WALL, ROOF, FLOOR]), ("h", [ROOF]), ("v", [FLOOR]), ("d", [WALL]), ("#", [])],
)
def test_a_block_is_broken_only_in_the_way_that_it_allows(block, ways):
    for drawn in (WALL, ROOF, FLOOR):
        found = verdict(drawn.format(block), jump=JUMP, dash=DASH)
        [goal] = found.result.targets
        assert (goal.reachable, goal.replayed) == (drawn in ways,) * 2, drawn
        assert goal.assumes == ("breakable",) * (drawn in ways)


def test_a_breakable_block_is_a_floor_and_no_assumption():
    bridge = verdict("@" + "." * 20 + "G\n#" + "B" * 20 + "#", jump=JUMP)
    assert [(goal.reachable, goal.assumes) for goal in bridge.result.targets] == [(True, ())]


@pytest.mark.parametrize(("depth", "rules"), [(2, []), (3, ["softlock"])])
def test_a_hole_that_was_stomped_is_a_way_back(depth, rules):
    cellar = "......\n......\n@....G\n##vv##\n" + "#....#\n" * (depth - 1) + "#o...#\n######"
    result = verdict(cellar, jump=JUMP).result
    assert [finding.rule for finding in result.findings] == rules
    assert all(ledge.finishes for ledge in result.ledges if ledge.reachable) == (not rules)


@pytest.mark.parametrize(
    ("roof", "traps"), [("#vvv############", []), ("#vvv##########v#", [("softlock", (14, 6))])]
)
def test_every_hole_in_a_roof_has_to_be_a_way_back(roof, traps):
    cellar = [roof, "#..............#", "#..............#", "####...........#", "#" * 16]
    drawn = "\n".join(["." * 16, "." * 16, "@..............G", *cellar])
    assert [(each.rule, each.tile) for each in verdict(drawn, jump=JUMP).result.findings] == traps


def under_the_way(*rows):
    return "\n".join(["........"] * 3 + ["@......G", *rows, "########"])


@pytest.mark.parametrize("block", "vB")
@pytest.mark.parametrize(("depth", "traps"), [(3, []), (4, [("softlock", (3, 7))])])
def test_a_shaft_full_of_blocks_is_a_trap_if_it_is_deeper_than_a_jump(block, depth, traps):
    result = verdict(under_the_way(*[f"###{block}####"] * depth), jump=JUMP).result
    assert [(each.rule, each.tile) for each in result.findings] == traps


@pytest.mark.parametrize(("row", "rules"), [("#Hv#####", []), ("#Hvv####", ["softlock"])])
def test_a_stomp_is_left_only_from_the_block_beside_the_open_side(row, rules):
    result = verdict(under_the_way(*[row] * 5), jump=JUMP, climb={"speed": 90}).result
    assert [each.rule for each in result.findings] == rules


@pytest.mark.parametrize(("shaft", "climbs"), [("B#", False), ("BB", True)])
def test_blocks_are_climbed_only_where_there_is_room_to_get_round_one(shaft, climbs):
    drawn = "....G\n" + f"#{shaft}##\n" * 5 + f".{shaft}##\n@{shaft}##\n#####"
    assert reaches_goal(drawn, jump=JUMP) == climbs


def test_a_ride_through_blocks_assumes_that_they_are_broken():
    rows = ".......B.......\n" * 2 + "@......B......G\n##XXXXXXXXXXX##"
    ferry = area("mover", 32, 44, 16, 4, ((0, 0), (160, 0)))
    [goal] = verdict(level(rows, ferry), edges={"top": "wall"}).result.targets
    assert goal.assumes == ("mover", "breakable")


@pytest.mark.parametrize(("blocks", "passes"), [(".vvvvv", False), ("......", True)])
def test_a_ferry_carries_no_stomp_sideways_through_blocks(blocks, passes):
    rows = f"...#####\n@..#####\n#vv#####\n{blocks}..\n{blocks}.G\n.......#\nXXXXXXX#"
    ferry = area("mover", 16, 80, 32, 4, ((0, 0), (64, 0)), period=2)
    slow = {"run": {"speed": 60}, "jump": {"height": 2, "time_to_apex": 0.1}}
    assert reaches_goal(level(rows, ferry), **slow, edges={"top": "wall"}) == passes


def test_an_easy_break_spares_a_tight_jump_and_is_no_assumption():
    shelf = box("solid", 0, 340, 100, 8), box("solid", 132, 340, 176, 8)
    floor, block = box("solid", 0, 400, 300, 100), area("breakable", 100, 340, 32, 8, by="head")
    drawn = built(700, 500, (150, 400), floor, *shelf, block, box("goal", 10, 320, 10, 20))
    result = analysis(drawn).result
    assert (result.findings, result.targets[0].assumes) == ((), ())
