"""Where two moves want the same button, the player can still make either."""

import pytest

from tests.kit import area, level, reaches_goal, verdict

CROUCH = {"crouch": {"height": 14, "speed": 90}}
PLAYER = {"climb": {"speed": 90}, "swim": {"speed": 90}, "edges": {"top": "wall"}}
TUNNELS = {
    "beside a platform that drops": "...### .@...G ===### ...### ...### ######",
    "at a ladder's foot": "..#### @.#### #H#### #H#### #H...G ######",
    "at a ladder's top": "#.#### #....G #H#### .H#### @H#### ######",
    "behind a ladder": "..H### @.H..G ######",
    "beside stomp blocks": "...### .@...G vvv### ...### ...### ######",
    "half way down a shaft of blocks": "..##### @.##### #B##### #B....G #B##### #######",
    "half way up one": "#B##### #.....G #B##### .B##### @B##### #######",
    "behind a block, on others": "..B#### .@B...G #BB#### #BB#### #######",
    "that a block shuts": "...#### .@.B..G #BBBB## #######",
}


def drawn(rows, *extra):
    return level(rows.replace(" ", "\n"), *extra)


def flooded(rows):
    return drawn(rows, area("water", 0, 0, 200, 200))


@pytest.mark.parametrize("name", TUNNELS)
def test_a_crawl_gets_into_a_tunnel(name):
    assert reaches_goal(drawn(TUNNELS[name]), **PLAYER, **CROUCH)
    assert not reaches_goal(drawn(TUNNELS[name]), **PLAYER)


@pytest.mark.parametrize("floor", "=HvB")
def test_a_player_in_a_tunnel_still_goes_down_through_its_floor(floor):
    rows = f"..#### @...## ###{floor}## ###... ###..G ######"
    assert reaches_goal(drawn(rows), **PLAYER, **CROUCH)


@pytest.mark.parametrize(("floor", "is_passed"), [("v", True), ("B", True), ("h", False)])
def test_a_floor_is_broken_at_a_ladders_foot(floor, is_passed):
    rows = f"..## @.## #H## #H## #{floor}## #... #..G ####"
    assert reaches_goal(drawn(rows), **PLAYER) == is_passed


def test_a_climb_down_to_a_stomp_block_does_not_break_it():
    [goal] = verdict(drawn("..## @.## #H## #H.. #H.G #v## #### ####"), **PLAYER).result.targets
    assert (goal.reachable, goal.assumes) == (True, ())


@pytest.mark.parametrize("floor", "=vB-h")
def test_a_swimmer_goes_down_through_a_floor(floor):
    rows = f"#.## #@## #{floor}## #... #..G ####"
    assert reaches_goal(flooded(rows), **PLAYER) == (floor in "=vB")


@pytest.mark.parametrize("roof", "-hBv")
def test_a_swimmer_goes_up_through_a_roof(roof):
    rows = f"#..G #... #{roof}## #.## #.## #@## ####"
    assert reaches_goal(flooded(rows), **PLAYER) == (roof in "-hB")


def test_no_dash_begins_under_water():
    wall, dash = "..d.. @.d.G #####", {"dash": {"speed": 300, "time": 0.2}}
    assert reaches_goal(drawn(wall), **PLAYER, **dash)
    assert not reaches_goal(flooded(wall), **PLAYER, **dash)
