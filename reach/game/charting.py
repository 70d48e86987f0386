"""Searches a scene, and sums it up as a chart."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec import structs

from reach.analysis.engine import explorer_for
from reach.analysis.survey import Inconclusive
from reach.analysis.traps import endless_springs
from reach.game.chart import Chart, Exit, Kind, Ledge, Part, kind_of, timed
from reach.game.scenes import Scene, SceneNodes, holds
from reach.game.touches import Touches
from reach.game.views import NEXT
from reach.route.play import ReplayError, ends, rounded
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.graph import Graph, closure
from reach.search.look import Look, first_look
from reach.search.spans import BREAK
from reach.simulator.wedges import wedges

MOST_GUESSES = 3  # of the ledges from which a flag was taken
# No replay can stop on a ledge that allows no rest, so a story prefers the flights across it.
RESTLESS_EFFORT = 10_000
ANYWHERE = (-math.inf, -math.inf, math.inf, math.inf)

Ending = tuple[Kind, int]  # of a flight, with the part, the ledge or the thing


class Search:
    """The same scene always gives the same graph, so a chart's nodes can be found again."""

    def __init__(self, scene: Scene, is_quick: bool = False) -> None:
        """A quick one only has a first look, and leaves the rest to whoever needs a way."""
        self.scene, (self.nodes, look) = scene, _first_look(scene)
        search = scene.settings.search
        self.explorer = explorer_for(
            self.nodes, scene.physics, search.resolution, Budget(search.budget)
        )
        self._settled: set[int] = set()
        view, first = scene.view, self.nodes.first_thing
        own = {i for i, t in enumerate(scene.things) if t.name == NEXT or not view.owners[i]}
        own.discard(-1 if view.rim is None else view.rim)
        self._marks = {node for node in self.nodes.marked if node - first in own}
        self._stakes = set(self._marks)
        if scene.settings.rules.ledge_unreachable != "off":
            self._stakes.update(filter(self.nodes.is_ledge, self.nodes.sources))
        if scene.is_thorough and not scene.zone:  # the landings in the next rooms
            self._stakes |= {*self.nodes.ledges} - self.nodes.sources
        self.explorer.begin_with(look)
        is_quick |= scene.is_modest and not self._is_whole()
        for entrance in () if is_quick else self._entrances():
            self._settle(entrance)
        while (
            scene.is_thorough
            and not self._is_cramped()
            and (left := self._reached() - self._settled)
        ):
            self._settle(min(left))
        if scene.is_thorough and not is_quick:
            self.explorer.find_ways_out(self._settled, [])

    @cached_property
    def graph(self) -> Graph:
        return self.explorer.graph

    @cached_property
    def touches(self) -> Touches:
        return Touches(self.scene, self.graph)

    def chart(self) -> Chart:
        scene, nodes, reached = self.scene, self.nodes, self._reached()
        rim = scene.view.rim
        if self._is_cramped():
            return Chart(is_cramped=True)
        if scene.is_modest and not ((is_whole := self._is_whole()) and not scene.triggers):
            return Chart(is_whole=is_whole)  # what follows a touch depends on the player
        easy = self.graph.only(lambda edge: not scene.tightness(edge.window))
        groups: list[set[int]] = []
        part_of: dict[int, int] = {}
        for node in sorted(reached):
            if node not in part_of:
                groups.append(_component(easy, node) & reached)
                part_of |= dict.fromkeys(groups[-1], len(groups) - 1)
        own = sorted(filter(nodes.is_ledge, nodes.sources))
        numbers = {ledge: number for number, ledge in enumerate(own)}
        springs = self._endless_springs(reached)
        if springs and scene.is_modest:
            return Chart()
        part_of |= {spring: len(groups) + n for n, spring in enumerate(springs)}
        parts = []
        for group in groups:
            stood_on = {nodes.visited(n) for at in group for n in (at, *self.graph.leaving[at])}
            visits = tuple(sorted(numbers[ledge] for ledge in stood_on if ledge in numbers))
            exits = tuple(self._exits(group, part_of))
            parts.append(
                Part(tuple(sorted(group)), exits, visits, not group.isdisjoint(self._settled))
            )
        parts += [Part((), exits, (), True) for exits in springs.values()]
        if rim is not None and any(each.thing == rim for part in parts for each in part.exits):
            return Chart(is_cramped=True)
        points, listed = nodes.world.ledges.points, set(nodes.listed)
        words = {n: each.words for n, each in wedges(nodes.world, scene.physics).items()}
        ledges = (Ledge((*points[n],), part_of.get(n), n in listed, words.get(n, "")) for n in own)
        starts = (
            None if node is None else part_of.get(node) for node in map(nodes.at, scene.starts)
        )
        return Chart(tuple(ledges), tuple(parts), tuple(starts), is_whole=scene.is_modest)

    def _endless_springs(self, reached: set[int]) -> dict[int, tuple[Exit, ...]]:
        """Those on which the player bounces for ever, each with the doors that they can take."""
        scene, nodes, graph = self.scene, self.nodes, self.graph
        flights = {n: e for at in sorted(reached) for n, e in graph.leaving[at].items()}
        points = {n: flights[n].end for n in nodes.with_role("spring") if n in flights}
        stops = scene.triggers.union(filter(scene.ends_play, range(len(scene.things))))
        endings = {*range(nodes.first_thing), nodes.death}
        endings.update(nodes.first_thing + index for index in stops)
        return {
            spring: tuple(
                Exit("door", spring, node, points[spring], points[spring], index)
                for node in sorted(met)
                if (index := nodes.index_of(node)) is not None and kind_of(scene, index) == "door"
            )
            for spring, met in endless_springs(nodes, scene.physics, points, endings).items()
        }

    def _is_whole(self) -> bool:
        """Whether more moves could add nothing: each way in leads to all, and all ledges join."""
        nodes, graph, frames = self.nodes, self.explorer.graph, self.scene.view.frames
        entrances, ledges = set(self._entrances()), set(filter(nodes.is_ledge, nodes.sources))
        if len(frames) > 1:  # a stronger player may come in anywhere
            points = nodes.world.ledges.points
            ledges = {
                n for n in ledges if any(holds(frames[0], (x, y - 0.01)) for x, y in points[n])
            }
        else:
            ledges = nodes.unsealed(ledges, entrances)
        if not (entrances and ledges):
            return False

        def is_plain(edge: Edge) -> bool:
            return not edge.assumes and edge.target not in nodes.decks

        def before(node: int) -> Iterator[int]:
            return (at for at in graph.entering[node] if is_plain(graph.leaving[at][node]))

        wanted = ledges | self._marks
        wanted |= {nodes.void} if nodes.world.edges.bottom == "open" else set()
        onward, back = graph.reached_from([min(ledges)], is_plain), closure([min(ledges)], before)
        return wanted <= onward and entrances | ledges <= back

    def _entrances(self) -> Iterator[int]:
        """The starts, and the ledges on which a player who comes by a seam or a flag may stand."""
        nodes, things = self.nodes, self.scene.things
        yield from (node for node in map(nodes.at, self.scene.starts) if node is not None)
        frames = [self.scene.zone and ANYWHERE, *self.scene.view.frames[1:]]
        for ledge, points in nodes.crossings.items():  # but not a roof, which lies in no room
            if any(f and holds(f, (x, y - 0.01)) for f in frames for x, y in points):
                yield ledge
        for node in sorted(nodes.marked):
            thing = things[node - nodes.first_thing]
            if (thing.gives or thing.role == "checkpoint") and not self.scene.zone:
                taken = node - nodes.first_thing not in self.scene.triggers
                yield from sorted(self.explorer.graph.entering[node])[:MOST_GUESSES] * taken

    def _settle(self, entrance: int) -> None:
        if entrance not in self._settled:
            self._settled.add(entrance)
            if not self._is_cramped():
                self.explorer.find_all([entrance], self._stakes)
                self.explorer.find_ways_in([entrance], self._stakes)
            self._settled |= _component(self.explorer.graph, entrance)

    def _is_cramped(self) -> bool:
        if (rim := self.scene.view.rim) is None:
            return False
        touching = self.explorer.graph.entering[self.nodes.first_thing + rim]
        return bool(touching and self._reached().intersection(touching))

    def _reached(self) -> set[int]:
        leaving, sources = self.explorer.graph.leaving, self.nodes.sources
        onward = closure(self._settled, lambda at: sources & set(map(self._resting, leaving[at])))
        return onward & sources

    def _resting(self, node: int) -> int:
        """On a ledge that allows no rest, to get there is as good."""
        ledge = self.nodes.visited(node)
        return ledge if ledge is not None and ledge in self.nodes.restless else node

    def _exits(self, group: set[int], part_of: dict[int, int]) -> Iterator[Exit]:
        """One for each place that they lead to, by the simplest flight."""
        leaving = (edge for node in sorted(group) for edge in self.graph.leaving[node].values())
        edges = [edge for edge in leaving if self._resting(edge.target) not in group]
        flights = defaultdict[Ending, list[Edge]](list)
        tightness = self.scene.tightness
        edges.sort(key=lambda e: (e.assumes & BREAK, tightness(e.window), e.changes, -e.window))
        for edge in edges:
            if ending := self._ending(edge, part_of):
                flights[ending].append(edge)
        beyond: list[Exit] = []
        for (kind, which), some in flights.items():
            yield self.exit_for(kind, some[0], part=which if kind == "move" else None)
            if kind == "touch" and which in self.scene.triggers:
                beyond += self._through(which, some)
        beyond.sort(key=lambda each: (each.tightness, each.effort))
        yield from {each.gist: each for each in reversed(beyond)}.values()
        yield from self._walks(group)

    def _ending(self, edge: Edge, part_of: dict[int, int]) -> Ending | None:
        """None if the flight leads to nothing that counts."""
        scene, nodes = self.scene, self.nodes
        if (target := self._resting(edge.target)) in part_of:
            return "move", part_of[target]
        if (ledge := nodes.visited(target)) is not None:
            is_own = ledge in nodes.sources and holds(nodes.home or ANYWHERE, edge.end)
            return None if is_own else ("step", ledge)
        if (index := nodes.index_of(target)) is None:
            return "void" if target == nodes.void else "death", target
        if index in scene.triggers:
            return "touch", index
        # What is touched together with a trigger is among the outcomes of that.
        is_alone = scene.triggers.isdisjoint(nodes.world.stops.at(*edge.end))
        return (kind_of(scene, index), index) if is_alone else None

    def _through(self, trigger: int, edges: list[Edge]) -> list[Exit]:
        edges = sorted(edges, key=lambda e: (e.assumes & BREAK, -min(e.window, self.graph.ample)))
        exits = list(self.touches.exits(trigger, [edge.source for edge in edges]))
        if not exits and self.nodes.void not in self.graph.leaving[edges[0].source]:
            raise Inconclusive(f"{ReplayError(self.nodes, edges[0])} in the simulator")
        return exits

    def _walks(self, group: set[int]) -> Iterator[Exit]:
        """To where a ledge goes on in another scene."""
        crossings, ledges = self.nodes.crossings, sorted(group & self.nodes.crossings.keys())
        for point, ledge in {rounded(at): n for n in ledges for at in crossings[n]}.items():
            origin = self.nodes.describe(ledge, point)
            yield Exit("step", ledge, ledge, point, point, is_walk=True, origin=origin)

    def exit_for(self, kind: Kind, edge: Edge, part: int | None = None) -> Exit:
        take_off, end = ends(self.nodes, edge)
        if (ledge := self.nodes.visited(edge.target)) is not None:
            end = rounded(self.nodes.rest_on(ledge, end[0]))
        origin = self.nodes.describe(edge.source, take_off)
        breaks = bool(edge.assumes & BREAK and ledge is not None and self.scene.brittle.boxes)
        ends_ = edge.source, edge.target, take_off, end, self.nodes.index_of(edge.target)
        exit_ = timed(Exit(kind, *ends_, part, origin=origin, breaks=breaks), self.scene, edge)
        is_restless = kind == "move" and ledge in self.nodes.restless
        return structs.replace(exit_, effort=exit_.effort + RESTLESS_EFFORT * is_restless)


@lru_cache(maxsize=8)  # a room that has just been charted has its legs played next
def _first_look(scene: Scene) -> tuple[SceneNodes, Look]:
    nodes, search = SceneNodes(scene), scene.settings.search
    return nodes, first_look(nodes, scene.physics, search.resolution, search.budget)


def _component(graph: Graph, node: int) -> set[int]:
    return graph.reached_from([node]) & graph.leading_to([node])
