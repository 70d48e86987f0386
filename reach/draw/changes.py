"""The picture of a change to one level: both envelopes, what is lost and gained, and why."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reach.analysis.analyse import Analysis
from reach.analysis.envelope import envelope
from reach.compare.model import Cause, LevelChange
from reach.compare.pair import Pair
from reach.draw import style
from reach.draw.canvas import Canvas
from reach.draw.frame import Heading
from reach.draw.headings import arc_caption
from reach.draw.marks import (
    CALLOUTS,
    TARGETS,
    centre,
    copies,
    draw_terrain,
    middle,
    severity_colour,
)
from reach.draw.overlay import ENTRANCE, label_flags
from reach.draw.style import ROLES, Style
from reach.report.causes import causes
from reach.report.changes import outcome, tally_line
from reach.results import Bounds, Finding, Point, Target
from reach.text import number
from reach.tiled.model import Map

COLOURS = {
    "breaks": style.RED,
    "degrades": style.BROWN,
    "fixed": style.GREEN,
    "opens": style.BLUE,
    "added": style.BLUE,
    "error": style.PURPLE,
    "inconclusive": style.PURPLE,
}
MOST_ACCESS = 3  # the most lines of `change.access` in the heading
BOTH = Style("in reach before and after", style.SKY, width=0, fill=0.3)
ONLY_BEFORE = Style("only before", style.ORANGE, width=1, fill=0.25)
ONLY_AFTER = Style("only after", style.GREEN, width=1, fill=0.22)
KEPT = Style("reachable ledge", style.BLUE, width=2, halo=True)
NEVER = Style("unreachable as before", style.GREY, width=1.5, dashes=(2, 3))
LOST = Style("lost ledge", style.RED, width=4.5, dashes=(5, 2.5), halo=True)
GAINED = Style("gained ledge", style.GREEN, width=5.5, halo=True)
OLD_ARC = Style("jump before", style.INK, width=2, dashes=(5, 3), halo=True)
NEW_ARC = Style("same inputs after", style.RED, width=2.5, halo=True)
TAKE_OFF = Style("", style.INK, marker="o", size=7)
TIGHT = Style("jump that became tight", style.ORANGE, marker="s", size=9)
UNCHANGED = Style("not reached, as before", style.GREY, marker="X", size=10)


def change_png(
    tiled_map: Map,
    after: Analysis,
    pair: Pair | None,
    change: LevelChange,
    entrances: Sequence[Point] | None = None,
) -> bytes:
    """Draw a change. `pair` is None with no earlier verdict; `entrances` replace the spawns."""
    level, result = after.level, after.result
    starts = list(map(centre, after.spawns)) if entrances is None else entrances
    in_view = [*starts, *(middle(target.bounds) for target in result.targets)]
    in_view += [point for cause in change.own_causes for point in _worked(cause)]
    canvas = Canvas(tiled_map, in_view)
    _draw_envelopes(canvas, after, pair)
    draw_terrain(canvas, level)
    canvas.shapes(copies([t for t in level.things if t.role == "forbidden"]), ROLES["forbidden"])
    lost = (
        {ledge.id for each in change.lost for ledge in pair.new_ground.along(each)} if pair else ()
    )
    unreached = [ledge for ledge in result.ledges if not ledge.reachable and ledge.id not in lost]
    for look, ledges in (
        (NEVER if pair else style.UNREACHABLE, unreached),
        (KEPT, [ledge for ledge in result.ledges if ledge.reachable]),
        (LOST, change.lost),
        (GAINED, change.gained if pair else ()),
        (style.TRAP, [ledge for ledge in result.ledges if ledge.trap]),
    ):
        canvas.lines([ledge.points for ledge in ledges], look)
    for cause in change.own_causes:
        _draw_cause(canvas, cause, change)
    _label_the_rest(canvas, change)
    start = ROLES["spawn"] if entrances is None else ENTRANCE
    canvas.marks([(x, y - after.settings.body.height / 2) for x, y in starts], start)
    if entrances is not None:
        label_flags(canvas, level)
    looks = [_target_style(target, change, pair is not None) for target in result.targets]
    for look in filter(None, dict.fromkeys(looks)):
        alike = (t for t, own in zip(result.targets, looks, strict=True) if own == look)
        canvas.marks([middle(target.bounds) for target in alike], look)
    return canvas.png(_heading(after, pair, change))


def _heading(after: Analysis, pair: Pair | None, change: LevelChange) -> Heading:
    story = "  ·  ".join(filter(None, (tally_line(change), *(c.text for c in change.causes[:1]))))
    news = [finding.message for finding in change.new_findings[:1]]
    arcs = [arc_caption(after.physics)]
    if pair and arc_caption(pair.before.physics) != arcs[0]:
        arcs = [f"before:  {arc_caption(pair.before.physics)}", f"after:     {arcs[0]}"]
    word = outcome(change)
    lines = (*([story] if story else news), *change.access[:MOST_ACCESS], *arcs)
    return Heading(change.path, word.upper(), COLOURS.get(word, style.GREY), lines)


def _draw_envelopes(canvas: Canvas, after: Analysis, pair: Pair | None) -> None:
    if pair is None:
        canvas.region(partial(envelope, after), style.ENVELOPE)
        return

    @cache
    def regions(window: Bounds, scale: float) -> dict[Style, NDArray[np.bool_]]:
        left, top, right, bottom = np.subtract(window, pair.shift * 2).tolist()
        old = envelope(pair.before, (left, top, right, bottom), scale)
        new = envelope(after, window, scale)
        radius = math.ceil(after.physics.air.speed * after.physics.dt * scale / 2)
        lost, gained = (_without_slivers(only, radius) for only in (old & ~new, new & ~old))
        return {BOTH: new & ~gained, ONLY_BEFORE: lost, ONLY_AFTER: gained}

    for look in (BOTH, ONLY_BEFORE, ONLY_AFTER):
        canvas.region(partial(lambda look, *view: regions(*view)[look], look), look)


def _without_slivers(region: NDArray[np.bool_], radius: int) -> NDArray[np.bool_]:
    """Remove thin parts of a region, as equivalent envelopes can differ by a tick's move."""
    for combine in (np.all, np.all, np.any, np.any):  # erode, then dilate; each pass transposes
        padded = np.pad(region, ((radius, radius), (0, 0)), mode="edge")
        region = np.asarray(combine(sliding_window_view(padded, len(region), 0), axis=0))
    return region


