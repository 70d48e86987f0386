"""How finely a sweep searches. A search climbs this ladder only where an answer is still open."""

import math
from dataclasses import dataclass, replace

from reach.motion.physics import AT_ONCE, Physics
from reach.space.world import World

NEVER = 0
# In jump heights. A longer fall goes on as a new launch, so that it can be thinned.
LONG_FALL = 4


@dataclass(frozen=True)
class Resolution:
    release: int  # a jump from the ground is released on every nth tick,
    later_release: int  # and an air or wall jump on every nth, or NEVER
    height: float  # of moves begun within this many pixels of height, only some are flown;
    # if it is infinite, only the highest
    spacing: float  # pixels between the points at which a slope is sampled
    slack: float  # the widest hole in x that dropping a span may leave
    steer: int  # with momentum, the stick changes on every nth tick,
    speed: float  # and horizontal speeds this close count as alike
    chain: float = math.inf  # the most moves in one flight
    drop: float = math.inf  # no flight is followed further down than this

    @property
    def hops(self) -> bool:
        """Whether a landing goes on at speed. Chains of such hops have no natural end."""
        return self.chain == math.inf


@dataclass(frozen=True)
class Ladder:
    glance: Resolution  # for a first look from every ledge
    required: tuple[Resolution, ...]  # all are searched before anything is called out of reach
    optional: tuple[Resolution, ...]  # tried as well while they are cheap
    timing: Resolution  # for windows: every release tick, and every step of a slope
    furthest: Resolution  # for near misses

    @property
    def rungs(self) -> tuple[Resolution, ...]:
        return *self.required, *self.optional


def ladder(physics: Physics) -> Ladder:
    rise = max(1.0, physics.jump.rise_time * physics.tick_rate)
    height, step, air = physics.jump.height, physics.air.speed * physics.dt, physics.air
    rate = air.accelerate if air.accelerate < AT_ONCE else air.speed

    def rung(releases: float, later: float, heights: int, steps: float, speeds: int) -> Resolution:
        steer = round(min(max(air.speed / rate, rise / 3), 1.5 * rise) / speeds) or 1
        return Resolution(
            release=math.ceil(rise / min(releases, rise)),
            later_release=math.ceil(rise / min(later, rise)) if later else NEVER,
            height=height / heights,
            spacing=step * steps,
            slack=min(height / heights, step * steps) / 2,
            steer=steer,
            speed=max(min(rate * steer, air.speed / speeds), air.speed / speeds / 4),
        )

    every, rich = math.inf, richness(physics)
    quick = replace(rung(1 if rich else 3, 0, heights=2, steps=8, speeds=1), slack=step * rise / 2)
    coarse = rung(4, later=2, heights=6, steps=4, speeds=2)
    medium = rung(every, later=2, heights=8, steps=3, speeds=2)
    fine = rung(32 if rich else every, later=6, heights=32, steps=1, speeds=4)
    finest = rung(every, later=every, heights=256, steps=0.25, speeds=12)
    moves = 2 + len(physics.air_jumps) + physics.dashes + bool(physics.climb_speed)
    near = LONG_FALL * height
    timing = (replace(fine, slack=step / 2), medium, quick)[min(rich, 2)]
    timing = replace(timing, release=1, spacing=step, chain=moves + 1, drop=near)
    furthest = replace(timing, drop=math.inf)
    if rich:
        furthest = replace(quick, height=height / 4, spacing=step, chain=moves)
    if rich > 1:
        glance = replace(quick, height=math.inf, chain=2, drop=1.5 * height)
        required = replace(quick, chain=moves - 1), coarse
        return Ladder(glance, required, (medium, fine), timing, furthest)
    glance = replace(quick, chain=moves, drop=near)
    if physics.has_momentum:
        required = replace(coarse, chain=moves), coarse
        return Ladder(glance, required, (fine, finest), timing, furthest)
    required = (coarse, fine) if rich else (replace(fine, drop=near), coarse)
    return Ladder(glance, required, (finest,), timing, furthest)


def is_plain(world: World, physics: Physics) -> bool:
    """Whether a single flight is exact once it has every release tick: nothing in it is sampled."""
    return not (richness(physics) or physics.coyote_ticks or world.faces.slope.any())


def richness(physics: Physics) -> int:
    """How many things multiply the states of a flight."""
    extras = (physics.has_momentum, physics.dashes, physics.wall_jump, *physics.air_jumps)
    return sum(map(bool, extras))
