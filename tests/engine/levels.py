"""The levels and players that are compared: seeded ones, and those of real games."""

import random
from dataclasses import replace

from msgspec import structs

from reach.config.engines import Arcade, Phaser
from reach.config.load import load_config
from reach.level.build import build_level
from reach.run.selection import level_paths
from reach.simulator.player import Input
from reach.tiled.load import load_map
from tests import generate, kit
from tests.games import GAMES

# Each suite's engine, and the tiles that are strewn over its boxes.
SUITES = {
    "godot-boxes": ("godot-4", ""),
    "godot-slopes": ("godot-4", "/\\7"),
    "phaser": ("phaser-arcade", ""),
    "arcade": ("python-arcade", ""),
}
JUMP = frozenset({"jump"})


def seeded(suite, seed):
    """A level of 26 x 12 tiles, and a player of its own."""
    engine, extras = SUITES[suite]
    text = generate.cluttered(seed, 26, 12, extras + "o")
    level = kit.level(text.replace("-", "#") if engine == "python-arcade" else text)
    if engine == "phaser-arcade":
        things = [
            replace(t, shapes=(kit.FULL,)) if t.role == "one-way" else t for t in level.things
        ]
        level = replace(level, things=tuple(things))
    return level, kit.settings(engine=engine, **_player(random.Random(seed), engine))


def of_seeds(suite, seeds):
    return [(f"{suite} {seed}", seeded(suite, seed)) for seed in seeds]


def _player(rng, engine):
    rise = rng.uniform(0.3, 0.42)
    tables = {
        "body": {"width": rng.choice([10, 12, 14, 16]), "height": rng.choice([14, 16, 22, 24, 28])},
        "run": {"speed": rng.choice([120, 150, 180, 200])},
        "jump": {
            "height": rng.choice([48, 56, 64, 72, 96]),
            "time_to_apex": rise,
            "time_to_fall": rise * rng.choice([0.7, 1]),
            "release_cut": rng.choice([0.5, 0.5, 1]),
            "coyote_time": rng.choice([0, 0, 0.1]),
            "max_fall_speed": rng.choice([600, 900]),
        },
    }
    if rng.random() < 0.05:
        tables["run"] |= {"acceleration": 1500, "deceleration": 2400}
    if engine == "godot-4":
        tables["integrator"] = rng.choice(["godot", "semi-implicit"])
        tables["godot"] = {
            "floor_snap_length": rng.choice([1, 1, 8]),
            "floor_constant_speed": rng.random() < 0.25,
            "gravity_on_floor": rng.random() < 0.5,
        }
    if engine == "python-arcade":
        tables["arcade"] = {"coyote_while_rising": rng.random() < 0.75}
    return tables


def of_games(engine):
    """By name, each level of the real games, for a player who only runs and jumps."""
    for file in sorted(GAMES.glob("*/reach.toml")):
        config = load_config(file)
        for path in level_paths([], config):
            tiled_map = load_map(path)
            settings = _ported(config.settings(path), engine, tiled_map.tile_size[1])
            yield f"{file.parent.name}/{path.name}", (build_level(tiled_map, settings), settings)


def _ported(settings, engine, tile):
    def ported(match):
        if match.role in ("ladder", "mover"):
            return structs.replace(match, role="ignore")
        is_solid = match.role == "one-way" and engine == "python-arcade"
        return structs.replace(match, role="solid" if is_solid else match.role, drop=False)

    return structs.replace(
        settings,
        engine=engine,
        integrator="semi-implicit",
        wall_jump=None,
        match=tuple(map(ported, settings.match)),
        phaser=Phaser(tile_bias=max(tile, 32)),  # or fast falls would pass through floors
        arcade=Arcade(scaling=0.5 if tile == 128 else 1),  # as Arcade's tutorial draws its maps
    )


def random_inputs(rng, ticks):
    """Keys that are held for a while, as a person's are, with the jump button pressed often."""
    inputs, move, is_held = [], 0, False
    for tick in range(ticks):
        if rng.random() < 0.06 or not tick:
            move = rng.choice([-1, -1, 0, 1, 1])
        # An engine knows of the floor under a new body only once it has moved.
        toggles = tick > 2 and rng.random() < (0.05 if is_held else 0.2)
        is_held ^= toggles
        keys = JUMP if toggles else frozenset()
        inputs.append(Input(move, press=keys) if is_held else Input(move, release=keys))
    return inputs
