"""Why a target cannot be reached: the first missing step on the cheapest way to it."""

import math
from collections.abc import Collection

import numpy as np
import shapely

from reach.analysis.misses.estimates import TINY
from reach.analysis.misses.flights import MissingStep
from reach.analysis.misses.obstacles import CLEAR, NAMES
from reach.analysis.misses.passages import Passage
from reach.analysis.misses.reason import Reason
from reach.analysis.misses.terrain import Terrain
from reach.analysis.misses.ways import Way, Ways
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.results import MissKind
from reach.space.world import World
from reach.text import number
from reach.units import CONTACT

SEALED = Reason("sealed", "sealed off by solid terrain")
BURIED = Reason("buried", "buried in a solid")
OUTSIDE = Reason("buried", "outside the map's walls")
# A crouch is taken to leave at least this share of the body's height.
CROUCH = 1 / 2


def explain_misses(survey: Survey, targets: Collection[int]) -> dict[int, Reason]:
    """The reason why each target, a thing or a ledge, is missed, where one can be found."""
    nodes = survey.nodes
    if not (targets and survey.reached & nodes.sources):
        return {}
    terrain, frame = Terrain(nodes.world), shapely.box(*nodes.world.level.bounds)
    misses = {
        target: BURIED if shapely.intersects(frame, nodes.thing(target).shapes).any() else OUTSIDE
        for target in targets
        if not nodes.is_ledge(target) and terrain.buries(nodes.thing(target))
    }
    if not (left := set(targets) - misses.keys()):
        return misses
    ways = Ways(survey, terrain, left)
    unwalled = survey.reached | {place for place, way in ways.to.items() if not way.is_walled}
    sealed = left - unwalled - nodes.unsealed(left - unwalled, unwalled & nodes.sources)
    misses |= dict.fromkeys(sealed, SEALED)
    ways.measure(left - sealed)
    for target in (left - sealed).intersection(ways.to):
        way = ways.to[target]
        if way.passage:
            misses[target] = _too_tight(survey, way, way.passage, ways.first_step(way))
        elif step := ways.first_step(way):
            misses[target] = _falls_short(survey, step, way)
    return misses


def _falls_short(survey: Survey, step: MissingStep, way: Way) -> Reason:
    far, high = abs(step.needed[0] - step.closest[0]), step.closest[1] - step.needed[1]
    shortfall = round(math.hypot(far, high), 2)
    kind: MissKind = "blocked"
    if step.arrives and _is_a_slot(survey.nodes.world, step.needed):
        kind, how = "too-tight", "the slot has to be higher than the body"
    elif step.obstacle == CLEAR:
        kind = "blocked" if step.mistimed else "short"
        parts = [(far, "too far"), (abs(high), "too high" if high > 0 else "too low")]
        how = " and ".join(f"{_pixels(amount)} {word}" for amount, word in parts if amount > TINY)
        how = "at least " * step.is_to_a_hurdle + how
    else:
        how = f"{_pixels(shortfall)} behind {NAMES[step.obstacle]}"
    how, points = how or "just out of reach", (step.take_off, step.closest, step.needed)
    return Reason(kind, how, step.source, points, shortfall, way.is_last, step.mistimed)


def _is_a_slot(world: World, at: Point) -> bool:
    """Whether the feet can pass a point, to one side, at its very height but no higher."""
    x, y = at[0] + 2 * CONTACT * np.array([-1, 1]), np.full(2, at[1])
    return bool((world.solids.contain(x, y - 2 * CONTACT) & ~world.solids.contain(x, y)).any())


def _too_tight(survey: Survey, way: Way, passage: Passage, approach: MissingStep | None) -> Reason:
    height, lack, (x, y) = survey.nodes.world.body.height, passage.lack, passage.mouth
    take_off = approach.take_off if approach else (x, y)
    source = approach.source if approach else survey.nodes.site(way.entry, take_off)
    needed = (x + lack, y) if passage.is_shaft else (x, y + lack)
    if lack < TINY and (engine := survey.physics.engine):
        what = "gap wider" if passage.is_shaft else "tunnel higher"
        how = f"{engine.title} needs a {what} than the body"
    elif passage.is_shaft:
        how = f"the gap is {_pixels(lack)} too narrow"
    else:
        how = f"the tunnel is {_pixels(lack)} too low"
        if passage.size < height:
            how += ", even for a crouch"
        elif not approach and height - lack >= CROUCH * height:
            how = f"needs a crouch: {how}"
    return Reason("too-tight", how, source, (take_off, (x, y), needed), round(lack, 2), way.is_last)


def _pixels(amount: float) -> str:
    return f"{number(max(amount, TINY), (amount < 10) + (amount < 0.1))} px"
