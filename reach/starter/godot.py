"""Reads a jump from the numbers that a Godot player script declares."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reach.config.arcs import ALTERNATIVES
from reach.config.globs import absolute
from reach.errors import InputError
from reach.files import read_file
from reach.text import plain

DEFAULT_GRAVITY = 980.0

# For each key of reach.toml, the names that scripts give it, the most telling first.
NAMES = {
    "run.speed": ("move_speed", "run_speed", "max_speed", "walk_speed", "speed"),
    "jump.height": ("jump_height", "max_jump_height"),
    "jump.speed": ("jump_velocity", "jump_speed", "jump_force"),
    "jump.time_to_apex": ("jump_time_to_peak", "jump_time_to_apex", "time_to_peak", "time_to_apex"),
    "jump.gravity": ("jump_gravity", "gravity"),
    "jump.time_to_fall": ("jump_time_to_descent", "jump_time_to_fall", "time_to_descent"),
    "jump.fall_gravity": ("fall_gravity",),
    "jump.release_cut": ("release_cut", "jump_cut"),
    "jump.min_height": ("min_jump_height",),
    "jump.max_fall_speed": ("max_fall_speed", "terminal_velocity"),
    "jump.coyote_time": ("coyote_time",),
}

_DECLARATION = re.compile(
    r"^(?:(?:@\w+|export|onready|static)[ \t]*(?:\(.*?\))?[ \t]*)*(?:var|const)[ \t]+(\w+)"
    r"[ \t]*(?::[ \t]*\w*[ \t]*)?=?(.*?)(?:\bsetget\b|[#:;]|$)",
    re.MULTILINE,
)
_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: int(a / b) if isinstance(a, int) and isinstance(b, int) else a / b,
}


@dataclass(frozen=True)
class Reading:
    value: float
    source: str


def read_godot(script: Path) -> dict[str, Reading]:
    """What the script and its project tell, by dotted key of reach.toml."""
    project = _project_settings(script)
    gravity = project.get("2d/default_gravity", Reading(DEFAULT_GRAVITY, "Godot's default"))
    declared = _declarations(_text(script), gravity.value)
    found: dict[str, Reading] = {}
    for key, names in NAMES.items():
        if _has_alternative(key, found):
            continue
        if name := next((name for name in names if name in declared), None):
            line, spelled, value = declared[name]
            if value is None:
                raise InputError(f"cannot work out the value of {spelled}", script, line)
            found[key] = Reading(abs(value), f"{spelled} in {plain(script.name)}")
    if not found.keys() & {"jump.height", "jump.speed"}:
        held = ", ".join(spelled for _, spelled, _ in declared.values()) or "nothing"
        raise InputError(f"no jump_height or JUMP_VELOCITY; the script declares {held}", script)
    if not found.keys() & {"jump.time_to_apex", "jump.gravity"}:
        found["jump.gravity"] = gravity
    for name in ("common/physics_ticks_per_second", "common/physics_fps"):
        if name in project:
            found["tick_rate"] = project[name]
    return found


def _has_alternative(key: str, found: Mapping[str, Reading]) -> bool:
    group = next((g for g in ALTERNATIVES if key in [f"jump.{name}" for name in g]), ())
    return any(f"jump.{name}" in found for name in group)


def _text(path: Path) -> str:
    try:
        return read_file(path).decode("utf-8-sig", "replace")
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", path) from error


def _project_settings(script: Path) -> dict[str, Reading]:
    projects = (folder / "project.godot" for folder in absolute(script).parents)
    project = next((path for path in projects if path.is_file()), None)
    text = _text(project) if project else ""
    pairs = re.findall(r"^([\w/]+) *= *([0-9]+(?:\.[0-9]*)?)\s*$", text, re.MULTILINE)
    return {name: Reading(float(value), f"{name} in project.godot") for name, value in pairs}


def _declarations(text: str, gravity: float) -> dict[str, tuple[int, str, float | None]]:
    """By lower-case name, each top-level variable's line, spelling and value if it is a number."""
    text = re.sub(r'(?s)""".*?"""', lambda block: "\n" * block[0].count("\n"), text)
    text = re.sub(r"ProjectSettings\.get\w*\(.physics/2d/default_gravity.\)", str(gravity), text)
    numbers: dict[str, float] = {}
    declared: dict[str, tuple[int, str, float | None]] = {}
    for found in _DECLARATION.finditer(text):
        name, expression = found[1], re.sub(r"\bas\s+float\b", "", found[2]).strip()
        with suppress(SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError):
            numbers[name] = _evaluate(ast.parse(expression, mode="eval").body, numbers)
        line = text.count("\n", 0, found.start()) + 1
        declared.setdefault(name.lower().lstrip("_"), (line, name, numbers.get(name)))
        if name in numbers and re.search(r":\s*float\s*=|\(\s*float|as\s+float", found[0]):
            numbers[name] *= 1.0  # so that dividing it keeps the fraction
    return declared


def _evaluate(node: ast.expr, numbers: Mapping[str, float]) -> float:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return value
        case ast.Name(id=name):
            return numbers[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate(operand, numbers)
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](_evaluate(left, numbers), _evaluate(right, numbers))
    raise ValueError("not arithmetic")
