"""Why a target cannot be reached: the first missing step on the cheapest way to it."""

import math
from collections.abc import Collection
from typing import Literal

from reach.analysis.misses.estimates import TINY
from reach.analysis.misses.flights import Step
from reach.analysis.misses.obstacles import CLEAR, NAMES
from reach.analysis.misses.passages import Passage, find_buried
from reach.analysis.misses.ways import Way, Ways
from reach.analysis.survey import Survey
from reach.results import Miss
from reach.space.faces import NONE
from reach.text import number

SEALED = Miss("sealed", "sealed off by solid terrain")
BURIED = Miss("buried", "buried in a solid")
# A crouch is taken to leave at least this share of the body's height.
CROUCH = 1 / 2


def explain_misses(survey: Survey, targets: Collection[int]) -> dict[int, Miss]:
    nodes = survey.nodes
    if not (targets and survey.reached & nodes.sources):
        return {}
    misses = dict.fromkeys(find_buried(nodes, targets), BURIED)
    if not (left := set(targets) - misses.keys()):
        return misses
    search = Ways(survey, left)
    ways = search.estimated()
    unwalled = survey.reached | {place for place, way in ways.items() if not way.is_walled}
    sealed = left - unwalled - nodes.unsealed(left - unwalled, unwalled)
    misses |= dict.fromkeys(sealed, SEALED)
    ways = search.measured(ways, left - sealed)
    for target in (left - sealed).intersection(ways):
        way = ways[target]
        if way.passage:
            ledge = search.places.ledge_at(way.passage.mouth)
            misses[target] = _too_tight(survey, way, way.passage, ledge)
        elif way.step:
            misses[target] = _falls_short(survey, way.step, way.is_last)
    return misses


def _falls_short(survey: Survey, step: Step, is_last: bool) -> Miss:
    far, high = abs(step.needed[0] - step.closest[0]), step.closest[1] - step.needed[1]
    shortfall = round(math.hypot(far, high), 2)
    if step.obstacle == CLEAR:
        parts = [(far, "too far"), (abs(high), "too high" if high > 0 else "too low")]
        how = " and ".join(f"{_pixels(amount)} {way}" for amount, way in parts if amount > TINY)
    else:
        how = f"{_pixels(shortfall)} behind {NAMES[step.obstacle]},"
    text = f"{how or 'just out of reach'} from {survey.nodes.describe(step.source, step.take_off)}"
    kind: Literal["short", "blocked"] = "short" if step.obstacle == CLEAR else "blocked"
    return Miss(kind, text, step.take_off, step.closest, step.needed, shortfall, is_last)


def _too_tight(survey: Survey, way: Way, passage: Passage, ledge: int) -> Miss:
    height, lack, (x, y) = survey.nodes.world.body.height, passage.lack, passage.mouth
    source, take_off = (way.step.source, way.step.take_off) if way.step else (ledge, (x, y))
    if passage.is_shaft:
        how, needed = f"the gap is {_pixels(lack)} too narrow", (x + lack, y)
    else:
        how, needed = f"the tunnel is {_pixels(lack)} too low", (x, y + lack)
        if ledge != NONE and height - lack >= CROUCH * height:
            how = f"needs a crouch: {how}"
    text = f"{how}, from {survey.nodes.describe(source, take_off)}"
    return Miss("too-tight", text, take_off, (x, y), needed, round(lack, 2), way.is_last)


def _pixels(amount: float) -> str:
    return f"{number(amount, (amount < 10) + (amount < 0.1))} px"
