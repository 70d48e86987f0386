"""No rule prefers a side, so a level and its mirror image have the same verdict."""

from dataclasses import replace

import pytest
from shapely import affinity

from tests.kit import verdict
from tests.search.test_any_player import any_game


def mirrored(level):
    width = level.bounds[2]
    things = (
        replace(
            thing,
            shapes=tuple(
                affinity.scale(shape, -1, origin=(width / 2, 0)) for shape in thing.shapes
            ),
            offsets=thing.offsets * (-1, 1),
        )
        for thing in level.things
    )
    return replace(level, things=tuple(things))


def places(result, x_of):
    """Each ledge by its ends, with its fate; and whether each target is reached."""
    ledges = {
        frozenset((round(x_of(x), 2), y) for x, y in (ledge.points[0], ledge.points[-1])): (
            ledge.reachable,
            ledge.trap,
        )
        for ledge in result.ledges
    }
    return ledges, [target.reachable for target in result.targets]


@pytest.mark.parametrize("seed", [0, 2, 4, 5, 6, 7])
def test_a_mirror_image_has_the_same_ledges_traps_and_targets(seed):
    drawn, tables = any_game(seed)
    image = places(verdict(mirrored(drawn), **tables).result, lambda x: drawn.bounds[2] - x)
    assert image == places(verdict(drawn, **tables).result, float)
