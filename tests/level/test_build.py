from pathlib import Path

import pytest

from reach.config.load import load_config
from reach.errors import InputError
from reach.files import read_file
from reach.level.build import build_level, build_plan, refuse_unplayable
from reach.level.players import Players, room_plan
from reach.level.unmatched import unmatched_warnings
from reach.level.usage import usage
from reach.tiled.load import load_map
from tests.config.samples import config, each_game
from tests.level.samples import bounds, built, objects, properties, settings, thing, tiled, tiles

FLIPPED = 0x80000000
GROUND = tiles("Ground", "111")
BLOCK = thing(x=10, y=20, width=8, height=4)


@pytest.mark.parametrize(
    ("options", "member", "expected"),
    [
        ("", thing(gid=3, y=16), (4, 8, 12, 12)),
        (", shape = 'bounds'", thing(gid=3, y=16), (0, 0, 16, 16)),
        (", box = [1, 2, 3, 4]", BLOCK, (11, 22, 14, 26)),
        (", box = [-1, -2, 2, 2]", thing("<point/>", x=10, y=20), (9, 18, 11, 20)),
        (", box = [0, 0, 4, 16]", thing(gid=1 | FLIPPED, y=16), (12, 0, 16, 16)),
        (", box = [0, 0, 4, 2]", thing(width=8, height=8, rotation=90), (-2, 0, 0, 4)),
        (", box = [0, 0, 4, 8]", thing(gid=1, y=32, width=32, height=32), (0, 0, 8, 16)),
        (", polygon = [[0, 0], [5, 0], [0, 7]]", BLOCK, (10, 20, 15, 27)),
        (", offset = [3, 1]", thing(gid=1 | FLIPPED, y=16), (3, 1, 19, 17)),
        (", grow = [2, 1]", BLOCK, (8, 19, 20, 25)),
        (", grow = [-2, 1]", BLOCK, (12, 19, 16, 25)),
        (", grow = [2, 1]", thing("<point/>"), (-2, -1, 2, 1)),
        (", grow = [0, 1]", thing('<polyline points="0,0 9,0"/>'), (0, -1, 9, 1)),
    ],
)
def test_geometry_options_give_the_expected_shape(options, member, expected):
    [solid] = built(f"role = 'solid'{options}", objects("a", member))
    assert bounds(solid) == expected


def test_a_polygon_that_crosses_itself_is_repaired():
    [solid] = built("role = 'solid', polygon = [[0,0], [4,4], [4,0], [0,4]]", tiles("a", "1"))
    assert [shape.area for shape in solid.shapes] == [4, 4]


def test_growing_a_concave_shape_keeps_its_hollow():
    corner = thing('<polygon points="0,0 2,0 2,8 10,8 10,10 0,10"/>')
    [solid] = built("role = 'solid', grow = [1, 1]", objects("a", corner))
    assert [shape.area for shape in solid.shapes] == [12 * 12 - 8 * 8]


def test_terrain_cells_stay_one_thing_with_many_offsets():
    [platform] = built("role = 'one-way', drop = true", tiles("a", "1.1"))
    assert platform.drop
    assert platform.offsets.tolist() == [[0, 0], [32, 0]]


def test_cells_that_share_a_side_are_one_goal():
    goals = built("role = 'goal'", tiles("Door", "1..1 2.1."))
    assert [bounds(goal) for goal in goals] == [(0, 0, 16, 32), (48, 0, 64, 16), (32, 16, 48, 32)]
    assert {goal.name for goal in goals} == {"Door"}


def test_neighbouring_cells_join_even_if_their_collision_shapes_do_not_touch():
    [goal] = built("role = 'goal'", tiles("a", "33", 'offsetx="0.1"'))
    assert sorted(shape.bounds[0] for shape in goal.shapes) == pytest.approx([4.1, 20.1])


def test_each_pickup_cell_is_its_own():
    pickups = built("role = 'pickup'", tiles("a", "11"))
    assert [bounds(pickup) for pickup in pickups] == [(0, 0, 16, 16), (16, 0, 32, 16)]


