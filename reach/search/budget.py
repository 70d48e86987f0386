"""What a search may spend, and how finely it looks."""

import math
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache

from msgspec import Struct

from reach.motion.figures import measure
from reach.motion.physics import Physics

# The fixed cost of a tick, as the number of spans that take as long.
COST_OF_A_TICK = 600
# Bounds memory: one tick may hold this many spans, or this share of a larger budget.
MOST_AT_ONCE, SHARE_AT_ONCE = 1_000_000, 1 / 60

# Resolutions finer than a tick, for ways that take an exact height. Points on a slope stop at the
# first. Speeds and holes in x stay at a whole tick, or they would use up the budget.
BELOW_A_TICK = 1 / 16, 1 / 256
# The least distance between points on a slope, in pixels, for a player who hardly moves.
LEAST_SPACING = 0.02
AMPLE = 0.25  # seconds of timing window that are enough for any player

# Called on each tick of every search. To cancel a search from outside, set one that raises.
checkpoint: ContextVar[Callable[[], None]] = ContextVar("checkpoint", default=lambda: None)


class OutOfBudget(Exception):
    pass


def exhausted(limit: float) -> str:
    return f"the search ran out of budget; raise search.budget (now {limit:,})"


class Budget(Struct):
    """A limit on work, in spans. Unlike one on time, it gives every machine the same verdict."""

    limit: float
    spent: int = 0
    has_run_out: bool = False

    def spend_a_tick(self, spans: int) -> None:
        checkpoint.get()()
        self.spent += spans + COST_OF_A_TICK
        if self.spent > self.limit or spans > max(MOST_AT_ONCE, self.limit * SHARE_AT_ONCE):
            self.has_run_out = True
            raise OutOfBudget


class Resolution(Struct, frozen=True):
    """How finely a sweep looks. Keys may change every `ticks` ticks; the rest follows from that."""

    ticks: int
    x: float  # the spacing of points on a slope
    run: float  # the pixels that the player runs in `ticks`
    y: float  # this and the next four are the sides of a cell, within which spans count as alike
    vx: float
    vx_on_cue: float  # finer, or the little speed that a short ledge adds would be lost
    vy: float
    apex: float
    flight: int  # the ticks that a full jump lasts
    is_rough: bool

    def slack(self, body_width: float) -> float:
        """The widest hole in x that counts as covered. A wall fits only in a rough one."""
        return self.run if self.is_rough else min(self.run, body_width) / 2


@lru_cache(maxsize=64)
def resolution(physics: Physics, ticks: float, is_rough: bool = False) -> Resolution:
    """A rough resolution has larger cells, and promises nothing. Keys change on whole ticks."""
    jump, air, flight = physics.jump, physics.air, measure(physics).air_ticks
    rise = max(jump.rise_time * physics.tick_rate, 1)
    whole, stride = math.ceil(ticks), min(air.speed, physics.ground.speed) * physics.dt
    # Speeds are alike if, over half a jump, they part by no more than `ticks` of running.
    vx = min(whole * max(2 * air.speed / flight, air.accelerate), air.speed / 2)
    gathered = 2 * whole * max(physics.ground.accelerate, air.accelerate)
    return Resolution(
        whole,
        x=max(ticks * stride, BELOW_A_TICK[0] * physics.stride, LEAST_SPACING),
        run=whole * stride,
        y=ticks * jump.height / rise,
        vx=air.speed if is_rough else vx,
        vx_on_cue=air.speed if is_rough else min(vx, gathered),
        vy=ticks * jump.speed / rise,
        apex=ticks * jump.height / rise / (2 - is_rough),
        flight=flight,
        is_rough=is_rough,
    )


def growth(physics: Physics, coarse: Resolution, fine: Resolution) -> float:
    """About how many times the spans of a coarse sweep a finer one takes."""
    speeds = coarse.vx / fine.vx if physics.has_momentum else 1
    return coarse.y / fine.y * max(coarse.ticks / fine.ticks, speeds)


def ample_window(physics: Physics) -> float:
    """In choosing between ways, ticks of window beyond this count for nothing."""
    return AMPLE * physics.tick_rate


def coarsest(physics: Physics) -> int:
    """The ticks between changes of keys in a first look: three releases on a jump's way up."""
    return math.ceil(physics.jump.rise_time * physics.tick_rate / 3)
