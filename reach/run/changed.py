"""The levels that a list of changed files may have affected, for a commit hook."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reach.config.load import CONFIG_NAME, NO_CONFIG, Config
from reach.errors import InputError
from reach.files import read_file
from reach.run.selection import (
    Configs,
    Levels,
    joined,
    level_paths,
    nearest_config,
    relative,
    room_paths,
)
from reach.tiled.discover import GENERIC_SUFFIXES, is_map, is_skipped

_SHARED_SUFFIXES = (".tsj", ".tj", ".tiled-project", ".world")
_IMAGE_SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp")
_CONTESTED_SUFFIXES = (".tsx", ".tx")  # React's components end in .tsx too
_SHARED_CONTENT = re.compile(
    rb'"type"\s*:\s*"(?:tileset|template)"|"tilewidth"|<(?:tileset|template|objecttypes)\b'
    rb'|"findings"\s*:'  # a baseline
)
_TILED_START = re.compile(rb"<(?!<)|\{")  # how XML or JSON begins, and no script does
# On any line, so that it is also found below a merge conflict marker.
_TILED_TAG = re.compile(rb"^<(?:\?xml |tileset\b|template>)", re.MULTILINE)


def changed_levels(changed: Sequence[Path], configs: Configs, given: Path | None) -> Levels:
    def affected(file: Path) -> Levels:
        config = configs.at(file)
        return configs.owned(_affected(changed, config), config)

    found = {file: affected(file) for file in ([given] if given else _configs_for(changed))}
    # The levels of any config may use a tileset or a picture, wherever that lies.
    shared = [p for p in changed if p.name != CONFIG_NAME and (_is_shared(p) or _is_image(p))]
    if shared and not given:
        others = filter(None, (nearest_config(shared), *_configs_below()))
        for file in (file for file in others if file not in found):
            with suppress(InputError):  # a config that fails by itself is no fault of this change
                found[file] = affected(file)
    return joined(found.values())


def _configs_for(changed: Sequence[Path]) -> list[Path]:
    """The config above each map or shared file; if one has none, all below the working folder."""
    nearest = {nearest_config([path]) for path in changed if is_map(path) or _is_shared(path)}
    found = {path for path in nearest if path}
    if None in nearest:
        found.update(_configs_below())
        if not found:
            raise InputError(NO_CONFIG)
    return sorted(found)


def _affected(changed: Sequence[Path], config: Config) -> list[Path]:
    """The changed levels, or every level if a file that levels share has changed."""
    own = config.path and config.path.resolve()
    is_repainted = config.traces_art and any(map(_is_image, changed))
    if is_repainted or any(_is_shared(path) or path.resolve() == own for path in changed):
        return level_paths([] if config.levels else [relative(config.root)], config)
    maps = [path for path in dict.fromkeys(changed) if is_map(path)]
    if config.game and any(map(config.has_room, maps)):  # a room affects its whole game
        return room_paths(config, list(filter(config.has_room, maps)))
    if config.levels:
        return [path for path in maps if config.lists(path)]
    inside = [path for path in maps if path.resolve().is_relative_to(config.root.resolve())]
    return [path for path in inside if not config.excludes(path)]


def _is_shared(path: Path) -> bool:
    if os.path.isdir(path):  # noqa: PTH112
        return True  # anything in it may have changed; git names a submodule this way
    suffix = path.suffix.lower()
    if suffix in _CONTESTED_SUFFIXES:
        return _may_be_tileds(path)
    if suffix not in GENERIC_SUFFIXES:
        return suffix in _SHARED_SUFFIXES or path.name == CONFIG_NAME
    return not is_map(path) and bool(_SHARED_CONTENT.search(read_file(path)))


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in _IMAGE_SUFFIXES


def _may_be_tileds(path: Path) -> bool:
    """Whether a file may be a tileset or template, even a damaged one, which breaks its levels."""
    try:
        text = read_file(path).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    except (OSError, InputError):
        return True
    return not text or bool(_TILED_START.match(text) or _TILED_TAG.search(text))


def _configs_below() -> Iterator[Path]:
    """The configs in the working folder and below, but not those of another repository."""
    for parent, folders, files in os.walk(os.curdir):
        folders[:] = [
            name
            for name in folders
            if not (is_skipped(name) or os.path.lexists(Path(parent, name, ".git")))
        ]
        if CONFIG_NAME in files:
            yield Path(parent, CONFIG_NAME)
