"""Where the nodes are, and what to call them."""

import math
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from reach.results import Point
from reach.space.faces import FIXED
from reach.space.intervals import Floats
from reach.space.rooms import Rooms
from reach.space.world import CONTACT, DEADLY, World
from reach.sweep.nodes import Nodes
from reach.sweep.starts import start_point


class Places:
    def __init__(self, world: World) -> None:
        self._world = world
        self.nodes = nodes = Nodes.of(world)
        self.decks = {ledge for ledge, at in enumerate(world.ledge_stations) if at != FIXED}
        things = world.level.things
        self.ledges = range(nodes.ledges)
        links = [i for i, thing in enumerate(things) if thing.to and world.lifted(*thing.to)]
        self.sources = [*self.ledges, *(nodes.first_thing + link for link in links)]
        self.sources += [nodes.spawn] if world.spawn else []

        marks = world.marks.pieces
        self._mark_nodes = nodes.first_thing + marks.owner
        self._mark_boxes = np.column_stack(marks.bounds)
        self.marked: list[int] = sorted(set(self._mark_nodes.tolist()))

    def with_role(self, *roles: str) -> list[int]:
        things, first = self._world.level.things, self.nodes.first_thing
        return [first + index for index, thing in enumerate(things) if thing.role in roles]

    def boxes(self, nodes: Collection[int]) -> Floats:
        """Around where the feet are when they arrive at these nodes."""
        chosen = np.array(sorted(nodes), np.int64)
        ledges = self._world.ledge_boxes[chosen[chosen < self.nodes.ledges]]
        stops = self._world.stops.pieces
        deadly = np.column_stack(stops.bounds)[
            (stops.owner == DEADLY) & (self.nodes.death in nodes)
        ]
        return np.concatenate([ledges, self._mark_boxes[np.isin(self._mark_nodes, chosen)], deadly])

    def start_boxes(self, sources: Iterable[int]) -> Floats:
        """Around where the feet are when they leave these nodes."""
        boxes = [
            self._world.ledge_boxes[node]
            if self.nodes.is_ledge(node)
            else start_point(self._world, node) * 2
            for node in sources
        ]
        return np.reshape(boxes, (-1, 4))

    def unsealed(self, nodes: Collection[int], reached: Collection[int]) -> set[int]:
        """The nodes that free space joins to one that has been reached."""
        if not nodes:
            return set()
        sources = set(reached).intersection(self.sources)
        ledges = [node for node in nodes if self.nodes.is_ledge(node)]
        pieces = np.isin(self._mark_nodes, list(nodes))
        marks = shapely.buffer(self._world.marks.pieces.polygons[pieces], -CONTACT / 10)
        owners = [*ledges, *self._mark_nodes[pieces].tolist()]
        shapes = np.concatenate([self._points(ledges), marks])
        return {owners[index] for index in self._rooms.share_a_room(shapes, self._points(sources))}

    def point_on(self, source: int, x: float) -> Point:
        """The point nearest to `x` from which a node is left."""
        if not self.nodes.is_ledge(source):
            return start_point(self._world, source)
        xs, ys = zip(*self._world.ledges.points[source], strict=True)
        x = min(max(x, xs[0]), xs[-1])
        return float(x), float(np.interp(x, xs, ys))

    def tile(self, point: Point) -> tuple[int, int]:
        """The tile that feet at this point are in."""
        width, height = self._world.level.tile_size
        return math.floor(point[0] / width), math.ceil(point[1] / height - CONTACT) - 1

    def describe(self, source: int, point: Point) -> str:
        if self.nodes.is_ledge(source):
            # The feet may overhang the platform, and the tile to name is the platform's.
            ledges, faces = self._world.ledges, self._world.faces
            lo, hi = ledges.lo[source], ledges.hi[source]
            inset = min(self._world.body.width / 2 + 0.5, (hi - lo) / 2)
            first, last = (ledges.end_face(np.array(source), side) for side in (-1, 1))
            lo, hi = lo + inset * (lo > faces.x0[first]), hi - inset * (hi < faces.x1[last])
            point = self.point_on(source, min(max(point[0], lo), hi))
        what = (
            "spawn"
            if source == self.nodes.spawn
            else "ledge"
            if self.nodes.is_ledge(source)
            else "link's end"
        )
        return "the {} at tile {}, {}".format(
            "mover" if source in self.decks else what, *self.tile(point)
        )

    @cached_property
    def _rooms(self) -> Rooms:
        return Rooms(self._world)

    def _points(self, sources: Iterable[int]) -> NDArray[np.object_]:
        lines, nodes = self._world.ledges.points, self.nodes
        points = [
            lines[node][0] if nodes.is_ledge(node) else start_point(self._world, node)
            for node in sources
        ]
        return np.asarray(shapely.points(np.reshape(points, (-1, 2))))
