"""Two analyses of one level, and what lies between them."""

from dataclasses import dataclass
from functools import cached_property

from reach.analysis.analyse import Analysis
from reach.compare.change import compare
from reach.compare.ledges import Ground
from reach.compare.model import LevelChange
from reach.compare.shift import NO_SHIFT, common_shift, shifted
from reach.results import LevelResult, Point


@dataclass(frozen=True, eq=False)
class Pair:
    before: Analysis
    after: Analysis

    @cached_property
    def shift(self) -> Point:
        """From places before to places after. A map that kept its size has not moved."""
        if self.before.level.bounds == self.after.level.bounds:
            return NO_SHIFT
        return common_shift(self.before.result.ledges, self.after.result.ledges)

    @cached_property
    def slack(self) -> Point:
        """A body's width moves the ends of ledges. Under half a tile up or down is a nudge."""
        across = abs(self.after.settings.body.width - self.before.settings.body.width) / 2
        return across, self.after.level.tile_size[1] * 0.45 + across

    @cached_property
    def old(self) -> LevelResult:
        """The verdict before, at the places of the map after."""
        result = self.before.result
        return result if self.shift == NO_SHIFT else shifted(result, self.shift)

    @cached_property
    def change(self) -> LevelChange:
        return compare(self.old, self.after.result, self.slack)

    @cached_property
    def old_ground(self) -> Ground:
        return Ground(self.old.ledges, self.slack)

    @cached_property
    def new_ground(self) -> Ground:
        return Ground(self.after.result.ledges, self.slack)
