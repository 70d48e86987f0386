"""Path globs. `**` spans folders, wildcards skip dot names, and a named folder means all in it.

wcmatch does the matching. The walk is done here, because wcmatch's own passes over a folder that
it cannot list, and a check must not skip levels silently.
"""

import os
import re
import stat
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path

_WILDCARD = re.compile(r"[*?[]")
_SUFFIX = re.compile(r"\.[A-Za-z]+\Z")

Parts = tuple[str, ...]


def absolute(path: Path) -> Path:
    """The normalised absolute path. Unlike `resolve`, this keeps the names of symbolic links."""
    return Path(os.path.normpath(path.absolute()))


def files_matching(
    pattern: str, root: Path, unlisted: Callable[[OSError], None] = lambda _: None
) -> Iterator[Path]:
    """The files that match, dangling links included. `unlisted` hears of unreadable folders."""
    base, parts = _anchored(pattern, root)
    if not parts and _is_file(base):
        yield base

    def report(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            unlisted(error)

    for parent, folders, files in os.walk(base, onerror=report, followlinks=True):
        here = Path(parent)
        inner = here.relative_to(base).parts
        folders[:] = [
            name for name in folders if _may_hold(parts, (*inner, name)) and not _loops(here / name)
        ]
        yield from (here / n for n in files if _fits(parts, (*inner, n)) and _is_file(here / n))


def matches(pattern: str, root: Path, path: Path) -> bool:
    """
    >>> [matches("maps/**/*.tmx", Path(), Path(p)) for p in ("maps/a.tmx", "maps/x/a.TMX", "a.tmx")]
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


def _is_file(path: Path) -> bool:
    """Whether it is a regular file, a dangling link, or a name that cannot be looked at."""
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return os.path.lexists(path)
    except OSError:
        return True


def _loops(folder: Path) -> bool:
    return os.path.islink(folder) and _real(folder) in map(_real, folder.parents)  # noqa: PTH114


def _anchored(pattern: str, root: Path) -> tuple[Path, Parts]:
    """The path that a pattern starts with, and the rest of its parts."""
    parts = Path(pattern.replace("\\", "/").replace("\0", "?")).parts
    literal = tuple(takewhile(lambda part: not _WILDCARD.search(part), parts))
    return absolute(root.joinpath(*literal)), parts[len(literal) :]


def _fits(pattern: Parts, names: Parts) -> bool:
    if not pattern:  # a plain path, which spares the import of wcmatch
        return not any(name.startswith(".") for name in names)
    whole, path = "/".join(pattern), "/".join(names)
    inside = () if _WILDCARD.search(pattern[-1]) else (f"{whole}/**",)
    # A suffix has no letter case, as on the systems that most maps are saved on.
    patterns = {whole, _lower_suffix(whole), *inside}
    return any(_globmatch(each, list(patterns)) for each in {path, _lower_suffix(path)})


def _may_hold(pattern: Parts, folder: Parts) -> bool:
    """Whether anything in a folder could match the pattern."""
    if not pattern or not _WILDCARD.search(pattern[-1]):
        pattern = (*pattern, "**")
    ends = range(1, len(pattern) + (pattern[-1] == "**"))
    return _globmatch("/".join(folder) + "/", ["/".join(pattern[:end]) for end in ends])


def _lower_suffix(text: str) -> str:
    return _SUFFIX.sub(lambda found: found[0].lower(), text)


def _globmatch(path: str, patterns: list[str]) -> bool:
    from wcmatch import glob

    return glob.globmatch(path, patterns, flags=glob.GLOBSTAR)
