"""The objects at which a link can arrive."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from reach.config.roles import Among, Role
from reach.config.toml import spell
from reach.level.geometry import bottom_centre, bounds_of, footprint
from reach.level.model import Point, Thing
from reach.level.options import is_among, label, named
from reach.level.roles import Assigned
from reach.tiled.model import Item


class Landmark(Struct, frozen=True, eq=False, dict=True):
    """An object of the map, or something that the config places."""

    source: Item | Thing
    roles: frozenset[Role]

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def object_id(self) -> int | None:
        return self.source.object_id

    @cached_property
    def feet(self) -> Point:
        source = self.source
        bounds = footprint(source) if isinstance(source, Item) else bounds_of(source.shapes)
        return bottom_centre(bounds)

    def __str__(self) -> str:
        source = self.source
        return label(source) if isinstance(source, Item) else f"the place {spell(source.name)}"


def landmarks(assignments: Sequence[Assigned], placed: Sequence[Thing]) -> tuple[Landmark, ...]:
    roles: dict[Item, set[Role]] = defaultdict(set)
    for each in assignments:
        if each.item.is_object:
            roles[each.whole or each.item].add(each.role)
    return (
        *(Landmark(item, frozenset(found)) for item, found in roles.items()),
        *(Landmark(thing, frozenset([thing.role])) for thing in placed),
    )


def arrivals(name: str, among: Among | None, known: Sequence[Landmark]) -> list[Landmark]:
    """What a link's `to` names. A door wins over a spawn, and that over scenery."""
    kinds = [lambda each: "link" in each.roles, lambda each: "spawn" in each.roles]
    return named(name, candidates(among, known), kinds)


def candidates(among: Among | None, known: Sequence[Landmark]) -> list[Landmark]:
    return [
        each
        for each in known
        if (is_among(each.source, among) if isinstance(each.source, Item) else among is None)
    ]
