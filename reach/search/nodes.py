"""The places between which the player moves. Their numbers depend only on the map and the body."""

import math
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache, partial
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from reach.level.model import Bounds, Level, Point, Thing
from reach.moves.areas import aloft
from reach.moves.tick import Motion
from reach.space.faces import FIXED, NONE, PASSING, RESTLESS
from reach.space.free_space import parts_holding
from reach.space.intervals import Floats, Ints, Mask, order_of
from reach.space.seats import find_seats
from reach.space.world import World
from reach.space.zones import DEADLY
from reach.text import tile_words
from reach.units import CONTACT, FAR

ANYWHERE = -math.inf, -math.inf, math.inf, math.inf


def tile_of(level: Level, feet: Point) -> tuple[int, int]:
    width, height = level.tile_size
    return math.floor(feet[0] / width), math.ceil(feet[1] / height - CONTACT) - 1


class Site(NamedTuple):
    """A place, as messages name it."""

    what: str
    tile: tuple[int, int]

    def __str__(self) -> str:
        return f"the {self.what} at {tile_words(self.tile)}"


class Nodes:
    """A graph's nodes, in this order: at rest on each ledge; each ledge's *visit*, at any speed;
    each thing; death; and the void.

    With `through`, the index of a mark or a mover, only flights that have met it arrive anywhere.
    With `home`, flights begin only inside that box, and end on any ledge outside it. A seat counts
    with its whole track.
    """

    ends_hops = False  # only `HopNodes` sets these four
    holds = belts = frozenset[int]()
    landings: Mapping[int, tuple[float, float]] = MappingProxyType({})
    ignored = frozenset[int]()  # nodes that a flight may meet, but that are never looked for

    def __init__(
        self,
        world: World,
        through: int | None = None,
        home: Bounds | None = None,
    ) -> None:
        self.world, self.through, self.home = world, through, home
        kind = world.first_faces.kind
        self.seats = find_seats(world, on_every_mover=self.ends_hops)
        self.seated: set[int] = {*self.seats.deck.tolist()} - {NONE}  # a deck for each seat
        self.ledges: list[int] = sorted(self.seated.union((kind != PASSING).nonzero()[0].tolist()))
        # The player can be on these, but never at rest.
        restless = {*(kind == RESTLESS).nonzero()[0].tolist()}
        self.restless = sorted(restless.difference(self.seated, self.landings, self.belts))
        self.first_visit, self.first_thing = len(kind), 2 * len(kind)
        self.death = self.first_thing + len(world.level.things)
        self.void = self.death + 1  # below an open bottom edge
        self.decks = {ledge for ledge in self.ledges if world.ledge_stations[ledge] != FIXED}
        things = dict(enumerate(world.level.things, self.first_thing))
        points = {node: _start_of(thing) for node, thing in things.items()}
        # Where the player appears: at a spawn, or at a link's far end, unless that is in a wall.
        self.starts = {
            node: free for node, at in points.items() if at and (free := world.entered_at(*at))
        }
        self.launches: Mapping[int, tuple[Motion, float]] = {}  # of starts in mid-flight, with vx
        self.follows = False  # a rest ends no flight while the mover of `through` passes nearby
        self.sources = frozenset([*self.ledges, *self.starts])
        self._mark_nodes = self.first_thing + world.marks.pieces.owner
        self.marked = frozenset(self._mark_nodes.tolist())

    def __len__(self) -> int:
        return self.void + 1

    def in_world(self, world: World, through: int | None = None) -> "Nodes":
        """The nodes of another world, with the same sources and the same nodes ignored."""
        nodes = Nodes(world, self.through if through is None else through, self.home)
        nodes.starts, nodes.sources, nodes.ignored = self.starts, self.sources, self.ignored
        return nodes

    def is_ledge(self, node: int) -> bool:
        return node < self.first_visit

    def mask(self, nodes: Collection[int] | Ints) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[list(nodes)] = True
        return mask

    def thing(self, node: int) -> Thing:
        return self.world.level.things[node - self.first_thing]

    def same_thing(self, node: int, others: "Nodes") -> int:
        """The node here of a thing that is `node` among `others`, whose ledges may differ."""
        return node - others.first_thing + self.first_thing

    def with_role(self, *roles: str) -> list[int]:
        things = enumerate(self.world.level.things, self.first_thing)
        return [node for node, thing in things if thing.role in roles]

    @cached_property
    def lifters(self) -> list[int]:
        """The springs and updrafts."""
        return [node for node in range(self.first_thing, self.death) if aloft(self.thing(node))]

    @cached_property
    def listed(self) -> list[int]:
        """The ledges that results list, by id. A mover's decks are not among them."""
        form = self.world.first_faces.form
        return [ledge for ledge in self.ledges if ledge not in self.decks and not form[ledge]]

    @cached_property
    def carrying(self) -> frozenset[int]:
        """The ground on which a conveyor or wind lets nobody keep still."""
        return frozenset(self.restless).intersection(self.listed)

    def decks_at(self, stations: Mask) -> dict[int, int]:
        """The decks at some stations, each with the index of its mover."""
        at, movers = self.world.first_faces.station, self.world.timetable.mover
        return {deck: int(movers[at[deck]]) for deck in sorted(self.decks) if stations[at[deck]]}

    @cached_property
    def floors(self) -> Ints:
        """By node, what is underfoot: the node itself, but for all decks of a mover that mover."""
        floors, movers = np.arange(len(self)), self.world.timetable.mover[self.world.ledge_stations]
        decks = (movers != NONE).nonzero()[0]
        floors[decks] = self.first_thing + movers[decks]
        return floors

    @cached_property
    def is_moving(self) -> Mask:
        """By node, whether it is a deck of a timed mover, anywhere along its way."""
        return self.mask(self.world.timetable.moves[self.world.ledge_stations].nonzero()[0])

    @cached_property
    def departing(self) -> set[int]:
        """The decks at the first station of each timed mover, which stand for the whole ride."""
        return {*self.decks_at(self.world.timetable.moves)}

    @cached_property
    def unseated(self) -> set[int]:
        """The `departing` decks that have no seat, so that no flight ends on them."""
        return self.departing - self.seated

    @cached_property
    def away(self) -> set[int]:
        """The decks where a `once` mover is not, and their visits. Only its rider gets there."""
        decks = self.decks_at(self.world.timetable.is_away)
        return {*decks, *(deck + self.first_visit for deck in decks)}

    @cached_property
    def falling(self) -> set[int]:
        """The decks of the falling platforms, where they wait."""
        return {*self.decks_at(self.world.timetable.falls & self.world.timetable.may_start)}

    @cached_property
    def parking(self) -> set[int]:
        """The `once` movers that can be stood on at their ends."""
        return {*self.decks_at(self.world.timetable.is_parked).values()}

    def nearest(self, sources: Collection[int], box: Floats) -> list[int]:
        """The sources, by their distance from a box."""
        ordered = np.array(sorted(sources), np.int64)
        starts = self.start_boxes[ordered]
        apart = np.maximum(starts[:, :2] - box[2:], box[:2] - starts[:, 2:]).clip(0)
        nearest: list[int] = ordered[order_of(np.hypot(*apart.T))].tolist()
        return nearest

    def stood_on(self, reached: set[int]) -> set[int]:
        """The `reached` nodes and each restless ledge that is visited, as if it gave a rest."""
        return reached.union(
            ledge for ledge in self.restless if ledge + self.first_visit in reached
        )

    def arrivals_at(self, nodes: set[int]) -> set[int]:
        """The nodes, with each restless ledge replaced by its visit."""
        visits = {ledge + self.first_visit for ledge in nodes.intersection(self.restless)}
        return nodes.difference(self.restless) | visits

    def boxes(self, nodes: Collection[int]) -> Floats:
        """Boxes around where the feet are when they arrive at these nodes."""
        chosen, stops = np.array(sorted(nodes), np.int64), self.world.stops.pieces
        ledges = self.world.ledge_boxes[
            chosen[chosen < self.first_thing] % max(self.first_visit, 1)
        ]
        marks = np.column_stack(self.world.marks.pieces.bounds)[self.mask(nodes)[self._mark_nodes]]
        deadly = np.column_stack(stops.bounds)[(stops.owner == DEADLY) & (self.death in nodes)]
        void = np.array([[-FAR, FAR, FAR, FAR]])[: int(self.void in nodes)]
        return np.concatenate([ledges, marks, deadly, void])

    def box_around(self, node: int) -> Floats:
        """The bounds of all of a node's `boxes`."""
        left, top, right, bottom = self.boxes([node]).T
        least, most = partial(np.min, initial=FAR), partial(np.max, initial=-FAR)
        return np.array([least(left), least(top), most(right), most(bottom)])

    @cached_property
    def start_boxes(self) -> Floats:
        """By source, a box around where the feet are when they leave it."""
        boxes = np.zeros((len(self), 4))
        boxes[: self.first_visit] = self.world.ledge_boxes
        boxes[list(self.starts)] = np.reshape([at * 2 for at in self.starts.values()], (-1, 4))
        return boxes

    @cached_property
    def lengths(self) -> list[float]:
        """By source, the width of its floor."""
        return [right - left for left, _, right, _ in self.start_boxes.tolist()]

    def short(self, among: Iterable[int], run_up: float) -> set[int]:
        """The ledges without room for a run-up, so that the speed brought onto them matters."""
        return {node for node in among if self.is_ledge(node) and self.lengths[node] < run_up}

    def point_on(self, source: int, x: float) -> Point:
        """The point nearest to `x` from which a node is left."""
        if not self.is_ledge(source):
            return self.starts[source]
        xs, ys = zip(*self.world.ledges.points[source], strict=True)
        x = min(max(x, xs[0]), xs[-1])
        return float(x), float(np.interp(x, xs, ys))

    def rest_on(self, source: int, x: float) -> Point:
        """As `point_on`, but where the player can rest: a ledge's very end may hold nobody."""
        if source in self.seated:
            station = self.world.ledge_stations[source]
            x = min(max(x, self.seats.lo[station] + CONTACT), self.seats.hi[station] - CONTACT)
        elif self.is_ledge(source):
            x = min(max(x, self.world.ledge_boxes[source, 0]), self.world.ledge_boxes[source, 2])
        return self.point_on(source, x)

    def tile(self, point: Point) -> tuple[int, int]:
        return tile_of(self.world.level, point)

    def site(self, source: int, point: Point) -> Site:
        if not self.is_ledge(source):
            what = "spawn" if self.thing(source).role == "spawn" else "link's end"
            return Site(what, self.tile(point))
        # The feet may overhang the platform, and the tile to name is the platform's.
        ledges, faces = self.world.ledges, self.world.faces
        lo, hi = ledges.lo[source], ledges.hi[source]
        inset = min(self.world.body.width / 2 + 0.5, (hi - lo) / 2)
        first, last = (ledges.end_face(np.array(source), side) for side in (-1, 1))
        lo, hi = lo + inset * (lo > faces.x0[first]), hi - inset * (hi < faces.x1[last])
        tile = self.tile(self.point_on(source, min(max(point[0], lo), hi)))
        return Site("ledge" if self.world.ledge_stations[source] == FIXED else "mover", tile)

    def unsealed(self, nodes: Collection[int], reached: Collection[int]) -> set[int]:
        """Those of `nodes` that free space and links join to a source that has been reached."""
        if not (nodes := set(nodes) - self.ignored):
            return set()
        node, is_start, room = self._free_parts
        arrives, is_left = ~is_start | (node < self.first_visit), self.mask(reached)
        while True:
            entered = np.bincount(room[is_start & is_left[node]], minlength=room.max(initial=0) + 1)
            joined = node[arrives & (entered[room] > 0)]
            if is_left[things := joined[joined >= self.first_thing]].all():
                return set(joined.tolist()).intersection(nodes)
            is_left[things] = True  # a link is left from its far end

    @cached_property
    def _free_parts(self) -> tuple[Ints, Mask, Ints]:
        """Pairs of a node and a connected part of free space that it is left from, or lies in."""
        world, sources = self.world, sorted({*self.ledges, *self.starts})
        points = [self.starts.get(node) or world.ledges.points[node][0] for node in sources]
        room, shape = parts_holding(world, points)
        node = np.concatenate([np.array(sources, np.int64), self._mark_nodes])
        return node[shape], shape < len(sources), room


nodes_of = lru_cache(maxsize=4)(Nodes)


def _start_of(thing: Thing) -> Point | None:
    if thing.role != "spawn":
        return thing.to
    feet = thing.shapes[0].centroid
    return feet.x, feet.y
