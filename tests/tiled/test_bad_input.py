import base64
import json
import random
import re
import zlib

import pytest
import zstandard

from reach.errors import InputError
from reach.level.roles import refuse_gaps
from reach.tiled.node import MAX_CELLS, MAX_ELEMENTS, MAX_POINTS, MAX_VALUES
from tests.tiled.forms import Form, random_level, save
from tests.tiled.maps import CASES, case, layer, load, objects, summary, tmx

HEADER = {"width": 2, "height": 1, "tilewidth": 16, "tileheight": 16}


def tmj(*layers, **more):
    tilesets = [{"firstgid": 1, "source": "t.tsx"}]
    return json.dumps(HEADER | {"tilesets": tilesets, "layers": layers} | more)


def cells(data):
    return {"type": "tilelayer", "name": "L", "width": 2, "height": 1, "data": data}


def packed(data, compression, width=2, height=1):
    encoding = f'encoding="base64" compression="{compression}"'
    return tmx(layer(base64.b64encode(data).decode(), width, height, encoding))


def polygon(points):
    pairs = " ".join(f"{x},{y}" for x, y in points)
    return f'<object id="7"><polygon points="{pairs}"/></object>'


def chunks(*corners):
    return "".join(f'<chunk x="{x}" y="{y}" width="1" height="1">1</chunk>' for x, y in corners)


def refusal(content, files=None):
    with pytest.raises(InputError) as caught:
        refuse_gaps(load(content, files), ())
    return str(caught.value)


BAD = {
    "m.tmx: the file is empty": " \n",
    "m.tmx:3: not valid XML: no element found; the file seems to be cut": tmx(layer("1,1"))[:-23],
    "m.tmx:1: not valid JSON": tmj(cells([1, 1]))[:-5],
    "m.tmx:3: the file holds an unresolved merge": tmx("<<<<<<< HEAD\n=======\n>>>>>>> b"),
    "m.tmx:2: the file holds an unresolved merge": '{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> b\n}',
    "not valid XML: unknown encoding": '<?xml version="1.0" encoding="nope"?><map/>',
    "not valid JSON in UTF-8": b'{"name": "\xe9"}',
    'expected a Tiled map, but found "tileset"': (CASES / "t.tsx").read_text(),
    "is not a Tiled map": '{"name": "package"}',
    'the map is "isometric", but only orthogonal': tmx("", orientation="isometric"),
    "tilewidth is 0, but must be at least 1": tmx("", tilewidth=0),
    "the map has no width": tmx("", width=""),
    'width is "8.5", which is not a whole number': tmx("", width=8.5),
    "m.tmx:2: cannot read the tileset nope.tsx": tmx(
        layer("1,0"), '<tileset firstgid="1" source="nope.tsx"/>'
    ),
    "the tileset has no firstgid": tmx("", '<tileset source="t.tsx"/>'),
    'm.tmx:3: layer "O", object 7: cannot read the template no.tx': tmx(
        objects('<object id="7" template="no.tx"/>')
    ),
    'layer "L": tile (1, 0): gid 3 is in no tileset: "t" has no tile 2': tmx(layer("1,3")),
    "tile (0, 0): gid 1 is in no tileset": tmx(layer("1,0"), ""),
    "object 7: gid 9 is in no tileset": tmx(objects('<object id="7" gid="9"/>')),
    "2×1 tiles need 2 cells, but the data holds 1": tmx(layer("1")),
    "need 2 cells, but the data holds 0": tmx(layer("")),
    "need 2 cells, but the data holds more": tmj(cells([1, 1, 1])),
    "need 2 cells, but the data holds 1.75": packed(bytes(7), ""),
    'tile (1, 0) is "x", which is not a gid': tmx(layer("1,x")),
    'tile (1, 0) is "1 1", which is not a gid': tmx(layer("1,1\n1")),
    'tile (0, 0) is "", which is not a gid': tmx(layer(" ,1")),
    'tile (1, 0) is "-1", which is not a gid': tmj(cells([1, -1])),
    'tile (1, 0) is "4294967297", which is not a gid': tmj(cells([4000000000, 2**32 + 1])),
    "the base64 data is corrupt": tmx(layer("AAAA!AAAAAAA=", encoding='encoding="base64"')),
    "the zlib data is corrupt: it is cut short": packed(zlib.compress(bytes(8))[:-2], "zlib"),
    "the gzip data is corrupt": packed(b"nonsense", "gzip"),
    "the zstd data is corrupt": packed(b"nonsense", "zstd"),
    'compression is "lzma", not one of gzip, zlib, zstd': packed(bytes(8), "lzma"),
    "the layer has no data": tmx('<layer width="1" height="1"/>'),
    'type is "tiles", not one of': tmj({"type": "tiles"}),
    "layers must be a list of JSON objects": tmj(3),
    'object 7: x is "nan", which is not a finite': tmx(objects('<object id="7" x="nan"/>')),
    'y is "inf", which is not a finite': tmj(
        {"type": "objectgroup", "objects": [{"y": float("inf")}]}
    ),
    "x is null, which is not a number": tmj({"type": "objectgroup", "objects": [{"x": None}]}),
    'x is "1,5", which is not a number': tmx(objects('<object x="1,5"/>')),
    'a coordinate is "inf"': tmx(objects(polygon([(0, 0), (1, "inf"), (2, 2)]))),
    "is not of the form x,y": tmx(objects(polygon([(0, 0), ("1,5", 2)]))),
    "the polygon has no points": tmx(objects(polygon([]))),
    'property "p": value is "many"': tmx(
        '<properties><property name="p" type="int" value="many"/></properties>'
    ),
}

