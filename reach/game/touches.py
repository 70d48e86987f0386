"""What follows the touch of a key, a switch or a checkpoint.

The rules change in the middle of a flight, where no search can follow. So searches under the old
rules and under the new only propose flights, and the simulator, which changes its rules on the
very tick, says where each one ends.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from msgspec import structs

from reach.analysis.engine import explorer_for
from reach.game.chart import Exit
from reach.game.scenes import Scene, SceneNodes, around, holds
from reach.game.triggered import Outcome, TriggeredFlight, carried
from reach.game.views import shaping_flags
from reach.level.geometry import bounds_of
from reach.route.play import ReplayError, Route, Stage
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.graph import Graph
from reach.simulator.player import Player, Simulator
from reach.space.faces import FIXED


class Touches:
    """The ways through one scene's triggers."""

    def __init__(self, scene: Scene, graph: Graph, budget: Budget) -> None:
        assert isinstance(graph.nodes, SceneNodes)
        self._scene, self._graph, self._nodes, self._budget = scene, graph, graph.nodes, budget
        self._simulator = cache(self._simulator_after)
        self._proposals = cache(self._propose)
        self._stage = cache(lambda nodes, physics: Stage(nodes, physics))
        self._rehearsed = cache(self._rehearse)

    def exits(self, trigger: int, sources: Iterable[int]) -> Iterator[Exit]:
        """From nodes that lead to each other. One flight is tried for each aim."""
        aims: set[object] = set()
        for source in sources:
            for exit_, _ in self.outcomes(trigger, source, aims=aims):
                yield exit_
                if self._is_back(trigger, exit_):
                    return

    def outcomes(
        self,
        trigger: int,
        source: int,
        start: Player | None = None,
        aims: set[object] | None = None,
    ) -> Iterator[Outcome]:
        """Of flights from a node, but for those with one of `aims`, which grows."""
        nodes = self._nodes
        first = self._graph.leaving[source][nodes.first_thing + trigger]
        for scene, graph, edge in chain(
            [(self._scene, self._graph, first)], self._flights(trigger, source)
        ):
            if (aim := (self._aim(trigger, graph, edge), edge is first and source)) in (aims or ()):
                continue
            stage = self._stage(graph.nodes, scene.physics)
            rehearsed = self._rehearsed(stage, graph, edge.source).get(edge, edge)
            # On a ledge that allows no rest, no walk would get to the take-off.
            x = (rehearsed if source in nodes.restless else first).start_x
            player = start or at_rest(self._simulator(()), nodes, source, x)
            if not (route := self._flown(stage, rehearsed, player)):
                continue
            for exit_, leg in TriggeredFlight(
                self._scene, self._simulator, player, route
            ).outcomes():
                if aims is not None:
                    aims.add(aim)
                origin = nodes.describe(source, exit_.take_off)
                yield Outcome(
                    structs.replace(exit_, source=source, target=first.target, origin=origin), leg
                )

    def _is_back(self, trigger: int, exit_: Exit) -> bool:
        """Whether the player can now do all that another flight through the trigger could have."""
        scene, thing = self._scene, self._scene.things[trigger]
        if exit_.kind != "step" or exit_.touched != (trigger,):
            return False
        is_in_it = holds(around(bounds_of(thing.shapes), scene.settings), exit_.end)
        if is_in_it and scene.spared:  # the flights from outside what is spared are tried anyway
            return True
        # One that stays a trigger can be passed again only from inside it.
        if not is_in_it and (self._changes_play(trigger) or thing.gives - scene.view.flags):
            return False
        after = SceneNodes(scene.after_all(exit_.touched))
        return after.ledge_at(self._nodes.rest_on(exit_.source, exit_.end[0])) == exit_.ledge

    def _flights(self, trigger: int, source: int) -> Iterator[tuple[Scene, Graph, Edge]]:
        for scene, graph in self._proposals(trigger):
            if (own := self._counterpart(graph, source)) is not None:
                edges = sorted(graph.leaving[own].values(), key=lambda edge: edge.changes)
                yield from ((scene, graph, edge) for edge in edges)

    def _propose(self, trigger: int) -> list[tuple[Scene, Graph]]:
        scene, one = self._scene, frozenset([trigger])
        found = [self._through(scene.sparing(one), trigger)]
        if self._changes_play(trigger):
            found.append(self._through(scene.after(one), trigger))
        graph = found[0][1]
        assert isinstance(graph.nodes, SceneNodes)
        met = {graph.nodes.index_of(node) for edges in graph.leaving for node in edges}
        if met & scene.triggers - one:
            found.append(self._through(scene.sparing(scene.triggers), trigger))
        return found

    def _changes_play(self, trigger: int) -> bool:
        scene = self._scene
        matters = shaping_flags(scene.things) | max(scene.players, key=len)
        return bool(scene.things[trigger].gives & matters - scene.held)

    def _through(self, scene: Scene, trigger: int) -> tuple[Scene, Graph]:
        nodes = SceneNodes(scene, trigger, like=self._scene)
        explorer = explorer_for(
            nodes, scene.physics, scene.settings.search.resolution, self._budget
        )
        before = self._graph.entering[self._nodes.first_thing + trigger]
        sources = {self._counterpart(explorer.graph, node) for node in before}
        nodes.sources = nodes.sources.intersection(sources)
        explorer.look_from_everywhere()
        explorer.find_landings(nodes.sources)
        return scene, explorer.graph

    def _counterpart(self, graph: Graph, source: int) -> int | None:
        """A node of the scene, in the graph of a scene with other things."""
        nodes, other = self._nodes, graph.nodes
        assert isinstance(other, SceneNodes)
        if not nodes.is_ledge(source):
            return source - nodes.first_thing + other.first_thing
        flights = self._graph.leaving[source].items()
        x = next(e.start_x for node, e in flights if nodes.index_of(node) in self._scene.triggers)
        return other.ledge_at(nodes.rest_on(source, x))

    def _aim(self, trigger: int, graph: Graph, edge: Edge) -> object:
        nodes = graph.nodes
        assert isinstance(nodes, SceneNodes)
        if (ledge := nodes.visited(edge.target)) is None:
            return trigger, edge.target - nodes.first_thing
        return trigger, tuple(nodes.world.ledges.points[ledge])

    def _rehearse(self, stage: Stage, graph: Graph, source: int) -> dict[Edge, Edge]:
        """The flights that may be tried from a node. Of the scene's own, those to its triggers."""
        edges = [edge for edge in graph.leaving[source].values() if edge.target != graph.nodes.void]
        if graph is self._graph:
            edges = [e for e in edges if self._nodes.index_of(e.target) in self._scene.triggers]
        return stage.rehearsed(edges)

    def _flown(self, stage: Stage, edge: Edge, start: Player) -> Route | None:
        if not edge.path:
            return None
        try:
            # As at a spawn, the first tick may take the body out of a hazard or a goal.
            player = carried(start, self._simulator(()), stage.simulator)._replace(dead=False)
            return stage.play(player, [edge])
        except ReplayError:
            return None

    def _simulator_after(self, touched: Sequence[int]) -> Simulator:
        scene = self._scene.after_all(touched)
        return Simulator(scene.world, scene.physics)


def at_rest(simulator: Simulator, nodes: SceneNodes, source: int, x: float) -> Player:
    station = nodes.world.ledge_stations[source] if nodes.is_ledge(source) else FIXED
    return simulator.place(*nodes.rest_on(source, x), station)
