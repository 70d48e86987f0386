"""Rows of movers or pools, with no ledge between them."""

import pytest

from reach.analysis.routes import route_to
from reach.report.route import route_text
from reach.simulator.player import Input, Simulator
from reach.space.faces import NONE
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


def test_a_falling_platform_eases_a_gap_that_can_just_be_jumped_without_it():
    shores = box("solid", 0, 300, 90, 9), box("solid", 215, 300, 185, 9)
    things = *shores, box("goal", 380, 280, 9, 20)
    assert judged(built(400, 420, (20, 300), *things), {}) == ["tight-jump"]
    result = analysis(built(400, 420, (20, 300), *things, falling(135, 0))).result
    assert (result.findings, result.targets[0].assumes) == ((), ())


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


@pytest.mark.parametrize("side", [1, -1])
def test_a_rider_stays_on_the_deck_underfoot_where_two_overlap(side):
    decks = [
        area("mover", x, 300, 60, 8, ((0, 0), (-side * dx, 0)), period=2)
        for x, dx in ((200 - 15 * side, 90), (200 + 15 * side, -90))
    ]
    found = verdict(built(460, 420, (230, 100), *decks))
    simulator = Simulator(found.world, found.physics)
    for first, dx in zip(found.world.timetable.firsts, (-90, 90), strict=True):
        rider = simulator.place(230, 300, first)
        for _ in range(60):
            rider = simulator.tick(rider, Input())
        assert rider.x == pytest.approx(230 + side * dx)


def test_a_run_across_ferries_that_dock_is_replayed():
    def docking(x, index):
        return area("mover", x - 60, 300, 48, 8, ((0, 0), (120, 0)), period=2, phase=index % 2 / 2)

    player = {"body": {"width": 12, "height": 14}, "jump": {"height": 40, "time_to_apex": 0.3}}
    result = verdict(row(4, 178, docking), run={"speed": 120, "acceleration": 900}, **player).result
    assert result.error is None


def test_a_bounce_across_the_ferries_does_not_hide_a_tight_hop_between_them():
    def mover(x, index):
        return area("mover", x + 55 * (index >= 2), 300, 40, 8, ((0, 0), (0, 20)), period=2)

    assert judged(row(4, 110, mover), MOMENTUM) == ["tight-jump"]


@pytest.mark.parametrize(("period", "rules"), [(8, []), (1, ["tight-jump"])])
def test_a_jump_into_a_shaft_that_a_ferry_passes_under_is_tight_if_that_is_fast(period, rules):
    roof = box("solid", 50, 100, 190, 175), box("solid", 256, 100, 244, 175)
    passing = area("mover", 26, 300, 8, 8, ((0, 0), (440, 0)), period=period)
    things = box("solid", 0, 290, 12, 9), *roof, passing, box("goal", 240, 200, 16, 9)
    assert judged(built(500, 320, (6, 290), *things), {}) == rules


@pytest.mark.parametrize("engine", ["godot-4", "phaser-arcade"])
def test_an_engine_replays_a_row_of_ferries(engine):
    drawn, run = row(5, 220, ferry), {"speed": 180} | MOMENTUM
    [goal] = verdict(drawn, engine=engine, run=run).result.targets
    assert (goal.replayed, goal.assumes) == (True, ("mover",))


@pytest.mark.parametrize("engine", ["godot-4", "phaser-arcade", "python-arcade"])
def test_an_engine_lets_the_player_walk_onto_a_ferry_that_has_docked(engine):
    docked = area("mover", 90, 300, 90, 8, ((0, 0), (9, 0)), period=9)
    found = verdict(built(300, 420, (20, 300), box("solid", 0, 300, 90, 9), docked), engine=engine)
    simulator = Simulator(found.world, found.physics)
    player = simulator.place(61, 300)
    for _ in range(25):
        player = simulator.tick(player, Input(1))
    assert simulator.seat_under(player) in found.nodes.seated


@pytest.mark.parametrize(("phase", "is_reached"), [(0.6, False), (0.2, True)])
def test_ferries_keep_their_timing_across_a_falling_platform(phase, is_reached):
    """It drops out of reach within a second, and each ferry is near for less than that."""
    first = area("mover", 100, 300, 40, 8, ((0, 0), (400, 0)), period=4)
    between = area("mover", 600, 300, 20, 8, ((0, 0), (0, 200)), once=True, period=2)
    second = area("mover", 660, 300, 40, 8, ((0, 0), (400, 0)), period=4, phase=phase)
    shores = box("solid", 0, 300, 90, 9), box("solid", 1110, 300, 90, 9)
    things = *shores, first, between, second, box("goal", 1180, 280, 9, 20)
    result = verdict(built(1200, 420, (20, 300), *things), tick_rate=30).result
    assert (result.error, result.targets[0].reachable) == (None, is_reached)


def test_a_route_tells_each_ride_and_each_hop():
    found = analysis(row(3, 220, ferry))
    steps = route_text(route_to(found, found.result.targets[0]), found).splitlines()[1:]
    assert [("ride " in step, "jump at" in step) for step in steps[1:4]] == [(True, True)] * 3


@pytest.mark.parametrize("run", [{}, MOMENTUM])
def test_the_player_stays_on_a_lift_until_the_next_one_is_in_step(run):
    def lift(x, index):
        return area("mover", x, 260, 40, 8, ((0, 0), (0, 80)), period=2 + index % 3)

    assert judged(row(10, 110, lift), run) == []


def test_a_pickup_over_a_timed_mover_is_replayed():
    things = box("solid", 0, 300, 90, 9), ferry(160, 0), box("pickup", 260, 270, 9, 9)
    [pickup] = verdict(built(400, 420, (20, 300), *things)).result.targets
    assert (pickup.assumes, pickup.replayed) == (("mover",), True)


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


def test_a_jump_from_a_conveyor_onto_a_falling_platform_is_not_tied_to_one_tick():
    things = (
        box("solid", 0, 500, 90, 16),
        area("solid", 90, 468, 48, 16, conveyor=60),
        area("mover", 186, 484, 64, 8, ((0, 0), (0, 200)), period=8, once=True),
        box("solid", 266, 452, 134, 16),
        box("goal", 380, 432, 9, 20),
    )
    assert "tight-jump" not in judged(built(400, 700, (20, 500), *things), {"speed": 130}, **SMALL)


@pytest.mark.parametrize("engine", ["phaser-arcade", "python-arcade"])
def test_an_engine_lets_the_player_wade_along_the_floor_of_a_pool(engine):
    drawn = built(300, 400, (20, 300), box("solid", 0, 300, 300, 16), box("water", 40, 250, 99, 50))
    found = verdict(drawn, engine=engine, swim={"speed": 80})
    route = route_to(found, (100, 300))
    assert (route.states[-1].floor != NONE, round(route.states[-1].x, -1)) == (True, 100)


def test_the_route_out_of_a_tunnel_does_not_begin_at_its_very_mouth():
    things = box("solid", 0, 300, 130, 16), box("solid", 60, 0, 32, 290)
    player = {"run": {"speed": 130, "acceleration": 900}, "crouch": {"height": 8, "speed": 60}}
    found = verdict(built(130, 400, (20, 300), *things), **SMALL, **player)
    assert route_to(found, found.result.ledges[-1]).states[-1].x >= 98
