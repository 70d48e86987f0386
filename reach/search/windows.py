"""A timing window is measured by playing an edge's inputs with one of them moved."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from reach.search.edges import AMPLE, PLACES, Edge, stretches
from reach.search.flight import Flight
from reach.search.inputs import Inputs, buttons, separated, shifted, timed_changes
from reach.search.playback import Outcome, Trial
from reach.search.spans import Trail
from reach.search.table import MotionTable
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, Mask, firsts
from reach.space.table import Table
from reach.units import EPSILON

LEEWAY = 3  # ticks on either side of an input, beyond which a shift gains nothing
MOST_POINTS = 500  # that are tried as the start; each is held against every arrival


def trials_of(table: MotionTable, index: int, edge: Edge, up_to: float) -> Iterator[Trial]:
    """The edge's own inputs first, and then those that measure its window up to so many ticks."""
    physics, inputs = table.physics, separated(table, edge.inputs(table.steps))
    yield Trial(index, inputs)
    timed = timed_changes(table, inputs) if up_to and not edge.is_measured else []
    # Where many inputs are timed, each is tried less far, and a wide window is understated.
    share = min(max(4 / max(len(timed), 1), 0.2), 1)
    reach = math.ceil(min(AMPLE * physics.tick_rate * share, up_to))
    for order, moved in enumerate(timed):
        tick = inputs[moved].tick
        earliest = inputs[timed[order - 1]].tick + bool(inputs[moved].press) if order else 0
        # A ledge is one span, so with no run-up a jump from it is moved only through coyote time.
        is_from_ledge = not order and tick <= physics.coyote_ticks and edge.changes > 0
        most = reach
        if is_from_ledge and not physics.has_momentum:
            most = int(min(reach, physics.coyote_ticks))
        for shift in filter(None, range(max(-most, earliest - tick), most + 1)):
            yield from (Trial(index, way, moved, shift) for way in shifted(inputs, moved, shift))
    if timed and not inputs[timed[0]].tick:
        yield Trial(index, inputs, still=math.floor(physics.jump.rise_time * physics.tick_rate))


class Ends(Table, frozen=True):
    """A row for each arrival of a trial."""

    number: Ints  # in the `Outcome`
    moved: Ints
    shift: Ints
    still: Ints
    merit: Floats
    # At the first press:
    x: Floats
    room: Floats  # in ticks of running, for this very arrival
    take_off: Floats  # and for all of its edge, as far as they join up with it
    is_grounded: Mask
    # At the start:
    lo: Floats  # the stretch from which its trial works
    hi: Floats
    aim: Floats  # as `take_off`


def ends_of(
    flight: Flight, edges: Sequence[Edge], trials: Sequence[Trial], outcome: Outcome
) -> dict[int, Ends]:
    """For each edge that arrives, with the best first."""
    table, trial = flight.table, outcome.trial
    presses = [next((c.tick for c in t.inputs if buttons(table, c.press)), 0) for t in trials]
    edge, moved, shift, still = np.array([(t.edge, *t[2:]) for t in trials])[trial].T
    source = np.array([each.source for each in edges])[edge]
    stride = table.physics.stride
    left, right, is_grounded = outcome.at(np.array(presses)[trial])
    room, landing = (right - left) / stride, (outcome.ends.hi - outcome.ends.lo) / stride
    merit = np.minimum(room, 16) + np.minimum(landing, 4) - outcome.ticks / 100
    start = outcome.at(0 * trial)[:2]
    lo, hi, ticks = stretches(flight, trial, source, *start)
    # It takes no aim to stand at a wall, or where the player appears.
    margin = np.where((ticks == np.inf) | (source >= flight.nodes.first_visit), stride / 2, EPSILON)
    ends = Ends(
        np.arange(len(trial)), moved, shift, still, merit,
        (left + right) / 2, room, stretches(flight, edge, source, left, right)[2], is_grounded,
        lo - margin, hi + margin, stretches(flight, edge, source, *start)[2],
    )  # fmt: skip
    order = np.lexsort((-merit, trial))
    parts = np.split(order, firsts(edge[order]).nonzero()[0][1:]) if len(order) else ()
    return {int(edge[rows[0]]): ends[rows] for rows in parts}


