"""Getting onto a timed mover, and from one to the next."""

import pytest

from reach.simulator.player import Input, Simulator
from tests.analysis.test_rows import SMALL, falling, ferry, judged, row
from tests.kit import analysis, area, box, built, verdict


@pytest.mark.parametrize("x", [135, 160])
def test_a_falling_platform_eases_a_gap_that_can_just_be_jumped_without_it(x):
    shores = box("solid", 0, 300, 90, 9), box("solid", 215, 300, 185, 9)
    things = *shores, box("goal", 380, 280, 9, 20)
    assert judged(built(400, 420, (20, 300), *things), {}) == ["tight-jump"]
    result = analysis(built(400, 420, (20, 300), *things, falling(x, 0))).result
    assert (result.findings, result.targets[0].assumes) == ((), ())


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


@pytest.mark.parametrize(("period", "rules"), [(8, []), (1, ["tight-jump"])])
def test_a_jump_into_a_shaft_that_a_ferry_passes_under_is_tight_if_that_is_fast(period, rules):
    roof = box("solid", 50, 100, 190, 175), box("solid", 256, 100, 244, 175)
    passing = area("mover", 26, 300, 8, 8, ((0, 0), (440, 0)), period=period)
    things = box("solid", 0, 290, 12, 9), *roof, passing, box("goal", 240, 200, 16, 9)
    assert judged(built(500, 320, (6, 290), *things), {}) == rules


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


def test_a_pickup_over_a_timed_mover_is_replayed():
    things = box("solid", 0, 300, 90, 9), ferry(160, 0), box("pickup", 260, 270, 9, 9)
    [pickup] = verdict(built(400, 420, (20, 300), *things)).result.targets
    assert (pickup.assumes, pickup.replayed) == (("mover",), True)


def test_a_jump_from_a_conveyor_onto_a_falling_platform_is_not_tied_to_one_tick():
    things = (
        box("solid", 0, 500, 90, 16),
        area("solid", 90, 468, 48, 16, conveyor=60),
        area("mover", 186, 484, 64, 8, ((0, 0), (0, 200)), period=8, once=True),
        box("solid", 266, 452, 134, 16),
        box("goal", 380, 432, 9, 20),
    )
    assert "tight-jump" not in judged(built(400, 700, (20, 500), *things), {"speed": 130}, **SMALL)


def test_a_player_who_is_carried_off_from_the_spawn_holds_out_for_the_ferry():
    belt = area("solid", 0, 64, 48, 32, conveyor=60)
    mover = area("mover", 48, 64, 32, 4, ((0, 0), (144, 0)), period=4, phase=0.3)
    things = box("solid", 224, 64, 48, 32), box("goal", 256, 48, 16, 16)
    drawn = built(272, 96, (8, 64), belt, mover, *things)
    result = verdict(drawn, run={"speed": 90}, jump={"height": 36, "time_to_apex": 0.3}).result
    assert (result.status, result.targets[0].replayed) == ("pass", True)


def stacked_ferries(phase, spikes, spawn):
    """Each is safe only near its left end. The first and the last are in step, at a `phase`."""
    times = (2, 0), (3, 0), (5, 0), (2, phase)
    things = [box("solid", 0, 400, 320, 16), box("one-way", 20, 220, 70, 4)]
    for level, (period, lag) in enumerate(times):
        y = 364 - 36 * level
        things.append(area("mover", 100, y, 16, 4, ((0, 0), (150, 0)), period=period, phase=lag))
        things.append(box("hazard", spikes, y - 10, 160, 4))
    drawn = built(320, 416, spawn, box("goal", 0, 210, 24, 10), *things)
    jump = {"height": 44, "time_to_apex": 0.3}
    return verdict(drawn, jump=jump, run={"speed": 110}, tick_rate=30).result


def test_a_flight_keeps_step_with_all_the_movers_that_it_has_ridden():
    assert stacked_ferries(0.7, spikes=140, spawn=(20, 400)).status == "pass"


@pytest.mark.parametrize(("phase", "rules"), [(0.2, []), (0.7, ["dead-end"])])
def test_a_pit_is_a_trap_if_the_first_and_the_last_mover_out_of_it_never_meet(phase, rules):
    findings = stacked_ferries(phase, spikes=130, spawn=(30, 220)).findings
    assert [finding.rule for finding in findings] == rules


def test_the_time_of_a_ferry_is_kept_to_the_tick_on_a_lift_that_goes_once():
    first = area("mover", 200, 360, 24, 4, ((0, 0), (120, 0)), period=2, phase=0.5)
    lift = area("mover", 290, 332, 16, 4, ((0, 0), (120, 0)), period=1, once=True)
    last = area("mover", 290, 304, 24, 4, ((0, 0), (90, 0)), period=2, phase=0.25)
    spikes = [box("hazard", x, y, 48, 4) for x, y in [(244, 350), (334, 322), (319, 294)]]
    floors = box("solid", 0, 400, 520, 16), box("one-way", 360, 264, 200, 4)
    goal = box("goal", 362, 256, 4, 8)
    drawn = built(520, 416, (390, 264), first, lift, last, *spikes, *floors, goal)
    player = {"jump": {"height": 44, "time_to_apex": 0.3}, "run": {"speed": 110}, "tick_rate": 30}
    assert not any(ledge.trap for ledge in verdict(drawn, **player).result.ledges)
