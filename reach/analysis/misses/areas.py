"""The areas that a way may lead through: ladders, pools, springs, wind and the like."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.budget import Budget, coarsest
from reach.search.edges import Scripts
from reach.search.nodes import Nodes
from reach.search.spans.span import Spans
from reach.search.sweeps.look import look_allowance
from reach.search.sweeps.simple import SimpleSweep
from reach.space.faces import NONE
from reach.space.holds import find_holds
from reach.space.intervals import Ints
from reach.space.pieces import ONE_COPY, grow, widened_by
from reach.space.world import World
from reach.space.zones import Zones
from reach.units import CONTACT


class _Area(NamedTuple):
    shape: BaseGeometry
    is_foothold: bool
    is_floor: bool


class Areas:
    """The areas as places, numbered from `first`. One that only covers a ledge is left out."""

    def __init__(self, world: World, first: int, ledge_at: Callable[[Point], int]) -> None:
        found = [_Area(hold, True, False) for hold in find_holds(world)]
        found += [
            _Area(polygon, bool(area.foothold), area.felt_by == "feet")
            for area, zones in world.areas.items()
            if area.leads_on and not area.is_hold
            for polygon in zones.pieces.polygons
        ]
        inside = shapely.point_on_surface(np.array([area.shape for area in found], object))
        x, y = shapely.get_coordinates(inside).round(6).T
        points = {
            row: (float(x[row]), float(y[row]))
            for row in (~world.solids.contain(x, y)).nonzero()[0]
        }
        rows = dict(enumerate((row for row, at in points.items() if ledge_at(at) == NONE), first))
        self._points = {place: points[row] for place, row in rows.items()}
        self.shapes = {place: found[row].shape for place, row in rows.items()}
        self.footholds = {place for place, row in rows.items() if found[row].is_foothold}
        self.in_the_air = {place for place, row in rows.items() if not found[row].is_floor}
        placed = ((shape, ONE_COPY, place) for place, shape in self.shapes.items())
        self._zones = Zones([grow(placed, (0, 0, 0, 0))], world.frame, world.level.tile_size[1])

    def met(self, spans: Spans) -> tuple[Ints, Ints]:
        """The rows of the spans that are in an area, and the place of that area for each."""
        rows, place, _, _ = self._zones.crossed(spans.lo, spans.hi, spans.y, 0 * spans.form)
        return rows, place

    def flights(self, nodes: Nodes, physics: Physics) -> list[tuple[int, int]]:
        """Pairs of an area and a place that it leads to, for a player who is set down in it."""
        if not self._points:
            return []
        budget, pairs = Budget(look_allowance(len(self._points))), set[tuple[int, int]]()
        sweep = SimpleSweep(nodes, physics, coarsest(physics), budget)

        def note(spans: Spans, scripts: Scripts) -> None:
            rows, place = self.met(spans)
            source = scripts.source[spans.script[rows]]
            pairs.update(zip(source.tolist(), place.tolist(), strict=True))

        sweep.points, sweep.watch = self._points, note
        sweep.add(self._points)
        edges = sweep.finish()
        return sorted(pairs.union((edge.source, edge.target) for edge in edges))

    def footings(self, place: int, spacing: float) -> list[list[Point]]:
        """Level lines across a foothold, from its top down."""
        if place not in self.footholds:
            return []
        shape = inner(self.shapes[place], 4 * CONTACT)  # a hold extends slightly into the solids
        left, top, right, bottom = shape.bounds
        heights = np.linspace(top, bottom, math.ceil((bottom - top) / spacing) + 1)
        across = shapely.linestrings([[(left, y), (right, y)] for y in heights])
        cuts = shapely.bounds(shapely.get_parts(shapely.intersection(shape, across)))
        return [[(x0, y), (x1, y)] for x0, y, x1, _ in cuts.tolist() if x0 < x1]


def inner(shape: BaseGeometry, by: float) -> BaseGeometry:
    """A shape shrunk by a margin, or the whole shape if it is too thin for that."""
    return widened_by(shape, -by) or shape
