"""Rows of movers or pools, with no ledge between them."""

import pytest

from reach.analysis.routes import route_to
from reach.report.route import route_text
from tests.kit import SNAPPY, analysis, area, box, built, verdict

MOMENTUM = {"acceleration": 1500}
SMALL = {"body": {"width": 12, "height": 14}, "jump": {"height": 44, "time_to_apex": 0.33}}


def judged(drawn, run, **tables):
    result = analysis(drawn, tick_rate=30, run={"speed": 180} | run, **tables).result
    return result.error or [finding.rule for finding in result.findings]


def row(count, step, thing, first_gap=70):
    end = 160 + step * count
    shores = box("solid", 0, 300, 160 - first_gap, 9), box("solid", end, 300, 100, 9)
    things = (thing(160 + step * index, index) for index in range(count))
    return built(end + 100, 420, (20, 300), *shores, *things, box("goal", end + 80, 280, 9, 20))


def falling(x, _):
    return area("mover", x, 300, 40, 8, ((0, 0), (0, 200)), once=True, period=8)


def ferry(x, index):
    return area("mover", x - 60, 300, 40, 8, ((0, 0), (140, 0)), period=4, phase=index % 2 / 2)


def pool(x, _):
    return area("water", x, 270, 60, 60)


@pytest.mark.parametrize("run", [{}, MOMENTUM])
def test_falling_platforms_are_no_tight_jump_and_get_one_warning(run):
    assert judged(row(7, 110, falling), run) == ["dead-end"]


def test_a_tight_jump_onto_the_first_of_them_is_found():
    assert "tight-jump" in judged(row(3, 110, falling, first_gap=128), {})


@pytest.mark.parametrize(
    ("step", "thing", "run"), [(220, ferry, {}), (220, ferry, MOMENTUM), (110, pool, {})]
)
def test_ferries_and_pools_are_no_tight_jump(step, thing, run):
    assert judged(row(10, step, thing), run, swim={"speed": 90}) == []


@pytest.mark.parametrize(("travel", "widest"), [((0, 20), 127), ((30, 0), 136)])
@pytest.mark.parametrize(("spare", "rules"), [(20, []), (2, ["tight-jump"])])
def test_a_hop_from_the_very_rim_is_tight_in_the_middle_of_a_row(travel, widest, spare, rules):
    """A jump clears 127 px, and meanwhile a ferry comes 9 px nearer."""

    def mover(x, index):
        x += (widest - spare - 70) * (index >= 2)
        return area("mover", x, 300, 40, 8, ((0, 0), travel), period=4)

    assert judged(row(4, 110, mover), {}) == rules


def test_a_bounce_across_the_ferries_does_not_hide_a_tight_hop_between_them():
    def mover(x, index):
        return area("mover", x + 55 * (index >= 2), 300, 40, 8, ((0, 0), (0, 20)), period=2)

    assert judged(row(4, 110, mover), MOMENTUM) == ["tight-jump"]


@pytest.mark.parametrize("engine", ["godot-4", "phaser-arcade"])
def test_an_engine_replays_a_row_of_ferries(engine):
    drawn, run = row(5, 220, ferry), {"speed": 180} | MOMENTUM
    [goal] = verdict(drawn, engine=engine, run=run).result.targets
    assert (goal.replayed, goal.assumes) == (True, ("mover",))


def test_a_route_tells_each_ride_and_each_hop():
    found = analysis(row(3, 220, ferry))
    steps = route_text(route_to(found, found.result.targets[0]), found).splitlines()[1:]
    assert [("ride " in step, "jump at" in step) for step in steps[1:4]] == [(True, True)] * 3


@pytest.mark.parametrize("run", [{}, MOMENTUM])
def test_the_player_stays_on_a_lift_until_the_next_one_is_in_step(run):
    def lift(x, index):
        return area("mover", x, 260, 40, 8, ((0, 0), (0, 80)), period=2 + index % 3)

    assert judged(row(10, 110, lift), run) == []


def test_a_player_with_momentum_waits_on_each_lift_of_a_tower_within_a_small_budget():
    path, floor = ((0, 0), (0, -120)), 650
    lifts = (
        area(
            "mover", 90 + 80 * (n % 2), floor - 30 - 150 * n, 40, 8, path, period=3, phase=n / 2 % 1
        )
        for n in range(3)
    )
    things = box("solid", 0, floor, 300, 20), *lifts, box("goal", 120, 140, 60, 10)
    drawn = built(300, floor + 20, (150, floor), *things)
    result = analysis(drawn, run={"speed": 180} | MOMENTUM, search={"budget": 3_000_000}).result
    assert (result.error, result.status) == (None, "pass")


def test_an_engine_does_not_rule_out_a_row_of_refills_for_one_flight_at_the_rim():
    drawn = row(5, 110, lambda x, _: box("refill", x + 10, 250, 16, 16))
    player = {"run": {"speed": 180} | MOMENTUM, "air_jump": [SNAPPY | {"height": 64}]}
    [goal] = verdict(drawn, engine="godot-4", **player).result.targets
    assert goal.replayed


def test_a_plain_jump_that_barely_gets_to_a_spring_does_not_hide_an_easy_one_with_a_dash():
    springs = (box("spring", x, 300, 16, 8, speed=330) for x in (186, 310, 440))
    shores = box("solid", 0, 300, 90, 16), box("solid", 550, 300, 90, 16)
    drawn = built(640, 400, (20, 300), *shores, *springs, box("goal", 620, 280, 9, 20))
    assert judged(drawn, {"speed": 130}, **SMALL, dash={"speed": 300, "time": 0.15}) == []
