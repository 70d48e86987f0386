"""What a game needs of one map. It is cached, so that an edit does not read every room again."""

import pickle
import sys
from contextlib import suppress
from functools import cache as once
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from reach.config.load import Config
from reach.level.build import Plan
from reach.level.unmatched import Usage
from reach.run import cache
from reach.run.job import Inputs, digest_of, project_of

# All that a pickled plan may use: the classes of these modules, and the functions in _MAKERS.
_DATA = (
    "reach.config.roles",
    "reach.level.build",
    "reach.level.landmarks",
    "reach.level.model",
    "reach.tiled.model",
)
_MAKERS = {
    "msgspec": ["_rebuild", "rebuild"],
    "numpy": ["_frombuffer", "_reconstruct", "dtype", "ndarray", "scalar"],
    "pathlib": ["PosixPath", "WindowsPath"],
    "shapely": ["from_wkb"],
}


class Reading(NamedTuple):
    plan: Plan
    usage: Usage
    notes: tuple[str, ...]


class _Entry(Struct):
    inputs: Inputs
    plan: bytes
    usage: Usage
    notes: tuple[str, ...]


class Readings:
    """The cache of readings. Make one for each run, as it hashes each file only once."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._digest, self._project = once(digest_of), once(project_of)

    def recall(self, path: Path, inputs: Inputs) -> Reading | None:
        """A map's cached reading, if none of its files has changed. They are added to `inputs`."""
        entry = cache.recall_value(self._key(path), _Entry)
        if entry and entry.inputs.are_unchanged(self._digest, self._project):
            with suppress(Exception):  # whatever is wrong with the entry, the map is read again
                plan = _Unpickler(BytesIO(entry.plan)).load()
                inputs.add(entry.inputs)
                return Reading(plan, entry.usage, entry.notes)
        return None

    def remember(self, path: Path, reading: Reading, inputs: Inputs) -> None:
        plan = pickle.dumps(reading.plan, pickle.HIGHEST_PROTOCOL)
        cache.remember_value(self._key(path), _Entry(inputs, plan, reading.usage, reading.notes))

    def _key(self, path: Path) -> object:
        return "room", self._config.digest, path


class _Unpickler(pickle.Unpickler):
    """Allows only `_DATA` and `_MAKERS`, so that a cache entry cannot run other code."""

    def find_class(self, module: str, name: str) -> Any:
        if module in sys.modules and name in _MAKERS.get(module.partition(".")[0], ()):
            return super().find_class(module, name)
        found = super().find_class(module, name) if module in _DATA else None
        if isinstance(found, type) and found.__module__ == module:
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a plan")
