"""Whole flights through a trigger, as they would go if the rules stayed the same all the way."""

from collections.abc import Iterator
from functools import cached_property

from reach.analysis.engine import explorer_for
from reach.game.scenes import Scene, SceneNodes
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.graph import Graph

Searched = tuple[Scene, Graph]


class Proposals:
    """Under the old rules, under the new if play `changes`, and past any other trigger."""

    def __init__(
        self, scene: Scene, graph: Graph, budget: Budget, trigger: int, changes: bool
    ) -> None:
        assert isinstance(graph.nodes, SceneNodes)
        self._scene, self._graph, self._nodes, self._budget = scene, graph, graph.nodes, budget
        self._trigger, self._changes = trigger, changes

    def flights(self, source: int) -> Iterator[tuple[Scene, Graph, Edge]]:
        """The simplest first."""
        for scene, graph in self._searches:
            assert isinstance(graph.nodes, SceneNodes)
            if (own := self._counterpart(graph.nodes, source)) is not None:
                edges = sorted(graph.leaving[own].values(), key=lambda edge: edge.changes)
                yield from ((scene, graph, edge) for edge in edges)

    @cached_property
    def _searches(self) -> list[Searched]:
        scene, one = self._scene, frozenset([self._trigger])
        found = [self._search(scene.sparing(one))]
        if self._changes:
            found.append(self._search(scene.after(one)))
        graph = found[0][1]
        assert isinstance(graph.nodes, SceneNodes)
        met = {graph.nodes.index_of(node) for edges in graph.leaving for node in edges}
        if met & scene.triggers - one:
            found.append(self._search(scene.sparing(scene.triggers)))
        return found

    def _search(self, scene: Scene) -> Searched:
        nodes = SceneNodes(scene, self._trigger, like=self._scene)
        before = self._graph.entering[self._nodes.first_thing + self._trigger]
        sources = {self._counterpart(nodes, node) for node in before}
        nodes.sources = nodes.sources.intersection(sources)
        return scene, landings(scene, nodes, self._budget)

    def _counterpart(self, other: SceneNodes, source: int) -> int | None:
        """A node of the scene, among those of a scene with other things."""
        nodes = self._nodes
        if not nodes.is_ledge(source):
            return source - nodes.first_thing + other.first_thing
        flights = self._graph.leaving[source].items()
        x = next(e.start_x for node, e in flights if nodes.index_of(node) in self._scene.triggers)
        return other.ledge_at(nodes.rest_on(source, x))


def landings(scene: Scene, nodes: SceneNodes, budget: Budget) -> Graph:
    """Where one flight from each source leads."""
    explorer = explorer_for(nodes, scene.physics, scene.settings.search.resolution, budget)
    explorer.look_from_everywhere()
    explorer.find_landings(nodes.sources)
    return explorer.graph
