from dataclasses import replace

import pytest
import shapely
from msgspec import structs

from reach.level.model import Thing
from tests.kit import analysis, box, built, gap, level

TALL = {"width": 12, "height": 52}
WIDE = {"width": 22, "height": 12}
LOW_JUMP = {"height": 39, "time_to_apex": 0.35, "time_to_fall": 0.28}


def only(drawn, **tables):
    (finding,) = analysis(drawn, **tables).result.findings
    return finding


def text_of(drawn, **tables):
    return only(drawn, **tables).miss.text.partition(" from ")[0].rstrip(",")


@pytest.mark.parametrize(
    ("drawn", "text", "shortfall"),
    [
        (gap(0, rise=103), "7 px too high from the ledge at tile 18, 37", 7.02),
        (gap(149), "20 px too far from the ledge at tile 18, 37", 20),
        (
            gap(149, extra=[box("hazard", 300, 600, 149, 9)]),
            "20 px too far from the ledge at tile 18, 37",
            20,
        ),
    ],
)
def test_a_near_miss_says_which_jump_fails_and_by_how_much(drawn, text, shortfall):
    miss = only(drawn).miss
    assert (miss.text, miss.shortfall) == (text, pytest.approx(shortfall, abs=0.01))


def test_a_thin_wall_does_not_hide_that_its_top_is_the_trouble():
    assert only("......\n" * 2 + "..#...\n" * 6 + "@.#G..\n######").miss.text.startswith(
        "16 px too high"
    )


def test_a_floor_right_over_the_target_does_not_hide_the_jump_that_fails():
    cave = [
        box("solid", 0, 400, 900, 9),
        box("solid", 0, 460, 300, 400),
        box("solid", 0, 570, 1200, 9),
    ]
    miss = only(built(1200, 579, (50, 400), *cave, box("goal", 0, 450, 9, 10))).miss
    assert miss.text.startswith("14 px too high")


def test_of_several_failing_jumps_in_a_row_the_first_is_named():
    steps = [box("solid", 200 * step, 800 - 100 * step, 200, 900) for step in range(5)]
    miss = only(built(1000, 900, (50, 800), *steps, box("goal", 990, 390, 9, 10))).miss
    assert (miss.text, miss.is_last) == ("4 px too high from the ledge at tile 12, 49", False)


def test_a_target_with_no_free_space_to_it_is_sealed_off():
    assert only("...###\n...#.#\n@..#G#\n######").miss.kind == "sealed"


def test_all_that_lies_behind_one_jump_has_one_cause():
    coins = [box("pickup", 470 + 8 * index, 580, 4, 4) for index in range(20)]
    result = analysis(gap(149, extra=coins)).result
    assert len(result.findings) == 21
    assert len({finding.miss.text for finding in result.findings}) == 1


def test_stacked_platforms_miss_by_one_step_and_not_by_the_whole_climb():
    tower = "....G.....\n" + ("...----...\n" + "..........\n" * 5) * 3
    miss = only(tower[:-11] + ".@........\n##########", jump=LOW_JUMP).miss
    assert (miss.kind, miss.shortfall, miss.is_last) == ("short", pytest.approx(57, abs=0.1), False)


def test_a_nearer_miss_that_leads_nowhere_is_passed_over():
    decoy = box("solid", 0, 503, 60, 9)
    assert text_of(gap(149, extra=[decoy])) == "20 px too far"


def test_the_cheapest_way_may_lead_away_from_the_target():
    hall = [box("solid", 0, 600, 900, 9), box("solid", 0, 500, 60, 100)]
    gallery = [box("one-way", 60, 420, 840, 4), box("goal", 880, 410, 9, 10)]
    miss = only(built(900, 609, (880, 600), *hall, *gallery)).miss
    assert (miss.text, miss.is_last) == ("4 px too high from the ledge at tile 4, 37", True)


