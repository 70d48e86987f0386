"""Installs the real engines, plays routes and random inputs in them, and prints the rates."""

import argparse
import sys

from tests.engine import levels
from tests.engine.compare import Tally, compare
from tests.engine.install import FOLDER, VERSIONS, install
from tests.games import GAMES

LEVELS_AT_ONCE = 30
RANDOM_RUNS = 10
GOALS = {"godot-slopes": 0.97}
USUAL_GOAL = 0.995


def main():
    suites = [*levels.SUITES, *(f"games-{engine}" for engine in VERSIONS if GAMES.is_dir())]
    parser = argparse.ArgumentParser("python -m tests.engine", description=__doc__)
    parser.add_argument("--suite", action="append", choices=suites, help="default: all")
    parser.add_argument("--levels", type=int, default=300, help="in each seeded suite")
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--install", action="store_true", help=f"only install, in {FOLDER}")
    args = parser.parse_args()
    for engine in VERSIONS:
        install(engine)
    seeds = range(args.first_seed, args.first_seed + args.levels)
    met = [report(name, run(name, seeds)) for name in args.suite or suites if not args.install]
    return int(not all(met))


def run(suite, seeds):
    if suite not in levels.SUITES:
        engine = suite.removeprefix("games-")
        return compare(engine, levels.of_games(engine), RANDOM_RUNS)
    tally = Tally()
    for first in range(0, len(seeds), LEVELS_AT_ONCE):
        known = len(tally.faults)
        some = levels.of_seeds(suite, seeds[first : first + LEVELS_AT_ONCE])
        compare(levels.SUITES[suite][0], some, RANDOM_RUNS, tally)
        print(suite, dict(tally.counts), *tally.faults[known:], sep="\n  ", file=sys.stderr)
    return tally


def report(suite, tally):
    """Says whether the goals are met."""
    counts = tally.counts
    rate = counts["arrived"] / max(counts["routes"], 1)
    print(
        f"{suite}: {counts['levels']} levels, {counts['inconclusive']} inconclusive",
        f"{counts['arrived']} of {counts['routes']} routes arrive ({rate:.2%})",
        f"{counts['random ticks']:,} ticks of random play; {counts['visited']} places visited",
        f"{counts['wrongly']} of the {counts['called unreachable']} called unreachable among them",
        *tally.faults,
        sep="\n  ",
        flush=True,
    )
    return rate >= GOALS.get(suite, USUAL_GOAL) and not counts["wrongly"]


if __name__ == "__main__":
    sys.exit(main())
