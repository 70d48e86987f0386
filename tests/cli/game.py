"""A small game on disk, and the means to run the command on it."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path
from xml.sax.saxutils import quoteattr

REPOSITORY = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "reach"]
CONFIG = """\
levels = ["maps/**/*.tmx"]
body = { width = 12, height = 14 }
run = { speed = 120 }
jump = { height = 40, time_to_apex = 0.3 }
"""
TILESET = """\
<tileset name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2">
 <image source="t.png" width="32" height="16"/>
 <tile id="0" type="solid"/>
 <tile id="1" type="pickup"/>
</tileset>
"""
GOOD = """
    ............
    ............
    @....o.....G
    ####....####
"""
BROKEN = """
    ........................
    ........................
    @................ooo...G
    ####............########
"""
# The pit is too deep to leave, and only its hole ends the attempt.
DEAD_END = """
    @........G
    ###...####
    ###...####
    ###...####
    ###...####
    ####.#####
"""
ROLES = {"@": "spawn", "G": "goal", "o": "pickup"}


def tmx(drawing, name=""):
    """`#` and `c` are solid and pickup tiles. Objects count from 1, left to right."""
    rows = textwrap.dedent(drawing).split()
    cells = ",".join({"#": "1", "c": "2"}.get(char, "0") for row in rows for char in row)
    marks = sorted((x, y, c) for y, row in enumerate(rows) for x, c in enumerate(row) if c in ROLES)
    objects = "".join(
        f'<object id="{index}" name={quoteattr(name)} type="{ROLES[char]}" '
        f'x="{x * 16}" y="{y * 16}" width="16" height="16"/>\n'
        for index, (x, y, char) in enumerate(marks, 1)
    )
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return (
        f'<map version="1.8" orientation="orthogonal" {size} tilewidth="16" tileheight="16">\n'
        '<tileset firstgid="1" source="t.tsx"/>\n'
        f'<layer id="1" name="tiles" {size}><data encoding="csv">{cells}</data></layer>\n'
        f'<objectgroup id="2" name="things">\n{objects}</objectgroup></map>\n'
    )


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def add_level(path, drawing, name=""):
    write(Path(path).with_name("t.tsx"), TILESET)
    return write(path, tmx(drawing, name))


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def statuses(self):
        return {level["path"]: level["status"] for level in self.json["levels"]}


def process(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    return Outcome(done.returncode, done.stdout, done.stderr)
