"""`diff` and `limits` against `check`: python -m tests.benchmarks.compare [diff] [limits]

It counts the CPU time of whole processes, and so needs Unix.
"""

import compileall
import os
import resource
import statistics
import sys
import tempfile
from pathlib import Path

import reach
from tests.benchmarks.__main__ import ALONE, SEEDS, run
from tests.benchmarks.levels import typical, write_game

REPEATS = 3
CASES = {  # each with its goal, in runs of `check`
    "diff": [
        ("diff, 2% higher", 1.3, ("diff", "--set", "jump.height=+2%", "--jobs", "1")),
        ("diff, 20% lower", 1.3, ("diff", "--set", "jump.height=-20%", "--jobs", "1")),
    ],
    "limits": [("limits on jump.height", 10, ("limits", "--vary", "jump.height", *ALONE))],
}


def seconds(command, level, *options):
    def so_far():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = so_far()
    run("-m", "reach", command, level, *options)
    return so_far() - start


def ratio(level, command, *options):
    """`check` has the settings that `diff` ends with, and the two are measured in turns."""
    seconds("check", level)  # which fills the cache
    change = options[:2] if command == "diff" else ()
    return statistics.median(
        seconds(command, level, *options) / seconds("check", level, *change, *ALONE)
        for _ in range(REPEATS if command == "diff" else 1)
    )


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(CASES):
        sys.exit(f"no such case: {', '.join(unknown)}; there are {', '.join(CASES)}")
    compileall.compile_dir(Path(reach.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["REACH_CACHE_DIR"] = str(Path(scratch, "cache"))
        game = write_game(Path(scratch, "typical"), {seed: typical(seed) for seed in SEEDS})
        for name in sys.argv[1:] or CASES:
            for case, goal, arguments in CASES[name]:
                ratios = [ratio(game / f"{seed}.tmx", *arguments) for seed in SEEDS]
                median, worst = statistics.median(ratios), max(ratios)
                print(f"{case}: {median:.2f} x check (worst {worst:.2f}, goal {goal})", flush=True)
