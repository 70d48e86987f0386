"""Strokes, areas and markers on matplotlib's Agg renderer, in picture pixels with y down.

A figure with axes for each strip would take longer to import and lay out than a level to check.
"""

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray
from PIL import Image

from reach.draw.strips import Box
from reach.draw.style import INK, PAPER, Style

Points = NDArray[np.float64]
POINTS_PER_INCH = 72  # used as the resolution, so that a point is one pixel


class Pen:
    def __init__(self, width: int, height: int) -> None:
        agg = RendererAgg(width, height, POINTS_PER_INCH)  # type: ignore[no-untyped-call]
        self._renderer: RendererBase = agg
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self.clip: Box = (0, 0, width, height)
        self.pixels = np.asarray(agg.buffer_rgba())  # type: ignore[no-untyped-call]
        self.pixels[:] = 255

    def image(self) -> Image.Image:
        return Image.fromarray(self.pixels).convert("RGB")

    def stroke(self, path: Path, style: Style) -> None:
        if style.halo:
            rim = self._context(to_rgba(PAPER, 0.8), style.width + 2)
            self._renderer.draw_path(rim, path, self._flip)
        line = self._context(to_rgba(style.colour), style.width, style.dashes)
        self._renderer.draw_path(line, path, self._flip)

    def fill(self, path: Path, style: Style) -> None:
        outline = self._context(to_rgba(style.colour), style.width, style.dashes)
        if style.hatch:
            outline.set_hatch(style.hatch)
            outline.set_hatch_color(to_rgba(style.colour, 0.4))
        self._renderer.draw_path(outline, path, self._flip, to_rgba(style.colour, style.fill))

    def mark(self, points: Points, style: Style) -> None:
        marker = MarkerStyle(style.marker or "o")
        shape = marker.get_path(), marker.get_transform() + Affine2D().scale(style.size)
        for colour, width in ((PAPER, 3.5), (INK, 1)):
            self._renderer.draw_markers(
                self._context(to_rgba(colour), width),
                *shape,
                Path(points),
                self._flip,
                to_rgba(style.colour),
            )

    def arrow(self, start: Points, end: Points, style: Style) -> None:
        """Draw an arrow. Its head has a fixed size, so that a miss by one pixel still shows."""
        length = float(np.hypot(*(end - start)))
        forward = (end - start) / length if length else np.array([0.0, -1.0])
        base, side = end - forward * 10, forward[::-1] * (5, -5)
        if length > 10:
            self.stroke(Path([start, base]), style)
        head = Path([end, base + side, base - side, end], closed=True)
        rim = self._context(to_rgba(PAPER, 0.8), 1)
        self._renderer.draw_path(rim, head, self._flip, to_rgba(style.colour))

    def _context(
        self,
        colour: tuple[float, float, float, float],
        width: float,
        dashes: tuple[float, ...] = (),
    ) -> GraphicsContextBase:
        context = GraphicsContextBase()
        context.set_foreground(colour)
        context.set_linewidth(width)
        context.set_snap(False)
        context.set_capstyle("butt" if dashes else "round")
        context.set_dashes(0, dashes or None)
        left, top, right, bottom = self.clip
        context.set_clip_rectangle(Bbox(self._flip.transform([(left, bottom), (right, top)])))
        return context
