"""Guesses a role from a name, more boldly than the default roles do. Geometry may overrule it."""

import re
from functools import cache
from itertools import pairwise
from typing import Literal

from reach.config.roles import Role
from reach.level.synonyms import role_spelled, stem

# "ignore" is scenery, and a "trigger" may be a way out.
Hint = Role | Literal["enemy", "trigger"]

_LOOSE: dict[Hint, str] = {
    "solid": "collide collidable colision blocked obstacle crate barrel slope ramp impassable",
    "one-way": "floating jumpthru semisolid",
    "hazard": "saw acid hurt damage trap don't-touch lethal harmful",
    "spawn": "spawnpoint startpoint startpos entrance",
    "goal": "win victory endpoint next-level",
    "pickup": "diamond chest fruit powerup bonus",
    "mover": "moving elevator",
    "spring": "bouncer bouncy",
    "unmodelled": "pushable",
    "trigger": "door portal trigger warp transition gate",
    "enemy": "enemy enemies monster mob npc boss slime bat fly bee bird ghost snake spider goomba",
    "ignore": "bg back backdrop deco decorative decal detail parallax sky cloud text label sign "
    "cosmetic camera light shadow sound music checkpoint respawn patrol waypoint water",
}
_HINT_BY_STEM = {stem(word): hint for hint, words in _LOOSE.items() for word in words.split()}
_BODY_TYPES: dict[str, Hint] = {"static": "solid", "dynamic": "unmodelled"}
_COLLISION = {"collision", "colision", "collider", "collide", "collidable", "solid", "physic"}
_FILLERS = {"is", "i", "has", "ha", "can", "tile", "nez", "player", "one", "way", "jump", "through"}
_SPAWN_WORDS = {"spawn", "position", "location", "po", "area", "zone", "layer", "object", "marker"}
_SLOPES = {"slope", "ramp"}
_NEGATIONS = {"no", "non", "not", "disable", "ignore", "without"}
_KINDS = ("type", "kind", "role", "collision", "class", "name", "tag", "entity", "category")


@cache
def hint_of_name(name: str) -> Hint | None:
    """A name's hint: that of its last specific word, unless one says scenery, enemy or mover.

    >>> [hint_of_name(n) for n in ("mainPlayer", "floor_spike", "enemy spawn", "FlagCollision")]
    ['spawn', 'hazard', 'enemy', 'goal']
    >>> [hint_of_name(n) for n in ("coin spawn", "player_collision", "noCollision", "tree")]
    ['pickup', 'solid', 'ignore', None]
    """
    if whole := _hint(name):
        return whole
    words = words_of(name)
    pairs = [_hint(a + b) for a, b in pairwise(words)]
    hints = [hint for hint in (*map(_hint, words), *pairs) if hint]
    if hints and _NEGATIONS.intersection(words):
        return "ignore"
    overriding = [hint for hint in hints if hint in ("ignore", "enemy", "mover")]
    generic = ("solid", "spawn", "trigger")
    particular = [hint for hint in hints if hint not in generic]
    if chosen := overriding or particular:
        return chosen[-1]
    if "spawn" in hints and len(hints) == 1 and "spawn" in words and len(words) > 1:
        # Whatever else is spawned, it is not the player.
        return "spawn" if set(words) <= _SPAWN_WORDS else "enemy"
    return "solid" if "solid" in hints else next(reversed(hints), None)


def hint_of_property(name: str, value: str) -> Hint | None:
    """A property's hint. A boolean counts only if all its words are known, unlike `pixelCollision`.

    >>> [hint_of_property(n, "True") for n in ("isSolid", "nez:isOneWayPlatform", "pixelCollision")]
    ['solid', 'one-way', None]
    >>> hint_of_property("bodyType", "static"), hint_of_property("Class", "Player")
    ('solid', 'spawn')
    """
    if stem(name) in _SLOPES and value.casefold() not in ("false", "0", "none", ""):
        return "solid"
    if value.casefold() in ("true", "1", "yes", ""):
        words = words_of(name)
        whole = _hint(name) or all(_hint(w) or w in _FILLERS | _NEGATIONS for w in words)
        is_flag = value.casefold() in ("true", "1", "yes") or says_collision(name)
        return hint_of_name(name) if whole and is_flag else None
    if name.casefold().endswith(_KINDS):
        return _BODY_TYPES.get(value.casefold()) or hint_of_name(value)
    return None


def names_a_kind(name: str) -> bool:
    """Whether a property stands in for the class."""
    return name.casefold() in _KINDS


def says_slope(name: str) -> bool:
    return not _SLOPES.isdisjoint(words_of(name))


def says_platform(name: str) -> bool:
    return "platform" in words_of(name)


def says_collision(name: str) -> bool:
    return not _COLLISION.isdisjoint(words_of(name))


def words_of(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return [stem(word) for word in re.findall(r"[^\W\d_]+", spaced)]


def _hint(word: str) -> Hint | None:
    return role_spelled(word) or _HINT_BY_STEM.get(stem(word))
