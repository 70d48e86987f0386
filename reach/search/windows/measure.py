"""A timing window is measured by playing an edge's inputs with one of them moved."""

import math
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from reach.motion.figures import measure
from reach.search.budget import ample_window
from reach.search.edges import PLACES, Edge
from reach.search.spans.flight import Flight
from reach.search.spans.span import Trail
from reach.search.steps.inputs import Inputs, separated, shifted, timed_changes
from reach.search.sweeps.arrivals import stretches
from reach.search.windows.log import Ways
from reach.search.windows.playback import Trial
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, Mask, firsts
from reach.space.table import Table
from reach.units import CONTACT, EPSILON

LEEWAY = 3  # ticks on either side of an input, beyond which a shift gains nothing
RELEASE_GAIN = 3  # a release that is a tick later goes higher, and may fall so many ticks longer
ALL = -2  # of `Trial.moved`: the whole flight, against the movers' time
MOST_POINTS = 500  # starting points that are tried; each is held against every arrival


def trials_of(flight: Flight, index: int, edge: Edge, up_to: float) -> Iterator[Trial]:
    """The edge's own inputs first, and then those that measure its window up to so many ticks."""
    table, physics = flight.table, flight.table.physics
    inputs = separated(table, edge.inputs(table.steps))
    yield Trial(index, inputs)
    timed = timed_changes(table, inputs) if up_to and not edge.is_measured else []
    judged = _judged(flight, inputs, edge.path) if timed else []
    # Where many inputs are timed, each is tried less far, and a wide window is understated.
    share = min(max(4 / max(len(judged), 1), 0.2), 1)
    reach = math.ceil(min(ample_window(physics) * share, up_to))
    is_timed = bool(timed) and _leaves_a_mover(flight, edge)
    start = inputs[0].tick if is_timed else 0  # after its wait
    for moved in judged:
        order, tick = timed.index(moved), inputs[moved].tick
        earliest = inputs[timed[order - 1]].tick + bool(inputs[moved].press) if order else 0
        # A ledge is one span, so with no run-up a jump from it is moved only through coyote time.
        is_from_ledge = not order and tick - start <= physics.coyote_ticks and edge.changes > 0
        most = reach
        if is_from_ledge and not physics.has_momentum:
            most = int(min(reach, physics.coyote_ticks))
        for shift in filter(None, range(max(-most, earliest - tick), most + 1)):
            overtime = abs(shift)
            if not inputs[moved].press:
                overtime += min(max(RELEASE_GAIN * shift, 0), measure(physics).air_ticks)
            for way in shifted(inputs, moved, shift):
                yield Trial(index, way, moved, shift, overtime=overtime)
    for shift in filter(None, range(-min(reach, start), reach + 1)) if is_timed else ():
        yield Trial(index, shifted(inputs, 0, shift)[0], ALL, shift, overtime=abs(shift))
    if timed and inputs[timed[0]].tick == start:
        rise = math.floor(physics.jump.rise_time * physics.tick_rate)
        yield Trial(index, inputs, still=start + rise, overtime=rise)


class Ends(Table, frozen=True):
    """A row for each way by which a trial arrives."""

    number: Ints  # among the `Ways`
    moved: Ints
    shift: Ints
    still: Ints
    merit: Floats
    # At the first press:
    x: Floats
    room: Floats  # in ticks of running, for this very arrival
    take_off: Floats  # likewise, for all arrivals of its edge that join up with it
    is_grounded: Mask
    # At the start:
    own_lo: Floats  # from where this very way works
    own_hi: Floats
    lo: Floats  # the stretch from which its trial does
    hi: Floats
    aim: Floats  # as `take_off`


