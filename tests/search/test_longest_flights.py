"""Random players at their limits. Random play in clutter seldom gets there, so it tests no bound.

For a longer run: REACH_SEEDS=0-999 pytest -n auto tests/search/test_longest_flights.py
"""

import os
import random

import pytest

from reach.config.entries import tile_range
from reach.motion.physics import derive_physics
from reach.simulator.player import Input, Simulator
from reach.space.build import world_for
from tests.kit import analysis, box, built, reaches_goal, settings

SEEDS = tile_range(os.environ.get("REACH_SEEDS", "0-3"))
PERIOD = 3  # ticks: the default resolution at 60 Hz
FLOOR, BOTTOM = 400, 700
BUTTONS = {"jump": 0.5, "dash": 0.2, "glide": 0.2, "up": 0.2, "down": 0.2}  # with their chances
SLOW = {"run": {"speed": 300, "acceleration": 100}, "jump": {"speed": 220, "gravity": 1400}}


def any_player(rng):
    def maybe(chance, *tables):
        return rng.choice(tables) if rng.random() < chance else {}

    run = {"speed": rng.choice([100, 150, 200])}
    if momentum := maybe(0.6, *({"acceleration": each} for each in (200, 500, 1500))):
        run |= momentum | maybe(0.4, {"air_acceleration": 100}, {"air_acceleration": 2000})
        run |= maybe(0.3, {"deceleration": 60}) | maybe(0.2, {"drag": 2}, {"air_drag": 1})
    run |= maybe(0.3, {"air_speed": 70}, {"air_speed": 260})
    jump = {"speed": rng.choice([240, 320]), "gravity": rng.choice([900, 1400])}
    jump |= maybe(0.5, {"release_cut": 0.4}, {"hold_time": 0.1}, {"min_height": 10})
    jump |= maybe(0.4, {"coyote_time": 0.1}) | maybe(0.3, {"max_fall_speed": 160})
    jump |= maybe(0.2, {"hang_speed": 60, "hang_gravity": 0.4})
    dash = {"speed": rng.choice([250, 450]), "time": 0.12, "directions": rng.choice([2, 4, 8])}
    moves = {
        "air_jump": [{"speed": 220, "gravity": 1000}],
        "dash": dash | maybe(0.5, {"end_speed": 0}, {"end_speed": 350}),
        "glide": {"fall_speed": 90} | maybe(0.5, {"speed": 60}, {"speed": 280}),
        "crouch": {"height": 14, "speed": rng.choice([60, 280])},
        "wall_jump": {"speed": 280, "push": rng.choice([120, 330]), "lock_time": 0.15},
    }
    tables = {name: moves[name] for name in rng.sample(sorted(moves), rng.choice([0, 1, 1, 2]))}
    return tables | {"run": run, "jump": jump | maybe(0.3, {"run_bonus": 0.4})}


def any_runway(rng):
    """It may have a wall behind it, and stepping stones ahead. Also gives where it ends."""
    end = 40 + rng.choice([20, 60, 160])
    things = [box("solid", 40, FLOOR, end - 40, 16)]
    things += [box("solid", 24, FLOOR - 70, 16, 86)] * (rng.random() < 0.3)
    for _ in range(rng.choice([0, 0, 1, 2])):
        left, width = end + rng.uniform(14, 40), rng.choice([4, 16])
        things.append(box("solid", left, FLOOR + rng.uniform(-16, 30), width, 16))
        end = left + width
    return things, end


def furthest(simulator, script, level_with, delays=None):
    """The x that the feet get to while no lower than `level_with`, and the height they lack."""
    changes = {PERIOD * at + (delays[at] if delays else 0): each for at, each in script.items()}
    player, move, best = simulator.place(48, FLOOR), 0, (-BOTTOM, 0)
    for tick in range(360):
        move, held = changes.get(tick, (move, player.held))
        player = simulator.tick(player, Input(move, held - player.held, player.held - held))
        best = max(best, (min(level_with - player.y, 0), player.x))
        if player.y > FLOOR + 130:
            break
    return best


def best_script(rng, score, rounds=500):
    """By hill climbing. A script gives the stick and the buttons from each of some periods on."""
    best, most = {0: (1, frozenset())}, (-BOTTOM, 0)
    for _ in range(rounds):
        script = dict(best)
        for _ in range(rng.choice([1, 1, 2, 3])):
            at = max(0, rng.choice([*script, 0]) + rng.choice([-1, 0, 1, 2, rng.randrange(16)]))
            if rng.random() < 0.4 and len(script) > 1:
                script[at] = script.pop(rng.choice([*script]))
            else:
                held = frozenset(
                    key for key in BUTTONS if rng.random() < 0.2 + 0.3 * (key == "jump")
                )
                script[at] = rng.choice([1] * 8 + [0, -1]), held
        if (result := (*score(script), -len(script))) >= most:
            best, most = script, result
    return best


def stunt(seed):
    """A level whose goal a script gets to with a period's leeway, and the player; or None."""
    rng = random.Random(seed)
    tables, (things, end) = any_player(rng), any_runway(rng)
    player, height = settings(**tables), FLOOR - rng.choice([-100, -30, 0, 15, 30, 50])
    world = world_for(built(2000, BOTTOM, (48, FLOOR), *things), player)
    simulator = Simulator(world, physics := derive_physics(player))
    script = best_script(rng, lambda script: furthest(simulator, script, height))
    lack, x = furthest(simulator, script, height)
    x -= PERIOD * physics.ground.speed * physics.dt
    if x < end + 20:
        return None
    top = height - lack + PERIOD
    goal = box("goal", x + 6, 0, 400, top - 24)
    if seed % 2:
        things.append(box("solid", x + 6, top, 200, 8))
        goal = box("goal", x + 190, top - 8, 8, 8)
    return built(2000, BOTTOM, (48, FLOOR), *things, goal), tables


@pytest.mark.parametrize("seed", SEEDS)
def test_the_search_gets_as_far_as_the_best_script(seed):
    drawn, tables = next(filter(None, map(stunt, range(seed, 10**7, 10**5))))
    assert reaches_goal(drawn, **tables)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(415, id="a slide and a glide, with a jump too short for a coarse sweep"),
        pytest.param(223, id="a dash and an air jump that a coarse sweep misses"),
    ],
)
def test_one_gap_takes_a_small_part_of_the_budget(seed):
    drawn, tables = stunt(seed)
    assert reaches_goal(drawn, **tables, search={"budget": 5_000_000})


def down_steps(width):
    """A gap after 20 steps. At top speed, a jump of 0.31 s and the body's width make 106 px."""
    steps = [box("solid", 24 * step, 300 + step, 24, 200) for step in range(20)]
    beyond = box("solid", 480 + width, 320, 200, 200), box("goal", 650 + width, 300, 10, 20)
    return built(900, 600, (8, 300), *steps, *beyond)


@pytest.mark.parametrize(("width", "is_crossed"), [(100, True), (120, False)])
def test_speed_is_gathered_over_many_short_ledges(width, is_crossed):
    assert reaches_goal(down_steps(width), **SLOW) == is_crossed


def test_a_miss_is_measured_with_that_speed_and_from_the_last_ledge():
    [finding] = analysis(down_steps(120), **SLOW).result.findings
    assert finding.miss.shortfall < 120 - 106
    assert finding.miss.take_off == pytest.approx((486, 319), abs=0.1)
