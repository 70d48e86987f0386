"""Path globs. `**` spans folders, wildcards skip dot names, and a named folder means all in it."""

import glob
import os
from collections.abc import Sequence
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path


def absolute(path: Path) -> Path:
    """Unlike `resolve`, this keeps the names of symbolic links."""
    return Path(os.path.normpath(path.absolute()))


def files_matching(pattern: str, root: Path) -> list[Path]:
    base, parts = _anchored(pattern, root)
    names = glob.iglob("/".join(parts), root_dir=base, recursive=True)  # noqa: PTH207
    return [path for path in (base, *(base / name for name in names)) if os.path.isfile(path)]  # noqa: PTH113


def matches(pattern: str, root: Path, path: Path) -> bool:
    """
    >>> [matches("maps/**/*.tmx", Path(), Path(p)) for p in ("maps/a.tmx", "maps/x/a.tmx", "a.tmx")]
    [True, True, False]
    """
    base, parts = _anchored(pattern, root)
    spellings = [(base, absolute(path)), (_real(base), _real(path))]
    return any(
        file.is_relative_to(folder) and _fits(parts, file.relative_to(folder).parts)
        for folder, file in spellings
    )


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _anchored(pattern: str, root: Path) -> tuple[Path, tuple[str, ...]]:
    """The path that a pattern starts with, and the rest of its parts."""
    parts = Path(pattern.replace("\\", "/").replace("\0", "?")).parts
    literal = tuple(takewhile(lambda part: not glob.has_magic(part), parts))
    rest = parts[len(literal) :]
    if not rest or not glob.has_magic(rest[-1]):
        rest += ("**",)
    return absolute(root.joinpath(*literal)), rest


def _fits(pattern: Sequence[str], names: Sequence[str]) -> bool:
    if not pattern or not names:
        return not names and all(part == "**" for part in pattern)
    hidden = names[0].startswith(".") and not pattern[0].startswith(".")
    if pattern[0] == "**":
        return _fits(pattern[1:], names) or (not hidden and _fits(pattern, names[1:]))
    return not hidden and fnmatch(names[0], pattern[0]) and _fits(pattern[1:], names[1:])