def ends_of(
    flight: Flight, edges: Sequence[Edge], trials: Sequence[Trial], ways: Ways
) -> dict[int, Ends]:
    """The `Ends` of each edge that arrives, by its index, with the best row first."""
    stride = flight.table.physics.stride
    kinds = np.array([(each.edge, each.moved, each.shift, each.still) for each in trials])
    room = (ways.press_hi - ways.press_lo) / stride
    merit = np.minimum(room, 16) + np.minimum(ways.landing / stride, 4) - ways.ticks / 100
    number = _like_the_best(ways, kinds[ways.trial, 0], merit)
    ways, room, merit = ways[number], room[number], merit[number]
    edge, moved, shift, still = kinds[trial := ways.trial].T
    source = np.array([each.source for each in edges])[edge]
    left, right = ways.press_lo, ways.press_hi
    # What a mover carries its rider is no room to take off.
    station = np.array([each.first_station(flight.nodes) for each in edges])[edge]
    timetable = flight.world.timetable
    at_start, at_press = (timetable.carried(station, ticks) for ticks in (0, ways.press))
    start, press = (ways.lo - at_start, ways.hi - at_start), (left - at_press, right - at_press)
    lo, hi, ticks = stretches(flight, trial, source, *start)
    # It takes no aim to stand at a wall, or where the player appears.
    margin = np.where((ticks == np.inf) | (source >= flight.nodes.first_visit), stride / 2, EPSILON)
    ends = Ends(
        number, moved, shift, still, merit,
        (left + right) / 2, room, stretches(flight, edge, source, *press)[2],
        ways.is_grounded == 1,
        *start, lo - margin, hi + margin, stretches(flight, edge, source, *start)[2],
    )  # fmt: skip
    parts = np.split(np.arange(len(edge)), firsts(edge).nonzero()[0][1:]) if len(edge) else ()
    return {int(edge[rows[0]]): ends[rows] for rows in parts}


def _like_the_best(ways: Ways, edge: Ints, merit: Floats) -> Ints:
    """The indices of each edge's best way, and then of those that press from the same ledges.

    Else a jump that lands where it began would seem easy, as a later press may do its work.
    """
    order = np.lexsort((-merit, ways.trial))
    via, edge = ways.via[order], edge[order]
    return np.compress(via == via[edge.searchsorted(edge)], order)


class Run(NamedTuple):
    """For each starting point, the shifts of one input that work in a row."""

    first: Ints
    last: Ints
    ticks: Floats  # their count, less what an unlucky starting point takes from it


def judge(flight: Flight, edge: Edge, ends: Ends, path: Trail) -> tuple[float, int]:
    """The narrowest window of an edge's inputs, and the row of `ends` that leaves the most leeway.

    All are measured from one starting point, the best. Were each trial to have its own, a player
    who starts further back could make good any late press.
    """
    physics, own = flight.table.physics, (ends.moved == NONE) & (ends.still == 0)
    limited, take_off = _limited(flight, edge, ends, path)
    if own[0] and not limited:
        return math.inf, 0
    ample = math.ceil(ample_window(physics))
    points, holds, begins = _starting_points(ends, own, physics.stride)
    if not len(points):
        return 0, 0  # it arrived only with an input shifted
    given = (begins & own).argmax(axis=1)  # for each point, a way of the edge's own inputs
    runs = {
        moved: _run(points, holds & (own | (ends.moved == moved)), ends, physics.stride)
        for moved in limited
    }
    windows = [np.full(len(points), np.inf)]
    for moved, run in runs.items():
        if moved == take_off:
            # A stretch lasts longer for a player who is not yet fast.
            slowly = np.minimum(run.ticks.clip(max=ample), ends.aim[given]) * physics.has_momentum
            windows.append(np.maximum(ends.take_off[given], slowly))
        else:
            windows.append(np.where(np.maximum(-run.first, run.last) < ample, run.ticks, np.inf))
    narrowest = np.min(windows, axis=0).round(PLACES)
    best = np.lexsort((ends.merit[given], np.minimum(windows, ample).sum(axis=0), narrowest))[-1]

    def leeway(moved: int) -> Floats:
        """For each arrival, the ticks by which that input might be off."""
        first, last = runs[moved].first[best], runs[moved].last[best]
        inside = np.minimum(ends.shift - first, last - ends.shift)
        inside = np.where(begins[best], np.minimum(inside, LEEWAY), -1)
        if moved != take_off:
            return np.minimum(inside, ends.room / 2)
        # Any starting point will do that leads to the same stretch.
        is_same = ends.take_off == ends.take_off[given[best]]
        return np.maximum(inside, np.where(is_same, ends.room.clip(0, ample) / 2, -1))

    return float(narrowest[best]), _centred(ends, int(given[best]), {m: leeway(m) for m in runs})


