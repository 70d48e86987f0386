"""Where a finding stands in the text of its map file.

Only annotations need this, so the file is read again for them, and no check pays to keep the place
of every cell. A file that has gone or changed since its check only makes the place less exact.
"""

import json
import math
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from reach.errors import InputError
from reach.files import read_file
from reach.report.rules import ABOUT_GROUND
from reach.results import Finding

Attributes = Mapping[str, Any]

_CELL = re.compile(r"<tile\b[^>]*>|\d+")
_XML_DATA = re.compile(r"<(?:data|chunk)(?=[\s>])([^<>]*)>")
_JSON_DATA = re.compile(r'"data"\s*:\s*(?=[\["])')
_UNREADABLE = (SyntaxError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Region(NamedTuple):
    """A stretch of one line of text. Lines and columns count from 1, columns in characters."""

    line: int
    first_column: int
    last_column: int


@dataclass
class _Block:
    """A layer's data, or one chunk of it."""

    text: str
    start: int  # in `text`
    columns: range
    rows: range
    is_packed: bool  # as base64, in which a cell has no characters of its own

    @cached_property
    def _starts(self) -> "array[int]":
        cells = islice(_CELL.finditer(self.text, self.start), len(self.columns) * len(self.rows))
        return array("L", () if self.is_packed else (cell.start() for cell in cells))

    def cell(self, column: int, row: int) -> re.Match[str] | None:
        index = self.rows.index(row) * len(self.columns) + self.columns.index(column)
        return _CELL.match(self.text, self._starts[index]) if index < len(self._starts) else None


@dataclass
class _Layer:
    name: str
    offset: tuple[float, float]  # in pixels
    blocks: dict[int, list[_Block]] = field(default_factory=dict)  # by each row that they cover

    def nearest(self, column: int, row: int) -> tuple[int, int, _Block]:
        """The nearest cell with data, and its block. A finding may lie just outside the map."""
        if row not in self.blocks:
            row = min(self.blocks, key=lambda other: abs(other - row))
        choices = ((min(max(column, b.columns[0]), b.columns[-1]), b) for b in self.blocks[row])
        inside, block = min(choices, key=lambda choice: abs(choice[0] - column))
        return inside, row, block

    def is_filled(self, column: int, row: int) -> bool:
        x, y, block = self.nearest(column, row)
        cell = block.cell(x, y) if (x, y) == (column, row) else None
        return bool(cell and re.search("[1-9]", cell[0]))


class MapText:
    def __init__(self, path: str):
        self._path = Path(path)
        self._lines: dict[int, Region] = {}

    def line(self, number: int) -> Region:
        """A whole line, less its indent."""
        if number not in self._lines:
            start, end, *_ = *self._line_starts[number - 1 : number + 1], *[len(self._text)] * 2
            text = self._text[start:end].rstrip()
            indent = len(text) - len(text.lstrip())
            self._lines[number] = Region(number, indent + 1, max(len(text), 1))
        return self._lines[number]

    def tile(self, x: float, y: float) -> tuple[int, int] | None:
        """The tile that feet at this point are in."""
        if not (size := self._map[0]):
            return None
        return math.floor(x / size[0]), math.ceil(y / size[1]) - 1

    def cell(self, finding: Finding) -> Region | None:
        """The finding's cell, in the layer that holds its tile or the ground under it."""
        size, layers = self._map
        is_on_ground = finding.rule in (*ABOUT_GROUND, "tight-jump")
        candidates = []
        for height, layer in enumerate(layers):
            assert size
            column, row = (
                math.floor(finding.tile[axis] + 0.5 - layer.offset[axis] / size[axis])
                for axis in (0, 1)
            )
            here, below = layer.is_filled(column, row), layer.is_filled(column, row + 1)
            x, y, block = layer.nearest(column, row)
            fit = here and not is_on_ground, layer.name == finding.name, below and not here
            distance = math.dist((x, y), (column, row))
            candidates.append(((fit, -distance, height), block, block.cell(x, y)))
        if not candidates:
            return None
        _, block, cell = max(candidates, key=lambda candidate: candidate[0])
        start = cell.start() if cell else block.start
        number = bisect_right(self._line_starts, start)
        if not cell:
            return self.line(number)
        before = start - self._line_starts[number - 1]
        return Region(number, before + 1, before + len(cell[0]))

    @cached_property
    def _text(self) -> str:
        try:
            content = read_file(self._path) if self._path.is_file() else b""
        except (OSError, ValueError, InputError):
            return ""
        return content.decode("utf-8-sig", "replace")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self._text))]

    @cached_property
    def _map(self) -> tuple[tuple[int, int] | None, list[_Layer]]:
        """The size of a tile, and the tile layers from the bottom up."""
        try:
            root = _outline(self._text)
            size = max(_whole(root, "tilewidth"), 1), max(_whole(root, "tileheight"), 1)
            return size, list(self._layers(root, 0, 0))
        except _UNREADABLE:
            return None, []

    def _layers(self, parent: Attributes, left: float, top: float) -> Iterator[_Layer]:
        for each in parent.get("layers") or ():
            x, y = left + float(each.get("offsetx") or 0), top + float(each.get("offsety") or 0)
            yield from self._layers(each, x, y)
            layer = _Layer(each.get("name", ""), (x, y))
            for part in each.get("chunks") or [each]:
                if "starts_at" in part:
                    column, row, width, height = (
                        _whole(part, name) for name in ("x", "y", "width", "height")
                    )
                    area = range(column, column + width), range(row, row + height)
                    is_packed = each.get("encoding") == "base64"
                    block = _Block(self._text, int(part["starts_at"]), *area, is_packed)
                    for covered in block.rows if width > 0 else ():
                        layer.blocks.setdefault(covered, []).append(block)
            if layer.blocks:
                yield layer


def _outline(text: str) -> Attributes:
    """The map as Tiled's JSON has it, with `starts_at` on each layer or chunk that holds data."""
    if text.lstrip().startswith("{"):
        marked = _JSON_DATA.sub(lambda data: f'"starts_at":{data.end()},"data":', text)
        root: Attributes = json.loads(marked)
        return root
    marked = _XML_DATA.sub(
        lambda tag: f'{tag.string[tag.start() : tag.start(1)]} starts_at="{tag.end()}"{tag[1]}>',
        text,
    )
    return _as_json(ElementTree.fromstring(marked.lstrip()))


def _as_json(element: ElementTree.Element) -> Attributes:
    data = {name: value for each in element.iterfind("data") for name, value in each.items()}
    layers = [_as_json(child) for child in element if child.tag in ("layer", "group")]
    chunks = [chunk.attrib for chunk in element.iterfind("data/chunk")]
    return {**element.attrib, **data, "layers": layers, "chunks": chunks}


def _whole(attributes: Attributes, name: str) -> int:
    return int(float(attributes.get(name) or 0))
