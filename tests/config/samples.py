from pathlib import Path

import pytest

from reach.config.load import load_config
from reach.errors import InputError
from tests.games import GAMES, needs_games

GAME_NAMES = [
    "arcade-tutorial",
    "melonjs-platformer",
    "sticker-knight",
    "super-pirate-world",
    "tiny-platformer",
]
each_game = pytest.mark.parametrize(
    "game", [pytest.param(GAMES / name, id=name, marks=needs_games) for name in GAME_NAMES]
)

# Three lines, so what a test adds starts on line 4.
BASE = """\
body = { width = 12, height = 24 }
run = { speed = 180 }
jump = { height = 96, time_to_apex = 0.4, release_cut = 0.5 }
"""


def config(more="", sets=(), profile=None, base=BASE, folder=Path()):
    return load_config(folder / "reach.toml", sets, profile, lambda _: (base + more).encode())


def refusal(*args, **options):
    with pytest.raises(InputError) as caught:
        config(*args, **options)
    return str(caught.value)
