"""What can be had without taking damage: the level is searched again with every hazard deadly."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from reach.analysis.engine import explorer_for
from reach.analysis.survey import Inconclusive, Survey, proved, refuse_doubt, replays_pickups
from reach.config.schema import Settings
from reach.search.budget import Budget, OutOfBudget, exhausted
from reach.search.nodes import nodes_of
from reach.space.build import world_for


def survey_unhurt(found: Survey, settings: Settings, budget: Budget) -> Survey | None:
    """Survey the level with every hazard deadly. None if all its hazards are deadly already."""
    level, physics = found.nodes.world.level, found.physics
    if not any(thing.role == "hazard" and not thing.lethal for thing in level.things):
        return None
    world = world_for(level, settings, hurt_kills=True)
    explorer = explorer_for(nodes_of(world), physics, settings.search.resolution, budget)
    own = partial(explorer.nodes.same_thing, others=found.nodes)
    spawn = own(found.entrance)
    stakes = {own(n) for n in found.nodes.with_role("goal", "pickup") if n in found.reached}
    is_judged = settings.rules.damage_required != "off"
    targets = sorted(stakes) if is_judged and replays_pickups(level.things, physics) else []
    search = partial(explorer.find_all, [spawn], stakes, only_stakes=True)
    try:
        explorer.look_from_everywhere()
        proofs = proved(explorer, spawn, targets, search)
    except OutOfBudget:
        raise Inconclusive(exhausted(budget.limit)) from None
    if is_judged:
        refuse_doubt(explorer, [spawn], stakes)
    return Survey(explorer.graph, physics, spawn, proofs)


@contextmanager
def doubts_noted(notes: list[str], severities: Collection[str]) -> Iterator[None]:
    """Make an inconclusive search for damage a note, unless the rule's severity is "error"."""
    try:
        yield
    except Inconclusive as doubt:
        doubt.args = (f"it is not known what can be reached without taking damage: {doubt}",)
        if "error" in severities:
            raise
        notes += [str(doubt)] * ("warning" in severities)
