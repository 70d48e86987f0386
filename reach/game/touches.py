"""What follows the touch of a key, a switch or a checkpoint.

The rules change in the middle of a flight, where no search can follow. So searches under the old
rules, under the new, and in a relay of both only propose flights. The simulator, which changes its
rules on the very tick, says where each one ends.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain

from msgspec import structs

from reach.game.chart import Exit
from reach.game.relay import Try, landings, sequels, touching
from reach.game.scenes import Scene, SceneNodes, around, holds
from reach.game.staging import modest
from reach.game.triggered import Outcome, TriggeredFlight, carried
from reach.game.views import is_physical, shaping_flags
from reach.level.geometry import bounds_of
from reach.route.play import ReplayError, Route, Stage
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.graph import Graph
from reach.search.nodes import Nodes
from reach.simulator.player import Player, Simulator
from reach.space.faces import FIXED, NONE


class Touches:
    """The ways through one scene's triggers."""

    def __init__(self, scene: Scene, graph: Graph, budget: Budget) -> None:
        assert isinstance(graph.nodes, SceneNodes)
        self._scene, self._graph, self._nodes, self._budget = scene, graph, graph.nodes, budget
        self._simulator = cache(self._simulator_after)
        self._proposals = cache(self._propose)
        self._touching = cache(partial(touching, scene, graph))
        self._stage = cache(lambda nodes, physics: Stage(nodes, physics))
        self._rehearsed = cache(self._rehearse)

    def exits(self, trigger: int, sources: Iterable[int]) -> Iterator[Exit]:
        """From nodes that lead to each other. One flight is tried for each aim."""
        aims: set[object] = set()
        for source in sources:
            for aim, (exit_, _) in self._outcomes(trigger, source, None, aims):
                aims.add(aim)
                yield exit_
                if self._is_back(trigger, exit_):
                    return

    def outcomes(self, trigger: int, source: int, start: Player) -> Iterator[Outcome]:
        """Of all flights from a node."""
        return (outcome for _, outcome in self._outcomes(trigger, source, start, ()))

    def _outcomes(
        self, trigger: int, source: int, start: Player | None, done: Container[object]
    ) -> Iterator[tuple[object, Outcome]]:
        """Each with the aim of its flight, which is none of those that are `done`."""
        target, asked = self._nodes.first_thing + trigger, (trigger, source, start, done)
        for aim, player, route in chain(self._proposed(*asked), self._relayed(*asked)):
            flight = TriggeredFlight(self._scene, self._simulator, player, route)
            for exit_, leg in flight.outcomes():
                origin = self._nodes.describe(source, exit_.take_off)
                placed = structs.replace(exit_, source=source, target=target, origin=origin)
                yield aim, Outcome(placed, leg)

    def _proposed(
        self, trigger: int, source: int, start: Player | None, done: Container[object]
    ) -> Iterator[Try]:
        """Whole flights, as they would go under one set of rules."""
        first = self._graph.leaving[source][self._nodes.first_thing + trigger]
        own = self._scene, self._graph, first
        for scene, graph, edge in chain([own], self._flights(trigger, source)):
            assert isinstance(graph.nodes, SceneNodes)
            if (aim := (graph.nodes.place(edge.target), edge is first and source)) not in done:
                stage = self._stage(graph.nodes, scene.physics)
                rehearsed = self._rehearsed(stage, graph, edge.source).get(edge, edge)
                player = start or self._waiting(first, rehearsed)
                if route := self._flown(stage, rehearsed, player):
                    yield aim, player, route

    def _relayed(
        self, trigger: int, source: int, start: Player | None, done: Container[object]
    ) -> Iterator[Try]:
        """Flights to the trigger under the old rules, each with a sequel under the new."""
        if not self._changes_play(trigger):
            return
        scene, target = self._scene, self._nodes.first_thing + trigger
        first, leads = self._graph.leaving[source][target], dict[Player, tuple[Player, Route]]()
        for edge in (edge for edge in self._touching(target) if edge.source == source):
            player = start or self._waiting(first, edge)
            if lead := self._flown(self._stage(self._nodes, scene.physics), edge, player):
                touch = carried(lead.states[-1], self._simulator(()), self._simulator((trigger,)))
                leads[touch] = player, lead
                if touch.floor != NONE and (aim := ("floor", touch.floor)) not in done:
                    yield aim, player, lead  # the floor may be a block that has just come
        after = scene.after_all([trigger])
        for sequel_aim, touch, sequel in sequels(scene, after, leads, self._budget, done):
            player, lead = leads[touch]
            yield sequel_aim, player, Route(lead.legs + sequel.legs)

    def _waiting(self, first: Edge, edge: Edge) -> Player:
        """At the first flight's take-off. On a ledge that allows no rest, no walk leads further."""
        x = (edge if first.source in self._nodes.restless else first).start_x
        return at_rest(self._simulator(()), self._nodes, first.source, x)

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
        if self._hinders(trigger):
            return False
        after = SceneNodes(scene.after_all(exit_.touched))
        return after.ledge_at(self._nodes.rest_on(exit_.source, exit_.end[0])) == exit_.ledge

    def _flights(self, trigger: int, source: int) -> Iterator[tuple[Scene, Graph, Edge]]:
        for scene, graph in self._proposals(trigger):
            if (own := self._counterpart(graph.nodes, source)) is not None:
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

    def _hinders(self, trigger: int) -> bool:
        """Whether it may: by bringing something in, or by more than new moves for the player."""
        scene, after = self._scene, self._scene.after_all([trigger])
        brought = (t for t in scene.things if t.is_there(after.held) and not t.is_there(scene.held))
        is_changed = modest(after.settings, scene.settings) != scene.settings
        return is_changed or any(map(is_physical, brought))

    def _through(self, scene: Scene, trigger: int) -> tuple[Scene, Graph]:
        nodes = SceneNodes(scene, trigger, like=self._scene)
        before = self._graph.entering[self._nodes.first_thing + trigger]
        sources = {self._counterpart(nodes, node) for node in before}
        nodes.sources = nodes.sources.intersection(sources)
        return scene, landings(scene, nodes, self._budget)

    def _counterpart(self, other: Nodes, source: int) -> int | None:
        """A node of the scene, among those of a scene with other things."""
        nodes = self._nodes
        assert isinstance(other, SceneNodes)
        if not nodes.is_ledge(source):
            return source - nodes.first_thing + other.first_thing
        flights = self._graph.leaving[source].items()
        x = next(e.start_x for node, e in flights if nodes.index_of(node) in self._scene.triggers)
        return other.ledge_at(nodes.rest_on(source, x))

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
