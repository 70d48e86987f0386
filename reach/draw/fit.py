"""The picture of `reach fit`: each recorded jump over its fitted arc, and the error below."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from reach.draw.frame import TEXT, TICK
from reach.draw.pen import Points
from reach.draw.sheet import MARGIN, WIDTH, Sheet
from reach.draw.strips import Box
from reach.draw.style import BLUE, GREY, ORANGE, RED, RULE, YELLOW, Style
from reach.fit.curves import PlayerCurves
from reach.fit.drift import Check
from reach.fit.fit import Fit
from reach.fit.flights import Jumped
from reach.fit.replay import Replay
from reach.fit.report import extent, summary
from reach.text import number, plain

LEFT, ARCS, ERRORS = 80, 420, 110
MOST_JUMPS = 40
FITTED = Style("fitted", BLUE, width=1.5)
CONFIG = Style("the config's full jump", RED, width=2, dashes=(7, 4))
RECORDED = Style("recorded", YELLOW, marker="o", size=4.5)
BUMPED = Style("recorded, under a ceiling", ORANGE, marker="s", size=4)
STRAY = Style("left out", RED, marker="X", size=6)


class Jump(NamedTuple):
    """A recorded jump and its fit. Points are seconds since the take-off, and pixels upward."""

    recorded: Points
    fitted: Points
    style: Style


def fit_png(fit: Fit, check: Check | None) -> bytes:
    replays = [replay for flight, replay in fit.flights.items() if flight.is_jump]
    jumps = [_jump(fit, replay) for replay in replays[:: -(-len(replays) // MOST_JUMPS)]]
    kept = [jump for jump in jumps if jump.style != STRAY]
    lines = [(jump.fitted, FITTED) for jump in kept]
    if check:
        seconds = max(jump.recorded[-1, 0] for jump in jumps)
        ticks = np.arange(check.physics.ticks(seconds) + 1)
        heights = -PlayerCurves(check.physics)(Jumped(None), len(ticks))[ticks]
        is_shown = heights >= min(jump.recorded[:, 1].min() for jump in jumps)
        lines.append((np.column_stack((ticks * check.physics.dt, heights))[is_shown], CONFIG))

    title = f"{plain(Path(fit.recording.file).name)}: {extent(fit)}"
    sheet = Sheet(title, summary(fit), ARCS + ERRORS + 160)
    top, right = sheet.top + 24, WIDTH - MARGIN
    points = np.vstack([*(jump.recorded for jump in jumps), *(line for line, _ in lines)])
    seconds, (low, high) = points[:, 0].max(), (points[:, 1].min(), points[:, 1].max())
    arcs = _Plot(sheet, (LEFT, top, right, top + ARCS), seconds, low, high, "height, px")
    for line, style in lines:
        sheet.line(arcs.at(line), style)
    for jump in jumps:
        sheet.pen.mark(arcs.at(jump.recorded), jump.style)

    errors = [jump.recorded - jump.fitted * (0, 1) for jump in kept]
    worst = max([0.5, *(np.abs(error[:, 1]).max() for error in errors)])
    box = LEFT, top + ARCS + 56, right, top + ARCS + 56 + ERRORS
    below = _Plot(sheet, box, seconds, -worst, worst, "recorded less fitted, px")
    for error, jump in zip(errors, kept, strict=True):
        sheet.pen.mark(below.at(error), jump.style)
    sheet.text((right, box[3] + 36), "seconds since the take-off", GREY, "rm")
    _legend(sheet, [*(jump.style for jump in jumps), *(style for _, style in lines)])
    return sheet.png()


def _jump(fit: Fit, replay: Replay) -> Jump:
    rise = replay.matches[0]
    ticks, y = np.hstack([(match.stretch.ticks, match.stretch.values) for match in replay.matches])
    seconds = (ticks - rise.stretch.starts[rise.start]) / fit.recording.tick_rate
    recorded = np.column_stack((seconds, y[0] - y))
    fitted = np.column_stack((seconds, y[0] - y + replay.errors))
    style = STRAY if fit.is_stray(replay) else BUMPED if replay.is_blocked else RECORDED
    return Jump(recorded[seconds >= 0], fitted[seconds >= 0], style)


class _Plot:
    """A plot of height against time. Making one draws its grid on the sheet."""

    def __init__(
        self, sheet: Sheet, box: Box, seconds: float, low: float, high: float, name: str
    ) -> None:
        left, top, right, bottom = box
        low, high = low - (high - low) / 30, high + (high - low) / 30
        self._scale = np.array([(right - left) / seconds / 1.02, (top - bottom) / (high - low)])
        self._origin = np.array([left, bottom - low * self._scale[1]])
        for time in _marks(0, seconds, 10):
            x = self.at(np.array([time, 0]))[0]
            sheet.line([(x, top), (x, bottom)], RULE)
            sheet.text((x, bottom + 14), number(time, 3), GREY, "mm", TICK)
        for height in _marks(low, high, max((bottom - top) // 50, 4)):
            y = self.at(np.array([0, height]))[1]
            sheet.line([(left, y), (right, y)], RULE)
            sheet.text((left - 8, y), number(height, 2), GREY, "rm", TICK)
        sheet.text((left, top - 12), name, GREY)

    def at(self, points: Points) -> Points:
        placed: Points = self._origin + points * self._scale
        return placed


def _marks(low: float, high: float, most: int) -> list[float]:
    values = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [value for value in values if low <= value <= high]


def _legend(sheet: Sheet, styles: list[Style]) -> None:
    x, y = float(LEFT), sheet.bottom - 24
    for style in dict.fromkeys(styles):
        if style.marker:
            sheet.pen.mark(np.array([(x + 12, y)]), style)
        else:
            sheet.line([(x, y), (x + 24, y)], style)
        sheet.text((x + 32, y), style.legend)
        x += TEXT.width(style.legend) + 56
