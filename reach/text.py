"""Wording that every stage shares."""

from collections.abc import Iterable
from difflib import get_close_matches


def plain(text: str) -> str:
    r"""Text from a map as one line that no terminal acts on.

    >>> print(plain("door\n\x1b[2J"))
    door\n\x1b[2J
    """
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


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
