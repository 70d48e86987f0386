"""A sweep for where single flights land. With momentum, they would run on across the level."""

from functools import cached_property

import numpy as np

from reach.motion.physics import Physics
from reach.search.nodes import Nodes
from reach.search.spans.span import Spans
from reach.search.sweeps.sweep import Sweep
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask


def short_ledges(nodes: Nodes, physics: Physics) -> set[int]:
    """Those without room for a run-up, so that it matters what speed is brought onto them."""
    ledges = {*nodes.ledges} - nodes.decks if physics.has_momentum else ()
    return {ledge for ledge in ledges if nodes.lengths[ledge] < physics.run_up}


class LandingSweep(Sweep):
    """Nobody flies on from a ledge on which others have stopped, if it has room for a run-up.

    A search from that ledge finds those flights.
    """

    @cached_property
    def _has_room(self) -> Mask:
        """By node, as is `_has_stopped`."""
        nodes = self._flight.nodes
        others = nodes.decks.union(nodes.restless, short_ledges(nodes, self._table.physics))
        return nodes.mask({*nodes.ledges} - others)

    @cached_property
    def _has_stopped(self) -> Mask:
        """Before passing what the nodes ask for, and after."""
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
