"""The cells of a tile layer, from any encoding, grouped by gid."""

import base64
import re
import zlib
from collections.abc import Iterator
from itertools import starmap

import numpy as np
from numpy.typing import NDArray

from reach.tiled.node import Budget, Node, quoted

Gids = NDArray[np.uint32]
Positions = NDArray[np.int32]  # rows of (column, row)

# Bit 28 rotates hexagonal tiles, and Tiled ignores it on other maps.
GID_BITS = 0xEFFFFFFF
_TILE_BITS = 0x0FFFFFFF
# A CSV field that may not be a gid: anything but a number below four thousand million.
_SUSPECT_FIELD = re.compile(r",(?! *[0-3]?[0-9]{1,9} *,)([^,]*)")


def blocks(layer: Node) -> list[tuple[Node, int, int]]:
    """The rectangles of data in a layer, each with its width and height."""
    if (data := layer.first("data")) is None:
        raise layer.error("the layer has no data")
    if chunks := data.all("chunk"):
        return [(chunk, *_size(chunk)) for chunk in chunks]
    return [(data, *_size(layer))]


def read_cells(layer: Node, infinite: bool, budget: Budget) -> tuple[Gids, Positions]:
    """The gid and position of every cell that is not empty, row by row."""
    decoded = []
    for block, width, height in blocks(layer):
        if not infinite or block.tag == "chunk" or block.text.strip():
            left, top = (layer.integer(axis, 0) + block.integer(axis, 0) for axis in "xy")
            decoded.append((_decode(block, width, height, (left, top)), width, left, top))
    if not decoded:
        return np.empty(0, np.uint32), np.empty((0, 2), np.int32)
    budget.spend("distinct tiles", _count_distinct([each[0] for each in decoded]), layer)
    gids, positions = map(np.concatenate, zip(*starmap(_filled, decoded), strict=True))
    order = np.lexsort(positions.T) if len(decoded) > 1 else slice(None)
    return gids[order], positions[order]


def by_gid(gids: Gids, positions: Positions) -> Iterator[tuple[int, Positions]]:
    order = np.argsort(gids, kind="stable")
    distinct, starts = np.unique(gids[order], return_index=True)
    for gid, indices in zip(distinct.tolist(), np.split(order, starts)[1:], strict=True):
        yield gid, positions[indices]


def _count_distinct(parts: list[Gids]) -> int:
    gids = np.concatenate(parts)
    gids.sort()  # in place, which np.unique is not
    return int(np.count_nonzero(gids[1:] != gids[:-1])) + 1


def _filled(gids: Gids, width: int, left: int, top: int) -> tuple[Gids, Positions]:
    indices = np.flatnonzero(gids & _TILE_BITS).astype(np.int32)
    rows, columns = np.divmod(indices, max(width, 1))
    return gids[indices] & np.uint32(GID_BITS), np.column_stack((columns + left, rows + top))


def _size(node: Node) -> tuple[int, int]:
    return node.integer("width", least=0), node.integer("height", least=0)


def _decode(block: Node, width: int, height: int, corner: tuple[int, int]) -> Gids:
    data = block.parent if block.tag == "chunk" and block.parent else block
    expected = width * height

    def require(found: float) -> None:
        if found != expected:
            amount = "more" if found > expected else f"{found:,.10g}"
            raise block.error(
                f"{width}×{height} tiles need {expected:,} cells, but the data holds {amount}"
            )

    if data.choice("encoding", ("csv", "base64"), "csv") == "base64":
        compression = data.choice("compression", ("gzip", "zlib", "zstd"), "")
        try:
            packed = base64.b64decode("".join(block.text.split()), validate=True)
            raw = _inflate(packed, compression, 4 * expected + 4)
        except (ValueError, zlib.error) as error:
            raise block.error(f"the {compression or 'base64'} data is corrupt: {error}") from None
        require(len(raw) / 4)
        return np.frombuffer(raw, "<u4")

    text = block.text.strip().removesuffix(",")
    require(text.count(",") + 1 if text else 0)
    if not text:
        return np.empty(0, np.uint32)
    text = text.replace("\n", " ").replace("\r", " ").replace("\t", " ")
    try:
        return np.loadtxt([text], np.uint32, comments=None, delimiter=",", ndmin=1)
    except ValueError:
        index, field = _first_bad_field(text)
        row, column = divmod(index, width)
        place = f"tile ({corner[0] + column}, {corner[1] + row})"
        raise block.error(f"{place} is {quoted(field)}, which is not a gid") from None


def _first_bad_field(text: str) -> tuple[int, str]:
    for suspect in _SUSPECT_FIELD.finditer(f",{text},"):
        field = suspect[1].strip()
        if not re.fullmatch(r"\+?0*[0-9]{1,10}", field) or float(field) >= 2**32:
            return text.count(",", 0, suspect.start()), field
    return 0, text


def _inflate(packed: bytes, compression: str, most: int) -> bytes:
    """Decompress at most `most` bytes, however many the stream would give."""
    if not compression:
        return packed
    if compression == "zstd":
        import zstandard

        try:
            return zstandard.ZstdDecompressor().stream_reader(packed).read(most)
        except zstandard.ZstdError as error:
            raise ValueError(error) from None
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # takes a zlib or a gzip header
    raw = stream.decompress(packed, most)
    if len(raw) < most and not stream.eof:
        raise ValueError("it is cut short")
    return raw
