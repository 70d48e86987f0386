"""GDScript 1 and 2 as a tree of statements. Expressions are near enough to Python's for `ast`."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

_STRING_OR_COMMENT = re.compile(
    r'''(?s)""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*'''
)
_PREFIXES = re.compile(
    r"(?:(?:@\w+|export|onready|static)\b[ \t]*(?:\((?:[^()]|\([^()]*\))*\))?\s*)*"
)
_HEADER = re.compile(r"(if|elif|else|for|while|match|func|class)\b")
_DECLARATION = re.compile(
    r"(?:var|const)\s+(\w+)\s*(?::\s*([\w.\[\]]*))?\s*(?:=(.*?))?(?:\bsetget\b.*)?$"
)
_ASSIGNMENT = re.compile(r"""([\w.$%/"\[\]]+)\s*([-+*/]?)=(?!=)(.*)""")
_TO_PYTHON = (
    (r'(?:\$|(?<![\w)\] ])%|(?<=[=(,] )%)"?([\w/.]*(?=")|[\w/]+)"?', r'get_node("\1")'),
    (r'(?<![\w)])[&^@]"', '"'),
    (r"\bas\s+[\w.]+", ""),
    (r"([{,]\s*)(\w+)\s*=(?!=)", r'\1"\2":'),
    (r"&&", " and "),
    (r"\|\|", " or "),
    (r"!(?!=)\s*([\w.]+(?:\([^()]*\))?)(?![\w.(\[])", r"(not \1)"),
    (r"!(?!=)", " not "),
    (r"(?<![\w.])0+(?=\d)", ""),
)


@dataclass
class Statement:
    kind: str  # a keyword, or "var", "assign", "case" or "do"
    line: int
    text: str = ""  # its condition, value or parameters
    name: str = ""  # what it declares or assigns to
    detail: str = ""  # a variable's type, or the operator before "="
    body: list["Statement"] = field(default_factory=list)

    def walk(self) -> Iterator["Statement"]:
        yield self
        for inner in self.body:
            yield from inner.walk()


def parse(source: str) -> list[Statement]:
    """
    >>> [(s.kind, s.name) for s in parse("func f():\\n\\tif a: b.y -= 1")[0].walk()]
    [('func', 'f'), ('if', ''), ('assign', 'b.y')]
    """
    top = Statement("script", 0)
    open_blocks = [(-1, top)]
    for line, indent, text in _logical_lines(source):
        while open_blocks[-1][0] >= indent:
            open_blocks.pop()
        parent = open_blocks[-1][1]
        if statements := _statements(text, line, is_case=parent.kind == "match"):
            parent.body += statements
            open_blocks.append((indent, statements[-1]))
    return top.body


@lru_cache(maxsize=4096)
def expression(text: str) -> ast.expr | None:
    """An expression as Python's tree. None for what Python's grammar lacks, such as a lambda."""
    for pattern, replacement in _TO_PYTHON:
        text = re.sub(pattern, replacement, text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def split(text: str, separator: str) -> list[str]:
    """Split the text at each separator outside brackets."""
    parts, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if character == separator and not depth:
            parts.append(text[start:index])
            start = index + 1
    return [*parts, text[start:]]


def folded(name: str) -> str:
    """A name in a form that is the same for jump_height, jumpHeight and JUMP_HEIGHT."""
    return name.lower().replace("_", "")


def _logical_lines(source: str) -> Iterator[tuple[int, int, str]]:
    pending: list[str] = []
    depth = 0
    for number, line in enumerate(_STRING_OR_COMMENT.sub(_harmless, source).split("\n"), 1):
        line = line.rstrip()
        pending.append(line.removesuffix("\\"))
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if depth <= 0 and not line.endswith("\\"):
            text = " ".join(pending).expandtabs(4)
            if text.strip():
                indent = len(text) - len(text.lstrip())
                yield number - len(pending) + 1, indent, " ".join(text.split())
            pending, depth = [], 0


def _harmless(found: re.Match[str]) -> str:
    """Drop a comment, or a string's punctuation, so that the rest can be read by pattern."""
    if found[0].startswith(("#", '"""')):
        return "\n" * found[0].count("\n")
    return '"' + re.sub(r"[^\w/.-]", "", found[0]) + '"'


def _statements(text: str, line: int, is_case: bool = False) -> list[Statement]:
    text = _PREFIXES.sub("", text, count=1)
    header = _HEADER.match(text)
    if not header and not is_case:
        return [_simple(part.strip(), line) for part in split(text, ";") if part.strip()]
    head, *rest = split(text[header.end() if header else 0 :], ":")
    statement = Statement(header[1] if header else "case", line, head.strip())
    if statement.kind == "func" and (signature := re.match(r"\s*(\w+)\s*\((.*)\)", head)):
        statement.name, statement.text = signature.groups()
    statement.body = _statements(":".join(rest).strip(), line)
    return [statement]


def _simple(text: str, line: int) -> Statement:
    if found := _DECLARATION.match(text):
        value = split(found[3] or "", ":")[0]
        return Statement("var", line, value.strip(), found[1], found[2] or "")
    if found := re.match(r"enum\b\s*(\w*)\s*\{(.*)\}", text):
        return Statement("enum", line, found[2], found[1])
    if found := re.search(r"^(return|await|yield)\b(.*)|\b(extends) (.*)", text):
        return Statement(found[1] or found[3], line, (found[2] or found[4] or "").strip())
    if found := _ASSIGNMENT.match(text):
        return Statement("assign", line, found[3], found[1], found[2])
    return Statement("do", line, text)
