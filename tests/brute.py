"""Searches on the scalar simulator alone, which know nothing of spans."""

import random

from reach.search.nodes import nodes_of
from reach.simulator.player import Input

JUMP = frozenset({"jump"})


def spawn(world):
    nodes = nodes_of(world)
    return nodes.starts[nodes.with_role("spawn")[0]]


def every_state(simulator, limit):
    """Breadth first over every keyboard input, one state to each pixel and speed."""
    start = simulator.place(*spawn(simulator.world))
    seen, frontier = set(), [start]
    while frontier and len(seen) < limit:
        following = []
        for player in frontier:
            buttons = [{}]
            if player.motion.coyote:
                buttons += [{"press": JUMP}, {"press": JUMP, "release": JUMP}]
            elif player.motion.holding:
                buttons += [{"release": JUMP}]
            for move in (-1, 0, 1):
                for chosen in buttons:
                    after = simulator.tick(player, Input(move, **chosen))
                    key = (
                        round(after.x),
                        round(after.y),
                        round(after.motion.vy / 20),
                        after.motion.holding,
                    )
                    if key not in seen:
                        seen.add(key)
                        yield after
                        if _plays_on(simulator, after):
                            following.append(after)
        frontier = following


def wander(simulator, seed, ticks, start=None):
    """Random play with every button and an analog stick, restarted from little-visited places."""
    rng = random.Random(seed)
    physics = simulator.physics
    buttons = (
        ["jump"] * 4
        + ["dash"] * any(move.describe(physics) == "dash" for move in physics.moves)
        + ["up", "down", "use"]
    )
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
