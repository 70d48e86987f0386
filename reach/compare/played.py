"""Compares a level that no single analysis covers: a room, or one with flags or several spawns."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from reach.analysis.analyse import Analysis
from reach.compare.causes import adopted, explained
from reach.compare.model import LevelChange
from reach.compare.pair import Pair, Sides
from reach.compare.rooms import Stay, explained_room, may_have_cause
from reach.config.schema import Settings
from reach.game.alone import Play
from reach.level.model import Level
from reach.results import LevelResult


class Played(NamedTuple):
    """One side of a change."""

    result: LevelResult
    level: Level
    settings: Settings
    starts: Sequence[Analysis | Stay] = ()  # one for each spawn; a game has just one


def played(result: LevelResult, plays: Sequence[Play], path: Path) -> Played:
    starts = [
        each if isinstance(each, Analysis) else Stay(each, each.room_at(path)) for each in plays
    ]
    return Played(result, starts[0].level, starts[0].settings, starts)


def with_causes(change: LevelChange, before: Played, after: Played) -> LevelChange:
    """The change with its causes, sought for each spawn, as each may lose something different."""
    is_changed = may_have_cause(change, after.result) or change.access
    if not is_changed or len(before.starts) != len(after.starts):
        return change
    pairs = list(zip(before.starts, after.starts, strict=True))
    for old, new in pairs:
        if isinstance(old, Analysis) and isinstance(new, Analysis):
            change = adopted(change, explained(Pair(old, new)))
        elif isinstance(old, Stay) and isinstance(new, Stay):
            own = Sides(old, new).change if len(pairs) > 1 else change
            change = adopted(change, explained_room(own, old, new))
    if len(pairs) > 1 and not change.lost:  # what one spawn loses, another still reaches
        return replace(change, causes=tuple(cause for cause in change.causes if cause.findings))
    return change