def test_a_step_up_counts_at_a_wall_and_not_at_a_one_way_platform():
    body = {"width": 12, "height": 24, "step_height": 5}
    assert text_of(gap(0, rise=103), body=body) == "2 px too high"
    shelf = box("solid", 0, 600, 99, 9), box("one-way", 50, 497, 40, 4), box("goal", 60, 400, 9, 9)
    assert text_of(built(99, 609, (9, 600), *shelf), body=body) == "7 px too high"


def test_a_gap_far_beyond_any_jump_is_still_measured():
    assert text_of(gap(3129)) == "3000 px too far"


def test_a_ladder_that_hangs_too_high_is_missed_by_its_foot():
    things = (
        box("solid", 0, 600, 200, 9),
        box("ladder", 90, 100, 16, 370),
        box("goal", 90, 90, 9, 9),
    )
    miss = only(built(200, 609, (9, 600), *things), climb={"speed": 90}).miss
    assert (round(miss.shortfall), miss.is_last) == (10, True)


def test_a_flight_from_a_spring_is_measured_like_any_other():
    things = box("solid", 0, 600, 300, 9), box("spring", 90, 590, 16, 10, speed=900)
    shelf = box("one-way", 120, 275, 60, 4), box("goal", 170, 150, 9, 9)
    miss = only(built(300, 609, (9, 600), *things, *shelf)).miss
    # The spring throws the player 900² / (2 x 1329.6) = 304.6 px.
    assert miss.shortfall == pytest.approx(315 - 304.6, abs=0.2)


def test_a_link_that_is_out_of_reach_explains_a_sealed_room():
    door = box("link", 64, -64, 8, 16, to=(72, 160))
    assert (
        text_of(level("......\n" * 7 + "...###\n...#.#\n@..#G#\n######", door)) == "40 px too high"
    )


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("######\n..X...\n@.X..G\n######", "behind a hazard"),
        ("......\n@.....\n------\n......\n......\n...G..\n######", "behind a one-way platform"),
        ("#######\n..G....\n@.G...o\n#######", "behind a goal"),
        ("######\n..v...\n@.v..G\n######", "behind a breakable block"),
    ],
)
def test_what_stands_in_the_way_is_named(drawn, text):
    miss = only(drawn).miss
    assert (miss.kind, text in miss.text) == ("blocked", True)


@pytest.mark.parametrize(
    "things",
    [
        [box("hazard", 100, 494, 16, 106)],
        [box("solid", 100, 502, 16, 98), box("hazard", 100, 494, 16, 8)],
        [box("solid", 100, 510, 200, 90), box("hazard", 100, 494, 16, 16)],
    ],
    ids=["a column", "on a wall", "on the lip of a cliff"],
)
def test_spikes_that_no_jump_gets_over_are_too_high(things):
    room = box("solid", 0, 600, 300, 9), box("goal", 290, 400, 9, 200)
    assert text_of(built(300, 609, (9, 600), *room, *things)) == "at least 10 px too high"


def test_spikes_under_a_low_roof_are_too_long_and_the_way_is_not_over_the_roof():
    things = (
        box("solid", 0, 600, 900, 9),
        box("solid", 60, 500, 300, 50),
        box("goal", 890, 590, 9, 9),
    )
    miss = only(
        built(900, 609, (9, 600), *things, box("hazard", 100, 592, 90, 8)), jump=LOW_JUMP
    ).miss
    assert miss.text.endswith("too far from the ledge at tile 5, 37")


def test_a_way_through_blocks_that_is_too_high_is_missed_by_its_height():
    drawn = "######\n..B...\n..B..G\n" + "..####\n" * 6 + "@.####\n######"
    assert text_of(drawn) == "16 px too high"


def test_a_low_tunnel_is_named_at_the_end_of_a_conveyor():
    drawn = "....###...\n" * 3 + "..........\n@........G\n##>>>#####"
    assert only(drawn, body=TALL, edges={"top": "wall"}).miss.text.startswith("needs a crouch")


