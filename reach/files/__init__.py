"""Reading inputs and writing outputs."""

import os
import stat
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


def own_content(path: Path) -> bytes | None:
    """The file's bytes, if it is a picture or a page just as reach wrote it."""
    from reach.files.signature import is_signed, is_unsigned_output

    try:
        content = read_file(path) if stat.S_ISREG(path.lstat().st_mode) else b""
    except (OSError, InputError):
        return None
    return content if is_signed(content) or is_unsigned_output(content) else None


def is_foreign(path: Path) -> bool:
    """Whether something is there that reach did not write, and so must leave alone."""
    return os.path.lexists(path) and own_content(path) is None


def write_atomically(path: Path, content: bytes, named_by_user: bool = False) -> None:
    """Leave either the whole new file or the old one, whatever interrupts the write.

    A picture or a page replaces a foreign file only if the user named that very file.
    """
    from reach.files.signature import is_signed

    if not named_by_user and is_signed(content) and is_foreign(path):
        raise InputError("not replaced, as reach did not write it; move it or change --out", path)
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