def _draw_cause(canvas: Canvas, cause: Cause, change: LevelChange) -> None:
    """Draw a jump before and after, with a near miss only if it is this jump's own."""
    opened = cause.kind == "opened"
    canvas.lines([cause.new_path], NEW_ARC.named("jump now possible") if opened else NEW_ARC)
    canvas.lines([cause.old_path], OLD_ARC.named("same inputs before") if opened else OLD_ARC)
    canvas.marks([cause.start], TAKE_OFF)
    length = math.dist(cause.start, cause.end)
    for finding in (change.new_findings[index] for index in cause.findings):
        miss = finding.miss
        if miss and miss.needed and math.dist(miss.needed, cause.end) < length:
            _label_finding(canvas, finding)
            return
    apex = min(_worked(cause), key=lambda point: point[1])
    canvas.label(apex, "now possible" if opened else "no longer works", style.RED)


def _label_finding(canvas: Canvas, finding: Finding) -> None:
    miss, colour = finding.miss, severity_colour(finding)
    if miss and miss.closest and miss.needed:
        canvas.arrow(miss.closest, miss.needed, style.MISS)
        canvas.label(miss.needed, miss.brief, colour)
    elif text := miss.brief if miss else CALLOUTS.get(finding.rule):
        canvas.label((finding.x, finding.y), text, colour)


def _label_the_rest(canvas: Canvas, change: LevelChange) -> None:
    told = {index for cause in change.causes for index in cause.findings}
    rest = [f for index, f in enumerate(change.new_findings) if index not in told or not f.miss]
    for group in causes(rest):
        if not (group.first.rule == "tight-jump" and change.tightened):
            _label_finding(canvas, group.first)
    canvas.marks([jump.after.start for jump in change.tightened], TIGHT)
    for jump in change.tightened:
        was = f", was {number(jump.before.window_ms, 0)}" if jump.before else ""
        text = f"tight: {number(jump.after.window_ms, 0)} ms{was}"
        canvas.label(jump.after.start, text, style.BROWN)


def _target_style(target: Target, change: LevelChange, has_past: bool) -> Style | None:
    look = TARGETS.get((target.role, target.reachable))
    if not look or not has_past or target.role == "forbidden":
        return look
    if target in change.lost_targets:
        return look.named(f"{target.role} lost")
    if target in change.gained_targets:
        return replace(look, legend=f"{target.role} gained", colour=style.GREEN, marker="P")
    is_news = any(
        (finding.object_id, finding.name) == (target.object_id, target.name)
        for finding in change.new_findings
    )
    return look if target.reachable or is_news else UNCHANGED


def _worked(cause: Cause) -> tuple[Point, ...]:
    return cause.old_path if cause.kind == "lost" else cause.new_path
