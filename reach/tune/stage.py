"""The level that a page has open: what it looks like, and the play or route shown in it."""

import asyncio
from collections.abc import Coroutine, MutableMapping
from typing import Any
from uuid import uuid4

from reach.errors import InputError
from reach.level.model import Flags
from reach.motion.physics import Physics, derive_physics
from reach.results import Point
from reach.run.levels import failure
from reach.space.world import World
from reach.text import plain
from reach.tune.draft import Draft
from reach.tune.play import Play, buttons
from reach.tune.project import Source
from reach.tune.scene import Scene
from reach.tune.verdicts import Send


class Stage:
    def __init__(self, scenes: MutableMapping[str, Scene], send: Send) -> None:
        self._scenes, self._send = scenes, send
        self._source: Source | None = None
        self._scene: Scene | None = None
        self._rules: tuple[World, Physics] | None = None
        self._play: Play | None = None
        self._showing: asyncio.Task[None] | None = None

    async def follow(self, level: str, source: Source, draft: Draft, held: Flags) -> None:
        """Builds anew only what has changed. Play goes on, unless it is another level."""
        scene = self._scene if source is self._source else None
        if not self._source or self._source.path != source.path:
            self.stop()
        self._source = source
        try:
            settings = draft.settings(source.path)
            if not (scene and scene.serves(settings, held)):
                tiled_map = (
                    scene.tiled_map if scene else await asyncio.to_thread(source.load, draft.saved)
                )
                scene = Scene(tiled_map, settings, held, is_room=draft.saved.has_room(source.path))
                layout, name = await asyncio.to_thread(scene.layout), uuid4().hex
                self._scene = self._scenes[name] = scene
                about = {"level": level, "version": source.version, "name": name}
                await self._send("scene", **about, layout=layout)
            world = await asyncio.to_thread(scene.world, settings)
            self._rules = world, derive_physics(settings, world.level)
            if self._play:
                self._play.change(*self._rules)
                await self._tell_buttons()
        except Exception as error:
            self.stop()
            self._scene = self._rules = None
            await self._send("unreadable", level=level, problem=plain(failure(error)))

    def play(self, near: Point | None, is_exact: bool) -> None:
        self.show(self._play_from(near, is_exact))

    def steer(self, move: float, held: list[str]) -> None:
        if self._play:
            self._play.steer(move, held)

    def show(self, work: Coroutine[Any, Any, None]) -> None:
        """In place of whatever is being shown."""

        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                await self._send("stopped", problem=plain(failure(error)))

        self.stop()
        self._showing = asyncio.create_task(guarded())
        self._showing.add_done_callback(lambda _: work.close())  # it may never have begun

    def stop(self) -> None:
        self._play = None
        if self._showing:
            self._showing.cancel()

    async def _play_from(self, near: Point | None, is_exact: bool) -> None:
        if not self._rules:
            raise InputError("this level cannot be played until its map can be read")
        self._play = play = Play(*self._rules, near, is_exact)
        await self._send("playing")
        await self._tell_buttons()
        async for frame in play.frames():
            await self._send("frame", frame=frame)

    async def _tell_buttons(self) -> None:
        if self._rules:
            await self._send("buttons", names=buttons(*self._rules))
