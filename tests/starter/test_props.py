"""Roles that only a tile's number tells, doors within a level, and rooms drawn as outlines."""

import numpy as np
import pytest

from reach.level.roles import assign
from reach.starter.draft import draft_config
from reach.tiled.load import load_map
from tests.config.samples import config
from tests.level.samples import objects, properties, thing, tiles, tmx
from tests.level.test_tile_shapes import FULL, write_map
from tests.starter.test_draft import drafted
from tests.starter.test_judging import EMPTY, FLOOR, HERO, box, result, roles

BALL = np.hypot(*np.mgrid[-7.5:8, -7.5:8]) < 5
SLAB = FULL & (np.arange(16) < 4)[:, None]


def tile_roles(folder):
    """By the digit of each tile of the layer "A"."""
    settings = config(base=draft_config(folder), folder=folder).settings(folder / "level.tmx")
    assigned = assign(load_map(folder / "level.tmx"), settings)
    return {each.item.tile_id + 1: each.role for each in assigned if each.item.layer.name == "A"}


def without_art(folder, grid, *layers):
    (folder / "level.tmx").write_text(tmx(tiles("A", grid), *layers))
    return tile_roles(folder)


def test_lone_tiles_at_the_ends_are_the_spawn_and_the_goal_and_floating_ones_pickups(tmp_path):
    found = without_art(tmp_path, EMPTY + "..4.4.4... .........8 2........9 1111111111")
    assert found == {1: "solid", 2: "spawn", 4: "pickup", 8: "goal", 9: "goal"}
    assert result(tmp_path).status == "pass"


def test_without_art_or_markers_single_tiles_are_stepping_stones(tmp_path):
    assert without_art(tmp_path, EMPTY * 2 + "..4.4.4... " + EMPTY + "1" * 10)[4] == "solid"


@pytest.mark.parametrize(("art", "role"), [(BALL, "pickup"), (FULL, "solid"), (SLAB, "solid")])
def test_art_tells_coins_from_blocks_even_in_a_row(tmp_path, art, role):
    write_map(tmp_path, tiles("A", EMPTY + "...222.... " + EMPTY * 2 + "1" * 10), art=[FULL, art])
    assert tile_roles(tmp_path) == {1: "solid", 2: role}


def test_a_bush_in_the_grounds_layer_is_scenery(tmp_path):
    write_map(tmp_path, tiles("A", EMPTY * 3 + "...2..2... " + "1" * 10), HERO, art=[FULL, BALL])
    assert tile_roles(tmp_path) == {1: "solid", 2: "ignore"}


@pytest.mark.parametrize(("top", "role"), [("1112111111", "ladder"), ("..111.....", "solid")])
def test_a_ladder_ends_level_with_a_floor_and_a_pillar_under_it(tmp_path, top, role):
    grid = f"{EMPTY} {top} ...2...... ...2...... ...2...... 1111111111"
    (tmp_path / "level.tmx").write_text(tmx(tiles("A", grid), HERO).replace('t="5"', 't="6"', 1))
    assert tile_roles(tmp_path)[2] == role


def test_thin_floors_that_ladders_run_into_are_one_way(tmp_path):
    ground = tiles("Ground", EMPTY + "1111111111 " + EMPTY * 2 + "1111111111")
    found = roles(tmp_path, ground, objects("Ladders", box(80, 16, 16, 48)), HERO)
    assert found["Ground"] == "one-way"


@pytest.mark.parametrize(("roof", "role"), [("1111111111 " * 2, "ignore"), (EMPTY * 2, "solid")])
def test_a_column_that_alone_keeps_two_rooms_apart_is_a_door(tmp_path, roof, role):
    assert without_art(tmp_path, roof + "....2..... " * 2 + "1" * 10, HERO)[2] == role


def test_a_door_between_two_rooms_is_no_exit_and_the_draft_says_so(tmp_path):
    layers = tiles("Ground", "1111111111 " * 2 + EMPTY * 2 + "1" * 10), HERO
    assert "door" not in roles(tmp_path, *layers, objects("A", box(64, 32, 16, 32, name="door")))
    assert "it shuts off a part of the level" in draft_config(tmp_path)
    assert (
        roles(tmp_path, *layers, objects("A", box(144, 32, 16, 32, name="door")))["door"] == "goal"
    )


