import json

import pytest

from reach.errors import InputError
from tests.tiled.maps import case, layer, load, objects, tmx


def properties(**values):
    entries = (f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{''.join(entries)}</properties>"


def project(**classes):
    types = [{"type": "class", "name": name, "members": each} for name, each in classes.items()]
    return {"game.tiled-project": json.dumps({"propertyTypes": types})}


def member(name, value, kind="string", of=""):
    return {"name": name, "type": kind, "value": value, "propertyType": of}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *[
            (f"clash_{key}.tmx", {key: "x"})
            for key in ("closed", "name", "type", "visible", "width")
        ],
        ("clash_points.tmx", {"points": 100}),
        ("clash_tile.tmx", {"width": 3, "id": "x", "type": "y"}),
        ("prop_class.tmx", {"phys": {"oneway": True}, "phys.oneway": True}),
        ("prop_class_tile.tmx", {"phys": {"oneway": True}, "phys.oneway": True}),
        ("json_prop_class.tmj", {"phys": {"oneway": True}, "phys.oneway": True}),
        ("prop_emptycolor.tmx", {"c": ""}),
        ("prop_enum.tmx", {"k": "spike", "f": 5}),
        ("prop_list.tmx", {"l": [1, "a"]}),
        ("prop_multiline.tmx", {"s": "a\nb", "e": "", "o": 3}),
        ("tpl_rect.tmx", {"d": 9, "k": "a"}),
    ],
)
def test_a_property_of_any_type_and_name_is_read(name, expected):
    assert case(name).items[-1].properties == expected


@pytest.mark.parametrize("key", ["count", "index"])
def test_a_layer_property_may_have_any_name(key):
    assert case(f"clash_{key}.tmx").layers[0].properties == {key: "x"}


@pytest.mark.parametrize(
    ("name", "cls"),
    [
        ("class_19.tmx", "spawn"),
        ("type_110.tmx", "spawn"),
        ("tileobj_class.tmx", "solid"),
        ("tpl_rect.tmx", "hazard"),
        ("tpl_tile.tmx", "coin"),
        ("clash_type.tmx", ""),
    ],
)
def test_a_class_is_stated_or_inherited(name, cls):
    assert case(name).items[0].cls == cls


def test_a_layer_has_a_class_and_its_properties_lie_over_those_of_its_groups():
    assert case("layer_class.tmx").layers[0].cls == "solid"
    body = f"<group>{properties(a='group', b='group')}{objects(properties(b='own'))}</group>"
    assert load(tmx(body)).layers[0].properties == {"a": "group", "b": "own"}


def test_an_object_overrides_its_template_its_tile_and_its_class_in_that_order():
    tile = f'<tile id="0" type="C">{properties(b="tile", c="tile", d="tile")}</tile>'
    template = f'<object gid="1">{properties(c="template", d="template")}</object>'
    files = project(C=[member(name, "class") for name in "abcd"]) | {
        "s.tsx": f'<tileset tilewidth="8" tileheight="8">{tile}</tileset>',
        "o.tx": f'<template><tileset firstgid="1" source="s.tsx"/>{template}</template>',
    }
    thing = f'<object template="o.tx">{properties(d="own")}</object>'
    (item,) = load(tmx(objects(thing)), files).items
    assert item.properties == {"a": "class", "b": "tile", "c": "template", "d": "own"}


def test_a_class_property_takes_unstated_members_from_the_project():
    files = project(
        Body=[member("phys", {"grip": 2}, "class", "Phys")],
        Phys=[member("oneway", False, "bool"), member("grip", 1, "int"), member("tag", "ice")],
    )
    stated = '<property name="oneway" type="bool" value="true"/>'
    for name, cls in (("phys", "Phys"), ("body", "Body")):
        tag = f'<property name="{name}" type="class" propertytype="{cls}">'
        stated = f"{tag}<properties>{stated}</properties></property>"
    found = load(tmx(f"<properties>{stated}</properties>"), files).properties
    assert found["body.phys"] == {"oneway": True, "grip": 2, "tag": "ice"}
    assert found["body.phys.grip"] == 2


@pytest.mark.parametrize(
    "types",
    [
        '<objecttypes><objecttype name="solid"><property name="grip" type="int" default="2"/>'
        "</objecttype></objecttypes>",
        '[{"name": "solid", "properties": [{"name": "grip", "type": "int", "value": 2}]}]',
    ],
)
def test_an_old_project_gives_defaults_through_its_object_types_file(types):
    files = {"a.tiled-project": '{"objectTypesFile": "types.json"}', "types.json": types}
    assert load(tmx(layer("1,0")), files).items[0].properties == {"grip": 2}


def test_a_class_that_contains_itself_is_refused():
    files = project(solid=[member("inner", {}, "class", "solid")])
    with pytest.raises(InputError, match=r'tiled-project:1: the class "solid" contains itself'):
        load(tmx(layer("1,0")), files)


def test_classes_that_multiply_each_other_are_refused():
    classes = {f"c{n}": [member(k, {}, "class", f"c{n + 1}") for k in "abcd"] for n in range(30)}
    with pytest.raises(InputError, match="limit of 500,000 property values"):
        load(tmx(objects('<object type="c0"/>')), project(**classes))


def test_deep_classes_of_deep_members_are_refused():
    def deep(cls):
        entry = member("m", {}, "class", cls)
        for _ in range(50):
            entry = member("m", [entry], "list")
        return [entry]

    files = project(**{f"c{n}": deep(f"c{n + 1}") for n in range(50)})
    with pytest.raises(InputError, match="nested too deeply"):
        load(tmx(objects('<object type="c0"/>')), files)


def test_a_json_list_holds_typed_items():
    items = [{"type": "int", "value": 1}, {"type": "list", "value": [{"value": "a"}]}]
    header = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 1)
    source = header | {"layers": [], "properties": [member("l", items, "list")]}
    assert load(json.dumps(source), name="m.tmj").properties == {"l": [1, ["a"]]}
