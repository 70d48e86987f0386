"""From the spans that arrived somewhere to one edge for each pair of nodes."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from reach.search.budget import ample_window
from reach.search.edges import PLACES, Edge, Script, Scripts
from reach.search.spans.flight import Flight
from reach.search.spans.span import Spans
from reach.search.spans.touch import Arrivals
from reach.search.steps.inputs import Inputs
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, best_of, union
from reach.units import CONTACT

# As shares of an ample window: what a change of keys costs, and the most that room to land counts.
# That is less, or a route would jump onto a goal to which it can walk.
CHANGE, LANDING = 1 / 3, 4 / 15


def best_edges(
    flight: Flight,
    scripts: Scripts,
    seen: Sequence[tuple[int, Arrivals]],
    period: int,
    banned: Collection[tuple[int, int, Inputs]],
    kind_of: Callable[[Spans, Ints], Ints],
) -> list[Edge]:
    """The best flight of each kind between each two nodes, leaving out `banned` inputs.

    `seen` pairs each batch of arrivals with the sweep's clock. `kind_of` gets a flight's ticks too.
    """
    spans = Spans.join([arrivals.spans for _, arrivals in seen]).narrow_start()
    target = np.concatenate([arrivals.node for _, arrivals in seen])
    clock = np.repeat([clock for clock, _ in seen], [len(arrivals.node) for _, arrivals in seen])
    source = scripts.source[spans.script]
    usable = (source != target) | (flight.nodes.through is not None)
    for one, other, inputs in banned:
        rows = ((source == one) & (target == other)).nonzero()[0]
        last = scripts.last_change(spans.script[rows])
        for row in rows[last == (inputs[-1].tick if inputs else NONE)].tolist():
            usable[row] &= Script(scripts, spans.script[row]).inputs(flight.table.steps) != inputs
    spans, source, target, clock = spans.only(usable), source[usable], target[usable], clock[usable]
    if not len(spans):
        return []
    presses, ticks = scripts.timed[spans.script], clock - scripts.began[spans.script]
    pair, kind = source * len(flight.nodes) + target, kind_of(spans, ticks)
    _, edge = np.unique(pair * (kind.max() + 1) + kind, return_inverse=True)
    best = best_of(edge, _merit(flight, spans, source, presses, ticks))
    # Take-offs that need more or fewer presses than the best one are no part of its window.
    window, alike = np.zeros(len(best)), (presses == presses[best][edge]).nonzero()[0]
    take_offs = source[alike], spans.start_lo[alike], spans.start_hi[alike]
    np.maximum.at(window, edge[alike], stretches(flight, edge[alike], *take_offs)[2])
    spans, presses = spans[best], presses[best]
    # Whatever a search of this period finds is likely to have about that much leeway.
    window = np.where(presses > 1, np.minimum(window, period), np.where(presses, window, np.inf))
    scripts, rows = scripts.ancestry(spans.script)
    columns = (
        source[best], target[best], window, spans.changes, (spans.start_lo + spans.start_hi) / 2,
        (spans.lo + spans.hi) / 2, spans.y, ticks[best], rows, presses == 0,
        spans.assumes,
    )  # fmt: skip
    return [
        Edge(source, target, window, changes, start, (x, y), ticks, Script(scripts, row), *rest)
        for source, target, window, changes, start, x, y, ticks, row, *rest in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]


def _merit(flight: Flight, arrivals: Spans, source: Ints, presses: Ints, ticks: Ints) -> Floats:
    """Ticks of room to take off and to land, less what the inputs cost."""
    physics, ledges = flight.table.physics, flight.world.ledges
    ample, stride = ample_window(physics), physics.stride
    take_offs = np.minimum((arrivals.start_hi - arrivals.start_lo) / stride, ample)
    landing = np.minimum((arrivals.hi - arrivals.lo) / stride, ample * LANDING)
    effort = arrivals.changes + 2 * np.maximum(presses - 2, 0) + 1000 * arrivals.assumes
    # With momentum, a walk along a ledge hardly ends at one very point.
    length = np.append(ledges.hi - ledges.lo, 0)[np.minimum(source, len(ledges))]
    is_exact = (take_offs < CONTACT) & (length > stride) & physics.has_momentum
    room = np.where(presses > 0, take_offs, np.where(is_exact, -ample, ample)) + landing
    return np.asarray(room - ample * CHANGE * effort - ticks / 100)


def stretches(
    flight: Flight, group: Ints, source: Ints, lo: Floats, hi: Floats
) -> tuple[Floats, Floats, Floats]:
    """For each interval of a source, the stretch that it makes with the others of its group: the
    two ends, and the ticks that it takes to run along it.

    The ticks are infinite if the stretch is the whole ledge, or ends where a wall stops the player.
    """
    ledges, physics = flight.world.ledges, flight.table.physics
    gap = flight.spacing + CONTACT if ledges.is_sloping.any() else CONTACT
    first, left, right = union(group, lo, np.maximum(lo, hi), gap)
    ticks = ((right - left) / physics.stride).round(PLACES)
    rows = (source[first] < len(ledges)).nonzero()[0]
    ledge = source[first[rows]]
    # At a joint with another ledge, flights begin a CONTACT further in.
    at_left = left[rows] <= ledges.lo[ledge] + 2 * CONTACT
    at_right = right[rows] >= ledges.hi[ledge] - 2 * CONTACT
    walled_left, walled_right = (walled[ledge] for walled in flight.walled)
    ticks[rows[at_left & (at_right | walled_left) | at_right & walled_right]] = np.inf
    # numpy orders complex numbers by their real part first.
    own = (group[first] + 1j * left).searchsorted(group + 1j * lo, "right") - 1
    return left[own], right[own], ticks[own]
