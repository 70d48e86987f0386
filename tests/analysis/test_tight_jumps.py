"""With a plain jump, `tight-jump` is neither false nor missed.

For a longer run: REACH_SEEDS=0-999 pytest -n auto tests/analysis/test_tight_jumps.py
"""

import math
import os
import random

import pytest

from reach.analysis.survey import tightest_allowed
from reach.config.entries import tile_range
from reach.search.budget import Budget
from reach.search.graph import closure
from reach.search.spans.flight import Flight
from reach.search.steps.inputs import Change
from reach.search.windows.rehearsal import rehearse_once
from tests.generate import cluttered
from tests.kit import verdict

TELLING_SEEDS = {
    163: "a jump that is tight",
    193: "a tap where a held jump is tight, from a slope",
    386: "a short jump in coyote time, where a held one is tight",
    464: "a release that is found at the rim of its window",
    1086: "another jump that is tight",
}
SEEDS = tile_range(os.environ["REACH_SEEDS"]) if "REACH_SEEDS" in os.environ else TELLING_SEEDS
SPANS = 300  # for each trial, which is all that there are


def plain_game(seed):
    pick = random.Random(seed).choice
    tick_rate = pick([30, 60, 60])
    jump = {"height": pick([52, 64, 80, 96]), "time_to_apex": 0.38, "time_to_fall": 0.26}
    jump |= {"coyote_time": pick([0, 0, 0.07])}
    jump |= pick([{}, {"release_cut": 0.5}, {"min_height": 16}])
    rules = {"tight-jump": "warning", "min_window": pick([0.05, 0.1])}
    drawn = cluttered(seed, 60, 16, pick(["", "", "/\\"]), density=pick([0.7, 1.1, 1.6]))
    return verdict(drawn, tick_rate=tick_rate, jump=jump, rules=rules)


def every_jump(table, physics):
    """None at all; and on every second tick of coyote time, with every second release."""
    press, jump = table.bits(["+jump"]), table.bits(["jump"])
    yield ()
    for tick in range(0, int(physics.coyote_ticks) + 1, 2):
        yield (Change(tick, press, jump, 0),)
        yield (Change(tick, press, 0, jump),)
        for held in range(2, math.ceil(physics.jump.rise_time * physics.tick_rate), 2):
            yield Change(tick, press, jump, 0), Change(tick + held, 0, 0, jump)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_jump_with_a_wide_window_leads_past_a_tight_one(seed):
    found = plain_game(seed)
    survey, least = found.survey, found.settings.rules.min_window * found.settings.tick_rate
    graph, flight = survey.graph, Flight(survey.nodes, survey.physics)
    easy = graph.reached_easily(survey.entrance, tightest_allowed(found.settings))
    hard = survey.reached - easy
    targets = hard.intersection(survey.nodes.with_role("goal", "pickup"))
    hard = closure(targets, lambda node: hard.intersection(graph.entering[node]))
    tries = [
        edge._replace(script=inputs, changes=len(inputs), is_measured=False, path=None, ticks=70)
        for ledge in filter(survey.nodes.is_ledge, easy)
        for edge in graph.leaving[ledge].values()
        if edge.target in hard
        for inputs in every_jump(flight.table, survey.physics)
    ]
    played = rehearse_once(flight, tries, Budget(math.inf), 0, SPANS)
    arriving = [edge for edge, outcome in zip(tries, played, strict=True) if outcome.path]
    measured = rehearse_once(flight, arriving, Budget(math.inf), math.inf, SPANS)
    assert [edge[:3] for edge in measured if edge.window >= least] == []


@pytest.mark.parametrize("seed", [176, 202, 230])
def test_a_held_jump_is_not_credited_with_the_take_offs_of_released_ones(seed):
    survey = plain_game(seed).survey
    ways = (survey.way(node) for node in survey.nodes.with_role("goal", "pickup"))
    edges = [edge for way in ways for edge in way]
    assert len(edges) > 5
    anew = [edge._replace(is_measured=False) for edge in edges]
    flight = Flight(survey.nodes, survey.physics)
    measured = rehearse_once(flight, anew, Budget(math.inf), math.inf, SPANS)
    for edge, again in zip(edges, measured, strict=True):
        assert again.window >= min(edge.window, survey.graph.ample) - 1
