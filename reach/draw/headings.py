"""The words over a picture: its verdict, and the jump that it was drawn for."""

from dataclasses import replace

from reach.analysis.analyse import Analysis
from reach.draw import style
from reach.draw.frame import Heading
from reach.motion.figures import measure
from reach.motion.physics import Physics
from reach.report.verdict import Verdict, shares
from reach.text import count, number

BADGES = {"good": style.GREEN, "doubtful": style.BROWN, "bad": style.RED, "neutral": style.GREY}


def verdict_heading(analysis: Analysis, title: str) -> Heading:
    top = gate_heading(Verdict(analysis.result), title)
    lines = (*top.lines, arc_caption(analysis.physics), *analysis.result.notes)
    return replace(top, lines=lines)


def gate_heading(verdict: Verdict, title: str) -> Heading:
    """The part of an overlay's heading that a baseline and --strict bear on."""
    result = verdict.result
    severities = [finding.severity for finding in result.findings]
    parts = [count(severities.count(s), s) for s in ("error", "warning") if s in severities]
    if verdict.known:
        parts.append(count(len(verdict.known), "known finding"))
    tally = "  ·  ".join([*parts, f"reaches {', '.join(shares(result)) or 'nothing'}"])
    return Heading(title, verdict.word.upper(), BADGES[verdict.tone], (result.error or tally,))


def arc_caption(physics: Physics) -> str:
    figures = measure(physics)
    up, whole = (number(ticks * physics.dt, 2) for ticks in (figures.rise_ticks, figures.air_ticks))
    parts = [
        f"jump {number(figures.apex)} px high, {number(figures.distance, 0)} px far",
        f"{up} s up, {whole} s in the air",
        *([f"tap {number(figures.min_apex)} px"] if physics.jump.is_variable else []),
        f"run {number(physics.ground.speed)} px/s",
        *filter(None, (move.describe(physics) for move in physics.moves)),
    ]
    return "  ·  ".join(parts)
