"""What a jump measures when it is flown in empty space."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, takewhile

from msgspec import Struct

from reach.motion.physics import Physics
from reach.moves.tick import PRESS, Contacts
from reach.units import EPSILON


class Figures(Struct, frozen=True):
    jump_speed: float
    rise_gravity: float
    fall_gravity: float
    release_gravity: float
    apex: float
    min_apex: float
    air_ticks: int
    rise_ticks: int
    distance: float  # covered by a full jump on flat ground, at top speed


def heights(physics: Physics, release_tick: int | None = None) -> Iterator[float]:
    """The height above the take-off after each tick, without end. Release on tick 0 is a tap."""
    motion, height = physics.standing, 0.0
    for tick in count():
        keys = [PRESS + "jump"] * (tick == 0) + ["jump"] * (
            release_tick is None or tick < release_tick
        )
        step = physics.step(motion, Contacts(floor=tick == 0), frozenset(keys))
        motion, height = step.motion, height - step.dy
        yield height


def flight(physics: Physics, release_tick: int | None = None) -> list[float]:
    """The heights of a jump on flat ground, from take-off to landing."""
    return [0.0, *takewhile(lambda height: height > EPSILON, heights(physics, release_tick)), 0.0]


@lru_cache(maxsize=16)
def measure(physics: Physics) -> Figures:
    arc, full = physics.jump, flight(physics)
    air_ticks = len(full) - 1
    return Figures(
        jump_speed=arc.speed,
        rise_gravity=arc.rise_gravity,
        fall_gravity=arc.fall_gravity,
        release_gravity=arc.release_gravity,
        apex=max(full),
        min_apex=max(flight(physics, release_tick=0)),
        air_ticks=air_ticks,
        rise_ticks=full.index(max(full)),
        distance=air_ticks * physics.air.speed * physics.dt,
    )


def widest_gap(physics: Physics, body_width: float, rise: float) -> float | None:
    """The gap that a running jump just fails to clear, to a ledge `rise` higher; None if too high.

    The body may overhang both ledges, which adds its width.
    """
    lowest = min(rise - physics.step_height, 0.0) - physics.jump.height
    gaps = []
    for lead, start in _take_offs(physics, lowest):
        ticks = _ticks_above(physics, rise - start)
        if ticks:
            gaps.append(lead + ticks * physics.air.speed * physics.dt + body_width)
    return max(gaps, default=None)


def _take_offs(physics: Physics, lowest: float) -> Iterator[tuple[float, float]]:
    """How far past the edge and how high each jump can start: on it, then in coyote time."""
    lead, height, motion = 0.0, 0.0, physics.standing
    for tick in count():
        if not motion.coyote or height < lowest:
            return
        yield lead, height
        lead += (physics.air if tick else physics.ground).speed * physics.dt
        step = physics.step(motion, Contacts(), frozenset())
        motion, height = step.motion, height - step.dy


def _ticks_above(physics: Physics, rise: float) -> int:
    """The last tick of a full jump whose x move can end on a ledge `rise` above the take-off."""
    last, before = 0, 0.0
    for tick, height in enumerate(heights(physics), 1):
        if before >= rise - physics.step_height - EPSILON:
            last = tick
        elif height < before:
            break
        before = height
    return last
