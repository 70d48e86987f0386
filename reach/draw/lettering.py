"""Plain text on a picture. A word that would not render properly is left out; the page has it.

One bundled font, set letter by letter, gives the same picture on every machine.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font
from PIL import ImageDraw, ImageFont

from reach.draw.style import INK
from reach.text import plain

MOST_CHARACTERS = 300
LEFT_OUT = "[…]"
_WORD = re.compile(r"""[^ /\\.,:;"'()_0-9-]+""")
_GAPS = re.compile(f"{re.escape(LEFT_OUT)}(?:[ _-]*{re.escape(LEFT_OUT)})+")


@dataclass(frozen=True)
class Font:
    size: int
    bold: bool = False

    def width(self, text: str) -> int:
        return round(_face(self).getlength(text))

    def legible(self, text: str) -> str:
        """One line of plain text, less the words that the font lacks or that run right to left.

        >>> Font(14).legible("maps/水の洞窟-2.tmx"), Font(14).legible("maps/пещера.tmx")
        ('maps/[…]-2.tmx', 'maps/пещера.tmx')
        """
        text = re.sub(r"\s", " ", unicodedata.normalize("NFC", plain(text)))
        text = _WORD.sub(lambda word: word[0] if self._can_set(word[0]) else LEFT_OUT, text)
        return _GAPS.sub(LEFT_OUT, text)

    def _can_set(self, word: str) -> bool:
        return all(
            _glyphs(self.bold).get_char_index(ord(char))
            and unicodedata.bidirectional(char) not in ("R", "AL")
            for char in word
        )

    def fitted(self, text: str, room: float) -> str:
        """Legible text, with its middle left out if it is too wide."""
        text = shown = self.legible(text)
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
    with _file(font.bold).open("rb") as file:
        return ImageFont.truetype(file, font.size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _glyphs(bold: bool) -> FT2Font:
    return FT2Font(str(_file(bold)))


def _file(bold: bool) -> Path:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(matplotlib.get_data_path(), "fonts", "ttf", name)
