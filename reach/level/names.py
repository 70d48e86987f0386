"""Names in selectors are globs that ignore letter case."""

from fnmatch import fnmatchcase


def fits(pattern: str, name: str) -> bool:
    """A name always fits itself, whatever glob characters it holds.

    >>> fits("coin*", "Coins"), fits("walls [old]", "Walls [old]"), fits("", "coin")
    (True, True, False)
    """
    pattern, name = pattern.casefold(), name.casefold()
    return pattern == name or fnmatchcase(name, pattern)
