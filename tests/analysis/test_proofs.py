"""A pass rests on a replay."""

from reach.analysis.routes import route_to
from reach.route.play import ReplayError, Stage
from tests.kit import analysis, box, gap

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


def test_a_goal_with_no_route_that_replays_is_neither_a_pass_nor_a_failure(monkeypatch):
    refuse(monkeypatch, lambda edge: edge.end[0] > 310)
    result = analysis(gap(90)).result
    assert result.status == "inconclusive"
    assert "could not be replayed" in result.error


def test_a_graph_can_be_asked_from_any_ledge():
    graph = analysis(gap(60, rise=-200)).survey.graph
    assert 1 in graph.reached_from([0])
    assert 0 not in graph.reached_from([1])
