"""Small TMX maps with 16 px tiles. In a grid, the digit n is tile n - 1 of the tileset "land"."""

import textwrap
from pathlib import Path

import shapely

from reach.level.build import build_level
from reach.tiled.load import load_map
from tests.config.samples import config


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    tags = [
        f'<property name="{name}" type="{kinds[type(value)]}" value="{spelled}"/>'
        for name, value in values.items()
        for spelled in [str(value).lower() if isinstance(value, bool) else value]
    ]
    return f"<properties>{''.join(tags)}</properties>"


TILESET = f"""<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="9" columns="9">
<image source="land.png" width="144" height="16"/>
<tile id="2"><objectgroup><object x="4" y="8" width="8" height="4"/></objectgroup></tile>
<tile id="3">{properties(power=300)}</tile>
<tile id="4" type="Spike">{properties(power="500")}</tile>
<tile id="5"><objectgroup>
<object y="8" width="16" height="8"/><object type="Thorns" name="tip" x="4" width="8" height="8"/>
<object y="4" width="2" height="2">{properties(one_way=True)}</object>
</objectgroup></tile>
</tileset>"""  # noqa: E501


def tiles(name, grid, attributes="", inside=""):
    rows = textwrap.dedent(grid).split()
    data = ",".join("".join(rows).replace(".", "0"))
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    content = f'{inside}<data encoding="csv">{data}</data>'
    return f'<layer name="{name}" {size} {attributes}>{content}</layer>'


def objects(name, *members):
    return f'<objectgroup name="{name}">\n{"".join(members)}</objectgroup>'


def thing(inside="", **attributes):
    text = " ".join(f'{key}="{value}"' for key, value in ({"x": 0, "y": 0} | attributes).items())
    return f"<object {text}>{inside}</object>\n"


def tmx(*layers):
    size = 'width="10" height="5" tilewidth="16" tileheight="16"'
    return f'<map version="1.10" orientation="orthogonal" {size}>{TILESET}{"".join(layers)}</map>'


def tiled(*layers):
    return load_map(Path("test.tmx"), lambda _: tmx(*layers).encode())


def settings(*matches, more=""):
    entries = ", ".join(f"{{ {match} }}" for match in matches)
    return config(f"match = [{entries}]\n{more}").settings()


def built(match, *layers):
    """The things that one match makes, in a level whose ground and spawn are placed."""
    stage = "place = [{ role = 'spawn', at = [0, 0] }, { role = 'solid', box = [0, 99, 9, 9] }]"
    return build_level(tiled(*layers), settings(match, more=stage)).things[1:-1]


def bounds(thing):
    return tuple(shapely.total_bounds(thing.shapes).round(6))
