"""What follows the touch of a key, a switch or a checkpoint.

The rules change in the middle of a flight, where no search can follow. So searches under the old
rules, under the new, and in a relay of both only propose flights. The simulator, which changes its
rules on the very tick, says where each one ends.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, product
from typing import NamedTuple

from msgspec import structs

from reach.game.scenes.chart import Exit, timed
from reach.game.scenes.nodes import SceneNodes, endless_in
from reach.game.scenes.scene import Scene
from reach.game.triggers.effects import Effects
from reach.game.triggers.proposals import Proposal, proposals
from reach.game.triggers.relay import sequels, touching
from reach.game.triggers.triggered import Outcome, TriggeredFlight, carried, is_buried
from reach.results import Jump
from reach.route.play import Leg, ReplayError, Route, Stage
from reach.search.edges import Edge
from reach.search.graph import Graph
from reach.simulator.player import Player, Simulator
from reach.space.faces import FIXED


class _Request(NamedTuple):
    trigger: int
    sources: list[int]  # shrinks while flights are tried
    done: set[object]  # the aims that need no more flights; grows meanwhile
    start: Player | None = None  # None for a player at rest at the take-off
    wanted: Exit | None = None


class _Try(NamedTuple):
    source: int
    aim: object
    start: Player
    route: Route
    edge: Edge  # with which it begins
    jump: Jump | None = None  # if the whole flight is measured


class Touches:
    """The ways through one scene's triggers."""

    def __init__(self, scene: Scene, graph: Graph) -> None:
        assert isinstance(graph.nodes, SceneNodes)
        self._scene, self._graph, self._nodes = scene, graph, graph.nodes
        self._simulator = cache(self._simulator_after)
        self._effects = cache(partial(Effects, scene, graph))
        self._stage = cache(lambda nodes, physics: Stage(nodes, physics))
        self._rehearsed = cache(self._rehearse)
        self._holding: dict[object, bool] = {}  # whether an updraft does, by its exit's gist

    def exits(self, trigger: int, sources: Iterable[int]) -> Iterator[Exit]:
        """The exits through a trigger from sources that lead to each other, one flight an aim."""
        request = _Request(trigger, list(sources), set())
        for aim, (exit_, _) in self._outcomes(request):
            yield exit_
            request.done.add(aim)
            effects = self._effects(trigger)
            beyond = map(self._nodes.place, effects.ledges_beyond(exit_))
            request.done.update(product(beyond, (False, True)))
            regained = effects.sources_regained(exit_)
            request.sources[:] = [source for source in request.sources if source not in regained]

    def legs(self, wanted: Exit, start: Player) -> Iterator[Leg]:
        """Each flight from `start` that has the same outcome as the `wanted` exit."""
        trigger = wanted.target - self._nodes.first_thing
        request = _Request(trigger, [wanted.source], set(), start, wanted)
        for _, (exit_, leg) in self._outcomes(request):
            if exit_.gist == wanted.gist and {*exit_.blocks} >= {*wanted.blocks}:
                yield leg

    def _outcomes(self, request: _Request) -> Iterator[tuple[object, Outcome]]:
        """Play the proposed and relayed flights, and yield each outcome with its flight's aim."""
        target = self._nodes.first_thing + request.trigger
        tries = chain(self._proposed(request), self._relayed(request))
        for source, aim, player, route, edge, jump in tries:
            flight = TriggeredFlight(self._scene, self._simulator, player, route)
            for exit_, leg in filter(self._counts, flight.outcomes()):
                origin = self._nodes.site(source, exit_.take_off)
                placed = structs.replace(exit_, source=source, target=target, origin=origin)
                yield aim, Outcome(timed(placed, self._scene, edge), replace(leg, jump=jump))

    def _counts(self, outcome: Outcome) -> bool:
        """Whether an outcome is an exit. To hang in an updraft is one only if that is for good.

        Play resumes at rest, which would give the player back the air moves that are spent.
        """
        exit_ = outcome.exit
        if exit_.thing is None or self._scene.things[exit_.thing].role != "region":
            return True
        if exit_.gist not in self._holding:
            nodes = SceneNodes(after := self._scene.after_all(exit_.touched))
            points = {nodes.first_thing + exit_.thing: exit_.end}
            self._holding[exit_.gist] = bool(endless_in(after, nodes, points))
        return self._holding[exit_.gist]

    def _proposed(self, request: _Request) -> Iterator[_Try]:
        for source, scene, graph, edge in self._proposals(request):
            assert isinstance(graph.nodes, SceneNodes)
            is_own, is_tight = graph is self._graph, bool(scene.tightness(edge.window))
            aim = source if is_own else (graph.nodes.place(edge.target), is_tight)
            if source in request.sources and aim not in request.done:
                stage = self._stage(graph.nodes, scene.physics)
                rehearsed = self._rehearsed(stage, graph, edge.source).get(edge, edge)
                player = self._start(request, source, rehearsed)
                if route := self._flown(stage, rehearsed, player):
                    jump = route.legs[0].jump if edge.path and not is_own else None
                    yield _Try(source, aim, player, route, edge, jump)

    def _relayed(self, request: _Request) -> Iterator[_Try]:
        """Flights to the trigger under the old rules, each with a sequel under the new."""
        scene, trigger, done = self._scene, request.trigger, request.done
        if not (sources := [*filter(self._effects(trigger).matter_to, request.sources)]):
            return
        old, new = self._simulator(()), self._simulator((trigger,))
        leads: dict[Player, _Try] = {}
        for edge in touching(scene, self._nodes, sources, self._nodes.first_thing + trigger):
            player = self._start(request, edge.source, edge)
            if route := self._flown(self._stage(self._nodes, scene.physics), edge, player):
                touch = carried(route.states[-1], old, new)
                # The player may now be on a block, on a hazard or in a wall that has just appeared.
                fate = touch.floor, touch.dead, is_buried(touch, new)
                leads[touch] = lead = _Try(edge.source, fate, player, route, edge)
                if lead.aim not in done:
                    yield lead
        after = scene.after_all([trigger])
        for aim, touch, sequel in sequels(scene, after, leads, done):
            yield leads[touch]._replace(aim=aim, route=Route(leads[touch].route.legs + sequel.legs))

    def _proposals(self, request: _Request) -> Iterator[Proposal]:
        """The flights to try. The scene's own to the trigger come first, as they need no search."""
        scene, left = self._scene, request.sources
        yield from [Proposal(at, scene, self._graph, self._first(request, at)) for at in left]
        if leads := [self._first(request, source) for source in left]:
            differ = any(map(self._effects(request.trigger).matter_to, left))
            for proposal in proposals(scene, self._nodes, leads, differ, request.wanted):
                yield proposal
                if not left:  # to ask for the next one may begin a search
                    return

    def _first(self, request: _Request, source: int) -> Edge:
        return self._graph.leaving[source][self._nodes.first_thing + request.trigger]

    def _start(self, request: _Request, source: int, edge: Edge) -> Player:
        """The player at the first flight's take-off; on a restless ledge, at that of `edge`."""
        x = (edge if source in self._nodes.restless else self._first(request, source)).start_x
        return request.start or at_rest(self._simulator(()), self._nodes, source, x)

    def _rehearse(self, stage: Stage, graph: Graph, source: int) -> dict[Edge, Edge]:
        """Rehearse a node's flights. In the scene's own graph, only those to its triggers."""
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
