"""One level and its settings in, one verdict out."""

from dataclasses import dataclass
from functools import lru_cache

from reach.analysis.findings import ROUNDING, Judge
from reach.analysis.misses import explain_misses
from reach.analysis.survey import Survey
from reach.analysis.traps import find_traps
from reach.config.schema import Settings
from reach.level.model import Level
from reach.motion.physics import Physics, derive_physics
from reach.results import LevelResult
from reach.space.world import World, build_world
from reach.sweep.budget import Budget, OutOfBudget

# A change of arc leaves the geometry as it is.
_world = lru_cache(maxsize=4)(build_world)


@dataclass(frozen=True, eq=False)
class Analysis:
    level: Level
    settings: Settings
    result: LevelResult
    survey: Survey
    unhurt: Survey | None  # of the level with every hazard deadly, where some only hurt

    @property
    def physics(self) -> Physics:
        return self.survey.physics

    @property
    def world(self) -> World:
        return self.survey.world


def analyse(level: Level, settings: Settings, path: str = "", explain: bool = True) -> Analysis:
    """Without `explain`, near misses and windows that are no finding are left unmeasured."""
    physics, budget = derive_physics(settings), Budget(settings.search.budget)
    survey = Survey(_world(level, settings.body, settings.edges), physics, budget)
    unhurt = None
    if any(thing.role == "hazard" and not thing.lethal for thing in level.things):
        unhurt = Survey(_world(level, settings.body, settings.edges, True), physics, budget)
    try:
        result = _judge(survey, unhurt, settings, explain).result(path)
    except OutOfBudget:
        reason = f"the search ran out of budget; raise search.budget (now {budget.limit:,})"
        result = LevelResult(path, "inconclusive", reason)
    budget.limit = float("inf")  # routes and pictures fly again only what has been flown
    return Analysis(level, settings, result, survey, unhurt)


def _judge(survey: Survey, unhurt: Survey | None, settings: Settings, explain: bool) -> Judge:
    rules, places = settings.rules, survey.places
    wanted = places.with_role("goal", "pickup")
    least = rules.min_window * settings.tick_rate - ROUNDING
    stakes = places.with_role("goal", "pickup", "forbidden")
    survey.look_from_everywhere()
    survey.find_ledges()
    survey.find(stakes if rules.ledge_unreachable == "off" else [*stakes, *places.ledges])
    survey.find_ledges()  # from those that have just been found, too
    can_finish = survey.nodes.spawn in survey.finishing
    if can_finish:
        survey.find_ways_out()
    if rules.tight_jump != "off":
        survey.find_windows(wanted, least)
    ways = survey.measure_ways(wanted if explain else (), least)

    safe_things = None
    if unhurt:
        shift = unhurt.nodes.first_thing - survey.nodes.first_thing
        unhurt.look_from_everywhere()
        unhurt.find([node + shift for node in wanted if node in ways])
        safe_things = {node - unhurt.nodes.first_thing for node in unhurt.reached}
    missing = [node for node in wanted if node not in ways]
    misses = explain_misses(survey, missing) if explain and survey.world.spawn else {}
    return Judge(
        survey, rules, ways, find_traps(survey, ways) if can_finish else [], safe_things, misses
    )
