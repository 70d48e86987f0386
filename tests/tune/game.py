"""A small game to tune. The saved jump is 40 px high and 72 px long."""

from pathlib import Path

from reach.config.load import load_config
from reach.config.numeric import numeric_key
from reach.tune.draft import Draft
from reach.tune.saving import ConfigFile
from tests.cli.game import add_level, write

CONFIG = """\
levels = ["*.tmx"]  # every map
body = { width = 12, height = 14 }

[run]
speed = 120

[jump]
height = 40   # two tiles and a half
time_to_apex = 0.3
release_cut = 0.5

# For the second act
[profile.strong]
jump = { height = 60, time_to_fall = 0.2 }
"""
FLAT = """
    ................
    ................
    ................
    ................
    ................
    @.....o........G
    ################
"""
# Its step is 32 px high.
STEP = """
    ..........
    ..........
    .........G
    ......####
    @.....####
    ##########
"""
# And this one 48.
WALL = """
    ..........
    .........G
    ......####
    ......####
    @.....####
    ##########
"""
HOSTILE = "<img src=x onerror=alert(1)>"


def write_game(folder, config=CONFIG):
    write(folder / "reach.toml", config)
    add_level(folder / "flat.tmx", FLAT)
    add_level(folder / "step.tmx", STEP, name=HOSTILE)
    add_level(folder / "wall.tmx", WALL)
    return folder


def config_file(folder, text, sets=(), profile=None):
    path = Path(folder, "reach.toml")
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return ConfigFile.read(path, lambda file, read: load_config(file, sets, profile, read))


def moved(draft, level, **values):
    """`jump__height=80` moves jump.height."""
    draft = draft if isinstance(draft, Draft) else Draft(draft.config)
    for name, value in values.items():
        draft = draft.moved(numeric_key(name.replace("__", ".")), value, level)
    return draft
