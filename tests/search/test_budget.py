import pytest

from reach.search.budget import Budget, OutOfBudget
from reach.search.sweeps.sweep import Sweep
from tests.generate import cluttered
from tests.kit import SNAPPY, level
from tests.search.test_aim import MOMENTUM
from tests.search.test_in_range import prepared


def test_a_tick_too_large_for_memory_ends_the_search_unless_the_budget_is_raised():
    Budget(60_000_000).spend_a_tick(900_000)
    with pytest.raises(OutOfBudget):
        Budget(60_000_000).spend_a_tick(2_000_000)
    Budget(600_000_000).spend_a_tick(2_000_000)


def test_presses_that_take_turns_find_the_same_with_fewer_spans_at_once(monkeypatch):
    nodes, physics = prepared(level(cluttered(1, 24, 14)), air_jump=[SNAPPY], run=MOMENTUM)

    def swept(presses):
        monkeypatch.setattr("reach.search.sweeps.presses.AT_ONCE", presses)
        sweep, sizes = Sweep(nodes, physics, 6, Budget(1e9), is_rough=True), []
        sweep.watch = lambda spans, _: sizes.append(len(spans))
        sweep.add(nodes.sources)
        return nodes.stood_on({edge.target for edge in sweep.finish()}), max(sizes)

    (found, most), (in_turns, fewer) = swept(10**9), swept(500)
    assert in_turns == found
    assert fewer < most
