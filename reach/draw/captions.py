"""The words above a picture."""

from reach.analysis.analyse import Analysis
from reach.draw.frame import Heading
from reach.draw.style import BROWN, GREEN, GREY, RED
from reach.motion.figures import measure
from reach.motion.physics import Physics
from reach.results import LevelResult
from reach.text import count, number


def verdict_heading(analysis: Analysis, title: str) -> Heading:
    result = analysis.result
    colour = {"pass": BROWN if result.findings else GREEN, "fail": RED}.get(result.status, GREY)
    lines = (result.error or _tally(result), arc_caption(analysis.physics), *result.notes)
    return Heading(title, result.status.upper(), colour, lines)


def arc_caption(physics: Physics) -> str:
    figures = measure(physics)
    moves = {
        "momentum": physics.has_momentum,
        count(len(physics.air_jumps), "air jump"): physics.air_jumps,
        "wall jump": physics.wall_jump,
        "dash": physics.dash,
    }
    up, whole = (number(ticks * physics.dt, 2) for ticks in (figures.rise_ticks, figures.air_ticks))
    parts = [
        f"jump {number(figures.apex)} px high, {number(figures.distance, 0)} px far",
        f"{up} s up, {whole} s in the air",
        *([f"tap {number(figures.min_apex)} px"] if physics.jump.is_variable else []),
        f"run {number(physics.ground.speed)} px/s",
        *(name for name, present in moves.items() if present),
    ]
    return "  ·  ".join(parts)


def _tally(result: LevelResult) -> str:
    reached = {
        "goal": [target.reachable for target in result.targets if target.role == "goal"],
        "pickup": [target.reachable for target in result.targets if target.role == "pickup"],
        "ledge": [ledge.reachable for ledge in result.ledges],
    }
    shares = [f"{sum(each)} of {count(len(each), noun)}" for noun, each in reached.items() if each]
    severities = [finding.severity for finding in result.findings]
    parts = [count(severities.count(s), s) for s in ("error", "warning") if s in severities]
    return "  ·  ".join([*parts, f"reaches {', '.join(shares) or 'nothing'}"])
