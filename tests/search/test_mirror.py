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


def fates(result, x_of):
    """Of the ledges, from the top down and from left to right, and then of the targets."""
    ledges = sorted(result.ledges, key=lambda each: min((y, x_of(x)) for x, y in each.points))
    return [(each.reachable, each.trap) for each in ledges] + [
        target.reachable for target in result.targets
    ]


@pytest.mark.parametrize("seed", [0, 2, 4, 5, 6, 7])
def test_a_mirror_image_has_the_same_ledges_traps_and_targets(seed):
    drawn, tables = any_game(seed)
    image = fates(verdict(mirrored(drawn), **tables).result, lambda x: -x)
    assert image == fates(verdict(drawn, **tables).result, float)
