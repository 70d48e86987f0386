"""Checks a game: reads all of its rooms, and spreads the searches over processes and the cache."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reach.config.load import Config
from reach.config.schema import Settings
from reach.errors import InputError
from reach.files import Reader, read_file, write_atomically
from reach.game import tasks
from reach.game.doors import joined
from reach.game.judging import room_of
from reach.game.rooms import Room
from reach.game.tours import Tour, tour
from reach.game.verdict import Verdict, judge
from reach.level.players import Players
from reach.level.usage import usage
from reach.results import GameResult, LevelResult, held_up
from reach.run import cache
from reach.run.job import Checked, CheckedGame, GameMap, Inputs, Job
from reach.run.levels import failure, load, map_notes
from reach.run.pool import Pool, map_in_order
from reach.run.selection import room_paths
from reach.tiled.model import Map

BATCH = 4  # tasks for each process, so that few wait for the last


@contextmanager
def worker(processes: int | None = 1, use_cache: bool = True) -> Iterator[tasks.Worker]:
    """It does each task once. Processes start only when there is work that the cache lacks."""
    done: dict[str, Any] = {}
    pools: list[Pool[tasks.Task[Any], Any]] = []

    def known(task: tasks.Task[tasks.Result]) -> tasks.Result | None:
        key = task.key
        if key not in done and use_cache and (found := cache.recall_value(key, task.returns)):
            done[key] = found
        return done.get(key)

    def work(
        some: Sequence[tasks.Task[tasks.Result]], likely: tasks.Likely[tasks.Result] | None = None
    ) -> list[tasks.Result]:
        if fresh := {task.key: task for task in some if not known(task)}:
            pools[:] = pools or [stack.enter_context(Pool(tasks.run, processes))]
            for task in likely(known) if likely and pools[0].helpers else ():
                if len(fresh) >= BATCH * (pools[0].helpers + 1):
                    break
                if not known(task):
                    fresh[task.key] = task
            for key, result in zip(fresh, pools[0].map([*fresh.values()]), strict=True):
                done[key] = result
                if use_cache:
                    cache.remember_value(key, result)
        return [done[task.key] for task in some]

    with ExitStack() as stack:
        yield work


class Rooms:
    """The maps of a game, as they are read."""

    def __init__(
        self,
        config: Config,
        paths: Sequence[Path],
        load: Callable[[Path, Settings], Map],
        read: Reader = read_file,
    ) -> None:
        self.config, self.paths, self._read = config, paths, read
        self.maps: dict[Path, Map] = {}
        self.errors: dict[Path, str] = {}
        self.read: list[Room] = []
        for path, players in Players.of_each(config, paths).items():
            tiled_map = None
            try:
                tiled_map = load(path, players())
                self.read.append(room_of(path, tiled_map, players))
                self.maps[path] = tiled_map
            except Exception as error:
                self.errors[path] = failure(error, path, tiled_map.path if tiled_map else None)

    @classmethod
    def on_disk(
        cls,
        config: Config,
        given: Sequence[Path],
        inputs: Inputs | None = None,
        copies: Mapping[Path, Path] | None = None,
    ) -> "Rooms":
        """A room that has a copy is read from that."""
        noted = inputs or Inputs()

        def loaded(path: Path, settings: Settings) -> Map:
            source = (copies or {}).get(path, path)
            try:
                return load(path, source, settings, noted)
            except InputError as error:
                raise InputError(failure(error, path, source)) from None

        return cls(config, room_paths(config, given), loaded, noted.read)

    def verdict(self, work: tasks.Worker, explain: bool = True) -> Verdict | None:
        """None if a room has an error. Raises an InputError for the config and the world."""
        if self.errors:
            return None
        try:
            return judge(joined(self.read, self.config, self._read), work, explain)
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
    inputs = Inputs()
    rooms = Rooms.on_disk(
        config, [job.path for job in jobs], inputs, {j.path: j.source for j in jobs}
    )
    with worker(processes, jobs[0].use_cache) as work:
        verdict = rooms.verdict(work)
    results, summary = rooms.results(verdict), verdict.summary if verdict else GameResult(None)
    inputs.files = list(dict.fromkeys(inputs.files))
    checked = []
    for job in jobs:
        result, used = results[job.path], None
        if (tiled_map := rooms.maps.get(job.path)) and not isinstance(job.settings, str):
            used = replace(usage(tiled_map, job.settings), path=result.path)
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
