"""Games drawn as text, written to disk and checked as a user would."""

import json
import textwrap
from pathlib import Path
from xml.sax.saxutils import quoteattr

import reach

TILE = 16
# This player clears a cliff of 2 tiles but not 3, and with the boots one of 4 but not 6.
PLAYER = """\
levels = ["*.tmx"]
body = { width = 12, height = 14 }
run = { speed = 120 }
jump = { height = 40, time_to_apex = 0.3 }
"""
BOOTS = "[flag.boots]\nair_jump = [{ height = 40 }]\n"
ROLES = """
[[match]]
role = "{role}"
class = "{cls}"
optional = true
when = "$when"
unless = "$unless"
{more}
"""
OPTIONS = {
    "door": ("link", 'map = "$map"\nto = "$to"\nforced = "$forced"'),
    "item": ("pickup", 'gives = "$gives"'),
    "switch": ("switch", 'gives = "$gives"'),
    **{
        role: (role, "") for role in ("solid", "hazard", "spawn", "goal", "forbidden", "checkpoint")
    },
}
TILES = {"#": 1, "^": 2}
COMMON = {"@": {"cls": "spawn"}, "G": {"cls": "goal"}, "C": {"cls": "checkpoint"}}


def thing(cls, name="", **properties):
    return {"cls": cls, "name": name, **properties}


def door(to_map, to="", name="door", **properties):
    return thing("door", name, map=to_map, to=to, **properties)


def item(flag, **properties):
    return thing("item", flag, gives=flag, **properties)


def gate(flag):
    return thing("solid", "gate", unless=flag)


def rows_of(drawing):
    return textwrap.dedent(drawing).split()


def tmx(drawing, **legend):
    """A column of one letter is one object. Objects count from 1, left to right."""
    rows, legend, objects = rows_of(drawing), COMMON | legend, []
    for x in range(len(rows[0])):
        column = "".join(row[x] for row in rows)
        for y, char in enumerate(column):
            if char in legend and column[y - 1 : y] != char:
                height = len(column[y:]) - len(column[y:].lstrip(char))
                objects.append(_object(len(objects) + 1, x, y, height, **legend[char]))
    cells = ",".join(str(TILES.get(char, 0)) for row in rows for char in row)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return (
        f'<map version="1.8" orientation="orthogonal" {size} tilewidth="16" tileheight="16">\n'
        '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2">'
        '<image source="t.png" width="32" height="16"/>'
        '<tile id="0" type="solid"/><tile id="1" type="hazard"/></tileset>\n'
        f'<layer id="1" name="tiles" {size}><data encoding="csv">{cells}</data></layer>\n'
        f'<objectgroup id="2" name="things">\n{"".join(objects)}</objectgroup></map>\n'
    )


def _object(number, x, y, height, cls, name="", **properties):
    listed = "".join(
        f"<property name={quoteattr(key)} value={quoteattr(str(value))}/>"
        for key, value in properties.items()
        if value != ""
    )
    return (
        f'<object id="{number}" name={quoteattr(name)} type="{cls}" x="{x * TILE}" y="{y * TILE}" '
        f'width="16" height="{height * TILE}"><properties>{listed}</properties></object>\n'
    )


def write_game(rooms, more="", world=None, game="", first="", player=PLAYER, folder=Path()):
    """The first room is the start. With `game` None there is no [game]. `world` is in tiles."""
    for name, text in rooms.items():
        (folder / f"{name}.tmx").write_text(text, encoding="utf-8")
    text = player + first
    for cls, (role, options) in OPTIONS.items():
        if game is None:
            options = options.replace('map = "$map"\n', "")
        text += ROLES.format(role=role, cls=cls, more=options)
    if game is not None:
        text += f'[game]\nstart = "{next(iter(rooms))}.tmx"\n{game}\n'
    if world:
        maps = [
            {"fileName": f"{n}.tmx", "x": x * TILE, "y": y * TILE} for n, (x, y) in world.items()
        ]
        (folder / "all.world").write_text(json.dumps({"maps": maps, "type": "world"}))
        text += 'world = "all.world"\n'
    (folder / "reach.toml").write_text(text + more, encoding="utf-8")


def check(rooms, *args, **options):
    write_game(rooms, *args, **options)
    return reach.check(cache=False)


def found(report):
    """Each finding as "room: rule"."""
    assert [level.error for level in report.levels if level.error] == []
    return [f"{Path(level.path).stem}: {f.rule}" for level in report.levels for f in level.findings]


def finding(report, rule):
    return next(
        f for level in report.levels for f in level.findings if f.rule == rule and not f.cause
    )
