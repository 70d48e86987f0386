"""Playing given inputs from a whole ledge at once, to learn where they work, and how surely.

A timing window is measured by playing an edge's inputs with one of them moved earlier and later.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reach.moves.tick import PRESS
from reach.search.budget import Budget
from reach.search.edges import AMPLE, WAYPOINT_TICKS, Change, Edge, Inputs, Script, take_off_windows
from reach.search.flight import Flight
from reach.search.seen import distinct
from reach.search.spans import Spans
from reach.search.table import MotionTable
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, best_of, sort_within
from reach.units import EPSILON

EDGES_AT_ONCE = 200
# Of a trial's spans, so many are followed: those nearest to where the search passed.
NEAREST = 3
RECENTRINGS = 2


class Trial(NamedTuple):
    edge: int  # an index into the edges that are rehearsed
    inputs: Inputs
    moved: int = NONE  # which of the edge's changes is made `shift` ticks later
    shift: int = 0
    still: int = 0  # ticks for which the stick stays centred


class Outcome(NamedTuple):
    """A row for each span that reached its trial's target."""

    log: Spans  # every tick's spans, each with its `parent`, and with the trial as its `script`
    row: Ints
    trial: Ints
    ticks: Ints
    lo: Floats  # where the first press can be made; with none, where the trial can begin
    hi: Floats
    is_grounded: Ints  # at that press

    def path(self, arrival: int) -> Spans:
        rows = [int(self.row[arrival])]
        while (parent := int(self.log.parent[rows[-1]])) != NONE:
            rows.append(parent)
        return self.log[np.array(rows[::-1])]


def measure(flight: Flight, edges: Sequence[Edge], budget: Budget, least: float) -> list[Edge]:
    """As `rehearse`. A search finds a flight at the rim of what works, so one whose window is
    under `least` is measured again from the middle."""
    best = list(rehearse(flight, edges, budget, True))
    table, rounds = flight.table, dict(enumerate(zip(edges, best, strict=True)))
    for _ in range(RECENTRINGS):
        moved = {
            index: edge._replace(is_measured=False)
            for index, (given, edge) in rounds.items()
            if edge.is_measured > given.is_measured
            and best[index].window < least
            and edge.script != _separated(table, given.inputs(table.steps))
        }
        again = rehearse(flight, [*moved.values()], budget, True)
        rounds = {index: (moved[index], edge) for index, edge in zip(moved, again, strict=True)}
        for index, (_, edge) in rounds.items():
            if edge.is_measured:
                best[index] = max(best[index], edge, key=lambda each: each.window)
    return best


def rehearse(
    flight: Flight, edges: Sequence[Edge], budget: Budget, measure: bool
) -> Iterator[Edge]:
    """Each edge with its `path`, which is None if its inputs do not arrive.

    With `measure`, an estimated window is measured, and the inputs move toward its middle.
    """
    for first in range(0, len(edges), EDGES_AT_ONCE):
        some = edges[first : first + EDGES_AT_ONCE]
        trials = [
            trial
            for index, edge in enumerate(some)
            for trial in _trials(flight.table, index, edge, measure and not edge.is_measured)
        ]
        outcome = _play(flight, some, trials, budget)
        of_edge = np.array([trial.edge for trial in trials])[outcome.trial]
        sources = np.array([edge.source for edge in some])
        take_off = take_off_windows(flight, of_edge, sources, outcome.lo, outcome.hi)
        log, stride = outcome.log, flight.table.physics.ground.speed * flight.table.physics.dt
        room = (outcome.hi - outcome.lo) / stride
        landing = (log.hi[outcome.row] - log.lo[outcome.row]) / stride
        merit = np.minimum(room, 16) + np.minimum(landing, 4) - outcome.ticks / 100
        worked: list[dict[Trial, int]] = [{} for _ in some]
        for arrival in best_of(outcome.trial, merit).tolist():
            trial = trials[outcome.trial[arrival]]
            worked[trial.edge][trial] = arrival
        for edge, arrivals, window in zip(some, worked, take_off.tolist(), strict=True):
            if not arrivals:
                yield edge
                continue
            trial = next(iter(arrivals))
            if measure and not edge.is_measured:
                window, trial = _judge(flight.table, edge, arrivals, outcome, window, room)
                edge = edge._replace(window=window, is_measured=True)
            arrival = arrivals[trial]
            row, start = outcome.row[arrival], (outcome.lo[arrival] + outcome.hi[arrival]) / 2
            end = float(log.lo[row] + log.hi[row]) / 2, float(log.y[row])
            ticks = int(outcome.ticks[arrival])
            edge = edge._replace(script=trial.inputs, start_x=float(start), end=end, ticks=ticks)
            yield edge._replace(path=outcome.path(arrival))


