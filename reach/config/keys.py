"""Checks each key and value of a table against the schema. Keys may be left out at this stage."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, cast, get_args

import msgspec
from msgspec import inspect, structs

from reach.config.formulas import NAME, SMALLEST, NumberType, Vars, formulas_in, parse_formula
from reach.config.mistake import Key, Mistake, Values, suggestion
from reach.config.roles import PROPERTY, Assignment
from reach.config.schema import File, Settings
from reach.config.toml import spell
from reach.text import nearest
from reach.units import Table


def checked_table(values: object, table: type[Table], key: Key = ()) -> Values:
    """The same values, with None for each optional setting that `false` takes away.

    A number that follows a var becomes a Formula.
    """
    if not isinstance(values, dict):
        raise Mistake(key, f"expected a table, got {_shown(values)}")
    return {name: checked_value(value, table, (*key, name)) for name, value in values.items()}


def checked_value(value: object, table: type[Table], key: Key) -> object:
    field = field_of(table, key)
    if value is False and field.default is None and not issubclass(table, Assignment):
        return None
    if value is False and field.name == "air_jump":
        return []
    kind = _bare(_kind(field.type))
    if field.name == "set":
        return checked_table(value, Settings, key)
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
    if field is fields_of(Vars)["vars"]:
        return _checked_vars(value, get_args(field.type)[1], key)
    return _checked_leaf(value, field.type, key)


@cache
def fields_of(table: type[Table]) -> dict[str, structs.FieldInfo]:
    fields = {field.encode_name: field for field in structs.fields(table)}
    return fields_of(Vars) | fields if issubclass(table, Settings) else fields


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


def entries_of(field: structs.FieldInfo) -> type[list[Any] | Values] | None:
    """`list` for [[tables]], `dict` for entries that the user names, and else None."""
    kind = _bare(_kind(field.type))
    if isinstance(kind, inspect.DictType):
        return dict
    return list if isinstance(kind, inspect.VarTupleType) and table_of(field) else None


def number_type(field: structs.FieldInfo) -> NumberType | None:
    """The type of the one number that a field, or each of its named entries, can hold."""
    kind = _bare(_kind(field.type))
    return _number_type(
        kind.value_type if isinstance(kind, inspect.DictType) else _kind(field.type)
    )


def _number_type(kind: inspect.Type) -> NumberType | None:
    """The type's numeric member. None if free text is allowed too, as "$5" is then a text."""
    options = list(_options(kind))
    texts = [each for each, _ in options if isinstance(each, inspect.StrType)]
    if any(not _is_property(each) for each in texts):
        return None
    for each, about in options:
        if isinstance(each, inspect.FloatType | inspect.IntType):
            least = next((low for low in (each.gt, each.ge) if low is not None), -math.inf)
            most = math.inf if each.le is None else each.le
            whole = isinstance(each, inspect.IntType)
            return NumberType(whole, least, most, each.gt is None, about.partition(",")[0])
    return None


def _options(kind: inspect.Type, about: str = "") -> Iterator[tuple[inspect.Type, str]]:
    """The members of a union, each with its description."""
    if isinstance(kind, inspect.Metadata):
        yield from _options(kind.type, (kind.extra_json_schema or {}).get("description", about))
    elif isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from _options(each, about)
    else:
        yield kind, about


def _is_property(kind: inspect.Type) -> bool:
    return isinstance(kind, inspect.StrType) and kind.pattern == PROPERTY


def _checked_vars(values: object, annotation: Any, key: Key) -> Values:
    if not isinstance(values, dict):
        raise Mistake(key, f"expected a table of named numbers, got {_shown(values)}")
    for name in values:
        if not re.fullmatch(NAME, name):
            cause = "a var's name is a letter or _, then any letters, digits, _ and -"
            raise Mistake((*key, name), cause)
    return {name: _checked_leaf(item, annotation, (*key, name)) for name, item in values.items()}


def _with_formulas(value: object, kind: inspect.Type, key: Key) -> tuple[object, object]:
    """The value with its formulas parsed, and a copy to validate with a number in place of each."""
    options = [each for each, _ in _options(kind)]
    if isinstance(value, str) and "$" in value and (number := _number_type(kind)):
        formula = parse_formula(value, number, any(map(_is_property, options)), key)
        stand_in = min(max(1, number.least + (not number.is_least_allowed)), number.most)
        return (value, value) if formula is value else (formula, stand_in)
    if isinstance(value, list | tuple) and value:
        for each in options:
            if isinstance(each, inspect.VarTupleType):
                items = [each.item_type] * len(value)
            else:
                items = list(each.item_types) if isinstance(each, inspect.TupleType) else []
            if len(items) == len(value):
                pairs = (_with_formulas(*pair, key) for pair in zip(value, items, strict=True))
                parsed, stand_ins = zip(*pairs, strict=True)
                return parsed, stand_ins
    if isinstance(value, float):
        value = int(value) if value.is_integer() and abs(value) < 2**53 else float(value)
    return value, value


def _checked_leaf(value: object, annotation: Any, key: Key) -> object:
    kind = _bare(_kind(annotation))
    parsed, stand_in = _with_formulas(value, _kind(annotation), key)
    try:
        result = msgspec.convert(stand_in, annotation)
    except msgspec.ValidationError as error:
        if isinstance(kind, inspect.LiteralType) and isinstance(value, str):
            advice = suggestion(value, map(str, kind.values))
            raise Mistake(key, f"unknown value {_shown(value)}; {advice}") from error
        raise Mistake(key, f"expected {_wanted(_kind(annotation))}, got {_shown(value)}") from error
    if isinstance(result, float) and 0 < result < SMALLEST:
        raise Mistake(key, f"{_shown(result)} is too small; the least is {SMALLEST:f}")
    return parsed if any(formulas_in(parsed)) else result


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
            return str(_number_type(kind))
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
