"""Roles that come from geometry. The maps are 10 by 5 tiles, with the floor's top at y = 64."""

import json

import pytest

from reach.analysis.analyse import analyse
from reach.level.build import build_level
from reach.level.roles import assign
from reach.starter.draft import draft_config
from reach.tiled.load import load_map
from tests.config.samples import config
from tests.level.samples import bounds, objects, properties, thing, tiles, tmx
from tests.level.test_tile_shapes import FULL, RAMP, write_map
from tests.starter.test_draft import drafted

EMPTY = ".......... "
FLOOR = EMPTY * 4 + "1111111111"
HERO = objects("Things", thing(name="hero", x=18, y=48, width=12, height=16))


def box(x, y, width=16, height=16, inside="", **more):
    return thing(inside, x=x, y=y, width=width, height=height, **more)


def roles(folder, *layers):
    """Each role but "ignore", by an object's name or else by layer."""
    _, settings, tiled_map = drafted(folder, *layers)
    assigned = [each for each in assign(tiled_map, settings) if each.role != "ignore"]
    return {each.item.name or each.item.layer.name: each.role for each in assigned}


def result(folder, name="level.tmx"):
    settings = config(base=draft_config(folder), folder=folder).settings(folder / name)
    return analyse(build_level(load_map(folder / name), settings), settings, explain=False).result


def test_the_ground_is_what_the_spawn_stands_on_and_says_so(tmp_path):
    layers = (
        tiles("Zork", "2222222222 " * 5),
        tiles("Blip", FLOOR),
        tiles("Quux", EMPTY + "....777..."),
    )
    assert roles(tmp_path, *layers, HERO) == {"Blip": "solid", "hero": "spawn"}
    assert "# GUESS: the spawn stands on it" in draft_config(tmp_path)


def test_a_wall_that_would_bury_the_spawn_is_turned_down(tmp_path):
    layers = tiles("Walls", "2222222222 " * 5), tiles("Blip", FLOOR), HERO
    assert roles(tmp_path, *layers) == {"Blip": "solid", "hero": "spawn"}
    assert '{ layer = "Walls" }: the spawn would be inside it' in draft_config(tmp_path)


def test_hidden_rectangles_win_over_the_art_that_they_trace(tmp_path):
    art = tiles("Ground", EMPTY * 2 + "......7... ....2..... 1111111111")
    shapes = objects("geom", box(0, 64, 160)).replace('"geom"', '"geom" visible="0"')
    pipes, walkers = objects("Pipes", box(64, 48)), objects("Turtles", box(128, 48))
    found = roles(tmp_path, art, shapes, pipes, walkers, HERO)
    assert found == {"geom": "solid", "Pipes": "solid", "hero": "spawn"}


def test_a_layer_is_added_if_things_stand_on_it(tmp_path):
    shelf = tiles("Shelf", EMPTY * 2 + ".....2222.")
    coins = objects("Coins", box(84, 24, 8, 8), box(116, 24, 8, 8))
    assert roles(tmp_path, tiles("Ground", FLOOR), shelf, coins, HERO)["Shelf"] == "solid"


def test_the_tile_that_fills_a_layer_is_its_air(tmp_path):
    _, settings, tiled_map = drafted(tmp_path, tiles("World", FLOOR.replace(".", "2")), HERO)
    found = {each.item.tile_id: each.role for each in assign(tiled_map, settings)}
    assert found == {0: "solid", 1: "ignore", None: "spawn"}


def test_small_things_in_the_air_are_pickups_and_those_on_the_ground_are_not(tmp_path):
    food = objects("Food", *(box(x, 20, 8, 8) for x in (50, 80, 110)))
    tufts = objects("Tufts", *(box(x, 56, 8, 8) for x in (50, 80, 110)))
    found = roles(tmp_path, tiles("Ground", FLOOR), food, tufts, HERO)
    assert found == {"Ground": "solid", "Food": "pickup", "hero": "spawn"}


def test_coins_in_a_row_of_bricks_are_blocks(tmp_path):
    ground = objects("Ground", box(0, 64, 160), box(64, 16))
    assert roles(tmp_path, ground, objects("Coins", box(80, 16)), HERO)["Coins"] == "solid"


def test_clouds_text_and_scenery_get_no_role(tmp_path):
    clouds = tiles("Clouds", EMPTY + "....777...")
    words = objects("Coins", box(90, 9, inside="<text>Hi</text>", id=7, name="exit"), box(90, 40))
    sky = objects("Background", box(60, 20, gid=2, name="star"))
    found = roles(tmp_path, tiles("Ground", FLOOR), clouds, words, sky, HERO)
    assert found == {"Ground": "solid", "Coins": "pickup", "hero": "spawn"}


