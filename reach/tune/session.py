"""One open page: takes its requests, and keeps it up to date."""

import asyncio
from collections.abc import Collection, Coroutine
from contextlib import suppress
from typing import Any
from uuid import uuid4

from reach.config.numeric import NumericKey
from reach.errors import InputError
from reach.motion.physics import derive_physics
from reach.run.levels import failure
from reach.text import count, plain
from reach.tune import checks, matching, requests
from reach.tune.play import Play, buttons
from reach.tune.project import Project, Source
from reach.tune.scene import Scene
from reach.tune.tuning import Tuning
from reach.tune.verdicts import Send, State, Verdicts, Workers


class Session:
    def __init__(self, project: Project, workers: Workers, send: Send) -> None:
        self._project, self._workers, self._send = project, workers, send
        self._level = next(iter(project.sources))
        self._tuning = Tuning(project.file, project.sources[self._level].path)
        self._verdicts = Verdicts(workers, send)
        self._turn = asyncio.Lock()  # the page and the disk take turns at changing things
        self._serial = 0
        self._state: State | None = None
        self._scene: tuple[Source, Scene | None] | None = None
        self._play: Play | None = None
        self._playing: asyncio.Task[None] | None = None  # play, or the search for a route

    async def begin(self) -> None:
        self._project.listeners.add(self._follow_the_disk)
        await self._describe_project()

    def end(self) -> None:
        self._project.listeners.discard(self._follow_the_disk)
        self._verdicts.stop()
        self._stop_playing()

    async def take(self, request: requests.AnyRequest) -> None:
        if isinstance(request, requests.Steer):
            if self._play:
                self._play.steer(request.move, request.held)
        elif isinstance(request, requests.Start):
            self._start_playing(self._play_from(request))
        elif isinstance(request, requests.Watch):
            self._start_playing(self._find_route(request))
        elif isinstance(request, requests.Stop):
            self._stop_playing()
        else:
            await self._change(request)

    async def _change(self, request: requests.AnyChange) -> None:
        file = self._project.file
        async with self._turn:
            try:
                moved, said = await self._apply(request)
            except Exception as error:
                moved, said = [], {"problem": _plainly(error, request)}
            self._serial = request.serial
            await self._publish(moved, **said)
        if self._project.file is not file or isinstance(request, requests.Reload):
            await self._project.tell()

    async def _apply(self, request: requests.AnyChange) -> tuple[list[NumericKey], dict[str, str]]:
        """Gives the slider that moved, and what there is to say."""
        tuning, project = self._tuning, self._project
        match request:
            case requests.Move(key=key, value=value):
                return [tuning.move(key, value)], {}
            case requests.Drag(handle=handle, to=to):
                tuning.drag(handle, to)
            case requests.Open(level=level, edits=edits):
                self._open(level or self._level)
                if edits is not None:
                    tuning.restore({edit.place: edit.value for edit in edits})
            case requests.Target(aim=aim):
                if aim:
                    matching.match(aim, tuning.draft, tuning.level)
                tuning.aim = aim
            case requests.Solve() if tuning.aim:
                arguments = tuning.aim, tuning.draft, tuning.level
                tuning.take(await asyncio.to_thread(matching.solved, *arguments))
            case requests.Reload():
                tuning.restore(tuning.draft.edits, project.file)
            case requests.Save() if keys := len(tuning.draft.edits):
                levels = (source.path for source in project.sources.values())
                project.file = await asyncio.to_thread(tuning.file.save, tuning.draft, levels)
                tuning.restore({}, project.file)
                return [], {"news": f"Saved {count(keys, 'key')} to {self._config_name}"}
        return [], {}

    def _open(self, level: str) -> None:
        """A level that has gone gives way to the first."""
        sources = self._project.sources
        self._level = level if level in sources else next(iter(sources))
        with suppress(InputError):  # its verdict will say why it has no settings
            self._tuning.open(sources[self._level].path)

    async def _follow_the_disk(self) -> None:
        async with self._turn:
            tuning = self._tuning
            if not tuning.draft.edits and tuning.file is not self._project.file:
                self._tuning = Tuning(self._project.file, tuning.level, tuning.aim)
            self._open(self._level)
            await self._describe_project()
            if self._state:
                await self._publish()

    async def _describe_project(self) -> None:
        project = self._project
        await self._send(
            "project",
            id=plain(str(project.file.path.resolve())),
            config=self._config_name,
            levels=list(project.sources),
            aims=matching.aims(self._tuning.file.config),
            is_outdated=project.file.content != self._tuning.file.content,
            problem=project.problem,
        )

    @property
    def _config_name(self) -> str:
        return plain(self._project.file.path.as_posix())

    async def _publish(self, moved: Collection[NumericKey] = (), **said: str) -> None:
        tuning, old, sources = self._tuning, self._state, self._project.sources
        if self._level not in sources:
            self._open(self._level)
        basis = tuning.draft.edits, tuning.file.digest, sources
        is_news = not old or basis != (old.draft.edits, old.digest, old.sources)
        revision = (old.revision if old else 0) + is_news
        state = State(revision, tuning.draft, basis[1], sources, self._level, tuning.sliders)
        self._state = state
        await sources[self._level].note_files(tuning.draft.saved)
        self._verdicts.follow(state, moved)
        about = {"serial": self._serial, "revision": revision, "level": self._level}
        await self._send(
            "tuning", **about, **tuning.described(), ranges=self._verdicts.ranges, **said
        )
        await self._set_the_scene(sources[self._level])

    async def _set_the_scene(self, source: Source) -> None:
        """Builds the level anew only if more than the player's moves has changed."""
        old_source, scene = self._scene or (None, None)
        if not old_source or old_source.path != source.path:
            self._stop_playing()
        try:
            settings = self._tuning.settings
            if not (scene and old_source is source and scene.serves(settings)):
                tiled_map = scene.tiled_map if scene and old_source is source else None
                tiled_map = tiled_map or await asyncio.to_thread(
                    source.load, self._tuning.file.config
                )
                scene = Scene(tiled_map, settings)
                layout, world = await asyncio.to_thread(lambda s: (s.layout(), s.world), scene)
                name = uuid4().hex
                self._scene, self._project.scenes[name] = (source, scene), scene
                keys = buttons(world, derive_physics(settings))
                about = {"level": self._level, "version": source.version, "name": name}
                await self._send("scene", **about, layout=layout, buttons=keys)
            if self._play:
                self._play.change(scene.world, derive_physics(settings))
        except Exception as error:
            self._stop_playing()
            self._scene = source, None
            await self._send("unreadable", level=self._level, problem=plain(failure(error)))

    def _start_playing(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                await self._send("stopped", problem=plain(failure(error)))

        self._stop_playing()
        self._playing = asyncio.create_task(guarded())
        self._playing.add_done_callback(lambda _: work.close())  # it may never have begun

    def _stop_playing(self) -> None:
        self._play = None
        if self._playing:
            self._playing.cancel()

    async def _play_from(self, request: requests.Start) -> None:
        if not (scene := self._scene and self._scene[1]):
            raise InputError("this level cannot be played until its map can be read")
        self._play = Play(scene.world, derive_physics(self._tuning.settings), request.near)
        await self._send("playing")
        async for frame in self._play.frames():
            await self._send("frame", frame=frame)

    async def _find_route(self, request: requests.Watch) -> None:
        if state := self._state:
            case, rate = state.case(state.level), self._tuning.settings.tick_rate
            frames = await self._workers.urgent.call(checks.route, case, request.bounds)
            await self._send("route", revision=state.revision, frames=frames, tick_rate=rate)


def _plainly(error: Exception, request: requests.Change) -> str:
    """A slider's fault is not the file's, so no line of that is named."""
    if isinstance(error, InputError) and not isinstance(request, requests.Save):
        return plain(error.cause)
    return plain(failure(error))
