"""A route over a ladder does not cling to its edge."""

from itertools import pairwise

import pytest

from reach.analysis.routes import route_to
from tests.kit import analysis, level

LADDERS = """\
........................
...^....................
..#####.................
................o.......
...#........H...##.....#
...#.H...#..H...##.....#
...#.H......H........H..
.....H..#####........H..
.....H......H.......####
.....H......H........H..
.....H......H........H..
.@...H......H........H..
#######................G
###############..#######
"""


@pytest.mark.parametrize("tick_rate", [30, 60])
def test_the_climber_does_not_slip_off_and_take_hold_on_every_other_tick(tick_rate):
    found = analysis(
        level(LADDERS),
        tick_rate=tick_rate,
        body={"width": 16, "height": 32},
        jump={"height": 36, "time_to_apex": 0.27},
        run={"speed": 120},
        climb={"speed": 60},
    )
    routes = (route_to(found, target) for target in found.result.targets if target.reachable)
    states = [state for route in routes for state in route.states]
    holds = [bool(state.motion.mode) for state in states]
    grabs = sum(now and not before for before, now in pairwise(holds))
    # A few slips remain, where the search has followed a twin of the steady climb.
    assert 0 < grabs <= sum(holds) / 8
