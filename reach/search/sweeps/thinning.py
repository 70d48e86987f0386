"""Which spans add nothing: those in a cell of the resolution whose x has been followed before."""

from functools import cached_property

import numpy as np

from reach.search.budget import Resolution, resolution
from reach.search.seen import Seen, cells
from reach.search.spans.flight import Flight
from reach.search.spans.span import ANY, BUTTONS, RIDE, Spans
from reach.search.steps.open_air import is_like_open_air, open_air_range
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, Mask

# Of two spans that are alike, the higher and then the simpler counts as wider, by up to these px.
HEIGHT_BONUS, SIMPLICITY_BONUS = 0.02, 0.002
# Flights that are timed by cues go highest and furthest, so they are told apart to these pixels.
FINE = 0.01
# A gain of so few pixels is none. Else hops that each gain a hair would never end.
CREEP = 0.002
# Seconds. In a longer cycle, an earlier mover's time is told apart only to the length of a jump.
SHORT_CYCLE = 30


class Thinning:
    def __init__(self, flight: Flight, size: Resolution) -> None:
        self._flight, self._size = flight, size
        left, _, right, _ = flight.world.frame
        beyond = 8 * size.flight * resolution(flight.table.physics, 1).x
        self._flown, self._branched = (
            Seen(left - beyond, right + beyond, size.slack(flight.world.body.width))
            for _ in range(2)
        )
        self._fringe = size.slack(flight.world.body.width) / 2 * (size.ticks > 1)

    def adds_choices(self, spans: Spans, group: Ints) -> Mask:
        """Which spans are worth branching. Those that differ only in held keys branch alike."""
        steps = self._flight.table.steps
        cell, lo, hi = self._cells(spans, cells(group, spans.phase, steps.state[spans.step]))
        return self._branched.claim(cell, lo, hi, np.full(len(spans), self._fringe))

    def adds_flight(self, spans: Spans, group: Ints) -> tuple[Mask, Ints]:
        """Which spans are new to their group once their steps are taken, and their cells."""
        table = self._flight.table
        is_on_cue = spans.off_cue == 0
        kind = cells(group, table.steps.kind[spans.step], is_on_cue)
        cell, lo, hi = self._cells(spans, kind)
        fringe = np.where(is_on_cue, CREEP, self._fringe + CREEP)
        kept = self._flown.claim(cell, lo, hi, fringe)
        # One that is slowly crossing its cell has been seen there: as itself.
        crossing = ((cell == spans.cell) & ~kept & (spans.has_changed == 0)).nonzero()[0]
        if len(crossing):
            some = spans[crossing]
            gains = np.abs(table.steered(some.step, some.vx) - some.vx) > 1e-3
            gains &= (some.vx != 0) & (
                some.vx != table.steered(some.step, 0 * some.vx)
            )  # at a wall
            is_moving = (some.y != some.y_before) | gains
            slow = crossing[is_moving & (some.lingers * self._size.ticks < 3 * self._size.flight)]
            kept[slow] = self._flown.cover(cell[slow], lo[slow], hi[slow])
        if len(rows := (kept & (spans.assumes != 0)).nonzero()[0]):
            kept[rows] = ~self._was_flown_freely(spans[rows], kind[rows], cell[rows])
        return kept, cell

    def _was_flown_freely(self, spans: Spans, kind: Ints, cell: Ints) -> Mask:
        """Which spans have been flown with nothing broken and fewer rides, so at any time."""
        flight, station = self._flight, self._station(spans)
        repeats = flight.world.timetable.period[station] > 0
        station = np.where(repeats & ~flight.is_moving[spans.face], NONE, station)
        spans.learn(flight.world.timetable.alone(station))
        spans.assumes = RIDE * (station != NONE)
        free, lo, hi = self._cells(spans, kind)
        return np.asarray((free != cell) & self._flown.holds(free, lo, hi))

    def _station(self, spans: Spans) -> Ints:
        """The station that tells spans apart. A falling platform's counts only while it is ridden,
        and the platform itself only until the player is on something else."""
        station, falls = spans.station, self._falls[spans.station]
        since = self._flight.world.timetable.tick[station] * (falls & (spans.face == NONE))
        is_held = (spans.contacts > 1) & (spans.face == NONE)  # by a ladder, a wall or an area
        # A flight may begin at a point that is no node.
        has_left = is_held | ~self._flight.nodes.is_moving.take(spans.left, mode="clip")
        return np.where(has_left & falls, NONE, station - since)

    def _time(self, spans: Spans) -> Ints:
        """The movers' time, as part of a cell. It is NONE once no mover can be met."""
        if not (timetable := self._flight.world.timetable):
            return spans.station
        size, station = self._size, self._station(spans)
        # Whoever has come from another `once` mover may yet take the one that is gone here.
        once = np.where((station == NONE) | size.is_rough, NONE, timetable.mover[spans.earlier])
        earlier = np.where(timetable.period[spans.earlier], spans.earlier // size.flight, once)
        time = station // size.ticks + (earlier << 24)
        if not size.is_rough:
            is_short = spans.cycle <= self._flight.table.physics.ticks(SHORT_CYCLE)
            time = cells(time, spans.clock // size.ticks * is_short)
        else:
            is_loose = (spans.contacts == 0) & (spans.off_cue == ANY)
            # To get back on such a mover seldom gains anything over staying on it.
            is_seated = self._flight.nodes.seats.ledge[spans.station] != NONE
            time[is_loose & (is_seated | self._falls[spans.station])] = NONE
        return np.where((spans.face == NONE) & (spans.y > self._under_the_movers), NONE, time)

    @cached_property
    def _falls(self) -> Mask:
        """By station, whether it is of a falling platform. In a chase, none counts as one."""
        nodes = self._flight.nodes
        return np.asarray(nodes.world.timetable.falls & (not nodes.follows))

    @cached_property
    def _under_the_movers(self) -> float:
        world, physics = self._flight.world, self._flight.table.physics
        lowest = max((box[3] for box in world.tracks.values()), default=-np.inf)
        return lowest + open_air_range(physics).rise if is_like_open_air(world, physics) else np.inf

    def _cells(self, spans: Spans, kind: Ints) -> tuple[Ints, Floats, Floats]:
        """Each span's cell, and the x that it counts as covering."""
        flight, size, steps = self._flight, self._size, self._flight.table.steps
        height, vy, is_in_air = spans.y / size.y, steps.vy[spans.step], spans.face == NONE
        place = np.where(is_in_air, np.floor(height), flight.ledge[spans.face])
        # Its station tells where a rider is. One who slides off is no stand-in for one who waits.
        rides = flight.is_moving[spans.face]
        place[rides] = spans.vx[rides] == 0
        # Without the apex, each stand-in might be a little slower than the last.
        apex = (spans.y + steps.to_apex[spans.step]) / np.where(
            spans.off_cue < BUTTONS, FINE, size.apex
        )
        grain = np.where(spans.off_cue == 0, size.vx_on_cue, size.vx)
        speed = np.round(spans.vx / grain)
        cell = cells(
            kind,
            place,
            # Only from right against a wall does a body get into a shaft of its own width.
            spans.contacts << 8 | spans.assumes << 2 | spans.at_wall << 1 | spans.has_passed,
            self._time(spans),
            np.floor(vy / size.vy),
            np.round(apex) * ((vy < 0) & is_in_air),
            speed,
        )
        bonus = SIMPLICITY_BONUS / (1 + spans.changes) + HEIGHT_BONUS * (1 - height % 1)
        # Of two speeds in one cell, the one that leads further is worth keeping.
        ahead = (spans.vx - speed * grain) * (size.flight / 2 * flight.table.physics.dt)
        return cell, spans.lo + ahead - bonus, spans.hi + ahead + bonus
