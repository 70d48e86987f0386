"""How finely a sweep searches. A search climbs this ladder only where an answer is still open."""

import math
from dataclasses import dataclass

from reach.motion.physics import AT_ONCE, Physics


@dataclass(frozen=True)
class Resolution:
    release: int  # a jump from the ground is released on every nth tick,
    later_release: int  # and an air or wall jump on every nth
    height: float  # of moves begun within this many pixels of height, only some are flown
    spacing: float  # pixels between the points at which a slope is sampled
    steer: int  # with momentum, the stick changes on every nth tick,
    speed: float  # and horizontal speeds this close count as alike
    chain: float  # the most moves in one flight

    @property
    def slack(self) -> float:
        """The widest hole in x that dropping a span may leave."""
        return min(self.height, self.spacing) / 2


def ladder(physics: Physics) -> list[Resolution]:
    """From coarse to fine. The first rung is for a quick look from every ledge."""
    rise = max(1.0, physics.jump.rise_time * physics.tick_rate)
    height, step = physics.jump.height, physics.air.speed * physics.dt
    moves = 3 + len(physics.air_jumps) + physics.dashes + bool(physics.climb_speed)

    def rung(releases: float, later: float, heights: int, steps: float, speeds: int) -> Resolution:
        air = physics.air
        rate = air.accelerate if air.accelerate < AT_ONCE else air.speed
        steer = round(min(max(air.speed / rate, rise / 3), 1.5 * rise) / speeds) or 1
        return Resolution(
            release=math.ceil(rise / min(releases, rise)),
            later_release=math.ceil(rise / min(later, rise)),
            height=height / heights,
            spacing=step * steps,
            steer=steer,
            speed=min(rate * steer, air.speed / speeds),
            chain=moves if releases < math.inf else math.inf,
        )

    return [
        rung(releases=3, later=1, heights=2, steps=8, speeds=1),
        rung(releases=math.inf, later=2, heights=8, steps=3, speeds=2),
        rung(releases=math.inf, later=6, heights=32, steps=1, speeds=4),
        rung(releases=math.inf, later=math.inf, heights=256, steps=0.25, speeds=12),
    ]


def richness(physics: Physics) -> int:
    """How many things multiply the states of a flight."""
    extras = (physics.has_momentum, physics.dashes, physics.wall_jump, *physics.air_jumps)
    return sum(map(bool, extras))
