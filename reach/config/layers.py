"""Turns merged values into settings, and applies the `set` of a region or floor to settings."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import structs

from reach.config.arcs import check_arc, inherited, layered, refuse_over_determined
from reach.config.keys import fields_of, table_of
from reach.config.mistake import Mistake, Values
from reach.config.schema import Settings
from reach.moves.jump import AirJump, Jump
from reach.moves.run import run_value
from reach.moves.tick import Move


class _MarkedAirJump(AirJump, frozen=True, kw_only=True):
    """An air jump whose own keys are not just those in which it differs from [jump]."""

    own: dict[str, None]  # with no values, so that a list of changed settings leaves it out

    def __hash__(self) -> int:
        # `own` is a dict, which has no hash.
        return hash((self.height, self.speed, *self.own))


def settled(values: Values) -> Settings:
    """Settings from merged values. Raises a Mistake if they are incomplete or inconsistent."""
    _require_keys(values)
    air_speed = run_value(values["run"], "air_speed")
    check_arc(values["jump"], air_speed, ("jump",))
    written = values["air_jump"] or ()
    air_jumps = [inherited(each, values["jump"], air_speed) for each in written]
    for index, entry in enumerate(air_jumps):
        check_arc(entry, air_speed, ("air_jump", index))
    settings = msgspec.convert(values | {"air_jump": air_jumps}, Settings)
    pairs = zip(settings.air_jump, written, strict=True)
    marked = tuple(_marked(air_jump, entry, settings.jump) for air_jump, entry in pairs)
    settings = structs.replace(settings, air_jump=marked)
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
    values["air_jump"] = [_own_keys(each, settings.jump) for each in settings.air_jump]
    idle = {name for name, _ in unfilled_keys(settings, layer)}
    return settled(stacked(values, {n: v for n, v in layer.items() if n not in idle}))


def unfilled_keys(settings: Settings, layer: Values) -> Iterator[tuple[str, str]]:
    """The keys that a `set` would need to give the player a move that it only changes."""
    for name, value in layer.items():
        if getattr(settings, name) is None:
            yield from _missing_keys(name, value)


def stacked(below: Values, above: Values) -> Values:
    values = dict(below)
    for name, value in above.items():
        if isinstance(value, dict):
            under = values.get(name) or {}
            value = layered(under, value) if name == "jump" else stacked(under, value)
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


def _own_keys(air_jump: AirJump, jump: Jump) -> Values:
    """The air jump as it was written, before it inherited the rest."""
    values = structs.asdict(air_jump)
    if isinstance(air_jump, _MarkedAirJump):
        return {name: values[name] for name in air_jump.own}
    return {name: v for name, v in values.items() if v not in (None, getattr(jump, name))}


def _marked(air_jump: AirJump, written: Values, jump: Jump) -> AirJump:
    """The air jump in a form from which `_own_keys` gets back what was written."""
    if _own_keys(air_jump, jump) == written:
        return air_jump
    return _MarkedAirJump(**structs.asdict(air_jump), own=dict.fromkeys(sorted(written)))


def _require_keys(values: Values) -> None:
    for name, field in fields_of(Settings).items():
        if field.required:
            values.setdefault(name, {})
        for key in _missing_keys(name, values.get(name)):
            raise Mistake(key, "this key is required", [key])


def _missing_keys(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and (table := table_of(fields_of(Settings)[name])):
        required = (key for key, field in fields_of(table).items() if field.required)
        yield from ((name, key) for key in required if key not in value)
