"""Rides on a mover with no timing: who is carried from one of its stations to the next."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from reach.space.faces import FIXED, FLOORS, PASSING
from reach.space.intervals import Floats, Ints, best_of, matches, subtract
from reach.space.pieces import Pieces
from reach.space.world import World
from reach.units import CONTACT


@lru_cache(maxsize=4)
def riding_rooms(world: World) -> Mapping[tuple[int, int], tuple[float, float]]:
    """For a deck and one that it leads to, the widest stretch whose riders are carried there."""
    deck, onward = _neighbours(world)
    if not len(deck):
        return {}
    first, ledges, offset = world.first_faces, world.ledges, world.timetable.offset
    dx = offset[first.station[onward], 0] - offset[first.station[deck], 0]
    # At the very mouth of a tunnel there is room to stand, so the body would not change its form.
    inset = CONTACT * (first.form[deck] != first.form[onward])
    lo = np.maximum(ledges.lo[deck], ledges.lo[onward] - dx) + inset
    hi = np.minimum(ledges.hi[deck], ledges.hi[onward] - dx) - inset
    ride, lo, hi = subtract(lo, hi, *_caught(world, deck, onward, dx))
    widest = best_of(ride, hi - lo) if len(ride) else ride
    pairs = zip(deck[ride[widest]].tolist(), onward[ride[widest]].tolist(), strict=True)
    return dict(zip(pairs, zip(lo[widest].tolist(), hi[widest].tolist(), strict=True), strict=True))


def _neighbours(world: World) -> tuple[Ints, Ints]:
    """The pairs of decks at one station of a mover and at the next, each way round."""
    first, timetable = world.first_faces, world.timetable
    is_deck = (first.station != FIXED) & ~timetable.is_timed[first.station]
    decks = (is_deck & (first.kind != PASSING)).nonzero()[0]
    station = first.station[decks]
    here, there = matches(station + 1, station)
    is_one = timetable.mover[station[here]] == timetable.mover[station[there]]
    here, there = decks[here[is_one]], decks[there[is_one]]
    return np.append(here, there), np.append(there, here)


def _caught(world: World, deck: Ints, onward: Ints, dx: Floats) -> tuple[Ints, Floats, Floats]:
    """The rides that sink through a fixed floor, each with a stretch that stays behind on it."""
    sinks = (world.ledge_boxes[onward, 1] > world.ledge_boxes[deck, 1] + CONTACT).nonzero()[0]
    (left, top, right, _), bottom = world.ledge_boxes[deck].T, world.ledge_boxes[onward, 1]
    aside = np.abs(dx) + CONTACT
    swept = [left - aside, top - CONTACT, right + aside, bottom - CONTACT]
    floors = world.faces[(world.faces.layer == FLOORS) & (world.faces.station == FIXED)]
    floor, ride, *along = Pieces.of_boxes(np.column_stack(swept)[sinks], sinks).clip(floors.lines)
    x = floors.x0[floor] + np.divide(along, np.hypot(1, floors.slope[floor]))
    x = x.clip(floors.lo[floor], floors.hi[floor])
    share = (floors.y_at(floor, x) - top[ride]) / (bottom - top)[ride]
    lo, hi = np.sort(x - share * dx[ride], axis=0)
    is_met = (floors.form[floor] == world.first_faces.form[[deck[ride], onward[ride]]]).any(axis=0)
    return ride[is_met], lo[is_met], hi[is_met]
