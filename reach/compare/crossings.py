"""Where the routes of one side of a change cross into ground that the other side does not reach."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from reach.analysis.analyse import Analysis
from reach.analysis.engine import explorer_for
from reach.compare.ledges import Ground, cut_to
from reach.compare.shift import moved_ledge
from reach.level.model import Thing, moved
from reach.results import TARGET_ROLES, Ledge, Point, Target
from reach.route.play import Leg, ReplayError, Route, Stage
from reach.route.walk import walk
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.explorers.explorer import Explorer
from reach.search.graph import Graph
from reach.simulator.player import Input
from reach.space.faces import NONE

MOST_FAILED_REPLAYS = 4


class Trip(NamedTuple):
    """A way wanted from any start to any end, to find where it enters the ledges `beyond`."""

    starts: tuple[int, ...]
    ends: tuple[int, ...]
    beyond: tuple[Ledge, ...]
    start_x: float | None = None  # None for wherever suits the route


class Crossing(NamedTuple):
    noun: str  # "jump", "way" or "walk"
    path: tuple[Point, ...]
    first_leg: Leg
    hops: tuple["Crossing", ...] = ()  # its parts from one floor, ladder or water to the next


class Routes:
    """The routes of one analysis. `shift` takes its coordinates to the caller's."""

    def __init__(self, analysis: Analysis, shift: Point, other_side: Ground) -> None:
        self._other_side = other_side
        self.analysis, self.shift, self.nodes = analysis, shift, analysis.nodes
        self._ids = {node: id_ for id_, node in enumerate(self.nodes.listed)}
        things = [*enumerate(analysis.level.things, self.nodes.first_thing)]
        targets = [node for node, thing in things if thing.role in TARGET_ROLES]
        self._nodes_of: dict[Target | Thing, int] = {thing: node for node, thing in things}
        self._nodes_of |= zip(analysis.world.level.things, count(self.nodes.first_thing))
        self._nodes_of |= zip(analysis.result.targets, targets, strict=True)

    def trip_to(self, destination: Target | Thing | Ledge, beyond: tuple[Ledge, ...]) -> Trip:
        if not isinstance(destination, Ledge):
            return self._trip((self._nodes_of[destination],), beyond)
        node = self.nodes.listed[destination.id]
        return self._trip((node, self.nodes.first_visit + node), beyond)

    def trip_out(self, ledge: Ledge, x: float, beyond: tuple[Ledge, ...]) -> Trip:
        """A trip to any goal from a place that is a trap on the other side."""
        start, goals = self.nodes.listed[ledge.id], tuple(self.nodes.with_role("goal"))
        return Trip((start,), goals, beyond, x - self.shift[0])

    def prepare(self, trips: Collection[Trip]) -> None:
        """Search for the trips' ways, if the analysis has not."""

    def crossing(self, trip: Trip) -> list[Edge]:
        """The edges from the last ledge on this side to the first beyond, or else to the end."""
        way, ids = self._way(trip), {ledge.id for ledge in trip.beyond}
        on_this_side = (
            index
            for index, edge in enumerate(way)
            if edge.source in self._ids and self._ids[edge.source] not in ids
        )
        way = way[max(on_this_side, default=0) :]
        for index, edge in enumerate(way):
            if self._is_beyond(trip, self.ledge_id(edge.target), edge.end[0]):
                return way[: index + 1]
        return way

    def step(self, trip: Trip) -> Crossing | None:
        """The crossing as the simulator plays it."""
        edges = self.crossing(trip)
        if not edges:
            return None
        source, x = edges[0].source, edges[0].start_x
        if source in trip.starts and trip.start_x is not None:
            x = trip.start_x
        else:
            x = self._shared_x(source, x)
        player = self._stage.simulator.place(*self.nodes.rest_on(source, x))
        legs = self._stage.play(player, edges).legs
        return self._first_beyond(trip, (*legs, *self._walk_on(trip, legs[-1]))) if legs else None

    def ledge_id(self, node: int) -> int | None:
        is_ground = node < self.nodes.first_thing
        return self._ids.get(node % self.nodes.first_visit) if is_ground else None

    def _trip(self, ends: tuple[int, ...], beyond: tuple[Ledge, ...]) -> Trip:
        return Trip((*self.nodes.with_role("spawn"),), ends, beyond)

    def _way(self, trip: Trip) -> list[Edge]:
        assert self.analysis.survey
        return _way_in(self.analysis.survey.graph, trip)

    @cached_property
    def _stage(self) -> Stage:
        return Stage(self.nodes, self.analysis.physics)

    def _is_beyond(self, trip: Trip, ledge_id: int | None, x: float) -> bool:
        stretches = (each.points for each in trip.beyond if each.id == ledge_id)
        x += self.shift[0]
        return any(points[0][0] - 0.01 <= x <= points[-1][0] + 0.01 for points in stretches)

    def _shared_x(self, node: int, x: float) -> float:
        """`x`, moved if need be to a stretch that both sides reach, as an edit may cut a ledge."""
        ledges = self.analysis.result.ledges
        kept = self.kept_stretches(ledges[self._ids[node]]) if node in self._ids else []
        if not kept or any(left <= x <= right for left, right in kept):
            return x
        return min((sum(ends) / 2 for ends in kept), key=lambda middle: abs(middle - x))

    def kept_stretches(self, ledge: Ledge) -> list[tuple[float, float]]:
        there = moved_ledge(ledge, self.shift)
        cuts = (
            cut_to(there, each).points for each in self._other_side.along(there) if each.reachable
        )
        return [(cut[0][0] - self.shift[0], cut[-1][0] - self.shift[0]) for cut in cuts]

    def _walk_on(self, trip: Trip, last: Leg) -> Iterator[Leg]:
        """The walk on to the stretch `beyond`, if a flight lands on a part that both reach."""
        start, stage = last.states[-1], self._stage
        rest = next((each.points for each in trip.beyond if each.id == last.to_ledge), None)
        if rest and not self._is_beyond(trip, last.to_ledge, start.x):
            to = rest[0][0] - self.shift[0], rest[-1][0] - self.shift[0]
            if steps := walk(stage.simulator, start, to, analog=True):
                yield stage.leg(start, steps, len(steps))

    def _first_beyond(self, trip: Trip, played: Sequence[Leg]) -> Crossing:
        legs: list[Leg] = []  # since the last ledge: a spring or a mover is no place to start from
        for leg in played:
            legs = [leg] if leg.from_ledge is not None else [*legs, leg]
            grounds = (self._ids.get(self._stage.simulator.ledge_under(s)) for s in leg.states)
            are_beyond = [
                self._is_beyond(trip, ledge_id, state.x)
                for ledge_id, state in zip(grounds, leg.states, strict=True)
            ]
            # With momentum a leg runs on after it lands.
            end = are_beyond.index(True) + 1 if any(are_beyond) else None
            if end:
                break
        flown = leg.states[leg.take_off : end]
        if len(legs) == 1 and all(state.floor != NONE for state in flown):
            return Crossing("walk", self._moved([(s.x, s.y) for s in leg.states[:end]]), leg)
        path = [point for each in legs[:-1] for point in each.flight]
        path += [(state.x, state.y) for state in flown]
        hops = (hop for each in legs for hop in self._stage.hops(each))
        parts = (Crossing(noun_for(hop.inputs), self._moved(hop.flight), hop) for hop in hops)
        return Crossing(noun_for(Route((*legs,)).inputs), self._moved(path), legs[0], tuple(parts))

    def _moved(self, path: Sequence[Point]) -> tuple[Point, ...]:
        return tuple(moved((float(x), float(y)), self.shift) for x, y in path)


