"""Playing given inputs from a whole ledge at once, to learn where they work, and how surely.

A timing window is measured by playing an edge's inputs with one of them moved earlier and later.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from reach.moves.tick import PRESS
from reach.search.budget import BELOW_A_TICK, Budget
from reach.search.edges import AMPLE, Change, Edge, Inputs, take_off_windows
from reach.search.flight import Flight
from reach.search.playback import Outcome, Trial, play_trials
from reach.search.spans import Trail
from reach.search.table import MotionTable
from reach.space.intervals import Floats, best_of

TRIALS_AT_ONCE = 4000
RECENTRINGS = 2
# While the flight is lost: the spans that are followed for each trial, and the ticks of running
# between the points on a slope.
TRIES = (3, 1), (200, 1), (200, BELOW_A_TICK[0])


def measure(flight: Flight, edges: Sequence[Edge], budget: Budget, least: float) -> list[Edge]:
    """As `rehearse`. A search finds a flight at the rim of what works, so one whose window is
    under `least` is measured again from the middle."""
    best = rehearse(flight, edges, budget, True)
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


def rehearse(flight: Flight, edges: Sequence[Edge], budget: Budget, measure: bool) -> list[Edge]:
    """Each edge with its `path`, which is None if its inputs do not arrive.

    With `measure`, an estimated window is measured, and the inputs move toward its middle.
    """
    rehearsed, lost = list(edges), list(range(len(edges)))
    for most, ticks in TRIES:
        if not lost or (ticks < 1 and not flight.world.faces.slope.any()):
            break
        flight = Flight(flight.nodes, flight.table.physics, ticks) if ticks < 1 else flight
        again = _in_batches(flight, [edges[index] for index in lost], budget, measure, most)
        for index, edge in zip(lost, again, strict=True):
            rehearsed[index] = edge
        lost = [index for index in lost if not rehearsed[index].path]
    return rehearsed


def _in_batches(
    flight: Flight, edges: Sequence[Edge], budget: Budget, measure: bool, most: int
) -> Iterator[Edge]:
    some, trials = list[Edge](), list[Trial]()
    for count, edge in enumerate(edges, 1):
        trials += _trials(flight.table, len(some), edge, measure and not edge.is_measured)
        some.append(edge)
        if len(trials) >= TRIALS_AT_ONCE or count == len(edges):
            outcome = play_trials(flight, some, trials, budget, most)
            yield from _rehearsed(flight, some, trials, outcome, measure)
            some, trials = [], []


def _rehearsed(
    flight: Flight, edges: list[Edge], trials: list[Trial], outcome: Outcome, measure: bool
) -> list[Edge]:
    table, ends = flight.table, outcome.ends
    presses = [next((c.tick for c in t.inputs if _buttons(table, c.press)), 0) for t in trials]
    lo, hi, is_grounded = outcome.at(np.array(presses)[outcome.trial])
    of_edge = np.array([trial.edge for trial in trials])[outcome.trial]
    take_off = take_off_windows(flight, of_edge, np.array([e.source for e in edges]), lo, hi)
    stride = table.physics.ground.speed * table.physics.dt
    room, landing = (hi - lo) / stride, (ends.hi - ends.lo) / stride
    merit = np.minimum(room, 16) + np.minimum(landing, 4) - outcome.ticks / 100
    worked: dict[int, dict[Trial, int]] = {}
    for arrival in best_of(outcome.trial, merit).tolist():
        trial = trials[outcome.trial[arrival]]
        worked.setdefault(trial.edge, {})[trial] = arrival
    chosen, edges = {index: next(iter(each)) for index, each in worked.items()}, list(edges)

    def paths(indices: list[int]) -> Iterator[tuple[int, Trail]]:
        arrivals = np.array([worked[index][chosen[index]] for index in indices], np.int64)
        return zip(indices, outcome.paths(arrivals), strict=True)

    for index, path in paths([i for i in worked if measure and not edges[i].is_measured]):
        edge, arrivals = edges[index], worked[index]
        from_ground = float(take_off[index]) if is_grounded[[*arrivals.values()]].any() else None
        window, chosen[index] = _judge(table, edge, arrivals, path, from_ground, room)
        edges[index] = edge._replace(window=window, is_measured=True)
    for index, path in paths([*worked]):
        arrival = worked[index][chosen[index]]
        edges[index] = edges[index]._replace(
            script=chosen[index].inputs,
            start_x=float(lo[arrival] + hi[arrival]) / 2,
            end=(float(path.lo[-1] + path.hi[-1]) / 2, float(path.y[-1])),
            ticks=len(path) - 1,
            path=path,
        )
    return edges


def _buttons(table: MotionTable, press: int) -> int:
    return table.bits([key[1:] for key in table.names(press) if key.startswith(PRESS)])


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


def _judge(
    table: MotionTable,
    edge: Edge,
    arrivals: dict[Trial, int],
    path: Trail,
    take_off: float | None,
    room: Floats,
) -> tuple[float, Trial]:
    """An edge's narrowest window, and the trial that leaves the most leeway.

    `take_off` is the window of a first press on the ground, and None for one in the air.
    """
    given = next(iter(arrivals))
    inputs = _separated(table, edge.inputs(table.steps))
    timed = _timed(table, inputs)
    reach, ample = _most_shift(table, len(timed)), _most_shift(table, 1)
    waits = table.steps.can_wait[path.step[1:]].tolist()
    window, best, gain = math.inf, given, 0.0
    for order, moved in enumerate(timed):
        trials = {0: given} | {trial.shift: trial for trial in arrivals if trial.moved == moved}
        first, last = (
            next(n for n in range(reach + 2) if side * n not in trials) for side in (-1, 1)
        )
        if not order and take_off is not None:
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
