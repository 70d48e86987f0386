"""Whatever a verdict rests on is searched for as finely as a goal is."""

from pathlib import Path

import pytest
import shapely

from reach.game.rooms.doors import alone
from reach.game.rooms.model import Room
from reach.game.verdict import judge
from reach.game.work.tasks import in_turn
from reach.level.build import Plan
from reach.level.model import Thing
from reach.level.players import Players
from tests.kit import area, box, built, findings, settings, verdict


def behind_a_wall(floor, *things, **options):
    """Only a jump from one spot of the hill gets onto the wall. `floor` is the y behind it."""
    hill = Thing("solid", (shapely.Polygon([(100, 600), (200, 580), (300, 600)]),))
    floors = box("solid", 0, 600, 290, 100), box("solid", 290, floor, 410, 20)
    wall, goal = area("solid", 290, 485.5, 10, 200, **options), box("goal", 10, 590, 4, 10)
    return built(700, 700, (50, 600), hill, *floors, wall, goal, *things)


def test_a_trap_is_searched_for_as_finely_as_a_pickup_in_it():
    assert "pickup-unreachable" not in findings(behind_a_wall(680, box("pickup", 500, 670, 4, 10)))
    assert findings(behind_a_wall(680)) == ["softlock"]


def test_so_is_a_trap_in_a_game():
    drawn = behind_a_wall(680)
    room = Room("a.tmx", Path("a.tmx"), Plan(drawn, ()), Players(lambda _: settings()))
    result = judge(alone(room, drawn.things[0]), in_turn).results[room]
    assert [finding.rule for finding in result.findings] == ["softlock"]


@pytest.mark.parametrize(("within", "rules"), [("pickup", ["softlock"]), ("goal", [])])
def test_a_link_into_a_sealed_cell_is_searched_for_as_finely_as_what_lies_there(within, rules):
    sides = (600, 100, 40, 5), (600, 150, 40, 5), (600, 100, 5, 55), (635, 100, 5, 55)
    cell = *(box("solid", *side) for side in sides), box(within, 630, 140, 4, 4)
    drawn = behind_a_wall(520, box("link", 500, 510, 10, 10, to=(615, 150)), *cell)
    assert findings(drawn, rules={"tight-jump": "off"}) == rules


@pytest.mark.parametrize("options", [{}, {"conveyor": -60}])
def test_a_ledge_that_allows_no_rest_is_searched_for_as_finely_as_any(options):
    drawn = behind_a_wall(680, box("hazard", 300, 670, 400, 10), **options)
    assert findings(drawn, rules={"ledge-unreachable": "error"}) == []


def test_a_way_out_of_a_pit_may_lead_over_a_ledge_that_nothing_else_reaches():
    def terrace(x, y):
        hill = shapely.Polygon([(x + 100, y), (x + 200, y - 20), (x + 300, y)])
        return Thing("solid", (hill,)), box("solid", x, y, 300, 700 - y)

    # As in `behind_a_wall`, each terrace is reached from only one spot of the one before.
    terraces = *terrace(0, 600), *terrace(290, 485.5), box("solid", 580, 371, 120, 329)
    lobby = box("solid", 0, 60, 700, 10), box("goal", 0, 50, 4, 10)
    links = box("link", 90, 50, 4, 10, to=(50, 600)), box("link", 690, 361, 4, 10, to=(50, 60))
    drawn = built(700, 700, (50, 60), *terraces, *lobby, *links)
    assert findings(drawn, rules={"ledge-unreachable": "error"}) == []
    assert findings(drawn) == []


def test_the_top_of_a_wall_far_overhead_is_no_pit_worth_a_whole_search():
    """The first look ends before so long a fall does, and a block to break might lead anywhere."""
    things = (
        box("solid", 0, 500, 90, 16),
        area("mover", 122, 500, 16, 8, ((0, 0), (0, -80)), period=3),
        box("solid", 170, 420, 130, 16),
        area("breakable", 194, 388, 16, 32),
        box("solid", 194, 0, 16, 388),
        box("goal", 280, 400, 9, 20),
    )
    player = {"jump": {"height": 44, "time_to_apex": 0.33, "release_cut": 0.5}, "tick_rate": 30}
    player |= {"run": {"speed": 130, "acceleration": 900}, "search": {"budget": 1_500_000}}
    result = verdict(built(300, 700, (20, 500), *things), **player).result
    assert (result.error, result.status) == (None, "pass")
