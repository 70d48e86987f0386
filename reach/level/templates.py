"""Options that read the map: "$property", and templates such as "lever.{sprite}"."""

import re
from collections.abc import Iterator

from reach.config.entries import members
from reach.config.roles import PROPERTY
from reach.config.toml import spell
from reach.tiled.model import Choice, Item, NoObject

_FIELD = re.compile(r"\{([^{}]+)\}")


def reads_map(option: str) -> bool:
    return re.search(PROPERTY, option) is not None


def read(item: Item, option: str) -> object:
    """An option's value for an item; None if that lacks what it names. Plain text is unchanged."""
    if lacking(item, option):
        return None
    if option.startswith("$") and reads_map(option):
        return _property(item, option[1:])
    if whole := _FIELD.fullmatch(option):
        return _field(item, whole[1])
    return _FIELD.sub(lambda field: as_text(_field(item, field[1])), option)


def lacking(item: Item, option: str) -> str | None:
    """The first name in an option that the item has no value for."""
    if option.startswith("$") and reads_map(option):
        return option[1:] if _property(item, option[1:]) is None else None
    return next((name for name in _FIELD.findall(option) if _field(item, name) in (None, "")), None)


def flags(item: Item | None, option: str | tuple[str, ...] | None) -> frozenset[str]:
    """The flags that an option names. A property may hold several: a list, an enum, or "a, b"."""
    names: list[str] = []
    for each in members(option):
        names += _listed(read(item, each)) if item and reads_map(each) else [each]
    return frozenset(name.strip() for name in names) - {""}


def as_text(value: object) -> str:
    return "" if value is None else str(value) if isinstance(value, str) else spell(value)


def folded(name: str) -> str:
    return name.strip().casefold()


def _listed(value: object) -> Iterator[str]:
    if isinstance(value, Choice):
        yield from value.names
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _listed(each)
    elif value is not False and not isinstance(value, NoObject):
        yield from as_text(value).split(",")


def _field(item: Item, name: str) -> object:
    own = {"name": item.name, "class": item.cls, "id": item.object_id}.get(folded(name))
    return _property(item, name) if own in (None, "") else own


def _property(item: Item, name: str) -> object:
    """The item's property of this name, else its layer's, else None."""
    for table in (item.properties, item.layer.properties):
        for key in (name, *table):
            if key in table and folded(key) == folded(name):
                return table[key]
    return None
