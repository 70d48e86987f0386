"""The breakable blocks that a flight passes through, and a level without them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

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


class Breakables:
    """The blocks whose holes matter: not those that an attack breaks, as it does from any side."""

    def __init__(self, things: Sequence[Thing], body: Body) -> None:
        some = [t for t in things if t.role == "breakable" and "attack" not in t.options.ways]
        self.boxes = [box for thing in some for box in _boxes(thing)]
        self._copies = [(thing.shapes, offset) for thing in some for offset in thing.offsets]
        self._tree = shapely.STRtree(shapely.box(*np.reshape(self.boxes, (-1, 4)).T))
        self._body = body

    def met(self, states: Sequence[Player]) -> dict[Bounds, Player]:
        """Each block that the body overlaps, with the first state in which it does, in order."""
        met, half = dict[Bounds, Player](), self._body.width / 2 - GRAZE
        if not (self.boxes and states):
            return met
        x, y, low = np.transpose([(at.x, at.y, at.motion.form.height) for at in states])
        top = y - np.where(low, low, self._body.height)
        bodies = shapely.box(x - half, top + GRAZE, x + half, y - GRAZE)
        for state, block in self._tree.query(bodies).T.tolist():
            shapes, offset = self._copies[block]
            placed = (translate(shape, *offset) for shape in shapes)
            if self.boxes[block] not in met and any(map(bodies[state].intersects, placed)):
                met[self.boxes[block]] = states[state]
        return met

    def passed(self, states: Sequence[Player]) -> Blocks:
        return tuple(sorted(self.met(states)))


breakables_of = lru_cache(maxsize=4)(Breakables)


def without(thing: Thing, blocks: Collection[Bounds]) -> Thing:
    if thing.role != "breakable" or not blocks:
        return thing
    offsets = thing.offsets[[box not in blocks for box in _boxes(thing)]]
    return replace(thing, offsets=offsets) if len(offsets) else Thing("ignore", thing.shapes)


def shifted(blocks: Iterable[Bounds], by: Point) -> Blocks:
    return tuple(_rounded(np.reshape([*blocks], (-1, 4)) + by * 2))


def _boxes(thing: Thing) -> list[Bounds]:
    return _rounded(np.tile(thing.offsets, 2) + bounds_of(thing.shapes))


def _rounded(boxes: Floats) -> list[Bounds]:
    """Round boxes, so that a block has the same box whichever room it is seen from."""
    return list(map(tuple, boxes.round(3).tolist()))
