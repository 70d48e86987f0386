"""The JSON Schema of reach.toml, for editors. `write` renews the shipped copy."""

import json
from pathlib import Path
from typing import Any

import msgspec

from reach.config.schema import File

SCHEMA_PATH = Path(__file__).with_name("reach.schema.json")
_ENTRIES = ("Match", "Place")


def generate() -> dict[str, Any]:
    tables = msgspec.json.schema(File)["$defs"]
    for name, table in tables.items():
        # Any layer may leave a setting to another.
        if name not in _ENTRIES:
            table["required"] = ["levels"] if name == "Override" else []
        for key in table["properties"].values():
            _drop_null(key, false_clears=name not in _ENTRIES)
    root = tables.pop("File")
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "reach.toml"}
    return {**header, **root, **header, "$defs": tables}


def write() -> None:
    SCHEMA_PATH.write_text(json.dumps(generate(), indent=2) + "\n", encoding="utf-8")


def _drop_null(key: dict[str, Any], false_clears: bool) -> None:
    """TOML has no null."""
    if not isinstance(key.get("default"), str | int | float):
        key.pop("default", None)
    if {"type": "null"} in key.get("anyOf", ()):
        key["anyOf"].remove({"type": "null"})
        if false_clears:
            key["anyOf"].append({"const": False})
