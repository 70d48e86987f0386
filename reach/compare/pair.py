"""One level on the two sides of a change, lined up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from reach.analysis.analyse import Analysis
from reach.compare.change import Sift, compare
from reach.compare.crossings import Routes, SearchedRoutes
from reach.compare.ledges import Ground, is_same_jump
from reach.compare.model import LevelChange, Tightened
from reach.compare.shift import NO_SHIFT, common_shift, shifted
from reach.config.schema import Settings
from reach.level.model import Level, Thing
from reach.results import Finding, Ledge, LevelResult, Point
from reach.text import tile_words


class Side(Protocol):
    @property
    def result(self) -> LevelResult: ...
    @property
    def level(self) -> Level: ...
    @property
    def settings(self) -> Settings: ...


@dataclass(frozen=True, eq=False)
class Sides:
    """A level's results before and after: enough to tell what has changed."""

    before: Side
    after: Side
    sift: Sift | None = None

    @cached_property
    def shift(self) -> Point:
        """The offset from places before to places after. A map that kept its size has not moved."""
        was, now = self.before.level.bounds, self.after.level.bounds
        growth = now[2] - was[2], now[3] - was[3]
        return (
            NO_SHIFT if was == now else common_shift(self.before.result, self.after.result, growth)
        )

    @cached_property
    def slack(self) -> Point:
        """How far a ledge may move, in x and y, and still be the same one.

        A change in the body's width moves its ends, and an edit may move it by under half a tile.
        """
        across = abs(self.after.settings.body.width - self.before.settings.body.width) / 2
        return across, self.after.level.tile_size[1] * 0.45 + across

    @cached_property
    def old(self) -> LevelResult:
        """The verdict before, at the places of the map after."""
        result = self.before.result
        return result if self.shift == NO_SHIFT else shifted(result, self.shift)

    @cached_property
    def change(self) -> LevelChange:
        return compare(self.old, self.after.result, self.slack, self.sift)


@dataclass(frozen=True, eq=False)
class Pair(Sides):
    """A level's analyses before and after: enough to tell why it has changed."""

    before: Analysis
    after: Analysis

    def routes(self) -> tuple[Routes, Routes]:
        """The routes before the change, and those after it."""
        old = SearchedRoutes(self.before, self.shift, self.new_ground)
        return old, Routes(self.after, NO_SHIFT, self.old_ground)

    def is_told(self, _: Finding | Ledge, /) -> bool:
        """Whether a jump may be blamed for a finding, or for a lost ledge."""
        return True

    def old_door(self, _: Finding, /) -> Thing | None:
        """What the player touched before, to get into the rooms that a finding says are shut."""
        return None

    def tile_name(self, point: Point) -> str:
        return tile_words(self.after.nodes.tile(point))

    @cached_property
    def old_ground(self) -> Ground:
        return Ground(self.old.ledges, self.slack)

    @cached_property
    def new_ground(self) -> Ground:
        return Ground(self.after.result.ledges, self.slack)

    @cached_property
    def outside_traps(self) -> tuple[Ledge, ...]:
        """The old ledges of which no stretch is now a trap."""
        along = self.new_ground.along
        return tuple(old for old in self.old.ledges if not any(now.trap for now in along(old)))


def tightened(pair: Pair) -> Iterator[Tightened]:
    """The jumps that still work but have become tight."""
    rules = pair.after.settings.rules
    least = round(rules.min_window * 1000, 1)
    if rules.tight_jump == "off":
        return
    for now in pair.after.result.jumps:
        if now.window_ms < least and _was_reachable(pair, now.start, now.end):
            old, new = pair.old_ground, pair.new_ground
            alike = (jump for jump in pair.old.jumps if is_same_jump(jump, old, now, new))
            was = min(alike, key=lambda jump: jump.window_ms, default=None)
            if was is None or was.window_ms >= least:
                yield Tightened(was, now, pair.after.nodes.tile(now.start))


def _was_reachable(pair: Pair, *points: Point) -> bool:
    ledges = filter(None, map(pair.new_ground.at, points))
    return bool(pair.old.ledges) and all(
        any(old.reachable for old in pair.old_ground.along(ledge)) for ledge in ledges
    )
