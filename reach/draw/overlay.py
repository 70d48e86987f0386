"""The picture of a verdict: where the player gets to, how, and what they miss."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
import shapely
from msgspec import structs

from reach.analysis.analyse import Analysis
from reach.analysis.envelope import envelope
from reach.analysis.routes import flight_of, route_to, timed_part
from reach.config.schema import Body
from reach.draw import style
from reach.draw.canvas import Canvas
from reach.draw.headings import verdict_heading
from reach.draw.marks import (
    CALLOUTS,
    TARGETS,
    centre,
    condition,
    copies,
    draw_terrain,
    middle,
    severity_colour,
)
from reach.draw.style import ROLES, Style
from reach.game.alone import Judged, shown
from reach.level.model import Level
from reach.results import Bounds, Finding, Jump, Ledge, LevelResult, Miss, Point, Target
from reach.route.play import ReplayError, Route
from reach.simulator.player import Input
from reach.text import number
from reach.tiled.model import Map

if TYPE_CHECKING:
    from reach.game.tours import Tour

RIDE = replace(style.ROUTE, legend="assumed ride", dashes=(6, 4))
TIGHTEST = Style("tightest jump", style.ORANGE, width=3, marker="s", size=7, halo=True)
CLOSEST = Style("closest the body gets", style.RED, width=1.2, fill=0.2)
APPROACH = Style("", style.RED, width=1.2, dashes=(2, 3), marker="o", size=6)
ENTRANCE = ROLES["spawn"].named("entrance")
AREAS = {"forbidden": ROLES["forbidden"], "goal": Style("", style.GREY, width=1, fill=0.08)}


def overlay_png(tiled_map: Map, analysis: Analysis, known: Collection[Finding] = ()) -> bytes:
    heading = verdict_heading(analysis, analysis.result.path or tiled_map.path.name)
    return draw_overlay(tiled_map, analysis, known).png(heading)


def judged_png(tiled_map: Map, judged: Judged, known: Collection[Finding] = ()) -> bytes:
    if isinstance(seen := shown(judged.result, judged.plays), Analysis):
        return overlay_png(tiled_map, seen, known)
    return tour_png(tiled_map, seen, known)


def tour_png(tiled_map: Map, tour: "Tour", known: Collection[Finding] = ()) -> bytes:
    """The overlay of a game's room, for all of the game's states at once."""
    analysis, jump = tour.analysis(), tour.result.tightest_jump
    arc = tour.arcs.get(jump, ()) if jump else ()
    canvas = _draw_level(tiled_map, analysis, [*tour.entrances, *arc])
    canvas.lines(tour.paths, style.ROUTE)
    _draw_findings(canvas, analysis, arc, known)
    label_flags(canvas, tour.level)
    half = analysis.settings.body.height / 2
    canvas.marks([(x, y - half) for x, y in tour.entrances], ENTRANCE)
    return canvas.png(verdict_heading(analysis, analysis.result.path))


def label_flags(canvas: Canvas, level: Level) -> None:
    """Label each thing with the flags that it gives, where it leads, and when it is there."""
    said = set()
    for thing in level.things:
        leads = f"to {thing.door.map}" if thing.door and thing.door.map else ""
        text = ", ".join(filter(None, [*sorted(thing.gives), leads, condition(thing)]))
        if text and (thing.object_id, text) not in said:
            said.add((thing.object_id, text))
            x, y = np.add(centre(thing), thing.offsets[0]).tolist()
            canvas.label((x, y), text, style.PURPLE)


def draw_overlay(tiled_map: Map, analysis: Analysis, known: Collection[Finding] = ()) -> Canvas:
    """Draw a level's overlay. Findings `known` to a baseline are grey, so new ones stand out."""
    try:
        route = _main_route(analysis)
        tightest, replayed = _tightest_flight(analysis, route), True
    except ReplayError:
        route, tightest, replayed = None, [], False
    spawns = list(map(centre, analysis.spawns))
    in_view = [*spawns, *(route.path if route else ()), *tightest]
    canvas = _draw_level(tiled_map, analysis, in_view)
    if route:
        _draw_route(canvas, route)
    _draw_findings(canvas, analysis, tightest, known)
    if not replayed:
        canvas.label(spawns[0], "no route is drawn: it did not replay")
    canvas.marks([(x, y - analysis.settings.body.height / 2) for x, y in spawns], ROLES["spawn"])
    return canvas


