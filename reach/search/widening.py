"""A search finds a flight at the rim of what works. Small changes to it may widen its window."""

import math
from collections.abc import Iterable, Iterator, Sequence

from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.flight import Flight
from reach.search.inputs import separated, shifted
from reach.search.rehearsal import rehearse_once
from reach.search.table import MotionTable

SHIFTS = -4, -2, -1, 1, 2, 4
MOST_STEPS = 6
SPANS = 8  # that are followed for each trial


def widened(flight: Flight, edges: Sequence[Edge], budget: Budget, least: float) -> list[Edge]:
    """By hill climbing, until one of the rehearsed edges has a window of `least` ticks."""
    best = {edge[:2]: edge for edge in edges}

    def improved(tries: Iterable[Edge], up_to: float) -> list[Edge]:
        better = {}
        unmeasured = [edge._replace(is_measured=False) for edge in tries]
        for edge in rehearse_once(flight, unmeasured, budget, up_to, SPANS):
            if edge.is_measured and edge.window > best[edge[:2]].window:
                best[edge[:2]] = better[edge[:2]] = edge
                if up_to < least <= edge.window:
                    return improved([edge], math.inf) or [edge]
        return list(better.values())

    for _ in range(MOST_STEPS):
        # A rehearsal has moved the inputs toward their middle, and that alone may be enough.
        if not (better := improved(edges, math.inf)):
            variants = [variant for edge in edges for variant in _variants(flight.table, edge)]
            played = rehearse_once(flight, variants, budget, 0, SPANS)
            arriving = [new for old, new in zip(variants, played, strict=True) if new is not old]
            better = improved(arriving, max(least - 1, 1))
        edges = better
        if not edges or max(edge.window for edge in edges) >= least:
            break
    return [edge._replace(is_widened=True) for edge in best.values()]


def _variants(table: MotionTable, edge: Edge) -> Iterator[Edge]:
    """With one change of keys left out or moved."""
    inputs, ways = separated(table, edge.inputs(table.steps)), []
    for moved, change in enumerate(inputs):
        ways.append(inputs[:moved] + inputs[moved + 1 :])
        ways += [way for by in SHIFTS if by >= -change.tick for way in shifted(inputs, moved, by)]
    return (edge._replace(script=way) for way in dict.fromkeys(ways))
