"""What each rule says of a level."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import shapely
from msgspec import Struct, structs

from reach.analysis.left_behind import strandings
from reach.analysis.survey import Survey, tightest_allowed
from reach.analysis.traps import Trap
from reach.config.schema import Settings
from reach.level.geometry import bottom_centre
from reach.level.model import Level, Thing, rounded
from reach.motion.physics import derive_physics
from reach.moves.areas import aloft
from reach.results import Bounds, Finding, Jump, Ledge, Miss, Point, Target, TrapRule
from reach.search.edges import ends
from reach.search.nodes import tile_of
from reach.simulator.wedges import wedges
from reach.text import count, number

Found = Iterator[Finding | None]  # None where a rule is off
FATES = {"softlock": "can neither finish nor die", "dead-end": "can only die"}


class Findings(Struct, frozen=True, dict=True):
    survey: Survey
    settings: Settings
    ledges: Sequence[Ledge]
    targets: Mapping[int, Target]  # by node

    def all(
        self, traps: list[Trap], unhurt: Survey | None, misses: Mapping[int, Miss]
    ) -> tuple[Finding, ...]:
        found = [blocked := self._blocked_spawn()]
        if not (blocked and blocked.severity == "error"):
            for node in self.targets:
                found += self._about_target(node, unhurt, misses.get(node))
            found += [*self._tight_jumps(), *map(self._about_trap, traps), *self._strandings(traps)]
            found += [*self._endless_fall(), *self._unreachable_ledges(), *self._nothing_to_reach()]
        return tuple(filter(None, found))

    def _blocked_spawn(self) -> Finding | None:
        survey, nodes = self.survey, self.survey.nodes
        spawn = nodes.thing(survey.entrance)
        if survey.entrance not in nodes.starts:
            return self._about(spawn, "spawn-blocked", "the player starts inside a wall")
        if min(survey.reached) < nodes.first_thing or survey.entrance in survey.finishing:
            return None
        fate = "dies before" if nodes.death in survey.reached else "starts with no way of"
        return self._about(spawn, "spawn-blocked", f"the player {fate} standing anywhere")

    def _about_target(self, node: int, unhurt: Survey | None, miss: Miss | None) -> Found:
        nodes, target = self.survey.nodes, self.targets[node]
        thing = nodes.thing(node)
        if thing.role == "forbidden":
            if target.reachable:
                edge = self.survey.way(node)[-1]
                way = nodes.site(edge.source, ends(nodes, edge)[0])
                assumed = ", by waiting for a mover" * ("mover" in target.assumes)
                text = f"{label(thing)} can be reached from {way}{assumed}"
                yield self._about(thing, "forbidden-reachable", text)
        elif not target.reachable:
            text = f"{label(thing)} cannot be reached{reason(miss)}"
            finding = self._about(thing, f"{thing.role}-unreachable", text, soft=True)
            yield finding and structs.replace(finding, miss=miss)
        elif unhurt and unhurt.nodes.same_thing(node, nodes) not in unhurt.reached:
            text = f"{label(thing)} can be reached only by taking damage"
            yield self._about(thing, "damage-required", text)

    def _tight_jumps(self) -> Found:
        nodes, least = self.survey.nodes, tightest_allowed(self.settings)
        needs = []
        for node in nodes.with_role("goal") + nodes.with_role("pickup"):
            jump = self.targets[node].tightest_jump
            edge = self.survey.graph.tightest(self.survey.entrance, node)
            if jump and edge and edge.window < least:
                needs.append((jump, nodes.thing(node)))
        for text, jump, thing in tight_jumps(needs, self.settings):
            yield self._finding("tight-jump", text, jump.start, thing)

    def _about_trap(self, trap: Trap) -> Finding | None:
        nodes = self.survey.nodes
        start, end = ends(nodes, trap.way_in)
        way, ledges = nodes.site(trap.way_in.source, start), len(trap.ledges - nodes.decks)
        extent = count(ledges, "ledge") if ledges else "on a mover"
        extent = extent if trap.ledges else aloft(nodes.thing(trap.way_in.target))
        wedged = wedges(nodes.world, self.survey.physics)
        if trap.ledges and trap.ledges <= wedged.keys():
            extent = wedged[min(trap.ledges)].words
        text = f"the player {FATES[trap.rule]} here ({extent}); the way in is from {way}"
        return self._finding(trap.rule, text, end, soft=True)

    def _strandings(self, traps: list[Trap]) -> Found:
        survey, goals = self.survey, self.survey.nodes.with_role("goal")
        if survey.entrance in survey.finishing:
            trapped = {ledge for trap in traps for ledge in trap.ledges}
            for each in strandings(survey, self.settings.search, goals, trapped):
                finding = self._finding(each.rule, stranded(each.rule, str(each.mover)), each.end)
                yield finding and structs.replace(finding, severity="warning")

    def _endless_fall(self) -> Found:
        """One finding, however many holes there are: one edge of the map is the cause."""
        nodes = self.survey.nodes
        for edge in self.survey.way(nodes.void)[-1:]:
            start, (x, _) = ends(nodes, edge)
            text = f"the player can fall for ever, from {nodes.site(edge.source, start)}"
            left, _, right, bottom = nodes.world.level.bounds
            yield self._finding("endless-fall", text, (min(max(x, left), right), bottom), soft=True)

    def _unreachable_ledges(self) -> Found:
        for ledge in self.ledges:
            if not ledge.reachable:
                (x0, y0), (x1, y1) = ledge.points[(len(ledge.points) - 1) // 2 :][:2]
                middle, text = ((x0 + x1) / 2, (y0 + y1) / 2), "a ledge cannot be reached"
                yield self._finding("ledge-unreachable", text, middle, soft=True)

    def _nothing_to_reach(self) -> Found:
        if all(target.role == "forbidden" for target in self.targets.values()):
            text = "nothing was checked for reach: the level has no goal and no pickup"
            yield self._about(
                self.survey.nodes.thing(self.survey.entrance), "nothing-to-reach", text
            )

    def _about(self, thing: Thing, rule: str, text: str, soft: bool = False) -> Finding | None:
        return self._finding(rule, text, bottom_centre(thing_bounds(thing)), thing, soft)

    @cached_property
    def _unknowns(self) -> list[Thing]:
        nodes = self.survey.nodes
        return [nodes.thing(n) for n in nodes.with_role("unmodelled") if n in self.survey.reached]

    def _finding(
        self, rule: str, text: str, at: Point, thing: Thing | None = None, soft: bool = False
    ) -> Finding | None:
        """A finding in this level. A `soft` one may be undone by an unmodelled thing in reach."""
        level, unknowns = self.survey.nodes.world.level, self._unknowns if soft else ()
        return finding_at(at, rule, text, level, self.settings, thing, unknowns)


def finding_at(
    at: Point,
    rule: str,
    text: str,
    level: Level,
    settings: Settings,
    thing: Thing | None,
    unknowns: Sequence[Thing],
    where: str = "",
) -> Finding | None:
    """A finding at a point, or None if its rule is off.

    It is only a warning if there are `unknowns`: unmodelled things that may undo it. `where` names
    their room, if it is another.
    """
    if (severity := severity_of(rule, settings)) == "off":
        return None
    if unknowns:
        severity = "warning"
        nearest = min(unknowns, key=lambda unknown: math.dist(thing_bounds(unknown)[:2], at))
        more = f" and {len(unknowns) - 1} more" if len(unknowns) > 1 else ""
        text += f"; {label(nearest)}{more}{where} may change that"
    object_id, name, line = (thing.object_id, thing.name, thing.line) if thing else (None, "", None)
    return Finding(rule, severity, text, *rounded(at), object_id, tile_of(level, at), name, line)


def severity_of(rule: str, settings: Settings) -> Any:
    return getattr(settings.rules, rule.replace("-", "_"))


def tight_jumps(
    needs: Iterable[tuple[Jump, Thing]], settings: Settings
) -> Iterator[tuple[str, Jump, Thing]]:
    """Yield a message for each distinct jump, with the jump and the first target that needs it."""
    behind, speed = dict[Jump, dict[Thing, None]](), derive_physics(settings).ground.speed
    for jump, thing in needs:
        same = next((each for each in behind if _is_same(each, jump, speed)), jump)
        behind.setdefault(same, {})[thing] = None
    for jump, (thing, *others) in behind.items():
        more = f" and {count(len(others), 'more target')}" if others else ""
        text = (
            f"the way to {label(thing)}{more} needs a jump with a window of "
            f"{number(jump.window_ms, 0)} ms ({count(jump.window_ticks, 'tick')}), "
            f"under the {number(settings.rules.min_window * 1000, 0)} ms of min_window"
        )
        yield text, jump, thing


def _is_same(one: Jump, other: Jump, speed: float) -> bool:
    """Whether two jumps cross the same gap. With momentum, each target may have its own flight."""
    is_near = math.dist(one.start, other.start) <= one.window_ms / 1000 * speed
    return one.window_ticks == other.window_ticks and is_near


def stranded(rule: TrapRule, mover: str) -> str:
    return f"the player {FATES[rule]} here, after getting off {mover} and letting it go"


def reason(miss: Miss | None) -> str:
    """The text that follows "cannot be reached" in a message."""
    return f": {miss.text}" + ", and a later jump fails too" * (not miss.is_last) if miss else ""


def label(thing: Thing) -> str:
    role = "forbidden area" if thing.role == "forbidden" else thing.role
    if thing.name and thing.name != thing.role:
        return f'{role} "{thing.name}"'
    return f"the {role}" if thing.role != "unmodelled" else "something unmodelled"


def thing_bounds(thing: Thing) -> Bounds:
    left, top, right, bottom = shapely.total_bounds(thing.shapes).round(3).tolist()
    return left, top, right, bottom
