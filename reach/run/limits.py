"""Varies one or two keys on one level, from its file."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import itemgetter
from pathlib import Path

from reach.compare.knob import Knob
from reach.compare.ranges import LevelChart, LevelRange, Outcome
from reach.compare.scan import ladder
from reach.compare.trials import Track, Trials
from reach.config.load import Config
from reach.errors import InputError
from reach.run.selection import Levels
from reach.tiled.load import load_map

CHART_REACH = 2  # a chart covers this many times less and more than today's values


@dataclass(frozen=True)
class Axis:
    knob: Knob
    value: float
    values: tuple[float, ...]


def _unseen(steps: Iterable[object], total: int) -> Iterable[object]:
    return steps


def game_value(knob: Knob, levels: Levels) -> tuple[float, Path]:
    """The first config's value if a level has it, else the commonest; and a level that has it."""
    values: dict[Path, float] = {}
    mistakes = []
    for level, config in levels.items():
        try:
            if (value := knob.today(config, level)) is not None:
                values[level] = value
        except InputError as mistake:
            mistakes.append(mistake)
    if not values:
        advice = f"give it one to start from, with --set {knob.key}=NUMBER"
        unset = InputError(f"it has no finite value today; {advice}", f"--vary {knob.key}")
        raise mistakes[0] if len(mistakes) == len(levels) else unset
    [(value, _)] = Counter(values.values()).most_common(1)
    with suppress(InputError):
        general = knob.today(next(iter(levels.values())), None)
        if general is not None and general in values.values():
            value = general
    return value, next(level for level in values if values[level] == value)


def chart_axis(knob: Knob, levels: Levels, step: float) -> Axis:
    value, level = game_value(knob, levels)
    low, high = knob.span(value, CHART_REACH, levels[level].settings(level))
    less, more = (list(ladder(value, end, step, knob.whole)) for end in (low, high))
    return Axis(knob, value, (*reversed(less), value, *more))


def level_range(
    knob: Knob, step: float, level: tuple[Path, Config], track: Track = _unseen
) -> LevelRange:
    path, config = level
    try:
        trials, value = _trials(config, path, track), knob.today(config, path)
    except InputError as error:
        return LevelRange(path.as_posix(), error=str(error))
    if value is None:
        return LevelRange(path.as_posix())
    below, above = trials.ends(knob, value, step)
    return LevelRange(path.as_posix(), below.bound, above.bound, value, below, above)


def level_chart(
    across: Axis, up: Axis, level: tuple[Path, Config], track: Track = _unseen
) -> LevelChart:
    """A key that an override or another config gives another value stays so for that level."""
    path, config = level
    try:
        trials = _trials(config, path, track)
        keys = [a.knob.key for a in (across, up) if a.knob.today(config, path) == a.value]
    except InputError as error:
        return LevelChart(path.as_posix(), error=str(error))

    @cache
    def outcome(*pairs: tuple[str, float]) -> Outcome:
        return trials.outcome(dict(pairs))[0]

    # Cells with one body follow each other, so that each geometry is built once.
    by_body = 0 if across.knob.parts[0] == "body" else 1
    grid = sorted(product(across.values, up.values), key=itemgetter(by_body))
    cells = {}
    for cell in track(grid, len(grid)):
        pairs = zip((across.knob.key, up.knob.key), cell, strict=True)
        cells[cell] = outcome(*(pair for pair in pairs if pair[0] in keys))
    rows = tuple(tuple(cells[x, y] for x in across.values) for y in up.values)
    return LevelChart(path.as_posix(), rows)


def _trials(config: Config, path: Path, track: Track) -> Trials:
    trials = Trials(load_map(path, project=config.project(path)), config, track)
    if reason := trials.today.result.error:
        raise InputError(reason)
    return trials
