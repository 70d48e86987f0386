"""One level to check, and what came of it. Both pass between processes."""

import os
from dataclasses import dataclass
from pathlib import Path

import msgspec

from reach.config.load import CONFIG_NAME, Config
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.unmatched import Usage
from reach.results import LevelResult
from reach.run.inputs import Inputs


@dataclass(frozen=True)
class Job:
    path: Path  # where the level stands
    source: Path  # the file to read, which differs for a copy
    settings: Settings | str  # or why the config gives it none
    use_cache: bool = True
    picture: Path | None = None  # where its overlay goes


class Checked(msgspec.Struct, frozen=True):
    result: LevelResult
    usage: Usage | None  # None if the map could not be read
    inputs: Inputs


def job_for(path: Path, config: Config, use_cache: bool = True) -> Job:
    try:
        return Job(path, path, config.settings(path), use_cache)
    except InputError as error:
        if config.path:
            return Job(path, path, str(error))
        if not os.path.exists(path):  # noqa: PTH110
            raise InputError(f"no such file or folder, and no {CONFIG_NAME} found", path) from None
        raise  # no level can do better
