"""Gives each tile and object its role."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reach.config.entries import describe
from reach.config.roles import Match, Role
from reach.config.schema import Settings
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.selectors import divide, selects, without
from reach.level.synonyms import DEFAULT_MATCHES, role_spelled
from reach.tiled.model import Gap, Item, Map


@dataclass(frozen=True)
class Assigned:
    item: Item
    match: Match | None = None  # None: no rule applies, so it is scenery
    rule: str = ""  # why it has its role, in words
    ignores: tuple[Match, ...] = ()  # earlier `ignore` matches, which win while their flags fit
    whole: Item | None = None  # the map's own item, of which `item` may be some collision shapes

    @property
    def role(self) -> Role:
        return self.match.role if self.match else "ignore"


def assign(tiled_map: Map, settings: Settings) -> list[Assigned]:
    return assign_by(tiled_map, settings.match)


def assign_by(tiled_map: Map, matches: Sequence[Match]) -> list[Assigned]:
    """The role of each item or part of one, in drawing order. No matches means default roles."""
    if not matches:
        return [_by_default(item) for item in tiled_map.items]
    rules = [(match, f"[[match]] {describe(match)}") for match in matches]
    return [each for item in tiled_map.items for each in _by_rules(item, item, rules)]


def refuse_gaps(tiled_map: Map, matches: Sequence[Match]) -> None:
    """Raises an error for a missing tile, tileset or template that a role depends on."""
    for gap in tiled_map.gaps:
        if reason := _dependence(gap, matches):
            raise InputError(f"{gap.error.cause}; {reason}", gap.error.file, gap.error.line)


def _dependence(gap: Gap, matches: Sequence[Match]) -> str | None:
    if not matches:
        if "class" in gap.unknown or ("name" in gap.unknown and not role_spelled(gap.item.cls)):
            return "the default roles depend on it"
        role = _by_default(gap.item).role
        return None if role == "ignore" else f"the role {role} depends on it"
    for match in matches:
        rest = without(match, gap.unknown)
        if selects(rest, gap.item):
            if match.role != "ignore":
                return f"the [[match]] for {match.role} ({describe(match)}) depends on it"
            if rest == match and not (match.also or match.when or match.unless):
                break  # whatever is missing, this is scenery
    return None


def _by_rules(
    whole: Item,
    item: Item,
    rules: Sequence[tuple[Match, str]],
    ignores: tuple[Match, ...] = (),
    has_role: bool = False,
) -> Iterator[Assigned]:
    for index, (match, rule) in enumerate(rules):
        if selects(match, item):
            taken, left = divide(match, item)
            if match.role == "ignore" and (match.when or match.unless):
                yield from _by_rules(whole, taken, rules[index + 1 :], (*ignores, match), has_role)
            else:
                yield Assigned(taken, match, rule, ignores, whole)
                if match.also:
                    has_role = True
                    continue
            if left is None:
                return
            item = left
    if not has_role:
        yield Assigned(item, whole=whole)


def _by_default(item: Item) -> Assigned:
    layer = item.layer
    clues = [
        ("class", item.cls),
        ("name", item.name),
        ("layer class", layer.cls),
        ("layer", layer.name),
        *(("group", group) for group in reversed(layer.groups)),
    ]
    for kind, word in clues:
        if role := role_spelled(word):
            return Assigned(item, DEFAULT_MATCHES[role], f"default for {kind} {spell(word)}")
    return Assigned(item)
