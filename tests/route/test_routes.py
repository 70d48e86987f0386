import re
from dataclasses import replace

import pytest

from reach.analysis import analyse
from reach.analysis.routes import flight_of, miss_of, refly, route_to
from reach.errors import InputError
from reach.report.route import route_json, route_text
from reach.route.walk import walk
from reach.search.budget import Budget
from reach.simulator.player import Input, Simulator
from reach.space.faces import NONE
from tests.generate import cluttered
from tests.kit import SNAPPY, analysis, area, box, built, gap, refuse_flights, verdict


def to_goal(drawn, **tables):
    found = analysis(drawn, **tables)
    return found, route_to(found, found.result.targets[0])


def test_there_is_no_route_to_what_is_unreachable():
    assert to_goal(gap(200))[1] is None


def test_a_plain_gap_is_one_run_with_one_jump_well_inside_its_window():
    _, route = to_goal(gap(80))
    assert {given.move for given in route.inputs[1:]} == {1}
    (jump,) = [leg for leg in route.legs if leg.jump]
    assert 257 + 6 <= jump.flight[0][0] <= 306 - 6


@pytest.mark.parametrize("tick_rate", [20, 30, 60, 120])
def test_a_goal_on_level_ground_is_walked_to(tick_rate):
    player = {"run": {"speed": 120}, "jump": {"height": 40, "time_to_apex": 0.3}}
    _, route = to_goal("G..@....\n########", tick_rate=tick_rate, **player)
    assert not any(given.press for given in route.inputs)


def test_a_jump_that_takes_off_in_wind_is_played_from_the_ledge_before_it():
    banks = box("solid", 0, 600, 100, 16), box("solid", 200, 600, 200, 16)
    things = *banks, box("goal", 0, 590, 4, 10), area("region", 190, 500, 60, 100, push=[0.01, 0])
    found = analysis(built(400, 700, (350, 600), *things))
    assert flight_of(found, found.result.tightest_jump)[-1][0] < 110


def test_a_jump_that_does_not_replay_by_itself_has_no_path(monkeypatch):
    found = analysis(gap(100))
    refuse_flights(monkeypatch, lambda *_: True)
    assert flight_of(found, found.result.tightest_jump) == []


def test_the_json_alone_replays_to_its_end():
    found = analysis(cluttered(3, 40, 20, "/\\"))
    described = route_json(
        route_to(found, next(t for t in found.result.targets if t.role == "goal"))
    )
    simulator = Simulator(found.world, found.physics)
    player = simulator.place(*described["start"])
    for run in described["inputs"]:
        assert run["move"] in (-1, 0, 1)
        player = simulator.tick(
            player, Input(run["move"], frozenset(run["press"]), frozenset(run["release"]))
        )
        for _ in range(run["ticks"] - 1):
            player = simulator.tick(player, Input(run["move"]))
    assert player.finished
    assert (player.x, player.y) == described["end"]


def test_the_steps_say_where_to_jump_and_how_long_to_hold():
    found, route = to_goal(gap(60, extra=[box("hazard", 0, 480, 900, 35)]))
    assert re.search(r"run right; jump at tile 1[78], 37, hold 0\.\d+ s", route_text(route, found))


def test_the_more_forgiving_of_two_ways_is_taken():
    _, route = to_goal(gap(126, extra=[box("solid", 350, 600, 30, 9)]))
    assert any(344 < state.x < 386 and state.floor >= 0 for state in route.states)


@pytest.mark.parametrize("point", [(450, 600), (350, 520)])
def test_a_route_leads_to_a_point_on_a_ledge_or_in_the_air(point):
    x, y = route_to(analysis(gap(80)), point).path[-1]
    assert abs(x - point[0]) <= 6
    assert y - 24 <= point[1] <= y


def test_a_route_to_a_ledge_has_the_window_that_a_goal_there_would_have():
    drawn, jump = gap(110), SNAPPY | {"coyote_time": 0.1}
    things = tuple(thing for thing in drawn.things if thing.role != "goal")
    found = analysis(replace(drawn, things=things), jump=jump)
    [far] = [ledge for ledge in found.result.ledges if ledge.points[0] == (404, 600)]
    [window] = [leg.jump.window_ticks for leg in route_to(found, far).legs if leg.jump]
    assert window == analysis(drawn, jump=jump).result.tightest_jump.window_ticks


def test_a_point_out_of_reach_has_no_route():
    assert route_to(analysis(gap(80)), (350, 300)) is None


def test_a_results_jump_can_be_played_on_its_own():
    found = analysis(gap(100))
    (x0, y0), *_, (x1, y1) = flight_of(found, found.result.tightest_jump)
    assert (x0 < 306, y0, x1 > 394, y1) == (True, 600, True, 600)


