"""Real flights from ledges that are reached, and the shortest step from them to a place."""

import math
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from reach.analysis.misses.estimates import TINY, step_length
from reach.analysis.misses.obstacles import CLEAR, Obstacles
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.search.budget import Budget, OutOfBudget, coarsest
from reach.search.edges import Scripts
from reach.search.seen import cells
from reach.search.spans import Spans
from reach.search.sweep import Sweep
from reach.space.faces import NONE
from reach.space.intervals import Floats, Ints, best_of, order_of
from reach.space.pieces import Segments
from reach.space.table import Table

# Steps to a place are tried from no more than about so many of the nearest spans.
MOST_TRIED = 20_000


class Step(NamedTuple):
    length: float
    obstacle: int
    origin: int  # where the flight begins,
    source: int  # and what it leaves last
    take_off: Point
    closest: Point
    needed: Point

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


class Flights:
    """Keys may change every `ticks` ticks. Unless the player's inputs are all simple, the sweep
    ends after `allowance` spans."""

    def __init__(
        self,
        survey: Survey,
        obstacles: Obstacles,
        sources: Collection[int],
        ticks: int,
        allowance: float,
    ) -> None:
        self._survey, self._obstacles, self.sources, self.ticks = survey, obstacles, sources, ticks
        world, budget, seen = survey.nodes.world, Budget(math.inf), []
        is_sloping = np.append(world.ledges.is_sloping, False)
        has_height = ~is_sloping[np.append(world.ledges.of_face, NONE)]
        is_upright = np.array([not form.height for form in world.forms])
        is_rough = ticks >= coarsest(survey.physics) > 3
        sweep = Sweep(survey.nodes, survey.physics, ticks, budget, is_rough=is_rough)

        def keep(spans: Spans, scripts: Scripts) -> None:
            budget.limit = math.inf if sweep.is_simple else allowance
            moves = _Moves(
                spans.lo, spans.hi, spans.y_before, spans.y, spans.start_lo, spans.start_hi,
                spans.changes, scripts.source[spans.script], spans.left,
            )  # fmt: skip
            seen.append(moves[has_height[spans.face] & is_upright[spans.form]])

        sweep.watch = keep
        # With momentum, flights would run on across the level.
        sweep.avoided = survey.nodes.mask(survey.reached.difference(sources))
        sweep.add(sources)
        with suppress(OutOfBudget):
            while sweep:
                sweep.run()
        sweep.watch = None  # each holds the other, which would keep all the spans in memory
        self._moves = _Moves.join(seen)
        self.spans, self.is_whole = sweep.spans, not sweep

    def nearest(self, outline: Segments, in_passing: bool, within: float) -> Step | None:
        """The shortest step that is clear, or else the least hindered, from flights `within` reach.

        What is met `in_passing`, as a floor is, counts anywhere in a tick's move, not just its end.
        """
        xs, ys = np.append(outline.x0, outline.x1), np.append(outline.y0, outline.y1)
        left, right, top, bottom = xs.min(), xs.max(), ys.min(), ys.max()
        moves = self._moves
        is_level = (moves.y >= top - within) & (moves.y <= bottom + within)
        moves = moves[is_level & (moves.hi >= left - within) & (moves.lo <= right + within)]
        before = moves.y_before if in_passing else moves.y
        upper, lower = np.minimum(before, moves.y), np.maximum(before, moves.y)
        far = np.maximum(left - moves.hi, moves.lo - right).clip(0)
        least = step_length(far, np.maximum(top - lower, upper - bottom).clip(0))
        order, best, done = np.lexsort((moves.changes, least.round(3))), None, 0
        while done < min(len(order), MOST_TRIED):
            if best and best.obstacle == CLEAR and best.length < least[order[done]] - 1e-3:
                break
            rows = order[done : 4 * done + 64]
            step = self._shortest(moves[rows], upper[rows], lower[rows], outline)
            best, done = min(best or step, step, key=Step.rank), done + len(rows)
        return best

    def _shortest(self, moves: _Moves, upper: Floats, lower: Floats, outline: Segments) -> Step:
        row = np.arange(len(moves)).repeat(len(outline))
        sides = outline[np.tile(np.arange(len(outline)), len(moves))]
        steps = _steps(moves.lo[row], moves.hi[row], upper[row], lower[row], sides, row)
        row = steps.owner
        length = step_length(steps.x1 - steps.x0, steps.y1 - steps.y0)
        take_off = steps.x1.clip(moves.start_lo[row], moves.start_hi[row])
        # Of a run over several ledges, the last one's nearest point is named.
        take_off = np.where((moves.left == moves.source)[row], take_off, steps.x1)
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
        source = int(moves.left[row[best]])
        return Step(
            float(length[best]),
            int(met.min()),
            int(moves.source[row[best]]),
            source,
            self._survey.nodes.point_on(source, take_off[best]),
            (float(steps.x0[best]), float(steps.y0[best])),
            (float(steps.x1[best]), float(steps.y1[best])),
        )


def _steps(
    lo: Floats, hi: Floats, top: Floats, bottom: Floats, sides: Segments, owner: Ints
) -> Segments:
    """From each box to its side: to the two ends, and to the points level with its corners."""
    run, drop = sides.x1 - sides.x0, sides.y1 - sides.y0
    across = (np.stack([lo, hi]) - sides.x0) / np.where(run, run, np.inf)
    down = (np.stack([top, bottom]) - sides.y0) / np.where(drop, drop, np.inf)
    share = np.concatenate([across, down, [0 * lo, 0 * lo + 1]]).clip(0, 1)
    x, y = sides.x0 + share * run, sides.y0 + share * drop
    x0, y0 = x.clip(lo, hi).ravel(), y.clip(top, bottom).ravel()
    return Segments(x0, y0, x.ravel(), y.ravel(), np.tile(owner, len(share)))
