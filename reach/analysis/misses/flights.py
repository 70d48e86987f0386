"""Real flights from ledges that are reached, and the shortest step from them to a place."""

import math
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from reach.analysis.misses.estimates import TINY, step_length
from reach.analysis.misses.obstacles import CLEAR, Obstacles
from reach.analysis.misses.places import Places
from reach.analysis.misses.take_offs import TrackedSweep
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.search.budget import Budget, OutOfBudget, coarsest
from reach.search.edges import Scripts
from reach.search.nodes import Site
from reach.search.seen import cells
from reach.search.spans.span import Spans
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, Mask, best_of, order_of
from reach.space.pieces import Segments
from reach.space.table import Table
from reach.units import FAR

# Steps to a place are tried from at most about this many of the nearest spans.
MOST_TRIED = 20_000
MOST_PAIRS = 200_000  # pairs of a span and a side that are tried at once


class MissingStep(NamedTuple):
    length: float
    obstacle: int
    origin: int  # the node at which the flight begins
    source: Site  # the last place that it takes off from
    take_off: Point
    closest: Point
    needed: Point
    mistimed: Site | None = None  # the mover that it misses, if it crosses that one's track
    is_to_a_hurdle: bool = False  # it ends at a hazard's top, and more may be needed to cross that

    @property
    def arrives(self) -> bool:
        return self.length <= TINY and self.obstacle == CLEAR

    def rank(self) -> tuple[int, float]:
        return self.obstacle, round(self.length, 3)


class _Moves(Table, frozen=True):
    """Spans, each of which has just moved from `y_before` to `y`."""

    lo: Floats
    hi: Floats
    y_before: Floats
    y: Floats
    start_lo: Floats
    start_hi: Floats
    changes: Ints
    source: Ints
    left: Ints
    cycle: Ints
    clock: Ints


