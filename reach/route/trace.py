"""The way back through merged spans: an edge's launches are flown again, keeping every tick."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reach.simulator.player import NO_BUTTONS, Button
from reach.space.intervals import Floats, Ints, Mask
from reach.sweep.edges import Edge
from reach.sweep.launches import Launches, Mode
from reach.sweep.moves import offers
from reach.sweep.search import Sweep
from reach.sweep.spans import Spans

NOISE = 1e-8
History = list[tuple[Spans, Spans]]
Interval = tuple[float, float]
ANYWHERE = (-math.inf, math.inf)


@dataclass(frozen=True)
class Step:
    """One tick of a flight: its buttons, and where the stick has to have taken the body."""

    mode: Mode
    press: frozenset[Button]
    cuts_jump: bool
    stick: float | None  # None where any input that keeps within the bounds will do
    travel: Interval  # how far the tick can move the body
    y: float | None  # afterwards; None on the ground
    y_before: float
    clear_of: Interval = ANYWHERE  # corners, hazards and ledge ends, to be given a wide berth
    within: Interval = ANYWHERE  # what the next move needs
    room: float = math.inf  # the width of all that is possible on this tick
    slides: bool = False  # down a wall


def trace(sweep: Sweep, edges: Sequence[Edge]) -> dict[Edge, list[Step]]:
    """Each flight's ticks. A first step, which takes no tick, bounds where they may start."""
    flights = {edge: edge.arrivals for edge in edges if edge.arrivals}
    # Launches of one generation are flown together, which costs little more than flying one.
    needed: defaultdict[tuple[Launches, bool], set[int]] = defaultdict(set)
    sweeps = {}
    for edge, arrivals in flights.items():
        for launches, launch in _lineage(
            arrivals.launches, int(arrivals.spans.launch[edge.witness])
        ):
            needed[launches, launches.mode_of(launch).grounded].add(launch)
            sweeps[launches] = replace(sweep, resolution=arrivals.resolution)
    histories = {}
    for (launches, _), some in needed.items():
        spans = launches.spans[np.isin(launches.spans.launch, list(some))]
        history = list(sweeps[launches].ticks(launches, spans, trace=True))
        histories.update({(launches, launch): history for launch in some})
    return {
        edge: _steps(
            sweeps[found.launches], found.launches, found.spans[np.array([edge.witness])], histories
        )
        for edge, found in flights.items()
    }


def _lineage(launches: Launches, launch: int) -> Iterator[tuple[Launches, int]]:
    yield launches, launch
    if launches.before:
        yield from _lineage(launches.before, int(launches.parent[launch]))


def _steps(
    sweep: Sweep,
    launches: Launches,
    arrival: Spans,
    histories: Mapping[tuple[Launches, int], History],
) -> list[Step]:
    (_, launch), *ancestors = _lineage(launches, int(arrival.launch[0]))
    mode = launches.mode_of(launch)
    history = histories[launches, launch][: int(arrival.age[0]) + mode.grounded]
    last, wanted = history[-1][1], (float(arrival.lo[0]), float(arrival.hi[0]))
    alike = _alike(last, arrival, "launch", "vx", "stick")
    if not mode.grounded:
        alike &= _alike(last, arrival, "y", "vy", "at", "cut_short")
    piece = last[_widest(last, alike, wanted)]
    steps, start, wanted = _unwind(sweep, launches, launch, history, piece, wanted)
    steps[-1] = replace(steps[-1], clear_of=_meet(steps[-1].clear_of, _firm(arrival, piece)))

    for launches, launch in ancestors:
        history = histories[launches, launch]
        offer, piece = _offered(sweep, launches, launch, history, mode, start, wanted)
        wanted, mode = _meet(wanted, (offer.lo[0], offer.hi[0])), launches.mode_of(launch)
        history = history[: int(piece.age[0]) + mode.grounded]
        earlier, start, wanted = _unwind(sweep, launches, launch, history, piece, wanted)
        # A launch that took no tick hands on what the move after it needs.
        earlier[-1] = replace(earlier[-1], within=_meet(_firm(offer, piece), steps[0].within))
        steps = earlier + steps[1:]
    return steps


