"""A small game on disk, with its levels drawn as text."""

import json
import textwrap
from xml.sax.saxutils import quoteattr

from reach.cli import main

CONFIG = """
levels = ["maps/*.tmx"]
body = { width = 12, height = 24 }
run = { speed = 180 }
jump = { height = 56, time_to_apex = 0.3 }
"""
TILESET = """<tileset name="tiles" tilewidth="16" tileheight="16" tilecount="3" columns="3">
<image source="tiles.png" width="48" height="16"/>
<tile id="0" type="solid"/><tile id="1" type="one-way"/><tile id="2" type="hazard"/></tileset>"""
TILES = {"#": 1, "-": 2, "^": 3}
OBJECTS = {"@": "spawn", "G": "goal", "o": "pickup", "F": "forbidden"}

FLAT = """
    ............
    ............
    .@........G.
    ############
"""
STEPS = """
    ..............
    ..............
    ..........o.G.
    .........#####
    ......o..#####
    .....#########
    .....#########
    .@...#########
    ##############
"""  # a step of 48 px, then one of 32
GATED = """
    ............
    ..........F.
    ........####
    ........####
    ........####
    ........####
    .G..@...####
    ############
"""  # a wall of 80 px


def tmx(text, first_id=1, name=""):
    rows = textwrap.dedent(text).strip("\n").splitlines()
    cells = ",".join(str(TILES.get(char, 0)) for row in rows for char in row)
    found = [(c, x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c in OBJECTS]
    objects = "\n".join(
        f'<object id="{id_}" name={quoteattr(name)} type="{OBJECTS[char]}" '
        f'x="{16 * x}" y="{16 * y}" width="16" height="16"/>'
        for id_, (char, x, y) in enumerate(found, first_id)
    )
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f"""<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../tiles.tsx"/>
<layer id="1" name="a" {size}><data encoding="csv">{cells}</data></layer>
<objectgroup id="2" name="b">
{objects}
</objectgroup></map>"""


class Game:
    def __init__(self, root, capsys):
        self.root, self._capsys, self.uses_cache = root, capsys, False
        self.write("reach.toml", CONFIG)
        self.write("tiles.tsx", TILESET)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def draw(self, **levels):
        for name, text in levels.items():
            self.write(f"maps/{name}.tmx", tmx(text))

    def run(self, command, *more):
        """The exit status. What was printed is kept in `out` and `err`."""
        caching = [] if self.uses_cache else ["--no-cache"]
        status = main([*command.split(), *more, "--jobs", "1", *caching])
        self.out, self.err = self._capsys.readouterr()
        return status

    def json(self, command, *more):
        self.status = self.run(command, *more, "--format", "json")
        assert self.out, self.err
        return json.loads(self.out)

    def changes(self, arguments):
        levels = self.json(f"diff {arguments}")["levels"]
        return {level["path"].rpartition("/")[2].partition(".")[0]: level for level in levels}

    def outcomes(self, arguments):
        return {name: level["change"] for name, level in self.changes(arguments).items()}
