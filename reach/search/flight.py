"""The simulator's tick for spans: what they touch, and where their steps take them."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.collide import leave_floor, levelled, move_x, move_y, walk, wall_ahead
from reach.search.nodes import Nodes
from reach.search.open_air import open_air_range
from reach.search.spans import Spans
from reach.search.table import BUMPED, FALLING, LANDED, STANDING, motion_table
from reach.space.faces import CEILINGS, FIXED, FLOORS, NONE, SOLID_FLOORS
from reach.space.intervals import Floats, Ints, Mask, union
from reach.space.world import CONTACT, DEADLY
from reach.space.zones import Zones
from reach.units import EPSILON


class Arrivals(NamedTuple):
    spans: Spans
    node: Ints


class Flight:
    """Slopes are sampled at points `spacing` apart."""

    def __init__(self, nodes: Nodes, physics: Physics, spacing: float) -> None:
        self.nodes, self.table, self.spacing = nodes, motion_table(physics), spacing
        self.world = world = nodes.world
        self.arrivals: list[Arrivals] = []
        # Indexed by face, with one more entry for NONE.
        self.ledge = np.append(world.ledges.of_face, NONE)
        self._is_sloping = np.append(world.ledges.is_sloping, False)[self.ledge]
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
            walled.append(holds & (wall_ahead(world, x, y, x, np.full(len(x), side))[1] != NONE))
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
        motion = np.where(spans.face == NONE, FALLING, STANDING)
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
        return spans

    def take_steps(self, spans: Spans) -> Spans:
        """Give each span the motion and the keys of its `step`, and lift it off the floor."""
        steps, step = self.table.steps, spans.step
        spans.motion = steps.after[step]
        spans.keys = spans.keys & ~steps.up[step] | steps.down[step]
        is_direct = steps.is_direct[step]
        spans.vx = 0.0 if is_direct.all() else self.table.steered(step, spans.vx) * (1 - is_direct)
        leaves = (spans.face != NONE) & (steps.on_floor[step] == 0)
        if self._is_sloping[spans.face[leaves]].any():
            return Spans.join(
                [spans[~leaves], leave_floor(self.world, spans[leaves], self.spacing)]
            )
        spans.face[leaves] = NONE
        return spans

    def move(self, spans: Spans, steering: Mask | bool = True) -> Spans:
        """The spans that play on. Those that die or finish have arrived."""
        world, steps, carried = self.world, self.table.steps, spans.vx * self.table.physics.dt
        least = carried + steps.least[spans.step] * steering
        most = carried + steps.most[spans.step] * steering
        spans.travel_lo += least
        spans.travel_hi += most
        lo, hi, spans.y_before = spans.lo + least, spans.hi + most, spans.y
        if (stands := spans.face != NONE).any():
            walkers = walk(world, spans[stands], lo[stands], hi[stands], self.spacing)
            fliers, off = (
                move_x(world, spans[~stands], lo[~stands], hi[~stands]),
                walkers.face == NONE,
            )
            fliers = Spans.join([fliers, walkers[off].set(y_before=walkers.y[off])])
            spans = Spans.join([self._move_y(fliers), walkers[~off]])
        else:
            spans = self._move_y(move_x(world, spans, lo, hi))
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
        rests = (spans.vx[rows] == 0) & (spans.motion[rows] == STANDING)
        is_new = (self.table.steps.on_floor[spans.step[rows]] == 0) | rests
        lo, hi = (bound[ledge[rows[is_new]]] for bound in self.world.own_stretch)
        landed = spans[rows[is_new]].clipped(lo, hi)
        moving = (landed.vx != 0) | (landed.motion != STANDING)
        self._arrive(landed, self.ledge[landed.face] + self.nodes.first_visit * moving)
        goes_on = np.ones(len(spans), bool)
        goes_on[rows[rests]] = False
        if home := self.nodes.home:
            _, top, _, bottom = self.world.ledge_boxes[ledge[rows]].T
            beside = (spans.hi[rows] < home[0]) | (spans.lo[rows] > home[2])
            goes_on[rows[beside | (bottom < home[1]) | (top > home[3])]] = False
        return spans[goes_on]

    def _arrive(self, spans: Spans, node: Ints | int) -> None:
        node = np.broadcast_to(node, len(spans))
        if self.nodes.through is not None:
            spans, node = spans[spans.has_passed == 1], node[spans.has_passed == 1]
        if len(spans):
            self.arrivals.append(Arrivals(spans, node))

    def _crossed(self, zones: Zones, spans: Spans) -> tuple[Ints, Ints, Floats, Floats]:
        """As `Zones.crossed`."""
        sloping = self._is_sloping[spans.face]
        if not sloping.any():
            return zones.crossed(spans.lo, spans.hi, spans.y)

        def parts() -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
            for among, where, y in (
                (~sloping, zones, spans.y),
                (sloping, self.world.along_slopes(zones), self.ledge[spans.face] * 1.0),
            ):
                rows = among.nonzero()[0]
                found, *rest = where.crossed(spans.lo[rows], spans.hi[rows], y[rows])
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
            _, wall = wall_ahead(self.world, x, spans.y[rows], x, np.full(len(x), side))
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
        world, faces, steps = self.world, self.world.faces, self.table.steps
        layer = steps.layer[spans.step]
        if (layer == NONE).any():
            return Spans.join([spans[layer == NONE], self._move_y(spans[layer != NONE])])
        spans = move_y(world, spans, spans.y + steps.dy[spans.step], layer)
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
        rows, owner, lo, hi = stops.crossed(spans.lo - EPSILON, spans.hi + EPSILON, spans.y)
        exposed = self.ledge[spans.face[rows]] == NONE  # a ledge is what lies clear of all stops
        if not exposed.any():
            return spans
        rows, owner, lo, hi = rows[exposed], owner[exposed], lo[exposed], hi[exposed]
        ended, met = spans.within(rows, lo, hi)
        dies = owner[met] == DEADLY
        self._arrive(ended[dies], self.nodes.death)
        if not dies.all():
            finished = ended[~dies]
            which, owner, left, right = stops.crossed(finished.lo, finished.hi, finished.y)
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