class SearchedRoutes(Routes):
    """Routes that search as far as each trip needs, since a result from the cache has no graph.

    They do so even where there is a graph, so that the cache never changes what is said.
    """

    def prepare(self, trips: Collection[Trip]) -> None:
        """Search for all trips with the same starts at once, which costs less than one by one."""
        for starts in {trip.starts for trip in trips}:
            alike = (trip for trip in trips if trip.starts == starts and trip.ends)
            open_ends = {t.ends[0] for t in alike if not _way_in(self._explorer.graph, t)}
            self._explorer.find_all(starts, open_ends, only_stakes=True)

    def step(self, trip: Trip) -> Crossing | None:
        for _ in range(MOST_FAILED_REPLAYS):
            try:
                return super().step(trip)
            except ReplayError as error:
                self._explorer.ban(error.edge)
                self.prepare([trip])
        return super().step(trip)

    def _way(self, trip: Trip) -> list[Edge]:
        return _way_in(self._explorer.graph, trip)

    @cached_property
    def _explorer(self) -> Explorer:
        search, physics = self.analysis.settings.search, self.analysis.physics
        explorer = explorer_for(self.nodes, physics, search.resolution, Budget(search.budget))
        explorer.look_from_everywhere()
        return explorer


def noun_for(inputs: Iterable[Input]) -> str:
    return "jump" if any("jump" in given.press for given in inputs) else "way"


def _way_in(graph: Graph, trip: Trip) -> list[Edge]:
    """The way to the first end that has one, from the start that makes it most forgiving."""

    def ease(way: list[Edge]) -> tuple[float, int]:
        return min(graph.ample, *(edge.window for edge in way)), -len(way)

    starts = set(trip.starts)
    outermost = [start for start in trip.starts if graph.leaving[start].keys() - starts]
    ways = ([*filter(None, (graph.way(start, end) for start in outermost))] for end in trip.ends)
    return max(next(filter(None, ways), []), key=ease, default=[])
