"""The shortest clear step from some spans to a node, and how to word it."""

import numpy as np

from reach.analysis.results import Miss
from reach.analysis.survey import Survey
from reach.space.intervals import Floats
from reach.space.pieces import Segments
from reach.space.world import DEADLY
from reach.sweep.spans import Spans
from reach.text import number

NEAREST_SPANS = 2000
# A shortfall in one direction is easier to act on, so a slanting one must be this much shorter.
SLANT = 1.5


def gaps_between(boxes: Floats, others: Floats) -> Floats:
    """From each box to the nearest of the others. Height counts double: it is harder to gain."""
    before, after = boxes[:, None, :2] - others[:, 2:], others[:, :2] - boxes[:, None, 2:]
    across = np.maximum(np.maximum(before[..., 0], after[..., 0]), 0)
    up = np.maximum(2 * before[..., 1], after[..., 1] / 2).clip(0)
    return np.hypot(across, up).min(axis=1)  # type: ignore[no-any-return]


def best_step(survey: Survey, spans: Spans, node: int) -> tuple[tuple[bool, float], Miss]:
    """The best step from the spans to a node, and its rank among steps."""
    is_ledge = survey.nodes.is_ledge(node)
    goals = _outline(survey, node)
    around = np.concatenate([goals[:, :2].min(axis=0), goals[:, 2:].max(axis=0)])[None]
    away = gaps_between(np.column_stack([spans.lo, spans.y, spans.hi, spans.y]), around)
    spans = spans[away.argsort(kind="stable")[:NEAREST_SPANS]]
    left, top, right, bottom = (side[None, :] for side in goals.T)
    highest, lowest = np.minimum(spans.y, spans.y_before), np.maximum(spans.y, spans.y_before)
    x = np.clip(left, spans.lo[:, None], spans.hi[:, None])
    y = np.clip(top, highest[:, None], lowest[:, None])
    to_x, to_y = np.clip(x, left, right), np.clip(y, top, bottom)
    across, up = np.abs(to_x - x), y - to_y
    slants = (across > 0.01) & (np.abs(up) > 0.01)
    length = (np.hypot(across, up) * np.where(slants, SLANT, 1)).ravel()
    # Many spans stop at the same point of a wall. Each distinct step is tried once.
    ends = [values.ravel() for values in (x, y, to_x, to_y)]
    order = length.argsort(kind="stable")
    order = order[
        np.sort(np.unique((ends[0] + 1j * ends[1])[order].round(), return_index=True)[1])
    ][:500]
    steps = Segments(ends[0][order], ends[1][order], ends[2][order], ends[3][order], order)
    best, obstruction = _first_clear(survey, steps, is_ledge)

    span = spans[np.array([best // len(goals)])]
    closest, needed = (
        (float(ends[0][best]), float(ends[1][best])),
        (float(ends[2][best]), float(ends[3][best])),
    )
    source = int(span.tag[0])
    take_off = survey.places.point_on(
        source, min(max(needed[0], span.start_lo[0]), span.start_hi[0])
    )
    far, high = abs(needed[0] - closest[0]), closest[1] - needed[1]
    if is_ledge and far < 0.01 and high > survey.physics.step_height:
        high -= survey.physics.step_height
    shortfall = float(np.hypot(far, high))
    where = survey.places.describe(source, take_off)
    if obstruction:
        text = f"{_pixels(shortfall)} behind {obstruction}, from {where}"
    else:
        text = f"{_shortfall(far, high)} from {where}"
    miss = Miss(
        "blocked" if obstruction else "short", text, take_off, closest, needed, round(shortfall, 2)
    )
    return (bool(obstruction), float(length[best])), miss


def _first_clear(survey: Survey, steps: Segments, goals_block: bool) -> tuple[int, str]:
    """The owner of the first step with nothing in its way; else of the first, and what is."""
    solids, stops = survey.world.solids, survey.world.stops.pieces
    for tried in (steps[np.arange(min(8, len(steps)))], steps):
        walled, deadly = np.zeros((2, len(tried)), bool)
        walled[solids.clip(tried)[0]] = True
        deadly[stops.clip(tried, (stops.owner == DEADLY) | goals_block)[0]] = True
        if not (walled | deadly).all():
            return int(tried.owner[(walled | deadly).argmin()]), ""
    return int(steps.owner[0]), "a wall" if walled[0] else "a hazard or a goal"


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
