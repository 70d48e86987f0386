"""What a jump measures when it is flown in empty space."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, takewhile

from msgspec import Struct

from reach.motion.physics import Physics
from reach.moves.run import steer
from reach.moves.tick import PRESS, Contacts, Steering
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
    distance: float  # covered by a full jump on flat ground, after a run; the rest are from a stand


def heights(physics: Physics, release_tick: int | None = None, speed: float = 0) -> Iterator[float]:
    """The height above the take-off after each tick, without end. Release on tick 0 is a tap.

    `speed` is the run's at take-off.
    """
    motion, height = physics.standing, 0.0
    take_off = Contacts(floor=True, speed=physics.felt_speed(physics.speed_steps(speed)))
    for tick in count():
        keys = [PRESS + "jump"] * (tick == 0) + ["jump"] * (
            release_tick is None or tick < release_tick
        )
        step = physics.step(motion, Contacts() if tick else take_off, frozenset(keys))
        motion, height = step.motion, height - step.dy
        yield height


def flight(physics: Physics, release_tick: int | None = None, speed: float = 0) -> list[float]:
    """The heights of a jump on flat ground, from take-off to landing."""
    flown = heights(physics, release_tick, speed)
    return [0.0, *takewhile(lambda height: height > EPSILON, flown), 0.0]


@lru_cache(maxsize=16)
def measure(physics: Physics) -> Figures:
    arc, full = physics.jump, flight(physics)
    speed = running_speed(physics)
    running = flight(physics, speed=speed) if physics.feels_speed else full
    return Figures(
        jump_speed=arc.speed,
        rise_gravity=arc.rise_gravity,
        fall_gravity=arc.fall_gravity,
        release_gravity=arc.release_gravity,
        apex=max(full),
        min_apex=max(flight(physics, release_tick=0)),
        air_ticks=len(full) - 1,
        rise_ticks=full.index(max(full)),
        distance=_distance(physics, speed, len(running) - 1),
    )


def running_speed(physics: Physics) -> float:
    """The speed after a long run-up: on foot, or in hops if the air is faster."""
    return max(_settled(physics.ground), _settled(physics.air))


def _settled(steering: Steering) -> float:
    """The speed that a held stick comes to. Under drag that is less than it asks for."""
    lost = 1 - steering.undragged
    most = steering.accelerate / lost if lost else math.inf
    return min(steering.speed, most) * steering.undragged


def widest_gap(physics: Physics, body_width: float, rise: float) -> float | None:
    """The gap that a running jump just fails to clear, to a ledge `rise` higher; None if too high.

    The body may overhang both ledges, which adds its width.
    """
    highest = max(flight(physics, speed=physics.top_speed)) if physics.feels_speed else 0
    lowest = min(rise - physics.step_height, 0.0) - max(physics.jump.height, highest)
    gaps = []
    for lead, start, speed in _take_offs(physics, lowest):
        ticks = _ticks_above(physics, rise - start, speed)
        if ticks:
            gaps.append(lead + _distance(physics, speed, ticks) + body_width)
    return max(gaps, default=None)


def _take_offs(physics: Physics, lowest: float) -> Iterator[tuple[float, float, float]]:
    """How far past the edge, how high and how fast each jump can start, through coyote time."""
    lead, height, motion, speed = 0.0, 0.0, physics.standing, running_speed(physics)
    for tick in count():
        if not motion.coyote or height < lowest:
            return
        yield lead, height, speed
        speed = steer(physics.air if tick else physics.ground, speed, 1)
        lead += speed * physics.dt
        step = physics.step(motion, Contacts(), frozenset())
        motion, height = step.motion, height - step.dy


def air_speeds(physics: Physics, speed: float, ticks: int) -> list[float]:
    """The speed on each of so many ticks with the stick held, from a take-off at `speed`."""
    return [speed := steer(physics.air, speed, 1) for _ in range(ticks)]


def _distance(physics: Physics, speed: float, ticks: int) -> float:
    return math.fsum(air_speeds(physics, speed, ticks)) * physics.dt


def _ticks_above(physics: Physics, rise: float, speed: float) -> int:
    """The last tick of a full jump whose x move can end on a ledge `rise` above the take-off."""
    last, before = 0, 0.0
    for tick, height in enumerate(heights(physics, speed=speed), 1):
        if before >= rise - physics.step_height - EPSILON:
            last = tick
        elif height < before:
            break
        before = height
    return last
