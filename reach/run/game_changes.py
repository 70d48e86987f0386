"""Compares a whole game across a change."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from reach.compare.change import Sift, compare
from reach.compare.games import Needs, needs_of, with_access
from reach.compare.model import LevelChange
from reach.compare.pair import Pair, Sides
from reach.compare.played import Played, played, with_causes
from reach.compare.rooms import Stay
from reach.config.globs import absolute
from reach.config.load import Config
from reach.errors import InputError
from reach.game.alone import judge_level
from reach.game.tours import Tour, tour
from reach.game.work.tasks import Worker
from reach.level.players import Players
from reach.level.unmatched import Usage
from reach.results import GameResult, LevelResult
from reach.run.changes import Compared, Comparer, Comparison
from reach.run.pool import map_in_order
from reach.run.readings import Reading
from reach.run.rooms import Rooms, reading_of
from reach.run.selection import room_paths
from reach.run.sides import Side, rooms_at
from reach.run.worker import worker


class GameChange(NamedTuple):
    rooms: list[Compared]
    before: GameResult | None  # None on a side that has no [game]
    after: GameResult | None


def compare_game(
    comparisons: Sequence[Comparison], comparer: Comparer, jobs: int | None
) -> GameChange:
    """Compare rooms that share their two sides. All rooms are judged, whichever are asked for."""
    before, after, _ = comparisons[0]
    with worker(jobs, comparer.use_cache) as work:
        old = _Game(before, [v.before for _, _, v in comparisons if v.before], work)
        new = _Game(after, [v.after for _, _, v in comparisons if v.after], work)
    rooms, drawn = [], {}
    for index, (_, _, versions) in enumerate(comparisons):
        name, path = versions.path.as_posix(), versions.after
        was, now = old.room(versions.before, name), new.room(path, name)
        change = _change(was, now, comparer.sift)
        used = (after.settings(path), now.usage) if now.usage else None
        rooms.append(Compared(change, None, used))
        if path and now.stay and comparer.has_picture(change):
            drawn[index] = after, path, was.stay and tour(*was.stay), tour(*now.stay), change
    for index, picture in zip(drawn, map_in_order(_draw, [*drawn.values()], jobs), strict=True):
        rooms[index] = Compared(rooms[index].change, picture, rooms[index].used)
    return GameChange(rooms, old.summary, new.summary)


def _change(was: "_Room", now: "_Room", sift: Sift | None) -> LevelChange:
    if not (was.side and now.side):
        return compare(was.result, now.result, sift=sift)
    change = with_access(Sides(was.side, now.side, sift).change, was.needs, now.needs)
    return with_causes(change, was.side, now.side)


def _draw(item: tuple[Side, Path, Tour | None, Tour, LevelChange]) -> bytes:
    from reach.draw.changes import change_png

    side, path, old, new, change = item
    after = new.analysis()
    pair = Pair(old.analysis(), after) if old else None
    return change_png(side.load(path, {}), after, pair, change, new.entrances)


class _Room(NamedTuple):
    """A level on one side of the change."""

    result: LevelResult | None
    needs: Needs = {}  # noqa: RUF012
    usage: Usage | None = None
    stay: Stay | None = None  # if it is a room of a game that has a verdict
    side: Played | None = None  # if the level has a verdict


def _alone(side: Side, path: Path, work: Worker) -> _Room:
    try:
        judged = judge_level(side.load(path, {}), side.players(path), path.as_posix(), work)
    except InputError as error:
        return _Room(LevelResult(path.as_posix(), "error", str(error)))
    return _Room(judged.result, side=played(judged.result, judged.plays, path))


class _Game:
    """The game on one side of the change. A level that is not a room there is judged alone."""

    def __init__(self, side: Side, asked: Sequence[Path], work: Worker) -> None:
        self.summary: GameResult | None = None
        self._rooms: dict[Path, _Room] = {}
        if isinstance(side.config, Config) and side.config.game:
            self._judge(side, side.config, list(filter(side.has_room, asked)), work)
        for path in (path for path in asked if absolute(path) not in self._rooms):
            self._rooms[absolute(path)] = _alone(side, path, work)

    def room(self, path: Path | None, name: str) -> _Room:
        room = self._rooms[absolute(path)] if path else _Room(None)
        if not room.result:
            return room
        result = replace(room.result, path=name)
        return room._replace(result=result, side=room.side and room.side._replace(result=result))

    def _judge(self, side: Side, config: Config, asked: Sequence[Path], work: Worker) -> None:
        def reading(path: Path, players: Players) -> Reading:
            return reading_of(side.load(path, {}), path, players)

        paths = rooms_at(side.revision, config) if side.revision else room_paths(config, asked)
        try:
            rooms = Rooms(config, paths, reading, side.read)
            verdict = rooms.verdict(work)
        except InputError as error:
            self._rooms = {absolute(p): _Room(LevelResult("", "error", str(error))) for p in paths}
            return
        for path, result in rooms.results(verdict).items():
            found = rooms.readings.get(path)
            self._rooms[absolute(path)] = _Room(result, usage=found.usage if found else None)
        if verdict:
            self.summary = verdict.summary
            for room in rooms.read if verdict.states else ():
                file = absolute(Path(room.path))
                needs, stay = needs_of(verdict, room), Stay(verdict, room)
                seen = played(stay.result, [verdict], Path(room.path))
                self._rooms[file] = self._rooms[file]._replace(needs=needs, stay=stay, side=seen)
