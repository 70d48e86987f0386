"""The breakable blocks that a flight passes through, and a level without them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.affinity import translate

from reach.config.schema import Body
from reach.level.geometry import bounds_of
from reach.level.model import Bounds, Point, Thing
from reach.simulator.player import Player
from reach.space.intervals import Floats

Blocks = tuple[Bounds, ...]  # sorted
GRAZE = 0.25  # pixels by which an engine may let a body sink into a block that is whole


def brittle(things: Iterable[Thing]) -> list[Thing]:
    """Those in which a hole matters. What an attack breaks gives way from any side."""
    return [t for t in things if t.role == "breakable" and "attack" not in t.options.ways]


def passed(things: Sequence[Thing], body: Body, states: Sequence[Player]) -> Blocks:
    if not (things := brittle(things)):
        return ()
    x, y, height = np.transpose(
        [(at.x, at.y, at.motion.form.height or body.height) for at in states]
    )
    half = body.width / 2 - GRAZE
    swept = shapely.union_all(shapely.box(x - half, y - height + GRAZE, x + half, y - GRAZE))

    def met(thing: Thing) -> Iterator[Bounds]:
        boxes = boxes_of(thing)
        for row in np.flatnonzero(shapely.intersects(swept, shapely.box(*np.transpose(boxes)))):
            if any(swept.intersects(translate(s, *thing.offsets[row])) for s in thing.shapes):
                yield boxes[row]

    return tuple(sorted({box for thing in things for box in met(thing)}))


def without(thing: Thing, blocks: Collection[Bounds]) -> Thing:
    if thing.role != "breakable" or not blocks:
        return thing
    offsets = thing.offsets[[box not in blocks for box in boxes_of(thing)]]
    return replace(thing, offsets=offsets) if len(offsets) else Thing("ignore", thing.shapes)


def shifted(blocks: Iterable[Bounds], by: Point) -> Blocks:
    return tuple(_rounded(np.reshape([*blocks], (-1, 4)) + by * 2))


def boxes_of(thing: Thing) -> list[Bounds]:
    return _rounded(np.tile(thing.offsets, 2) + bounds_of(thing.shapes))


def _rounded(boxes: Floats) -> list[Bounds]:
    """A block is known by its box, whichever room it is seen from."""
    return list(map(tuple, boxes.round(3).tolist()))
