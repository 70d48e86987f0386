"""The settings that a fit finds, by dotted key."""

import math
from typing import Any

import msgspec

from reach.config.schema import Settings

Found = dict[str, Any]

SPEED, GRAVITY, FALL = "jump.speed", "jump.gravity", "jump.fall_gravity"
CUT, RELEASE_SPEED, MIN_HEIGHT = "jump.release_cut", "jump.release_speed", "jump.min_height"
AFTER_RELEASE, TERMINAL = "jump.after_release", "jump.max_fall_speed"
RELEASES = (CUT, RELEASE_SPEED, MIN_HEIGHT)
NUMBERS = (SPEED, GRAVITY, FALL, *RELEASES, TERMINAL)


def without(found: Found, *keys: str) -> Found:
    return {key: value for key, value in found.items() if key not in keys}


def tables_of(found: Found) -> dict[str, Any]:
    """
    >>> tables_of({"tick_rate": 60, "run.speed": 90})
    {'tick_rate': 60, 'run': {'speed': 90}}
    """
    tables: dict[str, Any] = {}
    for key, value in found.items():
        table, _, name = key.rpartition(".")
        (tables.setdefault(table, {}) if table else tables)[name] = value
    return tables


def settings_of(found: Found) -> Settings:
    """Settings from the keys found. Missing ones get stand-ins, which the others' curves ignore."""
    stand_ins = {"body.width": 1, "body.height": 1, "run.speed": 1}
    stand_ins |= {"jump.speed": 1, "jump.gravity": 1}
    return msgspec.convert(tables_of(stand_ins | found), Settings)


def roundings(value: float) -> list[float]:
    """The round numbers near a value, with the fewest digits first.

    >>> roundings(1279.984)
    [1300.0, 1280.0, 1279.98, 1279.99, 1279.984]
    """
    if value < 0.01:
        return [0.0]
    magnitude = math.floor(math.log10(value))
    nearest = [round(value, digits - magnitude) for digits in range(1, 5)]
    # Either neighbour may be needed, to keep the apex on its tick.
    for places in (5 - magnitude, 6 - magnitude):
        scaled = round(value * 10**places, 6)
        nearest += [round(way(scaled) / 10**places, places) for way in (math.floor, math.ceil)]
    return list(dict.fromkeys(nearest))