OVER_A_LIMIT = {
    "limit of 16,777,216 cells": lambda: tmx(layer("1", 5000, 5000)),
    "holds more than the limit of 16,777,216": lambda: tmx(layer("1", 4000, 4000) * 2),
    "m.tmx: more than the limit of 16,777,216": lambda: "{" + "," * (MAX_CELLS + MAX_VALUES + 1),
    "chunks span 50,001×50,001 tiles": lambda: tmx(
        layer(chunks((0, 0), (50_000, 50_000))), infinite=1
    ),
    "chunks span 60,001×60,001 tiles": lambda: tmx(
        layer(chunks((0, 0))) + layer(chunks((60_000, 60_000))), infinite=1
    ),
    "need 2 cells, but the data holds more": lambda: packed(zlib.compress(bytes(2**24)), "zlib"),
    "but the data holds more": lambda: packed(zstandard.compress(bytes(2**24)), "zstd"),
    "DOCTYPE that declares entities": lambda: '<!DOCTYPE map [<!ENTITY a "b">]>' + tmx("&a;"),
    "groups are nested deeper than the limit of 64": lambda: tmx("<group>" * 65 + "</group>" * 65),
    "m.tmx:3: nested deeper than the limit of 200": lambda: tmx("<a>" * 9999 + "</a>" * 9999),
    "m.tmx: nested deeper than the limit": lambda: '{"a":' * 300 + "1" + "}" * 300,
    "nested deeper than the limit": lambda: '{"a":' + "[" * 99_999 + "]" * 99_999 + "}",
    "m.tmx:3: more than the limit of 200,000 elements": lambda: tmx("<a/>" * MAX_ELEMENTS),
    "m.tmx: more than the limit of 200,000 elements": lambda: tmj(*[{}] * MAX_ELEMENTS),
    "limit of 2,000,000 tags and attributes": lambda: tmx("<a/>" * MAX_VALUES),
    "limit of 2,000,000 values": lambda: tmj(junk=[0] * MAX_VALUES),
    "limit of 100,000 objects": lambda: tmx(objects("<object/>" * 100_001)),
    "a tag is longer than the limit of 4 MB": lambda: tmx("", note="x" * 2**22),
    "m.tmx: the map holds more than the limit of 100,000 objects": lambda: tmj(
        {"type": "objectgroup", "objects": [{}] * 100_001}
    ),
    "limit of 10,000 points": lambda: tmx(objects(polygon([(0, 0)] * (MAX_POINTS + 1)))),
    "crosses itself more than the limit": lambda: tmx(
        objects(polygon((n * n % 997, n**3 % 991) for n in range(2000)))
    ),
    'x is "1e30", beyond the limit': lambda: tmx(objects('<object x="1e30"/>')),
    "px from the origin": lambda: tmx(layer(chunks((9_000_000, 0))), infinite=1),
    "larger than the limit of 10,000,000 px": lambda: tmx("", width=1_000_000),
    "limit of 100,000 distinct tiles": lambda: tmx(
        layer(",".join(map(str, range(1, 100_002))), 100_001)
    ),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_input_is_refused_with_its_place_and_cause(message):
    assert message in refusal(BAD[message])


@pytest.mark.parametrize("message", OVER_A_LIMIT)
def test_what_exceeds_a_limit_is_refused(message):
    assert message in refusal(OVER_A_LIMIT[message]())


def test_templates_cannot_multiply_points_past_the_limit():
    files = {
        "p.tx": f"<template>{polygon((n, n * n // 100) for n in range(MAX_POINTS))}</template>"
    }
    assert "100,000 polygon points" in refusal(
        tmx(objects('<object template="p.tx"/>' * 11)), files
    )


def test_groups_may_nest_right_up_to_the_limit():
    (item,) = load(tmx('<group offsetx="1">' * 64 + layer("1,0") + "</group>" * 64)).items
    assert item.offsets.tolist() == [[64, 0]]


def test_a_template_cycle_is_named():
    files = {
        f"{a}.tx": f'<template><object template="{b}.tx"/></template>' for a, b in ("ab", "ba")
    }
    message = refusal(tmx(objects('<object template="a.tx"/>')), files)
    assert message == "b.tx:1: the templates form a cycle: a.tx -> b.tx -> a.tx"


def test_a_fault_in_a_tileset_or_template_names_that_file():
    files = {"t.tsx": '<tileset name="t" tilewidth="wide" tileheight="8"/>'}
    assert refusal(tmx(""), files).startswith('t.tsx:1: tileset "t": tilewidth is "wide"')
    files = {"r.tx": '<template>\n<object rotation="left"/></template>'}
    assert refusal(tmx(objects('<object template="r.tx"/>')), files).startswith("r.tx:2: rotation")


def test_a_map_that_is_not_there_is_refused():
    with pytest.raises(InputError, match="cannot read the map: No such file"):
        case("absent.tmx")


def test_a_name_cannot_put_control_characters_in_a_message():
    assert "\x1b" not in refusal(tmj(cells([1]) | {"name": "\x1b[2J"}))


@pytest.mark.parametrize(
    "retyped",
    [
        tmx(layer(" 1 ,\r\n\t02,\n")),
        tmx(layer("1,2", "2.0", " 1 ", 'encoding="CSV"'), orientation="Orthogonal"),
        '<!DOCTYPE map SYSTEM "map.dtd">' + tmx(layer("1,2")),
        tmx(layer("1,2"), '<tileset firstgid="1" source=".\\a\\..\\t.tsx"/>'),
        tmx(layer("1,2")).encode("utf-16"),
        tmj(cells([1.0, "2"]), tilewidth="16"),
    ],
)
def test_a_retyped_map_reads_as_the_original(retyped):
    assert summary(load(retyped)) == summary(load(tmx(layer("1,2"))))


@pytest.mark.parametrize("syntax", ["xml", "json", "old json"])
def test_a_damaged_file_loads_or_is_refused_and_never_crashes(syntax):
    rng = random.Random(syntax)
    name, files = save(random_level(rng), Form(syntax, "zlib", True, syntax, syntax, "type", False))
    junk = ["", "0", "-1", "1e999", "1e-320", "9999999", "0.5", "null", "true", "[]", "{}", "[[1]]"]
    refused = 0
    for _ in range(150):
        victim = rng.choice([name, *files])
        text = files[victim]
        start, end = rng.choice(list(re.finditer(r'"[^"]*"|[-\d.]+', text))).span()
        value = rng.choice(junk)
        value = f'"{value}"' if syntax == "xml" or rng.random() < 0.3 else value
        damaged = files | {victim: text[:start] + value + text[end:]}
        try:
            load(damaged[name], damaged, name)
        except InputError as error:
            assert str(error.file) in files
            refused += 1
    assert 0 < refused < 150
