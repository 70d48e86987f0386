"""An aimed sweep drops no flight that could arrive through open air, and most of the others."""

import random
from itertools import combinations

import numpy as np
import pytest

from reach.motion.physics import derive_physics
from reach.search.budget import Budget
from reach.search.steps.table import STANDING, motion_table
from reach.search.sweeps.aim import AimedSweep, Attempt, BestCase
from reach.search.sweeps.sweep import Sweep
from reach.simulator.player import Input, Simulator
from reach.space.build import world_for
from tests.kit import SNAPPY, built, gap, settings
from tests.search.test_in_range import prepared

MOMENTUM = {"speed": 180, "acceleration": 900}
DASH = {"speed": 400, "time": 0.1, "directions": 8, "end_speed": 300}
PLAYERS = {
    "plain": {},
    "coyote time": {"jump": SNAPPY | {"coyote_time": 0.1}, "integrator": "godot"},
    "air jump": {"air_jump": [SNAPPY | {"height": 40}], "run": MOMENTUM},
    "dash": {"dash": DASH},
    "dash with momentum": {"dash": DASH, "run": MOMENTUM},
    "dash that ends faster": {"dash": DASH | {"end_speed": 900}, "run": MOMENTUM},
    "run bonus": {"jump": SNAPPY | {"coyote_time": 0.1, "run_bonus": 0.5}, "run": MOMENTUM},
}


def random_flight(simulator, rng):
    physics = simulator.physics
    vx = physics.top_speed * physics.has_momentum * rng.random()
    player = simulator.place(2000, 1000)._replace(motion=physics.standing, vx=vx)
    move, states = 1, [player]
    for tick in range(60):
        move = rng.choice((-1, 0, 1)) if rng.random() < 0.03 else move
        chances = {"jump": 0.05 if tick else 0.9, "dash": 0.04, "up": 0.03}
        press = frozenset(key for key, chance in chances.items() if rng.random() < chance)
        release = player.held if rng.random() < 0.02 else frozenset()
        states.append(player := simulator.tick(player, Input(move, press, release)))
    return states


@pytest.mark.parametrize("name", PLAYERS)
def test_no_play_does_better_than_the_best_case(name):
    player, rng = settings(**PLAYERS[name]), random.Random(1)
    physics = derive_physics(player)
    simulator = Simulator(world_for(built(4000, 4000, (2000, 1000)), player), physics)
    best_case, motions = BestCase(physics), motion_table(physics).motions
    start, end = np.transpose([*combinations(range(61), 2)])
    for _ in range(40):
        states = random_flight(simulator, rng)
        x, y, vx = np.transpose([(state.x, state.y, state.vx) for state in states])
        motion = np.array([motions.number(state.motion) for state in states])
        least = best_case.depth(motion[start], vx[start], np.abs(x[end] - x[start]) - 1e-6)
        assert (least <= y[end - 1] - y[start] + 1e-6).all()


def test_the_best_case_from_a_floor_is_the_height_of_a_jump():
    best_case = BestCase(derive_physics(settings()))
    [depth] = best_case.depth(np.array([STANDING]), np.zeros(1), np.zeros(1))
    assert depth == pytest.approx(-SNAPPY["height"], abs=0.1)


def aimed_across(width):
    nodes, physics = prepared(gap(width, rise=80), run=MOMENTUM)
    near, far = sorted(nodes.ledges, key=lambda ledge: nodes.world.ledge_boxes[ledge, 1])[1::-1]
    sweep = AimedSweep(nodes, physics, 1, Budget(1e9), Attempt(far, (near,)))
    return sweep, [edge for edge in sweep.finish(sweep.has_arrived) if edge[:2] == (near, far)]


def test_an_aimed_sweep_arrives_where_another_fails_with_five_times_the_budget():
    aimed, edges = aimed_across(95)
    assert edges
    whole = Sweep(aimed._flight.nodes, aimed._table.physics, 1, Budget(5 * aimed.budget.spent))
    whole.add(aimed.sources)
    assert edges[0].target not in {edge.target for edge in whole.finish()}


def test_only_a_near_miss_is_narrowed_and_to_its_take_offs():
    near, edges = aimed_across(103)
    assert not edges
    assert near.narrowed().take_offs == pytest.approx((306, 306), abs=8)  # the platform's end
    assert aimed_across(120)[0].narrowed() is None
