"""The sweep: from some nodes, fly every move that can follow every other, and note what is reached.

It works in generations. All launches of one are flown together; the moves that their spans offer
are sifted, and become the next.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.space.intervals import Floats, Ints, exact_groups
from reach.space.world import World
from reach.sweep.arrivals import Arrivals, arrived
from reach.sweep.budget import Budget
from reach.sweep.edges import Edge, EdgeFinder
from reach.sweep.flight import Flight
from reach.sweep.ground import Ground
from reach.sweep.horizon import Horizon
from reach.sweep.launches import Launches, Mode
from reach.sweep.moment import Moment
from reach.sweep.moves import offers
from reach.sweep.nodes import Nodes
from reach.sweep.resolution import Resolution
from reach.sweep.sieve import Sieve
from reach.sweep.spans import AIRBORNE, Spans
from reach.sweep.starts import first_launches, out_of_the_level

# Sizes that keep numpy's arrays long enough to be quick and short enough for the processor's cache.
SOURCES_AT_ONCE = 600
SPANS_LAUNCHED_AT_ONCE = 1500
SPANS_READ_AT_ONCE = 20_000

Offered = dict[Mode, list[Spans]]


@dataclass(frozen=True)
class Sweep:
    world: World
    physics: Physics
    ground: Ground
    resolution: Resolution
    budget: Budget
    horizon: Horizon | None = None  # with one, launches that cannot meet it are not flown
    pooled: bool = False  # see `Sieve`
    watch: Callable[[Spans, Ints], None] | None = None  # is shown all spans, and their sources
    starts: Mapping[int, Point] = field(
        default_factory=dict
    )  # for sources with no start of their own
    # The sources from which flights were sifted or cut off, so that a finer sweep may find more.
    thinned: set[int] = field(default_factory=set, init=False)

    def edges_from(self, sources: Ints) -> list[Edge]:
        finder = EdgeFinder(self.world, self.physics, self.ground)
        self.fly_from(sources, finder)
        return finder.edges

    def fly_from(self, sources: Ints, finder: EdgeFinder) -> None:
        """The finder keeps what it was shown, even if the budget runs out."""
        world, physics = self.world, self.physics
        self.thinned.update(sources[self._floors[sources] < world.frame[3]].tolist())
        for first in range(0, len(sources), SOURCES_AT_ONCE):
            some = sources[first : first + SOURCES_AT_ONCE]
            sieve = Sieve(world, physics, self.resolution, self.pooled)
            launches: Launches | None = first_launches(
                world, physics, self.ground, some, self.starts
            )
            moves = 0
            while launches:
                offered = self._fly(launches, moves, finder, sieve)
                launches, moves = self._next_generation(launches, offered, sieve), moves + 1
            finder.gather()

    def ticks(
        self, launches: Launches, spans: Spans, trace: bool = False
    ) -> Iterator[tuple[Spans, Spans]]:
        grounded = launches.each(lambda mode: mode.grounded)[spans.launch.astype(np.int64)] > 0
        if grounded.any():
            yield from self.ground.run(spans[grounded], trace)
        if not grounded.all():
            flight = Flight(self.world, self.physics, self.resolution, launches)
            yield from flight.fly(spans[~grounded], trace)

    def moments(self, launches: Launches, spans: Spans) -> Iterator[Moment]:
        mode = launches.mode[spans.launch.astype(np.int64)]
        for index in np.bincount(mode).nonzero()[0].tolist():
            setting = (self.world, self.physics, self.ground, self.resolution)
            yield Moment(*setting, launches.modes[index], spans, mode == index)

    @cached_property
    def _floors(self) -> Floats:
        """For each source, the y below which its flights are not followed."""
        floors = np.full(len(Nodes.of(self.world)), np.inf)
        floors[: len(self.world.ledges)] = self.world.ledge_boxes[:, 3] + self.resolution.drop
        return floors.clip(max=out_of_the_level(self.world, self.physics))

    def _fly(self, launches: Launches, moves: int, finder: EdgeFinder, sieve: Sieve) -> Offered:
        offered = defaultdict(list)
        for spans in self._batches(launches):
            if self.watch:
                self.watch(spans, launches.source[spans.launch.astype(np.int64)])
            parts: list[Spans] = []
            for now in self.moments(launches, spans):
                parts += arrived(now)
                for offer, mode in offers(now) if moves < self.resolution.chain else ():
                    offered[mode].append(sieve.sift(offer, mode, launches))
            found = Spans.join(parts)
            found = found[found.tag != launches.source[found.launch.astype(np.int64)]]
            if len(found):
                finder.add(Arrivals(found.narrow_start(), launches, self.resolution, moves))
        return offered

    def _batches(self, launches: Launches) -> Iterator[Spans]:
        """Every span of every tick, a good many at a time."""
        start = launches.spans
        cuts = sorted(set(start.launch[::SPANS_LAUNCHED_AT_ONCE].tolist()))
        flown: list[Spans] = []
        for first, stop in pairwise([*cuts, np.inf]):
            some = start[(start.launch >= first) & (start.launch < stop)]
            for _, spans in self.ticks(launches, some):
                self.budget.spend_a_tick(len(spans))
                flown.append(spans)
                if sum(map(len, flown)) > SPANS_READ_AT_ONCE or len(flown) > 200:
                    yield Spans.join(flown)
                    flown = []
        yield Spans.join(flown)

    def _next_generation(
        self, parents: Launches, offered: Offered, sieve: Sieve
    ) -> Launches | None:
        parts: list[Spans] = []
        modes: list[Mode] = []
        depths = []
        for mode, found in offered.items():
            spans = sieve.sift(Spans.join(found), mode, parents) if len(found) > 1 else found[0]
            sieve.remember(spans, mode, parents)
            source = parents.source[spans.launch.astype(np.int64)]
            self.thinned.update(source.tolist() if parents.before else ())
            floor = self._floors[source]
            depth = self.horizon.depths(spans, mode, floor) if self.horizon else floor
            useful = (depth > -np.inf) & (spans.y < floor)
            if useful.any():
                spans = spans[useful].but(tag=len(modes), age=0, stick=0).narrow_start()
                parts.append(spans if mode.grounded else spans.but(at=AIRBORNE))
                modes.append(mode)
                depths.append(depth[useful])
        if not parts:
            return None
        spans = Spans.join(parts)
        launch = exact_groups(np.stack([spans.y, spans.tag, spans.launch]))
        first = np.unique(launch, return_index=True)[1]
        parent, mode_index = spans.launch[first].astype(np.int64), spans.tag[first].astype(np.int64)
        depth = np.full(len(first), -np.inf)
        np.maximum.at(depth, launch, np.concatenate(depths))
        spans.launch = launch
        spans = spans[launch.argsort(kind="stable")]
        return Launches(spans, modes, mode_index, parents.source[parent], parent, depth, parents)
