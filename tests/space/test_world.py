"""The geometry that a body meets, with no player in it."""

import numpy as np
import pytest
import shapely

from reach.level.model import Thing
from reach.space.faces import RESTING, RESTLESS
from reach.space.world import DEADLY, world_for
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
