"""A sweep for where single flights land. With momentum, they would run on across the level."""

from functools import cached_property

import numpy as np

from reach.search.spans.span import Spans
from reach.search.sweeps.sweep import Sweep
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask


class LandingSweep(Sweep):
    """Nobody flies on from a ledge on which others have stopped, if it has room for a run-up.

    A search from that ledge finds those flights.
    """

    @cached_property
    def _has_room(self) -> Mask:
        """By node, whether it is a fixed ledge with room for a run-up."""
        nodes, run_up = self._flight.nodes, self._table.physics.run_up
        others = nodes.decks.union(nodes.restless, nodes.short(nodes.ledges, run_up))
        return nodes.mask({*nodes.ledges} - others)

    @cached_property
    def _has_stopped(self) -> Mask:
        """By `Spans.has_passed` and node, whether a span has stopped there."""
        return np.zeros((2, len(self._flight.nodes)), bool)

    def _worth_following(self, spans: Spans, age: Ints) -> Mask | bool:
        if not self._table.physics.has_momentum:
            return True
        is_aloft = spans.face == NONE
        stops = ~is_aloft & (spans.vx == 0) & self._has_room[spans.left]
        self._has_stopped[spans.has_passed[stops], spans.left[stops]] = True
        flies_on = is_aloft & (spans.left != self._scripts.source[spans.script])
        worth: Mask = ~(flies_on & self._has_stopped[spans.has_passed, spans.left])
        return worth
