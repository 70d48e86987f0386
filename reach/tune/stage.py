"""The level that a page has open: what it looks like, and the play or route shown in it."""

import asyncio
from collections.abc import Coroutine
from typing import Any
from uuid import uuid4

from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.model import Flags
from reach.motion.physics import derive_physics
from reach.results import Point
from reach.run.levels import failure
from reach.text import plain
from reach.tune.draft import Draft
from reach.tune.play import Play, Rules, buttons
from reach.tune.project import Project, Source
from reach.tune.scene import Scene
from reach.tune.verdicts import Send


class Stage:
    def __init__(self, project: Project, send: Send) -> None:
        self._project, self._send = project, send
        self._source: Source | None = None
        self._scene: Scene | None = None
        self._settings: Settings | None = None
        self._turn = asyncio.Lock()  # play must not begin by rules that are being replaced
        self._play: Play | None = None
        self._showing: asyncio.Task[None] | None = None

    async def follow(self, level: str, source: Source, draft: Draft, held: Flags) -> None:
        """Rebuild only what has changed. Play goes on in its level, or in the one it exits to."""
        is_entered = bool(self._play and self._play.exit and self._play.exit.level == level)
        if not (is_entered or (self._source and self._source.path == source.path)):
            self.stop()
        try:
            async with self._turn:
                await self._set(level, source, draft, held)
                if play := self._play:
                    rules = await asyncio.to_thread(self._rules)
                    (play.arrive if is_entered else play.change)(rules)
                    await self._tell_of(rules, has_begun=is_entered)
        except Exception as error:
            self.stop()
            self._scene = None
            await self._send("unreadable", level=level, problem=plain(failure(error)))

    def play(self, near: Point | None) -> None:
        self.show(self._play_from(near))

    def steer(self, move: float, held: list[str]) -> None:
        if self._play:
            self._play.steer(move, held)

    def show(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work`, which sends play or a route, in place of whatever is being shown."""

        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                await self._send("stopped", problem=plain(failure(error)))

        self.stop()
        self._showing = asyncio.create_task(guarded())
        self._showing.add_done_callback(lambda _: work.close())  # in case `work` never began

    def stop(self) -> None:
        self._play = None
        if self._showing:
            self._showing.cancel()

    async def _set(self, level: str, source: Source, draft: Draft, held: Flags) -> None:
        scene, self._source = self._scene if source is self._source else None, source
        old, settings = self._settings, draft.settings(source.path)
        self._settings = settings
        if old and old.project != settings.project:  # the map's classes come from there
            scene = None
        if scene and scene.serves(settings, held):
            return
        tiled_map = scene.tiled_map if scene else await asyncio.to_thread(source.load, draft.saved)
        scene = Scene(tiled_map, settings, held, is_room=draft.saved.has_room(source.path))
        layout, name = await asyncio.to_thread(scene.layout), uuid4().hex
        self._scene = self._project.scenes[name] = scene
        await self._send("scene", level=level, version=source.version, name=name, layout=layout)

    def _rules(self) -> Rules:
        if not (self._source and self._scene and self._settings):
            raise InputError("this level cannot be played until its map can be read")
        around = self._project.rooms.around(self._source.path)
        world = self._scene.world(self._settings, around)
        return Rules(world, derive_physics(self._settings, world.level), around)

    async def _play_from(self, near: Point | None) -> None:
        async with self._turn:
            rules = await asyncio.to_thread(self._rules)
            self._play = play = Play(rules, near)
            await self._tell_of(rules, has_begun=True)
        async for frame in play.frames():
            await self._send("frame", frame=frame)

    async def _tell_of(self, rules: Rules, has_begun: bool) -> None:
        if has_begun:
            await self._send("playing")
        await self._send("buttons", names=buttons(rules))
