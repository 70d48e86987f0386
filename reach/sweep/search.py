"""The sweep: from some nodes, fly every move that can follow every other, and note what is reached.

It works in generations. All launches of one are flown together; the moves that their spans offer
are thinned, and become the next.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.space.faces import FLOORS
from reach.space.intervals import Ints, exact_groups, fingerprint
from reach.space.world import World
from reach.sweep.collide import move_y
from reach.sweep.edges import Arrivals, Edge, gather_edges
from reach.sweep.flight import Flight
from reach.sweep.ground import Ground
from reach.sweep.horizon import Horizon
from reach.sweep.launches import NO_PARENT, Launches, Mode
from reach.sweep.moment import Moment
from reach.sweep.moves import offers, resting
from reach.sweep.nodes import Nodes
from reach.sweep.resolution import Resolution
from reach.sweep.spans import AIRBORNE, DEAD, FINISHED, Spans
from reach.sweep.thinning import Seen, thin, thin_rows

# Sizes that keep numpy's arrays long enough to be quick and short enough for memory.
SOURCES_AT_ONCE = 600
SPANS_LAUNCHED_AT_ONCE = 4000
SPANS_READ_AT_ONCE = 40_000
# However few spans it holds, a tick takes as long as this many do.
COST_OF_A_TICK = 200


class OutOfBudget(Exception):
    pass


@dataclass
class Budget:
    """Counts spans flown for a tick, so that a search ends the same way on every machine."""

    limit: float
    spent: int = 0

    def spend(self, spans: int) -> None:
        self.spent += spans
        if self.spent > self.limit:
            raise OutOfBudget


@dataclass(frozen=True)
class Sweep:
    world: World
    physics: Physics
    ground: Ground
    resolution: Resolution
    budget: Budget
    horizon: Horizon | None = None  # with one, launches that cannot meet it are not flown
    pooled: bool = False  # only what is reached matters, so sources may stand in for each other
    watch: Callable[[Spans, Ints], None] | None = None  # is shown all spans, and their sources
    starts: Mapping[int, Point] = field(default_factory=dict)  # for sources that have no own start
    # The sources from which some flight went on with a second move, where thinning may lose some.
    thinned: set[int] = field(default_factory=set, init=False)
    _modes: dict[Mode, int] = field(default_factory=dict, init=False)

    def edges_from(self, sources: Ints) -> list[Edge]:
        edges = []
        seen = Seen(self.resolution.slack)
        for first in range(0, len(sources), SOURCES_AT_ONCE):
            arrivals: list[Arrivals] = []
            launches: Launches | None = self._start(sources[first : first + SOURCES_AT_ONCE])
            moves = 0
            while launches:
                offered = self._fly(launches, moves, arrivals, seen)
                launches, moves = self._next(launches, offered, seen), moves + 1
            edges += gather_edges(self.world, self.physics, self.ground, arrivals)
            seen = seen if self.pooled else Seen(self.resolution.slack)
        return edges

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

    def _start(self, sources: Ints) -> Launches:
        """At rest on ledges, and set down at the spawn or at the far end of links."""
        world, physics, nodes = self.world, self.physics, Nodes.of(self.world)
        ledges, others = sources[sources < nodes.ledges], sources[sources >= nodes.ledges]
        x, y = np.reshape(
            [self.starts.get(node) or start_point(world, node) for node in others.tolist()], (-1, 2)
        ).T
        placed = Spans.at_rest(x, x, y).but(
            vy=physics.rest_speed(physics.jump), tag=np.arange(len(x))
        )
        probe = move_y(world, placed.but(), y, np.full(len(x), FLOORS))
        placed.lock[probe.tag[probe.at >= 0].astype(np.int64)] = 1
        spans = Spans.join([self.ground.resting_on(ledges), placed])
        modes = [resting(physics), Mode("appear", physics.jump)]
        mode = np.repeat([0, 1], [len(ledges), len(others)])
        spans.launch = np.arange(len(spans))
        source, parent = np.concatenate([ledges, others]), np.full(len(spans), NO_PARENT)
        depth = np.minimum(spans.y + np.where(mode, np.inf, self.resolution.drop), self._bottom)
        return Launches(spans, modes, mode, source, parent, depth)

    @property
    def _bottom(self) -> float:
        """Below this, not even every air jump leads back to the level."""
        arcs = (self.physics.jump, *self.physics.air_jumps)
        return self.world.frame[3] + self.world.body.height + 1.5 * sum(arc.height for arc in arcs)

    def _fly(
        self, launches: Launches, moves: int, arrivals: list[Arrivals], seen: Seen
    ) -> dict[Mode, list[Spans]]:
        offered = defaultdict(list)
        for spans in self._batches(launches):
            if self.watch:
                self.watch(spans, launches.source[spans.launch.astype(np.int64)])
            arrived = []
            for now in self.moments(launches, spans):
                arrived += self._arrivals(now)
                for offer, mode in offers(now) if moves < self.resolution.chain else ():
                    offered[mode].append(self._thinned(offer, mode, launches, seen))
            found = Spans.join(arrived)
            found = found[found.tag != launches.source[found.launch.astype(np.int64)]]
            if len(found):
                arrivals.append(Arrivals(found.narrow_start(), launches, self.resolution, moves))
        return offered

    def _batches(self, launches: Launches) -> Iterator[Spans]:
        """Every span of every tick, a good many at a time."""
        start = launches.spans
        cuts = sorted(set(start.launch[::SPANS_LAUNCHED_AT_ONCE].tolist()))
        flown: list[Spans] = []
        waiting = 0
        for first, stop in zip(cuts, [*cuts[1:], np.inf], strict=True):
            for _, spans in self.ticks(
                launches, start[(start.launch >= first) & (start.launch < stop)]
            ):
                self.budget.spend(len(spans) + COST_OF_A_TICK)
                flown.append(spans)
                waiting += len(spans)
                if waiting > SPANS_READ_AT_ONCE:
                    yield Spans.join(flown)
                    flown, waiting = [], 0
        yield Spans.join(flown)

    def _arrivals(self, now: Moment) -> Iterator[Spans]:
        """Spans that have reached a node, with that node as their tag."""
        world, nodes, spans = self.world, Nodes.of(self.world), now.spans
        landed = now.landed
        on_ledge = world.faces.safe[landed.at.astype(np.int64)]
        if world.marks:
            alive = now.in_mode & (spans.at < 0) & (spans.at != DEAD)
            present = (
                now.footing if now.mode.grounded else Spans.join([spans[alive], landed[~on_ledge]])
            )
            touching, thing = present.inside(world.marks)
            is_link = np.array([thing.role == "link" for thing in world.level.things])
            yield touching.but(tag=nodes.first_thing + thing)[
                ~(is_link[thing] & (touching.at == FINISHED))
            ]
        if world.springs:
            bouncing, spring = landed[~on_ledge].inside(world.springs)
            yield bouncing.but(tag=nodes.first_thing + spring)
        landed = self.ground.clear_of_junctions(landed[on_ledge])
        landed.tag = self.ground.ledge(landed)
        if self.physics.has_momentum:
            left, right = self.ground.can_stop(landed)
            skids = (landed.lo > right) | (landed.hi < left)
            yield landed[skids].but(tag=landed.tag[skids] + nodes.first_skid)
            landed = landed.clipped(left, right)
        yield landed
        dead = (now.in_mode & (spans.at == DEAD)).nonzero()[0]
        yield spans[dead[np.unique(spans.launch[dead], return_index=True)[1]]].but(tag=nodes.death)

    def _cells(self, spans: Spans, mode: Mode, launches: Launches) -> Ints:
        """Offers of one cell are so alike that some may stand in for the others."""
        resolution = self.resolution
        source = launches.source[spans.launch.astype(np.int64)]
        # A climber passes every height anyway, and no obstacle is shorter than the body.
        height = self.world.body.height if mode.climbing else resolution.height
        # A vertical speed matters as much as the height that it adds in a tenth of a second.
        return fingerprint(
            np.stack(
                [
                    np.full(len(spans), float(self._modes.setdefault(mode, len(self._modes)))),
                    source * (not self.pooled),
                    self.ground.ledge(spans) if mode.grounded else np.floor(spans.y / height),
                    np.floor(spans.vy / (10 * resolution.height)),
                    np.round(spans.vx / resolution.speed),
                    spans.lock,
                ]
            )
        )

    def _thinned(self, spans: Spans, mode: Mode, launches: Launches, seen: Seen) -> Spans:
        if not self.physics.has_momentum:
            spans.vx *= spans.lock > 0
        cell = self._cells(spans, mode, launches)
        if launches.before:
            fresh = ~seen.covers(spans, cell)
            spans, cell = spans[fresh], cell[fresh]
        slack = self.resolution.slack
        if self.resolution.height == np.inf and launches.before:
            source = launches.source[spans.launch.astype(np.int64)]
            highest = np.full(source.max(initial=0) + 1, np.inf)
            np.minimum.at(highest, source, spans.y)
            chosen = (spans.y == highest[source]) & (mode.timed or not mode.releasable)
            spans, cell = spans[chosen], cell[chosen]
        elif self.physics.has_momentum and not mode.grounded:
            # Spans of one height fly together and merge, so choose heights first, at any speed.
            chosen = thin_rows(spans, self._cells(spans.but(vx=0), mode, launches), slack)
            spans, cell = spans[chosen], cell[chosen]
            cell = fingerprint(np.stack([cell, spans.launch, spans.y]))
        return spans[thin(spans, cell, slack, keep_best=True)]

    def _next(
        self, launches: Launches, offered: dict[Mode, list[Spans]], seen: Seen
    ) -> Launches | None:
        parts, modes, depths = [], [], []
        for mode, found in offered.items():
            spans = Spans.join(found)
            if len(found) > 1:
                spans = self._thinned(spans, mode, launches, seen)
            if launches.before or mode.name == "fall":
                self.thinned.update(launches.source[spans.launch.astype(np.int64)].tolist())
            seen.add(spans, self._cells(spans, mode, launches))
            depth = (
                launches.depth[spans.launch.astype(np.int64)]
                if self.resolution.drop < np.inf
                else np.full(len(spans), self._bottom)
            )
            if self.horizon:
                depth = np.minimum(depth, self.horizon.depths(spans, mode))
            useful = (depth > -np.inf) & (spans.y < self._bottom)
            if useful.any():
                spans = spans[useful].but(tag=len(modes), age=0, stick=0).narrow_start()
                parts.append(spans if mode.grounded else spans.but(at=AIRBORNE))
                modes.append(mode)
                depths.append(depth[useful])
        if not parts:
            return None
        spans = Spans.join(parts)
        launch = exact_groups(np.stack([spans.y, spans.tag, spans.launch]))
        order = launch.argsort(kind="stable")
        first = order[np.unique(launch[order], return_index=True)[1]]
        parent, mode_index = spans.launch[first].astype(np.int64), spans.tag[first].astype(np.int64)
        depth = np.full(len(first), -np.inf)
        np.maximum.at(depth, launch, np.concatenate(depths))
        spans.launch = launch
        return Launches(
            spans[order], modes, mode_index, launches.source[parent], parent, depth, launches
        )


def start_point(world: World, node: int) -> tuple[float, float]:
    """Where the player appears: at the spawn, or at the far end of a link."""
    thing = Nodes.of(world).thing(node)
    end = None if thing is None else world.level.things[thing].to
    point = world.lifted(*end) if end else world.spawn
    assert point, "a node inside a wall is never swept from"
    return point
