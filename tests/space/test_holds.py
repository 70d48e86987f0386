import pytest

from reach.space.build import world_for
from reach.space.holds import find_holds
from tests.kit import level, settings


def heights_of_holds(column, width=12):
    """A ladder's column, between two others."""
    drawn = level("\n".join(["@..", *column.split(), "###"]))
    world = world_for(drawn, settings(body={"width": width, "height": 14}, climb={"speed": 90}))
    return sorted((round(hold.bounds[1]), round(hold.bounds[3])) for hold in find_holds(world))


@pytest.mark.parametrize("barrier", ["#", "X"])
def test_a_tile_in_a_ladders_own_column_parts_it(barrier):
    assert heights_of_holds(f".H. .H. .{barrier}. .H.") == [(16, 48), (78, 80)]


def test_a_shaft_that_the_body_just_fits_does_not():
    assert heights_of_holds(".H. #H# #H# .H.", width=16) == [(16, 80)]
