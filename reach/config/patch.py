"""One layer of settings: the file's top level, an override, a profile or a --set."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reach.config.arcs import refuse_over_determined
from reach.config.entries import check_match, check_place
from reach.config.keys import checked_table, field_of, table_of
from reach.config.mistake import Key, Mistake, Values, dotted
from reach.config.schema import Settings
from reach.config.toml import line_of, spell
from reach.errors import InputError
from reach.text import plain

LISTS = ("air_jump", "match", "place")


@dataclass(frozen=True)
class Origin:
    file: Path | str | None
    text: str = ""
    table: Key = ()  # where in the file the layer stands

    def error(self, mistake: Mistake) -> InputError:
        key = (*self.table, *mistake.key)
        return InputError(f"{dotted(key)}: {mistake.cause}", self.file, line_of(key, self.text))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            raise self.error(mistake) from None


@dataclass(frozen=True)
class Patch:
    values: Values
    origin: Origin
    entry: tuple[str, int] | None = None  # `values` go into this entry of a list

    def depth(self, key: Key) -> int:
        """How many leading parts of `key` this layer sets."""
        inner: Any = {self.entry[0]: {self.entry[1]: self.values}} if self.entry else self.values
        for depth, part in enumerate(key):
            inner = dict(enumerate(inner)) if isinstance(inner, list) else inner
            if not isinstance(inner, dict) or part not in inner:
                return depth
            inner = inner[part]
        return len(key)


def make_patch(values: Values, origin: Origin) -> Patch:
    """Takes well-typed values, and refuses what no other layer could put right."""
    with origin.blamed():
        refuse_over_determined(values.get("jump", {}), ("jump",))
        for name, check in zip(
            LISTS, (refuse_over_determined, check_match, check_place), strict=True
        ):
            for index, entry in enumerate(values.get(name, ())):
                check(entry, (name, index))
    return Patch(values, origin)


def parse_set(argument: str) -> tuple[str, object]:
    """
    >>> parse_set("jump.height = 80"), parse_set("integrator=godot")
    (('jump.height', 80), ('integrator', 'godot'))
    """
    key, _, text = (part.strip() for part in argument.partition("="))
    place = f"--set {plain(argument)}"
    if not key or not text:
        raise InputError("expected KEY=VALUE, as jump.height=80", place)
    try:
        [value] = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError) as error:
        # Shells strip the quotes from a word.
        if not re.fullmatch(r"[A-Za-z$][\w -]*", text):
            raise InputError('expected a TOML value, as 0.5, "text" or [1, 2]', place) from error
        value = text
    return key, value


def setting_patch(dotted_key: str, value: object) -> Patch:
    origin = Origin(f"--set {plain(dotted_key)}={spell(value)}")
    parts = [part.strip() for part in dotted_key.split(".")]
    with origin.blamed():
        table = table_of(field_of(Settings, (parts[0],)))
        if parts[0] not in LISTS or len(parts) == 1 or table is None:
            return make_patch(checked_table(_nested(parts, value), Settings), origin)
        if not re.fullmatch(r"[0-9]{1,9}", parts[1]):
            example = dotted((parts[0], 0, *parts[1:]))
            raise Mistake((parts[0],), f"it is a list, so name an entry, as {example}")
        entry = (parts[0], int(parts[1]))
        values = checked_table(_nested(parts[2:], value), table, entry)
        if parts[0] == "air_jump":
            refuse_over_determined(values, entry)
        return Patch(values, origin, entry)


def _nested(parts: list[str], value: object) -> object:
    for part in reversed(parts):
        value = {part: value}
    return value
