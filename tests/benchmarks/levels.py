"""Generated levels, saved as the Tiled files and config of a game."""

import math
import shutil
from pathlib import Path

from tests.generate import cluttered

BUNDLED = Path(__file__).parents[2] / "levels"
CONFIG = """
levels = ["*.tmx"]
tick_rate = {tick_rate}
body = {{ width = 12, height = 24 }}
run = {{ speed = 180 }}
jump = {{ height = 96, time_to_apex = 0.38, time_to_fall = 0.26, release_cut = 0.5 }}

[profile.rich]
run = {{ acceleration = 900 }}
air_jump = [{{}}]

[profile.precision]
body = {{ corner_correction = 4 }}
run = {{ speed = 160, acceleration = 1600, air_acceleration = 1100 }}
jump = {{ height = 52, time_to_apex = 0.3, max_fall_speed = 320, coyote_time = 0.1 }}
wall_jump = {{ speed = 340, push = 220, lock_time = 0.25, slide_speed = 60 }}
dash = {{ speed = 440, time = 0.15, directions = 8 }}
"""
TILES = {"#": "solid", "-": "one-way", "^": "hazard", "o": "pickup", "G": "goal"}
SHAPES = {"-": (0, 0, 16, 4), "^": (0, 8, 16, 8), "o": (4, 4, 8, 8)}


def write_game(folder, levels, tick_rate=60):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "reach.toml").write_text(CONFIG.format(tick_rate=tick_rate))
    shutil.copy(BUNDLED / "tiles.png", folder)
    for name, text in levels.items():
        (folder / f"{name}.tmx").write_text(as_tmx(text))
    return folder


def write_hills(folder, points):
    """One rolling polygon, with a corner every 8 px."""
    outline = [(8 * i, 300 + 40 * math.sin(i / 14) + 10 * math.sin(i / 5)) for i in range(points)]
    outline += [(8 * points - 8, 400), (0, 400)]
    write_game(folder, {})
    (folder / "hills.tmx").write_text(
        f'<map orientation="orthogonal" width="{points // 2}" height="25" tilewidth="16" '
        'tileheight="16"><objectgroup name="O"><object id="1" type="solid" x="0" y="0">'
        f'<polygon points="{" ".join(f"{x},{y:.2f}" for x, y in outline)}"/></object>'
        '<object id="2" type="spawn" x="20" y="200"><point/></object>'
        f'<object id="3" type="goal" x="{8 * points - 40}" y="200" width="16" height="160"/>'
        "</objectgroup></map>"
    )
    return folder


def typical(seed, width=200, height=27):
    """About 150 ledges to each 200 x 27 tiles."""
    return cluttered(seed, width, height, density=1.15)


def as_tmx(text):
    rows = text.splitlines()
    gids = {char: str(gid) for gid, char in enumerate(TILES, 1)}
    cells = ",\n".join(",".join(gids.get(char, "0") for char in row) for row in rows)
    x, y = next((row.index("@"), y) for y, row in enumerate(rows) if "@" in row)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return (
        f'<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">'
        '<tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16">'
        '<image source="tiles.png" width="256" height="80"/>'
        f"{''.join(map(_tile, range(len(TILES)), TILES))}</tileset>"
        f'<layer name="tiles" {size}><data encoding="csv">{cells}</data></layer>'
        f'<objectgroup name="O"><object id="1" type="spawn" x="{16 * x + 8}" y="{16 * y + 16}">'
        "<point/></object></objectgroup></map>"
    )


def _tile(index, char):
    box = 'x="{}" y="{}" width="{}" height="{}"'.format(*SHAPES.get(char, (0, 0, 16, 16)))
    return (
        f'<tile id="{index}" type="{TILES[char]}"><objectgroup><object {box}/></objectgroup></tile>'
    )
