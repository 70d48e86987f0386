"""From the spans that arrived somewhere to one edge for each pair of nodes, with its inputs."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from reach.level.model import Point, rounded
from reach.search.budget import ample_window
from reach.search.columns import Columns, FloatColumn, IntColumn
from reach.search.flight import Flight
from reach.search.inputs import Change, Inputs
from reach.search.nodes import Nodes
from reach.search.spans import RIDE, Spans, Trail
from reach.search.table import Steps
from reach.search.touch import Arrivals
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, best_of, union
from reach.space.world import CONTACT, World

PLACES = 2  # of a window, so that rounding errors do not rank one way above another
WAYPOINT_TICKS = 12


class Scripts(Columns):
    """A tree of inputs. A row adds a change of keys to its parent, or only a waypoint."""

    parent = IntColumn()
    source = IntColumn()
    began = IntColumn()  # by the search's clock
    tick = IntColumn()  # counted from then
    step = IntColumn()  # or NONE for a waypoint
    timed = IntColumn()  # how many presses and releases of buttons there have been
    easing = IntColumn()  # the step with which its run-up was eased, if any

    station = IntColumn()  # from here on: where the span was
    lo = FloatColumn()
    hi = FloatColumn()
    y = FloatColumn()

    def last_change(self, rows: Ints) -> Ints:
        """The tick of each one's, or NONE."""
        while (is_waypoint := (self.step[rows] == NONE) & (self.parent[rows] != NONE)).any():
            rows = np.where(is_waypoint, self.parent[rows], rows)
        return np.where(self.parent[rows] == NONE, NONE, self.tick[rows])

    def ancestry(self, rows: Ints) -> tuple["Scripts", Ints]:
        """A tree of just these rows and their forebears, and their numbers in it."""
        kept, fresh = np.zeros(len(self), bool), rows
        while len(fresh):
            kept[fresh] = True
            fresh = self.parent[fresh]
            fresh = fresh[(fresh != NONE) & ~kept[fresh]]
        number, scripts = np.append(kept.cumsum() - 1, NONE), self[kept]
        return scripts.set(parent=number[scripts.parent]), number[rows]


class Script(NamedTuple):
    tree: Scripts
    row: int

    def rows(self) -> Ints:
        rows = [self.row]
        while (parent := self.tree.parent[rows[-1]]) != NONE:
            rows.append(parent)
        return np.array(rows[::-1], np.int64)

    def inputs(self, steps: Steps) -> Inputs:
        rows = self.tree[self.rows()[1:]]
        rows = rows[rows.step != NONE]
        keys = (column[rows.step].tolist() for column in (steps.press, steps.down, steps.up))
        return tuple(map(Change, rows.tick.tolist(), *keys))


class Edge(NamedTuple):
    source: int
    target: int
    window: float = math.inf  # in ticks: of the input that needs the best timing
    changes: int = 0  # of the keys
    start_x: float = 0.0  # of the take-off
    end: Point = (0.0, 0.0)
    ticks: int = 0
    script: Script | Inputs | None = None  # None for a ride on a mover
    is_measured: bool = True  # else `window` is an estimate, and seldom too large
    assumes: int = 0  # as in `Spans`
    path: Trail | None = None  # once it has been rehearsed: a span for each tick
    is_widened: bool = False  # `widened` has been given it
    is_prompt: bool = False  # a rehearsal may not arrive later, though that would give more room
    is_ride_optional: bool = False  # a tighter flight does without its mover
    parts: tuple["Edge", ...] = ()  # of a detour, which begins with this very flight
    hop: tuple[Point, Point] | None = None  # the `ends` of the one whose window it has

    @property
    def needs_ride(self) -> bool:
        return bool(self.assumes & RIDE) and not self.is_ride_optional

    def first_station(self, nodes: Nodes) -> int:
        """Of the mover that it leaves, if its source is a seat."""
        if self.source not in nodes.seated:
            return NONE
        if isinstance(self.script, Script):
            return int(self.script.tree.station[self.script.rows()[0]])
        return int(self.path.station[0]) if self.path else NONE

    def inputs(self, steps: Steps) -> Inputs:
        return self.script.inputs(steps) if isinstance(self.script, Script) else self.script or ()


def ends(nodes: Nodes, edge: Edge) -> tuple[Point, Point]:
    """Where an edge's flight takes off and arrives."""
    if edge.script is None:
        x = float(nodes.world.ledges.lo[edge.source])
        return nodes.point_on(edge.source, x), nodes.point_on(edge.target, x)
    is_fixed = nodes.is_ledge(edge.target) and edge.target not in nodes.seated
    end = nodes.point_on(edge.target, edge.end[0]) if is_fixed else edge.end
    source = edge.source
    if source in nodes.seated:
        source = nodes.seats.ledge[edge.first_station(nodes)]
    return rounded(nodes.point_on(source, edge.start_x)), rounded(end)


def best_edges(
    flight: Flight,
    scripts: Scripts,
    seen: Sequence[tuple[int, Arrivals]],
    period: int,
    banned: Collection[tuple[int, int, Inputs]],
    kind_of: Callable[[Spans, Ints], Ints],
) -> list[Edge]:
    """`seen` has the clock's time for each batch. No edge has inputs that are `banned` for it.

    Two nodes get an edge for each kind of flight, which is told by its arrival and its ticks.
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
    landing = np.minimum((arrivals.hi - arrivals.lo) / stride, 4)
    effort = arrivals.changes + 2 * np.maximum(presses - 2, 0) + 1000 * arrivals.assumes
    # With momentum, a walk along a ledge hardly ends at one very point.
    length = np.append(ledges.hi - ledges.lo, 0)[np.minimum(source, len(ledges))]
    is_exact = (take_offs < CONTACT) & (length > stride) & physics.has_momentum
    room = np.where(presses > 0, take_offs, np.where(is_exact, -ample, ample)) + landing
    return np.asarray(room - ample / 3 * effort - ticks / 100)


def stretches(
    flight: Flight, group: Ints, source: Ints, lo: Floats, hi: Floats
) -> tuple[Floats, Floats, Floats]:
    """For each interval of a source, the stretch that it makes with the others of its group: the
    two ends, and the ticks that it takes to run along it.

    Those have no limit if it is the whole ledge, or ends where a wall stops the player.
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


def rides(world: World, decks: Iterable[int]) -> Iterator[Edge]:
    """A mover carries whoever has room to stand on it at two neighbouring stations."""
    ledges, at_station = world.ledges, defaultdict(list)
    for ledge in sorted(decks):
        at_station[world.ledge_stations[ledge]].append(ledge)
    for index, (here, there) in enumerate(pairwise(world.stations)):
        dx = there.offset[0] - here.offset[0]
        for one, other in product(at_station[index], at_station[index + 1]):
            lo = max(ledges.lo[one] + dx, ledges.lo[other])
            if (
                here.thing == there.thing
                and here.tick == NONE
                and lo <= min(ledges.hi[one] + dx, ledges.hi[other])
            ):
                yield from (Edge(one, other), Edge(other, one))
