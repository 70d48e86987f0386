"""The first launches of a sweep: at rest on ledges, or set down at the spawn or a link's end."""

from collections.abc import Mapping

import numpy as np

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.space.faces import FLOORS
from reach.space.intervals import Ints
from reach.space.world import World
from reach.sweep.collide import move_y
from reach.sweep.ground import Ground
from reach.sweep.launches import NO_PARENT, Launches, Mode
from reach.sweep.moves import resting
from reach.sweep.nodes import Nodes
from reach.sweep.spans import Spans


def first_launches(
    world: World, physics: Physics, ground: Ground, sources: Ints, points: Mapping[int, Point]
) -> Launches:
    on_ledge = sources < len(world.ledges)
    ledges, others = sources[on_ledge], sources[~on_ledge]
    starts = [points.get(node) or start_point(world, node) for node in others.tolist()]
    x, y = np.reshape(starts, (-1, 2)).T
    placed = Spans.at_rest(x, x, y).but(vy=physics.rest_speed(physics.jump), tag=np.arange(len(x)))
    # One who is set down on a floor waits a tick, and is then at rest on its ledge.
    probe = move_y(world, placed.but(), y, np.full(len(x), FLOORS))
    placed.lock[probe.tag[probe.at >= 0].astype(np.int64)] = 1
    spans = Spans.join([ground.resting_on(ledges), placed])
    spans.launch = np.arange(len(spans))
    return Launches(
        spans,
        modes=[resting(physics), Mode("appear", physics.jump)],
        mode=np.repeat([0, 1], [len(ledges), len(others)]),
        source=np.concatenate([ledges, others]),
        parent=np.full(len(spans), NO_PARENT),
        depth=np.full(len(spans), out_of_the_level(world, physics)),
    )


def start_point(world: World, node: int) -> Point:
    """Where the player appears: at the spawn, or at the far end of a link."""
    thing = Nodes.of(world).thing(node)
    end = None if thing is None else world.level.things[thing].to
    point = world.lifted(*end) if end else world.spawn
    assert point, "a node inside a wall is never swept from"
    return point


def out_of_the_level(world: World, physics: Physics) -> float:
    """The y from below which not even every jump that is left leads back."""
    rise = sum(arc.height + arc.speed * physics.dt for arc in (physics.jump, *physics.air_jumps))
    return world.frame[3] + world.body.height + rise
