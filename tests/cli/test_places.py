"""Annotations stand on the very characters of a finding's cell, however the map was saved."""

import base64
import json
import os
import re
import shutil
import struct
from pathlib import Path

import pytest

from reach import Finding
from reach.report.map_text import MapText
from tests.cli.game import add_level, process, write
from tests.tiled.maps import headless

# The coin is the map's only tile 2, at column 20 of row 1.
WIDTH, COIN = 24, 24 + 20
GROUND = [0] * WIDTH * 3 + [1] * 4 + [0] * (WIDTH - 4)
COINS = [2 * (index == COIN) for index in range(WIDTH * 4)]
EMPTY = [0] * WIDTH * 4


def csv(cells):
    rows = (",".join(map(str, cells[at : at + WIDTH])) for at in range(0, len(cells), WIDTH))
    return '<data encoding="csv">\n' + ",\n".join(rows) + "\n</data>"


def elements(cells):
    tiles = "".join(f'\n  <tile gid="{cell}"/>' if cell else "\n  <tile/>" for cell in cells)
    return f"<data>{tiles}\n</data>"


def packed(cells):
    text = base64.b64encode(struct.pack(f"<{len(cells)}I", *cells)).decode()
    return f'<data encoding="base64">\n   {text}\n</data>'


def level(data=csv, offset=(0, 0)):
    def layer(name, cells):
        return f'<layer name="{name}" width="{WIDTH}" height="4">{data(cells)}</layer>\n'

    text = (
        f'<map version="1.8" orientation="orthogonal" width="{WIDTH}" height="4" tilewidth="16" '
        'tileheight="16">\n<tileset firstgid="1" source="t.tsx"/>\n'
        f'{layer("sol é 水", GROUND)}<group offsetx="{offset[0]}" offsety="{offset[1]}">'
        f"{layer('pickup', COINS)}</group>{layer('front', EMPTY)}"
        '<objectgroup>\n  <object id="1" type="spawn" x="8" y="48"/>\n</objectgroup></map>'
    )
    return write("maps/good.tmx", text)


def marked(reach, path):
    """The line of the coin's finding, with brackets where SARIF and GitHub's format agree."""
    [result] = reach("check", path, "--format=sarif").json["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    number, start, end = region["startLine"], region["startColumn"], region["endColumn"]
    annotation = reach("check", path, "--format=github").out
    assert f",line={number},col={start},endColumn={end - 1}," in annotation
    line = Path(path).read_text(encoding="utf-8-sig").splitlines()[number - 1]
    return f"{line[: start - 1]}«{line[start - 1 : end - 1]}»{line[end - 1 :]}"


@pytest.mark.parametrize("offset", [(0, 0), (-32, 16), (3, -2)])
def test_in_csv_under_an_empty_layer_and_in_a_group_that_is_moved(reach, offset):
    assert marked(reach, level(offset=offset)) == "0," * 20 + "«2»,0,0,0,"


@pytest.mark.parametrize("newline", ["\r\n", ""])
def test_with_a_byte_order_mark_and_other_line_ends_or_none(reach, newline):
    path = level()
    path.write_bytes(path.read_text("utf-8").replace("\n", newline).encode("utf-8-sig"))
    assert ",0,«2»,0," in marked(reach, path)


def test_among_tile_elements(reach):
    assert marked(reach, level(elements)) == '  «<tile gid="2"/>»'


def test_base64_has_no_cells_so_it_is_the_data_of_the_layer(reach):
    assert re.fullmatch('«.*name="pickup".*<data encoding="base64">»', marked(reach, level(packed)))


def test_in_a_json_map_on_one_line(reach):
    layers = [
        {"type": "tilelayer", "name": '"data": [é', "width": WIDTH, "height": 4, "data": cells}
        for cells in (GROUND, COINS, EMPTY)
    ]
    layers += [{"type": "objectgroup", "objects": [{"id": 1, "type": "spawn", "x": 8, "y": 48}]}]
    size = {"width": WIDTH, "height": 4, "tilewidth": 16, "tileheight": 16}
    document = {"type": "map", "orientation": "orthogonal", **size, "layers": layers}
    document["tilesets"] = [{"firstgid": 1, "source": "t.tsx"}]
    path = write("maps/a.tmj", json.dumps(document, ensure_ascii=False))
    assert " 0, «2», 0," in marked(reach, path)


@pytest.mark.parametrize("infinite", ["0", "1"])
@pytest.mark.parametrize("form", ["tmx", "json"])
def test_in_maps_that_tiled_wrote(reach, tmp_path, form, infinite):
    if not shutil.which("tiled"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Tiled is not installed")
    source, path = level(), f"maps/saved.{form}"
    write(source, source.read_text("utf-8").replace("<map ", f'<map infinite="{infinite}" '))
    assert process("tiled", "--export-map", form, source, path, env=headless(tmp_path)).status == 0
    assert ("chunk" in Path(path).read_text("utf-8")) == (infinite == "1")
    assert re.search("0, ?«2», ?0", marked(reach, path))


def test_a_trap_is_in_the_layer_of_its_floor():
    trap = Finding("softlock", "error", "", 40, 48, None, (2, 2))
    assert MapText(str(level())).cell(trap) == (6, 5, 5)


@pytest.mark.parametrize(("tile", "place"), [((2, -1), (4, 5)), ((WIDTH, 9), (7, 47))])
def test_a_finding_outside_the_map_is_on_the_nearest_cell(tile, place):
    edge = Finding("goal-unreachable", "error", "", 0, 0, None, tile, "sol é 水")
    assert MapText(str(level())).cell(edge)[:2] == place


@pytest.mark.parametrize("text", [None, "", "<map", "{", '{"layers": [3]}', "<map/>"])
def test_a_file_that_has_changed_since_its_check_gives_no_cell(text):
    path = add_level("maps/a.tmx", "@\n#")
    path.unlink() if text is None else write(path, text)
    assert MapText(str(path)).cell(Finding("softlock", "error", "", 0, 0, None, (0, 0))) is None
    assert MapText(str(path)).line(9) == (9, 1, 1)
