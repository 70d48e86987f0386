"""Which spans have reached a node."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reach.space.intervals import Mask
from reach.sweep.launches import Launches
from reach.sweep.moment import Moment
from reach.sweep.nodes import Nodes
from reach.sweep.resolution import Resolution
from reach.sweep.spans import DEAD, FINISHED, Spans


@dataclass(frozen=True, eq=False)
class Arrivals:
    """Spans that reached the node in their `tag`, and the generation that flew them."""

    spans: Spans
    launches: Launches
    resolution: Resolution
    moves: int  # in the flight so far


def arrived(now: Moment) -> Iterator[Spans]:
    """The spans of a moment that have reached a node, with that node as their tag."""
    world, nodes, spans = now.world, Nodes.of(now.world), now.spans
    if now.mode.grounded:
        yield from _touching(now, now.footing) if world.marks else ()
        return
    on_ledge = world.faces.safe[now.landed.at.astype(np.int64)]
    off_ledge = now.landed[~on_ledge]
    if world.marks:
        yield from _touching(now, spans, among=now.in_mode & (spans.at < 0) & (spans.at != DEAD))
        yield from _touching(now, off_ledge) if len(off_ledge) else ()
    if world.springs:
        bouncing, spring = off_ledge.inside(world.springs)
        yield bouncing.but(tag=nodes.first_thing + spring)

    landed = now.ground.clear_of_junctions(now.landed[on_ledge])
    landed.tag = now.ground.ledge(landed)
    if now.physics.has_momentum:
        left, right = now.ground.can_stop(landed)
        skids = landed[(landed.lo > right) | (landed.hi < left)]
        yield skids.but(tag=skids.tag + nodes.first_skid)
        landed = landed.clipped(left, right)
    yield landed

    dead = (now.in_mode & (spans.at == DEAD)).nonzero()[0]
    one_to_a_launch = dead[np.unique(spans.launch[dead], return_index=True)[1]]
    yield spans[one_to_a_launch].but(tag=nodes.death)


def _touching(now: Moment, spans: Spans, among: Mask | None = None) -> Iterator[Spans]:
    touching, thing = spans.inside(now.world.marks, among)
    touching.tag = Nodes.of(now.world).first_thing + thing
    # Once a goal has ended the level, a link can no longer be taken.
    things, ended = now.world.level.things, (touching.at == FINISHED).nonzero()[0]
    in_time = np.ones(len(touching), bool)
    in_time[ended] = [things[index].role != "link" for index in thing[ended].tolist()]
    yield touching[in_time]
