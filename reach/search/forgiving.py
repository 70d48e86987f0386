"""A sweep for ways that are easy to time.

The first flight through a place stands in for all later ones. So one that is likely to be tight has
to be left out, or it would hide the easy ones.
"""

from reach.search.budget import coarsest
from reach.search.spans import Spans
from reach.search.sweep import SIMPLE, Sweep
from reach.space.faces import NONE

# Of a flight from a ledge that was passed on the way. Others would run on across the whole level.
MOST_CHANGES = 4 * SIMPLE


class ForgivingSweep(Sweep):
    @property
    def presses_at_once(self) -> bool:
        """The coarsest sweep has few other ticks to press on, and its flights can be widened."""
        return self._resolution.ticks >= coarsest(self._table.physics)

    def _followed(self, spans: Spans) -> Spans:
        runs_on = (spans.face == NONE) & (spans.left != self._scripts.source[spans.script])
        return super()._followed(spans.only(~runs_on | (spans.changes <= MOST_CHANGES)))