def _separated(table: MotionTable, inputs: Inputs) -> Inputs:
    """With the release of a tap as a change of its own, and only keys that do change."""
    changes, held = [], 0
    for tick, press, down, up in inputs:
        buttons = _buttons(table, press)
        tapped = buttons & up
        changes.append(Change(tick, press, down | buttons, up & held & ~tapped))
        changes += [Change(tick, 0, 0, tapped)] if tapped else []
        held = held & ~up | down
    return tuple(changes)


def _buttons(table: MotionTable, press: int) -> int:
    return table.bits([key[1:] for key in table.names(press) if key.startswith(PRESS)])


def _timed(table: MotionTable, inputs: Inputs) -> list[int]:
    """Presses, and releases of what was pressed. A key that is only held can be held early."""
    timed, pressed = [], 0
    for index, change in enumerate(inputs):
        buttons = _buttons(table, change.press)
        if buttons or change.up & pressed:
            timed.append(index)
        pressed = pressed & ~change.up | buttons
    return timed


def _most_shift(table: MotionTable, timed: int) -> int:
    """Where many inputs are timed, each is tried less far, and a wide window is understated."""
    return math.ceil(AMPLE * table.physics.tick_rate * min(max(4 / max(timed, 1), 0.2), 1))


def _trials(table: MotionTable, index: int, edge: Edge, measure: bool) -> Iterator[Trial]:
    physics, inputs = table.physics, _separated(table, edge.inputs(table.steps))
    yield Trial(index, inputs)
    timed = _timed(table, inputs) if measure else []
    reach = _most_shift(table, len(timed))
    for order, moved in enumerate(timed):
        tick = inputs[moved].tick
        earliest = inputs[timed[order - 1]].tick + bool(inputs[moved].press) if order else 0
        # A ledge is one span, so a jump from it needs moving only as far as coyote time goes.
        is_from_ledge = not order and tick <= physics.coyote_ticks and edge.changes > 0
        most = int(min(reach, physics.coyote_ticks)) if is_from_ledge else reach
        for shift in range(max(-most, earliest - tick), most + 1):
            # What follows either keeps its distance from this change, or stays where it was.
            for last in {len(inputs), moved + 1} if shift else ():
                shifted = (
                    change._replace(tick=change.tick + shift * (moved <= at < last))
                    for at, change in enumerate(inputs)
                )
                yield Trial(index, tuple(sorted(shifted, key=_tick_of)), moved, shift)
    if timed and not inputs[timed[0]].tick:
        yield Trial(index, inputs, still=math.floor(physics.jump.rise_time * physics.tick_rate))


def _tick_of(change: Change) -> int:
    return change.tick


def _play(
    flight: Flight, edges: Sequence[Edge], trials: Sequence[Trial], budget: Budget
) -> Outcome:
    table = flight.table
    sources, targets, lengths = np.array(
        [(edges[t.edge].source, edges[t.edge].target, edges[t.edge].ticks) for t in trials]
    ).T
    lengths += np.array([abs(trial.shift) + trial.still for trial in trials]) + lengths // 4 + 4
    lengths = np.maximum(
        lengths, [trial.inputs[-1].tick + 1 if trial.inputs else 0 for trial in trials]
    )
    keys, presses = np.zeros((2, lengths.max() + 1, len(trials)), np.int32)
    for column, each in enumerate(trials):
        held = 0
        for tick, press, down, up in each.inputs:
            keys[tick:, column] = held = held & ~up | down
            presses[tick, column] |= press
    still, stick = np.array([trial.still for trial in trials]), table.bits(["left", "right"])
    spans = flight.start(sources, flight.nodes.starts).set(script=np.arange(len(trials)))
    log, arrived, tick = Spans.zeros(), [], 0
    spans.parent = NONE
    guide = _Guide(edges, trials, len(keys))

    def note_arrivals() -> None:
        for found, node in flight.arrivals:
            found = found[node == targets[found.script]].narrow_start()
            arrived.append(np.stack([log.extend(found), found.script, np.full(len(found), tick)]))
        flight.arrivals.clear()

    while len(spans):
        budget.spend_a_tick(len(spans))
        # Contacts split the spans of the tick before, so the log holds them as they were split.
        spans = flight.sense(spans, True).narrow_start()
        note_arrivals()
        spans.parent = log.extend(spans)
        if flight.world.areas:
            spans.cell |= spans.contacts > 1
        trial, is_still = spans.script, tick < still[spans.script]
        given = (keys[tick, trial] | presses[tick, trial]) & ~(stick * is_still)
        spans.step = table.steady(table.situation(spans.motion, spans.contacts), given)
        if presses[tick].any():  # where a press does nothing, this is not the edge's flight
            spans = spans[(presses[tick, trial] == 0) | (table.steps.press[spans.step] != 0)]
        spans = flight.take_steps(spans).restart()
        if tick % 4 == 3 or flight.world.areas:
            spans = spans[distinct(spans, spans.script)]
        if tick and (len(spans) > NEAREST * len(trials) or flight.world.timetable):
            spans = guide.pruned(spans, tick)
        spans = flight.move(spans, tick < still)
        tick += 1
        spans = flight.settle(spans)
        note_arrivals()
        spans = spans[tick < lengths[spans.script]]
    row, trial, ticks = np.concatenate([np.zeros((3, 0), np.int64), *arrived], axis=1)
    first_press = np.array(
        [next((c.tick for c in each.inputs if _buttons(table, c.press)), 0) for each in trials]
    )
    return Outcome(log, row, trial, ticks, *_trace_back(log, row, ticks - first_press[trial]))


