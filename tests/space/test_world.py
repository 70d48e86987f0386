"""The geometry that a body meets, with no player in it."""

import numpy as np
import pytest
import shapely

from reach.level.model import Thing
from reach.space.build import world_for
from reach.space.faces import NONE, PASSING, RESTING, RESTLESS
from reach.space.movers import track
from reach.space.zones import DEADLY
from tests.generate import cluttered
from tests.kit import area, box, built, level, settings


def world(drawn, **tables):
    return world_for(level(drawn) if isinstance(drawn, str) else drawn, settings(**tables))


def test_a_ledge_overhangs_by_half_a_body_and_stops_short_of_a_wall():
    assert world("....#\n@...#\n.####").ledges.points[0] == [(10, 32), (58, 32)]


def test_a_slope_and_its_flats_are_one_ledge():
    assert world("....\n....\n@/##\n####").ledges.points == [
        [(6, 48), (10, 48), (26, 32), (58, 32)]
    ]


def test_a_hazard_parts_a_ledge():
    lines = world(".....\n@.^..\n#####").ledges.points
    assert [(line[0][0], line[-1][0]) for line in lines] == [(6, 26), (54, 74)]


@pytest.mark.parametrize(("room", "ledges"), [(24, 2), (23.9, 3)])
def test_a_body_fits_a_gap_of_exactly_its_height(room, ledges):
    things = box("solid", 0, 100, 200, 9), box("solid", 80, 50, 40, 50 - room)
    assert len(world(built(200, 109, (20, 100), *things)).ledges) == ledges


def test_a_zone_holds_what_overlaps_it_and_not_what_touches_it():
    stops = world(built(200, 200, (0, 0), box("hazard", 100, 100, 10, 10))).stops
    assert [stops.at(x, 110) for x in (94, 94.01, 115.99, 116)] == [[], [DEADLY], [DEADLY], []]
    assert [bool(stops.at(105, y)) for y in (100, 100.01, 133.99, 134)] == [0, 1, 1, 0]


def test_a_conveyor_is_a_ledge_apart():
    found = world(".....\n@....\n##>##")
    assert found.first_faces.kind.tolist() == [RESTING, RESTLESS, RESTING]
    assert found.ledges.points[1] == [(26, 32), (54, 32)]


def test_only_a_crouch_has_the_floor_of_a_low_tunnel():
    found = world("..#..\n@....\n#####", crouch={"height": 14, "speed": 60})
    assert [found.floor_at(40, 32, form=form) >= 0 for form in (0, 1)] == [False, True]


def test_a_timed_mover_is_where_its_phase_says():
    mover = area("mover", 0, 0, 9, 9, ((0, 0), (120, 0)), period=2, phase=0.25)
    found = world(built(200, 200, (0, 0), mover))
    at = [found.stations[next(found.timetable.present(t, ()))].offset[0] for t in (0, 30, 90, 120)]
    assert at == [60, 120, 0, 60]


def test_a_ground_of_many_corners_keeps_its_outline():
    xs = np.arange(0, 2001, 10)
    ground = shapely.Polygon(
        [*zip(xs, 300 + 3 * (xs % 20 == 0), strict=True), (2000, 400), (0, 400)]
    )
    found = world(built(2000, 400, (50, 0), Thing("solid", (ground,))))
    [line] = found.ledges.points
    assert (line[0][0], line[-1][0]) == (6, 1994)
    assert max(y for _, y in line) == pytest.approx(301.2)


def test_a_new_arc_reuses_the_geometry():
    drawn = level("@.\n##")
    assert world(drawn) is world(drawn, jump={"height": 9, "time_to_apex": 0.1})


@pytest.mark.parametrize(("gap", "ledges"), [(11.9, 1), (12, 2)])
def test_a_gap_that_the_body_fits_parts_a_ledge(gap, ledges):
    things = box("solid", 0, 100, 50, 9), box("solid", 50 + gap, 100, 50, 9)
    assert len(world(built(200, 200, (20, 100), *things)).ledges) == ledges


def test_a_shaft_of_the_bodys_width_has_a_floor_of_one_point():
    walls = box("solid", 0, 50, 50, 50), box("solid", 62, 50, 50, 50)
    found = world(built(112, 109, (20, 50), box("solid", 0, 100, 112, 9), *walls))
    assert [(56, 100), (56, 100)] in found.ledges.points


def test_a_steep_valley_has_a_floor_of_one_point():
    sides = [(0, 0), (50, 100), (0, 100)], [(100, 0), (100, 100), (50, 100)]
    things = (Thing("solid", (shapely.Polygon(each),)) for each in sides)
    lines = world(built(100, 100, (50, 0), *things)).ledges.points
    assert lines == [[pytest.approx((50, 88))] * 2]


def test_a_walk_takes_one_way_stairs_that_rise_from_a_floor():
    lines = world(".....\n.....\n@.s..\n#####").ledges.points
    assert [(6, 48), (26, 48), (42, 32), (54, 32)] in lines
    assert [(26, 48), (74, 48)] in lines


def test_a_ladder_has_a_floor_only_at_its_top():
    lines = world("...\n...\n.H.\n.H.\n@H.\n###").ledges.points
    assert lines == [[(6, 80), (42, 80)], [(10, 32), (38, 32)]]


