"""Waits until a file that a check depends on may have changed."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from reach.config.load import CONFIG_NAME
from reach.errors import InputError
from reach.tiled.discover import is_skipped

QUIET_MS = 50  # a save is taken to be complete after this long without an event
BUSY_MS = 500  # the longest wait for quiet
POLLING_HINT = "set WATCHFILES_FORCE_POLLING=1 to poll them instead"


@dataclass(frozen=True)
class Watched:
    """The paths to watch. No watch is recursive, so `.git` and installed packages cost nothing."""

    files: frozenset[Path]
    folders: frozenset[Path]  # any file in these may matter
    above: frozenset[Path]  # parent folders, where a config, a project or a subfolder may change

    @classmethod
    def of(cls, files: Iterable[Path], trees: Iterable[Path]) -> "Watched":
        """`files` need not exist. `trees` are the folders in which a new level may appear."""
        files = [file for file in files if "\0" not in str(file)]  # a broken map may name these
        real = {place for file in files for place in (_real(file), _real(file.parent) / file.name)}
        folders = {file.parent for file in real}.union(*map(_folders_in, trees))
        above = {parent for folder in folders for parent in folder.parents}
        return cls(frozenset(real), frozenset(folders), frozenset(above))

    def heeds(self, path: Path) -> bool:
        return (
            any(path in each for each in (self.files, self.folders, self.above))
            or (path.parent in self.folders and not is_skipped(path.name))
            or path.name == CONFIG_NAME
            or path.suffix == ".tiled-project"
        )


def changes(watched: Callable[[], Watched]) -> Iterator[None]:
    """Yields at once, then after each change.

    The watch is set before each yield, so a save made while the caller works is not missed.
    """
    while True:
        places = watched()
        batches = watchfiles.watch(
            *filter(os.path.isdir, places.folders | places.above),
            watch_filter=None,
            recursive=False,
            step=QUIET_MS,
            debounce=BUSY_MS,
            rust_timeout=QUIET_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        with closing(batches):
            try:
                next(batches)
            except FileNotFoundError:
                continue  # a folder has just gone
            except UnicodeEncodeError as error:
                raise InputError("cannot watch it: its name is not UTF-8", error.object) from None
            except (OSError, RuntimeError) as error:
                raise InputError(f"cannot watch the files: {error}; {POLLING_HINT}") from None
            yield
            if watched() == places:
                with suppress(OSError, RuntimeError):  # an unreadable event counts as a change
                    next(b for b in batches if any(places.heeds(Path(path)) for _, path in b))


def _folders_in(tree: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(_real(tree)):
        folders[:] = [] if "pyvenv.cfg" in files else filter(_is_searched, folders)
        yield Path(parent)


def _is_searched(name: str) -> bool:
    """Whether to watch a subfolder. A name that is not UTF-8 would make watchfiles fail."""
    return not is_skipped(name) and name == name.encode(errors="replace").decode()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
