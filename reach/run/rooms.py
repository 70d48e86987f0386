"""The maps of a game, as they are read and judged."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from reach.config.globs import absolute
from reach.config.load import Config
from reach.errors import InputError
from reach.files import Reader, read_file
from reach.game.rooms.doors import joined
from reach.game.rooms.model import Room
from reach.game.verdict import Verdict, judge
from reach.game.work.tasks import Worker
from reach.level.players import Players, room_plan
from reach.level.usage import usage
from reach.results import LevelResult, held_up
from reach.run.job import Inputs
from reach.run.levels import failure, load, map_notes
from reach.run.readings import Reading, Readings
from reach.run.selection import room_paths
from reach.space.movers import refuse_too_many_stations
from reach.tiled.model import Map


class Rooms:
    def __init__(
        self,
        config: Config,
        paths: Sequence[Path],
        reading: Callable[[Path, Players], Reading],
        read: Reader = read_file,
    ) -> None:
        """`reading` loads one map, and `read` reads the game's .world file."""
        self.config, self.paths, self._read = config, paths, read
        self.readings: dict[Path, Reading] = {}
        self.errors: dict[Path, str] = {}
        self.read: list[Room] = []
        for path, players in Players.of_each(config, paths).items():
            try:
                self.readings[path] = found = reading(path, players)
                self.read.append(Room(path.as_posix(), absolute(path), found.plan, players))
            except Exception as error:
                self.errors[path] = failure(error, path, path)

    @classmethod
    def on_disk(
        cls,
        config: Config,
        given: Sequence[Path],
        use_cache: bool = False,
        inputs: Inputs | None = None,
        copies: Mapping[Path, Path] | None = None,
    ) -> "Rooms":
        """Read the rooms, each from its file in `copies` if any. `inputs` gains what is read."""
        every, kept = inputs or Inputs(), Readings(config)

        def reading(path: Path, players: Players) -> Reading:
            source = (copies or {}).get(path, path)
            keeps = use_cache and source == path  # an editor's temporary copy is not cached
            if keeps and (found := kept.recall(path, every)):
                return found
            own = Inputs()
            try:
                found = reading_of(load(path, source, players(), own), path, players)
            except InputError as error:
                raise InputError(failure(error, path, source)) from None
            finally:
                every.add(own)
            if keeps:
                kept.remember(path, found, own)
            return found

        return cls(config, room_paths(config, given), reading, every.read)

    def verdict(self, work: Worker, explain: bool = True) -> Verdict | None:
        """Judge the game; None if a room has an error. A bad config or world raises InputError."""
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


def reading_of(tiled_map: Map, path: Path, players: Players) -> Reading:
    plan = room_plan(tiled_map, players, is_room=True)
    # Checked here, where the error can name its room; during a search it could not.
    refuse_too_many_stations(plan.level, players().body, players().tick_rate)
    used = replace(usage(tiled_map, players()), path=path.as_posix())
    return Reading(plan, used, map_notes(tiled_map, used))
