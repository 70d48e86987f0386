"""When two names mean the same: by a glob, by a typo, or as words for one default role."""

import re
import unicodedata
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile

from reach.config.roles import Match, Role

SYNONYMS: dict[Role, tuple[str, ...]] = {
    "solid": ("collision", "collider", "ground", "wall", "floor", "terrain", "platform", "block"),
    "one-way": ("one-way platform", "jump-through", "pass-through", "semi-solid"),
    "hazard": ("spike", "lava", "danger", "deadly", "death", "kill", "kill zone", "death zone"),
    "spawn": ("player", "hero", "start", "player start", "player spawn", "spawn point"),
    "goal": ("exit", "finish", "flag", "end", "level end"),
    "pickup": ("coin", "gem", "key", "star", "treasure", "item", "collectible", "collectable"),
    "forbidden": ("out of bounds",),
    "ladder": ("vine", "rope", "climbable"),
    "spring": ("trampoline", "jump pad"),
    "mover": ("moving platform",),
    "link": ("teleport", "teleporter"),
    "unmodelled": ("unmodeled",),
    "ignore": ("scenery", "decor", "decoration", "background"),
}

_SHORTEST_RETYPED = 4  # in a shorter name, one letter more, less or other makes another word

DEFAULT_MATCHES: dict[Role, Match] = {role: Match(role=role) for role in SYNONYMS} | {
    "spring": Match(role="spring", speed="$speed"),
    "mover": Match(role="mover", path="$path"),
    "link": Match(role="link", to="$to"),
}


def fits(pattern: str, name: str) -> bool:
    """Whether a name fits a glob, ignoring letter case and outer spaces. It always fits itself.

    >>> fits("coin*", "Coins"), fits("walls [old]", "Walls [old] "), fits("", "coin")
    (True, True, False)
    """
    pattern, name = pattern.strip().casefold(), name.strip().casefold()
    return pattern == name or fnmatchcase(name, pattern)


@lru_cache(1024)
def stem(name: str) -> str:
    """A name without letter case or width, separators, a closing number and a plural s."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\W_]", "", folded).rstrip("0123456789").removesuffix("s")


_ROLE_BY_STEM = {stem(word): role for role, words in SYNONYMS.items() for word in (role, *words)}


def role_spelled(name: str) -> Role | None:
    """The default role of a name. Case, separators, a plural and a closing number are ignored.

    >>> role_spelled("OneWay_Platforms 2"), role_spelled("wallpaper")
    ('one-way', None)
    """
    return _ROLE_BY_STEM.get(stem(name))


def resembles(pattern: str, name: str) -> bool:
    """Whether a name that does not fit may be a slip for it: the same stem, or one typo away.

    >>> [resembles("goal", name) for name in ("gaol", "gol", "Goals", "go al", "gold")]
    [True, True, True, True, False]
    >>> resembles("Layer 1", "Layer 2"), resembles("fg", "bg"), resembles("key", "kye")
    (False, False, True)
    """
    wanted, found = stem(pattern), stem(name)
    if not wanted or not found or abs(len(wanted) - len(found)) > 1:
        return False
    if (numbers := re.findall("[0-9]+", pattern)) and numbers != re.findall("[0-9]+", name):
        return False  # a different number is deliberate, not a typo
    same = len(list(takewhile(bool, map(str.__eq__, wanted, found))))
    a, b = wanted[same:], found[same:]
    is_swap = len(wanted) > 2 and a[1::-1] + a[2:] == b
    is_one_letter = len(wanted) >= _SHORTEST_RETYPED and (a[1:] in (b, b[1:]) or a == b[1:])
    return a == b or is_swap or is_one_letter