def _draw_level(tiled_map: Map, analysis: Analysis, in_view: list[Point]) -> Canvas:
    targets, level = analysis.result.targets, analysis.level
    corners = [corner for each in targets for corner in (each.bounds[:2], each.bounds[2:])]
    canvas = Canvas(tiled_map, in_view + corners)
    canvas.region(partial(envelope, analysis), style.ENVELOPE)
    draw_terrain(canvas, level)
    for role, look in AREAS.items():
        canvas.shapes(copies([thing for thing in level.things if thing.role == role]), look)
    return canvas


def _draw_findings(
    canvas: Canvas, analysis: Analysis, tightest: Sequence[Point], known: Collection[Finding]
) -> None:
    result = analysis.result
    for look in (style.REACHABLE, style.UNREACHABLE, style.TRAP):
        canvas.lines([each.points for each in result.ledges if _ledge_style(each) == look], look)
    _draw_misses(canvas, analysis, known)
    _label_findings(canvas, result.findings, result.tightest_jump, known)
    if result.tightest_jump:
        _draw_tightest(canvas, result.tightest_jump, tightest)
    _mark_targets(canvas, result, known)


def _mark_targets(canvas: Canvas, result: LevelResult, known: Collection[Finding]) -> None:
    """Mark each target, in grey if a `known` finding lies at the middle of its bottom edge."""
    excused = {(each.rule, round(each.x), round(each.y)) for each in known}
    for (role, reachable), look in TARGETS.items():
        rule = f"{role}-reachable" if reachable else f"{role}-unreachable"
        spots: dict[Style, list[Point]] = defaultdict(list)
        for target in result.targets:
            if (target.role, target.reachable) == (role, reachable):
                x, y = middle(target.bounds)
                is_known = (rule, round(x), round(target.bounds[3])) in excused
                spots[_as_known(look) if is_known else look].append((x, y))
        for each, points in spots.items():
            canvas.marks(points, each)


def _as_known(look: Style) -> Style:
    return replace(look, colour=style.GREY, legend=look.legend and f"{look.legend} (known)")


def _main_route(analysis: Analysis) -> Route | None:
    """The route to a goal if one is reached, else to the take-off of the jump that fails."""
    result = analysis.result
    goals: list[Target | Point] = [t for t in result.targets if t.role == "goal" and t.reachable]
    breaks = [
        finding.miss.take_off
        for finding in result.findings
        if finding.rule == "goal-unreachable" and finding.miss and finding.miss.take_off
    ]
    destinations = goals + breaks
    return route_to(analysis, destinations[0]) if destinations else None


def _tightest_flight(analysis: Analysis, route: Route | None) -> list[Point]:
    """The path of the tightest jump, which may lie off the main route, on the way to a pickup."""
    jump = analysis.result.tightest_jump
    if jump is None:
        return []
    on_the_route = (leg.flight for leg in (route.legs if route else ()) if leg.jump == jump)
    return timed_part(analysis, jump, next(on_the_route, []) or flight_of(analysis, jump))


def _ledge_style(ledge: Ledge) -> Style:
    if ledge.trap:
        return style.TRAP
    return style.REACHABLE if ledge.reachable else style.UNREACHABLE


def _draw_route(canvas: Canvas, route: Route) -> None:
    path = route.path
    played, rides = [], []
    for kind, ticks in groupby(enumerate(route.inputs), lambda tick: _kind(tick[1])):
        first, *rest = (index for index, _ in ticks)
        line = path[first : first + len(rest) + 2]
        if kind == "ride":
            rides.append(line)
        elif kind == "play":
            played.append(line)
    canvas.lines(played, style.ROUTE)
    canvas.lines(rides, RIDE)


