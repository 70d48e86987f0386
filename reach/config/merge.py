"""Stacks layers of settings, lowest first, into what applies to one level."""

from collections.abc import Sequence
from dataclasses import replace

from reach.config.arcs import layered
from reach.config.formulas import Formula, evaluated, tidy, var_numbers
from reach.config.layers import settled, stacked
from reach.config.mistake import Mistake, Values
from reach.config.patch import ENTRY_CHECKS, LISTS, Patch, make_patch, value_patch
from reach.config.schema import Settings
from reach.errors import InputError


def merged(patches: Sequence[Patch]) -> Values:
    values: Values = {name: [] for name in LISTS} | patches[0].values
    # Kept apart until the end, so that `match.0` is the same entry for every level.
    ahead: Values = {"match": [], "place": []}
    for patch in patches[1:]:
        if patch.entry:
            values[patch.entry[0]] = _with_entry(values[patch.entry[0]], patch, patch.entry)
            continue
        ahead = {name: patch.values.get(name, []) + entries for name, entries in ahead.items()}
        values = stacked(values, {n: v for n, v in patch.values.items() if n not in ahead})
    return values | {name: entries + values[name] for name, entries in ahead.items()}


def numbered(patches: Sequence[Patch]) -> Values:
    """The merged values, with only the top level's matches and places, which `match.0` counts."""
    values = merged(patches)
    for name in ("match", "place"):
        values[name] = values[name][len(values[name]) - len(patches[0].values.get(name, ())) :]
    return values


def written_vars(patches: Sequence[Patch]) -> dict[str, float | Formula]:
    written: dict[str, float | Formula] = {}
    for patch in patches:
        written |= patch.values.get("vars", {})
        if patch.scales and (name := patch.scales[0].var) in written:
            scaled = written[name] * patch.scales[1]
            written[name] = scaled if isinstance(scaled, Formula) else tidy(scaled)
    return written


def with_numbers(patches: Sequence[Patch]) -> list[Patch]:
    """The layers, with a plain number for each formula and each change in percent.

    A var has one value for a level, the last that is set, so every layer follows a --set of it.
    """
    numbers = var_numbers(written_vars(patches))
    done: list[Patch] = []
    for patch in patches:
        if not patch.scales:
            done.append(_evaluated(patch, numbers))
            continue
        key, factor = patch.scales
        if not key.var and (before := key.number_in(numbered(done))) is not None:
            after = round(before * factor) if key.type.whole else tidy(before * factor)
            done.append(value_patch(str(key), after, patch.origin))
    return [replace(done[0], values=done[0].values | {"vars": numbers}), *done[1:]]


def _evaluated(patch: Patch, numbers: dict[str, float]) -> Patch:
    settings = {name: value for name, value in patch.values.items() if name != "vars"}
    try:
        values = evaluated(settings, numbers, patch.entry or ())
    except Mistake as mistake:
        mistake.error = patch.origin.error(mistake)
        raise
    if patch.entry or values == settings:
        return replace(patch, values=values)
    return make_patch(values, patch.origin)


def resolve(patches: Sequence[Patch], learns_to_climb: bool = False) -> Settings:
    """The settings that the layers give. Raises a Mistake, which `traced` turns into an error."""
    values = merged(with_numbers(patches))
    del values["vars"]
    settings = settled(values)
    has_ladder = any(entry["role"] == "ladder" for entry in values["match"] + values["place"])
    if has_ladder and not (values.get("climb") or learns_to_climb):
        raise Mistake(("climb",), "the role ladder needs [climb] with a speed", [("climb",)])
    return settings


def traced(mistake: Mistake, patches: Sequence[Patch]) -> InputError:
    """The mistake as an error in the last layer that set a key involved, or came nearest to it."""
    if mistake.error:
        return mistake.error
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
        entry = stacked(entries[index], patch.values)
        with patch.origin.blamed():
            if check := ENTRY_CHECKS.get(name):
                check(entry, key)
    return [*entries[:index], entry, *entries[index + 1 :]]
