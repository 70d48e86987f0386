"""A search finds a flight at the rim of what works. Small changes to it may widen its window."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from reach.search.budget import Budget, OutOfBudget
from reach.search.edges import Edge
from reach.search.spans.flight import Flight
from reach.search.steps.inputs import separated, shifted
from reach.search.steps.table import MotionTable
from reach.search.windows.measure import LEEWAY
from reach.search.windows.rehearsal import rehearse_once

SHIFTS = -4, -2, -1, 1, 2, 4
VARIANTS, FEW_VARIANTS = 100, 30  # that are tried for a tight jump, and for one that is only shown
CENTRINGS = 3
REACH = 1.5  # times the window that is wanted: how far inputs are shifted to centre them
# The spans that are followed for each trial. Too few lose starting points, most of all on a slope.
TO_COMPARE, TO_BE_SURE = 8, 64


def widened(
    flight: Flight, edges: Sequence[Edge], budget: Budget, least: float, tries: int = VARIANTS
) -> list[Edge]:
    """Some rehearsed edges, with inputs changed until one has a window of `least` ticks.

    Inputs are varied only once, in so many `tries`. If that does not lead to the window, more of it
    seldom does. What has been gained when the budget runs out is kept.
    """
    best = {edge[:2]: edge for edge in sorted(edges, key=lambda edge: edge.window)}
    reach = max(REACH * least, 2 * LEEWAY)

    def measured(some: Sequence[Edge], up_to: float, spans: int) -> list[Edge]:
        unmeasured, edges = [edge._replace(is_measured=False) for edge in some], []
        for edge in rehearse_once(flight, unmeasured, budget, up_to, spans):
            edges.append(edge)
            if edge.is_measured and edge.window > best[edge[:2]].window:
                best[edge[:2]] = edge
        return edges

    def is_tight() -> bool:
        return all(edge.window < least for edge in best.values())

    def centre(edges: Sequence[Edge]) -> None:
        """Rehearse a few times. Each centres one input in its window, which may widen others."""
        for _ in range(CENTRINGS):
            moved = zip(edges, measured(edges, reach, TO_BE_SURE), strict=True)
            edges = [new for old, new in moved if new.script != old.script]
            if not is_tight():
                break

    with suppress(OutOfBudget):
        centre(edges)
        if is_tight():
            widest = sorted(best.values(), key=lambda edge: (-edge.window, edge.changes))
            variants = [each for edge in widest for each in _variants(flight.table, edge)][:tries]
            played = rehearse_once(flight, variants, budget, 0, TO_COMPARE)
            arriving = [new for old, new in zip(variants, played, strict=True) if new is not old]
            measured(arriving, max(least - 1, 1), TO_COMPARE)
            centre([edge for edge in best.values() if all(edge is not each for each in widest)])
        measured([edge for edge in best.values() if edge.window > reach], math.inf, TO_BE_SURE)
    return [edge._replace(is_widened=True) for edge in best.values()]


def _variants(table: MotionTable, edge: Edge) -> Iterator[Edge]:
    """The edge with one change of keys left out or moved, in each way."""
    inputs, ways = separated(table, edge.inputs(table.steps)), []
    for moved, change in enumerate(inputs):
        ways.append(inputs[:moved] + inputs[moved + 1 :])
        ways += [way for by in SHIFTS if by >= -change.tick for way in shifted(inputs, moved, by)]
    return (edge._replace(script=way) for way in dict.fromkeys(ways))
