"""Whether a [[match]] selects a tile or object."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress

from msgspec import structs

from reach.config.entries import members, tile_range
from reach.config.roles import Match
from reach.level.synonyms import fits
from reach.tiled.model import Choice, Fact, Item, Properties

_SELECTORS_OF: dict[Fact, tuple[str, ...]] = {
    "name": ("name",),
    "class": ("cls",),
    "properties": ("property",),
    "tile": ("tileset", "tiles", "collider", "collider_property"),
}


def selects(match: Match, item: Item) -> bool:
    layer = item.layer
    return (
        _named(match.layer, (layer.name, *layer.groups))
        and _named(match.name, [item.name])
        and _named(match.cls, [item.cls])
        and _named(match.tileset, members(item.tileset))
        and (match.id is None or item.object_id in members(match.id))
        and (match.tiles is None or _among(item.tile_id, members(match.tiles)))
        and _has(item.properties, match.property or {})
        and _has(layer.properties, match.layer_property or {})
        and (not _picks_shapes(match) or any(_picked(match, item)))
    )


def without(match: Match, facts: Iterable[Fact]) -> Match:
    """The match without the selectors that test these facts."""
    return structs.replace(match, **{key: None for fact in facts for key in _SELECTORS_OF[fact]})


def divide(match: Match, item: Item) -> tuple[Item, Item | None]:
    """The part of a selected item that the match takes, and the collision shapes that it leaves."""
    if not _picks_shapes(match) or all(picked := _picked(match, item)):
        return item, None
    return _part(item, picked), _part(item, [not each for each in picked])


def as_number(value: object) -> float | None:
    """A property as a number. Old maps hold every value as text."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


def _picks_shapes(match: Match) -> bool:
    return match.collider is not None or match.collider_property is not None


def _picked(match: Match, item: Item) -> list[bool]:
    return [
        _named(match.collider, collider.labels or [""])
        and _has(collider.properties, match.collider_property or {})
        for collider in item.colliders
    ]


def _part(item: Item, chosen: list[bool]) -> Item:
    shapes, colliders = compress(item.shapes, chosen), compress(item.colliders, chosen)
    return replace(item, shapes=tuple(shapes), colliders=tuple(colliders))


def _named(patterns: str | tuple[str, ...] | None, names: Iterable[str]) -> bool:
    return patterns is None or any(fits(p, name) for name in names for p in members(patterns))


def _among(tile_id: int | None, ranges: Iterable[int | str]) -> bool:
    return tile_id is not None and any(tile_id in tile_range(each) for each in ranges)


def _has(properties: Properties, wanted: Mapping[str, object]) -> bool:
    return all(
        any(
            fits(key, name) and _equals(option, value)
            for name, value in properties.items()
            for option in members(options)
        )
        for key, options in wanted.items()
    )


def _equals(wanted: object, value: object) -> bool:
    if wanted == "*":
        return True
    if isinstance(value, Choice) and _equals(wanted, value.names):
        return True
    if isinstance(value, list | tuple):
        return any(_equals(wanted, member) for member in value)
    if isinstance(wanted, bool):
        return str(value).strip().casefold() == str(wanted).casefold()
    if isinstance(wanted, str) and isinstance(value, str):
        return fits(wanted, value)
    # Text never equals a boolean: some engines tell "false" from false.
    return as_number(value) is not None and as_number(value) == as_number(wanted)
