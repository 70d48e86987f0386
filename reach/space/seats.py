"""Seats: where a player can keep still on a mover with a period, for round after round.

A seat is as good as a ledge, since whoever is on it can wait for any moment and go to any point.
"""

from functools import lru_cache

import numpy as np
import shapely
from msgspec import Struct

from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, best_of
from reach.space.pieces import Segments
from reach.space.world import World
from reach.units import CONTACT


class Seats(Struct, frozen=True, eq=False):
    """The movers' seats, at most one each. Each array has a last entry, for the index NONE."""

    deck: Ints  # by ledge: the ledge that holds the same seat at the first station, or NONE
    ledge: Ints  # by station, like `lo` and `hi`: the ledge that holds the seat, or NONE
    lo: Floats
    hi: Floats


@lru_cache(maxsize=4)
def find_seats(world: World, *, on_every_mover: bool = False) -> Seats:
    """The seats. With `on_every_mover`, a mover with none gets its widest deck at each station."""
    timetable, faces, count = world.timetable, world.first_faces, len(world.stations) + 1
    seats = Seats(np.full(len(faces) + 1, NONE), np.full(count, NONE), *np.zeros((2, count)))
    if not timetable.period.any():
        return seats
    mover = np.where(faces.form == 0, timetable.mover[faces.station], NONE)
    others, owner = _other_floors(world)
    for first in np.flatnonzero((timetable.tick == 0) & (timetable.period > 0)):
        decks = np.flatnonzero((mover == timetable.mover[first]) & ~world.ledges.is_sloping)
        if not len(decks):
            continue
        station = faces.station[decks]
        boxes = world.ledge_boxes[decks] - np.tile(timetable.offset[station], 2)
        is_top = boxes[:, 1] <= boxes[:, 1].min() + CONTACT
        decks, station, (lo, _, hi, _) = decks[is_top], station[is_top], boxes[is_top].T
        taken = _taken(world, decks, others[owner != timetable.mover[first]])
        cuts = np.hstack([taken, _blocked(world, decks)])
        left, right = _widest(lo, hi, cuts[0], cuts[1], timetable.period[first])
        if right - left > world.body.width / 2:
            holds = (lo <= left) & (right <= hi)
            kept, ends = holds.nonzero()[0], np.array([[left], [right]])
        elif on_every_mover:
            kept = best_of(station, hi - lo)
            ends = np.stack([lo[kept], hi[kept]])
        else:
            continue
        decks, station = decks[kept], station[kept]
        seats.deck[decks], seats.ledge[station] = decks[station.argmin()], decks
        seats.lo[station], seats.hi[station] = timetable.offset[station, 0] + ends
    return seats


def _other_floors(world: World) -> tuple[Floats, Ints]:
    """Boxes around all that might take a rider off a deck, each with its mover or NONE."""
    faces = world.faces
    fixed = faces.fixed_floors
    pushing = (zones.pieces for area, zones in world.areas.items() if not area.allows_rest)
    boxes = [np.column_stack(each) for each in (fixed.boxes, *(p.bounds for p in pushing))]
    owner = [NONE] * sum(map(len, boxes)) + [*world.tracks]
    return np.vstack([*boxes, *world.tracks.values()]), np.array(owner)


def _taken(world: World, decks: Ints, boxes: Floats) -> tuple[Floats, Floats]:
    """The x intervals, relative to the mover, in which riders meet a box on the next tick."""
    timetable, station = world.timetable, world.first_faces.station[decks]
    left, y, right, _ = world.ledge_boxes[decks].T
    dx, dy = timetable.dx[station], timetable.dy[station]
    swept = shapely.box(left + dx, y + dy.clip(max=0), right + dx, y + dy.clip(min=0))
    deck, box = shapely.STRtree(np.asarray(shapely.box(*boxes.T))).query(swept)
    shift = (timetable.offset[station, 0] + dx)[deck]
    return boxes[box, 0] - shift - CONTACT, boxes[box, 2] - shift + CONTACT


def _blocked(world: World, decks: Ints) -> tuple[Floats, Floats]:
    """The x intervals, relative to the mover, in which riders meet a wall on the next tick.

    A rider moves in x first, and so may meet a wall that the deck passes.
    """
    timetable, station = world.timetable, world.first_faces.station[decks]
    left, y, right, _ = world.ledge_boxes[decks].T
    back, on = timetable.dx[station].clip(max=0), timetable.dx[station].clip(min=0)
    deck, _, entry, exit_ = world.solids.clip(Segments(left + back, y, right + on, y, decks))
    start = (left + back - timetable.offset[station, 0])[deck]
    return start + entry - on[deck], start + exit_ - back[deck]


def _widest(
    lo: Floats, hi: Floats, cut_lo: Floats, cut_hi: Floats, count: int
) -> tuple[float, float]:
    """The widest stretch that `count` intervals share, outside all cuts. It may have no width."""
    x = np.concatenate([lo, cut_hi, hi, cut_lo])
    order = x.argsort(kind="stable")
    depth = np.where(order < len(x) // 2, 1, -1).cumsum()
    is_shared = depth[:-1] == count
    best = (np.diff(x[order]) * is_shared).argmax()
    return x[order[best]], x[order[best + is_shared[best]]]
