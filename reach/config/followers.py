"""Which keys follow which vars."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reach.config.formulas import Formula, formulas_in
from reach.config.keys import fields_of
from reach.config.merge import merged, numbered, written_vars
from reach.config.mistake import Key, Mistake, dotted
from reach.config.patch import Patch
from reach.config.schema import Settings

_VARS = "vars."


def formulas_in_force(patches: Sequence[Patch]) -> dict[str, Formula]:
    """Each formula by dotted key. Later layers' matches and places are numbered after the top's."""
    known, values, every = written_vars(patches), numbered(patches), merged(patches)
    for name in ("match", "place"):
        values[name] += every[name][: len(every[name]) - len(values[name])]
    values["vars"] = known
    found = formulas_in({name: values.get(name) for name in fields_of(Settings)})
    return {dotted(key): formula for key, formula in found if formula.names[0] in known}


def followers(var: str, formulas: Mapping[str, Formula]) -> dict[str, Formula]:
    users = defaultdict(set)
    for key, formula in formulas.items():
        for name in formula.names:
            users[_VARS + name].add(key)
    found: set[str] = set()
    waiting = [_VARS + var]
    while waiting:
        new = users[waiting.pop()] - found
        found |= new
        waiting += new
    return {k: v for k, v in formulas.items() if k in found and not k.startswith(_VARS)}


def role_keys(patches: Sequence[Patch]) -> set[Key]:
    """The keys that may change the matches or places, under any choice of these layers."""
    formulas = [each for patch in patches for each in formulas_in(patch.values, patch.entry or ())]
    found: set[Key] = set()
    new: set[Key] = {("match",), ("place",)}
    while new:
        found |= new
        used = (formula for key, formula in formulas if key[:1] in new or key[:2] in new)
        new = {("vars", name) for formula in used for name in formula.names}
        new -= found
    return found


def var_warnings(in_file: Sequence[Patch], chosen: Sequence[Patch]) -> Iterator[str]:
    """Warnings of a var that may hide a property of the map, and of one that no key follows."""
    known, followed = written_vars(in_file), set[str]()
    for patch in (*in_file, *(each for each in chosen if each not in in_file)):
        for key, formula in formulas_in(patch.values, patch.entry or ()):
            followed.update(formula.names)
            if key[0] == "match" and formula.may_be_property and formula.names[0] in known:
                cause = (
                    f'"{formula}" is read as the var, not as a property of the map; '
                    f'write "1 * {formula}" if that is meant, or else rename the var'
                )
                yield str(patch.origin.error(Mistake(key, cause)))
    for patch in in_file:
        for name in patch.values.get("vars", {}):
            if name not in followed:
                yield str(patch.origin.error(Mistake(("vars", name), "no key follows it")))
