"""Levels of many set pieces, where a flight can go on and on over ladders and walls."""

import pytest

from reach.route.timing import delays
from tests.kit import analysis, area, box, built, verdict

SMALL = {
    "tick_rate": 30,
    "body": {"width": 12, "height": 14},
    "jump": {"height": 44, "time_to_apex": 0.33},
    "run": {"speed": 130},
    "climb": {"speed": 90},
}


def vines(count, *extra):
    """A row of ladders, each over a ledge, and a pickup that hangs out of reach."""
    things = [box("solid", 0, 400, 60, 16), box("pickup", 30, 40, 8, 8), *extra]
    for x in range(160, 160 + 64 * count, 64):
        things += box("ladder", x, 300, 16, 80), box("solid", x, 400, 16, 16)
    return built(x + 60, 700, (20, 400), *things, box("goal", x, 380, 16, 20))


@pytest.mark.parametrize(("travel", "once"), [(-60, False), (200, True)])
def test_one_mover_does_not_multiply_the_search_of_all_that_lies_beyond_it(travel, once):
    mover = area("mover", 90, 400, 32, 8, ((0, 0), (0, travel)), period=4 + 4 * once, once=once)
    result = verdict(vines(12, mover), search={"budget": 3_000_000}, **SMALL).result
    assert result.error is None
    assert {each.role: each.reachable for each in result.targets} == {"goal": True, "pickup": False}


@pytest.mark.parametrize("height", [40, 320])
def test_a_pickup_out_of_reach_does_not_have_a_falling_platform_chased_at_any_cost(height):
    """It sinks through the floor, so that it cannot be ridden to its end."""
    mover = area("mover", 90, 400, 32, 8, ((0, 0), (0, 200)), period=8, once=True)
    cage = box("solid", 60, 560, 100, 99), box("pickup", 60, height, 8, 8)
    player = SMALL | {"run": {"speed": 130, "acceleration": 900}, "search": {"budget": 4_000_000}}
    result = verdict(vines(4, mover, *cage), **player).result
    assert (result.error, result.status) == (None, "fail")


def test_a_hop_from_a_ferry_is_tried_in_each_round_of_a_lift_that_is_out_of_step():
    ferry = area("mover", 100, 300, 32, 8, ((0, 0), (96, 0)), period=4)
    lift = area("mover", 240, 200, 32, 8, ((0, 0), (0, 90)), period=3)
    shores = box("solid", 0, 300, 90, 9), box("solid", 300, 310, 40, 9)
    drawn = built(400, 360, (20, 300), ferry, lift, *shores, box("goal", 330, 300, 9, 9))
    survey = analysis(drawn, **SMALL).survey
    way = survey.way(*survey.nodes.with_role("goal"))
    hop = next(edge for edge in way if edge.source in survey.nodes.seated)
    assert {ticks // 120 for ticks in delays(survey.nodes, hop.source, hop.path)} == {0, 1, 2}


@pytest.mark.parametrize("once", [False, True])
def test_a_ferry_is_still_waited_for_on_a_ladder_over_a_wall(once):
    ferry = area("mover", 100, 400, 32, 8, ((0, 0), (370, 0)), period=12, once=once)
    wall = box("hazard", 270, 336, 8, 60), box("ladder", 238, 300, 16, 70)
    shores = box("solid", 0, 400, 90, 16), box("solid", 502, 400, 90, 16)
    drawn = built(592, 460, (20, 400), ferry, *wall, *shores, box("goal", 570, 380, 9, 20))
    player = SMALL | {"run": {"speed": 130, "acceleration": 900}, "search": {"budget": 3_000_000}}
    result = verdict(drawn, **player).result
    assert (result.error, result.status) == (None, "pass")


@pytest.mark.parametrize("rate", [30, 60])
@pytest.mark.parametrize("roof", [box("solid", 90, 0, 32, 190), area("breakable", 90, 0, 16, 200)])
def test_every_way_out_of_a_tunnel_replays(roof, rate):
    """None may begin on the very joint with the open floor, where nobody can stop."""
    things = box("solid", 0, 200, 200, 16), roof, box("goal", 190, 180, 9, 20)
    player = SMALL | {"tick_rate": rate, "crouch": {"height": 8, "speed": 60}}
    survey = analysis(built(200, 220, (20, 200), *things), **player).survey
    nodes, stage = survey.nodes, survey.stage
    [tunnel, *_] = sorted(survey.reached.intersection(nodes.ledges) - {*nodes.listed})
    start = stage.simulator.place(*nodes.rest_on(tunnel, 100))
    ways = [edge for edge in survey.graph.leaving[tunnel].values() if edge.target in nodes.listed]
    ends = [stage.simulator.ledge_under(stage.play(start, [way]).states[-1]) for way in ways]
    assert ends == [way.target for way in ways] != []
