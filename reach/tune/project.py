"""The files being tuned, and which of them have changed on disk."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from weakref import WeakValueDictionary

from reach.config.load import Config
from reach.errors import InputError
from reach.files import read_file
from reach.run.job import Inputs, project_of
from reach.text import plain
from reach.tiled.load import load_map
from reach.tiled.model import Map
from reach.tune.rooms import Rooms
from reach.tune.saving import ConfigFile
from reach.tune.scene import Scene

PAUSE = 0.3  # seconds between two looks at the disk
IDLE_SHARE = 20  # the pause is also at least this many times as long as a look takes

Stamp = tuple[int, int, int] | None
_versions = count(time.time_ns() // 10**6)  # from the clock, so that runs do not share versions


@dataclass
class Source:
    """One state of a map and of all the files that it draws on."""

    path: Path
    version: int = field(default_factory=lambda: next(_versions))
    stamps: dict[Path, Stamp] = field(default_factory=dict)
    _inputs: Inputs = field(default_factory=Inputs)  # only the projects, as files go by stamps
    _noted: set[str] = field(default_factory=set)  # the digests of configs, which name files too

    def load(self, config: Config) -> Map:
        """Load the map, stamping each file before it is read, so that no later change is missed."""

        def read(path: Path) -> bytes:
            self.stamps.setdefault(path, _stamp(path))
            return read_file(path)

        if config.game and config.game.world:
            world = config.file(config.game.world)
            self.stamps.setdefault(world, _stamp(world))
        tiled_map = load_map(self.path, read, self._inputs.find_project, config.project(self.path))
        items = (*tiled_map.items, *tiled_map.backdrops)
        for image in {item.art.image for item in items if item.art}:
            self.stamps.setdefault(image, _stamp(image))
        return tiled_map

    async def note_files(self, config: Config) -> None:
        """Stamp the map's files, if that is not yet done. Call it before a worker reads them."""
        if config.digest not in self._noted:
            with suppress(InputError):
                await asyncio.to_thread(self.load, config)
            self._noted.add(config.digest)

    def is_current(self, project: Callable[[str], str] = project_of) -> bool:
        is_untouched = all(_stamp(path) == stamp for path, stamp in list(self.stamps.items()))
        return is_untouched and self._inputs.are_unchanged(project=project)


class Project:
    def __init__(
        self, file: ConfigFile, find_levels: Callable[[Config], list[Path]], use_cache: bool
    ) -> None:
        self.use_cache = use_cache
        self.file = file  # the last that could be loaded
        self.problem = ""  # what is now wrong with the config or the list of levels
        self.sources: dict[str, Source] = {}  # by the name that the page shows
        self.listeners: set[Callable[[], Awaitable[None]]] = set()
        # The scenes that some page has open. No other file of the project is served.
        self.scenes: WeakValueDictionary[str, Scene] = WeakValueDictionary()
        self._find_levels = find_levels
        self.sources = self._sources(file)
        self.rooms = self._rooms()

    async def watch(self) -> None:
        """Poll the files' times and tell the listeners. Shared drives may send no events."""
        while True:
            start, file = time.process_time(), self.file
            found = await asyncio.to_thread(self._look)
            took = time.process_time() - start
            if file is self.file and found != (self.file, self.sources, self.problem):
                self.file, self.sources, self.problem = found
                await self.tell()
            await asyncio.sleep(min(max(PAUSE, took * IDLE_SHARE), 10 * PAUSE))

    async def tell(self) -> None:
        self.rooms = self._rooms()
        await asyncio.gather(*(listener() for listener in self.listeners))

    def _rooms(self) -> Rooms:
        return Rooms(self.file.config, [source.path for source in self.sources.values()])

    def _look(self) -> tuple[ConfigFile, dict[str, Source], str]:
        try:
            file = ConfigFile.read(self.file.path, self.file.load)
            file = self.file if file.content == self.file.content else file
            return file, self._sources(file), ""
        except InputError as error:
            return self.file, _renewed(self.sources), plain(str(error))

    def _sources(self, file: ConfigFile) -> dict[str, Source]:
        paths = {plain(path.as_posix()): path for path in self._find_levels(file.config)}
        return _renewed({n: self.sources.get(n) or Source(path) for n, path in paths.items()})


def _renewed(sources: dict[str, Source]) -> dict[str, Source]:
    project = cache(project_of)  # one search for each folder
    return {
        n: each if each.is_current(project) else Source(each.path) for n, each in sources.items()
    }


def _stamp(path: Path) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
