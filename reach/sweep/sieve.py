"""Choosing which of the offered moves to fly."""

import numpy as np

from reach.motion.physics import Physics
from reach.space.intervals import Ints, fingerprint
from reach.space.world import World
from reach.sweep.launches import Launches, Mode
from reach.sweep.resolution import Resolution
from reach.sweep.spans import Spans
from reach.sweep.thinning import Seen, thin, thin_rows


class Sieve:
    """Offers of one cell are so alike that a few may stand in for all.

    When `pooled`, only what is reached matters, so offers from different sources share cells.
    """

    def __init__(self, world: World, physics: Physics, resolution: Resolution, pooled: bool):
        self._world, self._resolution, self._pooled = world, resolution, pooled
        self._has_momentum = physics.has_momentum
        self._seen = Seen(resolution.slack)
        self._mode_numbers: dict[Mode, int] = {}

    def sift(self, offers: Spans, mode: Mode, parents: Launches) -> Spans:
        slack = self._resolution.slack
        if not self._has_momentum:
            offers.vx *= offers.lock > 0
        cell = self._cells(offers, mode, parents)
        if parents.before:
            fresh = ~self._seen.covers(offers, cell)
            offers, cell = offers[fresh], cell[fresh]
        if self._resolution.height == np.inf and parents.before:
            source = parents.source[offers.launch.astype(np.int64)]
            highest = np.full(source.max(initial=0) + 1, np.inf)
            np.minimum.at(highest, source, offers.y)
            chosen = (offers.y == highest[source]) & (mode.timed or not mode.releasable)
            offers, cell = offers[chosen], cell[chosen]
        elif self._has_momentum and not mode.grounded:
            # Spans of one height fly together and merge, so choose heights first, at any speed.
            rows = thin_rows(offers, self._cells(offers.but(vx=0), mode, parents), slack)
            offers = offers[rows]
            cell = fingerprint(np.stack([cell[rows], offers.launch, offers.y]))
        return offers[thin(offers, cell, slack, keep_best=True)]

    def remember(self, launched: Spans, mode: Mode, parents: Launches) -> None:
        self._seen.add(launched, self._cells(launched, mode, parents))

    def _cells(self, offers: Spans, mode: Mode, parents: Launches) -> Ints:
        world, resolution = self._world, self._resolution
        number = self._mode_numbers.setdefault(mode, len(self._mode_numbers))
        # A climber passes every height anyway, and no obstacle is shorter than the body.
        height = world.body.height if mode.climbing else resolution.height
        where = np.floor(offers.y / height)
        if mode.grounded:
            where = world.ledges.of_face[offers.at.astype(np.int64)].astype(float)
        columns = [
            np.full(len(offers), float(number)),
            parents.source[offers.launch.astype(np.int64)] * (not self._pooled),
            where,
            # A vertical speed matters as much as the height that it adds in a tenth of a second.
            np.floor(offers.vy / (10 * resolution.height)),
            np.round(offers.vx / resolution.speed),
            offers.lock,
        ]
        return fingerprint(np.stack(columns))
