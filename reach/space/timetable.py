"""Where the timed movers are on each tick, and what a flight can know of that."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from reach.level.model import Point
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, Mask
from reach.units import EPSILON

GONE_BITS = 60  # the size of `Known.gone`, which lists the `once` movers that a flight has left
LONGEST_CYCLE = 2**32  # ticks; a longer one is forgotten, or it might overflow

Parked = tuple[int, ...]  # the things of `once` movers that were ridden before play began
Started = tuple[tuple[int, int], ...]  # the thing of a `once` mover, and when it was stood on


class Station(Struct, frozen=True):
    thing: int
    offset: Point
    tick: int = NONE  # if timed: the tick within the period, or since a `once` mover was stood on
    period: int = 0  # in ticks, if it repeats


class Known(NamedTuple):
    """What some flights know of the movers' time."""

    station: Ints  # where the mover that was last ridden is by now, or NONE
    earlier: Ints  # the same for a mover ridden before that: see `Timetable._remembered`
    gone: Ints  # the `once` movers that were left: see `Timetable._gone_after`
    cycle: Ints  # the ticks in which all that were ridden repeat together; 0 until one does
    clock: Ints  # the level's tick, within that cycle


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
        self.falls = self.is_timed & ~np.isin(self.mover, others)  # goes straight down, once
        self.lift = np.zeros(len(rows))  # how far the mover rose to get to this station
        np.maximum.at(self.lift, self.next, -self.dy)
        firsts = (self.tick == 0).nonzero()[0].tolist()
        self.may_start = (self.tick == 0) & (self.period == 0) & ~np.isin(self.mover, parked)
        self.waits = self.may_start | self.is_parked & np.isin(self.mover, parked + may_be_parked)
        goes_once = self.is_timed & (self.period == 0)
        self.is_away = goes_once & ~self.waits  # the mover is not here until it is set off
        self._rank = np.where(self.may_start & (self.dy < 0), -1, self.mover != NONE)
        self._surely_waits = self.waits & ~np.isin(self.mover, may_be_parked)
        self._digit = (goes_once & (self.tick == 0)).cumsum() * goes_once
        self._base = int(self._digit.max(initial=1)) + 1
        self._places = self._base ** np.arange(int(GONE_BITS / math.log2(self._base)))
        self.firsts = {first: int((self.mover == self.mover[first]).sum()) for first in firsts}

    def __bool__(self) -> bool:
        return bool(self.firsts)

    def present(self, clock: int, started: Started) -> Iterator[int]:
        """The station at which each timed mover is."""
        since = dict(started)
        for first, count in self.firsts.items():
            if self.period[first]:
                yield first + clock % count
            else:
                ridden = clock - since.get(self.mover[first], clock)
                yield first + min(ridden if self.may_start[first] else count, count - 1)

    def handicap(self, station: Any, ridden: Any) -> Any:
        """A tiny depth to add to a floor's, to settle which of those at one height is met.

        A fixed floor is met first, and then the deck that is being ridden. But a `once` lift comes
        before both, or one that lies in a floor would never go.
        """
        return EPSILON * self._rank[station] * (1 + (station != ridden) / 2)

    def after(self, station: Ints, ticks: Ints | int) -> Ints:
        """Where movers with a period are so many ticks on. Other stations stay as they are."""
        tick, period = self.tick[station], self.period[station]
        return np.where(period > 0, station - tick + (tick + ticks) % period.clip(1), station)

    def carried(self, station: Ints, ticks: Ints | int) -> Floats:
        """How far movers with a period are to the right of their first stations, `ticks` on."""
        first = self.after(station, -self.tick[station])
        return np.asarray(self.offset[self.after(station, ticks), 0] - self.offset[first, 0])

    def alone(self, station: Ints) -> Known:
        """What is known to flights that have ridden only the mover at `station`."""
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
        """The station to keep as `Known.earlier`, from the two rows of `known`.

        It is the one with the longest period that does not divide `boarded`'s. Failing that it is
        the first, if that is of a `once` mover, which may yet catch the player.
        """
        period, own = self.period[known], self.period[boarded]
        is_told = (own > 0) & (own % period.clip(1) == 0)
        first, second = np.where(is_told, 0, period)
        is_first = (first > second) | (second == 0) & (self._digit[known[0]] > 0)
        return np.where(is_first, known[0], np.where(second > 0, known[1], NONE))

    def _gone_after(self, gone: Ints, left: Ints) -> Ints:
        """`gone` with the `once` movers of the stations `left` added. Each mover is a digit of
        that number, which loses the oldest when it is full."""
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
        """Whether a mover with a period can be at `station`, given a flight's cycle and clock."""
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
