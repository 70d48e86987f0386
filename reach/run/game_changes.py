"""Compares a whole game across a change."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from reach.compare.change import Sift, compare, slack_between
from reach.compare.games import Needs, needs_of, with_access
from reach.config.globs import absolute
from reach.config.load import Config
from reach.errors import InputError
from reach.files import read_file
from reach.game.tasks import Worker
from reach.level.usage import usage
from reach.results import GameResult, LevelResult
from reach.run.changes import Compared, Comparison, result_alone
from reach.run.game import Rooms, worker
from reach.run.selection import room_paths
from reach.run.sides import Side, rooms_at


class GameChange(NamedTuple):
    rooms: list[Compared]
    before: GameResult | None  # None on a side that has no [game]
    after: GameResult | None


def compare_game(
    comparisons: Sequence[Comparison], jobs: int | None, use_cache: bool, sift: Sift | None
) -> GameChange:
    with worker(jobs, use_cache) as work:
        return _compare(comparisons, work, sift)


def _compare(comparisons: Sequence[Comparison], work: Worker, sift: Sift | None) -> GameChange:
    """They share their two sides. All rooms are judged, whichever are asked for."""
    before, after, _ = comparisons[0]
    old = _Judged(before, [v.before for _, _, v in comparisons if v.before], work)
    new = _Judged(after, [v.after for _, _, v in comparisons if v.after], work)
    general = before.general_settings(), after.general_settings()
    slack = slack_between(general[0], general[1]) if general[0] and general[1] else (0.0, 0.0)
    rooms = []
    for _, _, versions in comparisons:
        name, path = versions.path.as_posix(), versions.after
        (was, needed), (now, needs) = old.of(versions.before, name), new.of(path, name)
        change, used = with_access(compare(was, now, slack, sift), needed, needs), None
        if path and new.rooms and path in new.rooms.maps:
            used = (settings := after.settings(path)), usage(new.rooms.maps[path], settings)
        rooms.append(Compared(change, None, used))
    return GameChange(rooms, old.summary, new.summary)


class _Judged:
    def __init__(self, side: Side, asked: Sequence[Path], work: Worker) -> None:
        self._side, self._work, config = side, work, side.config
        self.rooms: Rooms | None = None
        self.summary: GameResult | None = None
        self._results: dict[Path, LevelResult] = {}
        self._needs: dict[Path, Needs] = {}
        if not (isinstance(config, Config) and config.game):
            return
        asked = list(filter(config.has_room, asked))
        paths = rooms_at(side.revision, config) if side.revision else room_paths(config, asked)
        try:
            with side.revision.reader() if side.revision else nullcontext(read_file) as read:
                self.rooms = Rooms(config, paths, lambda path, _: side.load(path, {}), read)
                verdict = self.rooms.verdict(work)
        except InputError as error:
            self._results = {absolute(p): LevelResult("", "error", str(error)) for p in paths}
            return
        self._results = {absolute(p): each for p, each in self.rooms.results(verdict).items()}
        if verdict:
            self.summary = verdict.summary
            self._needs = {r.file: needs_of(verdict, r) for r in verdict.results if r.file}

    def of(self, path: Path | None, name: str) -> tuple[LevelResult | None, Needs]:
        if not path:
            return None, {}
        result = self._results.get(absolute(path)) or result_alone(self._side, path, self._work)
        return replace(result, path=name), self._needs.get(absolute(path), {})