def judge(table: MotionTable, inputs: Inputs, ends: Ends, path: Trail) -> tuple[float, int]:
    """The narrowest window of some inputs, and the row of `ends` that leaves the most leeway.

    All are measured from one starting point, the best. Were each trial to have its own, a player
    who starts further back could make good any late press.
    """
    physics, own = table.physics, (ends.moved == NONE) & (ends.still == 0)
    stride, ample = physics.stride, math.ceil(AMPLE * physics.tick_rate)
    points = np.unique(ends.lo)
    points = np.union1d(points[:: math.ceil(len(points) / MOST_POINTS)], ends.lo[:1])
    holds = (ends.lo <= points[:, None]) & (points[:, None] <= ends.hi) & (ends.still == 0)
    if not (works := holds[:, own].any(axis=1)).any():
        return 0, 0  # it arrived only with an input shifted
    points, holds = points[works], holds[works]
    given = (holds & own).argmax(axis=1)
    waits = table.steps.can_wait[path.step[1:]].tolist()
    windows, runs, take_off = [np.full(len(points), np.inf)], {}, None
    for order, moved in enumerate(timed_changes(table, inputs)):
        tick, is_take_off = inputs[moved].tick, not order and ends.is_grounded.any()
        if ends.still.any() if is_take_off else tick >= len(waits) or waits[tick]:
            continue
        first, last, hi = _runs(holds & (own | (ends.moved == moved)), ends)
        # Their count, less what an unlucky starting point takes from it.
        ticks = last - first + np.minimum((hi - points) / stride, 1)
        if is_take_off:
            # A stretch lasts longer for a player who is not yet fast.
            slowly = np.minimum(np.minimum(ticks, ample), ends.aim[given]) * physics.has_momentum
            ticks, take_off = np.maximum(ends.take_off[given], slowly), moved
        else:
            ticks[np.maximum(-first, last) >= ample] = np.inf
        runs[moved] = first, last
        windows.append(ticks)
    narrowest = np.min(windows, axis=0).round(PLACES)
    point = np.lexsort((ends.merit[given], np.minimum(windows, ample).sum(axis=0), narrowest))[-1]
    leeways = {}
    for moved, (first, last) in runs.items():
        inside = np.minimum(ends.shift - first[point], last[point] - ends.shift)
        inside = np.where(holds[point], np.minimum(inside, LEEWAY), -1)
        leeways[moved] = np.minimum(inside, ends.room / 2)
        if moved == take_off:  # any starting point will do that leads to the same stretch
            is_same = ends.take_off == ends.take_off[given[point]]
            leeways[moved] = np.maximum(inside, np.where(is_same, ends.room.clip(0, ample) / 2, -1))
    return float(narrowest[point]), _centred(ends, int(given[point]), leeways)


def _centred(ends: Ends, given: int, leeways: dict[int, Floats]) -> int:
    """The input that is nearest to an end of its window has the most to gain by a shift."""
    best, gain = given, 1.0
    for moved, leeway in leeways.items():
        score = np.where(ends.moved == moved, 1 + leeway - abs(ends.shift) / 1000, 0)
        if (gained := score.max() / (1 + leeway[given])) > gain:
            best, gain = int(score.argmax()), gained
    return best


def _runs(works: Mask, ends: Ends) -> tuple[Ints, Ints, Floats]:
    """For each starting point: the first and the last of the shifts that work in a row, and how
    far to the right it could lie with all of them working still."""
    reach = int(np.abs(ends.shift).max()) + 1
    point, row = works.nonzero()
    hi = np.full((len(works), 2 * reach + 1), -np.inf)
    np.maximum.at(hi, (point, ends.shift[row] + reach), ends.hi[row])
    earlier, later = (np.minimum.accumulate(hi[:, reach::side], axis=1) for side in (-1, 1))
    before, after = (each.argmin(axis=1) - 1 for each in (earlier, later))
    every = np.arange(len(works))
    return -before, after, np.minimum(earlier[every, before], later[every, after])
