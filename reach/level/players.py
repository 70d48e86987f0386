"""The settings that flags bring, and a map as it is under all of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from hashlib import sha256
from itertools import combinations, islice
from pathlib import Path

import shapely

from reach.config.followers import role_keys
from reach.config.load import Config
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.build import Plan, build_plan
from reach.level.model import Flags, Thing
from reach.tiled.model import Map

NO_FLAGS: Flags = frozenset()
MOST_RESHAPING = 6  # flags whose layers change the matches or places: each doubles a map's builds
_MOST_HOLDINGS = 256
# The fields of a thing that make no difference to play.
_LABELS = ("name", "object_id", "line")


class Players:
    """A level's settings, by the flags that are held."""

    def __init__(
        self,
        settings: Callable[[Flags], Settings],
        abilities: Flags = NO_FLAGS,
        near_roles: Flags = NO_FLAGS,  # those that set a match, a place or a var that one follows
    ) -> None:
        self._settings, self.abilities, self._near_roles = cache(settings), abilities, near_roles

    @classmethod
    def of(cls, config: Config, level: Path) -> "Players":
        abilities = frozenset(name for name, _ in config.flags)
        keys = role_keys(config.holding(abilities).layers(level)) if abilities else ()
        near_roles = frozenset(flag for key in keys for flag in config.flags_setting(key))
        return cls(lambda held: config.holding(held).settings(level), abilities, near_roles)

    @classmethod
    def of_each(cls, config: Config, levels: Iterable[Path]) -> dict[Path, "Players"]:
        """The players of each level. Levels under the same overrides share one object."""
        shared: dict[tuple[int, ...], Players] = {}
        return {
            level: shared.setdefault(tuple(map(id, config.layers(level))), cls.of(config, level))
            for level in levels
        }

    def __call__(self, held: Flags = NO_FLAGS) -> Settings:
        return self._settings(held & self.abilities)

    @cached_property
    def reshaping(self) -> list[str]:
        """The flags that change the matches or places, alone or together with others."""

        def roles(held: Flags) -> object:
            return self(held).match, self(held).place

        def reshapes(flag: str) -> bool:
            others = smallest_holdings(self._near_roles - {flag})
            return any(roles(held | {flag}) != roles(held) for held in others)

        return sorted(filter(reshapes, self._near_roles))


def room_plan(tiled_map: Map, players: Players, is_room: bool) -> Plan:
    """The map's plan. If a flag's layer changes roles, each thing is there only under its flags."""
    reshaping = players.reshaping
    climbs = any(players(frozenset([flag])).climb for flag in sorted(players.abilities))
    plan = replace(build_plan(tiled_map, players(), is_room), learns_to_climb=climbs)
    if not reshaping:
        return plan
    if len(reshaping) > MOST_RESHAPING:
        cause = f"over {MOST_RESHAPING} flags change its matches or places; use when and unless"
        raise InputError(cause, tiled_map.path)
    cases = list(subsets(reshaping))
    found: dict[object, tuple[Thing, list[Flags]]] = {}
    for held in cases:
        for thing in build_plan(tiled_map, players(held), is_room).level.things:
            key = fingerprint(thing), thing.name, thing.object_id, repr(thing.door)
            found.setdefault(key, (thing, []))[1].append(held)
    things = [
        replace(thing, when=thing.when | when, unless=thing.unless | unless)
        for thing, under in found.values()
        for when, unless in _conditions(set(under), reshaping)
    ]
    return replace(plan, level=replace(plan.level, things=tuple(things)))


def _conditions(cases: set[Flags], flags: Sequence[str]) -> Iterator[tuple[Flags, Flags]]:
    """The `when` and `unless` of each case, without the flags that make no difference."""
    deciding = frozenset(f for f in flags if {held ^ {f} for held in cases} != cases)
    return ((held, deciding - held) for held in sorted({c & deciding for c in cases}, key=sorted))


def subsets(flags: Sequence[str]) -> Iterator[Flags]:
    return (frozenset(some) for size in range(len(flags) + 1) for some in combinations(flags, size))


def smallest_holdings(flags: Flags) -> Iterator[Flags]:
    """The subsets to try where all of them might be too many."""
    return islice(subsets(sorted(flags)), _MOST_HOLDINGS)


def fingerprint(thing: Thing) -> bytes:
    """A hash that is equal for things that play alike, in any process."""
    options = {name: value for name, value in vars(thing).items() if name not in _LABELS}
    shapes, offsets = shapely.to_wkb(options.pop("shapes")), options.pop("offsets")
    options["door"] = None
    text = [sorted(value) if isinstance(value, frozenset) else value for value in options.values()]
    return sha256(b"".join([*shapes, offsets.tobytes(), ascii(text).encode()])).digest()
