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
from reach.tune.cases import Case
from reach.tune.checks import Fault, Game, Row, Rows, View
from reach.tune.ranges import Range, RangeSearch
from reach.tune.sliders import FEEL, VARS
from reach.tune.state import THE_GAME, State
from reach.tune.workers import Worker

Send = Callable[..., Awaitable[None]]  # takes a message's type, then its fields by name

QUICK = 0.12  # seconds; a level judged faster is not cancelled, so that its verdict follows a drag
SETTLING = 0.15  # seconds for which the sliders must rest before other levels are begun
WORST_FIRST = ("broken", "unchecked", "mended", "unchanged")


@dataclass(frozen=True)
class Workers:
    urgent: Worker  # for the open level
    others: Sequence[Worker]


class Verdicts:
    def __init__(self, workers: Workers, send: Send) -> None:
        self._workers, self._send = workers, send
        self._known: dict[str, tuple[object, Rows]] = {}  # each level's rows, with their State.key
        self._searches: dict[NumericKey, RangeSearch] = {}
        self._in_hand: Collection[NumericKey] = ()
        self._latest: State | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_quick = False
        # While a quick level is judged: the timeout that cancels it once stale, and its deadline.
        self._grace: asyncio.Timeout | None = None
        self._grace_ends = 0.0

    @property
    def ranges(self) -> list[Range]:
        return [search.found for search in self._searches.values()]

    def follow(self, state: State, moved: Collection[NumericKey]) -> None:
        """Begin judging a new state. `moved` has the sliders that alone changed it, if any did."""
        old, self._latest = self._latest, state
        if old and old.essence == state.essence:
            return
        self._in_hand = moved or self._in_hand
        self._keep_searches(old, state, moved)
        if self._grace and old and old.level == state.level:
            if self._grace.when() is None:
                self._grace.reschedule(self._grace_ends)
        else:
            self.stop()
            self._task = asyncio.create_task(self._run())

    def stop(self) -> None:
        self._grace = None
        if self._task:
            self._task.cancel()

    def _keep_searches(
        self, old: State | None, state: State, moved: Collection[NumericKey]
    ) -> None:
        """Restart each range search, unless only its own slider or the open level has changed."""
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
        levels = self._by_need(state)
        self._searches = {
            key: kept.get(key) or RangeSearch(slider, levels)
            for key, slider in state.sliders.items()
        }
        for key, slider in state.sliders.items():
            self._searches[key].slider = slider

    async def _run(self) -> None:
        state = None
        while self._latest and not (state and state.essence == self._latest.essence):
            state = self._latest
            self._grace_ends = asyncio.get_running_loop().time() + 2 * QUICK
            try:
                async with asyncio.timeout(None) as timeout:
                    self._grace = timeout if self._is_quick else None
                    await self._look(state)
            except TimeoutError:
                self._is_quick, state = False, None
            self._grace = None
        if state:
            await asyncio.gather(self._explain(state), self._check_the_rest(state))

    async def _look(self, state: State) -> None:
        """Judge the open level quickly, and send its ledges and targets."""
        start = time.perf_counter()
        await state.note_files(state.level)
        case = state.case(state.level)
        try:
            view, rows = await self._workers.urgent.call(checks.view, case)
        except InputError as error:
            rows = _unchecked(case, error)
            view = View(rows.by_path[case.path])
        self._is_quick = time.perf_counter() - start < QUICK
        await self._send("view", revision=state.revision, level=state.level, view=view)
        if case.rooms:  # a lone level's row waits for its proof, with the other levels
            await self._take(state, state.level, rows)
        if self._is_quick:
            await self._draw_envelope(state)

    async def _draw_envelope(self, state: State, is_first: bool = True) -> None:
        picture = ""
        with suppress(InputError):  # the verdict has said why
            case = state.case(state.level)
            picture = await self._workers.urgent.call(checks.envelope_picture, case, is_first)
        await self._send("envelope", revision=state.revision, level=state.level, picture=picture)

    async def _explain(self, state: State) -> None:
        if not self._is_quick:
            await self._draw_envelope(state)
        faults, view, problem = list[Fault](), None, ""
        try:
            faults, view = await self._workers.urgent.call(checks.faults, state.case(state.level))
        except InputError as error:
            problem = plain(str(error))
        about = {"revision": state.revision, "level": state.level}
        if view:
            await self._send("view", **about, view=view)
            await self._draw_envelope(state, is_first=False)
        await self._send("faults", **about, faults=faults, problem=problem)

    async def _check_the_rest(self, state: State) -> None:
        await asyncio.sleep(SETTLING)
        waiting, others = iter(self._by_need(state)), self._workers.others
        await asyncio.gather(*(self._check_levels(state, each, waiting) for each in others))
        broken = {level for level in self._known if self._rank(level) == 0}
        for search in self._searches.values():
            search.hasten(broken)
        busy: set[NumericKey] = set()
        await asyncio.gather(*(self._scan(state, each, busy) for each in others))

    async def _check_levels(self, state: State, worker: Worker, waiting: Iterator[str]) -> None:
        for level in waiting:
            if level not in self._known or self._known[level][0] != state.key(level):
                await state.note_files(level)
                try:
                    rows = await worker.call(checks.rows, state.case(level))
                except InputError as error:
                    rows = _unchecked(state.case(level), error)
            else:
                rows = self._known[level][1]
            await self._take(state, level, rows)
            await asyncio.sleep(0)  # a long list of known verdicts must not hold up play

    async def _take(self, state: State, level: str, rows: Rows) -> None:
        level = THE_GAME if level in state.rooms else level
        self._known[level] = state.key(level), rows
        named = {plain(path.as_posix()): row for path, row in rows.by_path.items()}
        await self._send("rows", revision=state.revision, rows=named, game=rows.game)

    async def _scan(self, state: State, worker: Worker, busy: set[NumericKey]) -> None:
        searches = self._searches

        def urgency(key: NumericKey) -> tuple[bool, bool, bool, int]:
            """In each round: the slider last moved, then the main ones, a level each in turn."""
            found, is_main = searches[key].found, state.sliders[key].group in (FEEL, VARS)
            is_outlined = found.outlined == found.levels
            progress = found.done if is_outlined else found.outlined
            return is_outlined, key not in self._in_hand, not is_main and progress > 0, progress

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
        """The levels in checking order: the open one, then the broken, which the user watches."""
        alone = [level for level in state.sources if level not in state.rooms]
        levels = [THE_GAME] * bool(state.rooms) + alone
        return sorted(levels, key=lambda level: (level != state.level, self._rank(level)))

    def _rank(self, level: str) -> int:
        rows = self._known[level][1].by_path.values() if level in self._known else ()
        return min((WORST_FIRST.index(row.effect) for row in rows), default=1)


def _unchecked(case: Case, error: InputError) -> Rows:
    row = Row("unchecked", "error", plain(str(error)))
    game = Game(None, None) if case.rooms else None
    return Rows(dict.fromkeys(case.rooms or [case.path], row), game)
