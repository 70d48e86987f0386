"""How often Godot agrees with our routes: `python -m tests.engine.agreement [LEVELS]`."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from reach.config.load import load_config
from reach.level.build import build_level
from reach.tiled.load import load_map
from tests import kit
from tests.engine.causes import cause
from tests.engine.routes import analysed, legs, routes, try_in_godot
from tests.generate import cluttered

# The levels in this folder itself need nothing but running and jumping.
LEVELS = Path(__file__).parents[2] / "levels"
SLOPES = "/\\"


def bundled(path):
    settings = load_config(LEVELS / "reach.toml").settings(path)
    return analysed(build_level(load_map(path), settings), settings)


def generated(seed, extras=""):
    return analysed(kit.level(cluttered(seed, 48, 18, extras)), kit.settings())


def measure(analyses):
    """The played attempts at whole routes, and at their legs one by one."""
    wholes = [list(routes(analysis)) for analysis in analyses]
    parts = [legs(group) for group in wholes]
    try_in_godot(*(whole + part for whole, part in zip(wholes, parts, strict=True)))
    return [[attempt for group in groups for attempt in group] for groups in (wholes, parts)]


def rate(attempts):
    causes = Counter(cause(attempt) for attempt in attempts if not attempt.arrived)
    arrived = len(attempts) - causes.total()
    failures = "".join(f"; {name} {amount}" for name, amount in causes.most_common())
    return f"{arrived} of {len(attempts)} ({arrived / len(attempts):.1%}){failures}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="?", type=int, default=100, help="of each generated kind")
    seeds = range(parser.parse_args().levels)
    for name, analyses in {
        "bundled": map(bundled, sorted(LEVELS.glob("*.tmx"))),
        "generated, boxes": map(generated, seeds),
        "generated, with slopes": (generated(seed, SLOPES) for seed in seeds),
    }.items():
        wholes, parts = measure(analyses)
        sys.stdout.write(f"{name}\n  whole routes: {rate(wholes)}\n  single legs: {rate(parts)}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
