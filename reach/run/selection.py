"""Which maps a list of paths stands for, and which config each of them is checked under."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from reach.config.globs import absolute
from reach.config.load import Config, find_config, load_config
from reach.errors import InputError
from reach.tiled.discover import find_maps

Levels = dict[Path, Config]  # each map, spelled as it was given, with its config


class Configs:
    """The configs of one run, each read once. A `given` file (--config) applies to every map."""

    def __init__(
        self,
        paths: Sequence[Path],
        given: Path | None = None,
        load: Callable[[Path | None], Config] = load_config,
    ):
        self._paths, self._given, self._load = paths, given, load
        self._loaded: dict[Path | None, Config] = {}

    def file(self, path: Path | None = None) -> Path | None:
        """The nearest reach.toml at or above a path, or else the one of the run's first path."""
        if self._given:
            return self._given
        found = find_config(path) if path else None
        return relative(found) if found else nearest_config(self._paths)

    def at(self, file: Path | None) -> Config:
        if file not in self._loaded:
            self._loaded[file] = self._load(file)
        return self._loaded[file]

    def own_file(self, level: Path, outer: Config) -> Path | None:
        """A map's config file: its nearest, or `outer` if that lists it from another tree."""
        is_claimed = not self._paths and not absolute(level).is_relative_to(outer.root)
        return outer.path if is_claimed else self.file(level)

    def owned(self, maps: Iterable[Path], outer: Config) -> Levels:
        """Each map with its own config, less those that this config excludes."""
        levels = {level: self.at(self.own_file(level, outer)) for level in maps}
        return {level: config for level, config in levels.items() if not config.excludes(level)}

    def levels(self) -> Levels:
        """The run's maps, each once. With no path, the `levels` of the nearest config."""
        if not self._paths:
            config = self.at(self.file())
            return _some(self.owned(level_paths([], config), config), config.path)
        found: list[Levels] = []
        for path in self._paths:
            file = self.file(path)
            if os.path.isdir(path):  # noqa: PTH112
                # A folder that holds several games has no config of its own.
                outer = self.at(file) if file else load_config(None)
                found.append(_some(self.owned(_maps_in(path, outer), outer), path))
            else:
                found.append({path: self.at(file)})
        return joined(found)

    def warnings(self) -> list[str]:
        return [warning for config in self._loaded.values() for warning in config.warnings()]


def joined(selections: Iterable[Mapping[Path, Config]]) -> Levels:
    """Merge selections, keeping each map once however its path is spelled."""
    first: dict[Path, tuple[Path, Config]] = {}
    for levels in selections:
        for level, config in levels.items():
            first.setdefault(absolute(level), (level, config))
    return dict(first.values())


def _some(levels: Levels, place: Path | None) -> Levels:
    if not levels:
        raise InputError("each map found is left out by the exclude of its own config", place)
    return levels


def nearest_config(paths: Sequence[Path]) -> Path | None:
    """The reach.toml at or above the first path, else the one at or above the working folder."""
    found = next(filter(None, map(find_config, [*paths[:1], Path()])), None)
    return found and relative(found)


def level_paths(paths: Sequence[Path], config: Config) -> list[Path]:
    """The maps in `paths`, each once and spelled as given. With no path, the config's `levels`."""
    if not paths:
        return [relative(path) for path in config.level_paths()]
    levels: dict[Path, Path] = {}
    for path in paths:
        for level in _maps_in(path, config) if os.path.isdir(path) else [path]:  # noqa: PTH112
            levels.setdefault(absolute(level), level)
    return list(levels.values())


def room_paths(config: Config, given: Sequence[Path] = ()) -> list[Path]:
    """Every map of a game, plus those `given`, which keep their spelling and may be unsaved."""
    maps = config.level_paths() if config.levels else _maps_in(config.root, config)
    maps += config.hub_paths()
    spelled = {absolute(path): relative(path) for path in maps} | {absolute(p): p for p in given}
    return [spelled[path] for path in sorted(spelled)]


def relative(path: Path) -> Path:
    """The path relative to the working folder, where that is possible."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # on another Windows drive
        return path


def _maps_in(folder: Path, config: Config) -> list[Path]:
    maps = find_maps(folder)
    if kept := [path for path in maps if not config.excludes(path)]:
        return kept
    cause = "the config's exclude leaves no map" if maps else "no Tiled map"
    raise InputError(f"{cause} in this folder", folder)
