"""No source is passed over from which a flight does arrive, and none is swept twice."""

import pytest

from reach.motion.physics import derive_physics
from reach.search.budget import Budget
from reach.search.explorers import in_range
from reach.search.nodes import Nodes
from reach.search.sweeps.sweep import Sweep
from reach.space.build import world_for
from tests.generate import cluttered
from tests.kit import SNAPPY, area, box, built, level, settings, verdict

LOW = SNAPPY | {"height": 24, "time_to_apex": 0.2, "time_to_fall": 0.15}
PLAYERS = [
    {"jump": LOW},
    {"jump": LOW | {"max_fall_speed": 300, "coyote_time": 0.1}},
    {"jump": LOW, "integrator": "godot", "tick_rate": 30},
    {"jump": LOW, "air_jump": [LOW]},
]


@pytest.fixture(autouse=True)
def roofs_always_count(monkeypatch):
    monkeypatch.setattr(in_range, "WORTH_SPARING", 0)


def prepared(drawn, **tables):
    player = settings(**tables)
    return Nodes(world_for(drawn, player)), derive_physics(player, drawn)


@pytest.mark.parametrize("seed", range(len(PLAYERS)))
def test_every_flight_begins_at_a_source_that_is_in_range(seed):
    nodes, physics = prepared(level(cluttered(seed, 24, 60, density=1.3)), **PLAYERS[seed])
    sweep = Sweep(nodes, physics, 2, Budget(1e9))
    sweep.add(nodes.sources)
    ranges, edges = in_range.InRange(nodes, physics), sweep.finish()
    targets = {edge.target for edge in edges} & {*nodes.ledges, *nodes.marked}
    assert len(targets) > 20
    for target in targets:
        sources = {edge.source for edge in edges if edge.target == target}
        assert sources <= set(ranges.sources(nodes.sources, [target]))


@pytest.mark.parametrize(("has_roof", "is_in_range"), [(False, True), (True, False)])
def test_a_long_fall_does_not_get_under_a_roof(has_roof, is_in_range):
    roof = [box("one-way", 60, 760, 200, 4)] * has_roof
    things = box("solid", 150, 40, 20, 8), box("solid", 150, 800, 20, 8), *roof
    nodes, physics = prepared(built(320, 900, (160, 40), *things))
    high, *_, low = sorted(nodes.ledges, key=lambda ledge: nodes.world.ledge_boxes[ledge, 1])
    assert bool(in_range.InRange(nodes, physics).sources([high], [low])) == is_in_range


@pytest.mark.parametrize(("roof_left", "is_in_range"), [(20, True), (0, False)])
def test_a_long_fall_does_not_get_round_a_roof_through_a_wall(roof_left, is_in_range):
    roof = box("solid", roof_left, 740, 200, 16)
    things = box("solid", 40, 40, 20, 8), box("solid", 0, 800, 20, 8), roof
    nodes, physics = prepared(built(320, 900, (50, 40), *things))
    high, *_, low = sorted(nodes.ledges, key=lambda ledge: nodes.world.ledge_boxes[ledge, 1])
    assert bool(in_range.InRange(nodes, physics).sources([high], [low])) == is_in_range


def test_sources_whose_falls_were_shared_are_not_swept_again(monkeypatch):
    started, start = [], Sweep._start

    def noting(sweep):
        started.extend(sweep._waiting if sweep._resolution.ticks == 1 else ())
        return start(sweep)

    monkeypatch.setattr(Sweep, "_start", noting)
    monkeypatch.setattr(in_range, "WORTH_SPARING", 10**6)
    verdict(cluttered(1, 60, 60, density=1.6), jump=SNAPPY | {"height": 68, "time_to_apex": 0.3})
    assert len(started) == len(set(started)) > 20


@pytest.mark.parametrize(("ferries", "is_in_range"), [([100, 700], True), ([100], False)])
def test_timed_movers_carry_a_flight_as_far_as_they_join_up(ferries, is_in_range):
    movers = (area("mover", x, 300, 40, 8, ((0, 0), (500, 0)), period=4) for x in ferries)
    shores = box("solid", 0, 300, 60, 8), box("solid", 1300, 300, 60, 8)
    nodes, physics = prepared(built(1400, 320, (20, 300), *shores, *movers))
    near, far = sorted(nodes.listed, key=lambda ledge: nodes.world.ledges.lo[ledge])
    assert in_range.InRange(nodes, physics).possible([near], [far]) == [near] * is_in_range
