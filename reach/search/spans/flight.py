"""The simulator's tick for spans: where their steps take them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import repeat

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.budget import ample_window, resolution
from reach.search.columns import Lookup
from reach.search.nodes import ANYWHERE, Nodes
from reach.search.spans.collide import leave_floor, levelled, move_x, move_y, walk, wall_ahead
from reach.search.spans.span import RIDE, Spans, assumed_in
from reach.search.spans.touch import Touch
from reach.search.steps.table import FALLING
from reach.space.faces import (
    CEILINGS,
    FIXED,
    FLOORS,
    NONE,
    PASSING,
    RESTING,
    SOLID_FLOORS,
)
from reach.space.intervals import Floats, Ints, Mask


class Flight(Touch):
    """Starts and moves spans.

    Slopes are left at points `ticks` of running apart, and movers are boarded every `ticks` ticks.
    """

    def __init__(self, nodes: Nodes, physics: Physics, ticks: float = 1) -> None:
        super().__init__(nodes, physics)
        size, world = resolution(physics, ticks), nodes.world
        self.spacing, self._every = size.x, size.ticks
        # A script from a seat begins with a wait, so that its inputs can be tried earlier too.
        self.lead = math.ceil(ample_window(physics))
        self._station = np.append(world.faces.station, FIXED)
        self._is_hold = nodes.mask(nodes.holds)
        self._is_odd = np.append(~world.faces.safe, False)
        self._is_ceiling = np.append(world.faces.layer == CEILINGS, False)
        self.is_moving = world.timetable.moves[self._station]
        self.is_unseated = self.is_moving & (self.seat == NONE)
        forms = self.table.forms.values
        self._form = Lookup(lambda form: world.forms.index(forms[form]))
        self._breaks = assumed_in(world.forms)

    @cached_property
    def walled(self) -> list[Mask]:
        """For the left and the right, whether a wall too high to step onto ends each ledge."""
        world, faces, walled = self.world, self.world.faces, []
        for side in (-1, 1):
            end = world.ledges.end_face(np.arange(len(world.ledges)), side)
            x, y = (faces.x1[end], faces.y1[end]) if side > 0 else (faces.x0[end], faces.y0[end])
            y = y - world.body.step_height
            # A wall a body's width past the edge leaves a shaft, and whoever runs into it falls.
            holds = (faces.lo[end] < x) & (x < faces.hi[end])
            _, wall = wall_ahead(world, x, y, x, np.full(len(x), side), faces.form[end])
            walled.append(holds & (wall != NONE))
        return walled

    def departures(self, sources: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Pairs of a source and a station: NONE, or for a seat many, all along its round."""
        for source in sources:
            if source in self.nodes.seated:
                yield from zip(repeat(source), self._stations_of(source)[:: self._every].tolist())
            else:
                yield source, NONE

    def _stations_of(self, seat: int) -> Ints:
        """The stations at which a seat is there, and has been for the last `lead` ticks."""
        seats, timetable = self.nodes.seats, self.world.timetable
        stations = (seats.deck[seats.ledge] == seat).nonzero()[0]
        before = timetable.after(stations[:, None], -np.arange(self.lead + 1))
        return np.compress((seats.ledge[before] != NONE).all(axis=1), stations)

    def start(self, sources: Ints, stations: Ints, points: Mapping[int, Point]) -> Spans:
        """One span for each source, in order: a whole ledge or seat at rest, or its point."""
        world, ledges = self.world, self.world.ledges
        spans = Spans.zeros(len(sources))
        rows = (sources < len(ledges)).nonzero()[0]
        ledge = sources[rows]
        left, _, right, _ = self.nodes.home or ANYWHERE
        own_lo, own_hi = (ends[ledge].clip(left, right) for ends in world.own_stretch)
        spans.lo[rows] = own_lo.clip(ledges.lo[ledge], ledges.hi[ledge])
        spans.hi[rows] = own_hi.clip(spans.lo[rows], ledges.hi[ledge])
        for deck, (lo, hi) in self.nodes.landings.items():
            on = sources == deck
            spans.lo[on], spans.hi[on] = spans.lo[on].clip(lo, hi), spans.hi[on].clip(lo, hi)
        spans.face[rows] = ledges.end_face(ledge, -1)
        seats, seated = self.nodes.seats, (stations != NONE).nonzero()[0]
        spans.lo[seated], spans.hi[seated] = seats.lo[stations[seated]], seats.hi[stations[seated]]
        spans.face[seated] = ledges.end_face(seats.ledge[stations[seated]], -1)
        spans.assumes[seated] = RIDE
        spans.y[rows] = world.faces.y0[spans.face[rows]]
        for row in (sources >= len(ledges)).nonzero()[0].tolist():
            x, y = points[int(sources[row])]
            spans.lo[row], spans.hi[row], spans.y[row] = x, x, y
            spans.face[row] = world.footing(x, y)
        spans.form, station = np.append(world.faces.form, 0)[spans.face], self._station[spans.face]
        spans.station = np.where(world.timetable.is_timed[station], station, NONE)
        # Whoever appears where nobody can keep still cannot wait for a mover at no cost.
        is_carried = (self.ledge[spans.face] == NONE) | (self._kind[spans.face] != RESTING)
        periodic = [first for first in world.timetable.firsts if world.timetable.period[first]]
        for spawn in self.nodes.with_role("spawn") if periodic else ():
            spans.station[is_carried & (sources == spawn)] = periodic[0]
        spans.learn(world.timetable.alone(spans.station))
        motion = np.where(spans.face == NONE, FALLING, self._standing[spans.form])
        for source, (launch, vx) in self.nodes.launches.items():
            motion[sources == source] = self.table.motions.number(launch)
            spans.vx[sources == source] = vx * self.table.physics.has_momentum
        return spans.set(motion=motion, left=sources, y_before=spans.y).restart()

    def playing(self, started: Spans) -> Spans:
        """Give the spans from `start` that play on. To take a link is a tick, and may end play."""
        nodes, ends = self.nodes, np.zeros(len(started), bool)
        is_thing = (nodes.first_thing <= started.left) & (started.left < nodes.death)
        for row in is_thing.nonzero()[0].tolist():
            if nodes.thing(started.left[row]).role == "link":
                at = started.lo[row], started.y[row], started.form[row]
                ends[row] = bool(self.world.stops.at(*at))
        if not ends.any():
            return started
        self._end_play(started[ends])
        return started[~ends]

    def take_steps(self, spans: Spans) -> Spans:
        """Give each span the motion and the keys of its `step`, and lift it off the floor."""
        if self.nodes.holds:
            spans = self._not_held(spans)
        steps, step = self.table.steps, spans.step
        spans.motion = steps.after[step]
        spans.keys = spans.keys & ~steps.up[step] | steps.down[step]
        is_steered = 1 - steps.is_direct[step]
        has_speed = np.count_nonzero(is_steered)
        spans.vx = self.table.steered(step, spans.vx) * is_steered if has_speed else 0.0
        if np.count_nonzero(stands := spans.face != NONE):
            stays = steps.on_floor[step] == 1
            # What is no ledge and launches nobody is the rim of a spring, and a ledge's end too.
            goes_on = ~(stands & stays & (self.ledge[spans.face] == NONE))
            spans = self._off_floor(spans.only(goes_on), (stands & ~stays)[goes_on])
        return self._in_new_forms(spans) if len(self.world.forms) > 1 else spans

    def _not_held(self, spans: Spans) -> Spans:
        """Drop the spans that can wait in a hold, unless they have kept to it from the start.

        Those that take hold of it again gain nothing, and would hide easier flights.
        """
        can_wait = self.table.steps.can_wait[spans.step] == 1
        lets_go = self._is_hold[spans.left] & ~can_wait & (spans.y != spans.y_before)
        spans.left[lets_go] = self.nodes.void
        rows, thing, lo, hi = self._crossed(self.world.marks, spans)
        node = self.nodes.first_thing + thing
        ends = can_wait[rows] & self._is_hold[node] & (node != spans.left[rows])
        return spans.without(rows[ends], lo[ends], hi[ends])

    def _off_floor(self, spans: Spans, leaves: Mask) -> Spans:
        if np.count_nonzero(self.is_sloping[spans.face[leaves]]):
            return Spans.join(
                [spans[~leaves], leave_floor(self.world, spans[leaves], self.spacing)]
            )
        spans.face[leaves] = NONE
        return spans

    def _in_new_forms(self, spans: Spans) -> Spans:
        """Give each span its step's form. One that stands has to find its floor in that form."""
        form = self._form(self.table.steps.form[spans.step])
        changes = (form != spans.form) & (spans.face != NONE)
        spans.set(form=form, assumes=spans.assumes | self._breaks[form])
        if not changes.any():
            return spans
        lifted = spans[changes]
        parent, station = lifted.parent.copy(), self._station[lifted.face]
        lifted = leave_floor(self.world, lifted.set(parent=np.arange(len(lifted))), self.spacing)
        landed = move_y(self.world, lifted, lifted.y.copy(), np.full(len(lifted), FLOORS))
        landed = landed[self._station[landed.face] == station[landed.parent]]
        return Spans.join([spans[~changes], landed.set(parent=parent[landed.parent])])

    def move(self, spans: Spans, still: Mask | None = None) -> Spans:
        """Move spans by a tick, and give those that play on. `still` centres a script's stick."""
        world, steps, timetable = self.world, self.table.steps, self.world.timetable
        if timetable:  # a mover's riders land on it anew on every tick
            riding = self.is_moving[spans.face]
            spans = self._off_floor(spans.set(is_riding=riding), riding)
        carried = spans.vx * self.table.physics.dt
        if timetable:
            carried += timetable.dx[spans.station] * spans.is_riding
        least, most = carried + steps.least[spans.step], carried + steps.most[spans.step]
        if still is not None:
            centred = still[spans.script]
            least[centred] = most[centred] = (least + most)[centred] / 2
        if np.count_nonzero(spans.at_wall):
            spans.at_wall &= (least == 0) & (most == 0)
        spans.travel_lo += least
        spans.travel_hi += most
        lo, hi, spans.y_before = spans.lo + least, spans.hi + most, spans.y
        walkers = []
        if np.count_nonzero(stands := spans.face != NONE):
            on, off = walk(world, spans[stands], lo[stands], hi[stands], self.spacing)
            walkers = [self._a_tick_on(on) if timetable else on]
            spans, lo, hi = spans[~stands], lo[~stands], hi[~stands]
            spans = Spans.join([move_x(world, spans, lo, hi, steps.step_height[spans.step]), off])
        else:
            spans = move_x(world, spans, lo, hi, steps.step_height[spans.step])
        spans = Spans.join([self._move_y(spans), *walkers])
        if timetable:
            self._board(spans)
        spans.vx *= self.table.steps.carry[spans.step]
        stands_on = (spans.face != NONE).nonzero()[0]
        spans.motion[stands_on] = self.table.landed(spans.motion[stands_on])
        return self._end_play(spans).narrow_start()

    def _a_tick_on(self, spans: Spans) -> Spans:
        following = self.world.timetable.next
        spans.clock = (spans.clock + 1) % np.maximum(spans.cycle, 1)
        return spans.set(station=following[spans.station], earlier=following[spans.earlier])

    def _board(self, spans: Spans) -> None:
        timetable, station = self.world.timetable, self._station[spans.face]
        boards = (timetable.is_timed[station] & (station != spans.station)).nonzero()[0]
        if len(boards):
            spans.assumes[boards] |= RIDE
            spans.learn(timetable.boarding(spans.known(boards), station[boards]), boards)
        if self.nodes.through is not None:
            spans.has_passed |= timetable.mover[station] == self.nodes.through

    def _move_y(self, spans: Spans) -> Spans:
        world, steps = self.world, self.table.steps
        layer = steps.layer[spans.step]
        dy = steps.dy[spans.step]
        if world.timetable:
            dy = np.where(spans.is_riding, np.maximum(dy, world.timetable.dy[spans.station]), dy)
            self._a_tick_on(spans)
        moves = layer != NONE
        if np.count_nonzero(moves) == len(spans):
            return self._stop_at_faces(spans, dy, layer)
        moved = self._stop_at_faces(spans[moves], dy[moves], layer[moves])
        return Spans.join([spans[~moves], moved])

    def _stop_at_faces(self, spans: Spans, dy: Floats, layer: Ints) -> Spans:
        world, faces = self.world, self.world.faces
        spans = move_y(world, spans, spans.y + dy, layer, every=self._every)
        if len(world.forms) > 1:  # or a crawl would lead from each station of a mover to the next
            station = self._station[spans.face]
            is_any = (station != FIXED) & ~world.timetable.is_timed[station]
            spans = spans[~(is_any & (self._kind[spans.face] == PASSING))]
        if not len(odd := self._is_odd[spans.face].nonzero()[0]):
            return spans
        # Anything but a ledge needs its true height, and a solid floor stands for the floor there.
        face = spans.face[odd]
        if np.count_nonzero((faces.slope[face] != 0) | (faces.layer[face] == SOLID_FLOORS)):
            others = np.ones(len(spans), bool)
            others[odd] = False
            stopped = levelled(world, spans[odd], self.spacing)
            is_solid = faces.layer[stopped.face] == SOLID_FLOORS
            solid = stopped[is_solid].set(face=NONE)
            landed = move_y(world, solid, solid.y.copy(), np.full(len(solid), FLOORS))
            landed = landed[(landed.face != NONE) & (faces.station[landed.face] == FIXED)]
            spans = Spans.join([spans[others], stopped[~is_solid], landed])
        bumped = self._is_ceiling[spans.face].nonzero()[0]
        spans.motion[bumped] = self.table.bumped(spans.motion[bumped])
        spans.face[bumped] = NONE
        return spans
