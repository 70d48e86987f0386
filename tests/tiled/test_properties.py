import json

import pytest

from reach.errors import InputError
from tests.tiled.maps import case, layer, load, objects, tmx


def properties(**values):
    entries = (f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{''.join(entries)}</properties>"


def project(*more, **classes):
    types = [
        custom_class(name, members, "property", "object", "tile")
        for name, members in classes.items()
    ]
    return {"game.tiled-project": json.dumps({"propertyTypes": [*more, *types]})}


def custom_class(name, members, *uses):
    return {"type": "class", "name": name, "members": members} | ({"useAs": uses} if uses else {})


def enum(name, flags):
    return {"type": "enum", "name": name, "values": ["solid", "ice", "a,b"], "valuesAsFlags": flags}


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


def test_an_object_type_replaces_the_projects_class_of_the_same_name():
    own = custom_class("solid", [member("own", "x")], "tile")
    files = {
        "a.tiled-project": json.dumps({"objectTypesFile": "types.json", "propertyTypes": [own]}),
        "types.json": json.dumps([{"name": "solid", "properties": [member("old", "x")]}]),
    }
    tiled_map = load(tmx(layer("1,0", more='class="solid"')), files)
    assert (tiled_map.items[0].properties, tiled_map.layers[0].properties) == ({"old": "x"}, {})


@pytest.mark.parametrize("types", [{}, {"types.xml": "<objecttypes"}])
def test_an_object_types_file_that_is_gone_or_broken_is_only_a_note(types):
    files = {"a.tiled-project": '{"objectTypesFile": "types.xml"}'} | types
    [note] = load(tmx(layer("1,0")), files).notes
    assert "types.xml" in note


@pytest.mark.parametrize("use", ["map", "layer", "object", "tile", "property", None])
def test_a_class_gives_defaults_only_where_it_may_be_used(use):
    files = project(custom_class("solid", [member("p", "x")], *filter(None, [use])))
    value = '<properties><property name="v" type="class" propertytype="solid"/></properties>'
    body = layer("1,0", more='class="solid"') + objects(f'<object gid="1"/>{value}')
    found = load(tmx(body, **{"class": "solid"}), files)
    holders = {
        "map": found.properties,
        "layer": found.layers[0].properties,
        "tile": found.items[0].properties,
        "object": found.items[1].properties,  # which has its class from its tile
        "property": found.layers[1].properties["v"],
    }
    assert [name for name, values in holders.items() if values] == [use or "property"]


def test_of_two_classes_of_one_name_each_use_takes_the_first_that_allows_it():
    uses = {"a": ["tile"], "b": ["tile", "object"], "c": ["object"]}
    files = project(*(custom_class("solid", [member("p", v)], *u) for v, u in uses.items()))
    items = load(tmx(layer("1,0") + objects('<object type="solid"/>')), files).items
    assert [item.properties for item in items] == [{"p": "a"}, {"p": "b"}]


@pytest.mark.parametrize(
    ("flags", "kind", "stored", "names"),
    [
        (True, "string", "solid,ice", ("solid", "ice")),
        (True, "string", "", ()),
        (True, "int", 3, ("solid", "ice")),
        (True, "int", 0, ()),
        (False, "int", 1, ("ice",)),
        (False, "int", 9, ()),
        (False, "string", "a,b", ("a,b",)),
    ],
)
def test_an_enum_keeps_its_stored_value_and_knows_its_names(flags, kind, stored, names):
    files = project(enum("E", flags), C=[member("m", stored, kind, "E")])
    entries = [
        {"name": "own", "type": kind, "propertytype": "E", "value": stored},
        {"name": "default", "type": "class", "propertytype": "C", "value": {}},
        {"name": "stated", "type": "class", "propertytype": "C", "value": {"m": stored}},
    ]
    header = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 1)
    source = json.dumps(header | {"layers": [], "properties": entries})
    found = load(source, files, "m.tmj").properties
    for key in ("own", "default.m", "stated.m"):
        assert (found[key], found[key].names) == (stored, names)


def test_with_no_project_flags_in_text_are_read_and_a_type_that_needs_one_is_noted():
    flags = '<properties><property name="k" propertytype="E" value="a,b"/></properties>'
    tiled_map = load(tmx(flags))
    assert (tiled_map.properties["k"].names, tiled_map.notes) == (("a", "b"), ())
    assert case("prop_enum.tmx").notes[0].startswith('the custom type "Fl" is not in any')


def test_a_class_that_contains_itself_keeps_its_other_members():
    files = project(solid=[member("inner", {}, "class", "solid"), member("p", "x")])
    tiled_map = load(tmx(layer("1,0")), files)
    assert tiled_map.items[0].properties == {"inner": {}, "p": "x"}
    assert tiled_map.notes == ('the class "solid" contains itself; that member is left empty',)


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
