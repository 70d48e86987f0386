"""The files of one map, each read once and parsed by what it holds, whatever its suffix."""

import io
import re
import warnings
from pathlib import Path

from reach.errors import InputError
from reach.files import Reader
from reach.text import plain
from reach.tiled.from_json import parse_json
from reach.tiled.from_xml import parse_xml
from reach.tiled.node import Node, quoted

_FIRST_CHARACTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(.?)")
_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj", ".tiled-project")


class Documents:
    def __init__(self, read: Reader):
        self._read = read
        self._trees: dict[Path, Node] = {}

    def tree(self, path: Path, tag: str, referrer: Node | None = None) -> Node:
        """The root of a map, tileset, template or project."""
        if path not in self._trees:
            try:
                content = self._read(path)
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", None) or str(error)
                if referrer is None:
                    raise InputError(f"cannot read the {tag}: {reason}", path) from None
                raise referrer.error(plain(f"cannot read the {tag} {path}: {reason}")) from None
            self._trees[path] = _parse(content, path, tag)
        root = self._trees[path]
        if root.tag != tag:
            raise InputError(f"expected a Tiled {tag}, but found {quoted(root.tag)}", path)
        return root

    def image_size(self, image: Node) -> tuple[int, int] | None:
        """The size that an <image> states, or else that of its file, if it can be read."""
        size = image.integer("width", 0, least=0), image.integer("height", 0, least=0)
        if all(size):
            return size
        from PIL import Image

        try:
            with warnings.catch_warnings(action="ignore"):
                return Image.open(io.BytesIO(self._read(image.path("source")))).size
        except Exception:  # Pillow's decoders raise many kinds, and art never stops an analysis
            return None


def _parse(content: bytes, path: Path, tag: str) -> Node:
    match = _FIRST_CHARACTER.match(content)
    if not match or not match[1]:
        raise InputError("the file is empty", path)
    try:
        if match[1] == b"{" or (match[1] != b"<" and path.suffix.lower() in _JSON_SUFFIXES):
            return parse_json(content, path, tag)
        return parse_xml(content, path)
    except InputError:
        if (marker := content.find(b"<<<<<<< ")) < 0:
            raise
        line = content.count(b"\n", 0, marker) + 1
        raise InputError("the file holds an unresolved merge conflict", path, line) from None
