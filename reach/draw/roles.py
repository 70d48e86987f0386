"""The picture of `reach inspect`: each role's geometry over the map's art."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from reach.config.roles import Match, Place
from reach.draw.canvas import Canvas, Copies
from reach.draw.frame import Heading
from reach.draw.style import ROLES, Style, role_style
from reach.level.geometry import item_shapes, place_shape
from reach.level.roles import assign_by
from reach.tiled.model import Map

MOST_MARKS = 1000  # markers for the copies of one tile; more would hide the map


def roles_png(tiled_map: Map, matches: Sequence[Match] = (), places: Sequence[Place] = ()) -> bytes:
    shapes = _shapes_by_style(tiled_map, matches, places)
    corners = [
        corner
        for group in shapes.values()
        for shape, offsets in group
        for corner in (shape.bounds[:2] + offsets.min(0), shape.bounds[2:] + offsets.max(0))
    ]
    canvas = Canvas(tiled_map, corners)
    for style in ROLES.values():
        # Here the shapes are the subject, so they are bolder than under an overlay.
        canvas.shapes(shapes[style], replace(style, width=max(style.width, 0.7), fill=0.4))
        centres = [
            shapely.get_coordinates(shape.centroid) + offsets
            for shape, offsets in shapes[style]
            if shape.geom_type == "Point" or (style.marker and len(offsets) < MOST_MARKS)
        ]
        if centres:
            canvas.marks(np.vstack(centres), style)
    line = "The role of each tile and object" if corners else "Nothing has a role"
    return canvas.png(Heading(tiled_map.path.name, lines=(line,)))


def _shapes_by_style(
    tiled_map: Map, matches: Sequence[Match], places: Sequence[Place]
) -> dict[Style, list[Copies]]:
    shapes = defaultdict(list)
    for assigned in assign_by(tiled_map, matches):
        if (match := assigned.match) and match.role != "ignore":
            for shape in item_shapes(assigned.item, match):
                shapes[role_style(match.role, match.lethal)].append((shape, assigned.item.offsets))
    for place in places:
        if place.role != "ignore":
            shape = place_shape(place, tiled_map.bounds)
            shapes[role_style(place.role, place.lethal)].append((shape, np.zeros((1, 2))))
    return shapes
