"""What a worker is asked about, and what it keeps because the next call will need it again."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from reach.compare.trials import Trials
from reach.config.load import Config
from reach.game.alone import is_plain, plan_alone
from reach.level.players import Players
from reach.tiled.load import load_map
from reach.tune.game_looks import GameLook, Maps
from reach.tune.looks import PlainLook


@dataclass(frozen=True)
class Case:
    path: Path
    rooms: tuple[Path, ...]  # all the rooms of its game; empty for a level that stands alone
    version: object  # of the maps, and of the saved config
    saved: Config
    config: Config
    use_cache: bool = False  # whether the game as saved may use the cache of `check`


Look: TypeAlias = PlainLook | GameLook

_subjects: dict[Path | None, tuple[object, Trials | Maps]] = {}  # with the version that was read
_last: list[tuple[Case, Look]] = []  # the latest look, which the calls after a verdict reuse


def look_at(case: Case) -> Look:
    if not (_last and _last[0][0] == case):
        subject = _subject(case)
        look = (
            PlainLook(subject, case.config)
            if isinstance(subject, Trials)
            else GameLook(subject, case.config)
        )
        _last[:] = [(case, look)]
    return _last[0][1]


def _subject(case: Case) -> Trials | Maps:
    saved, key = case.saved, None if case.rooms else case.path
    if key not in _subjects or _subjects[key][0] != case.version:
        maps = {
            path: load_map(path, project=saved.project(path)) for path in case.rooms or [case.path]
        }
        subject: Trials | Maps = Maps(maps, saved, bool(case.rooms), case.use_cache)
        if not case.rooms and is_plain(plan_alone(maps[case.path], Players.of(saved, case.path))):
            subject = Trials(maps[case.path], saved)
        _subjects[key] = case.version, subject
    return _subjects[key][1]
