"""Checks each key and value of a table against the schema. Keys may be left out at this stage."""

from functools import cache
from typing import Any, cast

import msgspec
from msgspec import inspect, structs

from reach.config.mistake import Key, Mistake, Values, suggestion
from reach.config.roles import Assignment
from reach.config.schema import File
from reach.config.toml import spell
from reach.text import nearest
from reach.units import Table

# Dividing by a positive number below this would overflow the physics.
SMALLEST = 1e-6


def checked_table(values: object, table: type[Table], key: Key = ()) -> Values:
    """The same values, with None for each optional setting that `false` takes away."""
    if not isinstance(values, dict):
        raise Mistake(key, f"expected a table, got {_shown(values)}")
    return {name: checked_value(value, table, (*key, name)) for name, value in values.items()}


def checked_value(value: object, table: type[Table], key: Key) -> object:
    field = field_of(table, key)
    if value is False and field.default is None and not issubclass(table, Assignment):
        return None
    kind = _bare(_kind(field.type))
    if isinstance(kind, inspect.StructType):
        return checked_table(value, cast(type[Table], kind.cls), key)
    if isinstance(kind, inspect.VarTupleType) and (entry := table_of(field)):
        if not isinstance(value, list | tuple):
            raise Mistake(key, f"expected a list of tables, each headed [[{key[-1]}]]")
        if kind.max_length and len(value) > kind.max_length:
            raise Mistake(key, f"at most {kind.max_length} entries are allowed")
        return [checked_table(item, entry, (*key, i)) for i, item in enumerate(value)]
    if isinstance(kind, inspect.DictType) and (entry := table_of(field)):
        if not isinstance(value, dict):
            raise Mistake(key, f"expected named tables, each headed [{key[-1]}.NAME]")
        return {name: checked_table(item, entry, (*key, name)) for name, item in value.items()}
    return _checked_leaf(value, field.type, key)


@cache
def fields_of(table: type[Table]) -> dict[str, structs.FieldInfo]:
    return {field.encode_name: field for field in structs.fields(table)}


def field_of(table: type[Table], key: Key) -> structs.FieldInfo:
    name, fields = str(key[-1]), fields_of(table)
    if name in fields:
        return fields[name]
    homes = ["at the top of reach.toml, above any [table]"] if name in fields_of(File) else []
    if not homes and not nearest(name, fields):
        inner = {home: table_of(field) for home, field in fields_of(File).items()}
        homes = [f"in [{home}]" for home, kind in inner.items() if kind and name in fields_of(kind)]
    advice = f"it belongs {homes[0]}" if homes else suggestion(name, fields)
    raise Mistake(key, f"unknown key; {advice}")


def table_of(field: structs.FieldInfo) -> type[Table] | None:
    """The table that a field holds, alone or as each of its entries."""
    kind = _bare(_kind(field.type))
    if isinstance(kind, inspect.VarTupleType):
        kind = kind.item_type
    elif isinstance(kind, inspect.DictType):
        kind = kind.value_type
    return cast(type[Table], kind.cls) if isinstance(kind, inspect.StructType) else None


def _checked_leaf(value: object, annotation: Any, key: Key) -> object:
    kind = _bare(_kind(annotation))
    if isinstance(value, float):
        value = int(value) if value.is_integer() and abs(value) < 2**53 else float(value)
    try:
        result = msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        if isinstance(kind, inspect.LiteralType) and isinstance(value, str):
            advice = suggestion(value, map(str, kind.values))
            raise Mistake(key, f"unknown value {_shown(value)}; {advice}") from error
        raise Mistake(key, f"expected {_wanted(_kind(annotation))}, got {_shown(value)}") from error
    if isinstance(result, float) and 0 < result < SMALLEST:
        raise Mistake(key, f"{_shown(result)} is too small; the least is {SMALLEST:f}")
    return result


@cache
def _kind(annotation: Any) -> inspect.Type:
    return inspect.type_info(annotation)


def _bare(kind: inspect.Type) -> inspect.Type:
    """A type without its description and its `| None`."""
    if isinstance(kind, inspect.Metadata):
        return _bare(kind.type)
    if isinstance(kind, inspect.UnionType) and kind.includes_none and len(kind.types) == 2:
        return _bare(next(each for each in kind.types if not isinstance(each, inspect.NoneType)))
    return kind


def _wanted(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata(type=inner, extra_json_schema=extra):
            note = (extra or {})["description"]
            is_scalar = isinstance(inner, inspect.FloatType | inspect.IntType | inspect.BoolType)
            return f"{_wanted(inner)} ({note})" if is_scalar else str(note)
        case inspect.UnionType(types=options):
            return " or ".join(_wanted(o) for o in options if not isinstance(o, inspect.NoneType))
        case inspect.FloatType() | inspect.IntType():
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            low = f"above {kind.gt:g}" if kind.gt is not None else f"from {kind.ge:g}"
            return f"{noun} {low}" + (f" up to {kind.le:,.0f}" if kind.le else "")
        case inspect.LiteralType(values=values):
            return " or ".join(map(spell, values))
        case inspect.BoolType():
            return "true or false"
        case inspect.VarTupleType():
            return "a list of one or more of these"
    return "text in quotes"


def _shown(value: object) -> str:
    text = spell(value)
    return text if len(text) <= 60 else text[:57] + "..."
