"""Whole flights through a trigger, as they would go if the rules stayed the same all the way."""

from collections.abc import Iterator
from functools import cached_property

from reach.analysis.engine import explorer_for
from reach.analysis.survey import measure_windows
from reach.game.chart import Exit
from reach.game.effects import Effects
from reach.game.scenes import Scene, SceneNodes
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.explorer import Explorer
from reach.search.graph import Graph

Searched = tuple[Scene, Graph]


class Proposals:
    """Under the new rules, under the old where they differ, and past any other trigger."""

    def __init__(
        self,
        scene: Scene,
        graph: Graph,
        budget: Budget,
        trigger: int,
        effects: Effects,
        wanted: Exit | None,
    ) -> None:
        """For a `wanted` exit, only its source is searched from, and its flight is measured."""
        assert isinstance(graph.nodes, SceneNodes)
        self._scene, self._graph, self._nodes, self._budget = scene, graph, graph.nodes, budget
        self._trigger, self._effects, self._wanted = trigger, effects, wanted
        before = graph.entering[graph.nodes.first_thing + trigger]
        self._sources = [wanted.source] if wanted else before

    def flights(self, source: int) -> Iterator[tuple[Scene, Graph, Edge]]:
        """Any that is measured comes first, and then the simplest."""
        for scene, graph in self._searches:
            assert isinstance(graph.nodes, SceneNodes)
            if (own := self._counterpart(graph.nodes, source)) is not None:
                edges = sorted(graph.leaving[own].values(), key=lambda e: (not e.path, e.changes))
                yield from ((scene, graph, edge) for edge in edges)

    @cached_property
    def _searches(self) -> list[Searched]:
        scene, one = self._scene, frozenset([self._trigger])
        found = [self._search(scene.after(one))]
        if any(map(self._effects.matter_to, self._sources)):
            found.append(self._search(scene.sparing(one)))
        if any(_things_met(graph) & scene.triggers - one for _, graph in found):
            found.append(self._search(scene.sparing(scene.triggers)))
        return found

    def _search(self, scene: Scene) -> Searched:
        nodes, wanted = SceneNodes(scene, self._trigger, like=self._scene), self._wanted
        sources = {self._counterpart(nodes, node) for node in self._sources}
        nodes.sources = nodes.sources.intersection(sources)
        explorer = landings(scene, nodes, self._budget)
        ends = _ends(nodes, wanted) if wanted else []
        for source in nodes.sources if ends else ():
            measure_windows(explorer, scene.settings, source, ends)
        return scene, explorer.graph

    def _counterpart(self, other: SceneNodes, source: int) -> int | None:
        """A node of the scene, among those of a scene with other things."""
        nodes = self._nodes
        if not nodes.is_ledge(source):
            return source - nodes.first_thing + other.first_thing
        flights = self._graph.leaving[source].items()
        x = next(e.start_x for node, e in flights if nodes.index_of(node) in self._scene.triggers)
        return other.ledge_at(nodes.rest_on(source, x))


def landings(scene: Scene, nodes: SceneNodes, budget: Budget) -> Explorer:
    """It knows where one flight from each source leads."""
    explorer = explorer_for(nodes, scene.physics, scene.settings.search.resolution, budget)
    explorer.look_from_everywhere()
    explorer.find_landings(nodes.sources)
    return explorer


def _things_met(graph: Graph) -> set[int]:
    return {node - graph.nodes.first_thing for edges in graph.leaving for node in edges}


def _ends(nodes: SceneNodes, exit_: Exit) -> list[int]:
    """The node at which it arrives, if these have one."""
    if exit_.thing is not None:
        return [nodes.first_thing + exit_.thing]
    return [] if (ledge := nodes.ledge_at(exit_.end)) is None else [ledge]
