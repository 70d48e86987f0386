"""Reads reach.toml, and writes a draft's numbers into it with all else left as it is."""

import codecs
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from reach.config.load import Config
from reach.config.mistake import Key, Values, dotted
from reach.config.toml import line_of, statements
from reach.errors import InputError
from reach.files import Reader, read_file, write_atomically
from reach.level.players import Players, smallest_holdings
from reach.tune.draft import Draft, Edits

Loader = Callable[[Path, Reader], Config]  # with the command's --profile and --set


@dataclass(frozen=True, eq=False)
class ConfigFile:
    """reach.toml as it was when it was read."""

    path: Path
    content: bytes
    load: Loader

    @classmethod
    def read(cls, path: Path, load: Loader) -> "ConfigFile":
        try:
            return cls(path, read_file(path), load)
        except OSError as error:
            raise InputError(f"cannot read: {error.strerror}", path) from error

    @cached_property
    def config(self) -> Config:
        return self.load(self.path, lambda _: self.content)

    @cached_property
    def digest(self) -> str:
        return sha256(self.content).hexdigest()

    def entry_at(self, place: Key) -> str:
        """A digest of the list entries on the way to a place, as an index may come to mean another.

        An override is known by its levels, unless another has the same. Others go by all they hold.
        """
        value: Any = self._values
        marks = []
        for part in place[:-1]:
            inner = dict(enumerate(value)) if isinstance(value, list) else value
            if not isinstance(inner, dict) or not isinstance(inner.get(part), dict | list):
                break
            if isinstance(part, int) and all(isinstance(entry, dict) for entry in value):
                names = [entry.get("levels", entry) for entry in value]
                alike = {i: value[i] for i, name in enumerate(names) if name == names[part]}
                marks.append(alike if len(alike) > 1 else names[part])
            value = inner[part]
        return sha256(ascii(marks).encode()).hexdigest()[:16] if marks else ""

    @cached_property
    def _values(self) -> Values:
        return tomllib.loads(self.content.decode("utf-8-sig"))

    def save(self, edits: Edits, levels: Iterable[Path]) -> "ConfigFile":
        if ConfigFile.read(self.path, self.load).content != self.content:
            raise InputError("not saved, as it has changed since this page read it", self.path)
        if not os.access(self.path, os.W_OK):
            raise InputError("not saved, as it is read-only", self.path)
        for table in (place[:-1] for place in edits):
            if Draft(self.config).written(table) is None:
                cause = f"only --set gives [{dotted(table)}]; write that table here first"
                raise InputError(f"not saved, as {cause}", self.path)
        try:
            text = self.content.decode("utf-8-sig")
            newline = "\r\n" if text.count("\n") == text.count("\r\n") > 0 else "\n"
            text = text.replace(newline, "\n")  # tomlkit ends what it adds with a bare LF
            for place, number in edits.items():
                text = _with_number(text, place, number)
        except TOMLKitError as error:
            raise InputError(f"not saved, as it cannot be edited: {error}", self.path) from error
        mark = codecs.BOM_UTF8 if self.content.startswith(codecs.BOM_UTF8) else b""
        new = ConfigFile(self.path, mark + text.replace("\n", newline).encode(), self.load)
        try:
            self._refuse_faults(new.config, Draft(self.config, edits).config, levels)
        except InputError as error:
            raise InputError(f"not saved: {error.cause}", self.path) from error
        real = self.path.resolve()  # a link stays a link
        mode = real.stat().st_mode
        write_atomically(real, new.content)
        real.chmod(mode)
        return new

    def _refuse_faults(self, new: Config, wanted: Config, levels: Iterable[Path]) -> None:
        """Each level must get the wanted settings, under any flags with which it has some now."""
        unlike = {old: level for level, old in Players.of_each(self.config, levels).items()}
        for old, level in unlike.items():
            for held in smallest_holdings(old.abilities):
                try:
                    old(held)
                except InputError:
                    continue
                if new.holding(held).settings(level) != wanted.holding(held).settings(level):
                    raise InputError("its layout cannot take these keys")


def _with_number(text: str, place: Key, number: float) -> str:
    """tomlkit regroups the tables of a list, so it is shown only the section that changes."""
    sections, line = list(_sections(text)), line_of(place, text) or 1
    ends = accumulate(section.count("\n") for section in sections[:-1])
    at = sum(end < line for end in ends)
    sections[at] = _edited(sections[at], place, number)
    return "".join(sections)


def _sections(text: str) -> Iterator[str]:
    r"""The text, cut before each table's header.

    >>> list(_sections("a = [\n[1]]\n[b]\n"))
    ['a = [\n[1]]\n', '[b]\n']
    """
    lines = re.split(r"(?<=\n)", text)
    headers = (line - 1 for line, source, _ in statements(text) if source.startswith("["))
    return ("".join(lines[start:end]) for start, end in pairwise([0, *headers, len(lines)]))


def _edited(text: str, place: Key, number: float) -> str:
    r"""
    >>> _edited("[run]\nspeed = 9  # slow\n\n# Jumps\n[jump]\n", ("run", "drag"), 0.5)
    '[run]\nspeed = 9  # slow\ndrag = 0.5\n\n# Jumps\n[jump]\n'
    """
    document, name = tomlkit.parse(text), place[-1]
    table: Any = document
    tables: Key = ()
    for part in place[:-1]:
        if isinstance(part, str) or isinstance(table, list):  # [override.jump] alone has no index
            tables += (0 if isinstance(table, AoT) else part,)
            table = table[tables[-1]]
    is_new = name not in table
    others = [] if not is_new or not isinstance(table, Table) else list(table)
    table[name] = int(number) if float(number).is_integer() else number
    edited = tomlkit.dumps(document)
    if not others:
        # In an inline table, tomlkit drops the space before the brace.
        end = f"{name} = {table[name]}}}"
        is_cramped = is_new and edited.count(" }") < text.count(" }") and edited.count(end) == 1
        return edited.replace(end, f"{end[:-1]} }}") if is_cramped else edited
    # tomlkit adds a key below the comments that head the next table.
    lines = edited.split("\n")
    above, added = (line_of((*tables, key), edited) or 0 for key in (others[-1], name))
    if added > above:
        lines.insert(above, lines.pop(added - 1))
    return "\n".join(lines)
