"""A player without inertia can follow any path that one with it can, and is far cheaper to search.

So what is out of this player's reach need not be tried with momentum.
"""

import math
from functools import lru_cache

from msgspec.structs import astuple, replace

from reach.motion.physics import Physics, Step
from reach.moves.run import steer
from reach.moves.tick import Contacts, Keys, Mode, Motion, Steering
from reach.units import EPSILON

# In the air, speed is rounded up to so many steps of running. One that fades slowly would otherwise
# multiply the motions by each tick of its fading.
SPEEDS_IN_AIR = 16


class Flung(Mode, frozen=True):
    """A move has left the player faster than running."""

    speed: float
    mode: Mode | None


class Relaxed(Physics, frozen=True):
    real: Physics

    def step(self, motion: Motion, contacts: Contacts, keys: Keys) -> Step:
        speed, motion = _unwrapped(motion)
        top = self.air.speed
        step = self._step_at_any_speed(motion, contacts, keys, max(speed, top))
        steering = step.steering
        speed = speed if step.vx is None else abs(step.vx)
        speed = _fastest(steering, speed)
        if steering.speed and not steering.is_direct:
            step = step._replace(steering=Steering(max(speed, top)))
        speed, grain = speed * steering.carry, top / SPEEDS_IN_AIR
        if not step.on_floor:
            speed = math.ceil(speed / grain - EPSILON) * grain
        return step._replace(motion=self._wrapped(speed, step.motion))

    def _step_at_any_speed(
        self, motion: Motion, contacts: Contacts, keys: Keys, top: float
    ) -> Step:
        """The real player's step. Where a rule depends on the speed, that is asked like a key."""
        step, asked = self.real.step(motion, contacts, keys), list[str]()
        for quarters in (4, 3, 2, 1) if self.real.feels_speed and step.did else ():
            asked.append(f"speed {quarters}")
            fast = self.real.step(motion, contacts._replace(speed=top * quarters / 4), keys)
            if fast == step or asked[-1] in keys:
                return fast._replace(asked=(*step.asked, *asked * (fast != step)))
        return step._replace(asked=(*step.asked, *asked))

    def landed(self, motion: Motion) -> Motion:
        speed, motion = _unwrapped(motion)
        return self._wrapped(speed, self.real.landed(motion))

    def _wrapped(self, speed: float, motion: Motion) -> Motion:
        return motion._replace(mode=Flung(speed, motion.mode)) if speed > self.air.speed else motion


@lru_cache(maxsize=4)
def relaxed(physics: Physics, has_slopes: bool = False) -> Physics:
    """The player without inertia.

    Slopes are left at points a stride apart, so with slopes it gains a stride by the apex.
    """
    gain = has_slopes / max(physics.jump.rise_time * physics.tick_rate, 1)
    direct = Steering(physics.top_speed * (1 + gain))
    same = Relaxed(*astuple(physics), real=physics)  # type: ignore[misc]
    return replace(same, ground=direct, air=direct, feels_speed=False)


@lru_cache(maxsize=1024)
def _fastest(steering: Steering, speed: float) -> float:
    """The most speed that steering could ever give, which a relaxed player has at once."""
    return max(steering.speed, *(steer(steering, speed, stick) for stick in (-1, 0, 1)))


def _unwrapped(motion: Motion) -> tuple[float, Motion]:
    if isinstance(motion.mode, Flung):
        return motion.mode.speed, motion._replace(mode=motion.mode.mode)
    return 0.0, motion
