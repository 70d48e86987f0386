"""The pictures of `reach limits`: a bar for each level, or a chart of two keys."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.ticker import MaxNLocator

from reach.compare.ranges import Chart, End, LevelRange, Outcome, Range
from reach.draw.frame import TEXT, TICK
from reach.draw.lettering import Font
from reach.draw.sheet import MARGIN, ROW, WIDTH, Sheet
from reach.draw.style import BLUE, GREY, INK, ORANGE, PAPER, RED, RULE, SKY, Style
from reach.report.limits import aside, chart_headline, figure, method, sides
from reach.text import count

MOST_ROWS, MOST_LABELS = 60, 14
BOLD, SMALL = Font(14, bold=True), Font(12, bold=True)
LOOKS: dict[Outcome, Style] = {
    "safe": Style("safe", SKY, width=0, fill=0.55),
    "breaks": Style("breaks", RED, width=0, fill=0.8),
    "invalid": Style("invalid config", GREY, width=0, fill=0.2, hatch="////"),
    "inconclusive": Style("inconclusive", ORANGE, width=0, fill=0.4, hatch="..."),
}
GAME = Style("safe for the whole game", BLUE, width=0, fill=0.9)
TODAY = Style("today", INK, width=1.5, marker="o", size=13)
CAP = 7  # the length of the mark at a bound; what lies past it was not tried


def range_png(limits: Range) -> bytes:
    game = LevelRange("all levels", value=limits.value, below=limits.below, above=limits.above)
    ranked = sorted(limits.levels, key=_tightness)
    rows = [game, *ranked[:MOST_ROWS]]
    title = f"How far {limits.key} can move from {figure(limits.value)}"
    sheet = Sheet(title, [text for text, _ in sides(limits)], ROW * (len(rows) + 5))
    room = min(max(BOLD.width(row.path) for row in rows), 300)
    top, bottom = sheet.top + ROW, sheet.top + ROW * (len(rows) + 1)
    place = _draw_scale(sheet, rows, (MARGIN + room + 80, top, WIDTH - MARGIN - 64, bottom))
    for index, row in enumerate(rows):
        y = top + ROW * index + ROW // 2
        sheet.text((MARGIN, y), row.path, font=BOLD if row is game else TEXT, room=room)
        if row.below and row.above and row.value is not None:
            _draw_bar(sheet, row.below, row.above, place, y, GAME if row is game else LOOKS["safe"])
            sheet.line([(place(row.value), y - ROW / 2), (place(row.value), y + ROW / 2)], TODAY)
            if row.value != limits.value:
                sheet.text((place(row.value) + 6, y), f"override: {figure(row.value)}", font=TICK)
        else:
            left = MARGIN + room + 80
            sheet.text((left, y), aside(row, limits.value), GREY, room=WIDTH - MARGIN - left)
    sheet.text((place(limits.value), top - 10), "today", INK, "mm", SMALL)
    if hidden := ranked[MOST_ROWS:]:
        sheet.text((MARGIN, bottom + 12), f"and {count(len(hidden), 'more level')}", GREY)
    seen = {"safe"} | {end.outcome for row in rows for end in (row.below, row.above) if end}
    sheet.legend([GAME, *(LOOKS[name] for name in LOOKS if name in seen)], method(limits))
    return sheet.png()


def _tightness(level: LevelRange) -> tuple[bool, float]:
    gaps = [
        abs(bound - (level.value or 0)) for bound in (level.min, level.max) if bound is not None
    ]
    return level.error is None, min(gaps, default=math.inf)


def _draw_scale(
    sheet: Sheet, rows: list[LevelRange], box: tuple[int, int, int, int]
) -> Callable[[float], float]:
    """Draw the axis, and return a function from value to x.

    The scan steps by ratios, so a wide range of positive values gets a logarithmic scale.
    """
    left, top, right, bottom = box
    values = [end.safe for row in rows for end in (row.below, row.above) if end]
    values += [row.value for row in rows if row.value is not None]
    low, high = min(values), max(values)
    if low > 0 and high > 4 * low:
        warp: Callable[[float], float] = math.log
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        ticks = [digit * 10.0**power for power in powers for digit in (1, 1.5, 2, 3, 5, 7)]
    else:
        warp = float
        ticks = list(MaxNLocator(8, integer=high - low >= 4).tick_values(low, high))

    def place(value: float) -> float:
        return left + (right - left) * (warp(value) - warp(low)) / (warp(high) - warp(low) or 1)

    for tick in ticks:
        if low <= tick <= high:
            sheet.line([(place(tick), top), (place(tick), bottom)], RULE)
            sheet.text((place(tick), bottom + 12), f"{tick:g}", GREY, "mm", TICK)
    return place


def _draw_bar(
    sheet: Sheet, below: End, above: End, place: Callable[[float], float], y: int, look: Style
) -> None:
    sheet.box(place(below.safe), y - 8, place(above.safe), y + 8, look)
    for end, side, anchor in ((below, -1, "rm"), (above, 1, "lm")):
        if end.bound is not None:
            x, cap = place(end.safe), LOOKS[end.outcome]
            sheet.box(x, y - 10, x + side * CAP, y + 10, cap)
            sheet.text((x + side * (CAP + 4), y), figure(end.safe), cap.colour, anchor, SMALL)


def chart_png(chart: Chart) -> bytes:
    (across, up), (xs, ys) = chart.keys, chart.axes
    lines = [chart_headline(chart)]
    if unread := sum(bool(level.error) for level in chart.levels):
        lines.append(f"{count(unread, 'level')} could not be checked")
    left, height = MARGIN + 56, min(36 * len(ys), 520)
    sheet = Sheet(f"Safe values of {across} and {up}", lines, height + 6 * ROW)
    bottom = sheet.top + ROW + height
    wide, tall = (WIDTH - MARGIN - left) / len(xs), height / len(ys)
    gap = 1 if min(wide, tall) > 8 else 0
    most = max((chart.broken(*at) for at in np.ndindex(len(chart.cells), len(xs))), default=0)
    for row, column in np.ndindex(len(chart.cells), len(xs)):
        x, y = left + (column + 0.5) * wide, bottom - (row + 0.5) * tall
        look = LOOKS[chart.cells[row][column]]
        if broken := chart.broken(row, column):
            look = Style("", RED, width=0, fill=0.3 + 0.6 * broken / most)
            if min(wide, tall) > 16:
                sheet.text((x, y), str(broken), PAPER if look.fill > 0.6 else INK, "mm", SMALL)
        sheet.box(x - wide / 2, y - tall / 2, x + wide / 2 - gap, y + tall / 2 - gap, look)
        if (xs[column], ys[row]) == chart.values:
            sheet.pen.mark(np.array([(x, y)]), TODAY)
    for column, text, font in _labels(xs, chart.values[0]):
        sheet.text((left + (column + 0.5) * wide, bottom + 12), text, INK, "mm", font)
    for row, text, font in _labels(ys, chart.values[1]):
        sheet.text((left - 8, bottom - (row + 0.5) * tall), text, INK, "rm", font)
    sheet.text((MARGIN, sheet.top + 10), f"↑ {up}", font=BOLD)
    sheet.text((WIDTH - MARGIN, bottom + 36), f"{across} →", anchor="rm", font=BOLD)
    seen = {cell for row in chart.cells for cell in row}
    note = "The dot is today. A number counts the levels that break. Only these values were tried."
    sheet.legend([LOOKS[name] for name in LOOKS if name in seen], note)
    return sheet.png()


def _labels(values: tuple[float, ...], today: float) -> list[tuple[int, str, Font]]:
    every = math.ceil(len(values) / MOST_LABELS)
    return [
        (index, f"{value:.4g}", SMALL if value == today else TICK)
        for index, value in enumerate(values)
        if (index - values.index(today)) % every == 0
    ]
