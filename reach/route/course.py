"""Choosing the stick for a rehearsed flight: keyboard values, few changes, and room at corners."""

import math
from typing import NamedTuple

import numpy as np

from reach.moves.tick import Form
from reach.route.walk import NOISE, Interval
from reach.search.spans.span import Trail
from reach.search.steps.table import Steps
from reach.simulator.player import Simulator
from reach.space.faces import NONE


class Style(NamedTuple):
    """How closely to follow a rehearsed flight. Distances are in ticks of running."""

    clearance: float
    early: bool = False  # pass each corner a tick early: some engines move on both axes at once
    slack: float = 0.0  # how far the body may stray from the rehearsed flight
    analog: bool = False


# From the most forgiving to the one that should always work.
STYLES = (
    *(Style(clearance, early=True) for clearance in (3, 2, 1, 0.4, 0.05)),
    *(Style(clearance) for clearance in (2, 0.4, 0.05)),
    Style(0.4, slack=0.5),
    Style(0),
    Style(0.4, analog=True),
    Style(0, analog=True),
)


class Course:
    """Chooses the stick for each tick of a rehearsed flight.

    `path` has a span for the start and one for each tick, and `steps` a row for each tick.
    """

    def __init__(self, simulator: Simulator, steps: Steps, forms: list[Form], path: Trail) -> None:
        self._simulator = simulator
        self._colliders = [simulator.colliders[forms[form]] for form in steps.form.tolist()]
        self._stride = simulator.physics.stride
        self.spans: list[Interval] = list(zip(path.lo.tolist(), path.hi.tolist(), strict=True))
        self._starts = list(
            zip(path.start_lo[1:].tolist(), path.start_hi[1:].tolist(), strict=True)
        )
        self._travels = list(
            zip(path.travel_lo[1:].tolist(), path.travel_hi[1:].tolist(), strict=True)
        )
        self._sticks = list(zip(steps.stick_lo.tolist(), steps.stick_hi.tolist(), strict=True))
        carried = simulator.world.timetable.dx[path.station[:-1]] * path.is_riding[1:]
        moves = steps.least + carried, steps.most + carried
        self._moves = list(zip(*(move.tolist() for move in moves), strict=True))
        # A corner or a steep face moves the body aside, if the stick takes it there.
        self._is_moved = (np.abs(path.travel_hi[1:] - moves[1]) > NOISE) & (path.lo == path.hi)[1:]
        # The ends of a span need room only where something has cut it short.
        widest = path.lo[:-1] + path.travel_lo[1:], path.hi[:-1] + path.travel_hi[1:]
        is_cut = path.lo[1:] > widest[0] + NOISE, path.hi[1:] < widest[1] - NOISE
        cuts = np.where(is_cut[0], path.lo[1:], -np.inf), np.where(is_cut[1], path.hi[1:], np.inf)
        self._cuts: list[Interval] = [
            self.spans[0],
            *zip(*(c.tolist() for c in cuts), strict=True),
        ]
        heights = path.y_before[1:].tolist()
        self._falls = list(zip(heights, steps.dy.tolist(), steps.layer.tolist(), strict=True))
        self._walls = [(False, False)] + [
            (is_direct and self._rubs(tick, -1), is_direct and self._rubs(tick, 1))
            for tick, is_direct in enumerate((steps.is_direct == 1).tolist())
        ]

    def _rubs(self, tick: int, side: int) -> bool:
        """Whether a wall cuts a tick's span short on one side, well below the wall's top.

        To rub along it there does no harm, and saves a change of input.
        """
        x, y = self._cuts[tick + 1][side > 0], self._falls[tick][0]
        if not math.isfinite(x):
            return False
        _, wall = self._colliders[tick].wall_ahead(x, y, side, 0.0)
        clear = self._stride + self._simulator.world.body.step_height
        return wall is not None and wall.top <= y - clear

    def corridor(self, style: Style) -> list[Interval] | None:
        """After each tick, the x from which the rest of the flight can still be made."""
        corridor, slack = [], style.slack * self._stride + NOISE
        lo, hi = self.spans[-1]
        for tick in reversed(range(len(self.spans))):
            (left, right), (least, most) = self._cuts[tick], self.spans[tick]
            room = min(style.clearance * self._stride, (most - least) / 3)
            walls = self._walls[tick]
            lo, hi = max(lo, left + room * (not walls[0])), min(hi, right - room * (not walls[1]))
            if lo > hi + NOISE:
                return None
            corridor.append((lo - slack, hi + slack))
            if tick:
                (least, most), start = self._travels[tick - 1], self._starts[tick - 1]
                lo, hi = max(lo - most, start[0]), min(hi - least, start[1])
                if style.early and tick > 1:
                    lo, hi = max(lo, left), min(hi, right)
        return corridor[::-1]

    def _after(self, tick: int, x: float, stick: float) -> float:
        """Where a tick is expected to take the body."""
        (first, last), (least, most) = self._sticks[tick], self._moves[tick]
        (lo, hi), walls = self.spans[tick + 1], self._walls[tick + 1]
        if first == last:
            return min(max(x + sum(self._travels[tick]) / 2, lo), hi)
        dx = least + (most - least) * (stick - first) / (last - first)
        if self._is_moved[tick]:
            collider, (y, dy, layer) = self._colliders[tick], self._falls[tick]
            x, y, _ = collider.move_x(x, y, dx)
            return x if layer == NONE else collider.move_y(x, y, y + dy, layer)[0]
        to = x + dx
        return lo if walls[0] and to < lo <= x else hi if walls[1] and x <= hi < to else to

    def sticks(
        self, x: float, stick: float, corridor: list[Interval], analog: bool
    ) -> list[float] | None:
        """The stick for each tick, held while the body stays in the corridor. None on failure."""

        def hold(stick: float) -> list[tuple[float, float]]:
            held, at = [], x
            for tick in range(len(sticks), len(self._sticks)):
                (first, last), (lo, hi) = self._sticks[tick], corridor[tick + 1]
                allowed = min(max(stick, first), last)
                at = self._after(tick, at, allowed)
                if first < last and not lo <= at <= hi:
                    break
                held.append((allowed, at))
            return held

        sticks: list[float] = []
        while (tick := len(sticks)) < len(self._sticks):
            toward = (x < corridor[-1][0]) - (x > corridor[-1][1])
            keys = dict.fromkeys([stick if stick in (-1, 0, 1) else toward, toward, 0, 1, -1])
            held = max(map(hold, keys), key=len)
            if not held and analog:
                (first, last), (least, most) = self._sticks[tick], self._moves[tick]
                lo, hi = max(corridor[tick + 1][0], x + least), min(corridor[tick + 1][1], x + most)
                share = ((lo + hi) / 2 - x - least) / ((most - least) or 1)
                held = hold(first + share * (last - first))[:1]
            if not held:
                return None
            sticks += [each for each, _ in held]
            stick, x = held[-1]
        return sticks