def test_neighbouring_springs_of_different_power_stay_apart():
    springs = built("role = 'spring', speed = '$power'", tiles("a", "445"))
    assert [(s.speed, bounds(s)[2]) for s in springs] == [(300, 32), (500, 48)]


def test_a_property_of_the_layer_serves_its_tiles():
    layer = tiles("a", "1", inside=properties(Power=7))
    assert built("role = 'spring', speed = '$power'", layer)[0].speed == 7


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("[[5, 0]]", ((0, 0), (5, 0))),
        ("[[0, 9], [0, -9]]", ((0, 9), (0, -9))),
        ("'$point'", ((0, 0), (40, -10))),
        ("'$line'", ((0, 5), (20, 5), (20, 15))),
    ],
)
def test_a_mover_travels_through_offsets(path, expected):
    layer = objects(
        "a",
        thing(properties(point=2, line="Rail"), id=1, x=10, y=20, width=8, height=4),
        thing("<point/>", id=2, x=50, y=10),
        thing('<polyline points="0,0 20,0 20,10"/>', id=3, name="rail", x=10, y=25),
    )
    assert built(f"role = 'mover', id = 1, path = {path}", layer)[0].path == expected


@pytest.mark.parametrize(
    ("width", "height", "start", "end"),
    [
        (100, 10, (0, 3, 20, 7), (80, 0)),
        (10, 100, (-5, 0, 15, 4), (0, 96)),
        (10, 2, (-5, -1, 15, 3), (0, 0)),
    ],
)
def test_a_platform_runs_inside_the_long_axis_of_its_track(width, height, start, end):
    track = objects("a", thing(width=width, height=height))
    [mover] = built("role = 'mover', path = 'self', size = [20, 4]", track)
    assert (bounds(mover), mover.path) == (start, ((0, 0), end))


def test_a_link_arrives_at_the_foot_of_the_object_it_names():
    layer = objects("a", thing(properties(to=2), id=1), thing(id=2, x=40, width=10, height=30))
    assert built("role = 'link', id = 1, to = '$to'", layer)[0].to == (45, 30)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("role = 'spring', speed = '$powr'", 'no property "powr"; did you mean power?'),
        ("role = 'spring', speed = '$power'", "must be a speed above 0"),
        ("role = 'link', to = '$lost'", "is 9, which names no object"),
        ("role = 'link', to = '$twin'", "names object 2 .* and object 3"),
        ("role = 'mover', path = '$box'", "must name a point or polyline"),
        ("role = 'mover', path = 'self', size = [1, 1]", "upright rectangle"),
        ("role = 'solid', grow = [-9, 0]", "leaves nothing"),
    ],
)
def test_an_option_that_the_object_cannot_meet_names_the_object(options, message):
    values = properties(power="nan", lost=9, twin="b", box=2)
    others = [thing(id=n, name="b", width=5, height=5) for n in (2, 3)]
    layer = objects("a", thing(values, id=1, width=9, height=3, rotation=30), *others)
    with pytest.raises(InputError, match=rf'test\.tmx:\d+: object 1 in layer "a": .*{message}'):
        built(f"id = 1, {options}", layer)


def test_a_spawn_two_tiles_tall_puts_the_feet_at_its_bottom_centre():
    level = build_level(tiled(GROUND, tiles("Player", ".1 .2")), settings())
    assert [bounds(each) for each in level.things if each.role == "spawn"] == [(24, 32, 24, 32)]


def test_several_spawns_are_refused_by_name_unless_one_is_placed():
    sample = tiled(GROUND, objects("Spawns", thing(id=1, name="A"), thing(id=2, name="B", x=9)))
    with pytest.raises(InputError, match=r"2 spawns: A \(object 1\).*B \(object 2\) at \(9, 0\)"):
        build_level(sample, settings())
    places = "place = [{ role = 'spawn', at = [1, 2] }, { role = 'spawn', at = [3, 4] }]"
    things = build_level(sample, settings(more=places)).things
    assert [bounds(each) for each in things if each.role == "spawn"] == [(1, 2, 1, 2)]


