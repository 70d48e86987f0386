"""Searches on the scalar simulator alone, which know nothing of spans."""

import random
from itertools import product

from reach.search.nodes import nodes_of
from reach.simulator.player import Input

JUMP = frozenset({"jump"})


def spawn(world):
    nodes = nodes_of(world)
    return nodes.starts[nodes.with_role("spawn")[0]]


def every_state(simulator, period=1, limit=60_000):
    """Breadth first over every keyboard input that changes at most once in `period` ticks.

    One state is kept for each `period` pixels and speeds to match. It never stops short.
    """
    seen, frontier = set(), [simulator.place(*spawn(simulator.world))]
    while frontier:
        assert len(seen) < limit, "the level is too large to try every input"
        following = []
        for start in frontier:
            for given in _inputs(simulator, start):
                played = [simulator.tick(start, given)]
                while len(played) < period and _plays_on(simulator, played[-1]):
                    played.append(simulator.tick(played[-1], Input(given.move)))
                end = played[-1]
                motion = end.motion._replace(vy=round(end.motion.vy / 20 / period))
                key = end.x // period, end.y // period, end.vx // (20 * period), motion
                key += end.touching, _movers(simulator, end, period)
                if key not in seen:
                    seen.add(key)
                    yield from played
                    following += [end] * _plays_on(simulator, end)
        frontier = following


def _movers(simulator, player, period):
    stations = simulator.world.timetable.present(player.clock, player.started)
    return tuple(station // period for station in stations)


def _inputs(simulator, player):
    """Each stick with each set of the buttons that could matter."""
    physics, contacts = simulator.physics, simulator.contacts(player)
    waiting = [frozenset()]
    for keys in waiting:
        for key in set(physics.step(player.motion, contacts, keys).asked) - keys:
            waiting += [keys | {key}] * (keys | {key} not in waiting)
    choices = {keys - {"left", "right"} for keys in waiting}
    for keys, move in product(sorted(choices, key=sorted), (-1, 0, 1)):
        pressed = {key[1:] for key in keys if key.startswith("+")}
        held = {key for key in keys if not key.startswith("+")}
        press = frozenset(pressed | (held - player.held))
        yield Input(move, press, (player.held | press) - held)


def wander(simulator, seed, ticks, start=None):
    """Random play with every button and an analog stick, restarted from little-visited places."""
    rng = random.Random(seed)
    physics = simulator.physics
    moves = [move.describe(physics) for move in physics.moves]
    buttons = ["jump"] * 4 + ["dash"] * ("dash" in moves) + ["up", "down", "use"]
    buttons += ["glide"] * ("glide" in moves)
    buttons += ["attack"] * any(form.through == "attack" for form in simulator.world.forms)
    places = {(): [0, simulator.place(*start or spawn(simulator.world))]}
    while ticks > 0:
        entry = min(rng.choices(list(places.values()), k=6), key=lambda entry: entry[0])
        entry[0] += 1
        player, move = entry[1], rng.choice((-1, 1))
        for _ in range(60):
            if rng.random() < 0.07:
                move = rng.choice((-1, -1, 0, 1, 1, rng.uniform(-1, 1)))
            chance = 0.25 if player.motion.coyote else 0.05
            press = frozenset([rng.choice(buttons)] if rng.random() < chance else [])
            release = player.held | press if rng.random() < 0.04 else frozenset()
            player = simulator.tick(player, Input(move, press, release))
            ticks -= 1
            yield player
            if not _plays_on(simulator, player):
                break
            key = (player.x // 8, player.y // 8, player.motion.coyote > 0, player.motion.used)
            places.setdefault(key, [0, player])


def _plays_on(simulator, player):
    return not (player.dead or player.finished or player.y > simulator.world.frame[3] + 200)
