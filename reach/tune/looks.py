"""A level or a whole game under a draft, beside the same under the saved config.

This runs in the workers, which keep what the next call will need again.
"""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from reach.analysis.analyse import Analysis
from reach.analysis.findings import bounds_of
from reach.analysis.routes import route_to
from reach.compare.causes import explained
from reach.compare.change import compare, slack_between
from reach.compare.model import LevelChange
from reach.compare.pair import Pair
from reach.compare.ranges import Outcome
from reach.compare.trials import GameTrials, Trials
from reach.config.load import Config
from reach.game import playthrough, tasks
from reach.game.alone import is_plain, judge_level, plan_alone
from reach.game.judging import judge_game
from reach.game.rooms import Room
from reach.game.stories import story
from reach.game.tours import tour
from reach.game.verdict import Verdict
from reach.level.players import Players
from reach.results import Bounds, GameResult, LevelResult, Point
from reach.route.play import Route
from reach.run.worker import worker
from reach.space.world import World
from reach.tiled.load import load_map
from reach.tiled.model import Map

MOST_TASKS = 4096  # whose results are kept


@dataclass(frozen=True)
class Case:
    path: Path
    rooms: tuple[Path, ...]  # all of its game's; none for a level that stands alone
    version: object  # of the maps, and of the saved config
    saved: Config
    config: Config
    use_cache: bool = False  # that of `check`, for a game as it is saved


class Judged(NamedTuple):
    after: LevelResult
    change: LevelChange  # from the saved config


class Stretch(NamedTuple):
    """Of a route: the part that is played in one world."""

    world: World
    route: Route
    offset: Point = (0.0, 0.0)  # of that world, in the level that is shown


@dataclass(frozen=True, eq=False)
class PlainLook:
    """At a level with one spawn, in which all that counts is where the player is."""

    trials: Trials
    config: Config
    games = None

    @cached_property
    def first(self) -> dict[Path, Judged]:
        """In a third of the time. Very rarely, `explained` then says otherwise."""
        return self._against_today(self._first)

    @cached_property
    def quick(self) -> dict[Path, Judged]:
        return self._against_today(self.trials.analysis(self.config))

    def explained(self, path: Path) -> Judged:
        pair = Pair(self.trials.today, self._full)
        change = explained(pair) if pair.after.result.findings else pair.change
        return Judged(pair.after.result, change)

    def outcome(self) -> Outcome | None:
        is_judged = not self.trials.today.result.error
        return self.trials.verdict_on(self.config).outcome if is_judged else None

    def extent(self, path: Path, is_first: bool) -> Analysis:
        return self._first if is_first else self._full

    def route(self, path: Path, bounds: Bounds) -> list[Stretch]:
        return _route_in(self._full, bounds)

    @cached_property
    def _first(self) -> Analysis:
        return self.trials.unproved(self.config)

    @cached_property
    def _full(self) -> Analysis:
        return self.trials.analysis(self.config, explain=True)

    def _against_today(self, now: Analysis) -> dict[Path, Judged]:
        return {self.trials.tiled_map.path: Judged(now.result, Pair(self.trials.today, now).change)}


class _Judgement(NamedTuple):
    results: Mapping[Path, LevelResult]
    plays: Sequence[Analysis | Verdict]  # the worst first; a game has just one


@dataclass(frozen=True, eq=False)
class _Maps:
    """Those of a game, or one that has flags or several spawns."""

    maps: Mapping[Path, Map]
    saved: Config
    is_game: bool
    use_cache: bool

    @cached_property
    def today(self) -> _Judgement:
        with worker(1, self.use_cache) as work:
            return self.judged(self.saved, explain=False, work=work)

    @cached_property
    def trials(self) -> GameTrials:
        def judge(config: Config, _: bool) -> list[LevelResult]:
            return list(self.quick(config).results.values())

        return GameTrials(next(iter(self.maps.values())), self.saved, judge=judge)

    def quick(self, config: Config) -> _Judgement:
        is_saved = config.digest == self.saved.digest
        return self.today if is_saved else self.judged(config, explain=False)

    def judged(
        self, config: Config, explain: bool, work: tasks.Worker = tasks.in_turn
    ) -> _Judgement:
        work = _sparing(work)
        if self.is_game:
            verdict = judge_game(config, self.maps, work, explain)
            return _Judgement({Path(r.path): v for r, v in verdict.results.items()}, [verdict])
        [(path, tiled_map)] = self.maps.items()
        found = judge_level(tiled_map, Players.of(config, path), path.as_posix(), work, explain)
        plays = sorted(found.plays, key=lambda play: play is not found.worst)
        return _Judgement({path: found.result}, plays)


