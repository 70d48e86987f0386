"""Finds the faces near spans, in a level with timed movers.

A mover with a period has a deck for each tick, and hundreds may lie in one place. So they are filed
by their tick, and a span that knows the time looks at only a few.
"""

from functools import lru_cache

import numpy as np

from reach.search.spans.span import Spans
from reach.space.faces import FLOORS, LAYERS
from reach.space.grid import Grid
from reach.space.intervals import Floats, Ints
from reach.space.world import World

MOST_BEATS = 60  # groups into which decks are filed by tick; 60 divides many periods


class DeckGrid:
    """A grid of the faces, with decks filed by tick. `every` is as in `Timetable.may_meet`."""

    def __init__(self, world: World, every: int) -> None:
        self._world, self._every = world, every
        timetable, faces, forms = world.timetable, world.faces, len(world.forms)
        tick, period = timetable.tick[faces.station], timetable.period[faces.station]
        self._beats = beats = int(np.gcd.reduce(period, initial=MOST_BEATS))  # all periods share it
        self._others, decks = (period == 0).nonzero()[0], period.nonzero()[0]
        # For each form: a layer for each beat, and one for a player who may wait for any.
        tried = decks[tick[decks] % every == 0]
        self._decks = np.append(decks, tried)
        beat = np.append(tick[decks] % beats, np.full(len(tried), beats))
        height, others, decks = world.level.tile_size[1] / 4, faces[self._others], self._decks
        layer = others.layer + LAYERS * others.form
        self._rest = Grid(others.boxes, world.frame, height, layer, LAYERS * forms)
        left, top, right, bottom = boxes = faces[decks].boxes
        frame = world.frame
        if len(decks):
            frame = left.min(), top.min(), right.max(), bottom.max()
        self._by_beat = Grid(
            boxes, frame, height, beat * forms + faces.form[decks], (beats + 1) * forms
        )

    def near(self, spans: Spans, top: Floats, height: Floats, layer: Ints) -> tuple[Ints, Ints]:
        """As `Grid.within`, without the decks that are elsewhere at the time."""
        world, lo, hi, form = self._world, spans.lo, spans.hi, spans.form
        index, face = self._rest.within(lo, hi, top, height, layer + LAYERS * form)
        face = self._others[face]
        if len(self._decks) and len(rows := (layer == FLOORS).nonzero()[0]):
            beat = np.where(spans.cycle[rows], spans.clock[rows] % self._beats, self._beats)
            layer = beat * len(world.forms) + form[rows]
            near, deck = self._by_beat.within(lo[rows], hi[rows], top[rows], height[rows], layer)
            index, face = np.append(index, rows[near]), np.append(face, self._decks[deck])
            order = index.argsort(kind="stable")
            index, face = index[order], face[order]
        met = world.timetable.may_meet(spans.known(index), world.faces.station[face], self._every)
        return index[met], face[met]


deck_grid = lru_cache(maxsize=8)(DeckGrid)
