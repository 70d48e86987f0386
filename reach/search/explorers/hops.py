"""The window of a flight with pauses, after each of which the player times the next hop anew.

Shifted inputs cannot show that. So each hop is searched as a flight of its own.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter

import numpy as np

from reach.level.model import Point, rounded
from reach.motion.physics import Physics
from reach.search.budget import Budget
from reach.search.edges import Edge, Scripts, ends
from reach.search.explorers.explorer import Explorer
from reach.search.explorers.in_range import InRange
from reach.search.graph import closure
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.spans.span import RIDE, Spans, Trail
from reach.search.steps.inputs import buttons, first_press
from reach.search.steps.relaxed import relaxed
from reach.search.steps.table import motion_table
from reach.search.sweeps.simple import SimpleSweep
from reach.search.windows.measure import pauses_of
from reach.search.windows.rehearsal import rehearse
from reach.space.faces import NONE
from reach.space.holds import with_holds
from reach.space.intervals import Ints, Mask
from reach.space.world import World

Landings = Mapping[int, tuple[float, float]]


class HopNodes(Nodes):
    """Flights end at each pause, and begin there as well as the player could ever have it:

    - in a hold or on a `belt`, from any point;
    - on a mover with a period, as if it had a seat;
    - on a `once` mover as it sets off, between the two x of its `landings`.
    """

    ends_hops = True

    def __init__(self, world: World, like: Nodes, landings: Landings | None = None) -> None:
        """`world` is that of `like`, with its holds."""
        once = like.decks_at(world.timetable.may_start)
        self.landings = dict.fromkeys(once, (-np.inf, np.inf)) | dict(landings or {})
        self.belts = like.carrying
        super().__init__(world, home=like.home)
        self.holds = frozenset(self.starts).intersection(range(like.death, self.death))
        self.starts = {hold: self.starts[hold] for hold in self.holds} | like.starts
        self.launches, self.sources = like.launches, frozenset()
        self.pauses = {*self.holds, *self.landings, *self.seated - like.seated}

    def passed(self, path: Trail) -> set[int]:
        """The ledges, seats and holds that a path is at before it arrives."""
        world, path = self.world, path[np.arange(len(path) - 1)]
        ledges = world.ledges.of_face[path.face[path.face != NONE]]
        _, things, _, _ = world.marks.crossed(path.lo, path.hi, path.y, 0 * path.face)
        places = np.concatenate([ledges, self.seats.deck[ledges], self.first_thing + things])
        return {*places.tolist()} & {*self.ledges, *self.holds}

    def ends(self, physics: Physics, hop: Edge) -> tuple[Point, Point]:
        """A hop's take-off and arrival. A hold or a `once` mover is left at the first press."""
        take_off, arrival = ends(self, hop)
        if hop.source in {*self.holds, *self.landings} and hop.path:
            table = motion_table(physics)
            take_off = rounded(
                (hop.start_x, hop.path.y[first_press(table, hop.inputs(table.steps))])
            )
        return take_off, arrival


