"""From what a survey found to what the rules say of it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import shapely
from msgspec import structs

from reach.analysis.graph import way_to
from reach.analysis.survey import Survey
from reach.analysis.traps import Trap
from reach.config.schema import Rules
from reach.level.model import Thing
from reach.results import Finding, Jump, Ledge, LevelResult, Miss, Point, Target
from reach.sweep.edges import Edge
from reach.text import count, number

# Windows are sums of rounded numbers, so one that equals the limit may fall a hair short of it.
ROUNDING = 1e-4


@dataclass(frozen=True)
class Judge:
    survey: Survey
    rules: Rules
    ways: dict[int, Edge]
    traps: list[Trap]
    unhurt: set[int] | None  # the things reached without damage, where some hazard only hurts
    misses: dict[int, Miss] = field(default_factory=dict)

    def result(self, path: str) -> LevelResult:
        findings = tuple(finding for finding in self._findings() if finding)
        wanted = self.survey.places.with_role("goal", "pickup")
        edges = {edge.target: edge for node in wanted for edge in way_to(node, self.ways)}
        jumps = tuple(jump for edge in edges.values() if (jump := timed_jump(self.survey, edge)))
        targets = tuple(
            map(self._target, self.survey.places.with_role("goal", "pickup", "forbidden"))
        )
        return LevelResult(
            path,
            "fail" if any(finding.severity == "error" for finding in findings) else "pass",
            ledges=tuple(self._ledges.values()),
            targets=targets,
            findings=findings,
            jumps=jumps,
            tightest_jump=min(jumps, key=lambda jump: jump.window_ticks, default=None),
            notes=tuple(self._notes(targets)),
        )

    @cached_property
    def _reached(self) -> set[int]:
        return self.survey.reached

    @cached_property
    def _reached_without_movers(self) -> set[int]:
        decks, spawn = self.survey.places.decks, self.survey.nodes.spawn
        return self.survey.graph.reached_from(spawn, lambda edge: edge.target not in decks)

    @cached_property
    def _ledges(self) -> dict[int, Ledge]:
        survey, world = self.survey, self.survey.world
        finishing, has_goal = survey.finishing, bool(survey.places.with_role("goal"))
        trapped = {ledge: trap.rule for trap in self.traps for ledge in trap.ledges}
        left, _, right, _ = world.frame
        ledges = {}
        for id_, node in enumerate(listed_ledges(survey)):
            points = world.ledges.points[node]
            inside = tuple(_rounded((min(max(x, left), right), y)) for x, y in points)
            reachable = node in self._reached or node + survey.nodes.first_skid in self._reached
            finishes = node in finishing if reachable and has_goal else None
            ledges[node] = Ledge(id_, inside, reachable, finishes, trapped.get(node))
        return ledges

    def _thing(self, node: int) -> Thing:
        return self.survey.world.level.things[node - self.survey.nodes.first_thing]

    def _target(self, node: int) -> Target:
        thing, reachable = self._thing(node), node in self._reached
        assert thing.role in ("goal", "pickup", "forbidden")
        return Target(
            thing.role,
            thing.name,
            thing.object_id,
            _bounds(thing),
            reachable,
            assumes=("mover",) if reachable and node not in self._reached_without_movers else (),
            tightest_jump=self._tightest(node)[1],
        )

    def _tightest(self, node: int) -> tuple[Edge | None, Jump | None]:
        edge = min(way_to(node, self.ways), key=lambda edge: edge.window, default=None)
        return edge, edge and timed_jump(self.survey, edge)

    def _notes(self, targets: tuple[Target, ...]) -> Iterator[str]:
        if all(target.role == "forbidden" for target in targets):
            yield "nothing to reach: the level has no goal and no pickup"
        if not self.survey.knows_windows:
            yield "timing windows were not measured: raise search.budget to check for tight jumps"
        for node in self.survey.places.with_role("link"):
            if node not in self.survey.places.sources:
                yield f"{_label(self._thing(node))} ends inside a wall, and cannot be taken"
        if resting_on_movers := sum(bool(target.assumes) for target in targets):
            yield f"{count(resting_on_movers, 'target')} reached only by waiting for a mover"

    def _findings(self) -> Iterator[Finding | None]:
        blocked = self._blocked_spawn()
        yield blocked
        if blocked and blocked.severity == "error":
            return
        places = self.survey.places
        for node in places.with_role("goal", "pickup", "forbidden"):
            yield from self._about_target(node)
        yield from self._tight_jumps()
        yield from map(self._about_trap, self.traps)
        for ledge in self._ledges.values():
            if not ledge.reachable and self.rules.ledge_unreachable != "off":
                (x0, y0), (x1, y1) = ledge.points[(len(ledge.points) - 1) // 2 :][:2]
                middle = (x0 + x1) / 2, (y0 + y1) / 2
                yield self._finding(
                    "ledge-unreachable", "a ledge cannot be reached", middle, soft=True
                )

    def _blocked_spawn(self) -> Finding | None:
        survey, reached = self.survey, self._reached
        spawn = self._thing(survey.places.with_role("spawn")[0])
        if not survey.world.spawn:
            return self._about(spawn, "spawn-blocked", "the player starts inside a wall")
        gets_on = min(reached) < survey.nodes.first_thing or survey.nodes.spawn in survey.finishing
        if gets_on:
            return None
        fate = "dies before" if survey.nodes.death in reached else "starts with no way of"
        return self._about(spawn, "spawn-blocked", f"the player {fate} standing anywhere")

    def _about_target(self, node: int) -> Iterator[Finding | None]:
        thing = self._thing(node)
        if thing.role == "forbidden":
            if node in self._reached:
                edge = self.ways[node]
                way = self.survey.places.describe(edge.source, ends(self.survey, edge)[0])
                assumed = "" if node in self._reached_without_movers else ", by waiting for a mover"
                text = f"{_label(thing)} can be reached from {way}{assumed}"
                yield self._about(thing, "forbidden-reachable", text)
        elif node not in self._reached:
            miss = self.misses.get(node)
            text = f"{_label(thing)} cannot be reached" + (f": {miss.text}" if miss else "")
            text += ", and a later jump fails too" if miss and not miss.is_last else ""
            finding = self._about(thing, f"{thing.role}-unreachable", text, soft=True)
            yield finding and structs.replace(finding, miss=miss)
        elif self.unhurt is not None and node - self.survey.nodes.first_thing not in self.unhurt:
            text = f"{_label(thing)} can be reached only by taking damage"
            yield self._about(thing, "damage-required", text)

    def _tight_jumps(self) -> Iterator[Finding | None]:
        """One finding for each jump, however much lies behind it."""
        least = self.rules.min_window * self.survey.physics.tick_rate - ROUNDING
        behind: dict[Jump, list[Thing]] = {}
        for node in self.survey.places.with_role("goal") + self.survey.places.with_role("pickup"):
            edge, jump = self._tightest(node)
            if edge and jump and edge.window < least:
                behind.setdefault(jump, []).append(self._thing(node))
        for jump, (thing, *others) in behind.items():
            more = f" and {count(len(others), 'more target')}" if others else ""
            text = (
                f"the way to {_label(thing)}{more} needs a jump with a window of "
                f"{number(jump.window_ms, 0)} ms ({count(jump.window_ticks, 'tick')}), "
                f"under the {number(self.rules.min_window * 1000, 0)} ms of min_window"
            )
            yield self._finding("tight-jump", text, jump.start, thing)

    def _about_trap(self, trap: Trap) -> Finding | None:
        start, end = ends(self.survey, trap.way_in)
        way = self.survey.places.describe(trap.way_in.source, start)
        ledges = len(trap.ledges - self.survey.places.decks)
        extent = (
            count(ledges, "ledge") if ledges else "on a mover" if trap.ledges else "on a spring"
        )
        fate = "can neither finish nor die" if trap.rule == "softlock" else "can only die"
        text = f"the player {fate} here ({extent}); the way in is from {way}"
        return self._finding(trap.rule, text, end, soft=True)

    def _about(self, thing: Thing, rule: str, text: str, soft: bool = False) -> Finding | None:
        left, _, right, bottom = _bounds(thing)
        return self._finding(rule, text, ((left + right) / 2, bottom), thing, soft)

    def _finding(
        self, rule: str, text: str, at: Point, thing: Thing | None = None, soft: bool = False
    ) -> Finding | None:
        """A `soft` finding says that something is out of reach; what is unmodelled may undo it."""
        severity = getattr(self.rules, rule.replace("-", "_"))
        if severity == "off":
            return None
        unknowns = [
            self._thing(n) for n in self.survey.places.with_role("unmodelled") if n in self._reached
        ]
        if soft and unknowns:
            severity = "warning"
            nearest = min(unknowns, key=lambda unknown: math.dist(_bounds(unknown)[:2], at))
            more = f" and {len(unknowns) - 1} more" if len(unknowns) > 1 else ""
            text += f"; {_label(nearest)}{more} may change that"
        identity = (thing.name, thing.line) if thing else ("", None)
        object_id = thing.object_id if thing else None
        return Finding(
            rule, severity, text, *_rounded(at), object_id, self.survey.places.tile(at), *identity
        )


def listed_ledges(survey: Survey) -> list[int]:
    """The nodes of the ledges that results list, by id. A mover's decks are not among them."""
    return [ledge for ledge in survey.places.ledges if ledge not in survey.places.decks]


