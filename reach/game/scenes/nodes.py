"""The nodes of a scene's search: which ledges are its own, and where they go on in another."""

from collections.abc import Iterator, Mapping

import numpy as np

from reach.analysis.survey import tightest_allowed
from reach.analysis.traps import endless_lifters
from reach.game.rooms.borders import SKY
from reach.game.scenes.scene import NEAR, Scene, freed, holds
from reach.level.model import Bounds, Point, rounded
from reach.search.budget import Budget
from reach.search.nodes import Nodes

STEP = 4  # pixels between the points at which a ledge is tested for whose it is


class SceneNodes(Nodes):
    """The nodes of a scene's graph. Only its own ledges and its starts are sources."""

    def __init__(self, scene: Scene, through: int | None = None, like: Scene | None = None) -> None:
        """`like`, if given, is the scene whose starts and own ledges count instead."""
        super().__init__(world := scene.world, through)
        scene, first = like or scene, self.first_thing + len(scene.things)
        points = {node: self._free(at) for node, at in enumerate(scene.points, first)}
        self.crossings: dict[int, list[Point]] = {}  # by ledge, where it stops being the scene's
        own = list(self.ledges)
        if scene.zone or len(scene.view.frames) > 1:
            own = [ledge for ledge in own if self._share(scene, ledge)]
            left, top, right, bottom = scene.zone or scene.view.frames[0]
            boxes, pad = world.ledge_boxes[own], scene.physics.turning_room + STEP
            if not scene.zone:  # or a seam would cut a jump's window, and make it seem tight
                pad += tightest_allowed(scene.settings) * scene.physics.stride
            top, bottom = boxes[:, 3].min(initial=top), boxes[:, 1].max(initial=bottom)
            self.home = left - pad, top - pad, right + pad, bottom + pad
        self.starts, self._start_nodes = {}, dict[Point, int]()
        for start, (node, at) in zip(scene.points, points.items(), strict=True):
            # Where nobody can rest, no walk leads from a start to the rest of its ledge.
            ledge = self.ledge_at(at) if at else None
            if ledge is not None and ledge in own and ledge not in self.restless:
                self._start_nodes[start] = ledge
            elif at:
                self._start_nodes[start], self.starts[node] = node, at
        self.sources = frozenset([*own, *self.starts])
        remote = {self.first_thing + index for index in scene.view.remote}
        self.ignored = frozenset([*self._roofs(scene), *remote])
        if scene.is_modest:  # one step into the next room will do, if that is whole too
            self.ignored |= {*self.ledges} - self.sources
        self.marked -= remote

    def at(self, point: Point) -> int | None:
        """The source at one of the scene's starts, or else the ledge under a point."""
        node = self._start_nodes.get(point)
        return self.ledge_at(point) if node is None else node

    def ledge_at(self, point: Point) -> int | None:
        (x, y), boxes = point, self.world.ledge_boxes
        inside = (boxes[:, :2] - NEAR <= point) & (boxes[:, 2:] + NEAR >= point)
        near = np.flatnonzero(inside.all(1))
        apart = {n: np.hypot(*np.subtract(self.rest_on(n, x), (x, y))) for n in near.tolist()}
        close = [ledge for ledge in apart if apart[ledge] <= NEAR and ledge in self.ledges]
        return min(close, key=lambda n: (round(apart[n], 2), n not in self.listed), default=None)

    def ledges_in(self, frame: Bounds) -> set[int]:
        """The ledges with a corner in a room's frame. The top of its roof is not in it."""
        points = self.world.ledges.points
        return {n for n in self.ledges if any(holds(frame, (x, y - 0.01)) for x, y in points[n])}

    def index_of(self, node: int) -> int | None:
        """The index of the thing that a node stands for, or None if it is no thing."""
        return node - self.first_thing if self.first_thing <= node < self.death else None

    def visited(self, node: int) -> int | None:
        """The ledge that the player is on at a node, at rest or not."""
        return node % self.first_visit if node < self.first_thing else None

    def place(self, node: int) -> object:
        """What a node stands for, in terms that hold for every scene of the view."""
        ledge = self.visited(node)
        return node - self.first_thing if ledge is None else (*self.world.ledges.points[ledge],)

    def _roofs(self, scene: Scene) -> Iterator[int]:
        """The ledges outside all rooms, to which free space leaks at a pit or the view's end.

        Under an open sky, they are only the tops of the walls that stand for the map's sides.
        """
        view = scene.view
        is_closed = view.rim in view.remote or scene.settings.edges.top == "wall"
        skies = {top - SKY for _, top, _, _ in view.frames} if len(view.frames) > 1 else set()
        boxes = self.world.ledge_boxes.tolist() if is_closed or skies else []
        for ledge, (left, top, right, _) in enumerate(boxes):
            is_inside = any(a < right and left < c and b < top <= d for a, b, c, d in view.frames)
            if not is_inside and (is_closed or top in skies):
                yield ledge

    def _free(self, point: Point) -> Point | None:
        if self.world.lifted(*point) != point and self.ledge_at(point) is not None:
            return None  # it is on a ledge, such as one that only a crouch fits
        return freed(self.world, point)

    def _share(self, scene: Scene, ledge: int) -> bool:
        """Whether any of a ledge is the scene's own. Notes in `crossings` where the rest begins."""
        left, top, right, bottom = self.world.ledge_boxes[ledge].tolist()
        for index, frame in enumerate(() if scene.zone else scene.view.frames):
            if frame[0] < left and right < frame[2] and frame[1] < top and bottom <= frame[3]:
                return index == 0
        xs = np.linspace(left, right, int((right - left) / STEP) + 2)
        corners = np.array(self.world.ledges.points[ledge])
        ys = np.interp(xs, corners[:, 0], corners[:, 1])
        # Rounded as in a chart, or a point just past a seam would lead back into this room.
        points = list(map(rounded, zip(xs.tolist(), ys.tolist(), strict=True)))
        own = [False, *map(scene.owns, points), False]
        beside = [at for n, at in enumerate(points) if not own[n + 1] and (own[n] or own[n + 2])]
        if beside and ledge not in self.departing:  # no walk leads to one point of a moving deck
            self.crossings[ledge] = beside
        return any(own)


def endless_in(scene: Scene, nodes: Nodes, points: Mapping[int, Point]) -> dict[int, set[int]]:
    """The lifters that nobody gets out of from their `points`, each with the nodes it leads to."""
    stops = scene.triggers.union(filter(scene.ends_play, range(len(scene.things))))
    endings = {*range(nodes.first_thing), nodes.death}
    endings.update(nodes.first_thing + index for index in stops)
    return endless_lifters(
        nodes, scene.physics, points, endings, Budget(scene.settings.search.budget)
    )
