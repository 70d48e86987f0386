import pytest

from reach.search.budget import Budget, OutOfBudget


def test_a_tick_too_large_for_memory_ends_the_search_unless_the_budget_is_raised():
    Budget(60_000_000).spend_a_tick(900_000)
    with pytest.raises(OutOfBudget):
        Budget(60_000_000).spend_a_tick(2_000_000)
    Budget(600_000_000).spend_a_tick(2_000_000)
