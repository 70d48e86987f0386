"""A page for a chart that is not a map, in picture pixels."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib.path import Path
from numpy.typing import ArrayLike
from PIL import ImageDraw

from reach.draw.frame import TEXT, TITLE
from reach.draw.lettering import Font
from reach.draw.pen import Pen
from reach.draw.style import GREY, INK, Style
from reach.files.signature import sign

WIDTH, MARGIN, ROW = 1000, 32, 26


class Sheet:
    def __init__(self, title: str, lines: Sequence[str], height: int) -> None:
        """`height` is that of the area under the heading, which begins at `self.top`."""
        self.top = 62 + 22 * len(lines)
        self.bottom = self.top + height
        self.pen = Pen(WIDTH, self.bottom)
        self._texts: list[tuple[Font, tuple[float, float], str, str, str]] = []
        self.text((MARGIN, 32), title, font=TITLE)
        for row, line in enumerate(lines):
            self.text((MARGIN, 64 + 22 * row), line)

    def text(
        self,
        at: tuple[float, float],
        text: str,
        colour: str = INK,
        anchor: str = "lm",
        font: Font = TEXT,
        room: float = WIDTH - 2 * MARGIN,
    ) -> None:
        """Queue a text. It is drawn last, over everything else."""
        self._texts.append((font, at, font.fitted(text, room), colour, anchor))

    def line(self, points: ArrayLike, style: Style) -> None:
        self.pen.stroke(Path(points), style)

    def box(self, left: float, top: float, right: float, bottom: float, style: Style) -> None:
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        self.pen.fill(Path(corners, closed=True), style)

    def legend(self, areas: Sequence[Style], note: str) -> None:
        """Draw the legend and a note in the sheet's last two rows."""
        x, y = MARGIN, self.bottom - 2 * ROW
        for style in areas:
            self.box(x, y - 7, x + 24, y + 7, style)
            self.text((x + 32, y), style.legend)
            x += TEXT.width(style.legend) + 56
        self.text((MARGIN, y + ROW), note, GREY)

    def png(self) -> bytes:
        image, png = self.pen.image(), BytesIO()
        draw = ImageDraw.Draw(image)
        for font, at, text, colour, anchor in self._texts:
            font.write(draw, at, text, colour, anchor)
        image.save(png, "png")
        return sign(png.getvalue())
