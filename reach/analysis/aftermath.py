"""A level as the player leaves it: without the blocks that were broken, or with a `once` mover at
its end. The graph remembers neither, so what it says of traps is asked again there."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import shapely
from msgspec import Struct

from reach.analysis.blocks import Blocks, Breakables, breakables_of, without
from reach.analysis.breaches import breaches
from reach.analysis.carried import pinned, set_down
from reach.analysis.engine import explorer_for
from reach.analysis.survey import Survey, refuse_doubtful_traps
from reach.config.schema import Settings
from reach.level.model import Point, Thing
from reach.route.play import ReplayError
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.nodes import nodes_of
from reach.search.spans.span import BREAK
from reach.simulator.player import Player, Simulator
from reach.space.build import world_for
from reach.space.timetable import Parked


class Changes(NamedTuple):
    blocks: Blocks = ()
    parked: Parked = ()


class Caught(NamedTuple):
    way: list[Edge]
    is_mortal: bool


Entry = tuple[Changes, int, list[Edge]]  # what a way in changes, the place it ends at, its edges


class Aftermath(Struct, frozen=True):
    survey: Survey
    settings: Settings
    budget: Budget

    def trapped(self, stuck: Mapping[int, bool]) -> dict[int, Caught]:
        """The ledges and lifters that some way onto them leaves with no way out.

        `stuck` has those with none in the graph, each with whether the player can die there.
        """
        survey, trapped = self.survey, dict[int, Caught]()
        behind = defaultdict[Changes, dict[int, list[Edge]]](dict)
        entries = (each for at in sorted(stuck) for each in self._ways_onto(at) if each[1] in stuck)
        for changes, place, way in chain(entries, self._passive_ways()):
            behind[changes].setdefault(place, way)
        for changes, ways in sorted(behind.items()):
            points = {place: way[-1].end for place, way in ways.items() if place not in trapped}
            left = {at: stuck[at] for at in points if at in stuck and not any(changes)}
            if unsure := {at: point for at, point in points.items() if at not in left}:
                left |= self._still_stuck(changes, unsure)
            trapped |= {place: Caught(ways[place], is_mortal) for place, is_mortal in left.items()}
        # A mover's deck is no trap if its ride leads to a ledge that turned out not to be one.
        freed = survey.graph.leading_to({*stuck} - trapped.keys()) & survey.nodes.departing
        return {place: caught for place, caught in trapped.items() if place not in freed}

    def _ways_onto(self, place: int) -> Iterator[Entry]:
        """Yield the easiest way onto a ledge or a lifter.

        If that changes anything, there follow those from each source that it does not lead back to.
        """
        survey, graph, node = self.survey, self.survey.graph, self.survey.arrival_at(place)
        *way, last = survey.way(node)
        assumed = survey.assumes(node)
        may_change = "breakable" in assumed or ("mover" in assumed and survey.nodes.parking)
        states = self._played(node) if may_change and place not in survey.nodes.departing else []
        changes = self._changes(states)
        yield changes, place, [*way, last._replace(end=states[-1][:2]) if any(changes) else last]
        if any(changes):
            outside = survey.reached - graph.reached_from([place])
            for source in sorted(graph.entering[node]):
                if survey.arrival_at(source) in outside:
                    yield from self._ways_by(graph.leaving[source][node], place)

    def _ways_by(self, edge: Edge, place: int) -> Iterator[Entry]:
        survey, nodes, stage = self.survey, self.survey.nodes, self.survey.stage
        source = survey.arrival_at(edge.source)
        way, states = survey.way(source), self._played(source)
        if not states:
            return
        if source != edge.source:  # no replay begins where nobody rests, so a rehearsal has to do
            path = stage.rehearsed([edge]).get(edge, edge).path
            if path and edge.source in nodes.departing and not edge.assumes & BREAK:
                ridden = nodes.world.timetable.mover[path.station].tolist()
                end = nodes.rest_on(place, edge.end[0]) if nodes.is_ledge(place) else edge.end
                yield self._changes(states, ridden), place, [*way, edge._replace(end=end)]
        elif nodes.is_ledge(place):
            for breach in breaches(stage, self._breakables, states[-1], edge):
                (x, _), end = breach.ends
                last = edge._replace(target=breach.ledge, start_x=x, end=end)
                yield self._changes([*states, *breach.leg.states]), breach.ledge, [*way, last]
        else:
            with suppress(ReplayError):
                states += stage.play(states[-1], stage.measured([edge])).states
                yield self._changes(states), place, [*way, edge._replace(end=states[-1][:2])]

    def _passive_ways(self) -> Iterator[Entry]:
        """Yield the ways onto ledges whose way out may be lost to a player who is carried."""
        survey = self.survey
        for mover, edge in set_down(survey):
            boarded = survey.arrival_at(edge.source)
            blocks, parked = self._changes(self._played(boarded))
            changes = Changes(blocks, tuple(sorted({*parked, mover})))
            yield changes, edge.target % survey.nodes.first_visit, [*survey.way(boarded), edge]
        for ledge, point in pinned(survey):
            *way, last = survey.way(visit := survey.arrival_at(ledge))
            yield self._changes(self._played(visit)), ledge, [*way, last._replace(end=point)]

    def _changes(self, states: Sequence[Player], ridden: Collection[int] = ()) -> Changes:
        started = (mover for last in states[-1:] for mover, _ in last.started)
        parked = self.survey.nodes.parking.intersection([*started, *ridden])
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

    def _still_stuck(self, changes: Changes, points: Mapping[int, Point]) -> dict[int, bool]:
        """The places that lead to no goal after `changes`, each with whether it leads to a death.

        `points` has a point at each. Where no walk leads on from that, flights begin only there.
        """
        before, physics = self.survey.nodes, self.survey.physics
        world = before.world
        loose = [at for at in points if at in before.carrying or not before.is_ledge(at)]
        things = tuple(without(thing, changes.blocks) for thing in world.level.things)
        things += tuple(
            Thing("ignore", (shapely.Point(points[at]),), to=points[at]) for at in loose
        )
        holed = world_for(replace(world.level, things=things), self.settings)
        nodes, simulator = nodes_of(holed.with_parked(changes.parked)), Simulator(holed, physics)
        explorer = explorer_for(nodes, physics, self.settings.search.resolution, self.budget)
        under = dict(zip(loose, range(nodes.death - len(loose), nodes.death), strict=True))
        for at in points.keys() - loose:
            under[at] = simulator.ledge_under(
                simulator.place(*points[at], world.ledge_stations[at])
            )
        stuck, asked = nodes.sources.intersection(under.values()), frozenset[int]()
        goals = nodes.with_role("goal")
        explorer.look_from_everywhere()
        explorer.confirm_ways(explorer.graph.reached_from(stuck), goals)
        while (stuck := stuck - explorer.graph.leading_to(goals)) not in (asked, set()):
            explorer.find_all(asked := stuck, set(goals), only_stakes=True)
            explorer.find_ways_out(stuck, goals)
        refuse_doubtful_traps(explorer, stuck, self.settings)
        mortal = explorer.graph.leading_to([nodes.death])
        return {at: under[at] in mortal for at in points if under[at] in stuck}
