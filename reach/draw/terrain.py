"""The parts of a level that do not depend on a verdict: ground, hazards and machinery."""

from collections.abc import Sequence

import numpy as np

from reach.draw.canvas import Canvas, Copies
from reach.draw.style import GREEN, PINK, ROLES, Style, role_style
from reach.level.geometry import bounds_of
from reach.level.model import Bounds, Level, Point, Thing

TRACK = Style("mover's track", GREEN, width=1.5, dashes=(2, 3))
LINK = Style("", PINK, width=1.8, dashes=(2, 3))
JUDGED = ("spawn", "goal", "pickup", "forbidden")


def draw_terrain(canvas: Canvas, level: Level) -> None:
    """Shapes go over the art too, so a hidden collision layer or a missing image still shows."""
    things = [thing for thing in level.things if thing.role not in JUDGED]
    for style in ROLES.values():
        alike = [thing for thing in things if role_style(thing.role, thing.lethal) == style]
        canvas.shapes(copies(alike), style)
        if style.marker:
            canvas.marks([centre(thing) for thing in alike], style)
    movers = [thing for thing in things if thing.path]
    canvas.lines([np.add(mover.path, centre(mover)) for mover in movers], TRACK)
    ends = [
        (shape, np.array([mover.path[0], mover.path[-1]], float))
        for mover in movers
        for shape in mover.shapes
    ]
    canvas.shapes(ends, TRACK.named(""))
    for thing in things:
        if thing.to:
            canvas.arrow(centre(thing), thing.to, LINK)


def copies(things: Sequence[Thing]) -> list[Copies]:
    return [(shape, thing.offsets) for thing in things for shape in thing.shapes]


def centre(thing: Thing) -> Point:
    return middle(bounds_of(thing.shapes))


def middle(bounds: Bounds) -> Point:
    left, top, right, bottom = bounds
    return (left + right) / 2, (top + bottom) / 2
