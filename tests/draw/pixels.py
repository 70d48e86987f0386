"""Reading what was drawn."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from reach.draw.frame import Heading
from reach.tiled.model import Map


def bare_map(bounds):
    return Map(Path("bare.tmx"), bounds, (16, 16), (), (), (), (), {}, None)


def decoded(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def coloured(pixels, colour):
    return np.abs(pixels - ImageColor.getrgb(colour)).max(axis=-1) < 25


class Shot:
    """A canvas's picture, addressed in map pixels."""

    def __init__(self, canvas):
        self.canvas = canvas
        self.pixels = decoded(canvas.png(Heading("")))
        framed = coloured(self.pixels[:, canvas.strips[0].box[0] - 1], "#b8c0cc")
        self.top = framed.argmax() + 1 - canvas.strips[0].box[1]

    def around(self, point, radius=3):
        strip = min(self.canvas.strips, key=lambda strip: strip.distance(point))
        x, y = (strip.to_sheet(point) + np.array([0, self.top])).astype(int)
        return self.pixels[y - radius : y + radius + 1, x - radius : x + radius + 1]

    def shows(self, colour, point, radius=3):
        return coloured(self.around(point, radius), colour).any()

    def share(self, colour, start, end):
        """How much of a straight line has this colour."""
        return np.mean([self.shows(colour, point, 0) for point in np.linspace(start, end, 101)])

    def labels(self):
        return [label.text for label, _ in self.canvas.placed_labels()]
