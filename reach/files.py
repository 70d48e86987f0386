"""Reading inputs and writing outputs."""

import os
from collections.abc import Callable
from pathlib import Path

from reach.errors import InputError

# Gives a file's bytes or raises OSError. `diff --since` passes one that reads from git.
Reader = Callable[[Path], bytes]

MAX_FILE_BYTES = 64 * 2**20


def read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    limit_size(len(content), path)
    return content


def limit_size(size: int, path: Path) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB", path)


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the whole new file or the old one, whatever interrupts the write."""
    draft = path.parent / f".reach-{os.urandom(8).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", path) from error
