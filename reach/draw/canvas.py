"""A map to draw on, in map pixels. Later calls draw over earlier ones and extend the legend."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import shapely
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw
from shapely.geometry import Polygon
from shapely.geometry.base import BaseGeometry

from reach.draw import strips
from reach.draw.art import dimmed_art
from reach.draw.frame import LEAST_WIDTH, Heading, Sample, draw_axes, framed_png
from reach.draw.labels import Label, draw_labels, place_labels
from reach.draw.pen import Pen, Points
from reach.draw.strips import Box, Strip
from reach.draw.style import INK, Style
from reach.level.model import Bounds, Point
from reach.tiled.model import Map

Copies = tuple[BaseGeometry, NDArray[np.float64]]  # a shape, and the offset of each copy
Mask = Callable[[Bounds, float], NDArray[np.bool_]]  # gives a window's raster at a scale

_BATCH = 20_000  # copies in one path; the renderer's memory is bounded


class Canvas:
    def __init__(self, tiled_map: Map, include: Sequence[Point] = ()) -> None:
        """Starts with the map's art, dimmed. The view widens to `include` points near the map."""
        self._tile_size = tiled_map.tile_size
        self.strips = strips.lay_out(_window(tiled_map, include), tiled_map.tile_size)
        _, _, right, bottom = self.strips[-1].box
        self._size = max(right + strips.RIGHT, LEAST_WIDTH), bottom + strips.BOTTOM
        self._pen = Pen(*self._size)
        self._legend: dict[str, tuple[Style, Sample]] = {}
        self._labels: list[Label] = []
        self._busy: list[Points] = [np.empty((0, 2))]  # points that labels should not hide
        for strip, art in zip(self.strips, dimmed_art(tiled_map, self.strips), strict=True):
            self._blend(strip, art, art.getchannel("A"))

    def region(self, mask: Mask, style: Style) -> None:
        """Tint the pixels where `mask` is true. With a width, the region has a rim."""
        for strip in self.strips:
            inside = mask(strip.window, strip.scale)
            if inside.any():
                opacity = inside * np.uint8(255 * style.fill)
                if style.width:
                    opacity[_rim(inside)] = 255
                self._blend(strip, style.colour, Image.fromarray(opacity))
                self._list(style, "area")

    def shapes(self, shapes: Iterable[Copies], style: Style) -> None:
        """Fill polygons. Lines and points, which have no inside, are stroked."""
        areas: list[tuple[Path, Points]] = []
        thin: list[Points] = []
        for shape, offsets in shapes:
            if isinstance(shape, Polygon):
                areas.append((_outline(shape), offsets))
            else:
                thin += list(shapely.get_coordinates(shape) + offsets[:, None])
        for strip in self._each_strip():
            for path in _batches(areas, strip):
                self._pen.fill(path, style)
        self.lines(thin, Style("", style.colour, width=3))
        if areas or thin:
            self._list(style, "area")

    def lines(self, lines: Iterable[ArrayLike], style: Style) -> None:
        """Stroke each row of points. One that has no length shows as a short dash."""
        rows = [row for line in lines if len(row := np.asarray(line, float))]
        if not rows:
            return
        stub = np.array([(-2, 0), (2, 0)]) / self.strips[0].scale
        paths = [Path(row if np.ptp(row, axis=0).any() else row[0] + stub) for row in rows]
        whole = Path.make_compound_path(*paths)
        for strip in self._each_strip():
            self._pen.stroke(Path(strip.to_sheet(whole.vertices), whole.codes), style)
        points = np.concatenate(rows)
        steps = np.concatenate([np.stack((row[:-1], row[1:])) for row in rows], axis=1)
        starts, ends = steps[:, np.hypot(*(steps[1] - steps[0]).T) * self.strips[0].scale > 20]
        self._keep_clear(np.vstack((points, *np.linspace(starts, ends, 8))))
        self._list(style, "line")

    def marks(self, points: ArrayLike, style: Style) -> None:
        points = np.asarray(points, float).reshape(-1, 2)
        if len(points):
            for strip in self._each_strip():
                self._pen.mark(strip.to_sheet(points), style)
            self._keep_clear(np.repeat(points, 5, axis=0))
            self._list(style, "mark")

    def arrow(self, start: Point, end: Point, style: Style) -> None:
        for strip in self._each_strip():
            self._pen.arrow(strip.to_sheet(start), strip.to_sheet(end), style)
        self._keep_clear(np.linspace(start, end, 12))
        self._list(style, "arrow")

    def label(self, point: Point, text: str, colour: str = INK) -> None:
        """Ask for a label near a point. Where room is short, earlier labels win."""
        strip = min(self.strips, key=lambda strip: strip.distance(point))
        x, y = np.clip(strip.to_sheet(point), strip.box[:2], strip.box[2:]).tolist()
        room = strips.LEFT, strip.box[1], self._size[0] - strips.RIGHT, strip.box[3]
        self._labels.append(Label(text, colour, (x, y), room))

    def placed_labels(self) -> list[tuple[Label, Box]]:
        return place_labels(self._labels, np.concatenate(self._busy))

    def png(self, heading: Heading) -> bytes:
        sheet = self._pen.image()
        draw = ImageDraw.Draw(sheet)
        for strip in self.strips:
            draw_axes(draw, strip, self._tile_size)
        draw_labels(draw, self.placed_labels())
        legend = list(self._legend.values())
        return framed_png(sheet, heading, legend, self._tile_size, self.strips)

    def _each_strip(self) -> Iterator[Strip]:
        for strip in self.strips:
            self._pen.clip = strip.box
            yield strip

    def _blend(self, strip: Strip, source: Image.Image | str, opacity: Image.Image) -> None:
        left, top, right, bottom = strip.box
        pixels = self._pen.pixels[top:bottom, left:right]
        image = Image.fromarray(pixels).copy()
        image.paste(source, (0, 0, *opacity.size), opacity)
        image.putalpha(255)
        pixels[:] = np.asarray(image)

    def _keep_clear(self, points: Points) -> None:
        for strip in self.strips:
            shown = ((points >= strip.window[:2]) & (points <= strip.window[2:])).all(axis=1)
            self._busy.append(strip.to_sheet(points[shown]))

    def _list(self, style: Style, sample: Sample) -> None:
        if style.legend:
            self._legend[style.legend] = style, sample