def test_a_low_tunnel_is_named_though_the_wall_over_it_is_too_high_as_well():
    drawn = "..........\n" * 5 + "....###...\n" * 7 + "..........\n@........G\n##########"
    miss = only(drawn, body=TALL).miss
    assert (miss.kind, miss.shortfall, miss.is_last) == ("too-tight", 20, True)
    assert miss.text == "needs a crouch: the tunnel is 20 px too low, from the ledge at tile 3, 13"


def test_a_wall_that_is_nearly_cleared_is_named_though_a_tunnel_runs_under_it():
    things = (
        box("solid", 0, 600, 300, 9),
        box("solid", 100, 502, 50, 66),
        box("goal", 290, 590, 9, 9),
    )
    assert text_of(built(300, 609, (9, 600), *things), body=TALL) == "2 px too high"


def test_a_tunnel_that_no_crouch_would_fit_asks_for_none():
    drawn = "#######\n" + "..###..\n" * 3 + "@.....G\n#######"
    assert text_of(drawn, body=TALL) == "the tunnel is 36 px too low"


def test_a_tunnel_is_as_low_as_its_tightest_point():
    drawn = "#########\n..#####..\n..#####..\n.........\n@..._...G\n#########"
    assert only(drawn, body=TALL).miss.shortfall == 26


def test_a_slot_up_a_wall_is_too_low_and_no_crouch_gets_into_it():
    drawn = "######\n..#...\n..#...\n......\n..#...\n@.#..G\n######"
    assert text_of(drawn) == "the tunnel is 8 px too low"


def test_a_slot_of_the_bodys_own_height_is_passed_between_two_ticks():
    drawn = "....####\n....####\n.......G\n.@..####\n########"
    miss = only(drawn, body={"width": 16, "height": 16}, edges={"top": "wall"}).miss
    assert miss.kind == "too-tight"
    assert miss.text.startswith("the slot has to be higher than the body")


@pytest.mark.parametrize(
    ("drawn", "what"),
    [
        ("....#...\n....#...\n.@.....G\n########", "tunnel higher"),
        ("........\n.@......\n####.###\n........\n.......G\n########", "gap wider"),
    ],
)
def test_an_engine_that_closes_a_gap_of_the_bodys_own_size_is_named(drawn, what):
    tables = {"engine": "godot-4", "body": {"width": 16, "height": 16}, "edges": {"top": "wall"}}
    assert text_of(drawn, **tables) == f"Godot 4 needs a {what} than the body"


def test_a_jump_that_fails_before_a_tunnel_comes_first():
    roof = box("solid", 500, 0, 40, 580)
    miss = only(gap(149, extra=[roof])).miss
    assert (miss.kind, round(miss.shortfall), miss.is_last) == ("short", 20, False)


def test_a_pickup_in_a_crawlspace_is_missed_by_the_roof_on_the_way_to_it():
    drawn = "#########\n..#######\n..#######\n.......##\n@....o..#\n#########"
    assert only(drawn, body=TALL).miss.shortfall == 20


@pytest.mark.parametrize(
    "drawn", [".@...\n##.##\n.....\n....G\n#####", "....G\n##.##\n.....\n.@...\n#####"]
)
def test_a_hole_is_too_narrow_from_above_and_from_below(drawn):
    assert text_of(drawn, body=WIDE) == "the gap is 6 px too narrow"


def test_a_goal_that_fills_a_niche_is_behind_its_low_roof():
    assert text_of("....#\n....#\n@...G\n#####").endswith("the tunnel is 8 px too low")


@pytest.mark.parametrize("roof", ["......\n......", "######"])
@pytest.mark.parametrize("before", ["", ".."])
def test_a_goal_that_covers_its_pillar_is_missed_by_the_pillars_height(roof, before):
    rows = [f"{before}{each}".ljust(6, ".") for each in "G#####"]
    drawn = level("\n".join([roof, *rows, "....@.", "######"]))
    assert text_of(drawn, body={"width": 12, "height": 14}, jump=LOW_JUMP) == "57 px too high"


def test_a_seam_between_two_shapes_is_no_passage():
    things = box("solid", 0, 99, 300, 9), box("solid", 100, 0, 50, 98), box("goal", 290, 90, 9, 9)
    assert only(built(300, 108, (9, 99), *things), edges={"top": "wall"}).miss.kind == "sealed"


