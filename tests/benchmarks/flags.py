"""One level with flags and checkpoints: python -m tests.benchmarks.flags

The levels are those of the 200×27 case. Keys and boots hang two tiles over the ground, a gate
fills its column, and a checkpoint stands on the ground.
"""

import random
import tempfile
from itertools import product
from pathlib import Path
from statistics import median

from tests.benchmarks.game import timed
from tests.benchmarks.levels import typical
from tests.game.kit import BOOTS, gate, item, thing, tmx, write_game

WIDTH, HEIGHT, SEEDS = 200, 27, range(2, 7)
PLAYER = """\
levels = ["*.tmx"]
body = { width = 12, height = 24 }
run = { speed = 180 }
jump = { height = 96, time_to_apex = 0.38, time_to_fall = 0.26, release_cut = 0.5 }
"""
PLAYERS = {
    "no momentum": PLAYER,
    "momentum": PLAYER.replace("speed = 180", "speed = 180, acceleration = 1200"),
}
LEGEND = {
    "o": thing("item", "coin"),
    "r": item("red"),
    "b": item("blue"),
    "j": item("boots"),
    "R": gate("red"),
    "B": gate("blue"),
}
CASES = {
    "a key and its gate": "rR",
    "four checkpoints": "CCCC",
    "two keys, boots and two checkpoints": "rRCbCBj",
}


def level(seed, letters):
    """Each letter is put in its own stretch, from left to right."""
    rng, rows = random.Random(seed), [*map(list, typical(seed).replace("-", "#").splitlines())]
    stretch = (WIDTH - 8) // len(letters)
    for index, letter in enumerate(letters):
        x, y = rng.choice(
            [
                (x, y)
                for x in range(4 + index * stretch, 4 + (index + 1) * stretch)
                for y in range(HEIGHT // 2, HEIGHT - 1)
                if [row[x] for row in rows[y - 3 : y + 2]] == [*"....#"]
            ]
        )
        for row in rows if letter in "RB" else [rows[y - 2 * letter.islower()]]:
            row[x] = letter if row[x] == "." else row[x]
    return tmx(" ".join(map("".join, rows)), **LEGEND)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        check = "-m", "reach", "check", "--config", folder / "reach.toml", "--no-cache", "--jobs=1"
        for (kind, player), (case, letters) in product(PLAYERS.items(), CASES.items()):
            seconds = []
            for seed in SEEDS:
                rooms, more = {"level": level(seed, letters)}, BOOTS * ("j" in letters)
                write_game(rooms, more, game=None, player=player, folder=folder)
                seconds.append(timed(*check, statuses=(0, 1))[1])
            print(f"{case}, {kind}: {median(seconds):.1f} s (worst {max(seconds):.1f} s)")


if __name__ == "__main__":
    main()
