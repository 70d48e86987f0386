"""How near a fit comes to the player that made the recording."""

from typing import NamedTuple

from reach.fit.drift import check_config
from reach.fit.fit import fit_recording
from reach.fit.recording import parse_recording
from reach.motion.figures import heights, measure
from reach.motion.physics import derive_physics
from tests.fit.play import ALL, BARE, cluttered, csv_text, play, random_player, script

KINDS = {
    "clean, all columns": {"columns": ALL},
    "clean, positions only": {"columns": BARE},
    "whole pixels, all columns": {"columns": ALL, "whole": True, "dropped": 0.05},
    "whole pixels, positions only": {"columns": BARE, "whole": True, "dropped": 0.05},
}


class Misses(NamedTuple):
    apex: float
    distance: float  # to where the arc crosses the ground
    ticked_distance: float  # to the end of the tick on which it lands
    tap: float
    run_up: float
    is_false_drift: bool


def fitted(rows, **kind):
    return fit_recording(parse_recording(csv_text(rows, **kind).encode(), "run.csv"))


def crossing(physics):
    before = 0.0
    for tick, height in enumerate(heights(physics)):
        if height <= 0:
            return (tick + before / (before - height)) * physics.air.speed * physics.dt
        before = height
    raise AssertionError("heights never end")


def run_up(physics):
    """The ground lost to acceleration, in a start from rest."""
    speed = physics.ground.speed
    return speed**2 / (2 * physics.ground.accelerate * physics.tick_rate)


def misses(seed, kind):
    settings = random_player(seed)
    physics = derive_physics(settings)
    true = measure(physics)
    fit = fitted(play(settings, script(seed), cluttered(seed, true.apex)), **KINDS[kind])
    found = measure(fit.physics)
    return Misses(
        abs(found.apex - true.apex),
        abs(crossing(fit.physics) - crossing(physics)),
        abs(found.distance - true.distance),
        abs(found.min_apex - true.min_apex),
        abs(run_up(fit.physics) - run_up(physics)),
        bool(check_config(fit, physics).drift),
    )
