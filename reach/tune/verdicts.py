"""Keeps verdicts coming: the open level's first, then the other levels', then the safe ranges."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from reach.compare.ranges import Outcome
from reach.config.numeric import NumericKey
from reach.errors import InputError
from reach.text import plain
from reach.tune import checks
from reach.tune.checks import Case, Row, View
from reach.tune.draft import Draft
from reach.tune.project import Source
from reach.tune.ranges import Range, RangeSearch
from reach.tune.saving import ConfigFile
from reach.tune.sliders import FEEL, VARS, Slider
from reach.tune.workers import Worker

Send = Callable[..., Awaitable[None]]  # takes a message's type, then its fields by name

QUICK = 0.12  # seconds; a level that takes less is left to finish, so that it follows a drag
SETTLING = 0.15  # seconds for which the sliders must rest before other levels are begun
WORST_FIRST = ("broken", "unchecked", "mended", "unchanged")


@dataclass(frozen=True)
class Workers:
    urgent: Worker  # for the open level
    others: Sequence[Worker]


@dataclass(frozen=True, eq=False)
class State:
    """All that verdicts depend on. Each goes out with its revision, so a stale one can be told."""

    revision: int
    file: ConfigFile
    draft: Draft
    sources: dict[str, Source]
    level: str
    sliders: dict[NumericKey, Slider]

    @property
    def essence(self) -> object:
        return self.revision, self.level, self.sliders

    def case(self, level: str, draft: Draft | None = None) -> Case:
        source, saved = self.sources[level], self.file.config
        config = Draft(saved, (draft or self.draft).edits).config  # with no flag held
        return Case(source.path, (source.version, self.file.digest), saved, config)

    def key(self, level: str) -> object:
        """States with equal keys give a level the same verdict."""
        case = self.case(level)
        try:
            return case.version, case.config.settings(case.path)
        except InputError as error:
            return case.version, str(error)


class Verdicts:
    def __init__(self, workers: Workers, send: Send) -> None:
        self._workers, self._send = workers, send
        self._rows: dict[str, tuple[object, Row]] = {}
        self._searches: dict[NumericKey, RangeSearch] = {}
        self._in_hand: Collection[NumericKey] = ()
        self._latest: State | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_quick = self._is_looking = False

    @property
    def ranges(self) -> list[Range]:
        return [search.found for search in self._searches.values()]

    def follow(self, state: State, moved: Collection[NumericKey]) -> None:
        """`moved` are the sliders that made all the difference, if sliders did."""
        old, self._latest = self._latest, state
        if old and old.essence == state.essence:
            return
        self._in_hand = moved or self._in_hand
        self._keep_searches(old, state, moved)
        if not (self._is_looking and self._is_quick and old and old.level == state.level):
            self.stop()
            self._task = asyncio.create_task(self._run(state))

    def stop(self) -> None:
        self._is_looking = False
        if self._task:
            self._task.cancel()

    def _keep_searches(
        self, old: State | None, state: State, moved: Collection[NumericKey]
    ) -> None:
        """A range holds while only its own slider moves, and from one level to one like it."""
        kept = {}
        if old and len(moved) == 1:
            kept = {
                k: s for k, s in self._searches.items() if k in moved and s.covers(state.sliders[k])
            }
        elif old and old.revision == state.revision:
            kept = {
                key: search
                for key, search in self._searches.items()
                if old.sliders[key] == state.sliders.get(key)
            }
        levels = [state.level, *(name for name in self._by_need(state) if name != state.level)]
        self._searches = {
            key: kept.get(key) or RangeSearch(slider, levels)
            for key, slider in state.sliders.items()
        }
        for key, slider in state.sliders.items():
            self._searches[key].slider = slider

    async def _run(self, state: State) -> None:
        while self._is_quick:
            self._is_looking = True
            await self._look(state)
            self._is_looking = False
            if state is self._latest or not self._latest:
                break
            state = self._latest
        else:
            await self._look(state)
        await asyncio.gather(self._explain(state), self._check_the_rest(state))

    async def _look(self, state: State) -> None:
        """The open level's ledges and targets."""
        start = time.perf_counter()
        try:
            view = await self._workers.urgent.call(checks.view, state.case(state.level))
        except InputError as error:
            view = View(_unchecked(error))
        self._is_quick = time.perf_counter() - start < QUICK
        self._rows[state.level] = state.key(state.level), view.row
        await self._send("view", revision=state.revision, level=state.level, view=view)
        if self._is_quick:
            await self._draw_envelope(state)

    async def _draw_envelope(self, state: State) -> None:
        picture = ""
        with suppress(InputError):  # the verdict has said why
            case = state.case(state.level)
            picture = await self._workers.urgent.call(checks.envelope_picture, case)
        await self._send("envelope", revision=state.revision, level=state.level, picture=picture)

    async def _explain(self, state: State) -> None:
        if not self._is_quick:
            await self._draw_envelope(state)
        faults, problem = [], ""
        try:
            faults = await self._workers.urgent.call(checks.faults, state.case(state.level))
        except InputError as error:
            problem = plain(str(error))
        about = {"revision": state.revision, "level": state.level}
        await self._send("faults", **about, faults=faults, problem=problem)

    async def _check_the_rest(self, state: State) -> None:
        await asyncio.sleep(SETTLING)
        waiting, others = iter(self._by_need(state)), self._workers.others
        await asyncio.gather(*(self._check_levels(state, each, waiting) for each in others))
        broken = {level for level, (_, row) in self._rows.items() if row.effect == "broken"}
        for search in self._searches.values():
            search.hasten(broken)
        busy: set[NumericKey] = set()
        await asyncio.gather(*(self._scan(state, each, busy) for each in others))

    async def _check_levels(self, state: State, worker: Worker, waiting: Iterator[str]) -> None:
        for level in waiting:
            key = state.key(level)
            if level not in self._rows or self._rows[level][0] != key:
                await state.sources[level].note_files(state.file.config)
                try:
                    self._rows[level] = key, await worker.call(checks.row, state.case(level))
                except InputError as error:
                    self._rows[level] = key, _unchecked(error)
            await self._send("row", revision=state.revision, level=level, row=self._rows[level][1])
            await asyncio.sleep(0)  # a long list of known verdicts must not hold up play

    async def _scan(self, state: State, worker: Worker, busy: set[NumericKey]) -> None:
        searches = self._searches

        def urgency(key: NumericKey) -> tuple[bool, bool, int]:
            """The slider in hand to its end; then the main ones, a level each in turn."""
            is_main = state.sliders[key].group in (FEEL, VARS)
            return (
                key not in self._in_hand,
                not is_main and searches[key].done > 0,
                searches[key].done,
            )

        while keys := [k for k, search in searches.items() if k not in busy and search.trial()]:
            busy.add(key := min(keys, key=urgency))
            search, before = searches[key], searches[key].found
            if trial := search.trial():
                search.record(trial[1], await self._try(state, worker, key, *trial))
            if search.found != before:
                await self._send("range", revision=state.revision, range=search.found)
            busy.remove(key)

    async def _try(
        self, state: State, worker: Worker, key: NumericKey, level: str, value: float
    ) -> Outcome | None:
        try:
            draft = state.draft.moved(key, value, state.sources[state.level].path)
        except InputError:
            await asyncio.sleep(0)
            return "invalid"
        try:
            return await worker.call(checks.outcome, state.case(level, draft))
        except InputError:
            return None

    def _by_need(self, state: State) -> list[str]:
        """What was broken a moment ago is what the designer is watching."""

        def rank(level: str) -> int:
            return WORST_FIRST.index(self._rows[level][1].effect) if level in self._rows else 1

        return sorted(state.sources, key=rank)


def _unchecked(error: InputError) -> Row:
    return Row("unchecked", "error", plain(str(error)))
