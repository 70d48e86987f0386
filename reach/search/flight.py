"""The simulator's tick for spans: what they touch, and where their steps take them."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.collide import leave_floor, levelled, move_x, move_y, walk, wall_ahead
from reach.search.columns import Lookup
from reach.search.nodes import Nodes
from reach.search.open_air import open_air_range
from reach.search.spans import BREAK, PARKED, RIDE, Spans
from reach.search.table import BUMPED, FALLING, LANDED, motion_table
from reach.space.faces import (
    CEILINGS,
    FIXED,
    FLOORS,
    NONE,
    PASSING,
    RESTING,
    RESTLESS,
    SOLID_FLOORS,
)
from reach.space.intervals import Floats, Ints, Mask, union
from reach.space.world import CONTACT, DEADLY
from reach.space.zones import Zones
from reach.units import EPSILON


class Arrivals(NamedTuple):
    spans: Spans
    node: Ints


class Flight:
    """Slopes are sampled `spacing` apart, and movers are boarded `every` so many ticks."""

    def __init__(self, nodes: Nodes, physics: Physics, spacing: float, every: int = 1) -> None:
        self._every = every
        self.nodes, self.table, self.spacing = nodes, motion_table(physics), spacing
        self.world = world = nodes.world
        self.arrivals: list[Arrivals] = []
        # Indexed by face, with one more entry for NONE.
        self.ledge = np.append(world.ledges.of_face, NONE)
        self.is_sloping = np.append(world.ledges.is_sloping, False)[self.ledge]
        self._station = np.append(world.faces.station, FIXED)
        self.is_moving = world.timetable.moves[self._station]
        self._kind = np.append(world.faces.kind, RESTING)
        standing = (physics.standing._replace(form=form) for form in world.forms)
        self._standing = np.array([self.table.motions.number(motion) for motion in standing])
        self._form = Lookup(lambda form, _: world.forms.index(self.table.forms.values[form]))
        self._breaks = np.array([BREAK * bool(form.through) for form in world.forms])
        self._is_link = np.array([thing.role == "link" for thing in world.level.things])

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

    @cached_property
    def _void(self) -> float:
        """The y from below which nothing leads back."""
        if self.world.edges.bottom != "open":
            return np.inf
        return (
            self.world.frame[3] + self.world.body.height + open_air_range(self.table.physics).rise
        )

    def start(self, sources: Ints, points: Mapping[int, Point]) -> Spans:
        """One span for each source, in order: a whole ledge at rest, or the point that it has."""
        world, ledges = self.world, self.world.ledges
        spans = Spans.zeros(len(sources))
        rows = (sources < len(ledges)).nonzero()[0]
        ledge = sources[rows]
        spans.lo[rows], spans.hi[rows] = ledges.lo[ledge], ledges.hi[ledge]
        if home := self.nodes.home:
            spans.lo[rows] = np.clip(home[0], ledges.lo[ledge], ledges.hi[ledge])
            spans.hi[rows] = np.clip(home[2], ledges.lo[ledge], ledges.hi[ledge])
        spans.face[rows] = ledges.end_face(ledge, -1)
        spans.y[rows] = world.faces.y0[spans.face[rows]]
        for row in (sources >= len(ledges)).nonzero()[0].tolist():
            x, y = points[int(sources[row])]
            spans.lo[row], spans.hi[row], spans.y[row] = x, x, y
            spans.face[row] = world.floor_at(x, y)
        spans.form[rows], station = world.first_faces.form[ledge], self._station[spans.face]
        spans.station = np.where(world.timetable.is_timed[station], station, NONE)
        # Whoever appears in the air cannot wait for a mover: the level has just begun.
        periodic = [first for first in world.timetable.firsts if world.timetable.period[first]]
        for spawn in self.nodes.with_role("spawn") if periodic else ():
            spans.station[(spans.face == NONE) & (sources == spawn)] = periodic[0]
        motion = np.where(spans.face == NONE, FALLING, self._standing[spans.form])
        return spans.set(motion=motion, y_before=spans.y).restart()

    def sense(self, spans: Spans, may_choose: Mask | bool) -> Spans:
        """Note the marks that are touched, and split spans where their contacts differ."""
        if self.nodes.through is not None:
            rows, thing, lo, hi = self._crossed(self.world.marks, spans)
            new = (thing == self.nodes.through) & (spans.has_passed[rows] == 0)
            inside, outside = _split(spans, rows[new], lo[new], hi[new])
            spans = Spans.join([outside, inside.set(has_passed=1)])
        self._touch(spans)
        spans.contacts = spans.face != NONE
        if self.table.physics.feels_walls:
            spans = self._feel_walls(spans, may_choose)
        for area, zones in self.world.areas.items():
            rows, _, lo, hi = self._crossed(zones, spans)
            if len(rows):
                inside, outside = _split(spans, rows, lo, hi)
                inside.contacts = self.table.with_area(inside.contacts, area)
                spans = Spans.join([outside, inside])
        if self.table.physics.feels_speed:
            spans.contacts = self.table.feel_speed(spans.motion, spans.contacts, spans.vx)
        return spans

    def take_steps(self, spans: Spans) -> Spans:
        """Give each span the motion and the keys of its `step`, and lift it off the floor."""
        steps, step = self.table.steps, spans.step
        spans.motion = steps.after[step]
        spans.keys = spans.keys & ~steps.up[step] | steps.down[step]
        is_direct = steps.is_direct[step]
        spans.vx = 0.0 if is_direct.all() else self.table.steered(step, spans.vx) * (1 - is_direct)
        spans = self._off_floor(spans, (spans.face != NONE) & (steps.on_floor[step] == 0))
        return self._in_new_forms(spans) if len(self.world.forms) > 1 else spans

    def _off_floor(self, spans: Spans, leaves: Mask) -> Spans:
        if self.is_sloping[spans.face[leaves]].any():
            return Spans.join(
                [spans[~leaves], leave_floor(self.world, spans[leaves], self.spacing)]
            )
        spans.face[leaves] = NONE
        return spans

    def _in_new_forms(self, spans: Spans) -> Spans:
        """Whoever stands has to find the floor again, if that form has it."""
        form = self._form(self.table.steps.form[spans.step], 0 * spans.step)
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
        """The spans that play on. `still` tells for each script if its stick is centred."""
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
        spans.travel_lo += least
        spans.travel_hi += most
        lo, hi, spans.y_before = spans.lo + least, spans.hi + most, spans.y
        if (stands := spans.face != NONE).any():
            walkers = walk(world, spans[stands], lo[stands], hi[stands], self.spacing)
            fliers, off = spans[~stands], walkers.face == NONE
            fliers = move_x(world, fliers, lo[~stands], hi[~stands], steps.step_height[fliers.step])
            fliers = Spans.join([fliers, walkers[off].set(y_before=walkers.y[off])])
            walkers = walkers[~off]
            walkers.station = timetable.next[walkers.station]
            spans = Spans.join([self._move_y(fliers), walkers])
        else:
            spans = self._move_y(move_x(world, spans, lo, hi, steps.step_height[spans.step]))
        if timetable:
            self._board(spans)
        spans.vx *= self.table.steps.carry[spans.step]
        stands_on = (spans.face != NONE).nonzero()[0]
        spans.motion[stands_on] = self.table.after(spans.motion[stands_on], 0 * stands_on + LANDED)
        return self._end_play(spans).narrow_start()

    def settle(self, spans: Spans) -> Spans:
        """Note who is on a ledge, and give those who have not come to rest on one."""
        ledge = self.ledge[spans.face]
        rows = (ledge != NONE).nonzero()[0]
        if not len(rows):
            return spans
        on_ledges = spans[rows]
        rests, kind = self._rests(on_ledges), self._kind[on_ledges.face]
        is_new = (self.table.steps.on_floor[on_ledges.step] == 0) | rests | (kind == RESTLESS)
        is_new &= kind != PASSING
        lo, hi = (bound[ledge[rows[is_new]]] for bound in self.world.own_stretch)
        landed = on_ledges[is_new].clipped(lo, hi)
        moving = ~self._rests(landed)
        self._arrive(landed, self.ledge[landed.face] + self.nodes.first_visit * moving)
        goes_on = np.ones(len(spans), bool)
        goes_on[rows[rests]] = False
        if home := self.nodes.home:
            _, top, _, bottom = self.world.ledge_boxes[ledge[rows]].T
            beside = (spans.hi[rows] < home[0]) | (spans.lo[rows] > home[2])
            goes_on[rows[beside | (bottom < home[1]) | (top > home[3])]] = False
        return spans[goes_on]

    def _rests(self, spans: Spans) -> Mask:
        is_still = (spans.vx == 0) & (spans.motion == self._standing[spans.form])
        return np.asarray(is_still & (self._kind[spans.face] == RESTING))

    def _board(self, spans: Spans) -> None:
        timetable, station = self.world.timetable, self._station[spans.face]
        boards = timetable.is_timed[station] & (station != spans.station)
        spans.assumes[boards] |= RIDE | PARKED * timetable.is_parked[station[boards]]
        spans.station[boards] = station[boards]

    def _arrive(self, spans: Spans, node: Ints | int) -> None:
        node = np.broadcast_to(node, len(spans))
        if self.nodes.through is not None:
            spans, node = spans[spans.has_passed == 1], node[spans.has_passed == 1]
        if len(spans):
            self.arrivals.append(Arrivals(spans, node))

    def _crossed(self, zones: Zones, spans: Spans) -> tuple[Ints, Ints, Floats, Floats]:
        """As `Zones.crossed`."""
        sloping = self.is_sloping[spans.face]
        if not sloping.any():
            return zones.crossed(spans.lo, spans.hi, spans.y, spans.form)

        def parts() -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
            for among, where, y, form in (
                (~sloping, zones, spans.y, spans.form),
                (
                    sloping,
                    self.world.along_slopes(zones),
                    self.ledge[spans.face] * 1.0,
                    0 * spans.form,
                ),
            ):
                rows = among.nonzero()[0]
                found, *rest = where.crossed(spans.lo[rows], spans.hi[rows], y[rows], form[rows])
                yield rows[found], *rest  # type: ignore[misc]

        return tuple(map(np.concatenate, zip(*parts(), strict=True)))  # type: ignore[return-value]

    def _touch(self, spans: Spans, has_ended: bool = False) -> None:
        if not self.world.marks:
            return
        rows, thing, lo, hi = self._crossed(self.world.marks, spans)
        if len(rows):
            touching, met = spans.within(rows, lo, hi)
            # Once a goal has ended the level, a link can no longer be taken.
            in_time = ~(self._is_link[thing[met]] & has_ended)
            self._arrive(touching[in_time], self.nodes.first_thing + thing[met][in_time])

    def _feel_walls(self, spans: Spans, may_choose: Mask | bool) -> Spans:
        """Only the end of a span touches a wall. It becomes a point where that could be of use."""
        felt = (spans.face == NONE) & ((spans.lo == spans.hi) | may_choose)
        for side in (-1, 1):
            rows = felt.nonzero()[0]
            x = (spans.hi if side > 0 else spans.lo)[rows]
            _, wall = wall_ahead(
                self.world, x, spans.y[rows], x, np.full(len(x), side), spans.form[rows]
            )
            touches = np.append(self.world.walls.grips, False)[wall]
            rows, x = rows[touches], x[touches]
            wide = spans.hi[rows] - spans.lo[rows] > CONTACT
            points = spans.parts(rows[wide], x[wide], x[wide])
            (spans.hi if side > 0 else spans.lo)[rows[wide]] -= side * CONTACT
            touching = np.concatenate([rows[~wide], len(spans) + np.arange(len(points))])
            spans, felt = Spans.join([spans, points]), np.append(felt, np.zeros(len(points), bool))
            is_right = np.full(len(touching), int(side > 0))
            spans.contacts[touching] = self.table.with_wall(spans.contacts[touching], is_right)
        return spans

    def _move_y(self, spans: Spans) -> Spans:
        world, steps = self.world, self.table.steps
        layer = steps.layer[spans.step]
        dy = steps.dy[spans.step]
        if world.timetable:
            dy = np.where(spans.is_riding, np.maximum(dy, world.timetable.dy[spans.station]), dy)
            spans.station = world.timetable.next[spans.station]
        if (is_level := layer == NONE).any():
            level, spans, dy, layer = (
                spans[is_level],
                spans[~is_level],
                dy[~is_level],
                layer[~is_level],
            )
            return Spans.join([level, self._stop_at_faces(spans, dy, layer)])
        return self._stop_at_faces(spans, dy, layer)

    def _stop_at_faces(self, spans: Spans, dy: Floats, layer: Ints) -> Spans:
        world, faces = self.world, self.world.faces
        spans = move_y(world, spans, spans.y + dy, layer, every=self._every)
        if len(world.forms) > 1:  # or a crawl would lead from each station of a mover to the next
            station = self._station[spans.face]
            is_any = (station != FIXED) & ~world.timetable.is_timed[station]
            spans = spans[~(is_any & (self._kind[spans.face] == PASSING))]
        met = (spans.face != NONE).nonzero()[0]
        odd = met[~faces.safe[spans.face[met]]]
        if not len(odd):
            return spans
        # Anything but a ledge needs its true height, and a solid floor stands for the floor there.
        face = spans.face[odd]
        if (faces.slope[face] != 0).any() or (faces.layer[face] == SOLID_FLOORS).any():
            others = np.ones(len(spans), bool)
            others[odd] = False
            stopped = levelled(world, spans[odd], self.spacing)
            is_solid = faces.layer[stopped.face] == SOLID_FLOORS
            solid = stopped[is_solid].set(face=NONE)
            landed = move_y(world, solid, solid.y.copy(), np.full(len(solid), FLOORS))
            landed = landed[(landed.face != NONE) & (faces.station[landed.face] == FIXED)]
            spans = Spans.join([spans[others], stopped[~is_solid], landed])
        bumped = ((spans.face != NONE) & (faces.layer[spans.face] == CEILINGS)).nonzero()[0]
        spans.motion[bumped] = self.table.after(spans.motion[bumped], 0 * bumped + BUMPED)
        spans.face[bumped] = NONE
        return spans

    def _end_play(self, spans: Spans) -> Spans:
        stops = self.world.stops
        if (fallen := spans.y > self._void).any():
            self._arrive(spans[fallen], self.nodes.void)
            spans = spans[~fallen]
        rows, owner, lo, hi = stops.crossed(
            spans.lo - EPSILON, spans.hi + EPSILON, spans.y, spans.form
        )
        exposed = self.ledge[spans.face[rows]] == NONE  # a ledge is what lies clear of all stops
        if not exposed.any():
            return spans
        rows, owner, lo, hi = rows[exposed], owner[exposed], lo[exposed], hi[exposed]
        ended, met = spans.within(rows, lo, hi)
        dies = owner[met] == DEADLY
        self._arrive(ended[dies], self.nodes.death)
        if not dies.all():
            finished = ended[~dies]
            which, owner, left, right = stops.crossed(
                finished.lo, finished.hi, finished.y, finished.form
            )
            kills = owner == DEADLY
            self._touch(finished.without(which[kills], left[kills], right[kills]), has_ended=True)
        # The rim of a floor that ends play is the end of the ledge beside it, and no place apart.
        rim = 4 * EPSILON * (spans.face[rows] != NONE)
        return spans.without(rows, lo - rim, hi + rim)


def _split(spans: Spans, rows: Ints, lo: Floats, hi: Floats) -> tuple[Spans, Spans]:
    """The parts that lie in the given rows' intervals, and all the rest."""
    if not len(rows):
        return Spans.zeros(), spans
    first, lo, hi = union(rows, lo, hi)
    return spans.within(rows[first], lo, hi)[0], spans.without(rows[first], lo, hi)
