"""A fit as TOML to paste, or as JSON."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from reach.config.toml import Section, write_toml
from reach.fit.drift import Check
from reach.fit.fit import Fit
from reach.fit.keys import tables_of
from reach.fit.notes import notes_on
from reach.motion.figures import measure
from reach.motion.physics import Physics
from reach.text import count, number


def fit_toml(fit: Fit) -> str:
    """The settings as TOML. The summary and notes are comments, so the output is a valid file."""
    tables = {
        name: Section(value) if isinstance(value, dict) else value
        for name, value in tables_of(fit.settings).items()
    }
    notes = notes_on(fit)
    footnotes = ["What the recording could not show:", *(f"- {note}" for note in notes)]
    heading = [f"Fitted to {Path(fit.recording.file).name}: {extent(fit)}.", *summary(fit)]
    return write_toml(heading, Section(tables, footnotes=footnotes if notes else ()))


def extent(fit: Fit) -> str:
    jumps = sum(flight.is_jump for flight in fit.flights)
    falls, runs = len(fit.flights) - jumps, len(fit.strides)
    return f"{count(jumps, 'jump')}, {count(falls, 'fall')} and {count(runs, 'run')}"


def summary(fit: Fit) -> list[str]:
    typical, worst = (number(value, 2) for value in (fit.error, fit.worst_error))
    return [
        f"Error: {typical} px (root mean square), {worst} px at worst.",
        f"The jump is {_size(fit.physics, 'run.speed' in fit.settings)}.",
    ]


def check_lines(fit: Fit, check: Check, config: str) -> list[str]:
    if not check.drift:
        return [f"{config} replays the recording within {number(check.tolerance, 2)} px"]
    return [
        f"{config} has drifted from the recording by more than {number(check.tolerance, 2)} px",
        *(f"  {drift}" for drift in check.drift),
        f"  its jump is {_size(check.physics, True)}",
    ]


def _size(physics: Physics, runs: bool) -> str:
    figures = measure(physics)
    tapped = f" ({number(figures.min_apex)} px tapped)" * physics.jump.is_variable
    far = f" and {number(figures.distance)} px far" * runs
    return f"{number(figures.apex)} px high{tapped}{far}"


def fit_json(fit: Fit, check: Check | None) -> dict[str, Any]:
    figures = asdict(measure(fit.physics))
    shown = ("apex", "min_apex", *["distance"] * ("run.speed" in fit.settings))
    document = {
        "version": 1,
        "settings": fit.settings,
        "error_px": round(fit.error, 3),
        "worst_error_px": round(fit.worst_error, 3),
        **{name: round(figures[name], 3) for name in shown},
        "notes": notes_on(fit),
    }
    if check:
        document |= {"ok": not check.drift, "tolerance_px": check.tolerance, "drift": check.drift}
    return document
