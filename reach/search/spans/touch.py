"""What spans touch: the contacts that moves feel, and the nodes that they arrive at."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reach.level.geometry import bounds_of
from reach.motion.figures import measure
from reach.motion.physics import Physics
from reach.search.nodes import Nodes
from reach.search.spans.collide import wall_ahead
from reach.search.spans.span import Spans
from reach.search.steps.open_air import open_air_range
from reach.search.steps.table import motion_table
from reach.space.faces import (
    NONE,
    PASSING,
    RESTING,
    RESTLESS,
)
from reach.space.intervals import Floats, Ints, Mask, union
from reach.space.zones import DEADLY, Zones
from reach.units import CONTACT, EPSILON

FOLLOWED = 3  # jumps' lengths by which a player on foot may be ahead of a mover, or behind it


class Arrivals(NamedTuple):
    spans: Spans
    node: Ints


class Touch:
    def __init__(self, nodes: Nodes, physics: Physics) -> None:
        self.nodes, self.table = nodes, motion_table(physics)
        self.world = world = nodes.world
        self.arrivals: list[Arrivals] = []
        # Indexed by face, with one more entry for NONE.
        self.ledge = np.append(world.ledges.of_face, NONE)
        self.is_sloping = np.append(world.ledges.is_sloping, False)[self.ledge]
        self.seat = nodes.seats.deck[self.ledge]
        self.place = np.where(self.seat == NONE, self.ledge, self.seat)  # the node that it is of
        self._kind = np.append(world.faces.kind, RESTING)
        self._ends_at_rest = (self._kind == RESTING) | np.isin(self.ledge, [*nodes.belts])
        self._grips = np.append(world.walls.grips, False)
        standing = (physics.standing._replace(form=form) for form in world.forms)
        self._standing = np.array([self.table.motions.number(motion) for motion in standing])
        self._allows_rest = np.array([form.allows_rest for form in world.forms])
        self._is_link = np.array([thing.role == "link" for thing in world.level.things])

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
        areas = [*self.world.areas.items()]
        if len(areas) > 2:  # most are far from every span
            met = np.bincount(self._crossed(self.world.any_area, spans)[1]).nonzero()[0]
            areas = [areas[index] for index in met.tolist()]
        for area, zones in areas:
            rows, _, lo, hi = self._crossed(zones, spans)
            if len(rows):
                inside, outside = _split(spans, rows, lo, hi)
                inside.contacts = self.table.with_area(inside.contacts, area)
                spans = Spans.join([outside, inside])
        spans.contacts = self.table.feel_speed(spans.motion, spans.contacts, spans.vx)
        return spans

    def settle(self, spans: Spans) -> Spans:
        """Note who is on a ledge, and give those who have not come to rest on one.

        A landing on the very joint of two ledges is left out, as the simulator might take either.
        """
        ledge = self.ledge[spans.face]
        rows = (ledge != NONE).nonzero()[0]
        if not len(rows):
            return spans
        face, ledge = spans.face[rows], ledge[rows]
        kind, (own_lo, own_hi) = self._kind[face], self.world.own_stretch
        rests = self._is_still(spans, rows) & self._ends_at_rest[face]
        lands = self.table.steps.on_floor[spans.step[rows]] == 0
        if self.nodes.follows:
            rests &= ~self._is_beside_its_mover(spans[rows])
        if self.nodes.ends_hops:
            timetable, station = self.world.timetable, self.world.faces.station[face]
            goes_once = timetable.moves[station] & (timetable.period[station] == 0)
            rests |= goes_once & (lands | (kind == RESTLESS))
        leaves = self._leaves_home(spans, rows, lands)
        is_new = lands | rests | (kind == RESTLESS) | leaves & (spans.left[rows] != ledge)
        spans.left[rows] = self.place[face]
        lo, hi = (
            np.maximum(spans.lo[rows], own_lo[ledge]),
            np.minimum(spans.hi[rows], own_hi[ledge]),
        )
        new = (is_new & (kind != PASSING) & (lo <= hi)).nonzero()[0]
        node = ledge + self.nodes.first_visit * ~rests
        self._arrive(spans.parts(rows[new], lo[new], hi[new]), node[new])
        goes_on = np.ones(len(spans), bool)
        goes_on[rows[rests | leaves | lands & (lo > hi)]] = False
        return spans.only(goes_on)

    def _leaves_home(self, spans: Spans, rows: Ints, lands: Mask) -> Mask:
        """Which rows are on a ledge outside `home`, and not amid a form that allows no rest."""
        if not (home := self.nodes.home):
            return np.zeros(len(rows), bool)
        face, form = spans.face[rows], spans.form[rows]
        _, top, _, bottom = self.world.ledge_boxes[self.ledge[face]].T
        beside = (spans.hi[rows] < home[0]) | (spans.lo[rows] > home[2])
        is_outside = beside | (bottom < home[1]) | (top > home[3])
        is_midway = (self._kind[face] == PASSING) & (form > 0) & (lands | ~self._allows_rest[form])
        return np.asarray(is_outside & ~is_midway & (self.seat[face] == NONE))

    def seat_riders(self, spans: Spans) -> Spans:
        """Note who is at rest on a mover's seat, and give all the others."""
        if not (self.nodes.seated and len(rows := (self.seat[spans.face] != NONE).nonzero()[0])):
            return spans
        rows = rows[self._is_still(spans, rows)]
        lo, hi = self.nodes.seats.lo[spans.station[rows]], self.nodes.seats.hi[spans.station[rows]]
        riders, _ = spans.within(rows, lo, hi)
        self._arrive(riders, self.seat[riders.face])
        return spans.without(rows, lo, hi)

    def _is_still(self, spans: Spans, rows: Ints) -> Mask:
        is_standing = spans.motion[rows] == self._standing[spans.form[rows]]
        return np.asarray(is_standing & (spans.vx[rows] == 0))

    def _is_beside_its_mover(self, spans: Spans) -> Mask:
        left, right = self._beside_mover[:, spans.station]
        is_beside: Mask = (left < spans.hi) & (spans.lo < right)
        return is_beside

    @cached_property
    def _beside_mover(self) -> Floats:
        """By station, the range of x within a few jumps of the mover, until its last deck."""
        world, mover, physics = self.world, self.nodes.through, self.table.physics
        assert mover is not None
        timetable, decks = world.timetable, world.first_faces.station
        last = decks[timetable.mover[decks] == mover].max()
        is_coming = (timetable.mover == mover) & (np.arange(len(timetable.mover)) < last)
        left, _, right, _ = bounds_of(world.level.things[mover].shapes)
        x = timetable.offset[:, 0]
        far = FOLLOWED * measure(physics).air_ticks * physics.stride
        return np.where(is_coming, [x + left - far, x + right + far], np.nan)

    def _end_play(self, spans: Spans) -> Spans:
        stops = self.world.stops
        if self._void < np.inf and len(fallen := (spans.y > self._void).nonzero()[0]):
            self._arrive(spans[fallen], np.full(len(fallen), self.nodes.void))
            spans = spans[spans.y <= self._void]
        rows, owner, lo, hi = stops.crossed(
            spans.lo - EPSILON, spans.hi + EPSILON, spans.y, spans.form
        )
        # A ledge is what lies clear of all stops.
        if not (len(rows) and len(exposed := (self.ledge[spans.face[rows]] == NONE).nonzero()[0])):
            return spans
        rows, owner, lo, hi = rows[exposed], owner[exposed], lo[exposed], hi[exposed]
        ended, met = spans.within(rows, lo, hi)
        dead = ended.only(dies := owner[met] == DEADLY)
        self._arrive(dead, np.full(len(dead), self.nodes.death))
        if dead is not ended:
            finished = ended[~dies]
            which, owner, left, right = stops.crossed(
                finished.lo, finished.hi, finished.y, finished.form
            )
            kills = owner == DEADLY
            self._touch(finished.without(which[kills], left[kills], right[kills]), has_ended=True)
        # The rim of a floor that ends play is the end of the ledge beside it, and no place apart.
        rim = 4 * EPSILON * (spans.face[rows] != NONE)
        return spans.without(rows, lo - rim, hi + rim)

    @cached_property
    def _void(self) -> float:
        """The y from below which nothing leads back."""
        if self.world.edges.bottom != "open":
            return np.inf
        return (
            self.world.frame[3] + self.world.body.height + open_air_range(self.table.physics).rise
        )

    def _arrive(self, spans: Spans, node: Ints) -> None:
        if self.nodes.through is not None:
            spans, node = spans[spans.has_passed == 1], node[spans.has_passed == 1]
        if len(spans):
            self.arrivals.append(Arrivals(spans, node))

    def _crossed(self, zones: Zones, spans: Spans) -> tuple[Ints, Ints, Floats, Floats]:
        """`Zones.crossed` for spans, which may stand on slopes."""
        sloping = self.is_sloping[spans.face]
        if not np.count_nonzero(sloping):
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
            if has_ended:  # once a goal has ended the level, a link can no longer be taken
                hi[self._is_link[thing]] = -np.inf
            touching, met = spans.within(rows, lo, hi)
            self._arrive(touching, self.nodes.first_thing + thing[met])

    def _feel_walls(self, spans: Spans, may_choose: Mask | bool) -> Spans:
        """Add wall contacts. Only a span's end has one, and is split off if keys may change."""
        is_point = spans.hi - spans.lo <= CONTACT
        felt = ((spans.face == NONE) & (is_point | may_choose)).nonzero()[0]
        points, y, form = [], spans.y[felt], spans.form[felt]
        for side, ends in ((-1, spans.lo), (1, spans.hi)):
            x = ends[felt]
            _, wall = wall_ahead(self.world, x, y, x, np.full(len(x), side), form)
            if not len(rows := felt[self._grips[wall]]):
                continue
            contacts = self.table.with_wall(spans.contacts[rows], np.full(len(rows), int(side > 0)))
            is_wide = spans.hi[rows] - spans.lo[rows] > CONTACT
            wide = rows[is_wide]
            points.append(spans.parts(wide, ends[wide], ends[wide]).set(contacts=contacts[is_wide]))
            ends[wide] -= side * CONTACT
            spans.contacts[rows[~is_wide]] = contacts[~is_wide]
        return Spans.join([spans, *points])


def _split(spans: Spans, rows: Ints, lo: Floats, hi: Floats) -> tuple[Spans, Spans]:
    """The parts that lie in the given rows' intervals, and all the rest."""
    if not len(rows):
        return Spans.zeros(), spans
    first, lo, hi = union(rows, lo, hi)
    return spans.within(rows[first], lo, hi)[0], spans.without(rows[first], lo, hi)
