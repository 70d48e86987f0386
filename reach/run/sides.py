"""The two sides of a comparison, and which levels each has."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reach.config.globs import absolute, files_matching
from reach.config.load import Config
from reach.config.schema import Settings
from reach.errors import InputError
from reach.files import read_file
from reach.level.players import Players
from reach.run.history import Revision
from reach.run.selection import level_paths, relative
from reach.tiled.discover import (
    GENERIC_SUFFIXES,
    MAP_SUFFIXES,
    find_project,
    is_map,
    is_skipped,
    projects_in,
)
from reach.tiled.load import load_map
from reach.tiled.model import Map


@dataclass(frozen=True)
class Side:
    config: Config | InputError  # an old config may be broken
    revision: Revision | None = None  # None for the work tree

    def settings(self, level: Path | None) -> Settings:
        if isinstance(self.config, InputError):
            raise self.config
        return self.config.settings(level)

    def has_room(self, level: Path | None) -> bool:
        return isinstance(self.config, Config) and level is not None and self.config.has_room(level)

    def players(self, level: Path) -> Players:
        if isinstance(self.config, InputError):
            raise self.config
        return Players.of(self.config, level)

    def general_settings(self) -> Settings | None:
        """The settings with no override applied. None if only an override completes them."""
        with suppress(InputError):
            return self.settings(None)
        return None

    def load(self, level: Path, files: dict[Path, bytes]) -> Map:
        """Load a map. `files` gains the content of each file that is read for it, even later."""
        listing = self.revision.projects_in if self.revision else projects_in
        return load_map(
            level,
            lambda file: files.setdefault(absolute(file), self.read(file)),
            lambda path: find_project(path, self.read, listing),
            self.settings(level).project,
        )

    def read(self, file: Path) -> bytes:
        return self.revision.read(file) if self.revision else read_file(file)


@dataclass(frozen=True)
class Versions:
    """A level's path on each side, or None where it is not there."""

    before: Path | None
    after: Path | None

    @property
    def path(self) -> Path:
        return self.after or self.before or Path()


def levels_since(
    paths: Sequence[Path], old: Config, new: Config, revision: Revision
) -> list[Versions]:
    """Today's levels, then those that are gone."""
    then = {path.resolve(): path for path in _levels_at(revision, paths, old)}
    # A path with no maps today is an error, unless it had some in the commit.
    present = [
        path
        for path in paths
        if not any(level.is_relative_to(path.resolve()) for level in then) or _holds_maps(path, new)
    ]
    today = level_paths(present, new) if present or not paths else []
    gone = then.keys() - {path.resolve() for path in today}
    renames = revision.renames() if gone else {}
    levels = []
    for path in today:
        if path.resolve() in then:
            levels.append(Versions(path, path))
        else:
            source = renames.get(path.resolve())
            levels.append(Versions(then[source] if source in gone else None, path))
            gone.discard(source)
    return levels + [Versions(then[real], None) for real in sorted(gone)]


def rooms_at(revision: Revision, config: Config) -> list[Path]:
    """The maps of a config's game in a commit."""
    under = _levels_at(revision, [relative(config.root)], config)
    found = [*_levels_at(revision, [], config), *filter(config.has_room, under)]
    return sorted({absolute(path): path for path in found}.values())


def _holds_maps(path: Path, config: Config) -> bool:
    with suppress(InputError):
        return path.exists() and bool(level_paths([path], config))
    return False


def _levels_at(revision: Revision, paths: Sequence[Path], config: Config) -> Iterator[Path]:
    def is_wanted(file: Path, folder: Path) -> bool:
        if not file.is_relative_to(folder):
            return False
        parts = file.relative_to(folder).parts
        return not any(map(is_skipped, parts)) and not config.excludes(file)

    suffixes = MAP_SUFFIXES + GENERIC_SUFFIXES
    files = [file for file in revision.files() if file.suffix.lower() in suffixes]
    if not paths:  # what lies outside the repository is as it is today
        patterns = *config.levels, *config.hubs
        on_disk = (file for each in patterns for file in files_matching(each, config.root))
        files += (file for file in on_disk if not revision.holds(file))
    with revision.reader() as read:
        if not paths:
            yield from (relative(f) for f in files if config.lists(f) and is_map(f, read))
        for path in paths:
            if revision.has(path):
                yield path
            folder = absolute(path).resolve()
            inside = (f for f in files if f != folder and is_wanted(f, folder) and is_map(f, read))
            yield from (path / file.relative_to(folder) for file in inside)