class Flights:
    """The flights of one sweep from `sources`, in which keys may change every `ticks` ticks.

    Unless the player's inputs are all simple, the sweep ends after `allowance` spans.
    """

    def __init__(
        self,
        survey: Survey,
        places: Places,
        obstacles: Obstacles,
        sources: Collection[int],
        ticks: int,
        allowance: float,
    ) -> None:
        self._nodes, self._obstacles = survey.nodes, obstacles
        self.sources, self.ticks = sources, ticks
        world, budget, seen = survey.nodes.world, Budget(math.inf), []
        is_sloping = np.append(world.ledges.is_sloping, False)
        has_height = ~is_sloping[np.append(world.ledges.of_face, NONE)]
        is_upright = np.array([not form.height for form in world.forms])
        is_rough = ticks >= coarsest(survey.physics) > 3
        sweep = TrackedSweep(survey.nodes, survey.physics, ticks, budget, is_rough, places)

        def keep(spans: Spans, scripts: Scripts) -> None:
            budget.limit = math.inf if sweep.is_simple else allowance
            moves = _Moves(
                spans.lo, spans.hi, spans.y_before, spans.y, spans.start_lo, spans.start_hi,
                spans.changes, scripts.source[spans.script], spans.left,
                spans.cycle, spans.clock,
            )  # fmt: skip
            seen.append(moves[has_height[spans.face] & is_upright[spans.form]])

        sweep.watch = keep
        # With momentum, flights would run on across the level.
        sweep.avoided = survey.nodes.mask(survey.reached.difference(sources))
        sweep.add(sources)
        with suppress(OutOfBudget):
            while sweep:
                sweep.run()
        sweep.watch = None  # break the reference cycle, which would keep all the spans in memory
        self._moves, self._take_offs, self.passed = _Moves.join(seen), sweep.take_offs, sweep.passed
        self.spans, self.is_whole = sweep.spans, not sweep

    def nearest(self, outline: Segments, in_passing: bool, within: float) -> MissingStep | None:
        """The shortest step that is clear, or else the least hindered, from flights `within` reach.

        What is met `in_passing`, as a floor is, counts anywhere in a tick's move, not just its end.
        Each side counts only while the mover of its owner, a station, can be there.
        """
        xs, ys = np.sort([[outline.x0, outline.x1], [outline.y0, outline.y1]], axis=1)
        moves = self._moves
        is_level = (moves.y >= ys.min() - within) & (moves.y <= ys.max() + within)
        moves = moves[is_level & (moves.hi >= xs.min() - within) & (moves.lo <= xs.max() + within)]
        time, is_there = self._times(moves, outline.owner)
        left, top = (np.where(is_there, each[0], FAR).min(axis=1)[time] for each in (xs, ys))
        right, bottom = (np.where(is_there, each[1], -FAR).max(axis=1)[time] for each in (xs, ys))
        before = moves.y_before if in_passing else moves.y
        upper, lower = np.minimum(before, moves.y), np.maximum(before, moves.y)
        far = np.maximum(left - moves.hi, moves.lo - right).clip(0)
        least = step_length(far, np.maximum(top - lower, upper - bottom).clip(0))
        order, best, done = np.lexsort((moves.changes, least.round(3))), None, 0
        order = order[left[order] < FAR]
        while done < min(len(order), MOST_TRIED):
            if best and best.obstacle == CLEAR and best.length < least[order[done]] - 1e-3:
                break
            rows = order[done : done + min(3 * done + 64, MOST_PAIRS // len(outline) + 1)]
            row, side = is_there[time[rows]].nonzero()
            row = rows[row]
            steps = _steps(moves.lo[row], moves.hi[row], upper[row], lower[row], outline[side], row)
            step = self._shortest(moves, steps)
            best, done = min(best or step, step, key=MissingStep.rank), done + len(rows)
        return best

    def across(self, x: float, top: float, bottom: float, within: float) -> MissingStep | None:
        """The best level step to an upright line, ranked as in `nearest`. None if it is reached."""
        moves = self._moves
        far, heights = np.maximum(x - moves.hi, moves.lo - x), np.stack([moves.y_before, moves.y])
        end, row = ((far < within) & (top <= heights) & (heights <= bottom)).nonzero()
        if not len(row) or far[row].min() <= TINY:
            return None
        y, start = heights[end, row], np.clip(x, moves.lo[row], moves.hi[row])
        steps = Segments(start, y, np.full(len(row), x), y, row)
        return self._shortest(moves, steps[order_of(far[row])[:MOST_TRIED]])

    def _times(self, moves: _Moves, stations: Ints) -> tuple[Ints, Mask]:
        """An index for the time of each move, and for each time the stations that may be met."""
        timetable = self._nodes.world.timetable
        if not timetable.period[stations].any():
            return np.zeros(len(moves), np.int64), np.ones((1, len(stations)), bool)
        times = cells(moves.cycle, moves.clock)
        _, first, time = np.unique(times, return_index=True, return_inverse=True)
        return time, timetable.is_in_step(
            moves.cycle[first, None], moves.clock[first, None], stations
        )

    def _shortest(self, moves: _Moves, steps: Segments) -> MissingStep:
        """The shortest of the least hindered steps. Each one's owner is its row of `moves`."""
        row = steps.owner
        length = step_length(steps.x1 - steps.x0, steps.y1 - steps.y0)
        take_off = steps.x1.clip(moves.start_lo[row], moves.start_hi[row])
        # Of a run over several ledges, the last one's nearest point is named.
        take_off = np.where(moves.left[row] == moves.source[row], take_off, steps.x0)
        # Of equal steps, that of the simplest and shortest flight is named.
        score = length.round(3) + 1e-4 * moves.changes[row] + 1e-7 * np.abs(take_off - steps.x1)
        # Many spans stop at the same point of a wall, and one of them will do.
        spots = np.stack([steps.x0, steps.y0, steps.x1, steps.y1]).round()
        tried = best_of(cells(*spots), -score)
        tried = tried[order_of(score[tried])]
        for batch in (tried[:16], tried):
            met = self._obstacles.along(steps[batch])
            if met.min() == CLEAR:
                break
        best = tried[met.argmin()]
        return MissingStep(
            float(length[best]),
            int(met.min()),
            int(moves.source[row[best]]),
            *self._take_offs.nearest(int(moves.left[row[best]]), take_off[best]),
            (float(steps.x0[best]), float(steps.y0[best])),
            (float(steps.x1[best]), float(steps.y1[best])),
        )


def _steps(
    lo: Floats, hi: Floats, top: Floats, bottom: Floats, sides: Segments, owner: Ints
) -> Segments:
    """The steps from each box to its side: to both ends, and to points in line with its corners."""
    run, drop = sides.x1 - sides.x0, sides.y1 - sides.y0
    across = (np.stack([lo, hi]) - sides.x0) / np.where(run, run, np.inf)
    down = (np.stack([top, bottom]) - sides.y0) / np.where(drop, drop, np.inf)
    share = np.concatenate([across, down, [0 * lo, 0 * lo + 1]]).clip(0, 1)
    x, y = sides.x0 + share * run, sides.y0 + share * drop
    x0, y0 = x.clip(lo, hi).ravel(), y.clip(top, bottom).ravel()
    return Segments(x0, y0, x.ravel(), y.ravel(), np.tile(owner, len(share)))
