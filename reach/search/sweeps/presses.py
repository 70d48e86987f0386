"""A span that presses a button is paused while the others fly the length of a jump.

So it is the simplest way to a place that stands in for the rest, and not the quickest.
"""

import numpy as np

from reach.search.edges import Scripts
from reach.search.spans.span import Spans
from reach.search.steps.table import Steps

AT_ONCE = 50_000  # each may branch into ten spans, and a tick has to fit in memory


class Presses:
    """The spans that wait. Some go on every `ticks` ticks, or when no others are left."""

    def __init__(self, steps: Steps, scripts: Scripts, ticks: int) -> None:
        self._steps, self._scripts, self._ticks = steps, scripts, ticks
        self._waiting: list[Spans] = []
        self._next_turn = ticks

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def hold(self, spans: Spans, clock: int) -> Spans:
        """Pause the spans that press, and give the rest.

        A jump at the very start goes on, unless it has momentum.
        """
        steps, scripts = self._steps, self._scripts
        presses = (steps.press[spans.step] != 0) & (spans.has_changed == 1)
        is_first_jump = (scripts.tick[spans.script] == 0) & (steps.is_direct[spans.step] == 1)
        if (waits := presses & ~is_first_jump).any():
            scripts.began[spans.script[waits]] -= clock
            self._waiting.append(spans[waits])
        return spans.only(~waits)

    def join(self, spans: Spans, clock: int) -> Spans:
        """The spans, and the paused ones whose turn it is."""
        if not self._waiting or (len(spans) and clock < self._next_turn):
            return spans
        waiting = Spans.join(self._waiting)
        is_next = np.arange(len(waiting)) < AT_ONCE
        going, self._waiting = waiting.only(is_next), [] if is_next.all() else [waiting[~is_next]]
        self._scripts.began[going.script] += clock
        self._next_turn = clock + self._ticks
        return Spans.join([spans, going])
