"""Where pytmx reads a whole map rightly on its own, the corrections must change nothing."""

import pytest
import pytmx

from reach.tiled.affine import frame_bounds
from tests.tiled.maps import CASES, case, load, objects, tmx


@pytest.mark.parametrize("name", ["enc_csv", "enc_base64", "enc_gzip", "enc_zlib", "flips"])
def test_cells_agree(name):
    theirs = pytmx.TiledMap(CASES / f"{name}.tmx")
    cells = {(x, y, theirs.tiledgidmap[gid]) for x, y, gid in theirs.layers[0] if gid}
    items = case(f"{name}.tmx").items
    assert cells
    assert {(x / 16, y / 16, item.tile_id + 1) for item in items for x, y in item.offsets} == cells


@pytest.mark.parametrize("name", ["shape_polygon", "shape_polyline", "type_110", "tileobj"])
def test_objects_agree(name):
    theirs = {each.id: each for each in pytmx.TiledMap(CASES / f"{name}.tmx").objects}
    items = [item for item in case(f"{name}.tmx").items if item.is_object]
    assert {item.object_id for item in items} == theirs.keys() != set()
    for item in items:
        xs, ys = zip(*theirs[item.object_id].apply_transformations(), strict=True)
        expected = min(xs), min(ys), max(xs), max(ys)
        assert frame_bounds(item.size, item.transform) == pytest.approx(expected)


def test_attributes_and_properties_are_what_pytmx_makes_of_them(monkeypatch):
    monkeypatch.setitem(pytmx.pytmx.types, "x", lambda text: float(text) + 1)
    monkeypatch.setitem(pytmx.pytmx.prop_type, "int", lambda text: int(text) + 1)
    value = '<properties><property name="p" type="int" value="4"/></properties>'
    [item] = load(tmx(objects(f'<object x="2">{value}</object>'))).items
    assert (item.transform[4], item.properties) == (3, {"p": 5})


def test_loading_leaves_a_games_own_pytmx_option_alone(monkeypatch):
    monkeypatch.setattr(pytmx.TiledElement, "allow_duplicate_names", True)
    case("enc_csv.tmx")
    assert pytmx.TiledElement.allow_duplicate_names
