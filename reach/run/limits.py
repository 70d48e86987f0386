"""Varies one or two keys on one level, from its file."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from reach.compare.knob import Knob
from reach.compare.ranges import LevelChart, LevelRange, Outcome
from reach.compare.scan import ladder
from reach.compare.trials import Trials
from reach.config.load import Config
from reach.errors import InputError
from reach.tiled.load import load_map

CHART_REACH = 2  # a chart covers this many times less and more than today's values


@dataclass(frozen=True)
class Axis:
    knob: Knob
    value: float
    values: tuple[float, ...]


def game_value(knob: Knob, config: Config, levels: Sequence[Path]) -> tuple[float, Path]:
    """The config's own value if a level has it, else the commonest; and a level that has it."""
    values: dict[Path, float] = {}
    mistakes = []
    for level in levels:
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
        if (general := knob.today(config, None)) is not None and general in values.values():
            value = general
    return value, next(level for level in values if values[level] == value)


def chart_axis(knob: Knob, config: Config, levels: Sequence[Path], step: float) -> Axis:
    value, level = game_value(knob, config, levels)
    low, high = knob.span(value, CHART_REACH, config.settings(level))
    less, more = (list(ladder(value, end, step, knob.whole)) for end in (low, high))
    return Axis(knob, value, (*reversed(less), value, *more))


def level_range(config: Config, knob: Knob, step: float, path: Path) -> LevelRange:
    try:
        trials, value = _trials(config, path), knob.today(config, path)
    except InputError as error:
        return LevelRange(path.as_posix(), error=str(error))
    if value is None:
        return LevelRange(path.as_posix())
    below, above = trials.ends(knob, value, step)
    return LevelRange(path.as_posix(), below.bound, above.bound, value, below, above)


def level_chart(config: Config, across: Axis, up: Axis, path: Path) -> LevelChart:
    """A key that an override gives another value stays as it is for that level."""
    try:
        trials = _trials(config, path)
        keys = [a.knob.key for a in (across, up) if a.knob.today(config, path) == a.value]
    except InputError as error:
        return LevelChart(path.as_posix(), error=str(error))

    @cache
    def outcome(*pairs: tuple[str, float]) -> Outcome:
        return trials.outcome(dict(pairs))[0]

    def cell(x: float, y: float) -> Outcome:
        pairs = (across.knob.key, x), (up.knob.key, y)
        return outcome(*(pair for pair in pairs if pair[0] in keys))

    if across.knob.parts[0] == "body":  # column by column, so that each geometry is built once
        for x, y in product(across.values, up.values):
            cell(x, y)
    return LevelChart(
        path.as_posix(), tuple(tuple(cell(x, y) for x in across.values) for y in up.values)
    )


def _trials(config: Config, path: Path) -> Trials:
    trials = Trials(load_map(path), config)
    if reason := trials.today.result.error:
        raise InputError(reason)
    return trials
