"""JSON text as Python values, within the limits, and with the line that each object is on."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from reach.errors import InputError
from reach.tiled.node import MAX_CELLS, MAX_DEPTH, MAX_ELEMENTS, MAX_VALUES, Budget, Node

Json = dict[str, Any]

_CELL_ARRAY = re.compile(rb'"data"(\s*):(\s*)\[(\s*\d[\d,\s]*)\]')


class Decoded(NamedTuple):
    value: object
    lines: dict[int, int]  # the line of each JSON object, by its `id()`
    # Cells stay text for numpy to read: as Python numbers they take 20 times the memory.
    cell_arrays: list[str]

    def line(self, source: Json) -> int | None:
        return self.lines.get(id(source))

    def cells(self, source: Json) -> str | None:
        """The "data" of a layer or chunk as CSV, if it is an array of plain numbers."""
        index = source.get("cell array")
        is_set_aside = isinstance(index, int) and 0 <= index < len(self.cell_arrays)
        return self.cell_arrays[source["cell array"]] if is_set_aside else None


def decode(content: bytes, path: Path) -> Decoded:
    """Parse JSON within the limits. Raises RecursionError if it is nested too deeply."""
    objects: list[Json] = []
    cell_arrays: list[str] = []
    budget = Budget()

    def set_aside(match: re.Match[bytes]) -> bytes:
        cell_arrays.append(match[3].decode())
        line_ends = b"\n" * match.string.count(b"\n", *match.span())
        return b'"cell array":%d%s' % (len(cell_arrays) - 1, line_ends)

    def keep(found: Json) -> Json:
        objects.append(found)
        if isinstance(listed := found.get("objects"), list):  # fail before the slower conversion
            budget.spend("objects", len(listed), Node("", {}, path, None))
        return found

    if content.count(b",") > MAX_CELLS + MAX_VALUES:
        raise InputError(f"more than the limit of {MAX_CELLS:,} cells", path)
    content = _CELL_ARRAY.sub(set_aside, content)
    if content.count(b"{") + content.count(b"[") > MAX_ELEMENTS:
        raise InputError(f"more than the limit of {MAX_ELEMENTS:,} elements", path)
    if content.count(b",") > MAX_VALUES:
        raise InputError(f"more than the limit of {MAX_VALUES:,} values", path)
    try:
        text = content.decode("utf-8-sig")
        value = json.loads(text, object_hook=keep)
    except json.JSONDecodeError as error:
        at_end = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        hint = "; the file seems to be cut short" if at_end else ""
        cause = f"not valid JSON: {error.msg.removesuffix(' at')}{hint}"
        raise InputError(cause, path, error.lineno) from None
    except ValueError as error:
        raise InputError(f"not valid JSON in UTF-8: {error}", path) from None
    lines = dict(zip(map(id, objects), _opening_lines(text), strict=True))
    return Decoded(value, lines, cell_arrays)


def _opening_lines(text: str) -> list[int]:
    """The line on which each JSON object opens, in the order that they close."""
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    text = re.sub('"[^"]*"', "", unescaped)
    opened: list[int] = []
    closed = []
    line, position = 1, 0
    for token in re.finditer("[{}]", text):
        if token[0] == "{":
            line += text.count("\n", position, token.start())
            position = token.start()
            opened.append(line)
            if len(opened) > MAX_DEPTH:
                raise RecursionError
        else:
            closed.append(opened.pop())
    return closed