class HopExplorer(Explorer):
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float, budget: Budget) -> None:
        super().__init__(nodes, physics, leeway, budget)
        self._hops: dict[object, _Hops] = {}  # by player and landings
        self._landings: dict[tuple[Physics, int, frozenset[int]], Landings] = {}

    def _measured(self, flight: Flight, edges: list[Edge]) -> list[Edge]:
        """Measure by hops where needed. For one pause in a hold, shifts do, and cost less."""
        rides = [edge for edge in edges if edge.assumes & RIDE and flight.is_unseated.any()]
        known = dict(zip(rides, rehearse(flight, rides, self.budget), strict=True))
        for given, edge in known.items():
            if edge.path and _boards_unseated(flight, edge.path):
                known[given] = self._timed_by_hops(edge)
        edges = [known.get(edge, edge) for edge in edges]
        shifted = iter(super()._measured(flight, [edge for edge in edges if not edge.hop]))
        return [edge if edge.hop else self._with_pauses(flight, next(shifted)) for edge in edges]

    def _with_pauses(self, flight: Flight, edge: Edge) -> Edge:
        if not edge.path:
            return edge
        pauses, is_tight = len(pauses_of(flight, edge.path)), edge.window < self._tight_under
        if _may_pause_on_belts(flight, edge.path):
            # Shifts overstate a second jump there, as the stick can make good any of them.
            presses = (buttons(flight.table, c.press) for c in edge.inputs(flight.table.steps))
            pauses += max(1, sum(map(bool, presses)))
        return self._timed_by_hops(edge) if pauses + is_tight > 1 else edge

    @cached_property
    def _hop_nodes(self) -> HopNodes:
        return HopNodes(with_holds(self.nodes.world), self.nodes)

    def _timed_by_hops(self, edge: Edge) -> Edge:
        """The edge with the window of the most forgiving hops between its ends, if it has any."""
        assert edge.path
        nodes, physics, source = self._hop_nodes, self.physics, edge.source
        passed = nodes.passed(edge.path)
        parked = nodes.decks_at(nodes.world.timetable.is_parked).keys()
        near = InRange(nodes, physics).sources(
            nodes.pauses | nodes.belts | parked, {*passed, edge.target}
        )
        # Nothing tells the speed on a mover, so it may be any. Only the first hop's is known.
        is_relaxed = physics.has_momentum and bool(passed & nodes.pauses - nodes.holds)
        player = relaxed(physics) if is_relaxed else physics
        hops = self._way(player, source, passed.union(near), self._end(edge))
        if is_relaxed and hops and hops[0].target in nodes.pauses:
            hops += self._way(physics, source, set(), hops[0].target, is_at_stake=False)
        if not (hop := min(hops, key=attrgetter("window"), default=None)):
            return edge
        return edge._replace(window=hop.window, hop=hop.hop, is_measured=True, is_widened=True)

    def _end(self, edge: Edge) -> int:
        """The node to hop to. A player who has no inertia rests on what another only visits."""
        nodes = self._hop_nodes
        ledge = edge.target - nodes.first_visit
        rests = 0 <= ledge < nodes.first_visit and ledge not in nodes.restless
        return ledge if rests else edge.target

    def _way(
        self, physics: Physics, source: int, others: set[int], target: int, is_at_stake: bool = True
    ) -> list[Edge]:
        nodes, sources = self._hop_nodes, frozenset({source, *others})
        if (asked := (physics, source, sources)) not in self._landings:
            self._landings[asked] = _landings(nodes, *asked, self.budget)
        landings = self._landings[asked]
        if (key := (physics, *landings.items())) not in self._hops:
            own = HopNodes(nodes.world, self.nodes, landings)
            self._hops[key] = _Hops(own, physics, self._leeway, self.budget)
        hops = self._hops[key]
        hops.budget = self.budget
        hops.look_from(sources)
        hops.find_way([source], target, is_at_stake)
        # If that costs too much, enough has to be left to measure what it has found.
        hops.budget = spare = Budget((self.budget.limit - self.budget.spent) / 2)
        hops.find_easier_ways(source, [target], self._tight_under, shown=[target])
        self.is_rushed |= hops.is_rushed
        self.budget.spent += spare.spent
        hops.budget = self.budget
        hops.measure_ways(source, [target])
        return [
            hop._replace(hop=nodes.ends(physics, hop)) for hop in hops.graph.way(source, target)
        ]


def _may_pause_on_belts(flight: Flight, path: Trail) -> bool:
    """Whether a path passes conveyors or wind, of which none carries faster than a run."""
    steps, nodes = flight.table.steps, flight.nodes
    if not nodes.restless:
        return False
    step = path.step[2:][np.isin(flight.ledge[path.face[1:-1]], [*nodes.carrying])]
    carried = np.abs(steps.least[step] + steps.most[step]) / 2
    return bool(len(step) and (carried < flight.table.physics.stride).all())


def _boards_unseated(flight: Flight, path: Trail) -> bool:
    return bool(flight.is_unseated[path.face[pauses_of(flight, path) + 1]].any())


class _Hops(Explorer):
    """Explores hops. It gains sources as flights need them, since most flights share their hops."""

    def look_from(self, sources: frozenset[int]) -> None:
        known, was_simple = self.nodes.sources, self._is_simple
        if fresh := sources - known:
            self.nodes.sources = fresh
            self.look_from_everywhere()
            self.nodes.sources |= known
            self._is_simple &= was_simple or not known


class _PromptSweep(SimpleSweep):
    """Leaves each falling platform at once, as whoever stays only gets lower."""

    def _worth_following(self, spans: Spans, age: Ints) -> Mask:
        stays: Mask = self._flight.is_moving[spans.face] & (age > 0)
        return super()._worth_following(spans, age) & ~stays


def _landings(
    nodes: HopNodes, physics: Physics, source: int, sources: frozenset[int], budget: Budget
) -> Landings:
    """For each falling platform, the range of x on which the player can first land.

    Empty if there is any other pause, after which the best hop may not be a prompt one.
    """
    if not (decks := nodes.pauses & sources - {source}) or not decks <= nodes.falling:
        return {}
    sweep, ledge = _PromptSweep(nodes, physics, 1, budget), nodes.world.ledges.of_face
    xs = defaultdict[int, dict[int, list[float]]](lambda: defaultdict(list))  # by source and ledge

    def note(spans: Spans, scripts: Scripts) -> None:
        landed = spans[spans.face != NONE]
        columns = scripts.source[landed.script], ledge[landed.face], landed.lo, landed.hi
        for start, end, *between in zip(*(column.tolist() for column in columns), strict=True):
            xs[start][end] += between

    def found_on(deck: int) -> list[float]:
        before = closure([source], lambda at: xs[at].keys() - {deck})
        return [x for at in before for x in xs[at].get(deck, ())]

    sweep.watch = note
    sweep.add(sources)
    sweep.finish()
    found = {deck: found_on(deck) for deck in sorted(decks)}
    return {deck: (min(each), max(each)) for deck, each in found.items() if each}
