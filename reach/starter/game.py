"""Whether the maps are the rooms of one game: a world file, or properties that name other maps."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reach.config.globs import absolute
from reach.config.mistake import Values
from reach.config.toml import Section, spell
from reach.errors import InputError
from reach.level.options import named
from reach.level.roles import Assigned
from reach.level.templates import as_text, read
from reach.starter.matches import Guess
from reach.text import count
from reach.tiled.discover import is_skipped
from reach.tiled.model import Item, Map
from reach.tiled.world import read_world

Doors = list[tuple[Map, Item, Map]]  # the map, the door in it, and the map that it names
_FIRST_WORDS = ("start", "first", "intro", "begin", "tutorial")


@dataclass(frozen=True)
class Drafted:
    table: Section | None = None  # [game]; None for levels that are played one after another
    links: Sequence[Guess] = ()
    start: Map | None = None
    footnotes: Sequence[str] = ()


def guess_game(
    folder: Path, assigned: Mapping[Map, Sequence[Assigned]], flat: Sequence[Map]
) -> Drafted:
    """Draft [game] and its links, if the maps seem to be rooms. `flat` have nothing to stand on."""
    by_property = _doors([*assigned, *flat])
    doors = [door for some in by_property.values() for door in some]
    world = _world(folder, list(assigned))
    if not assigned or not (world or (doors and not _is_sequence(doors, assigned))):
        names = " and ".join(map(spell, by_property))
        advice = f"Exits name other maps in {names}. To check them as one game, add a [game]."
        return Drafted(footnotes=[advice] if doors else [])

    def name(path: Path) -> str:
        return path.relative_to(folder).as_posix()

    led_to = {there for _, _, there in doors}
    start = min(
        assigned,
        key=lambda each: (
            not any(one.role == "spawn" for one in assigned[each]),
            not any(word in each.path.stem.casefold() for word in _FIRST_WORDS),
            each in led_to,
            any(one.role == "goal" for one in assigned[each]),
        ),
    )
    values: Values = {"start": name(start.path)}
    remarks = {"start": "GUESS: the first room"}
    if world:
        values["world"] = name(world)
    if hubs := [name(each.path) for each in flat if each in led_to]:
        values["hubs"], remarks["hubs"] = hubs, "GUESS: they have nothing to stand on"
    return Drafted(Section(values, remarks), [_link(*each) for each in by_property.items()], start)


def _doors(maps: Sequence[Map]) -> dict[str, Doors]:
    """The doors of each property that names another map on half or more of its objects."""
    by_path = {absolute(each.path): each for each in maps}
    by_name = {name: each for each in maps for name in (each.path.stem, each.path.name)}
    found: dict[str, Doors] = defaultdict(list)
    given = Counter[str]()
    for here in maps:
        for item in (item for item in here.items if item.is_object):
            for key, value in item.properties.items():
                if isinstance(value, str) and (text := value.strip().replace("\\", "/")):
                    given[key] += 1
                    there = by_name.get(text) or by_path.get(absolute(here.path.parent / text))
                    # Any number might happen to name a map that is called "2".
                    if (
                        there
                        and there is not here
                        and not (text.isdecimal() and not _says_map(key))
                    ):
                        found[key].append((here, item, there))
    return {key: doors for key, doors in found.items() if 2 * len(doors) >= given[key]}


def _says_map(key: str) -> bool:
    return any(word in key.casefold() for word in ("map", "level", "room", "scene"))


def _is_sequence(doors: Doors, assigned: Mapping[Map, Sequence[Assigned]]) -> bool:
    """Whether each level has a spawn and leads to at most one other, and all goals are exits."""
    exits, onward = {item for _, item, _ in doors}, {(here, there) for here, _, there in doors}
    goals = (one.item for some in assigned.values() for one in some if one.role == "goal")
    kinds = {(item.cls, item.cls or item.name) for item in exits}
    return (
        all(any(one.role == "spawn" for one in some) for some in assigned.values())
        and len(onward) == len({here for here, _ in onward})
        and all((item.cls, item.cls or item.name) in kinds for item in goals)
    )


def _link(key: str, doors: Doors) -> Guess:
    def finds(option: str) -> int:
        """How many doors would arrive at an object, with this as the link's `to`."""
        texts = ((as_text(read(item, option)), there) for _, item, there in doors)
        return sum(
            bool(named(text, [i for i in there.items if i.is_object], [])) for text, there in texts
        )

    keys = {
        other
        for _, item, _ in doors
        for other, value in item.properties.items()
        if isinstance(value, str)
    }
    options = [f"${other}" for other in sorted(keys - {key})]
    entry: Values = {"role": "link", "property": {key: "?*"}, "map": f"${key}"}
    if finds(best := max(options, key=finds, default="")):
        entry["to"] = best
    elif finds("{name}") == len(doors):
        entry["to"] = "{name}"
    return Guess(entry, f"on {count(len(doors), 'object')} it names another map")


def _world(folder: Path, maps: Sequence[Map]) -> Path | None:
    """The .world file that places the most of these maps, if that is two or more."""
    sizes, paths = {}, {absolute(each.path) for each in maps}
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_skipped(name))
        for file in (
            Path(parent, name) for name in sorted(files) if name.lower().endswith(".world")
        ):
            with suppress(InputError):
                sizes[file] = len(paths & read_world(file, paths).keys())
    return max((file for file in sizes if sizes[file] > 1), key=sizes.__getitem__, default=None)
