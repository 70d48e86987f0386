"""Trials of a whole game, or of a level with flags, checkpoints or several spawns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from reach.compare.causes import urgent_first
from reach.compare.model import LevelChange
from reach.compare.pair import Sides
from reach.compare.played import played, with_causes
from reach.compare.trials import Care, Trials, Verdict
from reach.config.load import Config
from reach.config.numeric import numeric_key
from reach.errors import InputError
from reach.game.alone import Play, judge_level
from reach.game.judging import judge_game
from reach.game.work.tasks import Worker
from reach.level.players import Players
from reach.results import LevelResult
from reach.tiled.model import Map


class Judgement(NamedTuple):
    results: Mapping[Path, LevelResult]
    plays: Sequence[Play]  # one for each spawn; a game has just one

    def change(self, path: Path, before: "Judgement", explain: bool = False) -> LevelChange:
        """The change in the room at `path` since `before`; with `explain`, with its causes."""
        old, new = (played(side.results[path], side.plays, path) for side in (before, self))
        change = Sides(old, new).change
        return with_causes(change, old, new) if explain else change


def judgement(
    config: Config, maps: Mapping[Path, Map], is_game: bool, work: Worker, explain: bool
) -> Judgement:
    if is_game:
        verdict = judge_game(config, maps, work, explain)
        return Judgement({Path(r.path): v for r, v in verdict.results.items()}, [verdict])
    [(path, tiled_map)] = maps.items()
    found = judge_level(tiled_map, Players.of(config, path), path.as_posix(), work, explain)
    return Judgement({path: found.result}, found.plays)


@dataclass(kw_only=True)
class GameTrials(Trials):
    """Trials that judge a whole game. `tiled_map` is one of its maps, and stands for it."""

    judge: Callable[[Config, bool], Judgement]  # the bool asks for near misses too
    _judged_configs: dict[tuple[str, bool], Verdict] = field(default_factory=dict)
    _spared_rooms: dict[str, list[Path]] = field(default_factory=dict)  # by key

    @cached_property
    def todays_verdict(self) -> Judgement:
        return self.judge(self.config, False)

    def verdict_on(self, config: Config, care: Care = "quick") -> Verdict:
        """The game's verdict. `care` changes no outcome: "exact" adds the near miss and cause."""
        explain = care == "exact" and self.verdict_on(config).outcome == "breaks"
        if (key := (config.digest, explain)) not in self._judged_configs:
            try:
                self._judged_configs[key] = self._judged_game(config, explain)
            except InputError as error:
                return Verdict("invalid", error.cause)
        return self._judged_configs[key]

    def _spared(self, key: str) -> Sequence[Path]:
        """The rooms to which an override gives another value than this map has."""
        if key not in self._spared_rooms:
            number = partial(self.config.number, numeric_key(key))
            today, rooms = number(self.tiled_map.path), self.todays_verdict.results
            self._spared_rooms[key] = [room for room in rooms if number(room) != today]
        return self._spared_rooms[key]

    def _judged_game(self, config: Config, explain: bool) -> Verdict:
        found = self.judge(config, explain)
        if doubts := [result for result in found.results.values() if result.error]:
            doubt = min(doubts, key=lambda result: len(result.error or ""))
            return Verdict("inconclusive", doubt.error, None, doubt.path)
        changes = (found.change(path, self.todays_verdict) for path in found.results)
        news = [(c, f) for c in changes for f in c.new_findings if self._counts(f)]
        if not news:
            return Verdict("safe")
        urgent = map(news.__getitem__, urgent_first([finding for _, finding in news]))
        change, first = min(urgent, key=lambda new: bool(new[1].cause))
        change = found.change(Path(change.path), self.todays_verdict, explain)
        cause = change.cause_of(change.new_findings.index(first))
        return Verdict("breaks", first.message, cause, change.path)