def test_the_word_collision_makes_no_solid_of_something_else(tmp_path):
    flag = box(140, 48, name="FlagCollision")
    bug = box(70, 48, inside=properties(perPixelCollision=True), name="bug")
    found = roles(tmp_path, tiles("Ground", FLOOR), objects("A", flag, bug), HERO)
    assert found == {"Ground": "solid", "FlagCollision": "goal", "hero": "spawn"}


@pytest.mark.parametrize(
    ("inside", "name", "x", "role"),
    [
        (properties(Class="Player"), "a", 90, "spawn"),
        ("", "mario", 16, "spawn"),
        (properties(target="cave.tmx"), "a", 80, "goal"),
        (properties(nextLevel=2), "a", 80, "goal"),
        ("", "Trigger", 80, "goal"),
        (properties(level=2), "a", 80, None),
        ("", "a", 140, "goal"),
    ],
)
def test_spawns_and_exits_are_found_without_their_usual_names(tmp_path, inside, name, x, role):
    found = roles(
        tmp_path, tiles("Ground", FLOOR), objects("A", box(x, 48, inside=inside, name=name))
    )
    assert found.get(name) == role


def test_a_stand_in_spawn_has_room_even_inside_a_polygons_bounds(tmp_path):
    cave = '<polygon points="0,0 40,0 40,60 160,60 160,80 0,80"/>'
    _, settings, tiled_map = drafted(tmp_path, objects("Ground", thing(cave)))
    assert bounds(build_level(tiled_map, settings).things[0]) == (48, 60, 48, 60)


def test_a_stand_in_spawn_is_not_sealed_in_a_pocket(tmp_path):
    ground = tiles("Ground", EMPTY * 2 + "111....... 1.1....... 1111111111")
    drafted(tmp_path, ground, objects("Exit", box(140, 48)))
    assert result(tmp_path).targets[0].reachable


def test_a_spawn_that_is_drawn_in_a_wall_is_moved_out(tmp_path):
    ground = tiles("Ground", "1......... " * 4 + "1111111111")
    drafted(
        tmp_path, ground, objects("A", thing(name="hero", x=18, y=64), box(140, 48, name="exit"))
    )
    assert result(tmp_path).status == "pass"


def test_a_map_and_its_export_are_one_level(tmp_path):
    layer = {
        "type": "objectgroup",
        "name": "Ground",
        "objects": [{"y": 64, "width": 9, "height": 9}],
    }
    sizes = {"width": 10, "height": 5, "tilewidth": 16, "tileheight": 16}
    for name in ("level.json", "other.json"):
        text = json.dumps({"orientation": "orthogonal", "layers": [layer], "tilesets": []} | sizes)
        (tmp_path / name).write_text(text)
    text, _, _ = drafted(tmp_path, tiles("Ground", FLOOR))
    listed = config(base=text, folder=tmp_path).level_paths()
    assert [path.name for path in listed] == ["level.tmx", "other.json"]


def test_each_tile_size_has_its_own_player_and_each_map_its_own_ground(tmp_path):
    for name in ("a.tmx", "b.tmx"):
        (tmp_path / name).write_text(tmx(tiles("Ground", FLOOR), tiles("Art", "7")))
    large = tmx(tiles("Art", FLOOR)).replace('"16" tileheight="16">', '"32" tileheight="32">', 1)
    (tmp_path / "0.tmx").write_text(large)
    loaded = config(base=draft_config(tmp_path), folder=tmp_path)
    heights = [loaded.settings(path).body.height for path in loaded.level_paths()]
    assert heights == [32, 16, 16]
    assert any(ledge.reachable for ledge in result(tmp_path, "0.tmx").ledges)


def test_the_jump_is_raised_only_as_far_as_the_levels_ask_and_says_so(tmp_path):
    ground = objects("Ground", box(0, 64, 160), box(96, 0, 16, 64))
    text, settings, _ = drafted(tmp_path, ground, objects("Exit", box(140, 48)), HERO)
    assert settings.jump.height == pytest.approx(56 * 1.3)
    assert "raised to reach 1 of 1 targets, not 0" in text


HILL = tiles("Ground", EMPTY * 3 + "...2311... 1111111111")


@pytest.mark.parametrize(
    ("heights", "span"),
    [([0, 8, 8, 16], None), ([15, 8, 7, 0], (15, 0)), ([0, 0.5, 0.5, 1], (0, 1))],
)
def test_slopes_told_by_properties_take_one_match(tmp_path, heights, span):
    held = [properties(floorLeft=heights[i], floorRight=heights[i + 1]) for i in (0, 2)]
    write_map(tmp_path, HILL, art=[FULL] * 3, described=["", *held])
    slopes, rest = config(base=draft_config(tmp_path), folder=tmp_path).settings().match
    assert (slopes.floor, slopes.floor_range) == (("$floorLeft", "$floorRight"), span)
    assert (slopes.role, rest.role, rest.floor) == ("solid", "solid", None)


