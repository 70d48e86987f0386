"""`python -m tests.benchmarks.fit [PLAYERS [FIRST_SEED]]`: the accuracy of `reach fit`."""

import sys
import time

import numpy as np

from tests.fit.accuracy import KINDS, Misses, misses


def main(players=40, first=1000):
    seeds = np.arange(first, first + players)
    for kind, options in KINDS.items():
        goal, began = 1.5 if options.get("whole") else 0.5, time.process_time()
        results = np.array([misses(seed, kind) for seed in seeds.tolist()])
        print(f"{kind}: {(time.process_time() - began) / players:.1f} s each")
        for name, values in zip(Misses._fields[:-1], results.T, strict=False):
            beyond = seeds[values > goal].tolist()
            print(f"  {name}: worst {values.max():.2f} px; seeds beyond {goal} px: {beyond}")
        print(f"  seeds whose own config fails: {seeds[results[:, -1] > 0].tolist()}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
