"""Tiled's XML as a tree that remembers its lines."""

import re
from pathlib import Path
from xml.parsers import expat

from reach.errors import InputError
from reach.tiled.node import MAX_DEPTH, MAX_ELEMENTS, MAX_TAG_BYTES, MAX_VALUES, Node


def parse_xml(content: bytes, path: Path) -> Node:
    if content.count(b"<") + content.count(b"=") > MAX_VALUES:
        raise InputError(f"more than the limit of {MAX_VALUES:,} tags and attributes", path)
    # expat takes quadratic time on a long tag.
    if len(content) > MAX_TAG_BYTES and re.search(rb"<[^<>]{%d}" % MAX_TAG_BYTES, content):
        raise InputError(f"a tag is longer than the limit of {MAX_TAG_BYTES >> 20} MB", path)
    parser = expat.ParserCreate()
    document = Node("", {}, path, None)
    # Each open element, with its text so far. A <tile> in layer data stands there as None.
    stack: list[tuple[Node, list[str]] | None] = [(document, [])]
    elements = 0

    def refusal(cause: str) -> InputError:
        return InputError(cause, path, parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal elements
        if stack[-1] is None:
            raise refusal("a <tile> of layer data cannot hold elements")
        parent, texts = stack[-1]
        if tag == "tile" and parent.tag in ("data", "chunk"):
            texts.append(attributes.get("gid", "0") + ",")  # as CSV, which needs no node per cell
            stack.append(None)
            return
        elements += 1
        if elements > MAX_ELEMENTS:
            raise refusal(f"more than the limit of {MAX_ELEMENTS:,} elements")
        if len(stack) > MAX_DEPTH:
            raise refusal(f"nested deeper than the limit of {MAX_DEPTH}")
        stack.append((parent.add(tag, attributes, parser.CurrentLineNumber), []))

    def end(_tag: str) -> None:
        if closed := stack.pop():
            closed[0].text = "".join(closed[1])

    def text(data: str) -> None:
        if stack[-1]:
            stack[-1][1].append(data)

    def doctype(_name: str, _system: object, _public: object, has_declarations: int) -> None:
        if has_declarations:
            raise refusal("a DOCTYPE that declares entities or defaults is not accepted")

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        cut_short = len(stack) > 1 and not content.rstrip().endswith(
            f"</{document.children[0].tag}>".encode()
        )
        hint = "; the file seems to be cut short" if cut_short else ""
        cause = f"not valid XML: {expat.ErrorString(error.code)}{hint}"
        raise InputError(cause, path, error.lineno) from None
    except (LookupError, ValueError) as error:
        raise InputError(f"not valid XML: {error}", path, 1) from None
    return document.children[0]
