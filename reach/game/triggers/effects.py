"""What a trigger changes, and so which flights through it need no search of their own.

Most triggers change nothing nearby. A flight through one is then an ordinary flight of the next
scene, whose search finds it if the player can get back to the take-off.
"""

from functools import cache, cached_property

import numpy as np

from reach.game.rooms.views import extents, is_physical
from reach.game.scenes.chart import Exit, Ledge, is_on
from reach.game.scenes.nodes import SceneNodes
from reach.game.scenes.scene import NEAR, Scene, is_in, modest
from reach.search.edges import Edge
from reach.search.graph import Graph
from reach.search.steps.open_air import open_air_range

# A flight loses nothing when these go, unless it stood on one or jumped off its side.
OBSTACLES = ("solid", "one-way", "breakable", "hazard")


class Effects:
    def __init__(self, scene: Scene, graph: Graph, trigger: int) -> None:
        self._scene, self._graph, self._trigger = scene, graph, trigger
        self._node = graph.nodes.first_thing + trigger
        self._after = after = scene.after_all([trigger])
        physical = [thing for thing in scene.things if is_physical(thing)]
        self._changed = [t for t in physical if t.is_there(after.held) != t.is_there(scene.held)]
        self._lasts = cache(self._is_whole_after)
        self.ledges_beyond = cache(self._ledges_beyond)

    def matter_to(self, source: int) -> bool:
        """Whether a flight from a node to the trigger might go otherwise under the new rules."""
        is_changed = self._after.settings != self._scene.settings
        return is_changed or not self._is_kept(self._flight(source))

    def sources_regained(self, exit_: Exit) -> set[int]:
        """The sources whose flights through the trigger can all be made again after this exit."""
        scene, graph, thing = self._scene, self._graph, self._scene.things[self._trigger]
        if not self._is_plain(exit_):
            return set()
        sources = set(graph.entering[self._node])
        is_in_it = is_in(thing, exit_.end, scene.settings)
        if is_in_it and scene.spared:  # the flights from outside what is spared are tried anyway
            return sources
        if not thing.gives <= scene.view.flags:
            # It stays a trigger. A jump from inside it stands in for those from no higher up.
            tops = graph.nodes.start_boxes[:, 1]
            sources = {at for at in sources if is_in_it and tops[at] > exit_.end[1] - NEAR}
        return {at for at in sources & self.ledges_beyond(exit_) if self._is_kept(self._flight(at))}

    def _flight(self, source: int) -> Edge:
        return self._graph.leaving[source][self._node]

    def _is_plain(self, exit_: Exit) -> bool:
        return exit_.kind == "step" and exit_.touched == (self._trigger,) and not exit_.tightness

    def _ledges_beyond(self, exit_: Exit) -> set[int]:
        """The ledges that an exit's landing leads to in the next scene, judged from this one."""
        keeps_moves = modest(self._after.settings, self._scene.settings) == self._scene.settings
        if not (self._is_plain(exit_) and exit_.landing and keeps_moves):
            return set()
        nodes, ground = self._graph.nodes, [Ledge(exit_.landing, None)]
        ledges = filter(nodes.is_ledge, nodes.sources)
        here = [ledge for ledge in ledges if is_on(nodes.rest_on(ledge, exit_.end[0]), ground)]
        return self._graph.reached_from(here, self._is_easy_after)

    def _is_easy_after(self, edge: Edge) -> bool:
        is_easy = not (self._scene.tightness(edge.window) or edge.assumes)
        return is_easy and self._graph.nodes.is_ledge(edge.target) and self._is_kept(edge)

    def _is_kept(self, edge: Edge) -> bool:
        """Whether an edge's ledge outlasts the trigger, and its flight is far from all changes."""
        left, right = sorted((edge.start_x, edge.end[0]))
        is_far = all(hi < left or right < lo for lo, hi in self._disturbed)
        return is_far and (not self._changed or self._lasts(edge.source))

    def _is_whole_after(self, ledge: int) -> bool:
        ends = (self._graph.nodes.rest_on(ledge, x) for x in (-np.inf, np.inf))
        first, last = map(self._next_nodes.ledge_at, ends)
        return first is not None and first == last

    @cached_property
    def _disturbed(self) -> list[tuple[float, float]]:
        """The stretches of x that lie within one flight of a change."""
        scene, physics = self._scene, self._scene.physics
        _, top, _, bottom = scene.view.level.bounds
        flight = float(open_air_range(physics).distance(np.array(bottom - top)))
        far = flight + physics.turning_room
        boxes = (
            extents(thing)
            for thing in self._changed
            if thing.role not in OBSTACLES or physics.feels_walls or not thing.is_there(scene.held)
        )
        return [(lows[:, 0].min() - far, highs[:, 0].max() + far) for lows, highs in boxes]

    @cached_property
    def _next_nodes(self) -> SceneNodes:
        return SceneNodes(self._after)
