import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from reach.draw.roles import roles_png
from reach.report.inventory import inventory, inventory_text
from tests.level.samples import objects, settings, thing, tiled, tiles

MAP = tiled(tiles("Ground", "1115"), objects("Odd&#10;one", thing(name="tree")), objects("Empty"))


def test_the_inventory_counts_each_role_with_its_rule():
    found = json.loads(json.dumps(inventory(MAP)))
    assert (found["version"], found["count"]) == (1, 5)
    assert [layer["roles"] for layer in found["layers"]] == [
        [
            {"role": "solid", "rule": 'default for layer "Ground"', "count": 3},
            {"role": "hazard", "rule": 'default for class "Spike"', "count": 1},
        ],
        [{"role": None, "rule": None, "count": 1}],
        [],
    ]
    assert found["tilesets"][0]["tiles"] == [0, 4]
    assert [(p["name"], p["value"], p["count"]) for p in found["properties"]] == [
        ("power", '"500"', 1)
    ]


def test_the_text_shows_rules_places_and_shadowed_matches():
    place = "place = [{ role = 'goal', edge = 'top' }]"
    rules = settings("role = 'solid', layer = 'G*'", "role = 'hazard', tiles = 4", more=place)
    lines = [" ".join(n.split()) for n in inventory_text(MAP, rules.match, rules.place).split("\n")]
    assert lines[:2] == ["test.tmx: 10×5 tiles of 16×16 px", "4 solid, 1 scenery"]
    assert {'solid 4 [[match]] layer = "G*"', 'goal edge = "top"'} <= set(lines)
    assert lines[-2:] == ["Matches that take nothing here", "hazard tiles = 4"]
    assert "one" not in [line[:3] for line in lines]


def red_pixels(png):
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)
    return pixels[..., 0] > pixels[..., 1:].max(axis=-1) + 60


def test_the_picture_shows_a_hazard_where_it_is():
    left, right = (red_pixels(roles_png(tiled(tiles("Lava", row)))) for row in ("1....", "....1"))
    assert np.nonzero(left & ~right)[1].max() < np.nonzero(right & ~left)[1].min()


def test_a_map_with_no_roles_and_an_odd_name_is_still_drawn():
    assert not red_pixels(roles_png(replace(tiled(), path=Path("$\\x{$ 水.tmx")))).any()


def test_labelled_collision_shapes_are_listed_and_a_divided_tile_counts_once():
    thorny = tiled(tiles("Ground", "661"))
    rules = settings("role = 'hazard', collider = 'tip'", "role = 'solid'").match
    assert inventory(thorny, rules)["count"] == 3
    lines = [" ".join(line.split()) for line in inventory_text(thorny, rules).split("\n")]
    assert lines[lines.index("Collision shapes") + 1 :] == [
        'collider = "Thorns" 2 2 hazard',
        'collider = "tip" 2 2 hazard',
        "collider_property = { one_way = true } 2 2 solid",
    ]
