"""The keys that hold one number: finding them in the schema, and their values in force."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import NODEFAULT

from reach.config.arcs import ALTERNATIVES, every_spelling, inherited
from reach.config.formulas import NumberType
from reach.config.keys import entries_of, field_of, fields_of, number_type, table_of
from reach.config.mistake import Key, Mistake, Values, dotted
from reach.config.roles import Assignment
from reach.config.schema import Settings
from reach.moves.run import run_value
from reach.units import Table

ARCS = ("jump", "air_jump")


@dataclass(frozen=True)
class NumericKey:
    parts: Key
    type: NumberType
    default: Any = None
    flag: str | None = None  # the flag whose layer holds the key

    def __str__(self) -> str:
        return f"flag.{self.flag}." * (self.flag is not None) + dotted(self.parts)

    @property
    def var(self) -> str | None:
        return str(self.parts[1]) if self.parts[0] == "vars" else None

    def clashes(self, other: "NumericKey") -> bool:
        """Whether setting one would undo the other."""
        names = {self.parts[-1], other.parts[-1]}
        rivals = self.parts[0] in ARCS and any(names <= set(group) for group in ALTERNATIVES)
        is_beside = (self.flag, self.parts[:-1]) == (other.flag, other.parts[:-1])
        return is_beside and (len(names) == 1 or rivals)

    def number_in(self, values: Values) -> float | None:
        """The key's value in force, given or by default. None if that is no finite number."""
        *tables, name = self.parts
        table = _table_at(values, tables)
        if table is None:
            return None
        if tables == ["run"]:
            value = run_value(table, str(name))
        elif self.parts[0] in ARCS:
            air_speed = run_value(values.get("run", {}), "air_speed")
            if self.parts[0] == "air_jump":
                table = inherited(table, values.get("jump", {}), air_speed)
            value = every_spelling(table, air_speed).get(str(name))
        else:
            value = table.get(str(name))
        value = self.default if value is None else value
        return value if isinstance(value, int | float) and math.isfinite(value) else None


def split_flag(dotted_key: str) -> tuple[str | None, str]:
    """
    >>> split_flag("flag.dash.dash.speed"), split_flag("flag.shop.1.run.speed"), split_flag("run")
    (('dash', 'dash.speed'), ('shop.1', 'run.speed'), (None, 'run'))
    """
    first, *rest = dotted_key.split(".")
    if first.strip() != "flag":
        return None, dotted_key
    at = next((at for at in range(1, len(rest)) if rest[at] in fields_of(Settings)), 1)
    if at >= len(rest):
        raise Mistake((), "name a flag and one of its settings, as flag.boots.jump.height")
    return ".".join(rest[:at]).strip('"'), ".".join(rest[at:])


def numeric_key(dotted_key: str) -> NumericKey:
    """Look up a dotted key in the schema. Raises a Mistake unless it holds one number."""
    flag, dotted_key = split_flag(dotted_key)
    names = [name.strip() for name in dotted_key.split(".")]
    parts: Key = ()
    table: type[Table] | None = Settings
    while names and table:
        parts = (*parts, names.pop(0))
        field = field_of(table, parts)
        table, entries = table_of(field), entries_of(field)
        if entries is list and not (names and names[0].isdecimal() and len(names[0]) < 10):
            raise Mistake(parts, f"it is a list, so name an entry, as {dotted(parts)}.0.speed")
        if entries and names:
            parts = (*parts, int(names.pop(0)) if entries is list else names.pop(0))
        elif entries:
            raise Mistake(parts, f"name one of them, as {dotted(parts)}.NAME")
    if names or not (kind := number_type(field)):
        raise Mistake(parts, "expected a key that holds one number, as jump.height")
    return NumericKey(parts, kind, None if field.default is NODEFAULT else field.default, flag)


def numeric_keys(
    values: Values, table: type[Table] = Settings, key: Key = ()
) -> Iterator[NumericKey]:
    """The numeric keys of each table that is in force, in the schema's order."""
    for name, field in fields_of(table).items():
        if issubclass(table, Assignment) and name not in values:
            continue  # an option that is left out may belong to another role
        inner, given = table_of(field), _table_at(values, [name], table)
        if entries := entries_of(field):
            found = values.get(name) or entries()
            places = list(found.items() if isinstance(found, dict) else enumerate(found))
            tables = [((*key, name, part), entry) for part, entry in places]
        else:
            tables = [((*key, name), given)] if given is not None or not inner else []
        for parts, entry in tables:
            if inner:
                yield from numeric_keys(entry, inner, parts)
            elif number_type(field):
                yield numeric_key(dotted(parts))


def _table_at(values: Values, parts: list[str | int], schema: type[Table] = Settings) -> Any:
    """The table at a key, or None if it is absent. One with a default, as [rules], never is."""
    table: Any = values
    inner: type[Table] | None = schema
    is_entry = False
    for part in parts:
        given = dict(enumerate(table)) if isinstance(table, list) else table or {}
        if is_entry or inner is None:
            table, is_entry = given.get(part), False
            continue
        field = fields_of(inner)[str(part)]
        is_always_there = table is not None and isinstance(field.default, Table)
        table = given.get(part, {} if is_always_there else None)
        inner, is_entry = table_of(field), entries_of(field) is not None
    return table
