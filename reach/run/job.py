"""One level to check, and what came of it. Both pass between processes."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from reach.config.load import CONFIG_NAME, Config
from reach.config.schema import Settings
from reach.errors import InputError
from reach.files import read_file
from reach.level.unmatched import Usage
from reach.report.baseline import Baseline
from reach.results import Bounds, Finding, GameResult, LevelResult
from reach.tiled.discover import find_project


@dataclass(frozen=True)
class Job:
    path: Path  # the level's path, which decides its config and its name in reports
    source: Path  # the file to read; it differs from `path` under --as
    settings: Settings | str  # or why the config gives it none
    use_cache: bool = True
    picture: Path | None = None  # where its overlay goes
    known: Baseline | Literal["all"] | None = None  # the findings that the overlay draws in grey
    config: Config | None = field(default=None, compare=False)  # set if it has flags or a game
    config_digest: str = ""

    @property
    def game(self) -> Config | None:
        """The config of the game that the level is a room of."""
        config = self.config
        return config if config and config.game and config.has_room(self.path) else None

    def excused(self, result: LevelResult) -> set[Finding]:
        if isinstance(self.known, Baseline):
            return self.known.excused(result)
        return set(result.findings if self.known else ())


def digest_of(path: str) -> str | None:
    try:
        return sha256(read_file(Path(path))).hexdigest()
    except (OSError, ValueError, InputError):
        return None


def project_of(folder: str) -> str:
    """The path of the Tiled project that applies to a folder's maps, or "None"."""
    return str(find_project(Path(folder, "map")))


class Inputs(msgspec.Struct):
    """All that reading a map depended on. Pass `read` and `find_project` to `load_map`."""

    files: list[tuple[str, str | None]] = []  # with each one's digest, or None if unreadable
    projects: list[tuple[str, str]] = []  # a map's folder, and the project that it has

    def read(self, path: Path) -> bytes:
        digest = None
        try:
            content = read_file(path)
            digest = sha256(content).hexdigest()
            return content
        finally:
            self.files.append((str(path), digest))

    def find_project(self, map_path: Path) -> Path | None:
        project = find_project(map_path)
        self.projects.append((str(map_path.parent), str(project)))
        return project

    def add(self, other: "Inputs") -> None:
        self.files = list(dict.fromkeys(self.files + other.files))
        self.projects = list(dict.fromkeys(self.projects + other.projects))

    def are_unchanged(
        self,
        digest: Callable[[str], str | None] = digest_of,
        project: Callable[[str], str] = project_of,
    ) -> bool:
        return all(digest(path) == was for path, was in self.files) and all(
            project(folder) == was for folder, was in self.projects
        )


class Checked(msgspec.Struct, frozen=True):
    result: LevelResult
    usage: Usage | None  # None if the map could not be read
    inputs: Inputs
    game: GameResult | None = None  # of a room's game, or of a level that has flags
    map: "GameMap | None" = None  # of a room's game, where pictures are drawn


class GameMap(msgspec.Struct, frozen=True):
    png: bytes
    rooms: dict[str, Bounds]  # where each is in the picture, by its path


class CheckedGame(msgspec.Struct, frozen=True):
    rooms: tuple[Checked, ...]
    inputs: Inputs  # of all the rooms


def game_of(done: Sequence[Checked]) -> GameResult | None:
    """The game result of a run's rooms, or of its only level. None for a run of several games."""
    rooms = [checked for checked in done if checked.game]
    is_one = len({id(checked.inputs) for checked in rooms}) == 1  # the rooms of a game share them
    return rooms[0].game if is_one and (len(rooms) > 1 or len(done) == 1) else None


def job_for(path: Path, config: Config, use_cache: bool = True) -> Job:
    more = (config, config.digest) if config.flags or config.game else (None, "")
    try:
        return Job(path, path, config.settings(path), use_cache, None, None, *more)
    except InputError as error:
        if config.path:
            return Job(path, path, str(error), use_cache, None, None, *more)
        if not os.path.exists(path):  # noqa: PTH110
            raise InputError(f"no such file or folder, and no {CONFIG_NAME} found", path) from None
        raise  # with no config file, every level would fail in the same way
