"""Flights that miss a ledge or a target by no more than an engine may gain."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry

from reach.engines import engine_for
from reach.level.model import Thing
from reach.motion.physics import Physics
from reach.search.budget import Budget, OutOfBudget, resolution
from reach.search.edges import Edge
from reach.search.flight import Flight
from reach.search.nodes import Nodes
from reach.search.refiner import ALLOWANCE
from reach.search.rehearsal import rehearse
from reach.search.sweep import Sweep
from reach.space.faces import CEILINGS
from reach.space.pieces import Pieces, grow
from reach.space.world import CONTACT, ONE_COPY
from reach.space.zones import Zones

SOURCES_TO_AN_ALLOWANCE = 100


def nearly(
    nodes: Nodes, physics: Physics, pairs: set[tuple[int, int]], ticks: int
) -> Iterator[Edge]:
    """For pairs of a source and a target: a rehearsed flight whose path ends near the target."""
    if not pairs:
        return
    sources, targets = (sorted(set(ends)) for ends in zip(*pairs, strict=True))
    generous = _with_surroundings(nodes, physics, targets)
    target_of = dict(enumerate(targets, nodes.death))
    budget = Budget(ALLOWANCE * max(1, len(sources) / SOURCES_TO_AN_ALLOWANCE))
    sweep, edges = Sweep(generous, physics, ticks, budget), []
    sweep.add(sources)
    with suppress(OutOfBudget):
        while sweep:
            sweep.run()
            edges += sweep.edges()
    edges = [e for e in [*edges, *sweep.edges()] if (e.source, target_of.get(e.target)) in pairs]
    edges.sort(key=lambda edge: -edge.window)
    flight = Flight(generous, physics, resolution(physics, 1).x)
    for edge in rehearse(flight, edges, Budget(np.inf), False):
        if edge.path:
            yield edge._replace(target=target_of[edge.target])


def _with_surroundings(nodes: Nodes, physics: Physics, targets: list[int]) -> Nodes:
    """With one more thing around each target, and corners and sloped ceilings that give way."""
    assert physics.engine
    world, stride = nodes.world, physics.ground.speed * physics.dt
    things, marks = list(world.level.things), world.marks.pieces
    for node in targets:
        shapes, is_one_way = _outline(nodes, node)
        by = engine_for(world, physics.engine).gain(stride, is_one_way)
        placed = [(shape, ONE_COPY, len(things)) for shape in shapes]
        marks = Pieces.join(marks, grow(placed, (-by, -by, by, by)))
        things.append(Thing("pickup", tuple(shapes)))
    faces = world.faces
    generous = replace(
        world,
        level=replace(world.level, things=tuple(things)),
        body=structs.replace(world.body, step_height=stride),
        faces=replace(faces, steep=faces.steep | (faces.layer == CEILINGS) & (faces.slope != 0)),
        marks=Zones([marks, *world.marks.forms[1:]], world.frame, world.level.tile_size[1]),
    )
    return Nodes(generous, nodes.through, nodes.home)


def _outline(nodes: Nodes, node: int) -> tuple[list[BaseGeometry], bool]:
    """Where the feet are when they arrive at a node, and whether any of that is a one-way."""
    if not nodes.is_ledge(node):
        return [shapely.box(*box) for box in nodes.boxes([node])], False
    world, points = nodes.world, nodes.world.ledges.points[node]
    xs, ys = np.transpose(points)
    inner = np.arange(xs[0] + CONTACT, xs[-1] - CONTACT, world.body.width / 2)
    is_solid = world.solids.contain(inner, np.interp(inner, xs, ys) + 100 * CONTACT)
    return [shapely.LineString(points)], not is_solid.all()
