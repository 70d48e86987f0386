"""A fault in the settings, before it is traced to the file or --set that holds it."""

from collections.abc import Iterable
from typing import Any

from reach.errors import InputError
from reach.text import nearest, plain

Key = tuple[str | int, ...]  # ("air_jump", 0, "height")
Values = dict[str, Any]  # a TOML table


class Mistake(Exception):
    """A fault at `key`. `remedies` are the keys that another layer could set to mend it."""

    def __init__(self, key: Key, cause: str, remedies: Iterable[Key] = ()):
        super().__init__(key, cause)
        self.key = key
        self.cause = cause
        self.remedies = tuple(remedies)
        self.error: InputError | None = None  # once the layer at fault is known


def dotted(key: Key) -> str:
    return plain(".".join(map(str, key)))


def suggestion(word: str, known: Iterable[str]) -> str:
    """
    >>> suggestion("hieght", ["width", "height"]), suggestion("z", ["width", "height"])
    ('did you mean height?', 'choose from width, height')
    """
    known = list(known)
    if close := nearest(word, known):
        return f"did you mean {plain(close[0])}?"
    return f"choose from {plain(', '.join(known))}" if known else "there are none"
