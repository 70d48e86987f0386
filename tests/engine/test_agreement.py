"""A short part of `python -m tests.engine`, and each engine's file against the engine itself."""

import random

import numpy as np
import pytest

from reach.motion.physics import derive_physics
from reach.route.margins import replay
from reach.simulator.player import Simulator
from reach.space.build import world_for
from tests.engine import levels, real
from tests.engine.compare import compare
from tests.engine.limits import LIMITS
from tests.engine.scenes import Run, scene

pytestmark = pytest.mark.usefixtures("_engines")


@pytest.mark.parametrize("suite", levels.SUITES)
def test_routes_arrive_and_play_gets_nowhere_else(suite):
    engine, extras = levels.SUITES[suite]
    limits = [
        (name, (limit.level, limit.settings))
        for name, limit in LIMITS.items()
        if limit.engine == engine and not extras
    ]
    tally = compare(engine, [*levels.of_seeds(suite, range(6)), *limits], random_runs=4)
    assert tally.faults == []
    assert min(tally.counts["routes"], tally.counts["called unreachable"]) >= 3


@pytest.mark.parametrize("suite", ["godot-slopes", "phaser", "arcade"])
def test_random_play_is_followed_tick_by_tick(suite):
    scenes, ours = [], []
    for seed in range(10):
        (level, settings), rng = levels.seeded(suite, seed), random.Random(seed)
        simulator = Simulator(world_for(level, settings), derive_physics(settings))
        starts = [np.mean(rng.choice(simulator.world.ledges.points)[:2], 0) for _ in range(4)]
        runs = [Run((x + rng.random() / 9, y), levels.random_inputs(rng, 100)) for x, y in starts]
        scenes.append(scene(level, settings, runs))
        for run in runs:
            states = replay(simulator, simulator.place(*run.start), run.inputs)
            ours.append([(each.x + each.drift.x, each.y + each.drift.y) for each in states])
    theirs = [rows for runs in real.play(settings.engine, scenes) for rows in runs]
    errors = [np.abs(a - b[: len(a), :2]).max() for a, b in zip(ours, theirs, strict=True)]
    # One run in fifty meets a corner so nearly that rounding decides it.
    assert np.quantile(errors, 0.9) < (0.2 if settings.engine == "godot-4" else 1e-6)
