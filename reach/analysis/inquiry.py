"""Climbing the ladder of resolutions for one question, and remembering how far it has got."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from reach.analysis.places import Places
from reach.sweep.budget import Budget, OutOfBudget
from reach.sweep.edges import Edge, EdgeFinder
from reach.sweep.horizon import Horizon
from reach.sweep.resolution import Resolution, is_plain
from reach.sweep.search import Sweep

# The spans that a sweep may use where it is not required, and where a verdict is at stake too.
ALLOWANCE, AMPLE_ALLOWANCE = 400_000, 4_000_000

# The nodes to sweep from, and the nodes that a flight from them has to reach to change an answer.
Question = Callable[[], tuple[set[int], set[int]]]


class Inquiry:
    def __init__(
        self,
        sweep: Sweep,
        places: Places,
        rungs: Sequence[Resolution],
        learn: Callable[[list[Edge]], None],
    ) -> None:
        self._sweep, self._places, self._rungs, self._learn = sweep, places, rungs, learn
        self._wanted: set[int] = set()
        self._swept: defaultdict[Resolution, set[int]] = defaultdict(set)
        self._too_dear: defaultdict[tuple[Resolution, int | None], set[int]] = defaultdict(set)
        self._spent = 0

    def settle(self, question: Question, required: Collection[Resolution], allowance: int) -> None:
        """Sweep at the coarsest rung that is left, until the question has no sources in sight."""
        while True:
            sources, wanted = question()
            if not (sources and wanted):
                return
            self._look_for(wanted)
            horizons = {hops: self._horizon(wanted, hops) for hops in {r.hops for r in self._rungs}}
            for rung in self._rungs:
                horizon, limit = horizons[rung.hops], None if rung in required else allowance
                done = self._swept[rung] | self._too_dear[rung, limit]
                pending = self._in_sight(sources - done, horizon, rung.drop)
                if pending and not self._attempt(rung, limit, pending, horizon):
                    self._too_dear[rung, limit].update(pending)
                if pending and question()[1] != wanted:
                    break
            else:
                return

    def _look_for(self, wanted: set[int]) -> None:
        """A sweep skips what is not wanted, so one in sight of something new has to be redone."""
        swept = set().union(*self._swept.values())
        if swept and (new := wanted - self._wanted):
            stale = self._in_sight(swept, self._horizon(new, hops=True), np.inf)
            for sources in self._swept.values():
                sources.difference_update(stale)
        self._wanted = wanted

    def _attempt(
        self, rung: Resolution, limit: int | None, sources: list[int], horizon: Horizon
    ) -> bool:
        """Sweep, unless the rung is too dear for a limit; say whether the sweep was completed."""
        # Each rung costs several times the one before, so earlier spending foretells it.
        if limit and self._spent > limit / 5:
            return False
        budget = Budget(limit) if limit else self._sweep.budget
        sweep = replace(self._sweep, resolution=rung, horizon=horizon, budget=budget)
        before, finder = budget.spent, EdgeFinder(sweep.world, sweep.physics, sweep.ground)
        try:
            sweep.fly_from(np.array(sources, np.int64), finder)
        except OutOfBudget:
            if not limit:
                raise
            finder.gather()  # the flights with the fewest moves came first, and they hold
            return False
        finally:
            self._spent += budget.spent - before
            self._learn(finder.edges)
        self._swept[rung].update(sources)
        if rung.release == 1 and is_plain(sweep.world, sweep.physics):
            for other in self._rungs:
                self._swept[other] |= set(sources) - sweep.thinned
        return True

    def _horizon(self, wanted: set[int], hops: bool) -> Horizon:
        return Horizon(self._sweep.world, self._sweep.physics, self._places.boxes(wanted), hops)

    def _in_sight(self, sources: set[int], horizon: Horizon, drop: float) -> list[int]:
        ordered = sorted(sources)
        return list(compress(ordered, horizon.sees_from(self._places.start_boxes(ordered), drop)))
