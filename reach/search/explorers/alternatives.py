"""Flights to try in the simulator, besides the graph's own: near misses, roomy and varied ones."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

import numpy as np
import shapely
from msgspec import structs
from shapely.geometry.base import BaseGeometry

from reach.engines import engine_for
from reach.level.model import Thing
from reach.motion.physics import Physics
from reach.search.budget import LEAST_SPACING, Budget
from reach.search.edges import Edge
from reach.search.explorers.sweeper import ALLOWANCE
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.spans.span import Spans
from reach.search.sweeps.sweep import Sweep
from reach.search.windows.rehearsal import rehearse
from reach.space.faces import CEILINGS
from reach.space.intervals import Ints
from reach.space.pieces import ONE_COPY, Pieces, grow
from reach.space.zones import DEADLY, Zones
from reach.units import CONTACT

SOURCES_TO_AN_ALLOWANCE = 100
LENGTHS = 6  # how many lengths of flight are told apart, up to that of a full jump
MOST_LENGTHS = 5  # for a pair; the longest flights only dawdle


def flights_near(
    nodes: Nodes, physics: Physics, pairs: set[tuple[int, int]], ticks: int, lift: float = 0
) -> Iterator[Edge]:
    """For pairs of a source and a target: a rehearsed flight whose path ends near the target.

    It misses by no more than the engine may gain, or passes up to `lift` lower still.
    """
    if not pairs:
        return
    targets = sorted({target for _, target in pairs})
    stand_ins = {target: node for node, target in enumerate(targets, nodes.death)}
    generous = _with_surroundings(nodes, physics, targets, lift)
    for edge in flights(Sweep, generous, physics, {(s, stand_ins[t]) for s, t in pairs}, ticks):
        yield edge._replace(target=targets[edge.target - nodes.death])


def roomy_flights(
    nodes: Nodes, physics: Physics, pairs: set[tuple[int, int]], ticks: int
) -> Iterator[Edge]:
    """For each pair, a flight that keeps half a stride from walls, ceilings and hazards."""
    if not pairs:
        return
    world, room = nodes.world, physics.stride / 2
    stops = world.stops.pieces
    for shapes, top in (
        (world.solids.polygons, room),
        (stops.polygons[stops.owner == DEADLY], -room),
    ):
        placed = [(shape, ONE_COPY, DEADLY) for shape in shapes]
        stops = Pieces.join(stops, grow(placed, (-room, top, room, room)))
    zones = Zones([stops, *world.stops.forms[1:]], world.frame, world.level.tile_size[1])
    wary = nodes.in_world(structs.replace(world, stops=zones))
    yield from flights(Sweep, wary, physics, pairs, ticks)


def varied_flights(
    nodes: Nodes, physics: Physics, pairs: set[tuple[int, int]], ticks: int
) -> Iterator[Edge]:
    """For each pair, a few flights of different lengths, the shortest first."""
    if not pairs:
        return
    edges = flights(_VariedSweep, nodes, physics, pairs, ticks)
    for _, some in groupby(sorted(edges, key=lambda e: (e[:2], e.ticks)), lambda e: e[:2]):
        yield from islice(some, MOST_LENGTHS)


class _VariedSweep(Sweep):
    def _kind(self, arrivals: Spans, ticks: Ints) -> Ints:
        return ticks * LENGTHS // self._resolution.flight


def flights(
    kind: type[Sweep], nodes: Nodes, physics: Physics, pairs: set[tuple[int, int]], ticks: int
) -> Iterator[Edge]:
    """The edges that a sweep finds between some pairs, rehearsed, with the widest window first."""
    sources = sorted({source for source, _ in pairs})
    budget = Budget(ALLOWANCE * max(1, len(sources) / SOURCES_TO_AN_ALLOWANCE))
    sweep = kind(nodes, physics, ticks, budget)
    sweep.add(sources)
    edges = [edge for edge in sweep.finish() if edge[:2] in pairs]
    edges.sort(key=lambda edge: -edge.window)
    flight = Flight(nodes, physics)
    return (edge for edge in rehearse(flight, edges, Budget(np.inf)) if edge.path)


def _with_surroundings(nodes: Nodes, physics: Physics, targets: list[int], lift: float) -> Nodes:
    """Nodes with one more thing around each target, where corners and sloped ceilings give way."""
    assert physics.engine
    world, stride = nodes.world, physics.stride
    things, marks = list(world.level.things), world.marks.pieces
    for node in targets:
        shapes, is_one_way = _outline(nodes, node)
        by = engine_for(world, physics.engine).gain(stride, is_one_way)
        placed = [(shape, ONE_COPY, len(things)) for shape in shapes]
        marks = Pieces.join(marks, grow(placed, (-by, -by, by, by + lift)))
        things.append(Thing("pickup", tuple(shapes)))
    faces = world.faces
    is_sloped_ceiling = (faces.layer == CEILINGS) & (faces.slope != 0)
    generous = structs.replace(
        world,
        level=replace(world.level, things=tuple(things)),
        body=structs.replace(world.body, step_height=stride),
        faces=structs.replace(faces, steep=faces.steep | is_sloped_ceiling),
        marks=Zones([marks, *world.marks.forms[1:]], world.frame, world.level.tile_size[1]),
    )
    return nodes.in_world(generous)


def _outline(nodes: Nodes, node: int) -> tuple[list[BaseGeometry], bool]:
    """Where the feet are when they arrive at a node, and whether any of that is a one-way."""
    if not nodes.is_ledge(node):
        return [shapely.box(*box) for box in nodes.boxes([node])], False
    world, points = nodes.world, nodes.world.ledges.points[node]
    xs, ys = np.transpose(points)
    inner = np.arange(xs[0] + CONTACT, xs[-1] - CONTACT, max(world.body.width / 2, LEAST_SPACING))
    is_solid = world.solids.contain(inner, np.interp(inner, xs, ys) + 100 * CONTACT)
    return [shapely.LineString(points)], not is_solid.all()
