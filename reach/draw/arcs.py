"""The picture of `reach arc`: running jumps on flat ground, from a tap to a full hold."""

import math
from dataclasses import replace

import numpy as np
from matplotlib.path import Path
from PIL import ImageDraw

from reach.draw.frame import LEAST_WIDTH, TICK, Heading, Sample, framed_png, tile_step
from reach.draw.headings import arc_caption
from reach.draw.labels import Label, draw_labels, place_labels
from reach.draw.pen import Pen, Points
from reach.draw.strips import BOTTOM, LEFT, RIGHT, TOP, Strip
from reach.draw.style import BLUE, ENVELOPE, GREY, INK, RED, RULE, SKY, Style
from reach.motion.figures import air_speeds, flight, measure, running_speed
from reach.motion.physics import Physics
from reach.text import number

PLOT = LEAST_WIDTH - LEFT - RIGHT, 520
MOST_ARCS = 9
FULL = Style("full hold", BLUE, width=3)
BETWEEN = Style("let go in between", SKY, width=1.5)
TAP = Style("tap", RED, width=2.5, dashes=(7, 4))
TICKS = Style("one tick", BLUE, marker="o", size=4)
GROUND = Style("", INK, width=2)


def arcs_png(physics: Physics, tile_size: tuple[int, int]) -> bytes:
    full, *cut_short = (arc_points(physics, release) for release in _releases(physics))
    arcs = [(arc, BETWEEN) for arc in cut_short[1:]] + [(arc, TAP) for arc in cut_short[:1]]
    arcs.append((full, FULL))
    plot = _plot(np.vstack([arc for arc, _ in arcs]), tile_size)
    columns, rows = (_grid(plot, axis, tile_size[axis]) for axis in (0, 1))
    left, top, right, bottom = plot.box

    pen = Pen(LEAST_WIDTH, bottom + BOTTOM)
    for x in columns.values():
        pen.stroke(Path([(x, top), (x, bottom)]), RULE)
    for y in rows.values():
        pen.stroke(Path([(left, y), (right, y)]), RULE)
    pen.fill(Path(plot.to_sheet(full)), replace(ENVELOPE, width=0, fill=0.12))
    for arc, style in arcs:
        pen.stroke(Path(plot.to_sheet(arc)), style)
    pen.stroke(Path([(left, bottom), (right, bottom)]), GROUND)
    legend: dict[Style, Sample] = {style: "line" for _, style in reversed(arcs)}
    if len(full) < 150:
        pen.mark(plot.to_sheet(full), TICKS)
        legend[TICKS] = "mark"

    sheet = pen.image()
    draw = ImageDraw.Draw(sheet)
    for tile, x in columns.items():
        TICK.write(draw, (x, bottom + 14), str(tile), GREY, "mm")
    for tile, y in rows.items():
        TICK.write(draw, (left - 8, y), str(tile), GREY, "rm")
    labels = [_label(plot, arc, style, tile_size) for arc, style in arcs if style != BETWEEN]
    draw_labels(draw, place_labels(labels, plot.to_sheet(np.vstack([full, *cut_short[:1]]))))
    title = "The jump, from a tap to a full hold" if cut_short else "The jump, of fixed height"
    heading = Heading(title, lines=(arc_caption(physics),))
    return framed_png(sheet, heading, list(legend.items()), tile_size)


def _releases(physics: Physics) -> list[int | None]:
    """The tick on which each arc lets go: the full hold, then from the tap up."""
    if not physics.jump.is_variable:
        return [None]
    rise = max(measure(physics).rise_ticks, 1)
    return [None, *range(0, rise, math.ceil(rise / MOST_ARCS))]


def arc_points(physics: Physics, release_tick: int | None = None) -> Points:
    """The feet on each tick of a running jump from the origin, with y down."""
    speed = running_speed(physics)
    heights = np.array(flight(physics, release_tick, speed))
    xs = np.cumsum([0, *air_speeds(physics, speed, len(heights) - 1)]) * physics.dt
    return np.column_stack((xs, -heights))


def _plot(points: Points, tile_size: tuple[int, int]) -> Strip:
    """The plot area for `points`. Both axes share a scale, so that the arcs keep their shape."""
    far, high = np.maximum(np.abs(points).max(axis=0) * (1.05, 1.12), tile_size).tolist()
    scale = min(PLOT[0] / far, PLOT[1] / high)
    height = max(round(high * scale), 120)
    window = 0, -height / scale, PLOT[0] / scale, 0
    return Strip(window, (LEFT, TOP, LEFT + PLOT[0], TOP + height), scale)


def _grid(plot: Strip, axis: int, tile: int) -> dict[int, float]:
    """Where on the sheet each numbered line lies, counted in tiles from the take-off."""
    tiles = int((plot.window[axis + 2] - plot.window[axis]) / tile)
    return {
        index: float(plot.to_sheet((index * tile, -index * tile))[axis])
        for index in range(0, tiles + 1, tile_step(tile * plot.scale))
    }


def _label(plot: Strip, arc: Points, style: Style, tile_size: tuple[int, int]) -> Label:
    apex = arc[arc[:, 1].argmin()]
    high, far = -apex[1], arc[-1, 0]
    tiles = f"{number(high / tile_size[1])} and {number(far / tile_size[0])} tiles"
    text = f"{number(high)} px high, {number(far, 0)} px far ({tiles})"
    x, y = plot.to_sheet(apex).tolist()
    return Label(text, style.colour, (x, y), plot.box)
