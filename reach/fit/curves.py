"""The curves that a player's own moves trace in empty space."""

from itertools import accumulate

import numpy as np

from reach.fit.flights import Fell, Jumped
from reach.fit.keys import Found, settings_of
from reach.fit.recording import Floats
from reach.fit.strides import Steered
from reach.motion.physics import Physics, derive_physics
from reach.moves.arc import integrate
from reach.moves.run import steer
from reach.moves.tick import PRESS, STICK, Contacts, Keys, Motion

NONE: Keys = frozenset()
HELD, PRESSED = frozenset({"jump"}), frozenset({PRESS + "jump"})
LONGEST_RUN_UP = 10  # seconds


class PlayerCurves:
    """A player's curves, stepped through all its moves. `speed` is the run's at take-off."""

    def __init__(self, physics: Physics, speed: float = 0) -> None:
        self.physics, self._take_off = physics, Contacts(True, speed=speed)
        self._known: dict[object, Floats] = {}
        self._held = [physics.step(physics.standing, self._take_off, PRESSED | HELD)]

    def __call__(self, name: Jumped | Fell | Steered, length: int) -> Floats:
        if len(curve := self._known.get(name, np.empty(0))) < length:
            moves = (
                self._run(name, length) if isinstance(name, Steered) else self._fly(name, length)
            )
            curve = self._known[name] = np.array(list(accumulate(moves, initial=0.0)))
        return curve

    def _fly(self, name: Jumped | Fell, ticks: int) -> list[float]:
        physics = self.physics
        if isinstance(name, Fell):
            return self._go_on(physics.bumped(Motion(-1.0, released=name.released)), NONE, ticks)
        if name.release == 0:
            steps = [physics.step(physics.standing, self._take_off, PRESSED)]
        else:
            while len(self._held) < (name.release or 1):
                self._held.append(physics.step(self._held[-1].motion, Contacts(), HELD))
            steps = self._held[: name.release or 1]
        keys = HELD if name.release is None else NONE
        return [step.dy for step in steps] + self._go_on(steps[-1].motion, keys, ticks - len(steps))

    def _go_on(self, motion: Motion, keys: Keys, ticks: int) -> list[float]:
        moves = []
        for _ in range(ticks):
            step = self.physics.step(motion, Contacts(), keys)
            motion = step.motion
            moves.append(step.dy)
        return moves

    def _run(self, name: Steered, ticks: int) -> list[float]:
        """Each tick's move in x: if the stick changes, as the gain on keeping the speed before."""
        physics = self.physics
        motion = physics.standing if name.on_floor else physics.falling
        keys = frozenset({STICK[1]})
        steering = physics.step(motion, Contacts(name.on_floor), keys).steering
        steady = name.before * steering.speed
        for _ in range(physics.ticks(LONGEST_RUN_UP)):
            steady, before = steer(steering, steady * steering.carry, name.before), steady
            if steady == before:
                break
        if name.before == name.after:
            return [steady * physics.dt] * ticks
        vx, moves = steady, []
        for _ in range(ticks):
            vx = steer(steering, vx * steering.carry, name.after)
            moves.append((vx - steady) * physics.dt)
        return moves


class FoundCurves(PlayerCurves):
    """Quicker curves for the settings that a fit tries, where only a button's changes matter."""

    def __init__(self, found: Found) -> None:
        super().__init__(derive_physics(settings_of(found)))

    def _go_on(self, motion: Motion, keys: Keys, ticks: int) -> list[float]:
        step = self.physics.step(motion, Contacts(), keys)
        moves, motion = [step.dy], step.motion
        integrator, dt, arc = self.physics.integrator, self.physics.dt, self.physics.jump
        vy, (rise, fall), top_speed = motion.vy, arc.gravities(motion.released), arc.max_fall_speed
        for _ in range(ticks - 1):
            dy, vy = integrate(integrator, dt, vy, rise, fall, top_speed)
            moves.append(dy)
        return moves
