"""A player without inertia can follow any path that one with it can, and is far cheaper to search.

So what is out of this player's reach need not be tried with momentum.
"""

from dataclasses import dataclass, fields
from functools import lru_cache

from reach.motion.physics import Physics, Step
from reach.moves.run import steer
from reach.moves.tick import Contacts, Keys, Mode, Motion, Steering


class Flung(Mode, frozen=True):
    """A move has left the player faster than running."""

    speed: float
    mode: Mode | None


@dataclass(frozen=True, eq=False)
class Relaxed(Physics):
    real: Physics

    def step(self, motion: Motion, contacts: Contacts, keys: Keys) -> Step:
        speed, motion = _unwrapped(motion)
        step = self.real.step(motion, contacts, keys)
        steering, top = step.steering, self.air.speed
        speed = speed if step.vx is None else abs(step.vx)
        speed = max(steer(steering, speed, stick) for stick in (-1, 0, 1))
        if steering.speed and not steering.is_direct:
            step = step._replace(steering=Steering(max(speed, top)))
        return step._replace(motion=self._wrapped(speed * steering.carry, step.motion))

    def landed(self, motion: Motion) -> Motion:
        speed, motion = _unwrapped(motion)
        return self._wrapped(speed, self.real.landed(motion))

    def _wrapped(self, speed: float, motion: Motion) -> Motion:
        return motion._replace(mode=Flung(speed, motion.mode)) if speed > self.air.speed else motion


@lru_cache(maxsize=4)
def relaxed(physics: Physics) -> Physics:
    direct = Steering(physics.top_speed)
    same = {field.name: getattr(physics, field.name) for field in fields(physics)}
    return Relaxed(**same | {"ground": direct, "air": direct}, real=physics)


def _unwrapped(motion: Motion) -> tuple[float, Motion]:
    if isinstance(motion.mode, Flung):
        return motion.mode.speed, motion._replace(mode=motion.mode.mode)
    return 0.0, motion
