"""Which keys of a [[match]] or [[place]] go together."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import TypeVar

import msgspec

from reach.config.mistake import Key, Mistake, Values
from reach.config.roles import PROPERTY, Match, Role
from reach.config.toml import spell

T = TypeVar("T")

SELECTORS = (
    "layer", "id", "name", "class", "tileset", "tiles", "property", "layer_property",
    "collider", "collider_property",
)  # fmt: skip
OPTION_ROLES: dict[str, tuple[Role, ...]] = {
    "drop": ("one-way",),
    "lethal": ("hazard",),
    "solid": ("unmodelled",),
    "speed": ("spring",),
    "wall_jump": ("solid",),
    "conveyor": ("solid", "one-way"),
    "set": ("region", "solid", "one-way"),
    "push": ("region",),
    "by": ("breakable",),
    **dict.fromkeys(("path", "size", "period", "phase", "once", "smooth", "anchor"), ("mover",)),
    **dict.fromkeys(("to", "map", "forced"), ("link",)),
}
GIVERS = ("pickup", "switch")
REQUIRED_OPTIONS = {"spring": "speed", "mover": "path", "link": "to", "switch": "gives"}
_NEED_A_BOX = ("solid", "one-way", "ladder", "spring", "mover", "water", "region", "breakable")


def members(value: T | tuple[T, ...] | None) -> tuple[T, ...]:
    """The value of a key that takes one item or a list, always as a tuple."""
    if value is None:
        return ()
    return value if isinstance(value, tuple) else (value,)


def tile_range(tiles: int | str) -> range:
    """
    >>> tile_range(3), tile_range("26-51")
    (range(3, 4), range(26, 52))
    """
    ends = str(tiles).split("-")
    return range(int(ends[0]), int(ends[-1]) + 1)


def spell_tiles(ids: Iterable[int]) -> list[int | str]:
    """
    >>> spell_tiles([7, 3, 5, 6])
    [3, '5-7']
    """
    by_run = groupby(enumerate(sorted(set(ids))), key=lambda pair: pair[1] - pair[0])
    runs = [[tile for _, tile in run] for _, run in by_run]
    return [run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]


def describe(match: Match) -> str:
    """A match's selectors, as they are written."""
    values = msgspec.to_builtins(match)
    given = [f"{name} = {spell(values[name])}" for name in SELECTORS if values[name] is not None]
    return ", ".join(given) or "everything"


def check_match(entry: Values, key: Key) -> None:
    _check_options(entry, key)
    _at_most_one(entry, ("shape", "box", "polygon", "floor"), key)
    if "floor_range" in entry and "floor" not in entry:
        raise Mistake((*key, "floor_range"), "it applies only with floor")
    if "floor_range" in entry and len(set(entry["floor_range"])) == 1:
        raise Mistake((*key, "floor_range"), "its two values must differ")
    if entry.get("path") == "self" and "size" not in entry:
        raise Mistake((*key, "path"), '"self" needs the platform\'s size = [w, h]')
    if entry.get("path") != "self" and "size" in entry:
        raise Mistake((*key, "size"), 'it applies only with path = "self"')
    if "among" in entry and entry["role"] not in ("link", "mover"):
        raise Mistake((*key, "among"), "it narrows the to of a link or the path of a mover")
    for tiles in members(entry.get("tiles")):
        if not tile_range(tiles):
            raise Mistake((*key, "tiles"), f"the range {spell(tiles)} runs backwards")


def check_place(entry: Values, key: Key) -> None:
    _check_options(entry, key)
    where, role = _at_most_one(entry, ("at", "box", "edge"), key), entry["role"]
    if where is None:
        raise Mistake(key, "it needs one of at, box, edge")
    if role == "ignore":
        raise Mistake((*key, "role"), "there is nothing to ignore; use a [[match]]")
    if where != "box" and (role in _NEED_A_BOX or entry.get("solid")):
        raise Mistake((*key, where), f"a placed {role} needs box = [x, y, w, h]")
    if where == "edge" and role == "spawn":
        raise Mistake((*key, where), "a placed spawn needs at = [x, y]")
    for option, value in entry.items():
        texts = [each for each in members(value) if isinstance(each, str) and option != "name"]
        if any(re.search(PROPERTY, text) or (option, text) == ("path", "self") for text in texts):
            cause = "a place has no object or properties; give numbers, or names from [vars]"
            raise Mistake((*key, option), cause)


def _check_options(entry: Values, key: Key) -> None:
    if "role" not in entry:
        raise Mistake(key, "it needs a role")
    role = entry["role"]
    for option, owners in OPTION_ROLES.items():
        if option in entry and role not in owners:
            owner = " or ".join(owners)
            raise Mistake((*key, option), f"it is an option of the role {owner}, not of {role}")
    if role == "region" and not entry.keys() & {"set", "push"}:
        raise Mistake(key, "a region needs the key set or push")
    if "phase" in entry and ("period" not in entry or entry.get("once")):
        raise Mistake((*key, "phase"), "it applies only with period, and not with once")
    if "gives" in entry and role not in GIVERS:
        cause = f"a pickup or switch gives flags; to make this {role} one too, use also = true"
        raise Mistake((*key, "gives"), cause)
    if role in REQUIRED_OPTIONS and not entry.keys() & {REQUIRED_OPTIONS[role], "map"}:
        raise Mistake(key, f"a {role} needs the key {REQUIRED_OPTIONS[role]}")


def _at_most_one(entry: Values, group: tuple[str, ...], key: Key) -> str | None:
    given = [name for name in entry if name in group]
    if len(given) > 1:
        raise Mistake((*key, given[-1]), f"keep only one of {' and '.join(given)}")
    return given[0] if given else None