@pytest.mark.parametrize(
    ("shape", "kind"),
    [
        (shapely.box(32, 32, 48, 48), "buried"),
        (shapely.box(20, 40, 60, 50), "buried"),
        (shapely.Point(40, 40), "buried"),
        (shapely.box(200, 0, 216, 16), "outside"),
    ],
)
def test_a_target_inside_a_solid_or_beyond_the_map_says_so(shape, kind):
    miss = only(level(".....\n@....\n#####\n#####", Thing("goal", (shape,)))).miss
    assert (miss.kind, miss.take_off) == ("buried", None)
    assert miss.text.startswith(kind)


@pytest.mark.parametrize(
    ("shape", "shortfall"),
    [
        pytest.param(shapely.Point(330, 400), 104, id="a point on a floor"),
        pytest.param(shapely.LineString([(320, 400), (340, 400)]), 104, id="a line on it"),
        pytest.param(shapely.Point(300, 420), 60, id="a point on a wall"),
    ],
)
def test_a_target_that_is_snapped_to_a_surface_is_not_buried(shape, shortfall):
    things = box("solid", 0, 600, 500, 16), box("solid", 300, 400, 60, 40), Thing("goal", (shape,))
    miss = only(built(500, 700, (20, 600), *things)).miss
    assert (miss.kind, miss.shortfall) == ("short", pytest.approx(shortfall, abs=0.1))


def test_a_field_of_coins_hides_nothing_that_lies_beyond_it():
    coins = [box("pickup", x, y, 4, 4) for x in range(4, 200, 24) for y in range(400, 1500, 100)]
    things = box("solid", 0, 2000, 200, 9), box("one-way", 80, 100, 40, 4), *coins
    result = analysis(built(200, 2009, (9, 2000), *things, box("goal", 90, 90, 9, 9))).result
    assert {finding.miss.kind for finding in result.findings} == {"short"}


def test_many_small_misses_are_a_likelier_way_than_one_vast_one():
    stairs = [box("one-way", 0, 1000 - 150 * step, 60, 4) for step in range(1, 7)]
    shortcut = box("solid", 700, 150, 60, 850), box("ladder", 684, 100, 16, 500)
    things = box("solid", 0, 1000, 760, 9), box("one-way", 60, 100, 700, 4), *stairs, *shortcut
    drawn = built(760, 1009, (9, 1000), *things, box("goal", 400, 90, 9, 9))
    assert text_of(drawn, climb={"speed": 200}) == "54 px too high"


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("..###..\n@.....G\n", "the tunnel is 4 px too low, even for a crouch"),
        ("....#..\n@.....G\n", "the tunnel is 4 px too low, even for a crouch"),
        (".......\n..#....\n..#....\n@.#...G\n", "the tunnel is 36 px too low"),
    ],
)
def test_a_tunnel_is_measured_from_the_crouch_only_if_it_is_entered_on_foot(drawn, text):
    drawn = "#######\n" + "..###..\n" * 4 + drawn + "#######"
    assert text_of(drawn, body=TALL, crouch={"height": 20, "speed": 60}) == text


def test_a_tunnel_that_a_crouch_passes_is_not_blamed():
    tables = {"crouch": {"height": 14, "speed": 60}}
    assert text_of(gap(149, extra=[box("solid", 240, 0, 20, 584)]), **tables).endswith("too far")


def test_a_ledge_that_can_be_grabbed_is_missed_by_the_hands():
    assert text_of(gap(0, rise=96 + 24 + 4 + 12), ledge_grab={"reach": 4}) == "12 px too high"


def test_a_timed_mover_is_missed_where_it_comes_nearest():
    lift = box("mover", 900, 600, 60, 8, path=((0, 0), (-451, 0)))
    lift = replace(lift, options=structs.replace(lift.options, period=4.0))
    assert text_of(gap(700, extra=[lift])) == "20 px too far"
