"""The levels that ship with the project."""

from functools import cache
from pathlib import Path

from reach.analysis.analyse import analyse
from reach.config.load import load_config
from reach.level.build import build_level
from reach.tiled.load import load_map

FOLDER = Path(__file__).parents[2] / "levels"
PLAIN = sorted(path.name for path in FOLDER.glob("*.tmx"))
ALL = PLAIN + sorted(
    f"{folder}/{path.name}"
    for folder in ("moves", "precision")
    for path in FOLDER.glob(f"{folder}/*.tmx")
)


def loaded(name, *sets, profile=None):
    settings = load_config(FOLDER / "reach.toml", sets, profile).settings(FOLDER / name)
    return build_level(load_map(FOLDER / name), settings), settings


@cache
def analysed(name, *sets, profile=None):
    return analyse(*loaded(name, *sets, profile=profile), name)