def ends(survey: Survey, edge: Edge) -> tuple[Point, Point]:
    """Where an edge's flight takes off and arrives."""
    if not edge.arrivals:
        x = float(survey.world.ledges.lo[edge.source])
        return survey.places.point_on(edge.source, x), survey.places.point_on(edge.target, x)
    spans, at = edge.arrivals.spans, edge.witness
    start = survey.places.point_on(edge.source, float(spans.start_lo[at] + spans.start_hi[at]) / 2)
    return _rounded(start), _rounded(edge.end)


def timed_jump(survey: Survey, edge: Edge) -> Jump | None:
    if edge.window == math.inf or not survey.knows_windows:
        return None
    ticks = float(edge.window)
    return Jump(*ends(survey, edge), round(ticks, 2), round(ticks * survey.physics.dt * 1000, 1))


def _label(thing: Thing) -> str:
    role = "forbidden area" if thing.role == "forbidden" else thing.role
    if thing.name and thing.name != thing.role:
        return f'{role} "{thing.name}"'
    return f"the {role}" if thing.role != "unmodelled" else "something unmodelled"


def _bounds(thing: Thing) -> tuple[float, float, float, float]:
    left, top, right, bottom = shapely.total_bounds(thing.shapes).round(3).tolist()
    return left, top, right, bottom


def _rounded(point: Point) -> Point:
    return round(float(point[0]), 3) + 0.0, round(float(point[1]), 3) + 0.0
