"""TOML text: reading it, finding a key's line in it, spelling a value, and writing a file."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from reach.config.mistake import Key, Values
from reach.errors import InputError
from reach.files import Reader
from reach.text import plain

if TYPE_CHECKING:
    from tomlkit import TOMLDocument
    from tomlkit.items import Table

# What web pages and word processors put in place of spaces, quotes and minus signs.
_PASTED = re.compile("[\xa0\u2000-\u200b\u2013\u2018\u2019\u201c\u201d\u202f\u2212\u3000]")


class Section(Struct, frozen=True):
    """A table to write. A value may be a Section too, or a list of them."""

    values: Values
    remarks: Mapping[str, str] = {}  # comments by key; that of "" goes beside the header
    footnotes: Sequence[str] = ()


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
        if odd := _PASTED.search(text.split("\n")[line - 1]):
            cause += f"; the line holds a {unicodedata.name(odd[0]).lower()}, so type it afresh"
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


def write_toml(heading: Sequence[str], top: Section) -> str:
    """
    >>> print(write_toml(["Hello"], Section({"run": Section({"speed": 2.0}, {"speed": "slow"})})))
    # Hello
    <BLANKLINE>
    [run]
    speed = 2  # slow
    <BLANKLINE>
    """
    import tomlkit

    document = tomlkit.document()
    for line in heading:
        document.add(tomlkit.comment(plain(line)))
    document.add(tomlkit.nl())
    _fill(document, top)
    return re.sub(r"\n{3,}", "\n\n", tomlkit.dumps(document)).rstrip() + "\n"


def _fill(table: "TOMLDocument | Table", section: Section) -> None:
    import tomlkit

    for key, value in section.values.items():
        if isinstance(value, Section):
            table.add(key, _table(value))
        elif isinstance(value, list) and value and isinstance(value[0], Section):
            tables = tomlkit.aot()
            tables.extend(map(_table, value))
            table.add(key, tables)
        else:
            # Left to itself tomlkit writes ESC as \e, which tomllib cannot read.
            item = tomlkit.value(spell(value))
            if key in section.remarks:
                item.comment(plain(section.remarks[key])).trivia.comment_ws = "  "
            table.add(key, item)
    if section.footnotes:
        table.add(tomlkit.nl())
    for line in section.footnotes:
        table.add(tomlkit.comment(plain(line)))


def _table(section: Section) -> "Table":
    import tomlkit

    table = tomlkit.table(is_super_table=False)
    if "" in section.remarks:
        table.comment(plain(section.remarks[""])).trivia.comment_ws = "  "
    _fill(table, section)
    return table.add(tomlkit.nl())


def _spell_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else spell(name)


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if "\ud800" <= character <= "\udfff":  # TOML cannot hold a surrogate; in a glob, ? matches it
        return "?"
    return character if character.isprintable() else f"\\U{ord(character):08x}"


def _key_lines(text: str) -> dict[Key, int]:
    lines: dict[Key, int] = {}
    last_entry: dict[Key, int] = {}
    table: Key = ()
    for line, source, values in statements(text):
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


def statements(text: str) -> Iterator[tuple[int, str, Values]]:
    """Each statement's line, text and values. tomllib has no positions, so lines are parsed singly
    until they make a statement.
    """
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
