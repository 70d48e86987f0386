"""A sweep for ways that are easy to time.

The first flight through a place stands in for all later ones. So one that is likely to be tight has
to be left out, or it would hide the easy ones.
"""

from functools import cached_property

import numpy as np

from reach.search.budget import coarsest
from reach.search.spans.span import Spans
from reach.search.steps.table import NEW_CHOICE, NEW_CONTACT
from reach.search.sweeps.sweep import SIMPLE, Choices, Sweep
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask

# The limit for a flight that goes on from another ledge, or it would run across the whole level.
MOST_CHANGES = 4 * SIMPLE
LEAST_ROOM = 0.06  # for the take-off of a flight into an area, in seconds of running


class ForgivingSweep(Sweep):
    @cached_property
    def _is_unseated(self) -> Mask:
        """By node, the moving decks with no seat. A row of them has nowhere to start afresh."""
        nodes = self._flight.nodes
        return nodes.is_moving & ~nodes.mask(nodes.seated)

    def _kind(self, arrivals: Spans, ticks: Ints) -> Ints:
        """Flights differ in kind by their presses and releases, and by what they assume.

        A tap may have more room to take off than a held jump, and yet a tighter release.
        """
        timed = np.minimum(self._scripts.timed[arrivals.script], 4)
        return np.asarray(4 * timed + arrivals.assumes)

    def _tried(self, choices: Choices) -> Mask | bool:
        """No press in the air on the very tick that first allows it.

        But the coarsest sweep has few other ticks to press on, and its flights can be widened.
        Among timed movers it holds every jump, as the short hop that boards one first hides those.
        """
        steps, step = self._table.steps, choices.step
        if self._resolution.ticks < coarsest(self._table.physics):
            is_first = choices.is_in_air & np.isin(choices.event, (NEW_CHOICE, NEW_CONTACT))
            tried: Mask = ~is_first | (steps.press[step] == 0)
        elif self._flight.world.timetable:
            tried = steps.timed[step] <= (steps.press[step] != 0)
        else:
            return True
        self.is_simple &= bool(tried.all())
        return tried

    def _followed(self, spans: Spans) -> Spans:
        runs_on = (spans.face == NONE) & (spans.left != self._scripts.source[spans.script])
        runs_on &= ~self._is_unseated[spans.left]
        return super()._followed(spans.only(~runs_on | (spans.changes <= MOST_CHANGES)))


class EasyEntrySweep(ForgivingSweep):
    """All flights go on alike from a spring, so one that barely gets in hides the rest.

    This one leaves those out, though some of them could be widened.
    """

    def _followed(self, spans: Spans) -> Spans:
        table, room = self._table, spans.start_hi - spans.start_lo
        is_narrow = (room > 0) & (room < LEAST_ROOM * table.physics.top_speed)
        is_narrow &= self._scripts.timed[spans.script] > 0
        return super()._followed(spans.only(~is_narrow | (table.is_in_area(spans.contacts) == 0)))
