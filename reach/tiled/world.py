"""A .world file: where each map lies."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec

from reach.errors import InputError
from reach.files import Reader, read_file
from reach.text import nearest

Pixels = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
Corner = tuple[float, float]


class _Entry(msgspec.Struct, rename="camel"):
    file_name: str
    x: Pixels = 0
    y: Pixels = 0


class _Pattern(msgspec.Struct, rename="camel"):
    regexp: Annotated[str, msgspec.Meta(max_length=1000)]
    multiplier_x: Pixels = 1
    multiplier_y: Pixels = 1
    offset_x: Pixels = 0
    offset_y: Pixels = 0


class _World(msgspec.Struct):
    maps: tuple[_Entry, ...] = ()
    patterns: tuple[_Pattern, ...] = ()


def read_world(path: Path, maps: Iterable[Path], read: Reader = read_file) -> dict[Path, Corner]:
    """The top left corner of each of `maps` that the world places, and of all else that it lists.

    The paths are absolute.
    """
    world, folder = _decoded(path, read), Path(os.path.normpath(path.absolute())).parent
    known = {each: each for each in maps}
    corners: dict[Path, Corner] = {}
    for entry in world.maps:
        file = Path(os.path.normpath(folder / entry.file_name.replace("\\", "/")))
        corners.setdefault(file, (entry.x, entry.y))
        if file not in known and not _exists(file, read):
            close = nearest(file.name, [each.name for each in known])
            advice = "".join(f"; did you mean {name}?" for name in close)
            raise InputError(f'its map "{entry.file_name}" does not exist{advice}', path)
    for pattern in world.patterns:
        expression = _compiled(pattern, path)
        # As in Tiled, a pattern sees only the files beside the world file.
        for file in (each for each in known if each.parent == folder):
            if found := expression.search(file.name):
                column, row = (_whole(text) for text in found.groups(""))
                x, y = column * pattern.multiplier_x, row * pattern.multiplier_y
                corners.setdefault(file, (x + pattern.offset_x, y + pattern.offset_y))
    if corners.keys().isdisjoint(known):
        raise InputError("the world places none of the levels", path)
    return corners


def _exists(file: Path, read: Reader) -> bool:
    """Asked of `read`, since a cache and a comparison with a commit go by what it gives."""
    try:
        read(file)
    except (OSError, ValueError):
        return False
    return True


def _decoded(path: Path, read: Reader) -> _World:
    try:
        return msgspec.convert(json.loads(read(path)), _World)
    except OSError as error:
        raise InputError(f"cannot read the world: {error.strerror or error}", path) from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        line = getattr(error, "lineno", None)
        raise InputError(f"not a Tiled world: {error}", path, line) from None


def _compiled(pattern: _Pattern, path: Path) -> re.Pattern[str]:
    try:
        expression = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", pattern.regexp))
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f'the pattern "{pattern.regexp}" is not valid: {error}', path) from None
    if expression.groups != 2:
        cause = f'the pattern "{pattern.regexp}" needs two groups in brackets, for x and y'
        raise InputError(cause, path)
    return expression


def _whole(text: str) -> int:
    """The integer in a text, or 0 if it is not one, as in Tiled."""
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,9}", text) else 0
