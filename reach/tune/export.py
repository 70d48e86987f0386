"""The numbers as text to paste into a game."""

import math

from reach.motion.physics import Physics
from reach.moves.arc import Arc
from reach.text import number


def godot_exports(physics: Physics) -> str:
    arc = physics.jump
    exports = {
        "move_speed": physics.ground.speed,
        "jump_height": arc.height,
        "jump_time_to_peak": arc.rise_time,
        "jump_time_to_descent": arc.fall_time,
        "release_cut": tap_share(arc),
    }
    lines = [f"@export var {name}: float = {_float(value)}" for name, value in exports.items()]
    if tap_share(arc) != arc.release_cut:
        lines[-1] += "  # a tap is as high as in reach.toml, which releases in another way"
    return "\n".join(lines) + "\n"


def gravity_and_velocity(physics: Physics) -> str:
    arc, given = physics.jump, physics.settings.jump
    values = {
        "run_speed": physics.ground.speed,
        "jump_velocity": -arc.speed,
        "gravity": arc.rise_gravity,
        "fall_gravity": arc.fall_gravity,
        "release_cut": arc.release_cut,
        "release_gravity": arc.release_gravity if arc.release_gravity != arc.rise_gravity else None,
        "release_speed": given.release_speed,
        "max_fall_speed": given.max_fall_speed,
    }
    lines = [f"{k} = {_float(v)}" for k, v in values.items() if v is not None]
    return "\n".join(["# In pixels and seconds, with y running down", *lines]) + "\n"


def derived(physics: Physics, flown: float) -> dict[str, str]:
    """Derived figures to show, with the `flown` height if the integrator misses the formula's."""
    arc = physics.jump
    strays = abs(flown - arc.height) > arc.height / 200
    return {
        "Launch speed": f"{number(arc.speed)} px/s",
        "Gravity up": f"{number(arc.rise_gravity, 0)} px/s²",
        "Gravity down": f"{number(arc.fall_gravity, 0)} px/s²",
    } | ({"Height as flown": f"{number(flown)} px"} if strays else {})


def tap_share(arc: Arc) -> float:
    """The release cut under which a tap rises as high as this arc's."""
    share = min(arc.release_cut, arc.release_speed / arc.speed)
    return share * math.sqrt(arc.rise_gravity / arc.release_gravity)


def _float(value: float) -> str:
    return repr(float(f"{value:.6g}"))
