"""A last look at what is missed, for the ways that take an exact tick or pixel."""

from collections.abc import Callable, Collection, Iterator, Mapping

from reach.motion.physics import Physics
from reach.search.budget import BELOW_A_TICK, Budget
from reach.search.edges import Edge
from reach.search.nodes import Nodes
from reach.search.steps.inputs import Inputs
from reach.search.sweeps.aim import AimedSweep, Attempt

NEAREST = 12  # sources, for each target


class CloserLook:
    def __init__(
        self,
        nodes: Nodes,
        physics: Physics,
        promised: int,
        banned: Collection[tuple[int, int, Inputs]],
    ) -> None:
        self._nodes, self._physics, self._banned = nodes, physics, banned
        first = promised if physics.has_momentum else 1
        self._periods = sorted({first, 1, *BELOW_A_TICK}, reverse=True)
        self._failed: dict[tuple[float, Attempt], Attempt | None] = {}  # and what came near

    def edges(
        self,
        aims: Mapping[int, list[int]],
        stakes: set[int],
        is_wanted: Callable[[Attempt], bool],
        finest: float,
        most: float,
    ) -> Iterator[list[Edge]]:
        """The edges of each aimed sweep in turn. `aims` has the sources to try for each target, and
        one sweep may take half of the `most` spans.

        What comes near is tried again more finely: down to a tick, and for `stakes` below that.
        """
        attempts, spare = self._attempts(aims), most
        nearest = {each.target: each for each in reversed(attempts) if each.target in stakes}
        for ticks in (ticks for ticks in self._periods if ticks >= finest):
            due, attempts = [each for each in attempts if ticks >= 1 or each.target in stakes], []
            for attempt in filter(is_wanted, due):
                if (ticks, attempt) not in self._failed:
                    if spare <= 0:
                        return
                    budget = Budget(min(spare, most / 2))
                    sweep = AimedSweep(self._nodes, self._physics, ticks, budget, attempt)
                    sweep.banned = self._banned
                    yield sweep.finish(sweep.has_arrived)
                    spare -= budget.spent
                    if is_wanted(attempt):
                        self._failed[ticks, attempt] = sweep.narrowed()
                if narrowed := self._failed.get((ticks, attempt)):
                    attempts.append(narrowed)
                elif ticks > 1 and attempt == nearest.get(attempt.target):
                    attempts.append(attempt)  # in a tight passage, only exact timing gets far

    def _attempts(self, aims: Mapping[int, list[int]]) -> list[Attempt]:
        """Attempts, nearest first. With momentum each has one source, which may cost millions."""
        size, ranked = 1 if self._physics.has_momentum else NEAREST, []
        for target, sources in aims.items():
            near = self._nodes.nearest(sources, self._nodes.box_around(target))[:NEAREST]
            for rank in range(0, len(near), size):
                ranked.append((rank, Attempt(target, tuple(near[rank : rank + size]))))
        return [attempt for _, attempt in sorted(ranked)]