def test_a_spring_is_no_ledge():
    assert world(".....\n@....\n##S##").ledges.points == [[(6, 32), (26, 32)], [(54, 32), (74, 32)]]


def test_a_crouching_body_only_passes_over_open_ground():
    found = world("...#...\n@......\n#######", crouch={"height": 14, "speed": 60})
    low = found.first_faces[(found.first_faces.form == 1) & (found.first_faces.y0 == 32)]
    assert list(zip(low.x0.tolist(), low.kind.tolist(), strict=True)) == [
        (6, PASSING),
        (42, RESTING),
        (70, PASSING),
    ]


@pytest.mark.parametrize(
    ("side", "inside", "outside"),
    [
        ("left", (-5.9, 50), (-6.1, 50)),
        ("right", (105.9, 50), (106.1, 50)),
        ("top", (50, 0.1), (50, -0.1)),
        ("bottom", (50, 123.9), (50, 124.1)),
    ],
)
def test_an_edge_kills_once_all_of_the_body_is_past_it(side, inside, outside):
    stops = world(built(100, 100, (50, 50)), edges={side: "kill"}).stops
    assert [stops.at(*inside), stops.at(*outside)] == [[], [DEADLY]]


def test_a_zone_follows_a_slanting_side():
    spike = Thing("hazard", (shapely.Polygon([(100, 100), (110, 80), (120, 100)]),))
    stops = world(built(200, 200, (0, 0), spike)).stops
    assert [bool(stops.at(x, 90)) for x in (98.9, 99.1, 120.9, 121.1)] == [0, 1, 1, 0]
    _, _, lo, hi = stops.crossed(*np.array([[0.0], [200], [90]]), np.zeros(1, int))
    assert (lo.min(), hi.max()) == pytest.approx((99, 121))


def test_a_point_on_the_floor_and_a_solid_thing_are_met_on_touch():
    things = Thing("pickup", (shapely.Point(50, 100),)), box("unmodelled", 80, 90, 9, 9, solid=True)
    marks = world(built(200, 200, (0, 0), *things)).marks
    assert [marks.at(x, 100) for x in (50, 73.9, 74)] == [[1], [], [2]]


@pytest.mark.parametrize(("y", "lifted"), [(90, 90), (110, 100), (124, 100), (124.1, None)])
def test_a_point_in_the_ground_is_lifted_by_up_to_the_bodys_height(y, lifted):
    found = world(built(200, 200, (0, 0), box("solid", 0, 100, 200, 100)))
    assert found.lifted(50, y) == (lifted and (50, lifted))


def test_a_smooth_path_keeps_its_ends_or_is_round_if_it_is_closed():
    corners = (0, 0), (60, 0), (60, 60), (0, 60)
    bent = track(area("mover", 0, 0, 9, 9, corners, smooth=True))
    assert [*bent[0], *bent[-1], bent[:, 0].max()] == pytest.approx([0, 0, 0, 60, 57.5])
    ring = track(area("mover", 0, 0, 9, 9, (*corners, (0, 0)), smooth=True))
    assert ring[0] == pytest.approx(ring[-1])
    assert np.hypot(*(ring - 30).T) == pytest.approx(28, abs=0.6)


def test_a_closed_path_is_gone_round_once_in_a_period():
    square = (0, 0), (60, 0), (60, 60), (0, 60), (0, 0)
    found = world(built(200, 200, (0, 0), area("mover", 0, 0, 9, 9, square, period=4)))
    assert [each.offset for each in found.stations[::60]] == list(square[:-1])


@pytest.mark.parametrize("seed", range(3))
def test_there_is_a_floor_wherever_a_free_body_would_come_down(seed):
    """Against shapely, at random points of each column."""
    drawn, rng = level(cluttered(seed, 30, 12)), np.random.default_rng(seed)
    found = world(drawn, body={"width": 12, "height": 24, "max_slope": 80})
    placed = (
        shapely.affinity.translate(shape, *at)
        for thing in drawn.things
        if thing.role == "solid"
        for shape in thing.shapes
        for at in thing.offsets
    )
    solid, checked = shapely.union_all([*placed]), 0
    for x, y in rng.uniform((6, 24), (474, 150), (200, 2)):
        below = solid.intersection(shapely.box(x - 6, y - 24, x + 6, 192))
        if not below.is_empty and (top := below.bounds[1]) > y:
            assert found.floor_at(x, top) != NONE
            checked += 1
    assert checked > 50


def test_a_level_line_crosses_the_zones_that_hold_its_points():
    """The search asks about lines, and the simulator about points."""
    rng = np.random.default_rng(1)
    spikes = (
        shapely.MultiPoint(at + rng.uniform(0, 30, (3, 2))) for at in rng.uniform(0, 170, (9, 2))
    )
    things = (Thing("hazard", (each.convex_hull,)) for each in spikes)
    stops = world(built(200, 200, (0, 0), *things)).stops
    x, y = rng.uniform(0, 200, (2, 2000))
    rows, *_ = stops.crossed(x, x, y, np.zeros(len(x), int))
    assert {*rows.tolist()} == {row for row in range(len(x)) if stops.at(x[row], y[row])} != set()
