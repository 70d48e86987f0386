"""One open page: takes its requests, and keeps it up to date."""

import asyncio
from collections.abc import Collection, Sequence

from reach.config.entries import members
from reach.config.mistake import Key, dotted
from reach.config.numeric import NumericKey
from reach.errors import InputError
from reach.run.levels import failure
from reach.text import count, plain
from reach.tune import checks, matching, requests
from reach.tune.project import Project
from reach.tune.stage import Stage
from reach.tune.state import State
from reach.tune.tuning import Tuning
from reach.tune.verdicts import Send, Verdicts, Workers


class Session:
    def __init__(self, project: Project, workers: Workers, send: Send) -> None:
        self._project, self._workers, self._send = project, workers, send
        self._level = next(iter(project.sources))
        self._tuning = Tuning(project.file, project.sources[self._level].path)
        self._verdicts = Verdicts(workers, send)
        self._turn = asyncio.Lock()  # the page and the disk take turns at changing things
        self._serial = 0
        self._state: State | None = None
        self._stage = Stage(project, send)

    async def begin(self) -> None:
        self._project.listeners.add(self._follow_the_disk)
        await self._describe_project()

    def end(self) -> None:
        self._project.listeners.discard(self._follow_the_disk)
        self._verdicts.stop()
        self._stage.stop()

    async def take(self, request: requests.AnyRequest) -> None:
        match request:
            case requests.Steer(move=move, held=held):
                self._stage.steer(move, held)
            case requests.Start(near=near):
                self._stage.play(near)
            case requests.Watch():
                self._stage.show(self._find_route(request))
            case requests.Stop():
                self._stage.stop()
            case _:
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
        """Make a change. Returns the key of any slider that moved, and any news for the page."""
        tuning, project = self._tuning, self._project
        match request:
            case requests.Move(key=key, value=value):
                return [tuning.move(key, value)], {}
            case requests.Drag(handle=handle, to=to):
                tuning.drag(handle, to)
            case requests.Open(level=level, edits=edits):
                self._open(level or self._level)
                if edits is not None:
                    return [], self._notice(tuning.restore(edits))
            case requests.Hold(flags=flags):
                tuning.hold(frozenset(flags))
            case requests.Target(aim=aim):
                if aim:
                    matching.match(aim, tuning.draft, tuning.level)
                tuning.aim = aim
            case requests.Solve() if tuning.aim:
                arguments = tuning.aim, tuning.draft, tuning.level
                tuning.take(await asyncio.to_thread(matching.solved, *arguments))
            case requests.Reload():
                return [], self._notice(tuning.restore(tuning.edits, project.file))
            case requests.Save() if keys := len(tuning.draft.edits):
                levels = (source.path for source in project.sources.values())
                project.file = await asyncio.to_thread(tuning.file.save, tuning.draft.edits, levels)
                tuning.restore([], project.file)
                return [], {"news": f"Saved {count(keys, 'key')} to {self._config_name}"}
        return [], {}

    def _notice(self, dropped: Sequence[Key]) -> dict[str, str]:
        names = plain(", ".join(map(dotted, dropped)))
        text = f"{self._config_name} has changed where these were, so they are dropped: {names}"
        return {"problem": text} if dropped else {}

    def _open(self, level: str) -> None:
        """Open a level, or the first one if that level has gone."""
        sources = self._project.sources
        self._level = level if level in sources else next(iter(sources))
        self._tuning.open(sources[self._level].path)

    async def _follow_the_disk(self) -> None:
        async with self._turn:
            tuning = self._tuning
            if not tuning.draft.edits and tuning.file is not self._project.file:
                self._tuning = Tuning(self._project.file, tuning.level, tuning.aim, tuning.held)
            self._open(self._level)
            await self._describe_project()
            if self._state:
                await self._publish()

    async def _describe_project(self) -> None:
        project, game = self._project, self._tuning.file.config.game
        await self._send(
            "project",
            id=plain(str(project.file.path.resolve())),
            config=self._config_name,
            assumed=[flag.strip() for flag in members(game.assume)] if game else [],
            is_game=game is not None,
            levels=list(project.sources),
            abilities=[name for name, _ in self._tuning.file.config.flags],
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
        basis = tuning.draft.edits, tuning.file, sources
        is_news = not old or basis != (old.draft.edits, old.file, old.sources)
        revision = (old.revision if old else 0) + is_news
        shown = sources, self._level, tuning.sliders, self._project.use_cache
        self._state = state = State(revision, tuning.file, tuning.draft, *shown)
        source = sources[self._level]
        self._verdicts.follow(state, moved)
        about = {"serial": self._serial, "revision": revision, "level": self._level}
        await self._send(
            "tuning", **about, **tuning.described(), ranges=self._verdicts.ranges, **said
        )
        await self._stage.follow(self._level, source, tuning.draft, tuning.held)

    async def _find_route(self, request: requests.Watch) -> None:
        if state := self._state:
            case, rate = state.case(state.level), self._tuning.settings.tick_rate
            frames = await self._workers.urgent.call(checks.route, case, request.bounds)
            await self._send("route", revision=state.revision, frames=frames, tick_rate=rate)


def _plainly(error: Exception, request: requests.Change) -> str:
    """An error's text for the page. Only a failed Save names the file, as a slider is not in it."""
    if isinstance(error, InputError) and not isinstance(request, requests.Save):
        return plain(error.cause)
    return plain(failure(error))
