"""From a survey to a level's result: its ledges, its targets, their jumps and the notes."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import Struct

from reach.analysis.engine import engine_notes
from reach.analysis.findings import Findings, label, thing_bounds
from reach.analysis.survey import Survey
from reach.analysis.traps import Trap
from reach.config.schema import Settings
from reach.level.model import rounded
from reach.results import TARGET_ROLES, Finding, Ledge, LevelResult, Miss, Target, tightest
from reach.text import count

RUSHED = "the search for easier jumps was cut short: raise search.budget, and a tight one may go"


class Verdict(Struct, frozen=True):
    survey: Survey
    settings: Settings
    unhurt: Survey | None
    misses: Mapping[int, Miss]
    traps: list[Trap]

    def result(self, path: str, notes: Iterable[str]) -> LevelResult:
        survey, nodes, traps = self.survey, self.survey.nodes, self.traps
        ledges = tuple(self._ledges(traps))
        targets = {n: self._target(n) for n in nodes.with_role(*TARGET_ROLES)}
        findings = Findings(survey, self.settings, ledges, targets).all(
            traps, self.unhurt, self.misses
        )
        edges = survey.graph.way(survey.entrance, *nodes.with_role("goal", "pickup"))
        jumps = tuple(filter(None, map(survey.jump, edges)))
        return LevelResult(
            path,
            "fail" if any(finding.severity == "error" for finding in findings) else "pass",
            ledges=ledges,
            targets=tuple(targets.values()),
            findings=findings,
            jumps=jumps,
            tightest_jump=tightest(jumps),
            notes=(*notes, *self._notes(targets, findings)),
        )

    def _ledges(self, traps: list[Trap]) -> Iterator[Ledge]:
        survey, nodes = self.survey, self.survey.nodes
        trapped = {ledge: trap.rule for trap in traps for ledge in trap.ledges}
        finishing = survey.finishing
        if survey.entrance in finishing:  # a hole that was broken may lead out of a seeming trap
            finishing = (finishing | nodes.stood_on(survey.reached)) - trapped.keys()
        (left, _, right, _), has_goal = nodes.world.frame, bool(nodes.with_role("goal"))
        for id_, node in enumerate(nodes.listed):
            points = nodes.world.ledges.points[node]
            inside = tuple(rounded((min(max(x, left), right), y)) for x, y in points)
            reachable = survey.arrival_at(node) in survey.reached
            finishes = node in finishing if reachable and has_goal else None
            yield Ledge(id_, inside, reachable, finishes, trapped.get(node))

    def _target(self, node: int) -> Target:
        survey, thing = self.survey, self.survey.nodes.thing(node)
        assert thing.role in TARGET_ROLES
        edge = survey.graph.tightest(survey.entrance, node)
        return Target(
            thing.role,
            thing.name,
            thing.object_id,
            thing_bounds(thing),
            reachable=node in survey.reached,
            assumes=survey.assumes(node),
            tightest_jump=survey.jump(edge) if edge else None,
            replayed=node in survey.proofs,
        )

    def _notes(self, targets: Mapping[int, Target], findings: Iterable[Finding]) -> Iterator[str]:
        nodes = self.survey.nodes
        if all(target.role == "forbidden" for target in targets.values()):
            yield "nothing to reach: the level has no goal and no pickup"
        yield from engine_notes(nodes, self.survey.physics, self.survey.reached)
        if not self.survey.knows_windows:
            yield "timing windows were not measured: raise search.budget to check for tight jumps"
        if self.survey.is_rushed and any(each.rule == "tight-jump" for each in findings):
            yield RUSHED
        for node in nodes.with_role("link"):
            if node not in nodes.sources:
                yield f"{label(nodes.thing(node))} ends inside a wall, and cannot be taken"
        yield from assumptions(targets.values())


def assumptions(targets: Collection[Target]) -> Iterator[str]:
    for role, deed in (("mover", "waiting for a mover"), ("breakable", "breaking blocks")):
        if assuming := sum(role in target.assumes for target in targets):
            yield f"{count(assuming, 'target')} reached only by {deed}"
