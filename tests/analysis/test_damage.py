"""A way without damage has to replay, and a search for one that has no answer says so."""

import pytest

from reach.analysis import damage
from reach.route.pilot import Pilot
from reach.search.budget import Budget
from tests.kit import analysis, area, level

THORNS = "..........\n..........\n@...~....G\n##########"
OUTCOMES = [("error", "inconclusive", 1), ("warning", "pass", 1), ("off", "pass", 0)]


def doubts(result):
    return sum("without taking damage" in text for text in (*result.notes, result.error or ""))


@pytest.mark.parametrize(("severity", "status", "count"), OUTCOMES)
def test_beside_a_timed_mover_a_way_that_does_not_replay_is_none(
    monkeypatch, severity, status, count
):
    fly = Pilot.fly

    def not_round_them(pilot, *rest):
        is_deadly = pilot._simulator.world is not thorny
        return None if is_deadly else fly(pilot, *rest)

    drawn = level(THORNS, area("mover", 0, -200, 16, 4, ((0, 0), (16, 0)), period=1))
    thorny = analysis(drawn).world
    monkeypatch.setattr(Pilot, "fly", not_round_them)
    result = analysis(drawn, rules={"damage-required": severity}).result
    assert (result.status, doubts(result)) == (status, count)


@pytest.mark.parametrize(("severity", "status", "count"), OUTCOMES)
def test_a_search_that_runs_out_of_budget(monkeypatch, severity, status, count):
    real = damage.explorer_for
    monkeypatch.setattr(damage, "explorer_for", lambda *of: real(*of[:-1], Budget(1)))
    result = analysis(THORNS, rules={"damage-required": severity}).result
    assert (result.status, doubts(result)) == (status, count)
