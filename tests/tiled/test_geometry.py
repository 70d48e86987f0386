"""Expectations worked out by hand, for what the installed Tiled cannot draw."""

import math

import pytest
from shapely import LineString, Point, Polygon, box

from tests.tiled.maps import TILESET, case, geometry, layer, load, objects, placed, summary, tmx

SQUARE_AND_TRIANGLE = box(32, 48, 48, 64) | Polygon([(64, 48), (64, 64), (72, 64)])


def shapes_of(thing):
    (item,) = load(tmx(objects(thing))).items
    return placed(item)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("json_map.tmj", SQUARE_AND_TRIANGLE),
        ("tsj_ref.tmx", SQUARE_AND_TRIANGLE),
        ("missing_image.tmx", SQUARE_AND_TRIANGLE),
        ("layer_hidden.tmx", SQUARE_AND_TRIANGLE),
        ("group_hidden.tmx", SQUARE_AND_TRIANGLE),
        ("imagelayer_empty.tmx", SQUARE_AND_TRIANGLE),
        ("clash_tile.tmx", SQUARE_AND_TRIANGLE),
        ("i82.tmx", box(32, 48, 80, 64) - box(32, 56, 64, 64)),
        ("fillmode.tmx", Polygon([(64, 16), (64, 64), (80, 64)])),
        (
            "rendersize_grid.tmx",
            Polygon([(16, 64), (16, 80), (24, 80)]) | Polygon([(64, 96), (80, 96), (80, 104)]),
        ),
        ("subrect.tmx", Polygon([(16, 64), (16, 80), (24, 80)])),
        ("shape_point.tmx", Point(8, 8)),
        ("shape_polygon.tmx", Polygon([(13, 13), (28, 13), (28, 28)])),
        ("shape_polyline.tmx", LineString([(8, 8), (28, 13)])),
        ("shape_text.tmx", box(8, 8, 40, 24)),
        ("json_tpl_override.tmj", box(8, 8, 72, 24)),
        ("tpl_rect.tmx", box(8, 8, 40, 16)),
        ("tpl_tile.tmx", Polygon([(48, 32), (48, 64), (64, 64)])),
        ("tpl_tile_flip.tmx", Polygon([(80, 32), (80, 64), (64, 64)])),
    ],
)
def test_a_case_has_the_geometry_worked_out_by_hand(name, expected):
    assert geometry(case(name)).equals(expected)


@pytest.mark.parametrize(
    ("name", "area"), [("ellipse", math.pi * 16 * 8), ("capsule", 16 * 16 + math.pi * 8 * 8)]
)
def test_a_round_shape_touches_its_bounds_and_has_its_area(name, area):
    (item,) = case(f"shape_{name}.tmx").items
    (shape,) = placed(item)
    assert (item.kind, shape.bounds) == (name, (8, 8, 40, 24))
    assert shape.area == pytest.approx(area, rel=0.01)


def test_a_rectangle_turned_a_right_angle_stays_exactly_level():
    (shape,) = shapes_of('<object x="10" y="20" width="30" height="4" rotation="90"/>')
    assert shape.equals(box(6, 20, 10, 50))


def test_a_polygon_turns_about_its_position_and_its_frame_starts_at_its_bounds():
    thing = '<object x="10" y="20" rotation="180"><polygon points="-2,1 4,1 4,5"/></object>'
    (item,) = load(tmx(objects(thing))).items
    assert (item.size, item.shapes[0].bounds) == ((6, 4), (0, 0, 6, 4))
    assert placed(item)[0].equals(Polygon([(12, 19), (6, 19), (6, 15)]))


@pytest.mark.parametrize(
    ("thing", "expected"),
    [
        ('<object x="1" y="2" width="9"/>', LineString([(1, 2), (10, 2)])),
        ('<object x="1" y="2" height="9"><ellipse/></object>', LineString([(1, 2), (1, 11)])),
        ('<object x="1" y="2"/>', Point(1, 2)),
        ('<object x="9" y="9" width="-4" height="-2"/>', box(5, 7, 9, 9)),
        ('<object><polygon points="0,0 5,5"/></object>', LineString([(0, 0), (5, 5)])),
        ('<object><polyline points="3,4"/></object>', Point(3, 4)),
        (
            '<object><polyline points="0,0 5,0 5,5 0,0"/></object>',
            LineString([(0, 0), (5, 0), (5, 5), (0, 0)]),
        ),
    ],
)
def test_a_degenerate_shape_keeps_the_dimension_that_it_has(thing, expected):
    (shape,) = shapes_of(thing)
    assert shape.geom_type == expected.geom_type
    assert shape.equals(expected)


