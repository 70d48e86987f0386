"""Turns a map into a level: things with roles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely
from shapely.affinity import translate

from reach.config.roles import Assignment, Match, Place
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.clusters import clusters
from reach.level.geometry import (
    Shapes,
    bottom_centre,
    bounds_of,
    footprint,
    item_shapes,
    place_shape,
)
from reach.level.model import Bounds, Level, Thing
from reach.level.options import Subject
from reach.level.roles import Assigned, assign, refuse_gaps
from reach.level.usage import holdings
from reach.text import number, plain
from reach.tiled.model import Map

TERRAIN = ("solid", "one-way", "hazard", "ladder")
FOOTING = ("solid", "one-way", "ladder", "spring", "mover")


def build_level(tiled_map: Map, settings: Settings) -> Level:
    """Of the settings, only what `level_key` gives may count."""
    refuse_gaps(tiled_map, settings.match)
    found = list(_found(tiled_map, assign(tiled_map, settings)))
    placed = [_placed(place, tiled_map.bounds) for place in settings.place]
    things = [thing for thing in found + placed if thing.role != "spawn"]
    if not any(thing.role in FOOTING or thing.solid for thing in things):
        advice = 'give something role = "solid" with a [[match]]'
        raise InputError(f"nothing to stand on; {advice}. {holdings(tiled_map)}", tiled_map.path)
    if settings.climb is None and any(thing.role == "ladder" for thing in things):
        raise InputError("the map has a ladder, which needs [climb] with a speed", tiled_map.path)
    spawns = _spawns(placed)[:1] or _spawns(found)
    return Level(tiled_map.bounds, tiled_map.tile_size, (_only(spawns, tiled_map), *things))


def level_key(settings: Settings) -> object:
    """Settings with equal keys build the same level from one map."""
    return settings.match, settings.place, settings.climb is None


def _spawns(things: Sequence[Thing]) -> list[Thing]:
    return [
        replace(thing, shapes=(shapely.Point(bottom_centre(bounds_of(thing.shapes))),))
        for thing in things
        if thing.role == "spawn"
    ]


def _only(spawns: Sequence[Thing], tiled_map: Map) -> Thing:
    if not spawns:
        advice = 'give something role = "spawn" with a [[match]] or [[place]]'
        raise InputError(f"no spawn; {advice}. {holdings(tiled_map)}", tiled_map.path)
    if len(spawns) > 1:
        names = ", ".join(map(_where, spawns))
        cause = f"{len(spawns)} spawns: {names}; narrow the [[match]] to one, or use a [[place]]"
        raise InputError(cause, tiled_map.path, spawns[1].line)
    return spawns[0]


def _where(spawn: Thing) -> str:
    x, y = map(number, spawn.shapes[0].bounds[:2])
    object_id = "" if spawn.object_id is None else f" (object {spawn.object_id})"
    return f"{plain(spawn.name)}{object_id} at ({x}, {y})"


def _found(tiled_map: Map, assignments: Sequence[Assigned]) -> Iterator[Thing]:
    joinable: dict[tuple[Match, str], list[Subject]] = {}
    for assigned in assignments:
        item, match = assigned.item, assigned.match
        if match is None or match.role == "ignore":
            continue
        subject = Subject(item, tiled_map)
        if not item.is_object and match.role not in (*TERRAIN, "pickup"):
            # Neighbours that differ in a "$property" stay apart.
            options = [option for option in (match.speed, match.path, match.to) if option != "self"]
            values = [subject.value(option) for option in options if isinstance(option, str)]
            joinable.setdefault((match, repr(values)), []).append(subject)
            continue
        thing = _matched(subject, match, footprint(item), item_shapes(item, match))
        if item.is_object:
            yield thing
        elif match.role in TERRAIN:
            yield replace(thing, offsets=item.offsets)
        else:
            for x, y in item.offsets:
                yield replace(thing, shapes=tuple(translate(s, x, y) for s in thing.shapes))
    for (match, _), subjects in joinable.items():
        for item, drawn, shapes in clusters([subject.item for subject in subjects], match):
            yield _matched(Subject(item, tiled_map), match, drawn, shapes)


def _matched(subject: Subject, match: Match, drawn: Bounds, shapes: Shapes) -> Thing:
    item, speed, path, to = subject.item, match.speed, match.path, match.to
    if not shapes:
        raise subject.error("the negative grow of its [[match]] leaves nothing of it")
    if match.size:
        shapes, path = subject.on_track(shapes, match.size)
    resolved = Assignment(
        role=match.role,
        drop=match.drop,
        lethal=match.lethal,
        solid=match.solid,
        speed=subject.speed(speed) if isinstance(speed, str) else speed,
        path=subject.path(path, drawn[:2]) if isinstance(path, str) else path,
        to=subject.arrival(to) if isinstance(to, str) else to,
    )
    name = item.name or item.cls or item.layer.name
    return replace(_thing(resolved, shapes), name=name, object_id=item.object_id, line=item.line)


def _placed(place: Place, bounds: Bounds) -> Thing:
    name = place.name or (f"{place.edge} edge" if place.edge else place.role)
    return replace(_thing(place, (place_shape(place, bounds),)), name=name, edge=place.edge)


def _thing(options: Assignment, shapes: Shapes) -> Thing:
    speed, path, to = options.speed or 0, options.path or (), options.to
    assert not (isinstance(speed, str) or isinstance(path, str) or isinstance(to, str))
    return Thing(
        options.role,
        shapes,
        drop=options.drop,
        lethal=options.lethal,
        solid=options.solid,
        speed=speed,
        path=((0.0, 0.0), *path) if len(path) == 1 else path,
        to=to,
    )
