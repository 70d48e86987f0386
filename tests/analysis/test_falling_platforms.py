"""Each hop along a row of falling platforms has its own window."""

import numpy as np
import pytest

from reach.analysis import left_behind
from reach.analysis.routes import flight_of, route_to, timed_part
from reach.search.explorers.once import look_after
from reach.search.spans.flight import Flight
from reach.simulator.player import Input, Simulator
from reach.space.faces import NONE
from tests.kit import analysis, area, box, built, verdict

# A jump lasts 0.66 s, and takes the feet 85.8 px: over a gap of 97.8 px.
SMALL = {"body": {"width": 12, "height": 14}, "jump": {"height": 44, "time_to_apex": 0.33}}
WIDEST = 97


def row(gaps, width=32, speed=60, rise=0, shore=90, falls=True):
    """The far shore is `rise` higher than the rest."""
    things, x = [box("solid", 90 - shore, 300, shore, 16)], 90
    for gap in gaps[:-1]:
        track = {"once": True, "period": 200 / speed}
        mover = area("mover", x + gap, 300, width, 8, ((0, 0), (0, 100)), **track)
        things.append(mover if falls else box("one-way", x + gap, 300, width, 8))
        x += gap + width
    x += gaps[-1]
    things += box("solid", x, 300 - rise, 90, 16), box("goal", x + 70, 280 - rise, 9, 20)
    return built(x + 90, 360, (88, 300), *things)


def checked(drawn, tick_rate=30, **run):
    return analysis(drawn, tick_rate=tick_rate, run={"speed": 130} | run, **SMALL)


def tight_jumps(found):
    return [finding for finding in found.result.findings if finding.rule == "tight-jump"]


@pytest.mark.parametrize("run", [{}, {"acceleration": 2000}])
@pytest.mark.parametrize("hard", range(4))
def test_the_tight_hop_is_found_where_it_is(hard, run):
    gaps = [WIDEST - 4 if index == hard else 60 for index in range(4)]
    [finding], [fixed] = (tight_jumps(checked(row(gaps, falls=f), **run)) for f in (True, False))
    assert finding.message == fixed.message
    assert finding.x == pytest.approx(fixed.x, abs=3)


def test_a_long_row_of_fair_hops_is_not_tight():
    found = checked(row([88, 60, 70, 50, 65, 60], speed=20), tick_rate=60)
    assert found.result.tightest_jump.window_ticks == pytest.approx(4.5, abs=0.5)


@pytest.mark.parametrize(("rise", "is_tight"), [(20, False), (40, True)])
def test_a_platform_that_drops_fast_leaves_little_time_for_a_high_jump(rise, is_tight):
    """The jump clears the shore by 4 px, which the platform loses in a tick."""
    assert bool(tight_jumps(checked(row([50, 50, 10], speed=150, rise=rise)))) == is_tight


@pytest.mark.parametrize(("first_gap", "is_tight"), [(30, False), (80, True)])
def test_the_run_across_a_platform_counts_from_where_the_player_can_land(first_gap, is_tight):
    """After the wider gap it takes 17 ticks, and from 34 px lower a jump barely gets across."""
    found = checked(row([first_gap, 75, 30], width=80))
    assert (found.result.targets[0].reachable, bool(tight_jumps(found))) == (True, is_tight)


@pytest.mark.parametrize(("shore", "is_tight"), [(90, False), (8, True)])
def test_the_first_hop_has_only_the_run_up_that_there_is(shore, is_tight):
    """After a run of 20 px, a jump clears a gap of about 89."""
    found = checked(row([88, 40, 40], shore=shore), acceleration=150)
    assert bool(tight_jumps(found)) == is_tight


def test_a_platform_need_not_be_skipped():
    assert not tight_jumps(checked(row([30, 31, 30, 31, 30])))


def test_the_route_and_the_picture_have_the_same_tight_hop():
    found = checked(row([60, WIDEST - 4, 60]))
    jump, [goal] = found.result.tightest_jump, found.result.targets
    assert jump == goal.tightest_jump
    assert jump in [leg.jump for leg in route_to(found, goal).legs]
    first, *_, last = timed_part(found, jump, flight_of(found, jump))
    assert (first[0], last[0]) == pytest.approx((jump.start[0], jump.end[0]), abs=8)


@pytest.mark.parametrize("run", [{}, {"acceleration": 2000}])
def test_a_platform_that_has_fallen_is_not_there_for_a_second_try(run):
    """From the second one, the first would be at its start again, and give a deeper landing."""
    result = checked(row([64, 80, 80], width=64), tick_rate=60, **run).result
    assert (result.error, result.status) == (None, "fail")


def test_a_platform_that_was_skipped_is_still_there():
    """Only from the far one does a jump get onto the high one, and only from that to the goal."""
    track = {"once": True, "period": 4}
    movers = [(110, 300), (180, 280), (130, 245)]
    things = [area("mover", x, y, 24, 8, ((0, 0), (0, 100)), **track) for x, y in movers]
    things += box("solid", 0, 300, 90, 16), box("goal", 135, 180, 9, 9)
    [goal] = checked(built(300, 360, (20, 300), *things)).result.targets
    assert goal.replayed


def test_a_miss_is_measured_to_the_shore_that_a_fresh_platform_would_reach():
    def goal_is_missed(last_gap):
        found = checked(row([64, 80, last_gap], width=64), tick_rate=60)
        return next((finding.miss for finding in found.result.findings if finding.miss), None)

    shortfall = goal_is_missed(84).shortfall
    assert shortfall < 10
    assert not goal_is_missed(84 - shortfall - 0.05)


def bridges(*gaps):
    """Each of four tiles, which fall one by one."""
    return row([each for gap in gaps[:-1] for each in (gap, 0, 0, 0)] + [gaps[-1]], width=16)


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_search_follows_a_walk_off_the_seam_of_two_tiles(side):
    """The body sets off one and then the other, and the first may catch it again."""
    track = {"once": True, "period": 10}
    tiles = [area("mover", x, 100, 16, 8, ((0, 0), (0, 100)), **track) for x in (100, 116)]
    found = verdict(
        built(300, 200, (116, 99), *tiles), **SMALL, run={"speed": 130, "acceleration": 400}
    )
    simulator, flight = Simulator(found.world, found.physics), Flight(found.nodes, found.physics)
    table, spawn = flight.table, np.array(found.nodes.with_role("spawn"))
    player = simulator.place(116, 99)
    spans = flight.start(spawn, np.array([NONE]), found.nodes.starts)
    for _ in range(40):
        player = simulator.tick(player, Input({"left": -1, "right": 1}[side]))
        spans = flight.sense(spans, True)
        keys = np.full(len(spans), table.bits([side]))
        spans.step = table.steady(table.situation(spans.motion, spans.contacts), keys)
        spans = flight.move(flight.take_steps(spans))
        assert [*spans.lo, *spans.y] == pytest.approx([player.x, player.y])
    assert len(player.started) == 2


def test_a_tile_that_the_way_on_does_without_is_not_searched(monkeypatch):
    searched = []
    monkeypatch.setattr(
        left_behind, "look_after", lambda *args: searched.append(args) or look_after(*args)
    )
    found = checked(bridges(50, 50))
    assert 0 < len(searched) <= len(route_to(found, found.result.targets[0]).started) < 4
