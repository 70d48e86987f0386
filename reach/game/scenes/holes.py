"""The holes that a player has broken, for as long as one may be the way back.

If all were kept, a room would have a scene for every set of them.
"""

from itertools import chain
from typing import NamedTuple

from msgspec import structs

from reach.analysis.blocks import Blocks
from reach.config.schema import Body
from reach.game.scenes.chart import Chart, Exit, Ledge, Part, is_on
from reach.game.scenes.scene import NEAR
from reach.level.model import Point, rounded
from reach.search.nodes import nodes_of
from reach.space.faces import NONE
from reach.space.world import World

CLEAR = 1  # pixels between a hole and the body that stands beside it


class Hole(NamedTuple):
    blocks: Blocks
    outside: frozenset[Ledge] = frozenset()  # where the player could go without breaking it


Holes = tuple[Hole, ...]


def blocks_of(holes: Holes) -> Blocks:
    return tuple(sorted(block for hole in holes for block in hole.blocks))


def holes_after(holes: Holes, chart: Chart, part: Part, exit_: Exit, end: Point) -> Holes:
    """The holes after an exit. One is dropped once the player is outside, and not going back in."""
    if fresh := sorted({*exit_.blocks}.difference(blocks_of(holes))):
        holes += (Hole(tuple(fresh), chart.around(part)),)
    return tuple(
        hole
        for hole in holes
        if not is_on(end, hole.outside)
        if {*hole.blocks}.intersection(exit_.blocks) or not is_on(exit_.take_off, hole.outside)
    )


def through(exit_: Exit, blocks: Blocks, world: World) -> Exit | None:
    """The exit with the blocks that it passes, ending clear of them. None if there is no room."""
    aside = world.body.width / 2 + CLEAR
    rims = [x for left, _, right, _ in blocks for x in (left - aside, right + aside)]
    rims.sort(key=lambda x: abs(x - exit_.end[0]))
    beside = (rounded(nodes_of(world).rest_on(exit_.ledge, x)) for x in rims if exit_.ledge != NONE)
    clear = (end for end in chain([exit_.end], beside) if is_clear(end, blocks, world.body))
    return (end := next(clear, None)) and structs.replace(exit_, end=end, blocks=blocks)


def is_clear(feet: Point, blocks: Blocks, body: Body) -> bool:
    """Whether the player stands on none of the blocks."""
    (x, y), half = feet, body.width / 2
    return not any(a - half < x < c + half and b - NEAR <= y < d for a, b, c, d in blocks)
