"""The summary of `reach diff`: the two arcs, and what becomes of each level."""

from collections.abc import Sequence

import numpy as np
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from reach.compare.model import LevelChange
from reach.config.schema import Settings
from reach.draw.arcs import arc_points
from reach.draw.changes import COLOURS
from reach.draw.frame import TEXT, TICK
from reach.draw.lettering import Font
from reach.draw.sheet import MARGIN, ROW, WIDTH, Sheet
from reach.draw.style import BLUE, GREY, INK, PAPER, RULE, Style
from reach.motion.physics import derive_physics
from reach.report.changes import arc_line, changed_keys, headline, outcome, rank, tally_line
from reach.text import count

PLOT = 380, 220
MOST_ROWS = 40
BADGE = Font(12, bold=True)
ARCS = Style("before", INK, width=2, dashes=(5, 3)), Style("after", BLUE, width=3)


def outcomes_png(
    before: Settings | None, after: Settings | None, changes: Sequence[LevelChange]
) -> bytes:
    sides = [(look, side) for look, side in zip(ARCS, (before, after), strict=True) if side]
    keys = changed_keys(before, after) if before and after else []
    lines = [", ".join(keys).replace("->", "→")] if keys else []
    ranked = sorted(changes, key=rank)
    plot_height = PLOT[1] + 56 if sides else 0
    rows = min(len(ranked), MOST_ROWS + 1)
    sheet = Sheet(headline(changes), lines, plot_height + ROW * rows + 24)
    if sides:
        _draw_arcs(sheet, sides)
    top = sheet.top + plot_height + ROW // 2
    room = min(max((TEXT.width(change.path) for change in ranked), default=0), 340)
    for row, change in enumerate(ranked[:MOST_ROWS]):
        _draw_row(sheet, change, top + row * ROW, room)
    if rest := ranked[MOST_ROWS:]:
        sheet.text((MARGIN, top + MOST_ROWS * ROW), f"and {count(len(rest), 'more level')}", GREY)
    return sheet.png()


def _draw_row(sheet: Sheet, change: LevelChange, y: int, room: int) -> None:
    word = outcome(change)
    if word in COLOURS:
        sheet.box(MARGIN, y - 10, MARGIN + 112, y + 10, Style("", COLOURS[word], width=0, fill=1))
    sheet.text((MARGIN + 56, y), word.upper(), PAPER if word in COLOURS else GREY, "mm", BADGE)
    sheet.text((MARGIN + 126, y), change.path, INK if word in COLOURS else GREY, room=room)
    news = ", ".join(dict.fromkeys(finding.rule for finding in change.new_findings))
    left = MARGIN + 150 + room
    detail = change.error or tally_line(change) or news
    sheet.text((left, y), detail, GREY, room=WIDTH - MARGIN - left)


def _draw_arcs(sheet: Sheet, sides: Sequence[tuple[Style, Settings]]) -> None:
    """Plot the jump before and after. Both axes share a scale, so the arcs keep their shape."""
    arcs = [arc_points(derive_physics(settings)) * (1, -1) for _, settings in sides]
    extent = np.maximum(np.vstack(arcs).max(axis=0), 1) * 1.06
    scale = float(min(PLOT / extent))
    left, bottom = MARGIN + 36, sheet.top + PLOT[1] + 8
    step = np.diff(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, PLOT[1] / scale))[0]
    for value in np.arange(0, PLOT[0] / scale, step):
        x, y = left + value * scale, bottom - value * scale
        sheet.line([(x, bottom), (x, bottom - PLOT[1])], RULE)
        sheet.text((x, bottom + 12), f"{value:g}", GREY, "mm", TICK)
        if value * scale <= PLOT[1]:
            sheet.line([(left, y), (left + PLOT[0], y)], RULE)
            sheet.text((left - 6, y), f"{value:g}", GREY, "rm", TICK)
    x, y = left + PLOT[0] + 40, sheet.top + PLOT[1] // 2 - 20
    sheet.text((x, y - 10), "A full running jump on flat ground, in pixels", GREY)
    for row, ((look, settings), arc) in reversed(list(enumerate(zip(sides, arcs, strict=True)))):
        points = arc * (scale, -scale) + (left, bottom)
        sheet.pen.fill(Path(points), Style("", look.colour, width=0, fill=0.06))
        sheet.line(points, look)
        level = y + (row + 1) * ROW
        sheet.line([(x, level), (x + 30, level)], look)
        sheet.text((x + 40, level), look.legend, look.colour)
        sheet.text((x + 100, level), arc_line(settings), room=WIDTH - MARGIN - x - 100)