def _kind(given: Input) -> str:
    return "ride" if given.ride_to else "link" if "use" in given.press else "play"


def _draw_tightest(canvas: Canvas, jump: Jump, flight: Sequence[Point]) -> None:
    if flight:
        canvas.lines([flight], TIGHTEST)
    else:
        canvas.marks([jump.start], TIGHTEST)
    apex = min(flight, key=lambda point: point[1], default=jump.start)
    canvas.label(apex, f"tightest jump: {number(jump.window_ms, 0)} ms", style.BROWN)


def _draw_misses(canvas: Canvas, analysis: Analysis, known: Collection[Finding]) -> None:
    """Draw the near misses: one arrow for each cause, however many targets lie behind it."""
    causes: dict[Miss, list[Finding]] = defaultdict(list)
    for finding in analysis.result.findings:
        if finding.miss:
            causes[structs.replace(finding.miss, is_last=True)].append(finding)
    body = analysis.settings.body
    missed = [target.bounds for target in analysis.result.targets if not target.reachable]
    for miss, findings in sorted(causes.items(), key=lambda cause: _importance(cause[1])):
        behind = f" ({len(findings)} targets)" if len(findings) > 1 else ""
        approach, closest, arrow = APPROACH, CLOSEST, style.MISS
        if all(finding in known for finding in findings):
            approach, closest, arrow = (_as_known(x.named("")) for x in (approach, closest, arrow))
            behind += " (known)"
        if not (miss.take_off and miss.closest and miss.needed):
            for finding in findings:  # each lies in a place of its own
                colour = _as_known(style.MISS).colour if finding in known else arrow.colour
                canvas.label(
                    (finding.x, finding.y),
                    miss.brief + " (known)" * (finding in known),
                    colour,
                )
            continue
        canvas.lines([(miss.take_off, miss.closest)], approach)
        canvas.marks([miss.take_off], approach)
        ghost = shapely.box(*_body_at(miss.closest, body))
        canvas.shapes([(ghost, np.zeros((1, 2)))], closest)
        canvas.lines([ghost.exterior.coords], closest.named(""))
        head = -body.width / 2, -body.height
        shift = head if miss.kind == "too-tight" else _reach(miss.needed, body, missed)
        start, end = np.add((miss.closest, miss.needed), shift).tolist()
        canvas.arrow(start, end, arrow)
        canvas.label(end, miss.brief + behind, arrow.colour)


def _importance(findings: Sequence[Finding]) -> tuple[bool, int]:
    return all(finding.rule != "goal-unreachable" for finding in findings), -len(findings)


def _reach(feet: Point, body: Body, targets: Sequence[Bounds]) -> Point:
    """The offset from the feet to the part of the body that touches a target, else (0, 0)."""
    left, top, right, bottom = box = _body_at(feet, body)
    for bounds in targets:
        if max(bounds[0] - right, left - bounds[2], bounds[1] - bottom, top - bounds[3]) < 0.5:
            x, y = np.clip(middle(bounds), box[:2], box[2:]) - feet
            return x, y
    return 0, 0


def _label_findings(
    canvas: Canvas, findings: Sequence[Finding], tightest: Jump | None, known: Collection[Finding]
) -> None:
    for finding in sorted(findings, key=lambda finding: finding.severity != "error"):
        point = finding.x, finding.y
        is_tightest = finding.rule == "tight-jump" and tightest and point == tightest.start
        if finding.rule in CALLOUTS and not is_tightest:
            if finding in known:
                canvas.label(point, f"{CALLOUTS[finding.rule]} (known)", style.GREY)
            else:
                canvas.label(point, CALLOUTS[finding.rule], severity_colour(finding))


def _body_at(feet: Point, body: Body) -> Bounds:
    x, y = feet
    return x - body.width / 2, y - body.height, x + body.width / 2, y
