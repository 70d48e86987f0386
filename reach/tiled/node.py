"""An element of a TMX tree, with checked attributes and errors that say where it stands."""

import math
import os
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from reach.errors import InputError
from reach.text import plain

# How much a map may hold. Each limit is far above real use and is checked before the work.
MAX_COORDINATE = 10_000_000  # pixels from the origin, for any position or size
MAX_CELLS = 2**24  # in all layers together, and in the span of an infinite map
MAX_NESTING = 64  # of groups, templates or classes
MAX_DEPTH = 200  # of XML elements or JSON objects
MAX_ELEMENTS = 200_000  # XML elements or JSON objects in one file
MAX_VALUES = 2_000_000  # XML tags and attributes, or JSON values, in one file
MAX_TAG_BYTES = 2**22  # of one XML tag with its attributes
MAX_POINTS = 10_000  # in one polygon or polyline
MAX_CROSSINGS = 1_000  # of one polygon with itself

# Totals for one map, because templates, classes and compression multiply what its files hold.
MAX_TOTALS = {
    "cells": MAX_CELLS,
    "objects": 100_000,
    "distinct tiles": 100_000,
    "polygon points": 100_000,
    "property values": 500_000,
}

SHAPE_TAGS = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
_NAMED = {
    "group": "group",
    "layer": "layer",
    "objectgroup": "layer",
    "imagelayer": "layer",
    "tileset": "tileset",
    "property": "property",
}
_COLOUR = re.compile(r"#?([0-9a-f]{2})?([0-9a-f]{6})")


def quoted(text: str) -> str:
    return f'"{plain(text[:60])}{"..." * (len(text) > 60)}"'


@lru_cache(1024)  # each tile of a sheet, and each object of a template, asks for the same path
def _beside(file: Path, reference: str) -> Path:
    return Path(os.path.normpath(file.parent / reference.replace("\\", "/")))


@dataclass(slots=True, eq=False, repr=False)
class Node:
    tag: str
    attributes: dict[str, str]
    file: Path
    line: int | None
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    text: str = ""

    def add(self, tag: str, attributes: dict[str, str], line: int | None = None) -> "Node":
        child = Node(tag, attributes, self.file, line or self.line, self)
        self.children.append(child)
        return child

    def all(self, *tags: str) -> list["Node"]:
        return [child for child in self.children if child.tag in tags]

    def first(self, *tags: str) -> "Node | None":
        return next((child for child in self.children if child.tag in tags), None)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    @property
    def cls(self) -> str:
        return self.get("class") or self.get("type")

    def to_number(self, name: str, text: str, limit: float = MAX_COORDINATE) -> float:
        try:
            value = float(text)
        except ValueError:
            raise self.error(f"{name} is {quoted(text)}, which is not a number") from None
        if not math.isfinite(value):
            raise self.error(f"{name} is {quoted(text)}, which is not a finite number")
        if abs(value) > limit:
            raise self.error(f"{name} is {quoted(text)}, beyond the limit of {limit:,}")
        return value

    def number(self, name: str, default: float = 0.0, limit: float = MAX_COORDINATE) -> float:
        text = self.get(name)
        return self.to_number(name, text, limit) if text else default

    def integer(
        self,
        name: str,
        default: int | None = None,
        least: float = -math.inf,
        limit: float = MAX_COORDINATE,
    ) -> int:
        """An attribute as a whole number. It is required unless there is a default."""
        if not self.get(name):
            if default is None:
                raise self.error(f"the {self.tag} has no {name}")
            return default
        value = self.number(name, limit=limit)
        if not value.is_integer():
            raise self.error(f"{name} is {quoted(self.get(name))}, which is not a whole number")
        if value < least:
            raise self.error(f"{name} is {value:.0f}, but must be at least {least}")
        return int(value)

    def choice(self, name: str, options: Collection[str], default: str) -> str:
        value = self.get(name).strip().lower() or default
        if value != default and value not in options:
            raise self.error(f"{name} is {quoted(self.get(name))}, not one of {', '.join(options)}")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        return self.choice(name, ("0", "1", "false", "true"), str(int(default))) in ("1", "true")

    def colour(self, name: str) -> tuple[str, float] | None:
        """An attribute's "rrggbb" and alpha. None if it is malformed, as that only affects art."""
        match = _COLOUR.fullmatch(self.get(name).strip().lower())
        return (match[2], int(match[1] or "ff", 16) / 255) if match else None

    def path(self, name: str) -> Path:
        return _beside(self.file, self.get(name))

    def error(self, cause: str) -> InputError:
        places: list[str] = []
        node: Node | None = self
        while node:
            if node.tag in _NAMED and node.get("name") and (node.tag != "group" or node is self):
                places.insert(0, f"{_NAMED[node.tag]} {quoted(node.get('name'))}")
            elif node.tag in ("object", "tile") and node.get("id"):
                places.insert(0, f"{node.tag} {plain(node.get('id')[:20])}")
            node = node.parent
        place = ", ".join(places)
        return InputError(f"{place}: {cause}" if place else cause, self.file, self.line)


class Budget:
    """Counts what one map holds against the limits on its totals."""

    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def spend(self, what: str, amount: int, node: Node) -> None:
        self._spent[what] += amount
        if self._spent[what] > MAX_TOTALS[what]:
            raise node.error(f"the map holds more than the limit of {MAX_TOTALS[what]:,} {what}")
