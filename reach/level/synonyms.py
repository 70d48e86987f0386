"""The words that give a role when the config has no [[match]]."""

from reach.config.roles import Match, Role
from reach.level.names import stem as stem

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

DEFAULT_MATCHES: dict[Role, Match] = {role: Match(role=role) for role in SYNONYMS} | {
    "spring": Match(role="spring", speed="$speed"),
    "mover": Match(role="mover", path="$path"),
    "link": Match(role="link", to="$to"),
}


_ROLE_BY_STEM = {stem(word): role for role, words in SYNONYMS.items() for word in (role, *words)}


def role_spelled(name: str) -> Role | None:
    """Letter case, separators, a plural and a closing number make no difference.

    >>> role_spelled("OneWay_Platforms 2"), role_spelled("wallpaper")
    ('one-way', None)
    """
    return _ROLE_BY_STEM.get(stem(name))
