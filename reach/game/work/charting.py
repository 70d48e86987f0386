"""Sums up the search of a scene as a chart."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse

from msgspec import structs

from reach.analysis.engine import engine_notes
from reach.analysis.survey import Inconclusive
from reach.game.scenes.chart import Chart, Exit, Kind, Ledge, Part, kind_of, timed
from reach.game.scenes.nodes import endless_in
from reach.game.scenes.scene import holds, resumed_at
from reach.game.work.search import Search
from reach.level.model import rounded
from reach.route.play import ReplayError
from reach.search.edges import Edge, ends
from reach.search.nodes import ANYWHERE
from reach.search.spans.span import BREAK
from reach.simulator.wedges import wedges

# No replay can stop on a ledge that allows no rest, so a story prefers the flights across it.
RESTLESS_EFFORT = 100_000

Ending = tuple[Kind, int]  # how a flight ends, and at which part, ledge or thing


def chart_of(search: Search) -> Chart:
    scene, rim = search.scene, search.scene.view.rim
    if search.is_cramped():
        return Chart(is_cramped=True)
    if scene.is_modest and not ((is_whole := search.is_whole()) and not scene.triggers):
        return Chart(is_whole=is_whole)  # what follows a touch depends on the player
    chart = _Charting(search).chart()
    met = {each.thing for part in chart.parts for each in part.exits}
    return Chart(is_cramped=True) if rim is not None and rim in met else chart


class _Charting:
    def __init__(self, search: Search) -> None:
        self._search, self._scene, self._nodes = search, search.scene, search.nodes
        self._graph, self._reached = search.graph, search.reached()
        own = sorted(filter(self._nodes.is_ledge, self._nodes.sources))
        self._numbers = {ledge: number for number, ledge in enumerate(own)}

    def chart(self) -> Chart:
        scene, nodes, lifters = self._scene, self._nodes, self._endless_lifters()
        if lifters and scene.is_modest:
            return Chart()
        groups = self._groups()
        members = enumerate([*groups, *({lifter} for lifter in lifters)])
        part_of = {node: index for index, group in members for node in group}
        parts = [self._part(group, part_of) for group in groups]
        parts += [Part((), exits, (), True) for exits in lifters.values()]
        starts = (
            None if node is None else part_of.get(node) for node in map(nodes.at, scene.points)
        )
        notes = (*engine_notes(nodes, scene.physics, self._graph.reached_from(self._reached)),)
        columns = self._ledges(part_of), tuple(parts), tuple(starts)
        has_doubts = bool(self._search.explorer.doubted)
        return Chart(*columns, is_whole=scene.is_modest, notes=notes, has_doubts=has_doubts)

    def _ledges(self, part_of: dict[int, int]) -> tuple[Ledge, ...]:
        scene, nodes = self._scene, self._nodes
        points, listed = nodes.world.ledges.points, set(nodes.listed)
        words = {n: each.words for n, each in wedges(nodes.world, scene.physics).items()}
        starts = nodes.decks_at(nodes.world.timetable.may_start).items()
        movers = {deck: (mover, mover in nodes.parking) for deck, mover in starts}
        return tuple(
            Ledge((*points[n],), part_of.get(n), n in listed, words.get(n, ""), *movers.get(n, ()))
            for n in self._numbers
        )

    def _groups(self) -> list[set[int]]:
        """The nodes of each part."""
        easy = self._graph.only(lambda edge: not self._scene.tightness(edge.window))
        groups, left = [], set(self._reached)
        while left:
            groups.append(easy.component(min(left)) & self._reached)
            left -= groups[-1]
        return groups

    def _part(self, group: set[int], part_of: dict[int, int]) -> Part:
        met = {node for at in group for node in (at, *self._graph.leaving[at])}
        stood_on = self._numbers.keys() & set(map(self._nodes.visited, met))
        visits = tuple(sorted(map(self._numbers.__getitem__, stood_on)))
        is_settled = not group.isdisjoint(self._search.settled)
        exits, is_aloft = tuple(self._exits(group, part_of)), group <= self._nodes.starts.keys()
        return Part(tuple(sorted(group)), exits, visits, is_settled, is_aloft)

    def _endless_lifters(self) -> dict[int, tuple[Exit, ...]]:
        """The springs and updrafts that nobody gets out of, each with the doors within reach."""
        scene, nodes, graph = self._scene, self._nodes, self._graph
        flights = {n: e for at in sorted(self._reached) for n, e in graph.leaving[at].items()}
        points = {n: flights[n].end for n in nodes.lifters if n in flights}
        return {
            lifter: tuple(
                Exit("door", lifter, node, points[lifter], points[lifter], index)
                for node in sorted(met)
                if (index := nodes.index_of(node)) is not None and kind_of(scene, index) == "door"
            )
            for lifter, met in endless_in(scene, nodes, points).items()
        }

    def _exits(self, group: set[int], part_of: dict[int, int]) -> Iterator[Exit]:
        """The exits of a part's nodes: one for each place they lead to, by the simplest flight."""
        leaving = (edge for node in sorted(group) for edge in self._graph.leaving[node].values())
        edges = [edge for edge in leaving if self._search.resting(edge.target) not in group]
        flights = defaultdict[Ending, list[Edge]](list)
        tightness = self._scene.tightness
        edges.sort(key=lambda e: (e.assumes & BREAK, tightness(e.window), e.changes, -e.window))
        for edge in edges:
            if ending := self._ending(edge, part_of):
                flights[ending].append(edge)
        beyond: list[Exit] = []
        for (kind, which), some in flights.items():
            yield exit_for(self._search, kind, some[0], part=which if kind == "move" else None)
            if kind == "touch" and which in self._scene.triggers and not self._scene.skips_touches:
                beyond += self._through(which, some)
        beyond.sort(key=lambda each: (each.tightness, each.effort))
        yield from {each.gist: each for each in reversed(beyond)}.values()
        yield from self._walks(group)

    def _ending(self, edge: Edge, part_of: dict[int, int]) -> Ending | None:
        """Where an edge leads, or None if that is nothing that counts."""
        scene, nodes = self._scene, self._nodes
        if (target := self._search.resting(edge.target)) in part_of:
            return "move", part_of[target]
        if (ledge := nodes.visited(target)) is not None:
            is_own = ledge in nodes.sources and holds(nodes.home or ANYWHERE, edge.end)
            # The next room's movers are at their starts, and a ride on one is told from there.
            is_parked = nodes.world.timetable.is_parked[nodes.world.ledge_stations[ledge]]
            is_gone = is_parked and ledge not in nodes.sources and not scene.zone
            return None if is_own or is_gone else ("step", ledge)
        if (index := nodes.index_of(target)) is None:
            return "void" if target == nodes.void else "death", target
        if index in scene.triggers:
            return "touch", index
        # What is touched together with a trigger is among that trigger's outcomes.
        is_alone = scene.triggers.isdisjoint(nodes.world.stops.at(*edge.end))
        return (kind_of(scene, index), index) if is_alone else None

    def _through(self, trigger: int, edges: list[Edge]) -> list[Exit]:
        edges = sorted(edges, key=lambda e: (e.assumes & BREAK, -min(e.window, self._graph.ample)))
        exits = list(self._search.touches.exits(trigger, [edge.source for edge in edges]))
        # Where nobody can rest, a flight may need a wait that nobody can make.
        edges = [edge for edge in edges if edge.source not in self._nodes.restless]
        if exits or not edges or self._nodes.void in self._graph.leaving[edges[0].source]:
            return exits
        if doubted := next(filterfalse(self._search.explorer.rules_out, edges), None):
            raise Inconclusive(f"{ReplayError(self._nodes, doubted)} in the simulator")
        return []

    def _walks(self, group: set[int]) -> Iterator[Exit]:
        """The steps that walk to where a ledge goes on in another scene."""
        crossings, ledges = self._nodes.crossings, sorted(group & self._nodes.crossings.keys())
        for point, ledge in {at: n for n in ledges for at in crossings[n]}.items():
            origin = self._nodes.site(ledge, point)
            yield Exit("step", ledge, ledge, point, point, is_walk=True, origin=origin)


def exit_for(search: Search, kind: Kind, edge: Edge, part: int | None = None) -> Exit:
    scene, nodes = search.scene, search.nodes
    take_off, end = ends(nodes, edge)
    if (ledge := nodes.visited(edge.target)) is not None:
        (x, _), box = end, nodes.world.ledge_boxes[ledge].tolist()
        if kind == "step" and ledge in nodes.restless:
            x = resumed_at(x, box, scene)
        end = rounded(nodes.rest_on(ledge, x))
    origin = nodes.site(edge.source, take_off)
    breaks = bool(edge.assumes & BREAK and ledge is not None and scene.breakables.boxes)
    ends_ = edge.source, edge.target, take_off, end, nodes.index_of(edge.target)
    exit_ = timed(Exit(kind, *ends_, part, origin=origin, breaks=breaks), scene, edge)
    is_restless = kind == "move" and ledge in nodes.restless
    return structs.replace(exit_, effort=exit_.effort + RESTLESS_EFFORT * is_restless)
