"""Stacks layers of settings, lowest first, into what applies to one level."""

from collections.abc import Sequence

import msgspec

from reach.config.arcs import check_arc, completed_air_jump, layered
from reach.config.entries import check_match, check_place
from reach.config.keys import fields_of, table_of
from reach.config.mistake import Mistake, Values
from reach.config.patch import Patch
from reach.config.schema import Settings
from reach.errors import InputError


def merged(patches: Sequence[Patch]) -> Values:
    values: Values = {"air_jump": [], "match": [], "place": [], **patches[0].values}
    # Kept apart until the end, so that `match.0` is the same entry for every level.
    ahead: Values = {"match": [], "place": []}
    for patch in patches[1:]:
        if patch.entry:
            values[patch.entry[0]] = _with_entry(values[patch.entry[0]], patch, patch.entry)
            continue
        for name, value in patch.values.items():
            if name in ahead:
                ahead[name] = value + ahead[name]
            elif isinstance(value, dict):
                below = values.get(name) or {}
                values[name] = layered(below, value) if name == "jump" else below | value
            else:
                values[name] = value
    return values | {name: entries + values[name] for name, entries in ahead.items()}


def resolve(patches: Sequence[Patch]) -> Settings:
    """Raises a Mistake, which `traced` turns into an error."""
    values = merged(patches)
    _require_keys(values)
    air_speed = values["run"].get("air_speed") or values["run"]["speed"]
    check_arc(values["jump"], air_speed, ("jump",))
    values["air_jump"] = [
        completed_air_jump(entry, values["jump"], air_speed, ("air_jump", index))
        for index, entry in enumerate(values["air_jump"])
    ]
    has_ladder = any(entry["role"] == "ladder" for entry in values["match"] + values["place"])
    if has_ladder and not values.get("climb"):
        raise Mistake(("climb",), "the role ladder needs [climb] with a speed", [("climb",)])
    return msgspec.convert(values, Settings)


def traced(mistake: Mistake, patches: Sequence[Patch]) -> InputError:
    """Blames the last layer that set a key involved, or else came nearest to setting it."""
    involved = (mistake.key, *mistake.remedies)

    def guilt(patch: Patch) -> int:
        sets_one = any(patch.depth(key) == len(key) for key in involved)
        return len(mistake.key) if sets_one else patch.depth(mistake.key)

    culprit = max(reversed(patches), key=guilt)
    return (culprit if guilt(culprit) else patches[0]).origin.error(mistake)


def _with_entry(entries: list[Values], patch: Patch, key: tuple[str, int]) -> list[Values]:
    name, index = key
    if index >= len(entries):  # a level without this air jump must not gain it
        return entries
    if name == "air_jump":
        entry = layered(entries[index], patch.values)
    else:
        entry = entries[index] | patch.values
        with patch.origin.blamed():
            (check_match if name == "match" else check_place)(entry, key)
    return [*entries[:index], entry, *entries[index + 1 :]]


def _require_keys(values: Values) -> None:
    for name, field in fields_of(Settings).items():
        if field.required:
            values.setdefault(name, {})
        table = table_of(field)
        if table and isinstance(values.get(name), dict):
            required = [key for key, inner in fields_of(table).items() if inner.required]
            if missing := [(name, key) for key in required if key not in values[name]]:
                raise Mistake(missing[0], "this key is required", missing[:1])
