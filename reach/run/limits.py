"""Varies one or two keys on one level, from its file."""

from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from reach.compare.ranges import LevelChart, LevelRange
from reach.compare.scan import SCAN_FACTOR, steps
from reach.compare.trials import Progress, Trials
from reach.compare.varied import Varied
from reach.config.load import Config
from reach.config.mistake import suggestion
from reach.config.numeric import NumericKey
from reach.errors import InputError
from reach.game.alone import is_plain, plan_alone
from reach.level.players import Players
from reach.run.selection import Levels, room_paths
from reach.tiled.load import load_map
from reach.tiled.model import Map

if TYPE_CHECKING:
    from reach.compare.game_trials import GameTrials

CHART_FACTOR = 2  # by default, a chart runs from today's value / this to today's value * this
MOST_CELLS = 100_000


@dataclass(frozen=True)
class Axis:
    key: NumericKey
    value: float
    values: tuple[float, ...]


def one_for_each_game(levels: Levels) -> Levels:
    """The levels, with only one room of each game, as a game is scanned whole.

    The room with the fewest overrides is kept.
    """
    firsts: dict[object, Path] = {}
    for level, config in sorted(levels.items(), key=lambda each: len(each[1].layers(each[0]))):
        firsts.setdefault(id(config) if config.has_room(level) else level, level)
    kept = set(firsts.values())
    return {level: config for level, config in levels.items() if level in kept}


def game_value(varied: Varied, levels: Levels) -> tuple[float, Path]:
    """The key's value for the game as a whole, and a level that has that value.

    It is the first config's own value if any level has that, else the commonest.
    """
    key, first = varied.key, next(iter(levels.values()))
    flags = dict(first.flags)
    if key.flag is not None and key.flag not in flags:
        raise InputError(f"there is no such flag; {suggestion(key.flag, flags)}", f"--vary {key}")
    values: dict[Path, float] = {}
    mistakes = []
    for level, config in levels.items():
        try:
            config.settings(level)
            if (value := config.number(key, level)) is not None:
                values[level] = value
        except InputError as mistake:
            mistakes.append(mistake)
    if len(mistakes) == len(levels):
        raise mistakes[0]
    if not values and key.var:
        known = filter(None, (each.var for each in first.numbers(next(iter(levels)))))
        raise InputError(f"[vars] has no such name; {suggestion(key.var, known)}", f"--vary {key}")
    if not values:
        advice = f"give it one to start from, with --set {key}=NUMBER"
        for flag in first.flags_setting(key.parts)[:1]:
            advice = f"a flag brings it, so vary flag.{flag}.{key}"
        raise InputError(f"it has no finite value today; {advice}", f"--vary {key}")
    [(value, _)] = Counter(values.values()).most_common(1)
    with suppress(InputError):
        if (general := first.number(key)) is not None and general in values.values():
            value = general
    varied.refuse_outside(value)
    return value, next(level for level in values if values[level] == value)


def scan_level(
    varied: Varied, step: float, strict: bool, path: Path, config: Config, jobs: int | None = 1
) -> Generator[Progress, None, None]:
    """Yield a level's safe range as it grows. The last one is final, and may hold an error."""
    try:
        trials, span = _trials(config, path, strict, jobs), varied.span(config, path, SCAN_FACTOR)
    except InputError as error:
        yield Progress(LevelRange(path.as_posix(), error=str(error)), 1)
        return
    if span:
        yield from trials.scan(str(varied.key), span, step)
    else:
        yield Progress(LevelRange(path.as_posix()), 1)


def chart_axes(both: list[Varied], levels: Levels, step: float) -> list[Axis]:
    if both[0].key.clashes(both[1].key):
        raise InputError(f"{both[0].key} and {both[1].key} set the same thing", "--vary")
    axes = []
    for varied in both:
        value, level = game_value(varied, levels)
        span = varied.span(levels[level], level, CHART_FACTOR)
        assert span, "the level has a value"
        less, more = (list(steps(value, end, step, span.whole)) for end in (span.low, span.high))
        axes.append(Axis(varied.key, value, (*reversed(less), value, *more)))
    if (cells := len(axes[0].values) * len(axes[1].values)) > MOST_CELLS:
        cause = f"that is {cells:,} pairs, and the limit is {MOST_CELLS:,}"
        raise InputError(f"{cause}; narrow a range, or raise --step", "--vary")
    return axes


def chart_level(
    across: Axis, up: Axis, strict: bool, path: Path, config: Config, jobs: int | None = 1
) -> Generator[tuple[LevelChart | None, float], None, None]:
    """Yields the share that is done after each trial, and the chart with the last.

    A key that an override or another config gives another value stays so for that level.
    """
    try:
        trials = _trials(config, path, strict, jobs)
        moving = [axis for axis in (across, up) if config.number(axis.key, path) == axis.value]
    except InputError as error:
        yield LevelChart(path.as_posix(), error=str(error)), 1
        return
    # Cells with one body follow each other, so that each geometry is built once.
    moved = config.followers(across.key.var, path) if across.key.var else [str(across.key)]
    by_body = 0 if any(key.startswith("body.") for key in moved) else 1
    grid = sorted(product(across.values, up.values), key=itemgetter(by_body))
    cells = {}
    for cell in grid:
        pairs = zip((across, up), cell, strict=True)
        values = {str(axis.key): value for axis, value in pairs if axis in moving}
        cells[cell] = trials.verdict(values).outcome
        yield None, len(cells) / (len(grid) + 1)
    rows = tuple(tuple(cells[x, y] for x in across.values) for y in up.values)
    yield LevelChart(path.as_posix(), rows), 1


def _trials(config: Config, path: Path, strict: bool, jobs: int | None) -> Trials:
    tiled_map = load_map(path, project=config.project(path))
    if not config.has_room(path) and is_plain(plan_alone(tiled_map, Players.of(config, path))):
        trials = Trials(tiled_map, config, strict)
        results = [trials.today.result]
    else:
        trials = game = _game_trials(config, path, tiled_map, strict, jobs)
        results = list(game.todays_verdict.results.values())
    if reasons := [result.error for result in results if result.error]:
        raise InputError(min(reasons, key=len))
    return trials


def _game_trials(
    today: Config, path: Path, tiled_map: Map, strict: bool, jobs: int | None
) -> "GameTrials":
    """The trials for a game or a level with flags, which read each map only once."""
    from reach.compare.game_trials import GameTrials, Judgement, judgement
    from reach.run.worker import worker

    paths = room_paths(today, [path]) if today.has_room(path) else []
    rooms = {room: load_map(room, project=today.project(room)) for room in paths}

    def judge(config: Config, explain: bool) -> Judgement:
        with worker(jobs, use_cache=False) as work:
            return judgement(config, rooms or {path: tiled_map}, bool(rooms), work, explain)

    return GameTrials(tiled_map, today, strict, judge=judge)
