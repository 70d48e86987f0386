"""Traps that depend on how the player got in, or on more than the ledge underfoot."""

import pytest

from reach.search.budget import Budget
from tests.kit import area, box, built, verdict


def rules(drawn, **tables):
    return [(each.rule, each.severity) for each in verdict(drawn, **tables).result.findings]


def lift(x, y, drop):
    return area("mover", x, y, 48, 8, ((0, 0), (0, drop)), once=True)


def cellar(*things):
    """A cellar too deep to jump out of, with a hatch at x = 100 and another at 300."""
    sides = box("solid", 0, 100, 100, 300), box("solid", 400, 100, 200, 300)
    roof = box("solid", 148, 100, 152, 16), box("solid", 348, 100, 52, 16)
    floor, goal = box("solid", 100, 250, 300, 150), box("goal", 0, 80, 10, 20)
    return built(600, 400, (50, 100), *sides, *roof, floor, goal, *things)


def test_a_cellar_is_no_trap_if_a_lift_and_a_hole_are_each_a_way_back():
    hatch, step = area("breakable", 300, 100, 48, 16, by="stomp"), box("solid", 310, 180, 30, 8)
    assert rules(cellar(lift(100, 100, 75), hatch, step)) == []


def test_a_goal_behind_a_mover_or_a_block_assumes_the_one_on_its_way():
    wall = box("solid", 300, 100, 16, 150), area("breakable", 300, 250, 16, 50)
    floor, goal = box("solid", 0, 300, 600, 100), box("goal", 580, 280, 10, 20)
    mover = area("mover", 260, 290, 32, 8, ((0, 0), (0, -190)))
    [target] = verdict(built(600, 400, (50, 300), floor, goal, *wall, mover)).result.targets
    assert target.assumes == ("mover",)


def test_a_harmless_lift_into_a_cellar_does_not_hide_one_that_sinks_through_its_floor():
    assert rules(cellar(lift(100, 100, 75), lift(300, 100, 200))) == [("softlock", "error")]


@pytest.mark.parametrize(
    ("thing", "found"),
    [
        (box("link", 220, 520, 20, 20, to=(100, 400)), [("softlock", "error")]),
        (box("link", 220, 520, 20, 20, to=(230, 400)), [("softlock", "error")]),
        (box("link", 220, 520, 20, 20, to=(100, 100)), []),
        (box("hazard", 200, 500, 4, 20), [("dead-end", "warning")]),
        (box("hazard", 200, 400, 64, 20), []),
    ],
    ids=["link to a wall", "link to the pit", "link out", "spikes aside", "spikes across"],
)
def test_what_else_is_in_a_spring_pit(thing, found):
    sides = box("solid", 0, 100, 200, 500), box("solid", 264, 100, 336, 500)
    pit = box("solid", 200, 580, 64, 20), box("spring", 200, 564, 64, 16, speed=500)
    assert (
        rules(built(600, 600, (50, 100), *sides, *pit, box("goal", 500, 80, 9, 20), thing)) == found
    )


def test_a_spring_that_throws_the_player_into_spikes_is_no_dead_end():
    banks = box("solid", 0, 100, 100, 400), box("solid", 116, 100, 100, 400)
    spring, spikes = box("spring", 100, 110, 16, 10, speed=700), box("hazard", 100, 0, 16, 20)
    shaft = box("solid", 116, 0, 9, 100), box("solid", 91, 0, 9, 74), box("solid", 100, 120, 16, 9)
    assert (
        rules(built(216, 500, (50, 100), *banks, *shaft, spring, spikes, box("goal", 0, 80, 9, 20)))
        == []
    )


@pytest.mark.parametrize(("depth", "found"), [(3, []), (14, [("softlock", "error")])])
def test_a_spring_may_throw_the_player_back_through_a_stomped_hole(depth, found):
    shaft = "####..####\n" * depth
    assert rules(f"..........\n.@......G.\n####vv####\n{shaft}####SS####\n##########") == found


@pytest.mark.parametrize("drop", [80, 200])
def test_a_lift_that_sets_its_rider_down_out_of_reach_of_the_top_is_a_trap(drop):
    shaft = box("solid", 0, 100, 100, 300), box("solid", 100, 260, 48, 140)
    wall, goal = box("solid", 148, 0, 52, 400), box("goal", 0, 80, 10, 20)
    drawn = built(200, 400, (50, 100), *shaft, wall, goal, lift(100, 180, drop))
    assert rules(drawn) == [("softlock", "error")]


@pytest.mark.parametrize(
    ("floor", "push", "found"),
    [({}, 300, [("softlock", "error")]), ({}, 100, []), ({"conveyor": 300}, 0, [])],
    ids=["gale", "breeze", "a belt, which hops get up"],
)
def test_a_player_who_is_held_against_the_end_of_a_tunnel_is_trapped(floor, push, found):
    ground = box("solid", 0, 150, 100, 150), area("solid", 100, 200, 200, 100, **floor)
    tunnel = box("solid", 140, 0, 260, 170), box("solid", 300, 170, 100, 130)
    wind, goal = area("region", 100, 170, 200, 30, push=[push, 0]), box("goal", 0, 130, 10, 20)
    assert rules(built(400, 300, (50, 150), *ground, *tunnel, wind, goal)) == found


def test_springs_in_a_spike_pit_get_only_a_cheap_search(monkeypatch):
    monkeypatch.setattr("reach.analysis.traps.ALLOWANCE", 20_000)
    spans, spend = [], Budget.spend_a_tick
    monkeypatch.setattr(Budget, "spend_a_tick", lambda own, n: spans.append(n) or spend(own, n))
    sides = box("solid", 0, 100, 100, 500), box("solid", 500, 100, 100, 500)
    pit = box("solid", 100, 580, 400, 20), box("hazard", 100, 572, 400, 8)
    springs = (box("spring", x, 540, 16, 16, speed=600) for x in (130, 300))
    bridge, goal = box("one-way", 100, 100, 350, 4), box("goal", 580, 80, 10, 20)
    level = built(600, 600, (50, 100), *sides, *pit, *springs, bridge, goal)
    player = {"run": {"speed": 180, "acceleration": 900}, "dash": {"speed": 400, "time": 0.15}}
    assert verdict(level, **player).result.status == "pass"
    assert sum(spans) < 500_000
