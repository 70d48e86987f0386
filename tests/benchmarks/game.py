"""A whole game, cold and after one edit: python -m tests.benchmarks.game [doors|world] [ROWS]

There are ROWS (10) rows of ten rooms of 60×34 tiles, with 12 flags, of which 3 are abilities. A row
is joined by doors or by seams, and a locked door leads to the next. Every door has one back, so
each room is met with each later ability. It counts CPU time, and so needs Unix.
"""

import compileall
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import reach
from tests.game.kit import door, item, thing, tmx, write_game

WIDTH, HEIGHT, COLUMNS = 60, 34, 10
PLAYER = """\
levels = ["*.tmx"]
body = { width = 12, height = 24 }
run = { speed = 180 }
jump = { height = 56, time_to_apex = 0.35, time_to_fall = 0.28, release_cut = 0.5 }
flag.boots = { air_jump = [{ height = 48 }] }
flag.dash = { dash = { speed = 480, time = 0.2 } }
flag.sprint = { run = { speed = 220 } }
"""
ABILITIES = "boots", "dash", "sprint"


def room(seed, row, column, rows, is_world):
    rng, floor = random.Random(seed), HEIGHT - 2
    grid = [
        ["#"] * WIDTH if y in (0, floor, floor + 1) else list(f"#{'.' * (WIDTH - 2)}#")
        for y in range(HEIGHT)
    ]
    for first in (12, 40):  # two climbs, on ledges three tiles apart
        for step, y in enumerate(range(floor - 3, 4, -3)):
            x = first + 6 * (step % 2) + rng.randrange(2)
            grid[y][x : x + 3] = "###"
        grid[y - 1][x + 1] = "o"
    for x in (26, 33):
        gap = rng.randrange(1, 4)
        grid[floor][x : x + gap] = "^" * gap
    index, is_first, is_last = row * COLUMNS + column, column == 0, column == COLUMNS - 1
    last_of_row = [f for n, f in enumerate(ABILITIES) if (n + 1) * rows // 4 == row]
    needs = ",".join([f"key {row}", *last_of_row]) if is_last else ""
    legend = {
        "o": thing("item", "coin"),
        "W": door(f"r{index - 1:03}", "east", "west"),
        "E": door(f"r{index + 1:03}", "west", "east", when=needs),
    }
    for char, x, edge, is_end in (("W", 3, 0, is_first), ("E", WIDTH - 4, WIDTH - 1, is_last)):
        if is_world and not is_end:
            for y in range(floor - 4, floor):
                grid[y][edge] = "."
        else:
            grid[floor - 1][x] = char
    grid[floor - 1][3] = "@" if index == 0 else grid[floor - 1][3]
    grid[floor - 1][WIDTH - 4] = "G" if index == rows * COLUMNS - 1 else grid[floor - 1][WIDTH - 4]
    flags = {3: [f"key {row}"] * (row < rows - 1), 7: last_of_row}.get(column, [])
    for n, flag in enumerate(flags):
        grid[floor - 1][7 + 2 * n], legend[str(n)] = str(n), item(flag)
    return tmx(" ".join(map("".join, grid)), **legend)


def timed(*arguments, statuses=(0,)):
    """Seconds of CPU and of the clock, and the megabytes of the largest process so far."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode in statuses, done.stdout + done.stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return cpu, time.perf_counter() - start, after.ru_maxrss / 1024


def in_imports(arguments):
    """The imports are timed just before and just after, since a machine's speed drifts."""
    imports = "-c", "import numpy, shapely"
    before, seconds, after = (timed(*each)[1] for each in (imports, arguments, imports))
    return 2 * seconds / (before + after)


def write(folder, rows, is_world):
    places = {f"r{row * COLUMNS + c:03}": (row, c) for row in range(rows) for c in range(COLUMNS)}
    rooms = {name: room(name, *place, rows, is_world) for name, place in places.items()}
    world = {name: (WIDTH * c, HEIGHT * row) for name, (row, c) in places.items()}
    write_game(rooms, world=world if is_world else None, player=PLAYER, folder=folder)


def main(kind="doors", rows="10"):
    compileall.compile_dir(Path(reach.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["REACH_CACHE_DIR"] = str(Path(scratch, "cache"))
        write(folder := Path(scratch), rows := int(rows), kind == "world")
        check = "-m", "reach", "check", "--config", str(folder / "reach.toml")
        cpu, clock, memory = timed(*check)
        print(f"cold: {cpu:.0f} s of CPU, {clock:.0f} s on {os.cpu_count()} cores, {memory:.0f} MB")
        print(f"unchanged: {in_imports(check):.1f} imports", flush=True)
        costs = []
        for row in range(rows):
            edited = room(f"edit {row}", row, 5, rows, kind == "world")
            (folder / f"r{row * COLUMNS + 5:03}.tmx").write_text(edited)
            costs.append(in_imports(check))
        print(f"one room edited: {statistics.median(costs):.1f} imports (worst {max(costs):.1f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
