"""The JSON Schema of reach.toml, for editors. `write` renews the shipped copy."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

import msgspec

from reach.config.formulas import LONGEST, NAME, PRODUCT, Vars
from reach.config.keys import fields_of
from reach.config.roles import PROPERTY
from reach.config.schema import File, Settings

SCHEMA_PATH = Path(__file__).with_name("reach.schema.json")
_ENTRIES = ("Match", "Place", "Among", "Game")
_FORMULA = {
    "description": 'a number that follows [vars], as "$jump" or "0.8 * $jump"',
    "type": "string",
    "maxLength": LONGEST,
    "allOf": [{"pattern": PRODUCT}, {"pattern": r"\$"}],
}


def generate() -> dict[str, Any]:
    tables = msgspec.json.schema(File)["$defs"]
    named_numbers = msgspec.json.schema(fields_of(Vars)["vars"].type) | {
        "description": "named numbers, which any numeric key can follow",
        "propertyNames": {"pattern": f"^{NAME}$"},
    }
    layers = {layer.__name__ for layer in _layers(Settings)}
    for name, table in tables.items():
        if name in layers:
            table["properties"]["vars"] = deepcopy(named_numbers)
            air_jumps = table["properties"]["air_jump"]
            table["properties"]["air_jump"] = {"anyOf": [air_jumps, {"const": False}]}
            del air_jumps["default"]
        # Any layer may leave a setting to another.
        if name not in _ENTRIES:
            table["required"] = ["levels"] if name == "Override" else []
        for key in table["properties"].values():
            _drop_null(key, false_clears=name not in _ENTRIES)
            _allow_formulas(key)
    for name in ("Match", "Place"):
        tables[name]["properties"]["set"] = {"$ref": "#/$defs/Settings"}
    root = tables.pop("File")
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "reach.toml"}
    return {**header, **root, **header, "$defs": tables | {"Formula": _FORMULA}}


def write() -> None:
    SCHEMA_PATH.write_text(json.dumps(generate(), indent=2) + "\n", encoding="utf-8")


def _layers(table: type[Settings]) -> list[type[Settings]]:
    return [table, *(layer for heir in table.__subclasses__() for layer in _layers(heir))]


def _allow_formulas(place: dict[str, Any]) -> None:
    """Let a formula stand wherever a number can, unless free text can too."""
    options = place.get("anyOf", [place])
    for option in options:
        inner = [option.get("items"), option.get("additionalProperties")]
        for each in filter(None, (*inner, *option.get("prefixItems", ()))):
            _allow_formulas(each)
    takes_text = any(o.get("type") == "string" and o.get("pattern") != PROPERTY for o in options)
    if any(option.get("type") in ("number", "integer") for option in options) and not takes_text:
        if "anyOf" not in place:
            rules = [name for name in place if name not in ("description", "default")]
            place["anyOf"] = [{name: place.pop(name) for name in rules}]
        place["anyOf"].append({"$ref": "#/$defs/Formula"})


def _drop_null(key: dict[str, Any], false_clears: bool) -> None:
    """Remove null, which TOML lacks, from a key's schema. With `false_clears`, allow false."""
    if not isinstance(key.get("default"), str | int | float):
        key.pop("default", None)
    if {"type": "null"} in key.get("anyOf", ()):
        key["anyOf"].remove({"type": "null"})
        if false_clears:
            key["anyOf"].append({"const": False})
