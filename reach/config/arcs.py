"""Which combinations of a jump's keys make an arc."""

from math import inf, sqrt

from reach.config.formulas import tidy
from reach.config.mistake import Key, Mistake, Values
from reach.text import number

LAUNCH = ("height", "speed")
RISE = ("time_to_apex", "distance_to_apex", "gravity")
FALL = ("time_to_fall", "distance_to_fall", "fall_gravity", "fall_multiplier")
RELEASE = ("release_cut", "min_height", "release_speed")
ALTERNATIVES = (LAUNCH, RISE, FALL, RELEASE)

LONGEST_JUMP = 60  # seconds


def refuse_over_determined(arc: Values, key: Key) -> None:
    for group in ALTERNATIVES:
        given = [name for name in arc if name in group and arc[name] is not None]
        if len(given) > 1:
            cause = f"the arc is over-determined; keep only one of {' and '.join(given)}"
            raise Mistake((*key, given[-1]), cause)


def layered(below: Values, above: Values) -> Values:
    """
    >>> layered({"height": 9, "min_height": 3}, {"release_cut": 0.5})
    {'height': 9, 'release_cut': 0.5}
    """
    given = {name for name, value in above.items() if value is not None}
    cleared = {name for group in ALTERNATIVES if given.intersection(group) for name in group}
    return {name: value for name, value in below.items() if name not in cleared} | above


def inherited(entry: Values, jump: Values, air_speed: float | None) -> Values:
    """An air jump with the keys that it takes from [jump]."""
    arc = layered(jump, entry)
    arc.pop("run_bonus", None)
    height = every_spelling(arc, air_speed).get("height", inf)
    if "min_height" not in entry and (arc.get("min_height") or 0) > height:
        del arc["min_height"]
    if "hold_time" not in entry and not arc.get("speed"):
        arc.pop("hold_time", None)
    return arc


def every_spelling(arc: Values, air_speed: float | None) -> Values:
    """The arc's keys and, if it is complete, the value of each alternative that gives that arc.

    >>> spelt = every_spelling({"height": 100, "time_to_apex": 0.5}, air_speed=60)
    >>> spelt["speed"], spelt["gravity"], spelt["distance_to_fall"]
    (400.0, 800.0, 30.0)
    """
    given = {name: value for name, value in arc.items() if value is not None}
    if not (air_speed and given.keys() & LAUNCH and given.keys() & RISE):
        return given
    height, rise = _rise(given, air_speed)
    fall = _fall_time(given, height, rise, air_speed)
    implied = {
        "height": height,
        "speed": 2 * height / rise,
        "time_to_apex": rise,
        "distance_to_apex": rise * air_speed,
        "gravity": 2 * height / rise**2,
        "time_to_fall": fall,
        "distance_to_fall": fall * air_speed,
        "fall_gravity": 2 * height / fall**2,
        "fall_multiplier": (rise / fall) ** 2,
    }
    if not given.keys() & RELEASE:
        implied |= {"release_cut": 1.0, "min_height": height, "release_speed": implied["speed"]}
    return {name: tidy(value) for name, value in implied.items()} | given


def check_arc(arc: Values, air_speed: float, key: Key) -> None:
    _require_rise(arc, key)
    height, rise_time = _rise(arc, air_speed)
    shaping = [(*key, name) for group in ALTERNATIVES for name in group]
    if (arc.get("min_height") or 0) > height * (1 + 1e-12):
        cause = f"{arc['min_height']:g} is above the jump's height of {number(height, 3)}"
        raise Mistake((*key, "min_height"), cause, shaping)
    slowest_fall = height / (arc.get("max_fall_speed") or inf)
    duration = rise_time + max(_fall_time(arc, height, rise_time, air_speed), slowest_fall)
    if duration > LONGEST_JUMP:
        cause = (
            f"this jump would last {number(duration)} s, and the limit is {LONGEST_JUMP}; "
            "the units are pixels and seconds, not frames"
        )
        raise Mistake(key, cause, shaping)


def _require_rise(arc: Values, key: Key) -> None:
    for group in (LAUNCH, RISE):
        if not any(arc.get(name) for name in group):
            cause = f"the arc needs one of {', '.join(group)}"
            raise Mistake(key, cause, [(*key, name) for name in group])


def _rise(arc: Values, air_speed: float) -> tuple[float, float]:
    """The jump's height, and the time to reach it."""
    height, speed, gravity = arc.get("height"), arc.get("speed", 0), arc.get("gravity")
    if gravity:
        time = sqrt(2 * height / gravity) if height else speed / gravity
    else:
        time = arc.get("time_to_apex") or arc["distance_to_apex"] / air_speed
    return height or speed * time / 2, time


def _fall_time(arc: Values, height: float, rise_time: float, air_speed: float) -> float:
    time: float
    if arc.get("time_to_fall"):
        time = arc["time_to_fall"]
    elif arc.get("distance_to_fall"):
        time = arc["distance_to_fall"] / air_speed
    elif arc.get("fall_gravity"):
        time = sqrt(2 * height / arc["fall_gravity"])
    else:
        time = rise_time / sqrt(arc.get("fall_multiplier") or 1)
    return time
