"""The picture of `reach inspect`: each role's geometry over the map's art."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from shapely.geometry import Polygon
from shapely.geometry.base import BaseGeometry

from reach.config.schema import Assignment, Match, Place
from reach.draw.art import paint
from reach.level.geometry import item_shapes, place_shape
from reach.level.model import Bounds
from reach.level.roles import assign_by
from reach.text import plain
from reach.tiled.model import Map

Copies = tuple[BaseGeometry, NDArray[np.float64]]  # a shape, and the offset of each copy

DPI = 100
MAX_SIDE, MAX_PIXELS = 12_000, 24e6
LEFT, RIGHT, TOP, BOTTOM = 60, 190, 45, 50  # margins, in picture pixels
LEAST_HEIGHT = 340  # room for a legend of every role


@dataclass(frozen=True)
class Look:
    colour: str
    hatch: str = ""
    marker: str = ""


# In drawing order. Hatches and markers tell roles apart where colour does not.
LOOKS = {
    "solid": Look("#1f3f77"),
    "one-way": Look("#1b9bd8", "||"),
    "ladder": Look("#8a5a19", "--"),
    "mover": Look("#00a08a", "\\\\"),
    "spring": Look("#6a8f00", marker="^"),
    "unmodelled": Look("#555555", ".."),
    "forbidden": Look("#7b3294", "++"),
    "hazard (hurts)": Look("#e68a00", "//"),
    "hazard (kills)": Look("#d01c1c", "xx"),
    "link": Look("#cc79a7", marker="D"),
    "pickup": Look("#d9b300", marker="o"),
    "goal": Look("#008a3e", marker="*"),
    "spawn": Look("#c51b8a", marker="v"),
}


def roles_png(tiled_map: Map, matches: Sequence[Match] = (), places: Sequence[Place] = ()) -> bytes:
    shapes = _shapes_by_look(tiled_map, matches, places)
    window = _window(tiled_map, [each for group in shapes.values() for each in group])
    scale = _scale(window, tiled_map.tile_size)
    figure, axes = _canvas(window, scale, tiled_map.tile_size)
    axes.set_title(plain(tiled_map.path.name), loc="left", parse_math=False)

    left, top, right, bottom = (np.divide(window, tiled_map.tile_size * 2)).tolist()
    art = paint(tiled_map, window, scale)
    axes.imshow(art, extent=(left, right, bottom, top), alpha=0.5, aspect="auto", resample=False)
    outline = shapely.get_coordinates(shapely.box(*tiled_map.bounds)) / tiled_map.tile_size
    axes.plot(*outline.T, color="#777777", linestyle=":", linewidth=1)
    shown = [label for label in LOOKS if label in shapes]
    for label in shown:
        _draw(axes, shapes[label], LOOKS[label], tiled_map.tile_size)
    axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.legend(
        handles=[_legend_entry(axes, label) for label in shown],
        title=None if shown else "nothing has a role",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
    )

    png = BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a file name in any script
        figure.savefig(png, format="png", metadata={"Software": None})
    return png.getvalue()


def _shapes_by_look(
    tiled_map: Map, matches: Sequence[Match], places: Sequence[Place]
) -> dict[str, list[Copies]]:
    shapes = defaultdict(list)
    for assigned in assign_by(tiled_map, matches):
        if assigned.match and assigned.role != "ignore":
            for shape in item_shapes(assigned.item, assigned.match):
                shapes[_label(assigned.match)].append((shape, assigned.item.offsets))
    for place in places:
        shapes[_label(place)].append((place_shape(place, tiled_map.bounds), np.zeros((1, 2))))
    return shapes


def _label(rule: Assignment) -> str:
    if rule.role == "hazard":
        return "hazard (kills)" if rule.lethal else "hazard (hurts)"
    return rule.role


def _window(tiled_map: Map, shapes: Sequence[Copies]) -> Bounds:
    """The map, and what has a role near it."""
    corners = np.reshape(tiled_map.bounds, (2, 2))
    low, high = corners
    for shape, offsets in shapes:
        low = np.minimum(low, shape.bounds[:2] + offsets.min(axis=0))
        high = np.maximum(high, shape.bounds[2:] + offsets.max(axis=0))
    near, border = (corners[1] - corners[0]) / 4, np.divide(tiled_map.tile_size, 2)
    left, top = (np.maximum(low, corners[0] - near) - border).tolist()
    right, bottom = (np.minimum(high, corners[1] + near) + border).tolist()
    return left, top, right, bottom


def _scale(window: Bounds, tile_size: tuple[int, int]) -> float:
    """Picture pixels to a map pixel: a screenful, or more to keep a tile 12 px across."""
    width, height = window[2] - window[0], window[3] - window[1]
    wanted = max(min(1400 / width, 900 / height), 12 / min(tile_size))
    return float(min(wanted, MAX_SIDE / max(width, height), (MAX_PIXELS / width / height) ** 0.5))


def _canvas(window: Bounds, scale: float, tile_size: tuple[int, int]) -> tuple[Figure, Axes]:
    width, height = (window[2] - window[0]) * scale, (window[3] - window[1]) * scale
    full_width, full_height = LEFT + width + RIGHT, TOP + max(height + BOTTOM, LEAST_HEIGHT)
    figure = Figure(figsize=(full_width / DPI, full_height / DPI), dpi=DPI)
    floor = 1 - (TOP + height) / full_height
    axes = figure.add_axes((LEFT / full_width, floor, width / full_width, height / full_height))
    axes.set_xlabel(f"tiles of {tile_size[0]}×{tile_size[1]} px")
    for axis, length in ((axes.xaxis, width), (axes.yaxis, height)):
        axis.set_major_locator(MaxNLocator(int(length / 70) + 1, steps=[1, 2, 5], integer=True))
    return figure, axes


def _draw(axes: Axes, shapes: Sequence[Copies], look: Look, tile_size: tuple[int, int]) -> None:
    areas, lines, marks = [], [], []
    for shape, offsets in shapes:
        if isinstance(shape, Polygon):
            areas += _area_paths(shape, offsets, tile_size)
        else:
            lines += list((shapely.get_coordinates(shape) + offsets[:, None]) / tile_size)
        if shape.geom_type == "Point" or (look.marker and len(offsets) < 1000):
            marks.append((shapely.get_coordinates(shape.centroid) + offsets) / tile_size)
    fill = to_rgba(look.colour, 0.45)
    axes.add_collection(
        PathCollection(
            areas, facecolors=[fill], edgecolors=look.colour, linewidths=0.7, hatch=look.hatch
        ),
        autolim=False,
    )
    axes.add_collection(LineCollection(lines, colors=look.colour, linewidths=3), autolim=False)
    if marks:
        x, y = np.vstack(marks).T
        axes.scatter(x, y, 50, look.colour, marker=look.marker or ".", edgecolors="black", zorder=3)


def _area_paths(
    shape: Polygon, offsets: NDArray[np.float64], tile_size: tuple[int, int]
) -> list[Path]:
    """Copies share a path for speed, in batches that the renderer can hold."""
    rings = shapely.get_rings(shapely.orient_polygons(shape))
    one = Path.make_compound_path(*(Path(shapely.get_coordinates(r), closed=True) for r in rings))
    return [
        Path(
            (np.asarray(one.vertices) + batch[:, None]).reshape(-1, 2) / tile_size,
            np.tile(np.asarray(one.codes), len(batch)),
        )
        for batch in np.array_split(offsets, len(offsets) // 2000 + 1)
    ]


def _legend_entry(axes: Axes, label: str) -> Patch | PathCollection:
    look = LOOKS[label]
    if look.marker:
        return axes.scatter([], [], 50, look.colour, marker=look.marker, ec="black", label=label)
    fill = to_rgba(look.colour, 0.45)
    return Patch(facecolor=fill, edgecolor=look.colour, hatch=look.hatch, label=label)
