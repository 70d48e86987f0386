"""Turns merged values into settings, and applies the `set` of a region or floor to settings."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import structs

from reach.config.arcs import ALTERNATIVES, check_arc, inherited, layered, refuse_over_determined
from reach.config.keys import fields_of, table_of
from reach.config.mistake import Mistake, Values
from reach.config.schema import Settings
from reach.moves.run import run_value
from reach.moves.tick import Move


def settled(values: Values) -> Settings:
    """Settings from merged values. Raises a Mistake if they are incomplete or inconsistent."""
    _require_keys(values)
    air_speed = run_value(values["run"], "air_speed")
    check_arc(values["jump"], air_speed, ("jump",))
    air_jumps = [inherited(each, values["jump"], air_speed) for each in values["air_jump"] or ()]
    for index, entry in enumerate(air_jumps):
        check_arc(entry, air_speed, ("air_jump", index))
    settings = msgspec.convert(values | {"air_jump": air_jumps}, Settings)
    for key, move in settings.moves():
        for name, cause in move.mistakes(settings.body.height):
            raise Mistake((*key, name), cause, [(*key, name), ("body", "height")])
    for list_name in ("match", "place"):
        for index, entry in enumerate(getattr(settings, list_name)):
            try:
                if entry.set:
                    with_layer(settings, entry.set)
            except Mistake as mistake:
                raise Mistake((list_name, index, "set", *mistake.key), mistake.cause) from None
    return settings


def with_layer(settings: Settings, layer: Values) -> Settings:
    for key in _fixed_keys(layer):
        raise Mistake(key, "a place can change the moves, but not the body or anything else")
    refuse_over_determined(layer.get("jump", {}), ("jump",))
    values = _given(msgspec.to_builtins(structs.replace(settings, match=(), place=())))
    # Strip what air jumps inherited from [jump], so that they inherit the layer's changes to it.
    values["air_jump"] = [_own_keys(each, values["jump"]) for each in values["air_jump"]]
    return settled(stacked(values, layer))


def stacked(below: Values, above: Values) -> Values:
    values = dict(below)
    for name, value in above.items():
        if isinstance(value, dict):
            under = values.get(name) or {}
            value = layered(under, value) if name == "jump" else under | value
        values[name] = value
    return values


def _fixed_keys(layer: Values) -> Iterator[tuple[str, ...]]:
    for name, value in layer.items():
        table = table_of(fields_of(Settings)[name])
        if name != "integrator" and not (table and issubclass(table, Move)):
            yield (name,)
        elif name == "crouch" and "height" in (value or ()):
            yield name, "height"


def _given(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _given(inner) for name, inner in value.items() if inner is not None}
    return [_given(inner) for inner in value] if isinstance(value, list | tuple) else value


def _own_keys(air_jump: Values, jump: Values) -> Values:
    """The keys from which `inherited` would rebuild this air jump. None marks one not inherited."""
    own = {name: value for name, value in air_jump.items() if jump.get(name) != value}
    replaced = {name for group in ALTERNATIVES if own.keys() & group for name in group}
    return own | dict.fromkeys(jump.keys() - air_jump.keys() - replaced - {"run_bonus"})


def _require_keys(values: Values) -> None:
    for name, field in fields_of(Settings).items():
        if field.required:
            values.setdefault(name, {})
        if isinstance(values.get(name), dict) and (table := table_of(field)):
            required = [key for key, inner in fields_of(table).items() if inner.required]
            if missing := [(name, key) for key in required if key not in values[name]]:
                raise Mistake(missing[0], "this key is required", missing[:1])
