"""Plays fixed inputs as spans, many trials at once, and keeps the trail of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reach.search.budget import Budget
from reach.search.edges import WAYPOINT_TICKS, Edge, Script
from reach.search.spans.flight import Flight
from reach.search.spans.span import RIDE, Spans
from reach.search.steps.inputs import Inputs, buttons
from reach.search.windows.log import Log, Ways
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask, matches, sort_within
from reach.units import EPSILON


class Trial(NamedTuple):
    edge: int  # an index into the edges that are rehearsed
    inputs: Inputs
    moved: int = NONE  # which of the edge's changes is made `shift` ticks later
    shift: int = 0
    still: int = 0  # ticks for which the stick stays centred
    overtime: int = 0  # ticks by which it may take longer than its edge


def play_trials(
    flight: Flight, edges: Sequence[Edge], trials: Sequence[Trial], budget: Budget, most: int
) -> tuple[Log, Ways]:
    """Play trials, which come in the order of their edges, and give the ways that arrive.

    About `most` spans of each trial are followed: those nearest to where the search passed.
    """
    table = flight.table
    sources, targets = np.array([edges[trial.edge][:2] for trial in trials]).T
    lengths = np.array([_length(edges[trial.edge], trial) for trial in trials])
    keys, presses = _by_tick(trials, lengths.max() + 1)
    may_ride = np.array([edges[trial.edge].assumes & RIDE > 0 for trial in trials])
    still = np.array([trial.still for trial in trials])
    forks = _Forks(trials, keys, presses)
    stations = np.array([edge.first_station(flight.nodes) for edge in edges])
    spans = flight.start(sources[forks.roots], stations, flight.nodes.starts)
    spans = flight.playing(spans.set(script=forks.roots, parent=NONE))
    log, guide, tick = Log(), _Guide(flight, edges, trials, len(keys)), 0
    arrived = [np.zeros((2, 0), np.int64)]  # rows of the log, and their trials
    while True:
        # Contacts split the spans of the tick before, so the log holds them as they were split.
        spans = flight.sense(spans, True).narrow_start()
        for found, node in flight.arrivals:
            arrives = node == targets[found.script]
            if len(ends := found.only(arrives & guide.is_in_step(found, tick))):
                arrived.append(np.stack([log.add(ends.narrow_start()), ends.script]))
        flight.arrivals.clear()
        spans.parent = log.add(spans)
        if len(spans) and (tick % 4 == 0 or flight.world.areas):
            spans = log.without_twins(spans)
        log.end_tick()
        if not len(spans):
            break
        budget.spend_a_tick(len(spans))
        spans = forks.added_to(spans, tick)
        if flight.world.areas:
            spans.cell |= spans.contacts > 1
        trial, is_still = spans.script, tick < still[spans.script]
        given = (keys[tick, trial] | presses[tick, trial]) & ~(table.stick * is_still)
        spans.step = table.steady(table.situation(spans.motion, spans.contacts), given)
        if presses[tick].any():  # where a press does nothing, this is not the edge's flight
            spans = spans.only((presses[tick, trial] == 0) | (table.steps.press[spans.step] != 0))
        spans = flight.take_steps(spans).restart()
        if tick and (forks.count(spans, tick) > most * len(trials) or flight.world.timetable):
            spans = guide.pruned(spans, tick, most)
        spans = flight.move(spans, tick < still)
        tick += 1
        spans = flight.settle(spans)
        flight.seat_riders(spans)  # they play on, as their inputs may be yet to come
        rides = spans.assumes & RIDE > 0
        spans = spans.only((tick < lengths[spans.script]) & (may_ride[spans.script] | ~rides))
    rows, trial = np.concatenate(arrived, axis=1)
    arrival, trial = forks.shared(trial, log.ticks_of(rows))
    button_presses = [bits for bits in np.unique(presses).tolist() if buttons(table, bits)]
    is_pressed = np.isin(presses, button_presses)
    return log, log.ways(rows[arrival], trial, is_pressed, flight.nodes.floors)


def _length(edge: Edge, trial: Trial) -> int:
    """The ticks within which a trial has to arrive."""
    grace = 0 if edge.is_prompt else edge.ticks // 4 + 4
    return max(
        edge.ticks + trial.overtime + grace, trial.inputs[-1].tick + 1 if trial.inputs else 0
    )


def _by_tick(trials: Sequence[Trial], ticks: int) -> tuple[Ints, Ints]:
    """The keys that are held and those that are pressed, with a column for each trial."""
    keys, presses = np.zeros((2, ticks, len(trials)), np.int64)
    for column, trial in enumerate(trials):
        held = 0
        for tick, press, down, up in trial.inputs:
            keys[tick:, column] = held = held & ~up | down
            presses[tick, column] |= press
    return keys, presses


class _Forks:
    """A trial is played only from the tick on which it parts from the first trial of its edge."""

    def __init__(self, trials: Sequence[Trial], keys: Ints, presses: Ints) -> None:
        edge, still = np.array([(trial.edge, trial.still) for trial in trials]).T
        root = edge.searchsorted(edge)
        is_root = root == np.arange(len(trials))
        differs = (keys != keys[:, root]) | (presses != presses[:, root])
        self.roots, self._others = is_root.nonzero()[0], (~is_root).nonzero()[0]
        self._root, self._tick = root[~is_root], (differs.argmax(axis=0) * (still == 0))[~is_root]
        self._ticks, self._trials = set(self._tick.tolist()), len(trials)

    def count(self, spans: Spans, tick: int) -> int:
        """How many spans there are, with each counted once for each trial that it stands for."""
        waiting = np.bincount(self._root[self._tick > tick], minlength=self._trials)
        return len(spans) + int(waiting[spans.script].sum())

    def added_to(self, spans: Spans, tick: int) -> Spans:
        if tick not in self._ticks:
            return spans
        due = (self._tick == tick).nonzero()[0]
        fork, rows = matches(self._root[due], spans.script)
        return Spans.join([spans, spans[rows].set(script=self._others[due[fork]])])

    def shared(self, trial: Ints, ticks: Ints) -> tuple[Ints, Ints]:
        """Pairs of an arrival and a trial: its own, and each that had not yet parted from that."""
        fork, row = matches(self._root, trial)
        shares = ticks[row] <= self._tick[fork]
        rows = np.append(row[shares], np.arange(len(trial)))
        return rows, np.append(self._others[fork[shares]], trial)


class _Guide:
    """Keeps the spans of each trial near where its edge passed, or they would scatter."""

    def __init__(
        self, flight: Flight, edges: Sequence[Edge], trials: Sequence[Trial], ticks: int
    ) -> None:
        self._edge, self._timetable = np.array([t.edge for t in trials]), flight.world.timetable
        self._boarded = np.full(len(edges), NONE)  # the station of a target seat on the first tick
        self._ends = np.array([(edge.end[0], *edge.end, NONE) for edge in edges]).T
        self._waypoints = waypoints = np.full((4, ticks, len(edges)), np.nan)
        for index, edge in enumerate(edges):
            if isinstance(edge.script, Script):
                rows = edge.script.tree[edge.script.rows()[1:]]
                waypoints[:, rows.tick, index] = rows.lo, rows.hi, rows.y, rows.station
            elif path := edge.path:
                columns = np.array([path.lo, path.hi, path.y, path.station])
                waypoints[:, : len(path) : 4, index] = columns[:, ::4]
                if edge.target in flight.nodes.seated:
                    self._boarded[index] = self._timetable.after(path.station[-1], 1 - len(path))
        self._is_known = np.isfinite(waypoints[0])

    def is_in_step(self, arrivals: Spans, tick: int) -> Mask | bool:
        """Which arrivals meet their mover at the edge's own time, which a shift does not move."""
        if not self._timetable:
            return True
        boarded = self._boarded[self._edge[arrivals.script]]
        return np.asarray(
            (boarded == NONE) | (arrivals.station == self._timetable.after(boarded, tick))
        )

    def pruned(self, spans: Spans, tick: int, most: int) -> Spans:
        edge, since = self._edge[spans.script], max(0, tick - WAYPOINT_TICKS // 3)
        goal = self._waypoints[:, tick, edge]
        # A flight that has met an area has waypoints all along. So where there are none, a span
        # that has met one is astray.
        is_astray = (spans.cell != 0) & ~self._is_known[since : tick + 1].any(axis=0)[edge]
        goal[:, is_astray] = self._ends[:, edge[is_astray]]
        rows = np.isfinite(goal[0]).nonzero()[0]
        if not len(rows):
            return spans
        (lo, hi, y, station), some = goal[:, rows], spans[rows]
        apart = np.maximum(np.maximum(some.lo - hi, lo - some.hi), 0) + np.abs(some.y - y)
        # An area splits slivers off a wide span. They lie within it, but do not get as far.
        apart += (some.cell != 0) * np.maximum((hi - lo) - (some.hi - some.lo), 0)
        mover = self._timetable.mover[[some.station, station.astype(np.int64)]]
        repeats = (mover[0] == mover[1]) & (self._timetable.period[some.station] > 0)
        apart[repeats & (some.station != station)] = np.inf  # it is out of step
        # A sinking deck takes a late jumper further from the way than those who have walked off it.
        apart[(some.face != NONE) & (self._timetable.dy[some.station] > 0) & (apart < np.inf)] = 0
        order = sort_within(some.script, apart)
        trial, apart, rows = some.script[order], apart[order], rows[order]
        is_near = (np.arange(len(order)) - trial.searchsorted(trial) < most) & (apart < np.inf)
        kept = np.ones(len(spans), bool)
        kept[rows] = is_near | (apart <= EPSILON)
        return spans[kept]
