"""The columns of a recording's CSV, as a game writes it or a spreadsheet saves it."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from reach.errors import InputError
from reach.text import plain

OPTIONAL = ("move", "jump", "on_floor")
NAMES = ("tick", "time", "x", "y", *OPTIONAL)
SEPARATORS = ",;\t| "
MOST_TITLE_LINES = 50
MOST_ROWS = 250_000
LARGEST = 1e12
TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}

Columns = dict[str, list[float]]


def read_columns(content: bytes, file: Path | str) -> tuple[Columns, list[int]]:
    """The columns present, and each row's line. A row lacking a time or position is dropped."""
    text = content.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("not UTF-8 text; save the file as CSV in UTF-8", file)
    separator, header_line, header = _header(text, file)
    places = {name: header.index(name) for name in NAMES if name in header}
    required = len(places.keys() - OPTIONAL)
    rows: dict[int, list[str]] = {}
    for line, row in _rows(text, separator, header_line, file):
        if any(cell.strip() for cell in row[len(header) :]):
            cause = f"the row has {len(row)} cells and the header {len(header)}"
            raise InputError(f"{cause}; write decimals with a point", file, line)
        cells = [row[place].strip() for place in places.values() if place < len(row)]
        if len(cells) == len(places) and all(cells[:required]):
            rows[line] = cells
    if not rows:
        raise InputError(
            f"no row has a value in each of {', '.join(list(places)[:required])}", file, header_line
        )
    _refuse_grouped_digits(rows, separator, file)
    columns = {
        name: [_number(cells[index], name, file, line) for line, cells in rows.items()]
        for index, name in enumerate(places)
        if any(cells[index] for cells in rows.values())
    }
    return columns, list(rows)


def _header(text: str, file: Path | str) -> tuple[str, int, list[str]]:
    """The separator, line number and names of the first line that names x, y and tick or time."""
    for line, written in enumerate(islice(io.StringIO(text, None), MOST_TITLE_LINES + 1), 1):
        for separator in SEPARATORS:
            row = next(csv.reader([written[:10_000]], delimiter=separator, skipinitialspace=True))
            names = [_name(cell) for cell in row]
            if {"x", "y"} <= set(names) and {"tick", "time"} & set(names):
                if twice := [name for name in NAMES if names.count(name) > 1]:
                    raise InputError(f"two columns are named {twice[0]}", file, line)
                return separator, line, names
    raise InputError("no header that names the columns tick (or time), x and y", file)


def _name(cell: str) -> str:
    """
    >>> _name(' On Floor'), _name("Time (s)")
    ('on_floor', 'time')
    """
    return re.sub(r"[\s-]+", "_", re.split(r"[(\[]", cell)[0].strip().casefold())


def _rows(
    text: str, separator: str, after: int, file: Path | str
) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(text, None), after, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if reader.line_num > MOST_ROWS:
                raise InputError(f"the recording is over the limit of {MOST_ROWS:,} rows", file)
            if row and not row[0].startswith("# "):
                yield after + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", file, after + reader.line_num) from error


def _refuse_grouped_digits(rows: dict[int, list[str]], separator: str, file: Path | str) -> None:
    """Refuse commas that may as well be thousands separators as decimal marks."""
    commas = [(line, cell) for line, cells in rows.items() for cell in cells if "," in cell]
    if not commas:
        return
    has_points = any("." in cell for cells in rows.values() for cell in cells)
    like_thousands = all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", cell) for _, cell in commas)
    if has_points or (like_thousands and separator != ";"):
        line, cell = commas[0]
        cause = f"{_shown(cell)} is ambiguous; use one decimal mark and no thousands separator"
        raise InputError(cause, file, line)


def _number(cell: str, name: str, file: Path | str, line: int) -> float:
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = TRUTHS.get(cell.casefold(), math.nan) if name in ("jump", "on_floor") else math.nan
    if name in ("jump", "on_floor"):
        is_valid, expected = value in (0, 1), "0 or 1, or false or true"
    elif name == "move":
        is_valid, expected = abs(value) <= 1.001, "a number from -1 to 1"
    elif name == "tick":
        is_valid, expected = abs(value) < LARGEST and value.is_integer(), "a whole number"
    else:
        is_valid, expected = abs(value) < LARGEST, "a number"
    if not is_valid:
        raise InputError(f"{name} is {_shown(cell)}; expected {expected}", file, line)
    return value


def _shown(cell: str) -> str:
    return f'"{plain(cell[:40])}"'
