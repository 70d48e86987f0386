"""A numeric key of the config: what it is today, and which values it can take."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from reach.config.arcs import ALTERNATIVES
from reach.config.keys import field_of, table_of
from reach.config.load import Config
from reach.config.mistake import Mistake, dotted
from reach.config.patch import LISTS
from reach.config.schema import Settings
from reach.errors import InputError
from reach.motion.physics import derive_physics
from reach.moves.arc import Arc
from reach.text import plain
from reach.units import Table

# Where a left-out key of [run] takes its value from.
_RUN_DEFAULTS = {
    "air_speed": "speed",
    "deceleration": "acceleration",
    "turn_acceleration": "acceleration",
    "air_acceleration": "acceleration",
    "air_deceleration": "air_acceleration",
}


@dataclass(frozen=True)
class Knob:
    parts: tuple[str | int, ...]
    whole: bool
    least: float
    most: float
    unit: str

    @property
    def key(self) -> str:
        return dotted(self.parts)

    def today(self, config: Config, level: Path | None) -> float | None:
        """The value that changes nothing if it is set. None if no finite number does that."""
        settings = config.settings(level)
        values: Any = msgspec.to_builtins(settings)
        if self.parts[0] in ("match", "place"):  # numbered without an override's entries
            values = dict(zip(("match", "place"), msgspec.to_builtins(config.roles()), strict=True))
        *tables, name = self.parts
        for part in tables:
            if not values or (isinstance(part, int) and part >= len(values)):
                return None
            values = values[part]
        value = values and values[name]
        while value is None and tables == ["run"] and name in _RUN_DEFAULTS:
            name = _RUN_DEFAULTS[str(name)]
            value = values[name]
        if value is None and tables[0] in ("jump", "air_jump"):
            physics = derive_physics(settings)
            arc = physics.jump if tables == ["jump"] else physics.air_jumps[int(tables[1])]
            value = _implied(arc, physics.air.speed).get(str(name))
        return value if isinstance(value, int | float) and math.isfinite(value) else None

    def span(self, value: float, factor: float, settings: Settings) -> tuple[float, float]:
        """From `factor` times less to `factor` times more. Zero has a scale by its unit."""
        if self.whole and self.most < 10:
            return self.least, self.most
        if value:
            return max(value / factor, self.least), min(value * factor, self.most)
        scales = {
            "seconds": 0.125,
            "pixels": settings.body.height / 4,
            "pixels per second": settings.run.speed,
        }
        return 0, min(scales.get(self.unit, math.inf) * factor, self.most)

    def clashes(self, other: "Knob") -> bool:
        """Whether setting one would undo the other."""
        names = {self.parts[-1], other.parts[-1]}
        rivals = any(names <= set(group) for group in ALTERNATIVES)
        is_arc = self.parts[0] in ("jump", "air_jump")
        return self.parts[:-1] == other.parts[:-1] and (len(names) == 1 or (is_arc and rivals))


def find_knob(key: str) -> Knob:
    place = f"--vary {plain(key)}"
    names = [name.strip() for name in key.split(".")]
    parts: list[str | int] = []
    table: type[Table] | None = Settings
    try:
        while names and table:
            parts.append(names.pop(0))
            field = field_of(table, tuple(parts))
            table = table_of(field)
            if parts[-1] in LISTS:
                if not names or not names[0].isdecimal():
                    raise Mistake((), f"it is a list, so name an entry, as {parts[0]}.0.speed")
                parts.append(int(names.pop(0)))
    except Mistake as mistake:
        raise InputError(mistake.cause, place) from None
    if names or not (numeric := _numeric(inspect.type_info(field.type))):
        raise InputError("expected a key that holds one number, as jump.height", place)
    kind, unit = numeric
    most = math.inf if kind.le is None else kind.le
    return Knob(tuple(parts), isinstance(kind, inspect.IntType), kind.ge or 0, most, unit)


def _numeric(
    kind: inspect.Type, unit: str = ""
) -> tuple[inspect.FloatType | inspect.IntType, str] | None:
    match kind:
        case inspect.Metadata(type=inner, extra_json_schema=extra):
            return _numeric(inner, (extra or {}).get("description", "").partition(",")[0])
        case inspect.UnionType(types=options):
            return next(filter(None, map(_numeric, options)), None)
        case inspect.FloatType() | inspect.IntType():
            return kind, unit
    return None


def _implied(arc: Arc, air_speed: float) -> dict[str, float]:
    """The same arc in each of the other keys that could describe it."""
    fall_time = math.sqrt(2 * arc.height / arc.fall_gravity)
    fixed = {"release_cut": 1.0, "min_height": arc.height, "release_speed": arc.speed}
    return {
        "height": arc.height,
        "speed": arc.speed,
        "time_to_apex": arc.rise_time,
        "distance_to_apex": arc.rise_time * air_speed,
        "gravity": arc.rise_gravity,
        "time_to_fall": fall_time,
        "distance_to_fall": fall_time * air_speed,
        "fall_gravity": arc.fall_gravity,
        "fall_multiplier": arc.fall_gravity / arc.rise_gravity,
        **({} if arc.is_variable else fixed),
    }
