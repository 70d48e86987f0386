"""The limits of one level and of a whole game. These are the JSON fields of `reach limits`."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Outcome = Literal["safe", "invalid", "inconclusive", "breaks"]
WORST_LAST: tuple[Outcome, ...] = ("safe", "invalid", "inconclusive", "breaks")


class End(Struct, frozen=True):
    """Where the scan stopped on one side."""

    outcome: Outcome  # of `tried`; "safe" if the scan ran to its end
    safe: float
    tried: float | None = None
    path: str | None = None  # of the level that sets this end
    reason: str | None = None
    cause: str | None = None  # the jump to blame, in words

    @property
    def bound(self) -> float | None:
        return None if self.outcome == "safe" else self.safe


class LevelRange(Struct, frozen=True):
    path: str
    min: float | None = None
    max: float | None = None
    value: float | None = None  # None if the level has no number for the key
    below: End | None = None
    above: End | None = None
    error: str | None = None  # why it could not be checked as it is today


class Range(Struct, frozen=True):
    key: str
    value: float
    min: float | None
    max: float | None
    below: End | None
    above: End | None
    step: float  # of the scan, in percent
    levels: tuple[LevelRange, ...]
    moves: tuple[str, ...] = ()  # the keys that follow, if `key` is a var
    strict: bool = False

    @property
    def is_complete(self) -> bool:
        ends = (end for level in self.levels for end in (level.below, level.above) if end)
        unread = any(level.error for level in self.levels)
        return not unread and all(end.outcome != "inconclusive" for end in ends)


Cells = tuple[tuple[Outcome, ...], ...]  # a row for each value of the second key


class LevelChart(Struct, frozen=True):
    path: str
    cells: Cells = ()
    error: str | None = None


class Chart(Struct, frozen=True):
    keys: tuple[str, str]
    values: tuple[float, float]
    axes: tuple[tuple[float, ...], tuple[float, ...]]
    cells: Cells  # the worst of any level
    step: float
    levels: tuple[LevelChart, ...]
    strict: bool = False

    @property
    def is_complete(self) -> bool:
        rows = (row for level in self.levels for row in level.cells)
        unread = any(level.error for level in self.levels)
        return not unread and all("inconclusive" not in row for row in rows)

    def broken(self, row: int, column: int) -> int:
        return sum(bool(each.cells) and each.cells[row][column] == "breaks" for each in self.levels)


def game_range(key: str, value: float, step: float, levels: Sequence[LevelRange]) -> Range:
    """The range that is safe for all levels, bar those that an override gives another value."""
    following = [level for level in levels if level.value == value]

    def nearest(ends: Sequence[End | None]) -> End | None:
        return min(
            filter(None, ends),
            key=lambda end: (end.bound is None, abs(end.safe - value)),
            default=None,
        )

    below = nearest([level.below for level in following])
    above = nearest([level.above for level in following])
    least, most = (end.bound if end else None for end in (below, above))
    return Range(key, value, least, most, below, above, step, tuple(levels))


def worst_cells(levels: Sequence[LevelChart]) -> Cells:
    return tuple(
        tuple(max(outcomes, key=WORST_LAST.index) for outcomes in zip(*rows, strict=True))
        for rows in zip(*(level.cells for level in levels if level.cells), strict=True)
    )
