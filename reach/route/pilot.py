"""Choosing the stick for a traced flight: keyboard values, few changes, and room at corners."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reach.route.take import Take
from reach.route.trace import NOISE, Interval, Step
from reach.simulator.player import NO_BUTTONS, Player, Simulator
from reach.space.faces import FIXED, NONE

# Ticks for which the last input is held if the flight has not quite arrived.
OVERTIME = 6
# Ticks on the ground before a jump. An engine may land later than we do, and would miss the press.
SETTLE = 3


@dataclass(frozen=True)
class Style:
    """Distances are in ticks of running."""

    clearance: float
    slack: float = 0.0  # how far the body may stray from the traced flight
    analog: bool = False
    early: bool = False  # pass each corner a tick early: some engines move on both axes at once


# From the most forgiving to the one that always works.
STYLES = (
    *(Style(clearance, early=True) for clearance in (3, 2, 1, 0.4, 0.05)),
    *(Style(clearance, slack) for clearance in (3, 2, 1, 0.4) for slack in (0, 0.5)),
    Style(0.05),
    Style(0, slack=0.5),
    Style(0),
    Style(0.4, analog=True),
    Style(0, analog=True),
)


def fly(
    simulator: Simulator,
    player: Player,
    steps: list[Step],
    arrive: Callable[[Take], bool],
    station: int,
) -> Take | None:
    """Play the steps from where the player is, until `arrive` accepts."""
    for style in STYLES:
        take = Take(simulator, player)
        if _Pilot(take, steps, style, station).fly(arrive):
            return take
    return None


class _Pilot:
    def __init__(self, take: Take, steps: list[Step], style: Style, station: int) -> None:
        self._take, self._steps, self._style, self._station = take, steps, style, station
        physics = take.simulator.physics
        self._stride = physics.ground.speed * physics.dt
        self._slack = style.slack * self._stride + NOISE
        self._corridor = self._find_corridor()

    def fly(self, arrive: Callable[[Take], bool]) -> bool:
        take, steps = self._take, self._steps
        if any(lo > hi + NOISE for lo, hi in self._corridor) or not self._get_to_start():
            return False
        run_up = sum(step.mode.from_rest for step in steps[1:])
        if steps[run_up + 1 :] and "jump" in steps[run_up + 1].press:
            take.pause(SETTLE - run_up - len(take.inputs))
        take.take_off = len(take.inputs) + run_up
        tick, move = 1, take.inputs[-1].move if take.inputs else 0
        while not arrive(take):
            if tick >= len(steps):
                if take.player.dead or take.player.finished or tick == len(steps) + OVERTIME:
                    return False
                take.hold(move, station=self._station)
                tick += 1
                continue
            move, ticks = self._choose(tick, move)
            if not ticks:
                return False
            for _ in range(ticks):
                self._play(tick, move)
                tick += 1
                if arrive(take):
                    return True
        return True

    def _find_corridor(self) -> list[Interval]:
        """For each step, the x from which the rest of the flight can still be made."""
        corridor = []
        lo, hi = -math.inf, math.inf
        for tick in reversed(range(len(self._steps))):
            step = self._steps[tick]
            left, right = (self._berth(tick, side) for side in (-1, 1))
            lo = max(lo, step.clear_of[0] + left, step.within[0])
            hi = min(hi, step.clear_of[1] - right, step.within[1])
            corridor.append((lo, hi))
            lo, hi = lo - step.travel[1], hi - step.travel[0]
            if self._style.early and tick > 1 and self._steps[tick - 1].y is not None:
                lo, hi = max(lo, step.clear_of[0]), min(hi, step.clear_of[1])
        return corridor[::-1]

    def _berth(self, tick: int, side: int) -> float:
        step, collider = self._steps[tick], self._take.simulator.collider
        x = step.clear_of[side > 0]
        if math.isinf(x) or (math.isfinite(step.within[side < 0]) and step.mode.grounded):
            return 0.0
        # To rub along a wall does no harm below its top, and saves a change of input.
        heights = (step.y_before, step.y_before - self._stride)
        if step.stick is None and all(collider.wall_ahead(x, y, side, 0.0)[1] for y in heights):
            return 0.0
        return min(self._style.clearance * self._stride, step.room / 3)

    def _get_to_start(self) -> bool:
        lo, hi = self._corridor[0]
        if not self._steps[0].mode.grounded:
            return True
        return self._take.walk(
            (lo - self._slack + NOISE, hi + self._slack - NOISE), self._style.analog
        )

    def _choose(self, tick: int, last: float) -> tuple[float, int]:
        """The stick to hold next, and for how many ticks."""
        step, x = self._steps[tick], self._take.player.x
        if step.stick is not None:
            return step.stick, self._lasts(tick, step.stick, most=1)
        lo, hi = self._corridor[-1]
        toward = int(x < lo) - int(x > hi)
        keys = dict.fromkeys([last if last in (-1, 0, 1) else toward, toward, 0, 1, -1])
        ticks, move = max(
            ((self._lasts(tick, move), move) for move in keys), key=lambda held: held[0]
        )
        if ticks or not self._style.analog:
            return move, ticks
        physics = self._take.simulator.physics
        reach = (physics.climb_speed if step.mode.climbing else physics.air.speed) * physics.dt
        lo, hi = max(self._corridor[tick][0], x - reach), min(self._corridor[tick][1], x + reach)
        for move in (((lo + hi) / 2 - x) / reach, *np.linspace(-1, 1, 81).tolist()):
            if self._lasts(tick, move := min(max(move, -1), 1), most=1):
                return move, 1
        return 0, 0

    def _lasts(self, first: int, move: float, most: float = math.inf) -> int:
        """For how many ticks a stick keeps the body in the corridor."""
        take, start, tick = self._take, len(self._take.inputs), first
        while tick < min(len(self._steps), first + most):
            if tick > first and self._steps[tick].stick is not None:
                break
            if not self._fits(tick, self._play(tick, move)):
                break
            tick += 1
        take.rewind(start)
        return tick - first

    def _play(self, tick: int, move: float) -> Player:
        take, step = self._take, self._steps[tick]
        # A climb that has met a ceiling goes on as a hang.
        keep = step.mode.press if step.mode.climbing and step.y != step.y_before else NO_BUTTONS
        station = self._station if tick == len(self._steps) - 1 else FIXED
        slides = not (step.slides or step.press) and take.simulator.slides(take.player, move)
        player = take.hold(move, step.press, keep, step.cuts_jump, station)
        if slides and player.floor == NONE:  # unless it stepped onto the wall's top
            take.rewind(len(take.inputs) - 1)
            return take.hold(0, step.press, keep, step.cuts_jump, station)
        return player

    def _fits(self, tick: int, player: Player) -> bool:
        (lo, hi), y = self._corridor[tick], self._steps[tick].y
        on_course = y is None or abs(player.y - y) <= 1e-4 + 2 * self._slack
        ended_early = player.finished and tick < len(self._steps) - 1
        slack = self._slack + 1e-6 * (lo == hi)
        return (
            lo - slack <= player.x <= hi + slack and on_course and not (player.dead or ended_early)
        )
