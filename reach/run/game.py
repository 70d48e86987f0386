"""Checks a game: reads all of its rooms, and spreads the searches over processes and the cache."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reach.config.load import Config
from reach.errors import InputError
from reach.files import write_atomically
from reach.game import tasks
from reach.game.doors import joined
from reach.game.judging import room_of
from reach.game.rooms import Room
from reach.game.tours import Tour, tour
from reach.game.verdict import Verdict, judge
from reach.level.players import Players
from reach.level.roles import refuse_gaps
from reach.level.unmatched import Usage
from reach.level.usage import usage
from reach.results import GameResult, LevelResult, held_up
from reach.run import cache
from reach.run.job import Checked, CheckedGame, GameMap, Inputs, Job
from reach.run.levels import failure, load, map_notes
from reach.run.pool import Pool, map_in_order
from reach.run.selection import room_paths
from reach.tiled.model import Map


@contextmanager
def worker(processes: int | None = 1, use_cache: bool = True) -> Iterator[tasks.Worker]:
    """It does each task once. Processes start only when there is work that the cache lacks."""
    done: dict[str, Any] = {}
    pools: list[Pool[tasks.Task[Any], Any]] = []

    def work(some: Sequence[tasks.Task[tasks.Result]]) -> list[tasks.Result]:
        keys = [task.key for task in some]
        fresh = {}
        for key, task in zip(keys, some, strict=True):
            if key not in done and use_cache and (found := cache.recall_value(key, task.returns)):
                done[key] = found
            elif key not in done:
                fresh[key] = task
        if fresh and not pools:
            pools.append(stack.enter_context(Pool(tasks.run, processes)))
        for key, result in zip(
            fresh, pools[0].map([*fresh.values()]) if fresh else (), strict=True
        ):
            done[key] = result
            if use_cache:
                cache.remember_value(key, result)
        return [done[key] for key in keys]

    with ExitStack() as stack:
        yield work


class Rooms:
    """The maps of a game, as they are read."""

    def __init__(self, config: Config, jobs: Sequence[Job] = ()) -> None:
        self.config, self.inputs = config, Inputs()
        self.paths = room_paths(config, [job.path for job in jobs])
        self.maps: dict[Path, Map] = {}
        self.usages: dict[Path, Usage] = {}
        self.errors: dict[Path, str] = {}
        self._rooms: list[Room] = []
        sources, players = (
            {job.path: job.source for job in jobs},
            Players.of_each(config, self.paths),
        )
        for path in self.paths:
            source = sources.get(path, path)
            try:
                settings = players[path]()
                self.maps[path] = tiled_map = load(path, source, settings, self.inputs)
                refuse_gaps(tiled_map, settings.match)
                if path in sources:
                    self.usages[path] = replace(usage(tiled_map, settings), path=path.as_posix())
                self._rooms.append(room_of(path, tiled_map, players[path]))
            except Exception as error:
                self.errors[path] = failure(error, path, source)

    def verdict(self, work: tasks.Worker, explain: bool = True) -> Verdict | None:
        """None if a room has an error. Raises an InputError for the config and the world."""
        if self.errors:
            return None
        try:
            return judge(joined(self._rooms, self.config, self.inputs.read), work, explain)
        except Exception as error:
            named = {path.as_posix(): path for path in self.paths}
            if isinstance(error, InputError) and error.file not in named:
                raise
            culprit = named[str(error.file)] if isinstance(error, InputError) else self.paths[0]
            self.errors[culprit] = failure(error)
            return None

    def results(self, verdict: Verdict | None) -> dict[Path, LevelResult]:
        if verdict:
            return {Path(room.path): result for room, result in verdict.results.items()}
        first = held_up(next(iter(self.errors.values())))
        return {
            path: LevelResult(
                path.as_posix(),
                *(("error", e) if (e := self.errors.get(path)) else ("inconclusive", first)),
            )
            for path in self.paths
        }


def check_game(config: Config, jobs: Sequence[Job], processes: int | None) -> CheckedGame:
    """The whole game is judged, and the rooms of `jobs` are reported."""
    rooms = Rooms(config, jobs)
    with worker(processes, jobs[0].use_cache) as work:
        verdict = rooms.verdict(work)
    results, summary = rooms.results(verdict), verdict.summary if verdict else GameResult(None)
    inputs = Inputs(list(dict.fromkeys(rooms.inputs.files)), rooms.inputs.projects)
    checked = []
    for job in jobs:
        result, used = results[job.path], rooms.usages.get(job.path)
        if used and not result.error:
            result = replace(result, notes=(*result.notes, *map_notes(rooms.maps[job.path], used)))
        checked.append(Checked(result, used, Inputs(), summary))
    if verdict and verdict.states:
        by_path = {Path(room.path): room for room in verdict.results}
        drawn = [
            (job, rooms.maps[job.path], tour(verdict, by_path[job.path]))
            for job in jobs
            if job.picture
        ]
        list(map_in_order(draw_room, drawn, processes))
        if drawn:
            from reach.draw.game import game_picture

            picture = GameMap(*game_picture(verdict))
            checked = [replace(each, map=picture) for each in checked]
    return CheckedGame(tuple(checked), inputs)


def draw_room(item: tuple[Job, Map, Tour]) -> None:
    from reach.draw.overlay import tour_png

    job, tiled_map, room = item
    if job.picture:
        write_atomically(job.picture, tour_png(tiled_map, room, job.excused(room.result)))