def test_a_door_that_a_lever_names_is_no_exit(tmp_path):
    lever = box(40, 48, inside=properties(opens="door A"), name="lever")
    things = objects("A", lever, box(80, 48, name="door A"), box(140, 48, name="door B"))
    found = roles(tmp_path, tiles("Ground", FLOOR), things, HERO)
    assert [name for name, role in found.items() if role == "goal"] == ["door B"]


def test_a_lone_prize_at_the_far_end_is_the_goal(tmp_path):
    ground = tiles("Ground", FLOOR)
    assert roles(tmp_path, ground, objects("Chest", box(140, 48)), HERO)["Chest"] == "goal"
    assert roles(tmp_path, ground, objects("Chest", box(70, 48)), HERO)["Chest"] == "pickup"


@pytest.mark.parametrize("layer", ["Walls", "Zork"])
@pytest.mark.parametrize("ids", [({"id": 1}, {"id": 2}), ({}, {})])
def test_a_polygon_around_the_spawn_is_a_room(tmp_path, layer, ids):
    room = thing('<polygon points="2,2 158,2 158,48 100,48 100,64 2,64"/>', **ids[0])
    walls = objects(layer, room, box(60, 56, 16, 8, **ids[1]))
    text, _, _ = drafted(tmp_path, walls, objects("Exit", box(140, 32)), HERO)
    assert 'shape = "outline"' in text
    found = result(tmp_path)
    assert found.targets[0].reachable
    assert {each.points[0][1] for each in found.ledges if each.reachable} == {48, 56, 64}


def test_the_body_is_the_figure_in_the_spawns_sprite(tmp_path):
    hero = objects("Things", box(16, 64, gid=2, name="hero"))
    write_map(
        tmp_path, tiles("A", FLOOR), hero, art=[FULL, np.pad(FULL[:12, :8], ((4, 0), (4, 4)))]
    )
    body = config(base=draft_config(tmp_path), folder=tmp_path).settings().body
    assert (body.width, body.height) == (8, 12)


@pytest.mark.parametrize(("row", "role"), [("1122112211", "hazard"), ("2222112211", "solid")])
def test_a_tile_that_lies_only_at_the_bottom_of_pits_is_a_hazard(tmp_path, row, role):
    banks = row.replace("2", ".")
    hero = objects("Things", box(18, 48 if role == "solid" else 32, 12, 16, name="hero"))
    assert without_art(tmp_path, f"{EMPTY * 3} {banks} {row}", hero)[2] == role


def test_tile_objects_with_no_names_are_told_apart_by_their_tiles(tmp_path):
    coins = [box(x, 32, gid=4) for x in (50, 70, 90)]
    things = objects("A", box(16, 64, gid=2), *coins, box(140, 64, gid=8))
    (tmp_path / "level.tmx").write_text(tmx(tiles("Ground", FLOOR), things))
    assert tile_roles(tmp_path) == {2: "spawn", 4: "pickup", 8: "goal"}


def test_no_tile_of_a_layer_that_is_named_solid_is_taken_for_a_marker(tmp_path):
    _, settings, tiled_map = drafted(tmp_path, tiles("Solid", EMPTY * 3 + "2........9 " + "1" * 10))
    assert {each.role for each in assign(tiled_map, settings)} == {"solid"}


def test_a_line_that_lies_on_the_ground_is_a_marker_and_thick_platforms_are_solid(tmp_path):
    ground = objects("Border", box(0, 64, 160)), objects("Platform", box(112, 32, 48, 32))
    found = roles(tmp_path, tiles("Art", FLOOR), *ground, objects("A", box(140, 32, 16, 0)), HERO)
    assert found == {"Border": "solid", "Platform": "solid", "A": "goal", "hero": "spawn"}


def test_a_vast_thing_that_is_named_for_the_player_is_not_the_spawn(tmp_path):
    things = objects("A", box(0, 0, 150, 8, name="PlayerCeiling"), box(18, 48, name="start"))
    assert roles(tmp_path, tiles("Ground", FLOOR), things) == {"Ground": "solid", "start": "spawn"}
