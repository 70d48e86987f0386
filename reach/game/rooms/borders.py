"""The things that stand for the [edges] of rooms, in a view that holds several."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from reach.config.roles import Assignment
from reach.config.schema import Body, Edges
from reach.game.rooms.model import Room
from reach.game.rooms.seams import openings
from reach.level.geometry import Shapes, simple_parts
from reach.level.model import Bounds, Flags, Thing
from reach.level.players import NO_FLAGS, Players, subsets
from reach.space.layout import SIDES

SKY = 1024  # pixels by which a wall at a room's side is built up past an open top
SLICK = Assignment("solid", wall_jump=False)
ABYSS = 256  # the depth of what lies past an edge that kills: more than a tick's fall


def edge_bound(thing: Thing, frame: Bounds) -> Thing:
    """The thing, with a strip along its own map's side in place of any `edge` that it is on."""
    return (
        replace(thing, edge=None, shapes=(_strip(frame, thing.edge, 0, 1),))
        if thing.edge
        else thing
    )


def edge_things(
    rooms: Sequence[Room],
    frames: Sequence[Bounds],
    beside: Sequence[Bounds],
    body: Body,
    is_closed: bool,
) -> Iterator[Thing]:
    """The walls and hazards that stand for [edges], wherever no map lies beyond a room's side.

    Closed rooms (`is_closed`) are left only by openings, so their other sides get none. The top
    is the exception, as its edge covers the roof.
    """
    maps = _union(frames[0], *beside)
    for room, frame in zip(rooms, frames, strict=True):
        ends = room.plan.level.bounds
        opened = {"left" if x == ends[0] else "right" for x, *_ in openings(room)}
        for (edges, when, unless), side in product(_cases(room.players), SIDES):
            kind, is_upright = getattr(edges, side), side in ("left", "right")
            if kind == "open" or (is_closed and side not in (*opened, "top")):
                continue
            bare = [part.bounds for part in _areas([_strip(frame, side, 0, 1).difference(maps)])]
            if kind == "wall":
                sky = SKY * (is_upright and edges.top == "open")
                walls = [(a, b - sky * (b == frame[1]), c, d) for a, b, c, d in bare]
                thing = Thing(
                    "solid", _areas(shapely.difference(_boxes(walls), maps)), options=SLICK
                )
            else:
                # The player dies once the whole body is out.
                depth = (body.width if is_upright else body.height) - 1
                beyond = [_strip(stretch, side, depth, depth + ABYSS) for stretch in bare]
                thing = Thing("hazard", _areas(part.difference(maps) for part in beyond))
            if thing.shapes:
                yield replace(thing, when=when, unless=unless)


def _cases(players: Players) -> list[tuple[Edges, Flags, Flags]]:
    """The edges for each holding of the flags that change them, with its `when` and `unless`."""

    def deciding(*beside: Flags) -> Flags:
        pairs = product(players.abilities, beside)
        return frozenset(
            flag for flag, held in pairs if players(held | {flag}).edges != players(held).edges
        )

    # One flag may do no more than undo another.
    flags = deciding(NO_FLAGS, *(frozenset([flag]) for flag in deciding(NO_FLAGS)))
    return [(players(held).edges, held, flags - held) for held in subsets(sorted(flags))]


def _strip(frame: Bounds, side: str, near: float, far: float) -> BaseGeometry:
    left, top, right, bottom = frame
    box = {
        "left": (left - far, top, left - near, bottom),
        "right": (right + near, top, right + far, bottom),
        "top": (left, top - far, right, top - near),
        "bottom": (left, bottom + near, right, bottom + far),
    }[side]
    return shapely.box(*box)


@lru_cache(maxsize=64)  # most rooms of a world are alike in size and in their neighbours
def _union(*frames: Bounds) -> BaseGeometry:
    return shapely.union_all(_boxes(frames))


def _boxes(frames: Sequence[Bounds]) -> NDArray[np.object_]:
    return np.asarray(shapely.box(*np.reshape(frames, (-1, 4)).T))


def _areas(shapes: Iterable[BaseGeometry]) -> Shapes:
    return tuple(part for part in simple_parts(shapes) if part.area)


def unseen(beside: Sequence[Bounds], frame: Bounds, windows: Sequence[Bounds]) -> Shapes:
    """The parts of the maps beside a room that are in none of its windows."""
    return _areas([_union(frame, *beside).difference(_union(frame, *windows))])
