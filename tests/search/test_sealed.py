"""What no free space leads to is not searched for."""

import pytest

from tests.kit import analysis, box, built


@pytest.mark.parametrize(("jut", "is_met"), [(0, False), (0.001, True)])
def test_a_goal_in_a_niche_that_is_too_low_counts_only_if_it_juts_out(jut, is_met):
    floor, wall = box("solid", 0, 96, 160, 16), box("solid", 144, 0, 16, 80)
    found = analysis(built(160, 112, (24, 96), floor, wall, box("goal", 144 - jut, 80, 16, 16)))
    [goal], [target] = found.nodes.with_role("goal"), found.result.targets
    assert target.reachable == is_met
    assert bool(found.nodes.unsealed([goal], found.survey.reached)) == is_met
