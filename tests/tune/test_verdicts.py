import asyncio
from pathlib import Path

import reach
from reach.config.load import load_config
from reach.run.cache import FOLDER_VARIABLE
from reach.search.sweeps.sweep import Sweep
from reach.tune import checks, verdicts
from reach.tune.cases import Case
from reach.tune.checks import Row, Rows, View
from reach.tune.draft import Draft
from reach.tune.project import Source
from reach.tune.state import State
from reach.tune.verdicts import Verdicts, Workers
from tests.benchmarks.levels import write_game
from tests.game import kit as games
from tests.generate import cluttered
from tests.tune.game import CONFIG, STEP, config_file, moved


class Gate:
    """A worker whose verdict on each jump height waits until it is let through."""

    def __init__(self):
        self.begun, self.cancelled, self.open = asyncio.Queue(), [], asyncio.Queue()

    async def call(self, function, case, *_):
        if function is not checks.view:
            return ([], None) if function is checks.faults else ""
        self.begun.put_nowait(height := case.config.settings().jump.height)
        try:
            await self.open.get()
        except asyncio.CancelledError:
            self.cancelled.append(height)
            raise
        row = Row("unchanged", "pass", str(height))
        return View(row), Rows({case.path: row})


def follow(folder, level, act):
    """Gives the heights whose work was cancelled, and each verdict's revision with its height."""
    file, sources, sent = config_file(folder, CONFIG), {"a": Source(level)}, []

    async def send(kind, revision, view=None, **_):
        sent.extend([(revision, float(view.row.gist))] if view else [])

    async def run():
        gate = Gate()
        keeper = Verdicts(Workers(gate, []), send)

        def move(height):
            draft = moved(file, level, jump__height=height)
            keeper.follow(State(height, file, draft, sources, "a", {}), ())

        async def finish():
            amount = len(sent)
            gate.open.put_nowait(None)
            while len(sent) == amount:
                await asyncio.sleep(0)

        await asyncio.wait_for(act(move, gate.begun.get, finish), 60)
        cancelled = list(gate.cancelled)
        keeper.stop()
        return cancelled

    return asyncio.run(run()), sent


def test_work_on_a_slow_level_is_dropped_as_soon_as_it_is_stale(tmp_path, level):
    async def act(move, begun, finish):
        for height in (50, 60):
            move(height)
            assert await begun() == height
        await finish()

    assert follow(tmp_path, level, act) == ([50], [(60, 60)])


def test_a_quick_level_is_left_to_finish_and_then_skips_to_the_latest(tmp_path, level, monkeypatch):
    monkeypatch.setattr(verdicts, "QUICK", 1000)

    async def act(move, begun, finish):
        move(45)
        await begun()
        await finish()
        move(50)
        await begun()
        move(55)
        move(60)
        await finish()
        assert await begun() == 60
        await finish()
        monkeypatch.setattr(verdicts, "QUICK", 0)  # and now it turns out to be slow
        move(65)
        await begun()
        move(70)
        assert await begun() == 70

    assert follow(tmp_path, level, act) == ([65], [(45, 45), (50, 50), (60, 60)])


def test_a_saved_game_is_judged_from_the_cache_and_a_draft_adds_nothing_to_it(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(FOLDER_VARIABLE, str(cache := tmp_path / "cache"))
    games.write_game({"a": games.tmx(STEP)})
    reach.check(jobs=1)
    kept, saved, rooms = set(cache.iterdir()), load_config(Path("reach.toml")), (Path("a.tmx"),)

    def effect(config):
        return (
            checks.rows(Case(*rooms, rooms, tmp_path, saved, config, True)).by_path[rooms[0]].effect
        )

    with monkeypatch.context() as patch:
        patch.setattr(Sweep, "run", None)
        assert effect(Draft(saved).config) == "unchanged"
    assert effect(saved.with_value("jump.height", 25)) == "broken"
    assert set(cache.iterdir()) == kept


def test_a_ledge_that_the_first_view_missed_is_sent_after_it(tmp_path):
    write_game(tmp_path, {"level": cluttered(170, 30, 14, density=2.2)})
    level, file = (
        tmp_path / "level.tmx",
        config_file(tmp_path, (tmp_path / "reach.toml").read_text()),
    )
    sent = []

    class InProcess:
        async def call(self, function, *arguments):
            return function(*arguments)

    async def run():
        done = asyncio.Event()

        async def send(kind, view=None, **_):
            sent.extend([[ledge.reachable for ledge in view.ledges]] if view else [])
            if kind == "faults":
                done.set()

        keeper, draft = (
            Verdicts(Workers(InProcess(), []), send),
            moved(file, level, jump__height=68),
        )
        keeper.follow(State(1, file, draft, {"a": Source(level)}, "a", {}), ())
        await asyncio.wait_for(done.wait(), 60)
        keeper.stop()

    asyncio.run(run())
    [checked] = reach.check(level, settings={"jump.height": 68}).levels
    first, last = sent
    assert first != last == [ledge.reachable for ledge in checked.ledges]


def test_a_fault_in_a_game_names_the_jump_that_fails(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    games.write_game({"a": games.tmx(STEP)})
    saved, rooms = load_config(Path("reach.toml")), (Path("a.tmx"),)
    case = Case(*rooms, rooms, tmp_path, saved, saved.with_value("jump.height", 25), True)
    [fault], _ = checks.faults(case)
    assert fault.lines[-1].endswith("no longer works")
    assert fault.old_path != fault.new_path
