"""TOML text: reading it, finding a key's line in it, and spelling a value for it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from reach.config.mistake import Key, Values
from reach.errors import InputError
from reach.files import Reader
from reach.text import plain


def read_toml(path: Path, read: Reader) -> tuple[str, Values]:
    try:
        text = read(path).decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror or error}", path) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("not UTF-8 text; save the file as UTF-8", path, line) from error
    try:
        return text, tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if marker := re.search(r"^(<{7}|={7}|>{7})", text, re.MULTILINE):
            line = text.count("\n", 0, marker.start()) + 1
            raise InputError("unresolved merge conflict", path, line) from error
        place = re.search(r"\(at line (\d+),", str(error))
        cause = f"not valid TOML: {plain(str(error))}"
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        raise InputError(cause, path, line) from error


def line_of(key: Key, text: str) -> int | None:
    r"""The line that sets `key`, or else the nearest table around it.

    >>> line_of(("match", 1, "role"), "[[match]]\nrole = 1\n[[match]]\nrole = 2")
    4
    """
    lines = _key_lines(text)
    return next((lines[key[:n]] for n in range(len(key), 0, -1) if key[:n] in lines), None)


def spell(value: object) -> str:
    """
    >>> print(spell({"a b": [1.0, True], "c": 'say "hi"'}))
    { "a b" = [1, true], c = "say \\"hi\\"" }
    """
    match value:
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.12g}"
        case str():
            return '"' + "".join(map(_escaped, value)) + '"'
        case list() | tuple():
            return "[" + ", ".join(map(spell, value)) + "]"
        case Mapping():
            pairs = (f"{_spell_key(name)} = {spell(item)}" for name, item in value.items())
            return "{ " + ", ".join(pairs) + " }"
    return plain(str(value))


def _spell_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else spell(name)


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if "\ud800" <= character <= "\udfff":  # TOML cannot hold half a character; in a glob this fits
        return "?"
    return character if character.isprintable() else f"\\U{ord(character):08x}"


def _key_lines(text: str) -> dict[Key, int]:
    lines: dict[Key, int] = {}
    last_entry: dict[Key, int] = {}
    table: Key = ()
    for line, source, values in _statements(text):
        if source.startswith("["):
            table = ()
            inner: object = values
            while isinstance(inner, dict) and inner:
                [(name, inner)] = inner.items()
                table += (name,)
                lines.setdefault(table, line)
                if isinstance(inner, list):
                    last_entry[table] = last_entry.get(table, -1) + 1
                if table in last_entry:
                    table += (last_entry[table],)
            lines[table] = line
        else:
            for key in _keys(values, table):
                lines.setdefault(key, line)
    return lines


def _statements(text: str) -> Iterator[tuple[int, str, Values]]:
    """tomllib keeps no positions, so each statement is the fewest lines that parse alone."""
    source, first = "", 1
    for number, line in enumerate(text.split("\n"), 1):
        source += line + "\n"
        try:
            values = tomllib.loads(source)
        except tomllib.TOMLDecodeError:
            continue
        yield first, source.lstrip(), values
        source, first = "", number + 1


def _keys(values: Values, table: Key) -> Iterator[Key]:
    for name, value in values.items():
        yield (*table, name)
        if isinstance(value, dict):
            yield from _keys(value, (*table, name))
