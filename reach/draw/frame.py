"""What surrounds a map: the heading, the axes and the legend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from typing import Literal

import msgspec
import numpy as np
from matplotlib.path import Path
from PIL import Image, ImageDraw

from reach.draw.lettering import Font
from reach.draw.pen import Pen
from reach.draw.strips import LEFT, RIGHT, Strip
from reach.draw.style import GREY, INK, PAPER, Style
from reach.files.signature import Note, sign

Sample = Literal["line", "area", "mark", "arrow"]

TITLE, BADGE, TEXT, TICK = Font(22, bold=True), Font(15, bold=True), Font(14), Font(11)
LEAST_WIDTH = 900
FIRST_LINE, LINE, SWATCH = 61, 23, 30


@dataclass(frozen=True)
class Heading:
    title: str
    verdict: str = ""  # a word or two, on a badge
    colour: str = GREY  # of the badge
    lines: tuple[str, ...] = ()

    @property
    def gist(self) -> tuple[str, ...]:
        return self.verdict, *self.lines[:1]


def framed_png(
    sheet: Image.Image,
    heading: Heading,
    legend: Sequence[tuple[Style, Sample]],
    tile_size: tuple[int, int],
    strips: Sequence[Strip] = (),
) -> bytes:
    footnote = "axes in tiles of {}×{} px".format(*tile_size)
    parts = _heading(heading, sheet.width), sheet, _legend(legend, footnote, sheet.width)
    picture = Image.new("RGB", (sheet.width, sum(part.height for part in parts)))
    top = 0
    for part in parts:
        picture.paste(part, (0, top))
        top += part.height
    views = [(*s.window, s.box[0], s.box[1] + parts[0].height, s.scale) for s in strips]
    return sign(_encoded(picture), Note(tuple(views), heading.gist))


def reheaded(png: bytes, note: Note, heading: Heading) -> tuple[bytes, Note]:
    """The picture with another badge, title and first line. The lines below those stay."""
    if note.verdict == heading.gist:
        return png, note
    with Image.open(BytesIO(png)) as picture:
        rows = 0, 0, picture.width, FIRST_LINE + LINE // 2 + 1
        picture.paste(_heading(heading, picture.width).crop(rows))
        return _encoded(picture), msgspec.structs.replace(note, verdict=heading.gist)


def _encoded(picture: Image.Image) -> bytes:
    png = BytesIO()
    picture.save(png, "png", compress_level=2)
    return png.getvalue()


def draw_axes(draw: ImageDraw.ImageDraw, strip: Strip, tile_size: tuple[int, int]) -> None:
    """Draw a strip's border and axes. Tiles are numbered at their middle, as Tiled counts them."""
    left, top, right, bottom = strip.box
    draw.rectangle((left - 1, top - 1, right, bottom), outline="#b8c0cc")
    for tile, x in _ticks(strip, 0, tile_size[0]):
        draw.line((x, bottom, x, bottom + 4), GREY)
        TICK.write(draw, (x, bottom + 13), str(tile), GREY, "mm")
    for tile, y in _ticks(strip, 1, tile_size[1]):
        draw.line((left - 5, y, left - 1, y), GREY)
        TICK.write(draw, (left - 8, y), str(tile), GREY, "rm")


def tile_step(tile_pixels: float) -> int:
    """How many tiles lie between two numbers on an axis."""
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * tile_pixels >= 55)


def _ticks(strip: Strip, axis: int, tile: int) -> list[tuple[int, int]]:
    step = tile_step(tile * strip.scale)
    low, high = (edge / tile - 0.5 for edge in strip.window[axis::2])
    return [
        (index, round(strip.box[axis] + (index - low) * tile * strip.scale))
        for index in range(math.ceil(low / step) * step, math.ceil(high), step)
    ]


def _heading(heading: Heading, width: int) -> Image.Image:
    image = Image.new("RGB", (width, 54 + LINE * len(heading.lines)), PAPER)
    draw, left = ImageDraw.Draw(image), LEFT
    if verdict := BADGE.fitted(heading.verdict, width / 3):
        right = left + BADGE.width(verdict) + 22
        draw.rounded_rectangle((left, 15, right, 43), 5, heading.colour)
        BADGE.write(draw, (left + 11, 29), verdict, PAPER)
        left = right + 12
    TITLE.write(draw, (left, 29), TITLE.fitted(heading.title, width - RIGHT - left))
    for row, line in enumerate(heading.lines):
        text = TEXT.fitted(line, width - LEFT - RIGHT)
        TEXT.write(draw, (LEFT, FIRST_LINE + row * LINE), text, GREY if row else INK)
    return image


def _legend(entries: Sequence[tuple[Style, Sample]], footnote: str, width: int) -> Image.Image:
    texts = [TEXT.fitted(style.legend, width / 2) for style, _ in entries]
    places, x, y = [], LEFT, 14
    for needed in (*(SWATCH + 8 + TEXT.width(text) for text in texts), TEXT.width(footnote)):
        if x + needed > width - RIGHT:
            x, y = LEFT, y + LINE + 3
        places.append((x, y))
        x += needed + 22
    pen = Pen(width, y + LINE + 2)
    for (style, sample), place in zip(entries, places, strict=False):
        _swatch(pen, style, sample, place)
    image = pen.image()
    draw = ImageDraw.Draw(image)
    for text, (x, y) in zip(texts, places, strict=False):
        TEXT.write(draw, (x + SWATCH + 8, y), text)
    TEXT.write(draw, (width - RIGHT, places[-1][1]), footnote, GREY, "rm")
    return image


def _swatch(pen: Pen, style: Style, sample: Sample, at: tuple[int, int]) -> None:
    ends = np.add([(0.0, 0.0), (SWATCH, 0.0)], at)
    match sample:
        case "line":
            pen.stroke(Path(ends), style)
        case "arrow":
            pen.arrow(ends[0], ends[1], style)
        case "mark":
            pen.mark(ends[1:] - (style.size / 2, 0), style)
        case "area":
            corners = [(4, -7), (SWATCH, -7), (SWATCH, 7), (4, 7), (4, -7)]
            pen.fill(Path(np.add(corners, at), closed=True), style)