def test_a_self_crossing_polygon_keeps_both_of_its_lobes():
    lobes = shapes_of('<object><polygon points="0,0 10,10 10,0 0,10"/></object>')
    assert sorted((lobe.bounds, lobe.area) for lobe in lobes) == [
        ((0, 0, 5, 10), 25),
        ((5, 0, 10, 10), 25),
    ]


def test_an_infinite_map_is_bounded_by_its_content():
    assert case("infinite.tmx").bounds == (-16, -16, 256, 256)
    assert summary(case("json_infinite.tmj")) == summary(case("infinite.tmx"))


def test_an_empty_infinite_map_keeps_its_stated_size():
    empty = case("infinite_empty.tmx")
    assert (empty.bounds, empty.items) == ((0, 0, 128, 128), ())


def test_groups_are_flattened_in_order():
    assert [(each.name, each.groups) for each in case("i78.tmx").layers] == [
        ("a", ("G",)),
        ("c", ("G",)),
    ]
    assert not case("group_hidden.tmx").layers[0].visible


def test_cells_with_one_tile_and_the_same_flips_share_an_item():
    plain, flipped = load(tmx(layer("1,2147483649,1,0", 2, 2))).items
    assert (plain.offsets.tolist(), flipped.offsets.tolist()) == ([[0, 0], [0, 16]], [[16, 0]])


@pytest.mark.parametrize("order", [1, -1])
def test_an_empty_tileset_does_not_hide_one_with_the_same_firstgid(order):
    empty = '<tileset firstgid="1" name="empty" tilewidth="1" tileheight="1" tilecount="0"/>'
    (item,) = load(tmx(layer("1,0"), "".join([empty, TILESET][::order]))).items
    assert item.tileset == "t"


def test_a_template_may_use_a_tileset_that_the_map_does_not_list():
    template = '<template><tileset firstgid="1" source="../coll.tsx"/><object gid="6"/></template>'
    tiled_map = load(tmx(objects('<object template="a/b.tx" y="48"/>')), {"a/b.tx": template})
    assert tiled_map.tilesets == ("t", "c")
    assert geometry(tiled_map).equals(Polygon([(0, 0), (0, 48), (16, 48)]))


def test_an_instance_overrides_the_size_only_with_both_sides():
    assert shapes_of('<object template="r.tx" width="99"/>')[0].bounds == (0, 0, 32, 8)


@pytest.mark.parametrize(("image", "size"), [("big.png", (32, 48)), ("absent.png", (20, 10))])
def test_a_tile_without_a_size_takes_that_of_its_image_or_else_of_its_tileset(image, size):
    tile = f'<tile id="0"><image source="{image}"/></tile>'
    tileset = f'<tileset firstgid="1" tilewidth="20" tileheight="10">{tile}</tileset>'
    assert load(tmx(layer("1,0"), tileset)).items[0].size == size


@pytest.mark.parametrize(("order", "ids"), [("topdown", [2, 1]), ("index", [1, 2])])
def test_objects_come_in_drawing_order(order, ids):
    body = objects('<object id="1" y="9"/><object id="2" y="3"/>', f'draworder="{order}"')
    assert [item.object_id for item in load(tmx(body)).items] == ids


def test_an_object_knows_its_line_in_either_format():
    assert load(tmx(objects('\n<object id="1"/>'))).items[0].line == 4
    text = """{"width": 1, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "tilelayer", "name": "a \\" { \\\\", "width": 1, "height": 2, "data": [0,
        0]}, {"type": "objectgroup", "objects": [
        {"id": 1,
         "properties": {}}]}]}"""
    assert load(text, name="m.json").items[0].line == 4
