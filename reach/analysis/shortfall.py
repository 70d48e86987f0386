"""The shortest clear step from some spans to a node, and how to word it."""

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from reach.analysis.survey import Survey
from reach.results import Miss
from reach.space.intervals import Floats, Ints, fingerprint
from reach.space.pieces import Segments
from reach.space.world import DEADLY
from reach.sweep.spans import Spans
from reach.text import number

NEAREST_SPANS, MOST_STEPS = 2000, 500
# A shortfall in one direction is easier to act on, so a slanting one must be this much shorter.
SLANT = 1.5


def gaps_between(boxes: Floats, others: Floats) -> Floats:
    """From each box to the nearest of the others. Height counts double: it is harder to gain."""
    before, after = boxes[:, None, :2] - others[:, 2:], others[:, :2] - boxes[:, None, 2:]
    across = np.maximum(np.maximum(before[..., 0], after[..., 0]), 0)
    up = np.maximum(2 * before[..., 1], after[..., 1] / 2).clip(0)
    return np.hypot(across, up).min(axis=1)  # type: ignore[no-any-return]


class Step(NamedTuple):
    length: float
    miss: Miss

    @property
    def blocked(self) -> bool:
        return self.miss.kind == "blocked"

    @property
    def rank(self) -> tuple[bool, float]:
        return self.blocked, self.length


class Approach:
    """The flights that come near one node."""

    def __init__(self, survey: Survey, spans: Spans, node: int) -> None:
        self._survey, self._spans, self._node = survey, spans, node
        self.nearest = _nearest_step(survey, spans, node)

    @cached_property
    def from_each_source(self) -> list[Step]:
        """Flights from just behind a wall crowd out those from further off with a clear way."""
        spans, sources = self._spans, sorted(set(self._spans.tag.tolist()))
        return [_nearest_step(self._survey, spans[spans.tag == s], self._node) for s in sources]


def least_miss(approaches: Sequence[Approach]) -> Miss:
    by_rank = attrgetter("rank")
    best = min((approach.nearest for approach in approaches), key=by_rank)
    for approach in approaches:
        if approach.nearest.blocked and (best.blocked or approach.nearest.length < best.length):
            best = min(best, *approach.from_each_source, key=by_rank)
    return best.miss


def _nearest_step(survey: Survey, spans: Spans, node: int) -> Step:
    is_ledge, goals = survey.nodes.is_ledge(node), _outline(survey, node)
    around = np.concatenate([goals[:, :2].min(axis=0), goals[:, 2:].max(axis=0)])[None]
    away = gaps_between(np.column_stack([spans.lo, spans.y, spans.hi, spans.y]), around)
    spans = spans[away.argsort(kind="stable")[:NEAREST_SPANS]]
    steps = _steps(spans, goals)
    across, up = np.abs(steps.x1 - steps.x0), np.abs(steps.y1 - steps.y0)
    length = np.hypot(across, up) * np.where((across > 0.01) & (up > 0.01), SLANT, 1)
    best, obstruction = _first_clear(survey, steps, length.argsort(kind="stable"), is_ledge)

    closest = float(steps.x0[best]), float(steps.y0[best])
    needed = float(steps.x1[best]), float(steps.y1[best])
    span = steps.owner[best]
    source, x = int(spans.tag[span]), np.clip(needed[0], spans.start_lo[span], spans.start_hi[span])
    take_off = survey.places.point_on(source, x)
    far, high = abs(needed[0] - closest[0]), closest[1] - needed[1]
    if is_ledge and far < 0.01 and high > survey.physics.step_height:
        high -= survey.physics.step_height
    shortfall = round(float(np.hypot(far, high)), 2)
    how = f"{_pixels(shortfall)} behind {obstruction}," if obstruction else _shortfall(far, high)
    text = f"{how} from {survey.places.describe(source, take_off)}"
    miss = Miss("blocked" if obstruction else "short", text, take_off, closest, needed, shortfall)
    return Step(float(length[best]), miss)


def _steps(spans: Spans, goals: Floats) -> Segments:
    """The shortest step to each box from all that each span crossed in its last tick."""
    left, top, right, bottom = goals.T
    highest, lowest = np.minimum(spans.y, spans.y_before), np.maximum(spans.y, spans.y_before)
    x = np.clip(left, spans.lo[:, None], spans.hi[:, None])
    y = np.clip(top, highest[:, None], lowest[:, None])
    to_x, to_y = np.clip(x, left, right), np.clip(y, top, bottom)
    owner = np.arange(len(spans)).repeat(len(goals))
    return Segments(x.ravel(), y.ravel(), to_x.ravel(), to_y.ravel(), owner)


def _first_clear(
    survey: Survey, steps: Segments, order: Ints, goals_block: bool
) -> tuple[int, str]:
    """The first step with nothing in its way; else the first of all, and what is."""
    solids, stops = survey.world.solids, survey.world.stops.pieces
    # Many spans stop at the same point of a wall. Each distinct step is tried once.
    starts = fingerprint(np.stack([steps.x0[order], steps.y0[order]]).round())
    order = order[np.sort(np.unique(starts, return_index=True)[1])]
    for tried in (order[:8], order[:MOST_STEPS]):
        walled, deadly = np.zeros((2, len(tried)), bool)
        walled[solids.clip(steps[tried])[0]] = True
        if not walled.all():
            deadly[stops.clip(steps[tried], (stops.owner == DEADLY) | goals_block)[0]] = True
        if not (walled | deadly).all():
            return int(tried[(walled | deadly).argmin()]), ""
    return int(order[0]), "a wall" if walled[0] else "a hazard or a goal"


def _outline(survey: Survey, node: int) -> Floats:
    """Boxes that the feet must get into: a mark's pieces, or a ledge's level faces and corners."""
    if not survey.nodes.is_ledge(node):
        return survey.places.boxes([node])
    points = np.array(survey.world.ledges.points[node])
    sides = np.hstack([points[:-1], points[1:]])
    return np.concatenate([sides[sides[:, 1] == sides[:, 3]], np.tile(points[[0, -1]], 2)])


def _shortfall(far: float, high: float) -> str:
    parts = [(far, "too far"), (abs(high), "too high" if high > 0 else "too low")]
    said = [f"{_pixels(amount)} {way}" for amount, way in parts if amount > 0.01]
    return " and ".join(said) or "just out of reach"


def _pixels(amount: float) -> str:
    return f"{number(amount, (amount < 10) + (amount < 0.1))} px"
