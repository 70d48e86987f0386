"""A pass rests on a replay."""

import pytest

from reach.analysis.analyse import analyse
from reach.analysis.routes import route_to
from reach.route.play import ReplayError, Stage
from tests.kit import analysis, box, built, gap, settings

STONE = box("solid", 340, 600, 20, 9)


def refuse(monkeypatch, is_refused):
    fly, refused = Stage._fly, []

    def doubting(stage, start, edge, rehearsed):
        if is_refused(edge):
            refused.append(edge)
            raise ReplayError(stage._nodes, edge)
        return fly(stage, start, edge, rehearsed)

    monkeypatch.setattr(Stage, "_fly", doubting)
    return refused


def test_reachable_goals_and_forbidden_places_are_replayed():
    things = box("forbidden", 120, 560, 9, 9), box("forbidden", 120, 0, 9, 9)
    targets = analysis(gap(60, extra=things)).result.targets
    assert [(each.reachable, each.replayed) for each in targets] == [(1, 1), (1, 1), (0, 0)]


def test_the_search_goes_on_without_a_flight_that_does_not_replay(monkeypatch):
    refused = refuse(monkeypatch, lambda edge: (edge.source, edge.target) == (0, 2))
    found = analysis(gap(90, extra=[STONE]), rules={"tight-jump": "off"})
    assert refused
    assert found.result.status == "pass"
    assert [leg.to_ledge for leg in route_to(found, found.result.targets[0]).legs[:3]] == [0, 1, 2]


def test_the_route_to_a_pickup_goes_round_a_flight_that_does_not_replay(monkeypatch):
    """Unlike a goal's, it is not played until it is asked for."""
    found = analysis(gap(90, extra=[STONE, box("pickup", 345, 560, 9, 9)]))
    [coin] = found.nodes.with_role("pickup")
    first = found.survey.way(coin)[-1]
    refused = refuse(monkeypatch, lambda edge: edge[:2] == first[:2])
    assert coin - found.nodes.first_thing in found.survey.route(coin).states[-1].touching
    assert refused


def test_a_sweep_is_repeated_for_other_inputs_once_its_flight_does_not_replay(monkeypatch):
    # Under these spikes only holds of a few ticks clear the gap, and a first look tries none.
    pillars = box("solid", 100, 600, 20, 300), box("solid", 196, 600, 20, 300)
    spikes, goal = box("hazard", 0, 480, 400, 45), box("goal", 215, 590, 1, 10)
    refused = refuse(monkeypatch, lambda edge: edge.source == 0 and not refused)
    found = analysis(built(400, 900, (110, 600), *pillars, spikes, goal), rules={"min_window": 0})
    assert refused
    assert found.result.status == "pass"


@pytest.mark.parametrize(
    "tables",
    [
        {"run": {"speed": 180, "acceleration": 600}},
        {"jump": {"height": 96, "time_to_apex": 0.38, "coyote_time": 0.1}},
    ],
    ids=["momentum", "coyote time"],
)
def test_no_rehearsal_turns_new_inputs_into_some_that_did_not_replay(monkeypatch, tables):
    def is_refused(edge):
        return edge.source == 0 and (len(refused) < 3 or edge.script in scripts())

    def scripts():
        return {edge.script for edge in refused}

    refused = refuse(monkeypatch, is_refused)
    assert analysis(gap(100), **tables).result.status == "pass"
    assert len(scripts()) == len(refused) == 3


def test_a_goal_with_no_route_that_replays_is_neither_a_pass_nor_a_failure(monkeypatch):
    refuse(monkeypatch, lambda edge: edge.end[0] > 310)
    result = analysis(gap(90)).result
    assert result.status == "inconclusive"
    assert "could not be replayed" in result.error


def test_a_flight_that_is_found_again_after_its_ban_is_no_pass(monkeypatch):
    refuse(monkeypatch, lambda edge: edge.end[0] > 310)

    def ban(explorer, edge):
        explorer.banned[0, 1, ()] = edge

    monkeypatch.setattr("reach.search.explorers.known.KnownEdges.ban", ban)
    assert analysis(gap(90)).result.status == "inconclusive"


def test_a_jump_is_replayed_from_a_spawn_that_overlaps_a_hazard_by_a_hair():
    things = box("solid", 0, 100, 100, 9), box("hazard", 55.5, 99, 9, 1), box("goal", 0, 30, 60, 9)
    assert analysis(built(100, 109, (50, 100), *things)).result.targets[0].replayed


def test_a_graph_can_be_asked_from_any_ledge():
    graph = analysis(gap(60, rise=-200)).survey.graph
    assert 1 in graph.reached_from([0])
    assert 0 not in graph.reached_from([1])


@pytest.mark.parametrize(("has_way_back", "rules"), [(False, ["softlock"]), (True, [])])
def test_a_ledge_that_is_hard_to_get_to_goes_unsearched_only_if_it_is_no_trap(has_way_back, rules):
    # A jump gets through the slot in the wall only if it is released on one of a few ticks.
    things = [
        box("solid", 0, 300, 100, 100),
        box("goal", 0, 290, 8, 10),
        box("solid", 200, 0, 2, 214),
        box("solid", 200, 240, 2, 160),
        box("solid", 202, 390, 100, 10),
        box("goal" if has_way_back else "ignore", 290, 380, 8, 10),
    ]
    drawn, player = built(302, 400, (30, 300), *things), settings(rules={"tight-jump": "off"})
    whole, part = (analyse(drawn, player, "", False, every_ledge=each) for each in (True, False))
    assert [finding.rule for finding in part.result.findings] == rules
    assert part.result.findings == whole.result.findings