def _starting_points(ends: Ends, own: Mask, stride: float) -> tuple[Floats, Mask, Mask]:
    """Some points from which the edge's own inputs work, and two masks with a row for each.

    They are the ways in whose stretch it lies, and those of them that begin at this very point.
    """
    middles = ((ends.own_lo + ends.own_hi) / 2)[own].tolist()
    points = sorted({*ends.lo.tolist(), *middles})
    some = np.array(sorted({*points[:: math.ceil(len(points) / MOST_POINTS)], *middles[:1]}))
    x = some[:, None]
    holds = (ends.lo <= x) & (x <= ends.hi) & (ends.still == 0)
    near = stride / 2 + CONTACT  # a slope is left at points a stride apart
    begins = holds & (ends.own_lo - near <= x) & (x <= ends.own_hi + near)
    works = begins[:, own].any(axis=1)
    return some[works], holds[works], begins[works]


def pauses_of(flight: Flight, path: Trail) -> Ints:
    """The ticks on which a path gets to where it can wait, or onto a mover without a seat."""
    is_pausing = flight.is_unseated[path.face[:-1]]
    is_pausing[1:] |= flight.table.steps.can_wait[path.step[1:-1]] == 1
    return np.flatnonzero(np.diff(is_pausing) & is_pausing[1:])


def _judged(flight: Flight, inputs: Inputs, path: Trail | None) -> list[int]:
    """The timed changes that get a window. A player times each hop between two pauses anew,
    which a mere shift of inputs cannot show: see `HopExplorer`."""
    timed = timed_changes(flight.table, inputs)
    if not (timed and path):
        return timed
    if len(pauses := pauses_of(flight, path)) < 2:
        return timed
    # The jump onto a mover with a period depends on how long the player has waited for it.
    is_fixed = not flight.world.timetable.period[path.station[pauses[0] + 1]]
    first = timed[:1] if is_fixed and inputs[timed[0]].tick <= pauses[0] else []
    return first + [moved for moved in timed if inputs[moved].tick > pauses[-1]]


def _limited(flight: Flight, edge: Edge, ends: Ends, path: Trail) -> tuple[list[int], int]:
    """The inputs that cannot be made at leisure, and the one that leaves the ground, or NONE."""
    table, inputs = flight.table, separated(flight.table, edge.inputs(flight.table.steps))
    timed, waits = timed_changes(table, inputs), table.steps.can_wait[path.step[1:]].tolist()
    is_grounded = ends.is_grounded.any()
    if timed and _leaves_a_mover(flight, edge):
        # Its wait lets a rider make good any shift, so coyote time is measured by its stretch too.
        tick = inputs[timed[0]].tick
        is_grounded |= (path.face[: tick + 1][-1 - table.physics.coyote_ticks :] != NONE).any()
    take_off = timed[0] if timed and is_grounded else NONE

    def can_wait(moved: int) -> bool:
        if moved == take_off:
            return bool(ends.still.any())  # a standing jump works
        return inputs[moved].tick >= len(waits) or bool(waits[inputs[moved].tick])

    judged = _judged(flight, inputs, edge.path or path)
    is_timed = _leaves_a_mover(flight, edge) and take_off in judged
    return [*filterfalse(can_wait, judged), *[ALL] * is_timed], take_off


def _leaves_a_mover(flight: Flight, edge: Edge) -> bool:
    return edge.source in flight.nodes.seated or edge.source in flight.nodes.landings


def _run(points: Floats, works: Mask, ends: Ends, stride: float) -> Run:
    """One input's `Run`. `works` has a row for each point, and a column for each arrival."""
    reach = int(np.abs(ends.shift).max()) + 1
    point, row = works.nonzero()
    # By point and shift: how far to the right the point could lie with that shift working still.
    hi = np.full((len(points), 2 * reach + 1), -np.inf)
    np.maximum.at(hi, (point, ends.shift[row] + reach), ends.hi[row])
    earlier, later = (np.minimum.accumulate(hi[:, reach::side], axis=1) for side in (-1, 1))
    before, after = (each.argmin(axis=1) - 1 for each in (earlier, later))
    every = np.arange(len(points))
    room = np.minimum(earlier[every, before], later[every, after]) - points
    return Run(-before, after, before + after + np.minimum(room / stride, 1))


def _centred(ends: Ends, given: int, leeways: dict[int, Floats]) -> int:
    """The row of `ends` whose shift gains the most leeway over `given`, or else that one."""
    best, gain = given, 1.0
    for moved, leeway in leeways.items():
        score = np.where(ends.moved == moved, 1 + leeway - abs(ends.shift) / 1000, 0)
        if (gained := score.max() / (1 + leeway[given])) > gain:
            best, gain = int(score.argmax()), gained
    return best
