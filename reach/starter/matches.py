"""Guesses [[match]] entries from names, properties and collision shapes."""

import glob
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec

from reach.config.entries import REQUIRED_OPTIONS
from reach.config.mistake import Values
from reach.config.roles import Match, Role
from reach.level.geometry import rectangle
from reach.level.selectors import selects
from reach.starter.words import role_of_property, role_suggested, says_platform, says_way_out
from reach.tiled.model import Item, Map


@dataclass(frozen=True)
class Guess:
    role: Role
    selector: str
    value: str | Values
    reason: str

    @property
    def entry(self) -> Values:
        value = glob.escape(self.value) if isinstance(self.value, str) else self.value
        return {"role": self.role, self.selector: value}

    @property
    def match(self) -> Match:
        return msgspec.convert(self.entry, Match)


def guess_matches(maps: Sequence[Map]) -> list[Guess]:
    """The most specific first. Each takes something that the ones before it leave."""
    items = [item for each in maps for item in each.items]
    layers = list(_by_name("layer", {n for i in items for n in (i.layer.name, *i.layer.groups)}))
    named = [
        *_by_name("class", {item.cls for item in items}),
        *_by_name("name", {item.name for item in items}),
    ]
    flagged = list(_by_property(items))
    # A layer in which a property marks what is solid also holds what is not.
    marks = [guess.match for guess in flagged if _is_ground(guess)]
    marked = [item for item in items if any(selects(mark, item) for mark in marks)]
    if any(guess.role == "spawn" for guess in named):
        layers = [guess for guess in layers if guess.role != "spawn"]
    guesses = [
        *(guess for guess in layers if guess.role == "mover"),
        *(guess for guess in named if guess.role != "solid"),
        *sorted(flagged, key=lambda guess: guess.role == "solid"),
        *(guess for guess in named if guess.role == "solid"),
        *(g for g in layers if g.role != "solid" or not _takes(g, marked)),
    ]
    if not any(guess.role == "goal" for guess in guesses):
        guesses += _ways_out(items)
    guesses = [_without_options(_platform(guess, guesses, maps)) for guess in guesses]
    for each in maps:
        guesses += _ground(each, guesses)
    return _useful(guesses, items)


def _by_name(selector: str, names: set[str]) -> Iterator[Guess]:
    for name in sorted(names):
        role = role_suggested(name)
        if role and role != "ignore":
            yield Guess(role, selector, name, "from the name")


def _by_property(items: Sequence[Item]) -> Iterator[Guess]:
    pairs = {(name, str(value)) for item in items for name, value in item.properties.items()}
    for name, text in sorted(pairs):
        role = role_of_property(name, text)
        if role and role != "ignore":
            wanted = {glob.escape(name): text.casefold() == "true" or glob.escape(text)}
            yield Guess(role, "property", wanted, "from the property")


def _ways_out(items: Sequence[Item]) -> Iterator[Guess]:
    for selector, names in (("class", {i.cls for i in items}), ("name", {i.name for i in items})):
        for name in filter(says_way_out, sorted(names)):
            yield Guess("goal", selector, name, "nothing is called a goal, and this may lead out")


def _is_ground(guess: Guess) -> bool:
    is_broad = guess.selector in ("layer", "property")
    return guess.role == "solid" and is_broad and not says_platform(str(guess.value))


def _platform(guess: Guess, guesses: Sequence[Guess], maps: Sequence[Map]) -> Guess:
    """Platforms are the ground, unless their maps have other ground."""
    if guess.role != "solid" or not says_platform(str(guess.value)):
        return guess
    grounds = list(filter(_is_ground, guesses))
    homes = [each.items for each in maps if _takes(guess, each.items)]
    if all(any(_takes(ground, items) for ground in grounds) for items in homes):
        return replace(guess, role="one-way", reason="platforms beside solid ground")
    return guess


def _without_options(guess: Guess) -> Guess:
    """Some roles need numbers that a name does not give."""
    if guess.role not in REQUIRED_OPTIONS:
        return guess
    reason = f'to model it, set role = "{guess.role}" and give its {REQUIRED_OPTIONS[guess.role]}'
    return replace(guess, role="unmodelled", reason=reason)


def _ground(tiled_map: Map, guesses: Sequence[Guess]) -> list[Guess]:
    """For a map that has no solid ground yet, the layers that are likeliest to be it."""
    grounds = [g for g in guesses if g.role == "solid" and g.selector != "name"]
    if any(_takes(ground, tiled_map.items) for ground in grounds):
        return []
    matches = [guess.match for guess in guesses]
    left = [i for i in tiled_map.items if not any(selects(match, i) for match in matches)]
    if shaped := sorted({item.layer.name for item in left if _has_collision_shapes(item)}):
        return [Guess("solid", "layer", name, "its tiles have collision shapes") for name in shaped]
    sizes: Counter[str] = Counter()
    for item in left:
        sizes[item.layer.name] += len(item.offsets)
    names = sorted(sizes, key=lambda name: (role_suggested(name) == "ignore", -sizes[name]))
    tile_layers = [n for n in names if any(i.layer.name == n and not i.is_object for i in left)]
    reason = "nothing is called solid, and this layer is the likeliest"
    return [Guess("solid", "layer", name, reason) for name in (tile_layers or names)[:1]]


def _has_collision_shapes(item: Item) -> bool:
    whole = rectangle(0, 0, *item.size)
    return item.kind == "tile" and not all(shape.equals(whole) for shape in item.shapes)


def _takes(guess: Guess, items: Sequence[Item]) -> bool:
    match = guess.match
    return any(selects(match, item) for item in items)


def _useful(guesses: Sequence[Guess], items: Sequence[Item]) -> list[Guess]:
    useful = []
    for guess in guesses:
        match = guess.match
        left = [item for item in items if not selects(match, item)]
        if len(left) < len(items):
            useful.append(guess)
        items = left
    return useful
