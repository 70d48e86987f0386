"""Moving platforms, as rows of stations: the places at which they can be found.

A timed mover has a station for each tick. Any other is wherever the player waits for it.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from reach.config.schema import Body
from reach.level.geometry import bounds_of
from reach.level.model import Level, Point, Thing
from reach.space.faces import NONE, Faces
from reach.space.intervals import Floats, Ints, Mask
from reach.units import EPSILON

# In pixels a second, of a `once` mover that has no period.
USUAL_SPEED = 60
POINTS_TO_A_BEND = 16
GONE_BITS = 60  # of the number in which a flight keeps the `once` movers that it has left
LONGEST_CYCLE = 2**32  # ticks; a longer one is forgotten, or it might overflow

Parked = tuple[int, ...]  # the things of `once` movers that were ridden before play began
Started = tuple[tuple[int, int], ...]  # the thing of a `once` mover, and when it was stood on


class Station(Struct, frozen=True):
    thing: int
    offset: Point
    tick: int = NONE  # of a timed mover: of the level's clock, or since it was stood on
    period: int = 0  # in ticks, if it repeats


class Known(NamedTuple):
    """What some flights know of the movers' time."""

    station: Ints  # where the one that was last ridden is by now, or NONE
    earlier: Ints  # likewise, of one before that: see `Timetable._remembered`
    gone: Ints  # the `once` movers that were left: see `Timetable._gone_after`
    cycle: Ints  # the ticks in which all that were ridden repeat together; 0 until one does
    clock: Ints  # the level's, within that cycle


