"""Each move and terrain counts in a miss. The limits are those of `test_shipped_moves.py`."""

import pytest

from tests.analysis.test_misses import only
from tests.kit import analysis, area, box, built, gap, level
from tests.search.test_shipped_moves import CROUCH, DASH, EVEN, JUMP, ferries

MOON = area("region", 0, 0, 900, 900, set={"jump": {"gravity": 540}})
WIND = area("region", 250, 0, 900, 900, push=[60, 0])
LIFT = area("mover", 260, 600, 40, 8, ((0, 0), (0, -300)), period=3)
POND = box("water", 0, 500, 100, 100), box("solid", 0, 600, 100, 9)
BANK = box("solid", 100, 442, 100, 200), box("goal", 190, 432, 9, 9)
SLICK = "....\n...G\n..%%\n..%%\n..%%\n@.%%\n####"
# In each, the player falls 10 px short.
CASES = {
    "hold": (gap(0, 142), {"jump": EVEN | {"hold_time": 0.2}}, "high"),
    "run bonus": (gap(0, 103.75), {"jump": EVEN | {"run_bonus": 0.5}}, "high"),
    "upward dash": (gap(0, 166), {"dash": DASH | {"directions": 4}}, "high"),
    "grab": (gap(0, 94), {"ledge_grab": {}}, "high"),
    "slick wall": (SLICK, {"ledge_grab": {}, "jump": {"height": 54, "time_to_apex": 0.3}}, "high"),
    "swim": (built(200, 700, (20, 600), *POND, *BANK), {"swim": {"speed": 60}}, "high"),
    "low gravity": (gap(0, 130, extra=[MOON]), {}, "high"),
    "wind": (gap(41 * 4 + 22, extra=[WIND]), {}, "far"),
    "timed lift": (gap(0, 370, extra=[LIFT]), {}, "high"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_shortfall_is_measured_with_all_moves(case):
    drawn, tables, way = CASES[case]
    assert only(drawn, **{"jump": EVEN} | tables).miss.text.startswith(f"10 px too {way} from")


def test_a_glide_that_ends_under_a_ledge_is_short_by_what_it_sinks():
    def shortfall(tiles):
        return only(gap(16 * tiles), jump=JUMP, glide={"fall_speed": 40}).miss.shortfall

    assert shortfall(26) - shortfall(23) == pytest.approx(48 / 180 * 40, abs=1)


def test_movers_that_are_out_of_step_are_named():
    miss = only(ferries(period=4), jump=EVEN).miss
    assert miss.kind == "blocked"
    assert miss.text.startswith("the mover at tile ")
    assert "is never there in time" in miss.text


def test_what_no_crouch_and_no_break_gets_into_is_sealed():
    cell = "....###\n@...#G#\n....#.#\n#B#####"
    assert only(cell, jump=JUMP, crouch=CROUCH).miss.kind == "sealed"


def test_a_miss_is_explained_where_a_ladder_hangs_beside_a_lift():
    drawn = gap(0, 370, extra=[LIFT, box("ladder", 200, 400, 16, 100)])
    miss = only(drawn, jump=EVEN, climb={"speed": 90}).miss
    assert miss.text == "10 px too high from the mover at tile 18, 18"


def test_a_walk_into_a_storm_is_named_where_it_stops():
    storm = area("region", 160, 0, 128, 609, push=[-300, 0])
    things = box("solid", 0, 600, 400, 9), box("goal", 390, 590, 9, 10)
    miss = only(built(400, 609, (9, 600), *things, storm), jump=EVEN).miss
    assert miss.take_off[0] == pytest.approx(160, abs=4)


def test_a_faint_wind_over_the_whole_level_changes_no_miss():
    drawing = """
        ..........................
        ..........................
        .---....#.#####.......##..
        ........#.............##.#
        ........#.................
        .##.......................
        .##....--................G
        ...............#......####
        .........................#
        ..........................
        ..........####............
        .@......#######...........
        ####....#######.......^...
        ####....#######...######..
    """
    jump = {"height": 44, "time_to_apex": 0.3, "release_speed": 80, "max_fall_speed": 220}
    player = {"body": {"width": 16, "height": 16}, "run": {"speed": 90}, "jump": jump}
    windy = level(drawing, area("region", 0, 0, 416, 224, push=[0.01, 0]))
    for drawn in (drawing, windy):
        [finding] = analysis(drawn, **player).result.findings
        assert finding.miss.text == "4 px too high from the ledge at tile 13, 9"