def test_a_leg_flown_again_with_a_weaker_jump_peaks_lower():
    _, route = to_goal(gap(100))
    (leg,) = [leg for leg in route.legs if leg.jump]
    again = refly(analysis(gap(100), jump=SNAPPY | {"height": 48}), leg)
    assert again[0] == leg.flight[0]
    assert min(y for _, y in again) == pytest.approx(600 - 48, abs=0.1)


@pytest.mark.parametrize("engine", ["phaser-arcade", "python-arcade"])
def test_an_engine_lets_the_player_wade_along_the_floor_of_a_pool(engine):
    drawn = built(300, 400, (20, 300), box("solid", 0, 300, 300, 16), box("water", 40, 250, 99, 50))
    found = verdict(drawn, engine=engine, swim={"speed": 80})
    route = route_to(found, (100, 300))
    assert (route.states[-1].floor != NONE, round(route.states[-1].x, -1)) == (True, 100)


def test_the_route_out_of_a_tunnel_does_not_begin_at_its_very_mouth():
    things = box("solid", 0, 300, 130, 16), box("solid", 60, 0, 32, 290)
    player = {"run": {"speed": 130, "acceleration": 900}, "crouch": {"height": 8, "speed": 60}}
    found = verdict(built(130, 400, (20, 300), *things), body={"width": 12, "height": 14}, **player)
    assert route_to(found, found.result.ledges[-1]).states[-1].x >= 98


def test_a_player_with_momentum_walks_from_the_spawn_with_no_needless_jump():
    _, route = to_goal(
        "\n".join(["......"] * 9 + [".@...G", "######"]), run={"speed": 180, "acceleration": 900}
    )
    assert not any(given.press for given in route.inputs)


@pytest.mark.parametrize(
    ("thing", "words", "key"),
    [
        (area("mover", 330, 600, 40, 8, ((0, 0), (200, 0))), "ride the mover to tile", "assumed"),
        (box("link", 250, 580, 20, 20, to=(650, 600)), "use the link at tile", "link_to"),
    ],
)
def test_the_steps_and_the_json_tell_of_a_ride_or_a_link(thing, words, key):
    found = analysis(gap(300, extra=[thing]))
    route = route_to(found, found.result.targets[0])
    assert words in route_text(route, found)
    assert any(key in entry for entry in route_json(route)["inputs"])


@pytest.mark.parametrize("floor", ["v", "="], ids=["stomp blocks", "a one-way that drops"])
def test_a_crawl_lets_go_of_down_where_that_would_go_through_the_floor(floor):
    rows = ["....########....", "....########....", ".@............G.", f"#######{floor * 3}######"]
    _, route = to_goal("\n".join(rows), crouch={"height": 14, "speed": 90}, edges={"top": "wall"})
    assert route.states[-1].finished
    assert {state.y for state in route.states} == {48}


def test_a_walk_from_the_very_mouth_of_a_tunnel_presses_the_key_that_keeps_the_body_low():
    drawn = built(130, 400, (20, 300), box("solid", 0, 300, 130, 16), box("solid", 60, 0, 32, 290))
    found = verdict(drawn, crouch={"height": 8, "speed": 60})
    simulator = Simulator(found.world, found.physics)
    at_the_mouth = simulator.place(70, 300)._replace(x=54)
    [(first, _), *_, (_, end)] = walk(simulator, at_the_mouth, (80, 90), analog=False)
    assert first.press == {"down"}
    assert 80 <= end.x <= 90


def test_a_route_to_a_point_on_a_conveyor_gets_there():
    floors = box("solid", 0, 200, 100, 100), area("solid", 100, 200, 400, 100, conveyor=-60)
    route = route_to(verdict(built(500, 300, (50, 200), *floors)), (450, 200))
    assert route.path[-1][0] == pytest.approx(450, abs=6)


@pytest.mark.parametrize("to", [(450, 200), (450, 170), "ledge"])
def test_a_route_to_a_point_or_a_ledge_avoids_what_hurts(to):
    floors = box("solid", 0, 200, 500, 100), box("solid", 500, 220, 100, 80)
    spikes, goal = box("hazard", 200, 192, 16, 8, lethal=False), box("goal", 580, 200, 10, 20)
    found = analysis(built(600, 300, (50, 200), *floors, spikes, goal))
    route = route_to(found, found.result.ledges[-1] if to == "ledge" else to)
    assert route.path[-1][0] > 440
    assert not any(194 < x < 222 and y > 192 for x, y in route.path)


def test_an_inconclusive_search_for_a_point_is_an_error(monkeypatch):
    found = verdict(gap(10))
    monkeypatch.setattr(analyse, "Budget", lambda _: Budget(1))
    with pytest.raises(InputError, match="budget"):
        miss_of(found, (200, 100))
