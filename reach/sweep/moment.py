"""What a move is shown: spans of one mode, from any ticks, sorted by their circumstances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reach.motion.physics import Physics
from reach.space.intervals import Floats, Ints, Mask
from reach.space.world import CONTACT, World
from reach.sweep.collide import NO_WALL, wall_ahead
from reach.sweep.ground import Ground
from reach.sweep.launches import Mode
from reach.sweep.resolution import Resolution
from reach.sweep.spans import AIRBORNE, HANDED_OVER, Spans


@dataclass(frozen=True)
class Moment:
    world: World
    physics: Physics
    ground: Ground
    resolution: Resolution
    mode: Mode
    spans: Spans
    in_mode: Mask  # which of `spans` are of this mode

    @cached_property
    def stances(self) -> Spans:
        """On the ground, a ledge at a time."""
        return self.spans[self.in_mode & self.mode.grounded]

    @cached_property
    def footing(self) -> Spans:
        """On the ground, at their true heights."""
        return self.ground.footing(self.stances, self.resolution.spacing)

    @cached_property
    def airborne(self) -> Spans:
        """In the air or on a ladder, and not in the middle of a dash."""
        spans, mode = self.spans, self.mode
        dash_over = mode.climbing | (spans.age >= mode.weightless)
        return spans[self.in_mode & (spans.at == AIRBORNE) & dash_over]

    @property
    def in_control(self) -> Spans:
        return self.footing if self.mode.grounded else self.airborne

    @cached_property
    def past_ground_jump(self) -> Spans:
        """In the air, where a press of jump is no longer a jump from the ground."""
        return self.airborne[(self.airborne.age > self.mode.coyote) & (not self.mode.climbing)]

    @cached_property
    def landed(self) -> Spans:
        return self.spans[self.in_mode & (self.spans.at >= 0) & (not self.mode.grounded)]

    @property
    def handed_over(self) -> Spans:
        return self.spans[self.in_mode & (self.spans.at == HANDED_OVER)]

    def gripping(self, spans: Spans, side: int, depth: float = 0.0) -> tuple[Ints, Floats]:
        """The spans that touch a wall to jump off, `depth` or more below its top, and its x."""
        x, walls = spans.hi if side > 0 else spans.lo, self.world.walls
        stop, wall = wall_ahead(self.world, x, spans.y, x, np.full(len(x), side))
        index = (wall != NO_WALL).nonzero()[0]
        index = index[walls.grips[wall[index]] & (spans.y[index] >= walls.top[wall[index]] + depth)]
        return index, stop[index]

    def clear_of_wall(self, spans: Spans, side: int) -> Spans:
        index, x = self.gripping(spans, side)
        return spans.without(index, x - CONTACT, x + CONTACT)