class Timetable:
    """How the timed movers go. Arrays are indexed by station, with a last entry for none.

    A `once` mover waits at its start, or at its end if it is `parked`. One that `may_be_parked` is
    met at either.
    """

    def __init__(
        self, stations: tuple[Station, ...], parked: Parked = (), may_be_parked: Parked = ()
    ) -> None:
        self.parked = parked
        rows = [(s.thing, s.tick, s.period) for s in stations] + [(NONE, NONE, 0)]
        self.mover, self.tick, self.period = np.array(rows).T
        every, self.is_timed = np.arange(len(rows)), self.tick != NONE
        goes_on = self.is_timed & (np.roll(self.mover, -1) == self.mover)
        self.next = np.where(goes_on, every + 1, every - np.maximum(self.period - 1, 0))
        self.next[-1] = NONE
        self.is_parked = self.is_timed & (self.next == every)
        self.moves = self.is_timed & ~self.is_parked
        self.offset = np.array([*(station.offset for station in stations), (0, 0)], float)
        self.dx, self.dy = (self.offset[self.next] - self.offset).T
        others = self.mover[(self.dx != 0) | (self.dy < 0)]
        self.falls = self.is_timed & ~np.isin(self.mover, others)  # straight down, and only once
        self.lift = np.zeros(len(rows))  # how far it rose to get here
        np.maximum.at(self.lift, self.next, -self.dy)
        firsts = (self.tick == 0).nonzero()[0].tolist()
        self.may_start = (self.tick == 0) & (self.period == 0) & ~np.isin(self.mover, parked)
        self.waits = self.may_start | self.is_parked & np.isin(self.mover, parked + may_be_parked)
        goes_once = self.is_timed & (self.period == 0)
        self.is_away = goes_once & ~self.waits  # until it is set off
        self._rank = np.where(self.may_start & (self.dy < 0), -1, self.mover != NONE)
        self._surely_waits = self.waits & ~np.isin(self.mover, may_be_parked)
        self._digit = (goes_once & (self.tick == 0)).cumsum() * goes_once
        self._base = int(self._digit.max(initial=1)) + 1
        self._places = self._base ** np.arange(int(GONE_BITS / math.log2(self._base)))
        self.firsts = {first: int((self.mover == self.mover[first]).sum()) for first in firsts}

    def __bool__(self) -> bool:
        return bool(self.firsts)

    def present(self, clock: int, started: Started) -> Iterator[int]:
        """Where each timed mover is."""
        since = dict(started)
        for first, count in self.firsts.items():
            if self.period[first]:
                yield first + clock % count
            else:
                ridden = clock - since.get(self.mover[first], clock)
                yield first + min(ridden if self.may_start[first] else count, count - 1)

    def handicap(self, station: Any, ridden: Any) -> Any:
        """Of floors at one height, a fixed one is met first, and then the deck that is being
        ridden. But a `once` lift comes before both, or one that lies in a floor would never go."""
        return EPSILON * self._rank[station] * (1 + (station != ridden) / 2)

    def after(self, station: Ints, ticks: Ints | int) -> Ints:
        """Where movers with a period are so many ticks on. Other stations stay as they are."""
        tick, period = self.tick[station], self.period[station]
        return np.where(period > 0, station - tick + (tick + ticks) % period.clip(1), station)

    def carried(self, station: Ints, ticks: Ints | int) -> Floats:
        """How far to the right of their first stations they are then."""
        first = self.after(station, -self.tick[station])
        return np.asarray(self.offset[self.after(station, ticks), 0] - self.offset[first, 0])

    def alone(self, station: Ints) -> Known:
        """What flights know that have ridden nothing else."""
        cycle, none = self.period[station], np.full(len(station), NONE)
        return Known(station, none, 0 * none, cycle, self.tick[station] * (cycle > 0))

    def boarding(self, known: Known, station: Ints) -> Known:
        """What is known once the flights have met some stations."""
        cycle = np.where(known.cycle > LONGEST_CYCLE, 0, known.cycle).clip(1)
        period = self.period[station].clip(1)
        # The Chinese remainder theorem gives the one round of the cycle that fits this period too.
        shared = np.gcd(cycle, period)
        rounds, ahead = period // shared, (self.tick[station] - known.clock) // shared
        inverse = np.frompyfunc(pow, 3, 1)(cycle // shared, -1, rounds).astype(np.int64)
        clock, cycle = known.clock + cycle * (ahead * inverse % rounds), cycle * rounds
        earlier = self._remembered(np.array([known.station, known.earlier]), station)
        gone = self._gone_after(known.gone, known.station)
        return Known(station, earlier, gone, cycle * (cycle > 1), clock % cycle)

    def _remembered(self, known: Ints, boarded: Ints) -> Ints:
        """Of two rows of stations, the one with the longest period that `boarded` does not tell.
        Failing that the first, if it is of a `once` mover, which may yet catch the player."""
        period, own = self.period[known], self.period[boarded]
        is_told = (own > 0) & (own % period.clip(1) == 0)
        first, second = np.where(is_told, 0, period)
        is_first = (first > second) | (second == 0) & (self._digit[known[0]] > 0)
        return np.where(is_first, known[0], np.where(second > 0, known[1], NONE))

    def _gone_after(self, gone: Ints, left: Ints) -> Ints:
        """With the `once` movers of the stations that are `left`. Each is a digit of the number,
        which loses the oldest when it is full."""
        digit = self._digit[left]
        return np.where(digit > 0, gone % self._places[-1] * self._base + digit, gone)

    def may_meet(self, known: Known, station: Ints, every: int) -> Mask:
        """Whether a mover can be at `station`. Those that are `gone` do not wait at their starts.

        Where the player has the choice by waiting, only one tick in `every` is tried.
        """
        is_own = self.mover[known.station] == self.mover[station]
        may = np.where(is_own, known.station == station, self.waits[station])
        if len(rows := (self.may_start[station] & (known.gone != 0)).nonzero()[0]):
            digits = known.gone[rows, None] // self._places % self._base
            may[rows] &= (digits != self._digit[station[rows], None]).all(axis=1)
        may |= (known.earlier == station) | ~self.is_timed[station]
        rows = self.period[station].nonzero()[0]
        may[rows] = self.is_in_step(known.cycle[rows], known.clock[rows], station[rows], every)
        return np.asarray(may)

    def is_in_step(self, cycle: Ints, clock: Ints, station: Ints, every: int = 1) -> Mask:
        """As `may_meet`, for the stations of movers with a period."""
        step = np.where(cycle, np.gcd(cycle, self.period[station]), every)
        return np.asarray((self.tick[station] - clock) % step == 0)

    def must_meet(self, known: Known, station: Ints) -> Mask:
        """Of the stations that may be met, those that no waiting avoids."""
        period = self.period[station]
        keeps_step = (period > 0) & (known.cycle > 0) & (known.cycle % period.clip(1) == 0)
        is_ridden = (known.station == station) | (known.earlier == station)
        return np.asarray(
            keeps_step | is_ridden & self.is_timed[station] | self._surely_waits[station]
        )


def find_stations(
    level: Level, body: Body, tick_rate: float, floors: Callable[[], Faces]
) -> tuple[Station, ...]:
    stations: list[Station] = []
    for index, thing in enumerate(level.things):
        if thing.role == "mover":
            timed = is_timed(thing)
            stations += (
                _timed(index, thing, tick_rate) if timed else _any(index, thing, body, floors)
            )
    return tuple(stations)


def is_timed(thing: Thing) -> bool:
    return bool(thing.options.period or thing.options.once) and len(set(thing.path)) > 1


def track(thing: Thing) -> Floats:
    """The offsets through which a mover travels."""
    points = np.array(thing.path or ((0.0, 0.0),), float)
    return _b_spline(points) if thing.options.smooth and len(points) > 2 else points


def _any(index: int, thing: Thing, body: Body, floors: Callable[[], Faces]) -> Iterator[Station]:
    """Stations lie less than a body apart, so that no wall or hazard fits between two."""
    points = track(thing)
    if thing.options.smooth:
        points = _along(points, np.linspace(0, 1, 2 + int(_lengths(points)[-1] / body.width)))
    offsets = [points[0].tolist()]
    for (x0, y0), (x1, y1) in pairwise(points.tolist()):
        steps = math.floor(max(abs(x1 - x0) / body.width, 2 * abs(y1 - y0) / body.height)) + 1
        stops = np.linspace((x0, y0), (x1, y1), steps + 1)
        if y0 != y1:
            stops = _with_landings(stops, thing, body, floors())
        offsets += stops[1:].tolist()
    return (Station(index, (x, y)) for x, y in offsets)


def _with_landings(stops: Floats, thing: Thing, body: Body, floors: Faces) -> Floats:
    """A lift also stops level with each floor that it passes: a low doorway has no other way in."""
    (x0, y0), (x1, y1) = stops[[0, -1]]
    left, top, right, _ = bounds_of(thing.shapes)
    y = floors.y0 - top
    share = (y - y0) / (y1 - y0)
    x, half = x0 + share * (x1 - x0), body.width / 2
    is_beside = (floors.x0 <= x + right + half) & (x + left - half <= floors.x1)
    is_met = is_beside & (floors.slope == 0) & (share > 0) & (share < 1)
    stops = np.concatenate([np.column_stack([x, y])[is_met], stops])
    _, order = np.unique((stops[:, 1] * np.sign(y1 - y0)).round(6), return_index=True)
    return stops[order]


def _timed(index: int, thing: Thing, tick_rate: float) -> Iterator[Station]:
    """At an even speed: there and back, or round a closed path."""
    points, options = track(thing), thing.options
    assert not (isinstance(options.period, str) or isinstance(options.phase, str))
    is_loop = thing.path[0] == thing.path[-1]
    seconds = options.period or _lengths(points)[-1] / USUAL_SPEED * (2 - is_loop)
    ticks = max(2, round(seconds * tick_rate))
    if options.once:
        # Its end is there twice: on arriving it still scoops up a body, but not once it is parked.
        share = np.append(np.linspace(0, 1, ticks // (2 - is_loop) + 1), 1)
    else:
        share = (np.arange(ticks) / ticks + options.phase) % 1
        share = share if is_loop else 1 - np.abs(1 - 2 * share)
    for tick, (x, y) in enumerate(_along(points, share).round(4).tolist()):
        yield Station(index, (x, y), tick, 0 if options.once else ticks)


def _lengths(points: Floats) -> Floats:
    return np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())


def _along(points: Floats, share: Floats) -> Floats:
    lengths = _lengths(points)
    return np.column_stack([np.interp(share * lengths[-1], lengths, axis) for axis in points.T])


def _b_spline(points: Floats) -> Floats:
    """Uniform and cubic. An open path keeps its ends, and a closed one is smooth all round."""
    if (points[0] == points[-1]).all():
        points = points[np.arange(-1, len(points) + 1) % (len(points) - 1)]
    else:
        points = points[np.clip(np.arange(-2, len(points) + 2), 0, len(points) - 1)]
    t = np.linspace(0, 1, POINTS_TO_A_BEND + 1)[:, None]
    weights = (
        np.hstack([(1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, 3 * (t + t**2 - t**3) + 1, t**3]) / 6
    )
    bends = [weights @ points[first : first + 4] for first in range(len(points) - 3)]
    return np.concatenate([bends[0][:1], *(bend[1:] for bend in bends)])
