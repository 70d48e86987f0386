"""Wording that every stage shares."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

# Controls, line breaks, what turns the text after it around, and what UTF-8 or XML cannot hold.
_ACTIVE = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def tile_words(tile: tuple[int, int]) -> str:
    return "tile {}, {}".format(*tile)


def plain(text: str) -> str:
    r"""Text from a map as one line that no terminal acts on.

    >>> print(plain("door\n\x1b[2J"))
    door\n\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(
        char.encode("unicode_escape").decode() if _needs_escape(text, index) else char
        for index, char in enumerate(text)
    )


def _needs_escape(text: str, index: int) -> bool:
    """An invisible joiner is spelling beside a Persian or Thai letter, and a slip amid ASCII."""
    if _ACTIVE.match(text, index):
        return True
    return unicodedata.category(text[index]) == "Cf" and not any(
        char.isprintable() and not char.isascii() for char in text[max(index - 1, 0) : index + 2]
    )


def log_line(text: str) -> str:
    r"""One line that neither a terminal nor a CI runner takes for a command.

    >>> print(log_line("::error::a.tmx: ##[group]\n"))
    ./::error::a.tmx: ##\[group]\n
    """
    line = plain(text).replace("##[", "##\\[").replace("##vso[", "##vso\\[")
    return f"./{line}" if line.lstrip().startswith("::") else line


def number(value: float, digits: int = 1) -> str:
    """
    >>> number(96.0), number(88.24), number(-0.01)
    ('96', '88.2', '0')
    """
    return f"{round(value, digits) + 0.0:.12g}"


def count(amount: float, noun: str) -> str:
    """
    >>> count(1.02, "tick"), count(1.5, "tick")
    ('1 tick', '1.5 ticks')
    """
    return f"1 {noun}" if number(amount) == "1" else f"{number(amount)} {noun}s"


def nearest(word: str, known: Iterable[str], most: int = 1) -> list[str]:
    """The known names that `word` may be a misspelling of, best first."""
    by_folded = {name.casefold(): name for name in known}
    return [by_folded[name] for name in get_close_matches(word.casefold(), by_folded, most, 0.5)]