def test_a_goal_on_an_edge_is_the_line_along_it():
    place = "place = [{ role = 'goal', edge = 'right' }]"
    goal = build_level(tiled(GROUND, tiles("Player", "1")), settings(more=place)).things[-1]
    assert (goal.edge, goal.name, bounds(goal)) == ("right", "right edge", (160, 0, 160, 80))


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        (["Ground", "Hiro"], 'no spawn.*holds layer "Ground", "Hiro"; tileset "land"'),
        (["Grnd", "Hero"], 'nothing to stand on.*holds layer "Grnd", "Hero"'),
        (["Ground", "Hero", "Ladders"], r"ladder, which needs \[climb\]"),
    ],
)
def test_a_level_that_cannot_be_played_says_why(layers, message):
    with pytest.raises(InputError, match=message):
        build_level(tiled(*(tiles(name, "1") for name in layers)), settings())


@each_game
def test_every_level_of_a_real_game_builds_and_uses_every_match(game):
    config = load_config(game / "reach.toml")
    pairs = [(load_map(path, read_file), config.settings(path)) for path in config.level_paths()]
    for pair in pairs:
        roles = [each.role for each in build_level(*pair).things]
        assert roles.count("spawn") == 1
        assert {"goal", "pickup"} & set(roles)
    assert unmatched_warnings((rules, usage(each, rules)) for each, rules in pairs) == []
    assert config.warnings() == []


def test_an_outline_keeps_only_a_shapes_edges():
    room = objects("Room", thing(x=8, y=8, width=40, height=20))
    (wall,) = built("role = 'solid', shape = 'outline'", room)
    assert [(shape.area, shape.length) for shape in wall.shapes] == [(0, 120)]


def planned(text, *layers):
    return room_plan(tiled(*layers), Players.of(config(text), Path("test.tmx")), is_room=False)


@pytest.mark.parametrize(
    "text",
    [
        "flag.a.place = [{ role = 'hazard', box = [0, 0, '$w', 8] }]\nflag.b.vars.w = 50",
        "place = [{ role = 'hazard', box = [0, 0, '$w', 8] }]\n"
        "flag.a.vars.w = '$v'\nflag.b.vars.v = 50",
    ],
)
def test_a_flag_may_change_a_place_only_together_with_another(text):
    things = planned(f"vars = {{ w = 4, v = 4 }}\n{text}", GROUND).level.things
    for held, width in (("a", 4), ("ab", 50)):
        there = [t for t in things if t.role == "hazard" and t.is_there(frozenset(held))]
        assert list(map(bounds, there)) == [(0, 0, width, 8)]


def test_a_conditional_ignore_hides_only_the_shapes_that_it_selects():
    text = """match = [
        { role = "ignore", collider = "Thorns", when = "off" },
        { role = "hazard", collider = "Thorns" },
        { role = "solid" },
    ]"""
    things = planned(text, tiles("Ground", "6")).level.things
    assert [(t.role, len(t.shapes), t.unless) for t in things] == [
        ("hazard", 1, {"off"}),
        ("solid", 2, set()),
    ]


def test_a_link_arrives_at_a_tile_object_whose_shapes_have_several_roles():
    layer = objects("a", thing(properties(to=2), id=1), thing(id=2, gid=6, x=40, y=32))
    text = "match = [{ role = 'link', id = 1, to = '$to' }, { role = 'hazard', collider = 'tip' }]"
    assert planned(text, layer).level.things[0].to == (48, 32)


def test_a_flag_may_bring_the_climb_that_a_default_ladder_needs():
    layers = [tiles(name, "1") for name in ("Ground", "Hero", "Ladders")]
    plan = planned("flag.gloves.climb.speed = 50", *layers)
    refuse_unplayable(plan, tiled(*layers), settings())
    assert [thing.role for thing in plan.level.things] == ["spawn", "solid", "ladder"]


@pytest.mark.parametrize(("kind", "when"), [("object", set()), ("int", {"0"})])
def test_an_object_property_that_is_not_set_is_no_flag(kind, when):
    needs = f'<properties><property name="needs" type="{kind}" value="0"/></properties>'
    layer = objects("things", thing(needs, width=8, height=8))
    matches = settings("role = 'goal', layer = 'things', when = '$needs'")
    assert [each.when for each in build_plan(tiled(layer), matches).level.things] == [when]