def _offered(
    sweep: Sweep,
    launches: Launches,
    launch: int,
    history: History,
    mode: Mode,
    start: Spans,
    wanted: Interval,
) -> tuple[Spans, Spans]:
    """The offer that became `start`, and the span that made it."""
    flown = Spans.join([after[after.launch == launch] for _, after in history])
    numbered = flown.but(tag=np.arange(len(flown)))
    now = next(sweep.moments(launches, numbered))
    found = Spans.join([spans for spans, offered in offers(now) if offered == mode])
    alike = _alike(found, start, "y", "vy", "lock", "cut_short")
    if sweep.physics.has_momentum or start.lock[0]:
        alike &= found.vx == start.vx
    offer = found[_widest(found, alike, wanted)]
    return offer, flown[offer.tag.astype(np.int64)]


def _unwind(
    sweep: Sweep, launches: Launches, launch: int, history: History, piece: Spans, wanted: Interval
) -> tuple[list[Step], Spans, Interval]:
    """A launch's steps up to `piece`, the span it began as, and the part of that which leads on."""
    mode, steps = launches.mode_of(launch), []
    own = launches.spans[launches.spans.launch == launch]
    for tick in range(len(history) - 1, mode.grounded - 1, -1):
        before = history[tick][0][piece.tag.astype(np.int64)]
        lo, hi = _meet(wanted, (piece.lo[0], piece.hi[0]))
        travel = float(piece.travel_lo[0]), float(piece.travel_hi[0])
        wanted = _meet((lo - travel[1], hi - travel[0]), (piece.start_lo[0], piece.start_hi[0]))

        earlier = history[tick - 1][1] if tick else own
        alike = _alike(earlier, before, "launch", "y", "lock", "vx", "at")
        if tick > mode.grounded and (mode.grounded or tick % sweep.resolution.steer):
            alike &= np.sign(earlier.stick) == before.stick
        released = np.maximum(earlier.vy * mode.arc.release_cut, -mode.arc.release_speed)
        cuts = (earlier.cut_short < before.cut_short) & (released == before.vy)
        alike &= cuts | _alike(earlier, before, "vy", "cut_short")
        steady = sweep.physics.air.speed * sweep.physics.dt * (earlier.stick == before.stick)
        index = _widest(earlier, alike, wanted, steady)

        first = tick == 0
        free = mode.climbing or not sweep.physics.has_momentum
        stick = mode.stick * first if before.lock[0] else None if free else float(before.stick[0])
        cone = before.but(lo=before.lo + travel[0], hi=before.hi + travel[1])
        room = float(piece.hi[0] - piece.lo[0])
        steps.append(
            Step(
                mode,
                press=mode.press if first else NO_BUTTONS,
                cuts_jump=bool(cuts[index[0]]),
                stick=stick,
                travel=travel,
                y=None if piece.at[0] >= 0 else float(piece.y[0]),
                y_before=float(piece.y_before[0]),
                clear_of=_firm(piece, cone)
                if room
                else _meet(ANYWHERE, (piece.lo[0], piece.hi[0])),
                room=room,
                slides=mode.slides and first,
            )
        )
        piece = earlier[index]
    bounds = float(piece.lo[0]), float(piece.hi[0])
    opening = Step(mode, NO_BUTTONS, False, 0, (0, 0), None, 0, bounds, room=bounds[1] - bounds[0])
    return [opening, *reversed(steps)], piece, _meet(wanted, bounds)


def _alike(spans: Spans, one: Spans, *columns: str) -> Mask:
    rows = [Spans.columns.index(name) for name in columns]
    same: Mask = (spans.table[rows] == one.table[rows]).all(axis=0)
    return same


def _widest(spans: Spans, alike: Mask, wanted: Interval, bonus: Floats | float = 0.0) -> Ints:
    """The index, in an array, of the span of those `alike` that shares most with an interval."""
    shared = np.minimum(spans.hi, wanted[1]) - np.maximum(spans.lo, wanted[0])
    score = np.where(alike & (shared >= -NOISE), shared + np.minimum(bonus, shared), -np.inf)
    assert score.max() > -np.inf, "a span has no predecessor"
    return np.array([score.argmax()])


def _firm(part: Spans, whole: Spans) -> Interval:
    """The ends of a span at which something has cut it short."""
    lo, hi = float(part.lo[0]), float(part.hi[0])
    cut_left, cut_right = lo > whole.lo[0] + NOISE, hi < whole.hi[0] - NOISE
    return lo if cut_left else -math.inf, hi if cut_right else math.inf


def _meet(one: Interval, other: Interval) -> Interval:
    return float(max(one[0], other[0])), float(min(one[1], other[1]))
