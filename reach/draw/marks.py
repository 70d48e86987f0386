"""How terrain, targets and findings look, in an overlay and in the picture of a change."""

from collections.abc import Sequence
from dataclasses import replace

from reach.draw.canvas import Canvas, Copies
from reach.draw.style import BROWN, GREEN, INK, ORANGE, PINK, RED, ROLES, SKY, Style, role_style
from reach.level.geometry import bounds_of
from reach.level.model import NO_OPTIONS, Bounds, Level, Point, Thing
from reach.results import TARGET_ROLES, Finding
from reach.space.movers import track

TRACK = Style("mover's track", GREEN, width=1.5, dashes=(2, 3))
LINK = Style("", PINK, width=1.8, dashes=(2, 3))
# The styles of special ground, keyed by the option that makes it special.
SURFACES = {
    "set": Style("ice or the like", SKY, width=0, fill=0.35, hatch="//"),
    "conveyor": Style("conveyor", ORANGE, width=0, fill=0.3, hatch="||"),
    "wall_jump": Style("no grip", INK, width=0, fill=0.1, hatch="--"),
}
JUDGED = ("spawn", *TARGET_ROLES)
CROSS = Style("", RED, marker="X", size=13)
TARGETS = {
    ("goal", True): ROLES["goal"].named("goal reached"),
    ("goal", False): replace(CROSS, legend="goal not reached", size=20),
    ("pickup", True): ROLES["pickup"].named("pickup reached"),
    ("pickup", False): replace(CROSS, legend="pickup not reached", size=11),
    ("forbidden", True): Style("forbidden area reached", RED, marker="s", size=13),
}
# What a finding's label says, for the rules that no other label covers.
CALLOUTS = {
    "spawn-blocked": "spawn blocked",
    "forbidden-reachable": "forbidden, but reachable",
    "softlock": "softlock",
    "link-broken": "broken door",
    "room-unreachable": "shut",
    "dead-end": "dead end",
    "damage-required": "only by taking damage",
    "tight-jump": "tight jump",
}


def draw_terrain(canvas: Canvas, level: Level) -> None:
    """Draw the terrain over the art, so that a hidden collision layer or missing image shows."""
    things = [thing for thing in level.things if thing.role not in JUDGED]
    for style in ROLES.values():
        alike = [thing for thing in things if role_style(thing.role, thing.lethal) == style]
        canvas.shapes(copies(alike), style)
        if style.marker:
            canvas.marks([centre(thing) for thing in alike], style)
    for option, style in SURFACES.items():
        marked = (t for t in things if getattr(t.options, option) != getattr(NO_OPTIONS, option))
        canvas.shapes(copies([thing for thing in marked if thing.role != "region"]), style)
    movers = [thing for thing in things if thing.path]
    canvas.lines([track(mover) + centre(mover) for mover in movers], TRACK)
    ends = [(shape, track(mover)[[0, -1]]) for mover in movers for shape in mover.shapes]
    canvas.shapes(ends, TRACK.named(""))
    for thing in things:
        if thing.to:
            canvas.arrow(centre(thing), thing.to, LINK)


def copies(things: Sequence[Thing]) -> list[Copies]:
    return [(shape, thing.offsets) for thing in things for shape in thing.shapes]


def centre(thing: Thing) -> Point:
    return middle(bounds_of(thing.shapes))


def middle(bounds: Bounds) -> Point:
    left, top, right, bottom = bounds
    return (left + right) / 2, (top + bottom) / 2


def severity_colour(finding: Finding) -> str:
    return RED if finding.severity == "error" else BROWN


def condition(thing: Thing) -> str:
    """When a thing is there, as "with boots, until red key"."""
    parts = ("with", thing.when), ("until", thing.unless)
    return ", ".join(f"{word} {' and '.join(sorted(flags))}" for word, flags in parts if flags)
