"""How the config fits a map: the map's names, the matches that apply, and likely typos."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import structs

from reach.config.entries import members
from reach.config.roles import Match
from reach.config.schema import Settings
from reach.config.toml import spell
from reach.level.roles import Assigned, assign_by
from reach.level.selectors import selects
from reach.level.synonyms import SYNONYMS, fits, resembles
from reach.level.unmatched import Slip, Usage
from reach.tiled.model import Item, Map

MOST_LISTED = 15
MOST_SLIPS = 10  # reported for one map

# For each selector, what it is called and the names that it tests.
_TESTED: dict[str, tuple[str, Callable[[Item], Iterable[str]]]] = {
    "cls": ("class", lambda item: [item.cls]),
    "name": ("name", lambda item: [item.name]),
    "layer": ("layer", lambda item: [item.layer.name, *item.layer.groups]),
    "tileset": ("tileset", lambda item: members(item.tileset)),
    "collider": ("collider", lambda item: [n for each in item.colliders for n in each.labels]),
    "property": ("property", lambda item: _words(item.properties)),
    "layer_property": ("layer property", lambda item: _words(item.layer.properties)),
    "collider_property": (
        "collider property",
        lambda item: [word for each in item.colliders for word in _words(each.properties)],
    ),
}


def usage(tiled_map: Map, settings: Settings) -> Usage:
    matched = tuple(
        index
        for index, match in enumerate(settings.match)
        if any(selects(match, item) for item in tiled_map.items)
    )
    path = tiled_map.path.as_posix()
    return Usage(matched, names_by_selector(tiled_map), path, slips(tiled_map, settings.match))


def names_by_selector(tiled_map: Map) -> dict[str, list[str]]:
    layers, items = tiled_map.layers, tiled_map.items
    colliders = [collider for item in items for collider in item.colliders]
    names = {
        "layer": {name for layer in layers for name in (layer.name, *layer.groups)},
        "class": {item.cls for item in items},
        "name": {item.name for item in items},
        "tileset": set(tiled_map.tilesets),
        "property": {name for item in items for name in item.properties},
        "layer_property": {name for layer in layers for name in layer.properties},
        "collider": {label for collider in colliders for label in collider.labels},
        "collider_property": {name for collider in colliders for name in collider.properties},
    }
    return {selector: sorted(found - {""}) for selector, found in names.items()}


def holdings(tiled_map: Map) -> str:
    """A sentence that lists the names in a map, for an error message."""
    parts = []
    for selector, names in names_by_selector(tiled_map).items():
        rest = len(names) - MOST_LISTED
        if names:
            more = f" and {rest} more" if rest > 0 else ""
            parts.append(f"{selector} {', '.join(map(spell, names[:MOST_LISTED]))}{more}")
    return f"The map holds {'; '.join(parts) or 'nothing'}"


def slips(tiled_map: Map, matches: Sequence[Match]) -> tuple[Slip, ...]:
    """The map's names that nearly fit a match, where a fit would give an item another role."""
    found: dict[str, Slip] = {}

    @cache  # most maps never need it
    def bearers(selector: str) -> dict[str, list[Assigned]]:
        by_name = defaultdict(list)
        for each in assign_by(tiled_map, matches):
            for name in _TESTED[selector][1](each.item):
                by_name[name].append(each)
        return by_name

    for match, selector, wanted, name in _near_names(tiled_map, matches or _default_matches()):
        retyped = structs.replace(match, **{selector: _put(getattr(match, selector), wanted, name)})
        later = matches[matches.index(match) + 1 :] if matches else ()
        for each in bearers(selector)[name]:
            is_open = each.match is None or (each.match in later and each.role != "ignore")
            if is_open and each.role != match.role and selects(retyped, each.item):
                text = f"the {_TESTED[selector][0]} {spell(name)} is nearly {spell(wanted)}"
                found.setdefault(
                    text, Slip(f"{text}, which gives the role {match.role}", each.item.line)
                )
                break
        if len(found) == MOST_SLIPS:
            break
    return tuple(found.values())


def _near_names(tiled_map: Map, matches: Sequence[Match]) -> Iterator[tuple[Match, str, str, str]]:
    """Each match, selector and word in it, with a similar name in the map that no match uses."""
    uses: dict[str, list[tuple[Match, str]]] = defaultdict(list)
    for match in matches:
        for selector in _TESTED:
            uses[selector] += [(match, word) for word in _words(getattr(match, selector))]
    for selector, wanted in uses.items():
        tested = _TESTED[selector][1]
        for name in sorted({n for item in tiled_map.items for n in tested(item)} if wanted else ()):
            near = [(match, word) for match, word in wanted if resembles(word, name)]
            # A bare wildcard fits any name, so it does not show that this one is meant.
            if near and not any(word.strip("*") and fits(word, name) for _, word in wanted):
                yield from ((m, selector, word, name) for m, word in near if m.role != "ignore")


def _default_matches() -> list[Match]:
    """The default names to check for typos: each role's own, and the synonyms of a goal.

    Most other synonyms are a letter away from some unrelated word.
    """
    words = {role: (role, *(others if role == "goal" else ())) for role, others in SYNONYMS.items()}
    return [
        match
        for role, names in words.items()
        for match in (Match(role, cls=names), Match(role, name=names), Match(role, layer=names))
    ]


def _words(value: object) -> list[str]:
    """All the text in a selector or a table of properties, keys and values alike."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        return [word for each in value for word in _words(each)]
    return [value] if isinstance(value, str) else []


def _put(value: Any, old: str, new: str) -> Any:
    """A selector with one word in place of another."""
    if isinstance(value, dict):
        return {_put(key, old, new): _put(each, old, new) for key, each in value.items()}
    if isinstance(value, tuple):
        return tuple(_put(each, old, new) for each in value)
    return new if value == old else value
