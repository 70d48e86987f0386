"""Reads a role into a name, more boldly than the default roles do."""

import re
from itertools import pairwise

from reach.config.roles import Role
from reach.level.synonyms import role_spelled, stem

_LOOSE: dict[Role, tuple[str, ...]] = {
    "solid": ("collides", "collide", "collidable", "obstacle", "crate", "barrel"),
    "one-way": ("floating", "cloud"),
    "hazard": ("saw", "acid", "hurt", "damage", "trap", "don't touch"),
    "pickup": ("diamond", "fruit", "powerup"),
    "mover": ("moving", "elevator"),
    "unmodelled": ("pushable",),
    "ignore": ("bg", "deco", "parallax", "enemy", "enemies", "monster"),
}
_ROLE_BY_STEM = {stem(word): role for role, words in _LOOSE.items() for word in words}
_BODY_TYPES: dict[str, Role] = {"static": "solid", "dynamic": "unmodelled"}
_WAYS_OUT = ("door", "portal", "trigger")


def role_suggested(name: str) -> Role | None:
    """The last telling word decides, unless one marks scenery or motion.

    >>> [role_suggested(name) for name in ("mainPlayer", "floor_spike", "enemy spawn", "tree")]
    ['spawn', 'hazard', 'ignore', None]
    """
    if whole := _role(name):
        return whole
    words = _words(name)
    pairs = [role_spelled(a + b) for a, b in pairwise(words)]
    roles = [role for role in (*map(_role, words), *pairs) if role]
    overriding: list[Role] = [role for role in roles if role in ("ignore", "mover")]
    return next(reversed(overriding or roles), None)


def role_of_property(name: str, value: str) -> Role | None:
    """
    >>> role_of_property("collides", "True"), role_of_property("bodyType", "static")
    ('solid', 'solid')
    """
    if value.casefold() == "true":
        return role_suggested(name)
    if name.casefold().endswith(("type", "kind", "role", "collision")):
        return _BODY_TYPES.get(value.casefold()) or role_suggested(value)
    return None


def says_platform(name: str) -> bool:
    return "platform" in _words(name)


def says_way_out(name: str) -> bool:
    return any(word in _WAYS_OUT for word in _words(name))


def _role(word: str) -> Role | None:
    return role_spelled(word) or _ROLE_BY_STEM.get(stem(word))


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return [stem(word) for word in re.findall(r"[^\W\d_]+", spaced)]