@dataclass(frozen=True, eq=False)
class GameLook:
    maps: _Maps
    config: Config

    @property
    def games(self) -> tuple[GameResult, GameResult] | None:
        """As saved, and now."""
        old, new = self.maps.today.plays[0], self._quick.plays[0]
        if self.maps.is_game and isinstance(old, Verdict) and isinstance(new, Verdict):
            return old.summary, new.summary
        return None

    @property
    def first(self) -> dict[Path, Judged]:
        return self.quick

    @cached_property
    def quick(self) -> dict[Path, Judged]:
        return {path: self._against_today(self._quick, path) for path in self.maps.maps}

    def explained(self, path: Path) -> Judged:
        return self._against_today(self._full, path)

    def outcome(self) -> Outcome | None:
        is_judged = not any(result.error for result in self.maps.trials.todays)
        return self.maps.trials.verdict_on(self.config).outcome if is_judged else None

    def extent(self, path: Path, is_first: bool) -> Analysis:
        play = self._quick.plays[0]
        return play if isinstance(play, Analysis) else tour(play, _room(play, path)).analysis()

    def route(self, path: Path, bounds: Bounds) -> list[Stretch]:
        routes = (
            _route_in(play, bounds)
            if isinstance(play, Analysis)
            else _last_stay(play, _room(play, path), bounds)
            for play in self._quick.plays
        )
        return next(filter(None, routes), [])

    @cached_property
    def _quick(self) -> _Judgement:
        return self.maps.quick(self.config)

    @cached_property
    def _full(self) -> _Judgement:
        return self.maps.judged(self.config, explain=True)

    def _against_today(self, now: _Judgement, path: Path) -> Judged:
        before, after = self.maps.today.results[path], now.results[path]
        slack = slack_between(self.maps.saved.settings(path), self.config.settings(path))
        return Judged(after, compare(before, after, slack))


Look: TypeAlias = PlainLook | GameLook

_subjects: dict[Path | None, tuple[object, Trials | _Maps]] = {}  # with the version that was read
_last: list[tuple[Case, Look]] = []  # which the calls that follow a verdict go back to
_done: OrderedDict[str, Any] = OrderedDict()


def look_at(case: Case) -> Look:
    if not (_last and _last[0][0] == case):
        subject = _subject(case)
        look = (
            PlainLook(subject, case.config)
            if isinstance(subject, Trials)
            else GameLook(subject, case.config)
        )
        _last[:] = [(case, look)]
    return _last[0][1]


def _subject(case: Case) -> Trials | _Maps:
    saved, key = case.saved, None if case.rooms else case.path
    if key not in _subjects or _subjects[key][0] != case.version:
        maps = {
            path: load_map(path, project=saved.project(path)) for path in case.rooms or [case.path]
        }
        subject: Trials | _Maps = _Maps(maps, saved, bool(case.rooms), case.use_cache)
        if not case.rooms and is_plain(plan_alone(maps[case.path], Players.of(saved, case.path))):
            subject = Trials(maps[case.path], saved)
        _subjects[key] = case.version, subject
    return _subjects[key][1]


def _sparing(work: tasks.Worker) -> tasks.Worker:
    """A room that a slider does not bear on is not searched again."""

    def spared(some: Sequence[tasks.Task[tasks.Result]], _: object = ()) -> list[tasks.Result]:
        found = []
        for task in some:
            found.append(_done.pop(task.key, None) or work([task])[0])
            _done[task.key] = found[-1]
            if len(_done) > MOST_TASKS:
                _done.popitem(last=False)
        return found

    return spared


def _route_in(analysis: Analysis, bounds: Bounds) -> list[Stretch]:
    targets = [target for target in analysis.result.targets if target.bounds == bounds]
    route = route_to(analysis, targets[0]) if targets else None
    return [Stretch(analysis.world, route)] if route else []


def _last_stay(verdict: Verdict, room: Room, bounds: Bounds) -> list[Stretch]:
    """The end of the game's story to a thing, from where it last enters the thing's room."""
    states = verdict.states
    met = (t for t in room.things if states and states.meets(t) and bounds_of(t) == bounds)
    if not (states and (thing := next(met, None))):
        return []
    *before, last = (verdict.stories.get(thing) or story(states, states.touches[thing])).legs()
    stay = list(takewhile(lambda leg: leg.page.room is room, reversed(before)))
    return [
        Stretch(scene.world, route, room.offset_of(way.place.room))
        for way, scene, route in playthrough.play([*reversed(stay), last])
        if route
    ]


def _room(verdict: Verdict, path: Path) -> Room:
    return next(room for room in verdict.results if Path(room.path) == path)
