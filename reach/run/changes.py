"""Compares one level across a change, from its files to its picture."""

from dataclasses import dataclass
from pathlib import Path

from reach.analysis.analyse import analyse
from reach.compare.causes import explained
from reach.compare.change import compare
from reach.compare.model import LevelChange
from reach.compare.pair import Pair
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.build import build_level, level_key
from reach.level.model import Level
from reach.level.unmatched import Usage
from reach.level.usage import usage
from reach.results import LevelResult
from reach.run.levels import failure
from reach.run.sides import Side, Versions
from reach.tiled.model import Map

Comparison = tuple[Side, Side, Versions]  # before, after, and the level


@dataclass(frozen=True)
class Compared:
    change: LevelChange
    picture: bytes | None = None
    used: tuple[Settings, Usage] | None = None  # after the change


@dataclass(frozen=True)
class _Loaded:
    tiled_map: Map
    files: dict[Path, bytes]
    settings: Settings
    level: Level


def compare_level(draw: bool, comparison: Comparison) -> Compared:
    before, after, versions = comparison
    name = versions.path.as_posix()
    try:
        return _compare(before, after, draw, versions, name)
    except Exception as error:  # one level must not stop the rest
        reason = failure(error)
        return Compared(LevelChange(name, "breaks", status="error", error=reason))


def _compare(before: Side, after: Side, draw: bool, versions: Versions, name: str) -> Compared:
    new = _attempt(after, versions.after, name)
    old = _attempt(before, versions.before, name, new if isinstance(new, _Loaded) else None)
    if not isinstance(new, _Loaded):
        return Compared(compare(_result(old, name), new))
    now, pair = analyse(new.level, new.settings, name), None
    if isinstance(old, _Loaded):
        is_untouched = old.level is new.level and old.settings == new.settings
        pair = Pair(now if is_untouched else analyse(old.level, old.settings, name), now)
        change = explained(pair)
    else:
        change = compare(old, now.result)
    picture = None
    if draw and not change.is_unchecked and change.is_notable:
        from reach.draw.changes import change_png

        picture = change_png(new.tiled_map, now, None if change.old_error else pair, change)
    return Compared(change, picture, (new.settings, usage(new.tiled_map, new.settings)))


def _attempt(
    side: Side, path: Path | None, name: str, other: _Loaded | None = None
) -> _Loaded | LevelResult | None:
    try:
        return _load(side, path, other) if path else None
    except InputError as error:
        return LevelResult(name, "error", str(error))


def _load(side: Side, path: Path, other: _Loaded | None) -> _Loaded:
    """What is the same as on the `other` side is shared with it, and so is analysed once."""
    settings = side.settings(path)
    files: dict[Path, bytes] = {}
    if other and not side.revision and other.settings.project == settings.project:
        tiled_map = other.tiled_map
    else:
        tiled_map = side.load(path, files)
    same_map = other and (tiled_map is other.tiled_map or files == other.files)
    if other and same_map and level_key(other.settings) == level_key(settings):
        return _Loaded(tiled_map, files, settings, other.level)
    return _Loaded(tiled_map, files, settings, build_level(tiled_map, settings))


def _result(side: _Loaded | LevelResult | None, name: str) -> LevelResult | None:
    return analyse(side.level, side.settings, name).result if isinstance(side, _Loaded) else side
