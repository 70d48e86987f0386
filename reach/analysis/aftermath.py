"""A level as the player leaves it: without the blocks that were broken, or with a `once` mover at
its end. The graph remembers neither, so what it says of traps is asked again there."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import Struct

from reach.analysis.blocks import Blocks, Breakables, breakables_of, without
from reach.analysis.breaches import breaches
from reach.analysis.engine import explorer_for
from reach.analysis.survey import Survey, refuse_doubtful_traps
from reach.config.schema import Settings
from reach.level.model import Point
from reach.route.play import ReplayError
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.nodes import nodes_of
from reach.simulator.player import Player, Simulator
from reach.space.build import world_for
from reach.space.timetable import Parked


class Changes(NamedTuple):
    blocks: Blocks = ()
    parked: Parked = ()


class Aftermath(Struct, frozen=True):
    survey: Survey
    settings: Settings
    budget: Budget

    def trapped(self, stuck: Collection[int]) -> dict[int, list[Edge]]:
        """The `stuck` ledges that some way onto them leaves with no way out, each with that way."""
        behind, trapped = defaultdict[Changes, dict[int, list[Edge]]](dict), dict[int, list[Edge]]()
        for ledge in sorted(stuck):
            for changes, landing, way in self._ways_onto(ledge):
                if landing in stuck:
                    behind[changes].setdefault(landing, way)
        for changes, ways in sorted(behind.items()):
            points = {ledge: way[-1].end for ledge, way in ways.items() if ledge not in trapped}
            left = self._still_stuck(changes, points) if any(changes) and points else [*points]
            trapped |= {ledge: ways[ledge] for ledge in left}
        # A mover's deck is no trap if its ride leads to a ledge that turned out not to be one.
        freed = (
            self.survey.graph.leading_to({*stuck} - trapped.keys()) & self.survey.nodes.departing
        )
        return {ledge: way for ledge, way in trapped.items() if ledge not in freed}

    def _ways_onto(self, ledge: int) -> Iterator[tuple[Changes, int, list[Edge]]]:
        """Yield each way onto a ledge as what it changes, the ledge it lands on, and its edges.

        The easiest way comes first. If it breaks blocks, there follow the breaches from each source
        that the ledge does not lead back to.
        """
        survey, graph, node = self.survey, self.survey.graph, self.survey.arrival_at(ledge)
        *way, last = survey.way(node)
        assumed = survey.assumes(node)
        may_change = "breakable" in assumed or ("mover" in assumed and survey.nodes.parking)
        states = self._played(node) if may_change and ledge not in survey.nodes.departing else []
        changes = self._changes(states)
        yield changes, ledge, [*way, last._replace(end=states[-1][:2]) if any(changes) else last]
        sources = survey.reached.intersection(graph.entering[node]) if changes.blocks else set()
        for source in sorted(sources - graph.reached_from([ledge])):
            edge, states = graph.leaving[source][node], self._played(source)
            for breach in (
                breaches(survey.stage, self._breakables, states[-1], edge) if states else ()
            ):
                (x, _), end = breach.ends
                last = edge._replace(target=breach.ledge, start_x=x, end=end)
                changes = self._changes([*states, *breach.leg.states])
                yield changes, breach.ledge, [*survey.way(source), last]

    def _changes(self, states: Sequence[Player]) -> Changes:
        started = (mover for last in states[-1:] for mover, _ in last.started)
        parked = self.survey.nodes.parking.intersection(started)
        return Changes(self._breakables.passed(states), tuple(sorted(parked)))

    @property
    def _breakables(self) -> Breakables:
        return breakables_of(self.survey.nodes.world.level.things, self.settings.body)

    def _played(self, node: int) -> list[Player]:
        """The player's states along the route to a node. Empty if no route replays."""
        try:
            route = self.survey.route(node)
        except ReplayError:
            return []
        return route.states if route else [self.survey.start]

    def _still_stuck(self, changes: Changes, points: Mapping[int, Point]) -> list[int]:
        """The ledges that still lead to no goal after `changes`. `points` has a point on each."""
        world, physics = self.survey.nodes.world, self.survey.physics
        things = tuple(without(thing, changes.blocks) for thing in world.level.things)
        holed = world_for(replace(world.level, things=things), self.settings)
        nodes, simulator = nodes_of(holed.with_parked(changes.parked)), Simulator(holed, physics)
        explorer = explorer_for(nodes, physics, self.settings.search.resolution, self.budget)
        placed = {at: simulator.place(*points[at], world.ledge_stations[at]) for at in points}
        under = {at: simulator.ledge_under(player) for at, player in placed.items()}
        stuck, asked = nodes.sources.intersection(under.values()), frozenset[int]()
        goals = nodes.with_role("goal")
        explorer.look_from_everywhere()
        explorer.confirm_ways(explorer.graph.reached_from(stuck), goals)
        while (stuck := stuck - explorer.graph.leading_to(goals)) not in (asked, set()):
            explorer.find_all(asked := stuck, set(goals), only_stakes=True)
            explorer.find_ways_out(stuck, goals)
        refuse_doubtful_traps(explorer, stuck, self.settings)
        return [at for at in points if under[at] in stuck]
