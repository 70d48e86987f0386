"""Why Godot's player did not arrive, judged from the tick at which it parted from ours for good."""

import math

import shapely

from reach.space.faces import NONE

APART = 0.5  # px
NEAR = 1.5  # px


def cause(attempt):
    states, played = attempt.states, attempt.played
    together = [
        math.dist((s.x, s.y), at) < APART for s, at in zip(states, played.path, strict=False)
    ]
    if not together or together[-1]:
        return "touching"
    tick = max(index for index, is_close in enumerate(together) if is_close) + 1
    before, after = states[tick - 1], states[tick]
    near = _terrain_near(attempt.analysis, before, after)
    if any(not shape.equals(shape.envelope) for _, shape in near):
        return "slope"
    if "jump" in attempt.inputs[tick - 1].press and not played.grounded[tick - 1]:
        return "late landing"
    if after.y < before.y and any(role == "one-way" for role, _ in near):
        return "rising through a one-way"
    if before.floor != NONE and after.floor == NONE and played.grounded[tick]:
        return "walking off"
    return "corner" if _passes_a_corner(attempt.analysis, before, after, near) else "unexplained"


def _swept(analysis, *states):
    body = analysis.settings.body
    xs, ys = [state.x for state in states], [state.y for state in states]
    side = body.width / 2 + NEAR
    return shapely.box(min(xs) - side, min(ys) - body.height - NEAR, max(xs) + side, max(ys) + NEAR)


def _terrain_near(analysis, *states):
    swept = _swept(analysis, *states)
    placed = (
        (thing.role, shapely.affinity.translate(shape, *offset))
        for thing in analysis.level.things
        if thing.role in ("solid", "one-way")
        for shape in thing.shapes
        for offset in thing.offsets
    )
    return [(role, shape) for role, shape in placed if shape.intersects(swept)]


def _passes_a_corner(analysis, before, after, near):
    outline = shapely.union_all([shape for _, shape in near]).simplify(0)
    return shapely.extract_unique_points(outline).intersects(_swept(analysis, before, after))
