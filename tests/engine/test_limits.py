"""What our numbers say is just possible, Godot does; what they say is not, it cannot."""

import pytest

from reach.motion.figures import flight, measure, widest_gap
from reach.motion.physics import derive_physics
from reach.simulator.player import Input
from tests import kit
from tests.engine.godot import Run, Trial, play

EDGE, GROUND = 200, 300
PRESS = RELEASE = frozenset({"jump"})


def player(**jump):
    return kit.settings(integrator="godot", jump=kit.SNAPPY | jump)


def crossing(settings, gap, rise):
    """A running jump on every tick around the edge, from starts a quarter of a pixel apart."""
    near = kit.box("solid", 0, GROUND, EDGE, 100)
    far = kit.box("solid", EDGE + gap, GROUND - rise, 400, 200)
    goal = kit.box("goal", EDGE + gap + 8, GROUND - rise - 1, 400, 1)
    take_offs = range(8 + int(derive_physics(settings).coyote_ticks))
    runs = [
        Run((EDGE - 6 - phase / 4, GROUND), [Input(1)] * tick + [Input(1, PRESS)] + [Input(1)] * 55)
        for phase in range(12)
        for tick in take_offs
    ]
    return Trial(kit.built(900, 400, (100, GROUND), near, far, goal), settings, runs)


def crossed(*trials):
    return [any(run.end == "goal" for run in runs) for runs in play(trials)]


# `slack` is how much wider a gap must be to fail. It is never more than one tick's run, 3 px.
@pytest.mark.parametrize(
    ("rise", "coyote_time", "slack"), [(0, 0, 1), (-48, 0, 3), (16, 0, 1), (64, 0, 3), (0, 0.1, 3)]
)
def test_godot_clears_a_gap_just_under_our_limit_and_fails_one_just_over(rise, coyote_time, slack):
    settings = player(coyote_time=coyote_time)
    limit = widest_gap(derive_physics(settings), settings.body.width, rise)
    narrower, wider = crossing(settings, limit - 1, rise), crossing(settings, limit + slack, rise)
    assert crossed(narrower, wider) == [True, False]


@pytest.mark.parametrize("height", [48, 96])
def test_godot_mounts_a_ledge_just_under_our_apex_and_fails_one_just_over(height):
    settings = player(height=height)
    apex = measure(derive_physics(settings)).apex
    lower, higher = crossing(settings, 12, apex - 0.25), crossing(settings, 12, apex + 0.25)
    assert crossed(lower, higher) == [True, False]


def test_godot_flies_our_arc_for_every_release_tick():
    settings, releases = player(), range(25)
    level = kit.built(400, 400, (100, GROUND), kit.box("solid", 0, GROUND, 400, 16))
    holds = [
        [Input(0, PRESS), *[Input()] * (tick - 1), Input(release=RELEASE)] for tick in releases
    ]
    holds[0] = [Input(0, PRESS, RELEASE)]
    (played,) = play([Trial(level, settings, [Run((100, GROUND), h, True, 45) for h in holds])])
    for tick, run in zip(releases, played, strict=True):
        ours = flight(derive_physics(settings), tick)
        assert [GROUND - y for _, y in run.path[: len(ours)]] == pytest.approx(ours, abs=0.1)
