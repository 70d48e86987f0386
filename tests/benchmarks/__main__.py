"""Measure `reach` against its targets: python -m tests.benchmarks [CASE...]

Peak memory comes from the operating system's count for the child process, so this needs Unix.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

import reach
from reach.analysis.analyse import analyse
from reach.config.load import load_config
from reach.level.build import build_level
from reach.tiled.load import load_map
from tests.benchmarks.levels import BUNDLED, typical, write_game, write_hills
from tests.games import GAMES
from tests.generate import cluttered

SEEDS = range(2, 7)
ALONE = ("--jobs", "1", "--no-cache")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    imports: float  # seconds, measured in turns with it, since a machine's speed drifts


def run(*arguments):
    """The seconds and megabytes of a whole Python process."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{arguments} gave no verdict")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e6


def check(*arguments, repeats=5):
    """The median cost."""
    costs = [
        (*run("-m", "reach", "check", *arguments), run("-c", "import numpy, shapely")[0])
        for _ in range(repeats)
    ]
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


class Benchmark:
    """Each public method is a case. One of several levels gives the median level and the worst."""

    def __init__(self, folder):
        self._folder = folder
        game = write_game(folder / "typical", {seed: typical(seed) for seed in SEEDS})
        self._levels = [game / f"{seed}.tmx" for seed in SEEDS]
        self._plain = [check(level, *ALONE) for level in self._levels]
        print(f"imports: {statistics.median(cost.imports for cost in self._plain):.3f} s")

    def typical(self):
        self._say("200x27 level", self._plain)

    def rich(self):
        costs = [check(level, *ALONE, "--profile", "rich", repeats=1) for level in self._levels]
        self._say("momentum and a double jump", costs, self._plain, "the plain jump")

    def slow(self):
        costs = [
            check(each, *ALONE, "--set", "run.acceleration=200", repeats=1) for each in self._levels
        ]
        self._say("slow acceleration", costs, self._plain, "the plain jump")

    def precision(self):
        rooms = sorted(BUNDLED.glob("precision/*.tmx"))
        self._say("precision room", [check(room, *ALONE, repeats=3) for room in rooms])
        levels = {seed: typical(seed, 40, 23) for seed in range(10)}
        game = write_game(self._folder / "rooms", levels)
        self._say(
            "cluttered precision room",
            [
                check(room, *ALONE, "--profile", "precision", repeats=3)
                for room in game.glob("*.tmx")
            ],
        )

    def fast(self):
        """It stops with an error if a level is inconclusive."""
        sets = "tick_rate=120", "run.acceleration=900", "air_jump=[{}]"
        sets = [word for each in sets for word in ("--set", each)]
        levels = [*BUNDLED.glob("*.tmx"), *BUNDLED.glob("moves/*.tmx")]
        costs = [check(level, *ALONE, *sets, repeats=1) for level in levels]
        self._say("120 Hz, momentum and an air jump", costs)

    def polygon(self):
        for points in (1000, 4000):
            game = write_hills(self._folder / f"hills{points}", points)
            self._say(f"a ground of {points} points", [check(game, *ALONE, repeats=1)])

    def cached(self):
        check(self._levels[0].parent, repeats=1)
        self._say("from the cache", [check(level) for level in self._levels])

    def overlay(self):
        drawn = [check(level, *ALONE, "--out", self._folder / "out") for level in self._levels]
        added = [
            a._replace(seconds=a.seconds - b.seconds)
            for a, b in zip(drawn, self._plain, strict=True)
        ]
        self._say("added by an overlay", added)

    def mario(self):
        levels = {seed: cluttered(seed, 200, 16, density=0.45) for seed in range(15)}
        self._say(
            "15 Mario-sized levels", [check(write_game(self._folder / "mario", levels, 30), *ALONE)]
        )

    def long(self):
        game = write_game(self._folder / "long", {seed: typical(seed, 2000) for seed in SEEDS})
        costs = [check(game / f"{seed}.tmx", *ALONE, repeats=1) for seed in SEEDS]
        self._say("2000x27 level", costs, self._plain, "the 200x27 level")

    def huge(self):
        game = write_game(self._folder / "huge", {"huge": typical(1, 1000, 500)})
        self._say("1000x500 map", [check(game, *ALONE, repeats=1)])

    def cores(self):
        levels = {seed: cluttered(seed, 200, 16, density=0.45) for seed in range(400)}
        game = write_game(self._folder / "many", levels, 30)
        one, two = (check(game, "--no-cache", "--jobs", jobs, repeats=1).seconds for jobs in (1, 2))
        print(f"400 levels: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} x as fast")

    def games(self):
        for config in sorted(GAMES.glob("*/reach.toml")):
            costs = [check(path, *ALONE, repeats=1) for path in load_config(config).level_paths()]
            self._say(config.parent.name, costs)

    def arc(self):
        """A new jump height on a level that is loaded, in one process."""
        costs, heights = [], count(97, 0.2)  # none twice, as what is learnt of a player is kept
        for path, plain in zip(self._levels, self._plain, strict=True):
            config = load_config(path.parent / "reach.toml")
            level = build_level(load_map(path), config.settings(path))
            analyse(level, config.settings(path), explain=False)
            times = []
            for height in islice(heights, 5):
                settings = config.with_value("jump.height", height).settings(path)
                start = time.perf_counter()
                analyse(level, settings, explain=False)
                times.append(time.perf_counter() - start)
            costs.append(plain._replace(seconds=statistics.median(times)))
        self._say("a new jump height", costs)

    def _say(self, case, costs, compared=None, unit="imports"):
        seconds, megabytes, imports = np.array(costs).T
        ratios = seconds / (np.array(compared)[:, 0] if compared else imports)
        print(
            f"{case}: {np.median(seconds):.2f} s, {np.median(ratios):.1f} x {unit} "
            f"(worst {seconds.max():.2f} s, {ratios.max():.1f} x), {megabytes.max():.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    cases = [name for name in vars(Benchmark) if not name.startswith("_")]
    if unknown := set(sys.argv[1:]) - set(cases):
        sys.exit(f"no such case: {', '.join(unknown)}; there are {', '.join(cases)}")
    compileall.compile_dir(Path(reach.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["REACH_CACHE_DIR"] = str(Path(scratch, "cache"))
        benchmark = Benchmark(Path(scratch))
        for case in sys.argv[1:] or cases:
            getattr(benchmark, case)()
