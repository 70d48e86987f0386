"""Results kept between runs. Whatever is wrong with an entry, the level is just checked again."""

import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import msgspec

from reach.errors import InputError
from reach.files import read_file, write_atomically
from reach.run.job import Checked, Inputs, Job
from reach.version import __version__

FOLDER_VARIABLE = "REACH_CACHE_DIR"
KEPT_SECONDS = 30 * 24 * 3600
_LIBRARIES = ("msgspec", "numpy", "pytmx", "shapely")
_NAME = re.compile(r"[0-9a-f]{64}\.json")
_FAULTS = (OSError, ValueError, RuntimeError, InputError, msgspec.MsgspecError)

Value = TypeVar("Value", bound=msgspec.Struct)


class _Entry(msgspec.Struct):
    seal: str
    checked: msgspec.Raw


def recall(
    job: Job, are_current: Callable[[Inputs], bool] = Inputs.are_unchanged
) -> Checked | None:
    checked = recall_value(_key(job), Checked, job.source)
    with suppress(*_FAULTS):
        return checked if checked and are_current(checked.inputs) else None
    return None


def remember(job: Job, checked: Checked) -> None:
    remember_value(_key(job), checked, job.source)


def recall_value(key: object, kind: type[Value], version: object = None) -> Value | None:
    with suppress(*_FAULTS):
        entry = msgspec.json.decode(read_file(_file(key)), type=_Entry)
        if entry.seal == _seal(key, version, bytes(entry.checked)):
            return msgspec.json.decode(entry.checked, type=kind)
    return None


def remember_value(key: object, value: msgspec.Struct, version: object = None) -> None:
    """Store a value, in place of any other version under the same key."""
    with suppress(*_FAULTS):
        file, content = _file(key), msgspec.json.encode(value)
        entry = _Entry(_seal(key, version, content), msgspec.Raw(content))
        write_atomically(file, msgspec.json.encode(entry))
        # Each write removes old entries with the same two-digit prefix: a 256th of the cache.
        near = (name for name in os.listdir(file.parent) if name[:2] == file.name[:2])  # noqa: PTH208
        for other in map(file.with_name, filter(_NAME.fullmatch, near)):
            if time.time() - other.stat().st_mtime > KEPT_SECONDS:
                other.unlink()


def cache_folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("reach", appauthor=False)


def _key(job: Job) -> object:
    """A job's cache key. It omits the map's content, so that edits do not grow the cache."""
    return job.path, job.settings, job.config_digest


def _file(key: object) -> Path:
    return cache_folder() / f"{_digest(key)}.json"


def _seal(key: object, version: object, content: bytes) -> str:
    """An entry's checksum. It differs if the entry is damaged, or from another program or job."""
    return _digest(_program(), key, version, sha256(content).hexdigest())


@cache
def _program() -> str:
    """A digest of reach, Python and libraries, with the source: git installs share a version."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    code = sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()
    return _digest(__version__, code, sys.version, sys.platform, *map(_installed, _LIBRARIES))


def _installed(library: str) -> list[str]:
    """A library's versioned folder names. An import, or importlib.metadata, would be slower."""
    spec = find_spec(library)
    site = Path(spec.origin).parents[1] if spec and spec.origin else None
    names = os.listdir(site) if site else []  # noqa: PTH208
    return sorted(name for name in names if name.lower().startswith(f"{library}-"))


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()
