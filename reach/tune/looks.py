"""A plain level's verdict under a draft, compared with that under the saved config."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from reach.analysis.analyse import Analysis
from reach.analysis.routes import route_to
from reach.compare.causes import explained
from reach.compare.model import LevelChange
from reach.compare.pair import Pair
from reach.compare.ranges import Outcome
from reach.compare.trials import Trials
from reach.config.load import Config
from reach.results import Bounds, LevelResult, Point
from reach.route.play import Route
from reach.space.world import World


class Judged(NamedTuple):
    after: LevelResult
    change: LevelChange  # compared with the saved config


class Stretch(NamedTuple):
    """The part of a route that is played in one world."""

    world: World
    route: Route
    offset: Point = (0.0, 0.0)  # of that world, in the level that is shown


@dataclass(frozen=True, eq=False)
class PlainLook:
    """The analyses of a plain level: one with a single spawn, and no flags or checkpoints."""

    trials: Trials
    config: Config
    games = None

    @cached_property
    def first(self) -> dict[Path, Judged]:
        """An unproved verdict, in a third of the time. Very rarely, `explained` contradicts it."""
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
        return route_in(self._full, bounds)

    @cached_property
    def _first(self) -> Analysis:
        return self.trials.unproved(self.config)

    @cached_property
    def _full(self) -> Analysis:
        return self.trials.analysis(self.config, explain=True)

    def _against_today(self, now: Analysis) -> dict[Path, Judged]:
        return {self.trials.tiled_map.path: Judged(now.result, Pair(self.trials.today, now).change)}


def route_in(analysis: Analysis, bounds: Bounds) -> list[Stretch]:
    targets = [target for target in analysis.result.targets if target.bounds == bounds]
    route = route_to(analysis, targets[0]) if targets else None
    return [Stretch(analysis.world, route)] if route else []