def test_slopes_told_by_art_take_one_match_unless_the_art_is_missing(tmp_path):
    write_map(tmp_path, HILL, art=[FULL, RAMP, RAMP[:, ::-1]])
    slopes, rest = config(base=draft_config(tmp_path), folder=tmp_path).settings().match
    assert (slopes.shape, slopes.tiles, rest.shape) == ("art", ("1-2",), None)
    (tmp_path / "land.png").unlink()
    assert '"art"' not in draft_config(tmp_path)


def test_control_characters_in_a_file_name_stay_valid_toml(tmp_path):
    (tmp_path / "a\x1b\n.tmx").write_text(tmx(tiles("Ground", FLOOR)))
    text = draft_config(tmp_path)
    assert "\x1b" not in text
    assert config(base=text, folder=tmp_path).settings(tmp_path / "a\x1b\n.tmx").place


def test_slopes_told_by_a_direction_rise_toward_their_neighbours(tmp_path):
    held = [properties(slope="a"), properties(slope="b")]
    write_map(
        tmp_path,
        tiles("Ground", EMPTY * 3 + "...213.... 1111111111"),
        art=[FULL] * 3,
        described=["", *held],
    )
    matches = config(base=draft_config(tmp_path), folder=tmp_path).settings().match
    floors = {match.property["slope"]: match.floor for match in matches if match.floor}
    assert floors == {"a": (0, 16), "b": (16, 0)}


def test_a_marker_set_into_the_floor_does_not_count_against_it(tmp_path):
    layers = (
        tiles("Ground", FLOOR),
        tiles("Art", EMPTY * 2 + "77" + "." * 8),
        objects("A", box(32, 64, name="start")),
    )
    assert roles(tmp_path, *layers) == {"Ground": "solid", "start": "spawn"}


def test_the_cells_that_turn_enemies_are_not_actors_buried_in_the_walls(tmp_path):
    walls, turns = (
        tiles("Solid", EMPTY * 2 + "...1.1.1.1"),
        tiles("EnemyTurns", EMPTY * 2 + "...2.2.2.2"),
    )
    assert roles(tmp_path, tiles("Ground", FLOOR), walls, turns, HERO)["Solid"] == "solid"


def test_a_stand_in_spawn_is_not_inside_ground_that_is_drawn_as_a_closed_line(tmp_path):
    hill = '<polyline points="0,56 160,56 160,80 0,80 0,56"/>'
    _, settings, tiled_map = drafted(tmp_path, objects("Ground", thing(hill)))
    assert bounds(build_level(tiled_map, settings).things[0]) == (8, 56, 8, 56)


def test_the_hit_boxes_of_small_items_are_not_ground(tmp_path):
    art = tiles("Art", EMPTY * 2 + "...7..7...")
    lamps = objects("Lamps", box(52, 32, 8, 8), box(100, 32, 8, 8))
    found = roles(tmp_path, art, objects("Ground", box(0, 64, 160)), lamps, HERO)
    assert found == {"Ground": "solid", "hero": "spawn"}


def test_doors_and_triggers_of_many_kinds_are_no_exits(tmp_path):
    names = ["red door", "lift trigger", "trap gate", "side door"]
    doors = objects("A", *(box(40 + 16 * n, 48, name=name) for n, name in enumerate(names)))
    assert "goal" not in roles(tmp_path, tiles("Ground", FLOOR), doors, HERO).values()


def test_numbered_levels_with_no_goal_end_where_their_ground_runs_off_the_map(tmp_path):
    walled = ".........1 " * 4 + "1111111111"
    for name, ground in (("w1", FLOOR), ("w2", FLOOR), ("w3", walled), ("hub", FLOOR)):
        (tmp_path / f"{name}.tmx").write_text(tmx(tiles("Ground", ground), HERO))
    loaded = config(base=draft_config(tmp_path), folder=tmp_path)
    ends = {
        path.stem: [p.edge for p in loaded.settings(path).place] for path in loaded.level_paths()
    }
    assert ends == {"hub": [], "w1": ["right"], "w2": ["right"], "w3": []}


def test_the_clouds_of_a_backdrop_are_not_ground_though_coins_lie_on_them(tmp_path):
    backdrop = tiles("Layer 1", "2222222222 " * 2 + "2222277722 " + "2222222222 " * 2)
    coins = objects("Coins", box(84, 24, 8, 8), box(116, 24, 8, 8))
    found = roles(tmp_path, backdrop, tiles("Ground", FLOOR), coins, HERO)
    assert found == {"Ground": "solid", "Coins": "pickup", "hero": "spawn"}


def test_the_jump_is_not_raised_to_get_on_top_of_the_map(tmp_path):
    ground = objects("Ground", box(0, 64, 160), box(80, 0, 80, 16))
    assert drafted(tmp_path, ground, HERO)[1].jump.height == 56