class _Guide:
    """Keeps the spans of each trial near where its edge passed, or they would scatter."""

    def __init__(self, edges: Sequence[Edge], trials: Sequence[Trial], ticks: int) -> None:
        self._edge = np.array([trial.edge for trial in trials])
        self._ends = np.array([(edge.end[0], *edge.end, NONE) for edge in edges]).T
        self._waypoints = waypoints = np.full((4, ticks, len(edges)), np.nan)
        for index, edge in enumerate(edges):
            if isinstance(edge.script, Script):
                rows = edge.script.tree[edge.script.rows()]
                waypoints[:, rows.tick, index] = rows.lo, rows.hi, rows.y, rows.station
            elif path := edge.path:
                columns = np.array([path.lo, path.hi, path.y, path.station])
                waypoints[:, : len(path) : 4, index] = columns[:, ::4]
        self._is_known = np.isfinite(waypoints[0])

    def pruned(self, spans: Spans, tick: int) -> Spans:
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
        # A shifted input has to do without the movers' being shifted too.
        apart[(some.station != station) & (np.minimum(some.station, station) > NONE)] = np.inf
        order = sort_within(some.script, apart)
        trial, apart, rows = some.script[order], apart[order], rows[order]
        is_near = (np.arange(len(order)) - trial.searchsorted(trial) < NEAREST) & (apart < np.inf)
        kept = np.ones(len(spans), bool)
        kept[rows] = is_near | (apart <= EPSILON)
        return spans[kept]


def _trace_back(log: Spans, row: Ints, ticks: Ints) -> tuple[Floats, Floats, Ints]:
    """The x, so many ticks before each row, that leads to it; and whether that is on a floor."""
    row, lo, hi = row.copy(), log.lo[row], log.hi[row]
    for back in range(ticks.max(initial=0)):
        some = (ticks > back).nonzero()[0]
        at = row[some]
        lo[some] = np.maximum(lo[some] - log.travel_hi[at], log.start_lo[at])
        hi[some] = np.minimum(hi[some] - log.travel_lo[at], log.start_hi[at])
        row[some] = log.parent[at]
    return lo, np.maximum(lo, hi), (log.face[row] != NONE).astype(np.int64)


def _judge(
    table: MotionTable,
    edge: Edge,
    arrivals: dict[Trial, int],
    outcome: Outcome,
    take_off: float,
    room: Floats,
) -> tuple[float, Trial]:
    """An edge's narrowest window, and the trial that leaves the most leeway."""
    given = next(iter(arrivals))
    inputs = _separated(table, edge.inputs(table.steps))
    timed = _timed(table, inputs)
    reach, ample = _most_shift(table, len(timed)), _most_shift(table, 1)
    waits = table.steps.can_wait[outcome.path(arrivals[given]).step[1:]].tolist()
    from_ground = any(outcome.is_grounded[arrival] for arrival in arrivals.values())
    window, best, gain = math.inf, given, 0.0
    for order, moved in enumerate(timed):
        trials = {0: given} | {trial.shift: trial for trial in arrivals if trial.moved == moved}
        first, last = (
            next(n for n in range(reach + 2) if side * n not in trials) for side in (-1, 1)
        )
        if not order and from_ground:
            if not any(trial.still for trial in arrivals):
                # After a run-up it is the time that counts, as the place follows from it.
                window = max(
                    take_off, (first + last - 1) * (inputs[moved].tick > table.physics.coyote_ticks)
                )
                best = max(trials.values(), key=lambda trial: min(room[arrivals[trial]], reach))
            continue
        if inputs[moved].tick >= len(waits) or waits[inputs[moved].tick]:
            continue
        if max(first, last) <= ample:
            window = min(window, first + last - 1)
        # The input that is nearest to an end of its window has the most to gain by a shift.
        leeway = {
            shift: min(shift + first, last - shift, room[arrivals[trials[shift]]] / 2 + 1, 4)
            for shift in range(1 - first, last)
        }
        shift = max(leeway, key=lambda shift: (leeway[shift], -abs(shift)))
        if (gained := (leeway[shift] - leeway[0]) / leeway[0]) > gain:
            best, gain = trials[shift], gained
    return window, best
