"""The window of a flight over falling platforms, on which the player times each hop anew.

Shifted inputs cannot show that. So each hop is searched as a flight of its own. It begins as its
platform sets off, wherever the player can have landed on that.
"""

from collections import defaultdict
from operator import attrgetter

import numpy as np

from reach.motion.physics import Physics
from reach.search.budget import Budget
from reach.search.edges import Edge, Scripts
from reach.search.explorer import Explorer
from reach.search.graph import closure
from reach.search.in_range import InRange
from reach.search.nodes import Landings, Nodes
from reach.search.relaxed import relaxed
from reach.search.simple import SimpleSweep
from reach.search.spans import Spans, Trail
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask


class Hops:
    def __init__(self, nodes: Nodes, physics: Physics, leeway: float) -> None:
        self._nodes, self._physics, self._leeway = nodes, physics, leeway
        self._range = InRange(nodes, physics)
        self._explorers: dict[tuple[Physics, int, frozenset[int]], Explorer] = {}

    def timed(self, edge: Edge, least: float, budget: Budget) -> Edge | None:
        """A rehearsed edge, with the window of the most forgiving hops between its ends.

        None if it passes no falling platform, or if no hops are found.
        """
        nodes, physics, source = self._nodes, self._physics, edge.source
        passed = self._passed(edge.path) if edge.path else set()
        if nodes.falling.isdisjoint(passed - {source}):
            return None

        def way(physics: Physics, sources: set[int], target: int) -> list[Edge]:
            explorer = self._explorer(physics, source, frozenset({source, *sources}), budget)
            explorer.find_all([source], {target}, only_stakes=True)
            explorer.find_easier_ways(source, [target], least, shown=[target])
            explorer.measure_ways(source, [target])
            return explorer.graph.way(source, target)

        # Nothing tells the speed on a platform, so it may be any. Only the first hop's is known.
        sources = passed.union(self._range.sources(nodes.falling, {edge.target}))
        hops = way(relaxed(physics) if physics.has_momentum else physics, sources, self._end(edge))
        if physics.has_momentum and hops and hops[0].target in nodes.falling:
            hops += way(physics, set(), hops[0].target)
        if not (hop := min(hops, key=attrgetter("window"), default=None)):
            return None
        return edge._replace(window=hop.window, hop=hop, is_measured=True, is_widened=True)

    def _passed(self, path: Trail) -> set[int]:
        """The ledges and seats that it is on before it arrives."""
        nodes, faces = self._nodes, path.face[:-1]
        ledges = nodes.world.ledges.of_face[faces[faces != NONE]]
        return {*ledges.tolist(), *nodes.seats.deck[ledges].tolist()}.intersection(nodes.ledges)

    def _end(self, edge: Edge) -> int:
        """A player who has no inertia rests on what another only visits."""
        nodes = self._nodes
        ledge = edge.target - nodes.first_visit
        rests = 0 <= ledge < nodes.first_visit and ledge not in {*nodes.restless} - nodes.falling
        return ledge if rests else edge.target

    def _explorer(
        self, physics: Physics, source: int, sources: frozenset[int], budget: Budget
    ) -> Explorer:
        if (key := (physics, source, sources)) not in self._explorers:
            anywhere = dict.fromkeys(self._nodes.falling, (-np.inf, np.inf))
            landings = _landings(self._with(sources, anywhere), physics, source, budget)
            nodes = self._with(sources, anywhere | landings)
            self._explorers[key] = Explorer(nodes, physics, self._leeway, budget)
            self._explorers[key].look_from_everywhere()
        self._explorers[key].budget = budget
        return self._explorers[key]

    def _with(self, sources: frozenset[int], landings: Landings) -> Nodes:
        nodes = Nodes(self._nodes.world, home=self._nodes.home, landings=landings)
        nodes.starts, nodes.launches = self._nodes.starts, self._nodes.launches
        nodes.sources = sources
        return nodes


class _PromptSweep(SimpleSweep):
    """It leaves each platform at once, as whoever stays only gets lower."""

    def _worth_following(self, spans: Spans, age: Ints) -> Mask:
        stays: Mask = self._flight.is_moving[spans.face] & (age > 0)
        return super()._worth_following(spans, age) & ~stays


def _landings(nodes: Nodes, physics: Physics, source: int, budget: Budget) -> Landings:
    """On each falling platform, from the places that can be reached without it."""
    sweep, ledge = _PromptSweep(nodes, physics, 1, budget), nodes.world.ledges.of_face
    xs = defaultdict[int, dict[int, list[float]]](lambda: defaultdict(list))  # by source and ledge

    def note(spans: Spans, scripts: Scripts) -> None:
        landed = spans[spans.face != NONE]
        columns = scripts.source[landed.script], ledge[landed.face], landed.lo, landed.hi
        for start, end, *ends in zip(*(column.tolist() for column in columns), strict=True):
            xs[start][end] += ends

    def found_on(deck: int) -> list[float]:
        before = closure([source], lambda at: xs[at].keys() - {deck})
        return [x for at in before for x in xs[at].get(deck, ())]

    sweep.watch = note
    sweep.add(nodes.sources)
    sweep.finish()
    found = {deck: found_on(deck) for deck in nodes.falling & nodes.sources - {source}}
    return {deck: (min(each), max(each)) for deck, each in found.items() if each}
