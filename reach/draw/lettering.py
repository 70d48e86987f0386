"""Text on a picture. Pillow sets it as given: no markup, and a box for a glyph the font lacks."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
from PIL import ImageDraw, ImageFont

from reach.draw.style import INK
from reach.text import plain

MOST_CHARACTERS = 300


@dataclass(frozen=True)
class Font:
    size: int
    bold: bool = False

    def width(self, text: str) -> int:
        return round(_face(self).getlength(text))

    def fitted(self, text: str, room: float) -> str:
        """One line of plain text, with its middle left out if it is too wide."""
        text = shown = plain(text)
        keep = min(len(text), MOST_CHARACTERS) // 2
        while keep and (len(shown) > MOST_CHARACTERS or self.width(shown) > room):
            shown = f"{text[:keep]}…{text[-keep:]}"
            keep -= 1 + keep // 20
        return shown

    def write(
        self,
        draw: ImageDraw.ImageDraw,
        at: tuple[float, float],
        text: str,
        colour: str = INK,
        anchor: str = "lm",
    ) -> None:
        draw.text((round(at[0]), round(at[1])), text, colour, _face(self), anchor)


@cache
def _face(font: Font) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if font.bold else "DejaVuSans.ttf"
    with Path(matplotlib.get_data_path(), "fonts", "ttf", name).open("rb") as file:
        return ImageFont.truetype(file, font.size, layout_engine=ImageFont.Layout.BASIC)
