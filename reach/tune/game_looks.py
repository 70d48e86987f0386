"""A game's verdicts under a draft, compared with those under the saved config."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from reach.analysis.analyse import Analysis
from reach.analysis.findings import thing_bounds
from reach.compare.game_trials import GameTrials, Judgement, judgement
from reach.compare.ranges import Outcome
from reach.config.load import Config
from reach.game.alone import shown
from reach.game.rooms.model import Room
from reach.game.stories import playthrough
from reach.game.verdict import Verdict
from reach.game.work import tasks
from reach.results import Bounds, GameResult
from reach.run.worker import worker
from reach.tiled.model import Map
from reach.tune.looks import Judged, Stretch, route_in

MOST_TASKS = 4096  # the most task results that are kept
_done: OrderedDict[str, Any] = OrderedDict()


@dataclass(frozen=True, eq=False)
class Maps:
    """The maps of a game, or a single map that has flags or several spawns."""

    maps: Mapping[Path, Map]
    saved: Config
    is_game: bool
    use_cache: bool

    @cached_property
    def today(self) -> Judgement:
        with worker(1, self.use_cache) as work:
            return self.judged(self.saved, explain=False, work=work)

    @cached_property
    def trials(self) -> GameTrials:
        first = next(iter(self.maps.values()))
        return GameTrials(first, self.saved, judge=lambda config, _: self.quick(config))

    def quick(self, config: Config) -> Judgement:
        is_saved = config.digest == self.saved.digest
        return self.today if is_saved else self.judged(config, explain=False)

    def judged(
        self, config: Config, explain: bool, work: tasks.Worker = tasks.in_turn
    ) -> Judgement:
        return judgement(config, self.maps, self.is_game, _sparing(work), explain)


@dataclass(frozen=True, eq=False)
class GameLook:
    maps: Maps
    config: Config

    @property
    def games(self) -> tuple[GameResult, GameResult] | None:
        """The game's result as saved and under the draft. None if the maps are not a game."""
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
        return self._against_today(self._full, path, bool(self._full.results[path].findings))

    def outcome(self) -> Outcome | None:
        is_judged = not any(result.error for result in self.maps.today.results.values())
        return self.maps.trials.verdict_on(self.config).outcome if is_judged else None

    def extent(self, path: Path, is_first: bool) -> Analysis:
        seen = shown(self._quick.results[path], self._quick.plays)
        return seen if isinstance(seen, Analysis) else seen.analysis()

    def route(self, path: Path, bounds: Bounds) -> list[Stretch]:
        routes = (
            route_in(play, bounds)
            if isinstance(play, Analysis)
            else _last_stay(play, play.room_at(path), bounds)
            for play in self._quick.plays
        )
        return next(filter(None, routes), [])

    @cached_property
    def _quick(self) -> Judgement:
        return self.maps.quick(self.config)

    @cached_property
    def _full(self) -> Judgement:
        return self.maps.judged(self.config, explain=True)

    def _against_today(self, now: Judgement, path: Path, explain: bool = False) -> Judged:
        return Judged(now.results[path], now.change(path, self.maps.today, explain))


def _sparing(work: tasks.Worker) -> tasks.Worker:
    """Wrap a worker to keep recent results, so a room that a slider leaves alone is not redone."""

    def spared(some: Sequence[tasks.Task[tasks.Result]], _: object = ()) -> list[tasks.Result]:
        found = []
        for task in some:
            found.append(_done.pop(task.key, None) or work([task])[0])
            _done[task.key] = found[-1]
            if len(_done) > MOST_TASKS:
                _done.popitem(last=False)
        return found

    return spared


def _last_stay(verdict: Verdict, room: Room, bounds: Bounds) -> list[Stretch]:
    """The end of the game's story to a thing, from where it last enters the thing's room."""
    states = verdict.states
    met = (t for t in room.things if states and states.meets(t) and thing_bounds(t) == bounds)
    if not (states and (thing := next(met, None))):
        return []
    *before, last = verdict.story_to(thing, _sparing(tasks.in_turn)).legs()
    stay = list(takewhile(lambda leg: leg.page.room is room, reversed(before)))
    return [
        Stretch(scene.world, route, room.offset_of(way.place.room))
        for way, scene, route in playthrough.play([*reversed(stay), last])
        if route
    ]
