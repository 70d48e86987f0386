"""Recordings of seeded random players, made in the simulator."""

import random

from reach.motion.physics import derive_physics
from reach.simulator.player import Input, Simulator
from reach.space.build import build_world
from reach.space.faces import NONE
from tests import kit

ALL = ("time", "x", "y", "move", "jump", "on_floor")
BARE = ("time", "x", "y")
JUMP = frozenset({"jump"})
FLOOR = 2000


def random_player(seed):
    """Half of them have round numbers, which put the apex exactly on a tick."""
    rng = random.Random(seed)
    is_round = rng.random() < 0.5

    def pick(low, high, step):
        value = rng.uniform(low, high)
        return round(round(value / step) * step, 6) if is_round else value

    height, time, speed = pick(32, 200, 8), pick(0.25, 0.55, 0.05), pick(90, 420, 10)
    jump = {"height": height, "time_to_apex": time}
    jump |= rng.choice([{}, {"fall_multiplier": pick(1.2, 2.5, 0.25)}])
    jump |= rng.choice([{}, {"max_fall_speed": 2 * height / time * pick(0.9, 1.3, 0.1)}])
    jump |= rng.choice(
        [
            {},
            {"release_cut": pick(0.25, 0.7, 0.1)},
            {"release_speed": 2 * height / time * pick(0.2, 0.6, 0.1)},
            {"min_height": height * pick(0.2, 0.6, 0.1)},
        ]
    )
    run = {"speed": speed}
    if rng.random() < 0.6:
        run["acceleration"] = speed / pick(0.1, 0.4, 0.05)
        run |= rng.choice([{}, {"deceleration": speed / pick(0.08, 0.3, 0.05)}])
        run |= rng.choice([{}, {"air_acceleration": speed / pick(0.2, 0.5, 0.05)}])
    return kit.settings(
        run=run,
        jump=jump,
        tick_rate=rng.choice([30, 50, 60, 60, 60, 120]),
        integrator=rng.choice(["exact", "verlet", "semi-implicit", "godot"]),
    )


def flat(*things):
    floor = kit.box("solid", 0, FLOOR, 40_000, 100)
    return kit.built(40_000, FLOOR + 100, (20_000, FLOOR), floor, *things)


def cluttered(seed, height):
    """Blocks to land on and run into, and ceilings to bump, sized for a jump of `height`."""
    rng, things = random.Random(seed), []
    for x in range(14_100, 26_000, 600):
        width = rng.uniform(120, 300)
        if rng.random() < 0.6:
            rise = height * rng.uniform(0.2, 0.8)
            things.append(kit.box("solid", x, FLOOR - rise, width, rise))
        else:
            things.append(
                kit.box("solid", x, FLOOR - 44 - height * rng.uniform(0.4, 0.9), width, 20)
            )
    return flat(*things)


def script(seed):
    """Seconds, stick and button: what the manual asks for, with a person's timing."""
    rng, steps, side = random.Random(seed), [(0.4, 0, False)], 1
    for hold in (0.8, 0.03, 0.8, 0.1, 0.8, 0.17, 0.06, 0.8):
        hold *= rng.uniform(1, 1.2)
        steps += [
            (rng.uniform(0.8, 1.1), side, False),
            (hold, side, True),
            (1.3 - hold, side, False),
        ]
        if rng.random() < 0.3:
            side = -side
        else:
            steps.append((rng.uniform(0.7, 0.9), 0, False))
    air_start = [(0.7, 0, False), (0.1, 0, True), (0.9, side, True), (0.8, side, False)]
    return [*steps, *air_start, (0.1, side, True), (0.9, 0, True), (0.6, 0, False)]


def play(settings, steps, level=None, physics=None):
    """A row for each tick."""
    physics = physics or derive_physics(settings)
    simulator = Simulator(build_world(level or flat(), settings.body, settings.edges), physics)
    player, rows = simulator.place(20_000, FLOOR), []
    for seconds, move, held in steps:
        wanted = JUMP if held is True else frozenset(held or ())
        for _ in range(max(physics.ticks(seconds), 1)):
            player = simulator.tick(player, Input(move, wanted - player.held, player.held - wanted))
            row = {"tick": len(rows), "time": len(rows) * physics.dt, "x": player.x, "y": player.y}
            flags = {"jump": int("jump" in wanted), "on_floor": int(player.floor != NONE)}
            rows.append(row | {"move": move} | flags)
    return rows


def csv_text(rows, columns=ALL, whole=False, dropped=0.0):
    rng = random.Random(len(rows))

    def cell(row, name):
        return f"{round(row[name], 0 if whole and name in 'xy' else 4):.12g}"

    kept = [row for row in rows if rng.random() >= dropped]
    lines = [columns, *([cell(row, name) for name in columns] for row in kept)]
    return "".join(",".join(line) + "\n" for line in lines)
