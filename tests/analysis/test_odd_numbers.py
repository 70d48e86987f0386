"""Numbers that the config allows but no game has, as a slip of the unit gives."""

import pytest

from reach.errors import InputError
from tests.game.kit import check, door, tmx
from tests.kit import SNAPPY, area, findings, gap, reaches_goal

pytestmark = pytest.mark.filterwarnings("error")

HILL = """
    .........G.
    ......./###
    .@..../####
    ###########
"""


def ferries(count, length, **timing):
    deck = area("mover", 300, 600, 48, 6, path=((0, 0), (length, 0)), **timing)
    return gap(400, extra=[deck] * count)


@pytest.mark.parametrize(
    ("drawn", "tables", "cause"),
    [
        (ferries(70, 350, period=120), {}, "504,000 ticks in all, and the limit is 500,000"),
        (ferries(5, 350, period=120), {"tick_rate": 1000}, "600,000 ticks"),
        (ferries(1, 1e7, once=True), {}, "20,000,000 ticks"),
        (ferries(1, 1e6), {}, "83,334 bodies long in all, and the limit is 50,000"),
        (ferries(1, 350), {"body": {"width": 1e-6, "height": 24}}, "under 0.5 px"),
        (ferries(1, 350), {"body": {"width": 12, "height": 0.4}}, "under 0.5 px"),
    ],
)
def test_movers_with_too_many_stations_are_refused(drawn, tables, cause):
    with pytest.raises(InputError, match=cause):
        findings(drawn, **tables)


def test_in_a_game_the_refusal_names_the_room(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rooms = {"a": tmx("@.D ###", D=door("b")), "b": tmx("@.G ###")}
    mover = "{ role = 'mover', box = [0, 0, 16, 4], path = [[0, 0], [1e6, 0]] }"
    report = check(rooms, f"[[override]]\nlevels = ['b.tmx']\nplace = [{mover}]\n")
    assert [level.status for level in report.levels] == ["inconclusive", "error"]
    assert "83,334 bodies long" in report.levels[1].error


def test_a_flight_of_too_many_states_is_refused_and_an_ordinary_one_is_not(monkeypatch):
    monkeypatch.setattr("reach.search.steps.table.MOST_SITUATIONS", 3000)
    assert findings(gap(400), wall_jump={"speed": 401, "push": 1}) == ["goal-unreachable"]
    with pytest.raises(InputError, match="over 3,000 states"):
        findings(gap(400), wall_jump={"speed": 1e6, "push": 1})


def test_a_tiny_body_is_refused_only_where_it_would_ride():
    assert reaches_goal(gap(60), body={"width": 0.1, "height": 0.1})


def test_a_tiny_body_gets_a_verdict_in_an_engine():
    tables = {"body": {"width": 1e-6, "height": 24}, "engine": "python-arcade"}
    assert findings(gap(400), **tables) == ["goal-unreachable"]


def test_a_player_who_cannot_steer_in_the_air_walks_up_a_hill():
    assert reaches_goal(HILL, run={"speed": 180, "air_speed": 1e-6})
    assert not reaches_goal(HILL.replace("/", "#"), run={"speed": 180, "air_speed": 1e-6})


@pytest.mark.parametrize("integrator", ["exact", "semi-implicit", "godot"])
@pytest.mark.parametrize("key", ["height", "time_to_apex", "time_to_fall"])
def test_an_arc_out_of_all_scale_gets_a_verdict(key, integrator):
    tables = {"jump": SNAPPY | {key: 1e-6}, "search": {"budget": 2_000_000}}
    assert findings(gap(2000), integrator=integrator, **tables) == ["goal-unreachable"]
