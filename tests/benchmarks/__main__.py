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
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import reach
from reach.analysis.analyse import analyse
from reach.analysis.survey import Survey
from reach.config.load import load_config
from reach.level.build import build_level
from reach.motion.physics import derive_physics
from reach.search.budget import Budget
from reach.space.world import build_world
from reach.tiled.load import load_map
from tests.benchmarks.baseline import single_jumps
from tests.benchmarks.levels import typical, write_game
from tests.generate import cluttered

GAMES = Path(__file__).parents[3] / "shared" / "games"
SEEDS = range(1, 6)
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


def check(*arguments, repeats=9):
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
        costs = [check(level, *ALONE, "--profile", "rich") for level in self._levels]
        self._say("momentum and a double jump", costs, self._plain, "the plain jump")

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

    def stages(self):
        """Within one process, summed over the five levels."""
        clock = Clock()
        for path in self._levels:
            settings = clock.time(
                "config", lambda p=path: load_config(p.parent / "reach.toml").settings(p)
            )
            tiled_map = clock.time("read the map", load_map, path)
            level = clock.time("roles", build_level, tiled_map, settings)
            clock.time("geometry", build_world, level, settings.body, settings.edges)
            analyse(level, settings, explain=False)
            clock.time("sweep and verdict", analyse, level, settings, "", False)
            clock.time("the same, explained", analyse, level, settings)
        for stage, seconds in clock.items():
            print(f"  {stage}: {1000 * seconds / len(self._levels):.0f} ms")

    def baseline(self):
        path = self._levels[0]
        settings = load_config(path.parent / "reach.toml").settings(path)
        world = build_world(build_level(load_map(path), settings), settings.body, settings.edges)
        physics, ledges, clock = derive_physics(settings), len(world.ledges), Clock()
        survey = Survey(world, physics, Budget(np.inf))
        sweep = replace(survey.sweep, resolution=replace(survey.ladder.timing, drop=np.inf))
        edges = clock.time("sweep", sweep.edges_from, np.arange(ledges))
        swept = {(edge.source, edge.target) for edge in edges if edge.target < ledges}
        jumped = clock.time("baseline", single_jumps, world, physics)
        print(
            f"{ledges} ledges, every release tick: sweep {clock['sweep']:.2f} s, "
            f"baseline {clock['baseline']:.0f} s, {clock['baseline'] / clock['sweep']:.0f} x. "
            f"Of {len(swept | jumped)} jumps the baseline misses {len(swept - jumped)} "
            f"and the sweep {len(jumped - swept)}"
        )

    def _say(self, case, costs, compared=None, unit="imports"):
        seconds, megabytes, imports = np.array(costs).T
        ratios = seconds / (np.array(compared)[:, 0] if compared else imports)
        print(
            f"{case}: {np.median(seconds):.2f} s, {np.median(ratios):.1f} x {unit} "
            f"(worst {seconds.max():.2f} s, {ratios.max():.1f} x), {megabytes.max():.0f} MB",
            flush=True,
        )


class Clock(dict):
    def time(self, stage, function, *arguments):
        start = time.perf_counter()
        result = function(*arguments)
        self[stage] = self.get(stage, 0) + time.perf_counter() - start
        return result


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
