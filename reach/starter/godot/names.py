"""For a script that cannot be stepped: what the names and sizes of its numbers suggest."""

from collections.abc import Mapping
from typing import Any

from reach.config.arcs import ALTERNATIVES
from reach.errors import InputError
from reach.starter.godot.project import Script
from reach.starter.godot.syntax import folded

# For each key of reach.toml, the names that scripts give it, the most telling first.
NAMES = {
    "run.speed": ("move_speed", "run_speed", "max_speed", "walk_speed", "speed"),
    "jump.height": ("jump_height", "max_jump_height"),
    "jump.speed": (
        "jump_velocity",
        "jump_speed",
        "jump_force",
        "jump_power",
        "jump_strength",
        "jump_impulse",
    ),
    "jump.time_to_apex": ("jump_time_to_peak", "jump_time_to_apex", "time_to_peak", "time_to_apex"),
    "jump.gravity": ("jump_gravity", "gravity"),
    "jump.time_to_fall": ("jump_time_to_descent", "jump_time_to_fall", "time_to_descent"),
    "jump.fall_gravity": ("fall_gravity",),
    "jump.release_cut": ("release_cut", "jump_cut"),
    "jump.min_height": ("min_jump_height",),
    "jump.max_fall_speed": ("max_fall_speed", "terminal_velocity"),
    "jump.coyote_time": ("coyote_time",),
}
MOST_SECONDS = 2  # a longer rise or coyote time must be counted in ticks


def read_names(script: Script, members: Mapping[str, Any]) -> dict[str, tuple[float, str, str]]:
    """By dotted key: the value, the variable that gave it, and a remark on how it was read."""
    variables = [each for each in script.statements if each.kind == "var"]
    by_name = {folded(each.name): each for each in variables}
    found: dict[str, tuple[float, str, str]] = {}
    for key, names in NAMES.items():
        variable = next((by_name[n] for n in map(folded, names) if n in by_name), None)
        if variable is None or _has_alternative(key, found):
            continue
        value = members[variable.name]
        is_set = variable.text or variable.name in script.scene_values
        if not (is_set and isinstance(value, int | float)):
            cause = f"cannot work out the value of {variable.name}"
            raise InputError(cause, script.path, variable.line)
        if key == "jump.height" and value < 0 and not _has_time(by_name):
            found["jump.speed"] = -value, variable.name, ", a speed as it is negative"
        elif _is_in_ticks(key, abs(value), found):
            factor = script.tick_rate if key.endswith("gravity") else 1 / script.tick_rate
            found[key] = abs(value) * factor, variable.name, ", taken as counted in ticks"
        else:
            found[key] = abs(value), variable.name, ""
    if not found.keys() & {"jump.height", "jump.speed"}:
        held = ", ".join(each.name for each in variables) or "nothing"
        cause = f"no jump_height or JUMP_VELOCITY; the script declares {held}"
        raise InputError(cause, script.path)
    return found


def speed_name(members: Mapping[str, Any]) -> str | None:
    numbers = {
        folded(name): name
        for name, value in members.items()
        if type(value) in (int, float) and value
    }
    return next(
        (numbers[name] for name in map(folded, NAMES["run.speed"]) if name in numbers), None
    )


def _is_in_ticks(key: str, value: float, found: Mapping[str, tuple[float, str, str]]) -> bool:
    if key.endswith("gravity"):
        return "jump.speed" in found and found["jump.speed"][0] > MOST_SECONDS * value
    return "time" in key and value > MOST_SECONDS


def _has_time(names: Mapping[str, object]) -> bool:
    return any(folded(name) in names for name in NAMES["jump.time_to_apex"])


def _has_alternative(key: str, found: Mapping[str, object]) -> bool:
    group = next((g for g in ALTERNATIVES if key in [f"jump.{name}" for name in g]), ())
    return any(f"jump.{name}" in found for name in group)
