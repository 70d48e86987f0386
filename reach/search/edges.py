"""A flight from one node to another, with its inputs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reach.level.model import Point, rounded
from reach.search.columns import Columns, FloatColumn, IntColumn
from reach.search.nodes import Nodes
from reach.search.spans.span import Trail, assumed_in
from reach.search.steps.inputs import Change, Inputs
from reach.search.steps.table import Steps
from reach.space.faces import NONE
from reach.space.intervals import Ints
from reach.space.rides import riding_rooms
from reach.space.world import World

PLACES = 2  # of a window, so that rounding errors do not rank one way above another
WAYPOINT_TICKS = 12


class Scripts(Columns):
    """A tree of inputs. A row adds a change of keys to its parent, or only a waypoint."""

    parent = IntColumn()
    source = IntColumn()
    began = IntColumn()  # when the flight did, by the sweep's clock
    tick = IntColumn()  # of this row, counted from `began`
    step = IntColumn()  # or NONE for a waypoint
    timed = IntColumn()  # how many presses and releases of buttons there have been
    easing = IntColumn()  # the step with which its run-up was eased, if any

    station = IntColumn()  # this and the next three say where the span was
    lo = FloatColumn()
    hi = FloatColumn()
    y = FloatColumn()

    def last_change(self, rows: Ints) -> Ints:
        """The tick of each script's last change of keys, or NONE."""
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
    changes: int = 0  # how intricate its inputs are, as in `Spans`
    start_x: float = 0.0  # of the take-off
    end: Point = (0.0, 0.0)
    ticks: int = 0
    script: Script | Inputs | None = None  # None for a ride on a mover
    is_measured: bool = True  # else `window` is an estimate, and seldom too large
    assumes: int = 0  # bits: RIDE and BREAK
    path: Trail | None = None  # once it has been rehearsed: a span for each tick
    is_widened: bool = False  # `widened` has had its turn with it
    is_prompt: bool = False  # a rehearsal may not arrive later, though that would give more room
    optional: int = 0  # the bits of `assumes` that a tighter flight does without
    parts: tuple["Edge", ...] = ()  # of a detour, which begins with this very flight
    hop: tuple[Point, Point] | None = None  # the `ends` of its tightest hop, if it has pauses

    @property
    def needs(self) -> int:
        return self.assumes & ~self.optional

    def first_station(self, nodes: Nodes) -> int:
        """Where its mover is when the flight begins, or NONE if the source is no seat."""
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


def rides(world: World) -> Iterator[Edge]:
    """The edges from deck to deck of the movers that have no timing."""
    breaks = assumed_in(world.forms)[world.first_faces.form].tolist()
    return (Edge(deck, onward, assumes=breaks[onward]) for deck, onward in riding_rooms(world))
