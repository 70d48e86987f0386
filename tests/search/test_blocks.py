"""A stomp or a bump breaks the blocks in its line. The player can leave by a side that is open."""

import pytest

from tests.kit import area, level, reaches_goal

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
