"""A level as the player leaves it: without the blocks that were broken, or with a `once` mover at
its end. The graph remembers neither, so what it says of traps is asked again there."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from msgspec import Struct

from reach.analysis.blocks import Blocks, brittle_of, without
from reach.analysis.breaches import breaches
from reach.analysis.engine import explorer_for
from reach.analysis.survey import Survey
from reach.config.schema import Settings
from reach.level.model import Point, Thing
from reach.route.play import ReplayError, ends
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.nodes import nodes_of
from reach.simulator.player import Player, Simulator
from reach.space.movers import track
from reach.space.world import world_for


class Aftermath(Struct, frozen=True):
    survey: Survey
    settings: Settings
    budget: Budget

    def trapped(self, stuck: Collection[int]) -> dict[int, list[Edge]]:
        """The ledges from which, after some way there, its holes are no way out; with that way."""
        things, trapped = self.survey.nodes.world.level.things, dict[int, list[Edge]]()
        behind = defaultdict[Blocks, dict[int, list[Edge]]](dict)
        for ledge in sorted(stuck):
            for blocks, landing, way in self._ways_onto(ledge):
                if landing in stuck:
                    behind[blocks].setdefault(landing, way)
        for blocks, ways in sorted(behind.items()):
            points = {ledge: way[-1].end for ledge, way in ways.items() if ledge not in trapped}
            holed = [without(thing, blocks) for thing in things]
            left = self._stuck(holed, points) if blocks and points else points
            trapped |= {ledge: ways[ledge] for ledge in left}
        return trapped

    def _ways_onto(self, ledge: int) -> Iterator[tuple[Blocks, int, list[Edge]]]:
        """The easiest, and each step that cannot be taken back: its holes, and where it lands."""
        survey, node = self.survey, self.survey.arrival_at(ledge)
        graph, brittle = (
            survey.graph,
            brittle_of(survey.nodes.world.level.things, self.settings.body),
        )
        *way, last = survey.way(node)
        states = self._played(node) if "breakable" in survey.assumes(node) else []
        blocks = brittle.passed(states)
        yield blocks, ledge, [*way, last._replace(end=states[-1][:2]) if blocks else last]
        sources = survey.reached.intersection(graph.entering[node]) if blocks else set()
        for source in sorted(sources - graph.reached_from([ledge])):
            edge, states = graph.leaving[source][node], self._played(source)
            for breach in breaches(survey.stage, brittle, states[-1], edge) if states else ():
                (x, _), end = breach.ends
                last = edge._replace(target=breach.ledge, start_x=x, end=end)
                blocks = brittle.passed([*states, *breach.leg.states])
                yield blocks, breach.ledge, [*survey.way(source), last]

    def _played(self, node: int) -> list[Player]:
        """Along the route to a node. Empty if none replays."""
        try:
            route = self.survey.route(node)
        except ReplayError:
            return []
        return route.states if route else [self.survey.start]

    def left_behind(self) -> Iterator[tuple[Edge, bool]]:
        """For each `once` mover, a way off it after which no goal can be reached, and whether
        the player can still die."""
        survey, nodes, world = self.survey, self.survey.nodes, self.survey.nodes.world
        for deck in sorted(nodes.decks & nodes.stood_on(survey.reached) - survey.reached):
            station = world.stations[world.ledge_stations[deck]]
            if station.tick or station.period:
                continue
            things, leaving = list(world.level.things), survey.graph.leaving[deck]
            things[station.thing] = _at_its_end(things[station.thing])
            landings = leaving.keys() & survey.finishing & {*nodes.listed}
            stuck = self._stuck(things, {at: ends(nodes, leaving[at])[1] for at in landings})
            if stuck:
                ledge = min(stuck, key=lambda ledge: (stuck[ledge], leaving[ledge].ticks, ledge))
                yield leaving[ledge], stuck[ledge]

    def _stuck(self, things: Sequence[Thing], points: Mapping[int, Point]) -> dict[int, bool]:
        """The points that lead to no goal among these things, and whether they lead to a death."""
        level, physics = (
            replace(self.survey.nodes.world.level, things=(*things,)),
            self.survey.physics,
        )
        nodes = nodes_of(world_for(level, self.settings))
        explorer = explorer_for(nodes, physics, self.settings.search.resolution, self.budget)
        simulator, goals = Simulator(nodes.world, physics), nodes.with_role("goal")
        under = {key: simulator.ledge_under(simulator.place(*at)) for key, at in points.items()}
        stuck, asked = nodes.sources.intersection(under.values()), frozenset[int]()
        explorer.look_from_everywhere()
        while (stuck := stuck - explorer.graph.leading_to(goals)) not in (asked, set()):
            explorer.find_all(asked := stuck, set(goals), only_stakes=True)
            explorer.find_ways_out(stuck, goals)
        mortal = explorer.graph.leading_to([nodes.death])
        return {key: ledge in mortal for key, ledge in under.items() if ledge in stuck}


def _at_its_end(mover: Thing) -> Thing:
    return Thing("one-way", mover.shapes, track(mover)[-1:])
