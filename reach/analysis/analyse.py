"""One level and its settings in, one verdict out."""

from dataclasses import dataclass

from reach.analysis.aftermath import Aftermath
from reach.analysis.damage import doubts_noted, survey_unhurt
from reach.analysis.misses import explain_misses
from reach.analysis.survey import Inconclusive, Survey, survey
from reach.analysis.traps import find_traps
from reach.analysis.verdict import Verdict
from reach.config.schema import Settings
from reach.level.model import Level, Thing
from reach.motion.physics import Physics, derive_physics
from reach.results import LevelResult
from reach.search.budget import Budget, OutOfBudget, exhausted
from reach.search.nodes import Nodes, nodes_of
from reach.space.build import world_for
from reach.space.world import World


@dataclass(frozen=True, eq=False)
class Analysis:
    level: Level
    settings: Settings
    physics: Physics
    world: World
    result: LevelResult
    survey: Survey | None = None  # None if the result is inconclusive, or no search was run
    unhurt: Survey | None = None  # of the level with every hazard deadly, where some only hurt
    others: tuple["Analysis", ...] = ()  # from the level's other spawns, where a picture shows all

    @property
    def spawns(self) -> list[Thing]:
        levels = (each.level for each in (self, *self.others))
        return [thing for level in levels for thing in level.things if thing.role == "spawn"]

    @property
    def nodes(self) -> Nodes:
        return nodes_of(self.world)


def analyse(
    level: Level,
    settings: Settings,
    path: str = "",
    explain: bool = True,
    prove: bool = True,
    every_ledge: bool = True,
) -> Analysis:
    """Search a level and judge it.

    Without `explain`, near misses and windows that are no finding are left unmeasured. Without
    `prove`, routes need not be replayed, so the caller has to confirm a pass. Without
    `every_ledge`, only the findings can be relied on.
    """
    physics, budget = derive_physics(settings, level), Budget(settings.search.budget)
    world = world_for(level, settings)
    try:
        found = survey(world, physics, settings, budget, explain, prove, every_ledge)
        missing = [n for n in found.nodes.with_role("goal", "pickup") if n not in found.reached]
        reasons = explain_misses(found, missing) if explain else {}
        misses = {node: reason.miss() for node, reason in reasons.items()}
        traps = find_traps(found, Aftermath(found, settings, budget))
        unhurt, notes, severity = None, list[str](), settings.rules.damage_required
        if explain or severity != "off":
            with doubts_noted(notes, {severity}):
                unhurt = survey_unhurt(found, settings, budget)
        result = Verdict(found, settings, unhurt, misses, traps).result(path, notes)
        return Analysis(level, settings, physics, world, result, found, unhurt)
    except OutOfBudget:
        reason = exhausted(budget.limit)
    except Inconclusive as doubt:
        reason = str(doubt)
    return Analysis(level, settings, physics, world, LevelResult(path, "inconclusive", reason))


def unsearched(level: Level, settings: Settings, result: LevelResult) -> Analysis:
    """An analysis for a result that is known already. It has the geometry, but no survey."""
    world = world_for(level, settings)
    return Analysis(level, settings, derive_physics(settings, level), world, result)