def _window(tiled_map: Map, include: Sequence[Point]) -> Bounds:
    corners = np.reshape(tiled_map.bounds, (2, 2))
    tile = np.array(tiled_map.tile_size)
    points = np.reshape(include, (-1, 2))
    points = np.vstack((corners, points - tile / 2, points + tile / 2))
    near = np.maximum((corners[1] - corners[0]) / 4, 8 * tile)
    low = np.maximum(points.min(axis=0), corners[0] - near)
    high = np.maximum(np.minimum(points.max(axis=0), corners[1] + near), low + tile)
    left, top, right, bottom = np.concatenate((low, high)).tolist()
    return left, top, right, bottom


def _rim(inside: NDArray[np.bool_]) -> NDArray[np.bool_]:
    around = np.pad(inside, 1, mode="edge")
    return inside & ~(around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:])


def _outline(shape: Polygon) -> Path:
    rings = shapely.get_rings(shapely.orient_polygons(shape))
    return Path.make_compound_path(*(Path(shapely.get_coordinates(r), closed=True) for r in rings))


def _batches(areas: Sequence[tuple[Path, Points]], strip: Strip) -> Iterator[Path]:
    """Compound paths of many copies each, which is quick and leaves no seam between tiles."""
    waiting: list[Path] = []
    copies = 0
    for outline, offsets in areas:
        corners = np.asarray(outline.vertices)
        low, high = corners.min(axis=0) + offsets, corners.max(axis=0) + offsets
        shown = offsets[((high >= strip.window[:2]) & (low <= strip.window[2:])).all(axis=1)]
        for start in range(0, len(shown), _BATCH):
            batch = shown[start : start + _BATCH]
            vertices = strip.to_sheet((corners + batch[:, None]).reshape(-1, 2))
            waiting.append(Path(vertices, np.tile(np.asarray(outline.codes), len(batch))))
            copies += len(batch)
            if copies >= _BATCH:
                yield Path.make_compound_path(*waiting)
                waiting, copies = [], 0
    if waiting:
        yield Path.make_compound_path(*waiting)
