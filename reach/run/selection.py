"""Which config and which maps a list of paths stands for."""

import os
from collections.abc import Sequence
from pathlib import Path

from reach.config.globs import absolute
from reach.config.load import Config, find_config
from reach.errors import InputError
from reach.tiled.discover import find_maps


def nearest_config(paths: Sequence[Path]) -> Path | None:
    """The reach.toml at or above the first path, else the one at or above the working folder."""
    found = next(filter(None, map(find_config, [*paths[:1], Path()])), None)
    return found and relative(found)


def level_paths(paths: Sequence[Path], config: Config) -> list[Path]:
    """Each map once, spelled as it was given. With no path, the config's `levels`."""
    if not paths:
        return [relative(path) for path in config.level_paths()]
    levels: dict[Path, Path] = {}
    for path in paths:
        for level in _maps_in(path, config) if os.path.isdir(path) else [path]:  # noqa: PTH112
            levels.setdefault(absolute(level), level)
    return list(levels.values())


def relative(path: Path) -> Path:
    """As seen from the working folder."""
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
