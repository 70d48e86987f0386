"""Turns a map into a level: things with roles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import shapely
from msgspec import Struct, structs
from shapely.affinity import translate

from reach.config.engines import EngineTable
from reach.config.roles import Assignment, Match, Place
from reach.config.schema import Settings
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.clusters import clusters
from reach.level.engine import as_engine_has_it
from reach.level.geometry import (
    Shapes,
    bottom_centre,
    bounds_of,
    footprint,
    item_shapes,
    place_shape,
)
from reach.level.landmarks import Landmark, arrivals, candidates, landmarks
from reach.level.model import Bounds, Door, Flags, Level, Thing
from reach.level.options import Subject
from reach.level.roles import Assigned, assign, refuse_gaps
from reach.level.templates import as_text, flags, read
from reach.level.usage import holdings
from reach.text import nearest, number, plain
from reach.tiled.model import Item, Map

TERRAIN = ("solid", "one-way", "hazard", "ladder", "water", "refill", "breakable")
NUMBERS = ("speed", "conveyor", "period", "phase")  # options that may be a "$property"
FOOTING = ("solid", "one-way", "ladder", "spring", "mover", "breakable", "water")


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a map holds, whichever flags are held. The spawns come first."""

    level: Level
    landmarks: tuple[Landmark, ...]
    learns_to_climb: bool = False  # a flag brings [climb]

    @property
    def spawns(self) -> list[Thing]:
        return [thing for thing in self.level.things if thing.role == "spawn"]

    def level_from(self, spawn: Thing, settings: Settings) -> Level:
        """The level as the player first finds it, without its doors to other maps."""
        others = (thing for thing in self.level.things if thing.role != "spawn" and not thing.door)
        return replace(self.level, things=(spawn, *(t for t in others if t.is_felt(settings))))


def build_level(tiled_map: Map, settings: Settings) -> Level:
    """The level of a map with one spawn. It must depend on no setting outside `level_key`."""
    plan = build_plan(tiled_map, settings)
    refuse_unplayable(plan, tiled_map, settings)
    if len(spawns := plan.spawns) > 1:
        names = ", ".join(map(spawn_label, spawns))
        cause = f"{len(spawns)} spawns: {names}; narrow the [[match]] to one, or use a [[place]]"
        raise InputError(cause, tiled_map.path, spawns[1].line)
    return plan.level_from(spawns[0], settings)


def build_plan(tiled_map: Map, settings: Settings, is_room: bool = False) -> Plan:
    """The map's plan. In a room of a game, a link that leads nowhere is kept as a faulty door."""
    refuse_gaps(tiled_map, settings.match)
    assignments = assign(tiled_map, settings)
    placed = [_placed(place, tiled_map.bounds) for place in settings.place]
    builder = _Builder(tiled_map, landmarks(assignments, placed), is_room, settings.engine_table)
    found = list(builder.found(assignments))
    placed = [
        builder.linked(thing, place) for thing, place in zip(placed, settings.place, strict=True)
    ]
    things = [thing for thing in found + placed if thing.role != "spawn"]
    spawns = _spawns(placed)[:1] or _spawns(found)
    return Plan(Level(tiled_map.bounds, tiled_map.tile_size, (*spawns, *things)), builder.landmarks)


def refuse_unplayable(plan: Plan, tiled_map: Map, settings: Settings) -> None:
    """Raise an error if a level lacks something that it needs to be played alone."""
    things = plan.level.things
    if not any(thing.role in FOOTING or thing.solid for thing in things):
        advice = 'give something role = "solid" with a [[match]]'
        raise InputError(f"nothing to stand on; {advice}. {holdings(tiled_map)}", tiled_map.path)
    # Ladders that a [[match]] names are checked with the config.
    may_climb = settings.climb or plan.learns_to_climb
    if not (may_climb or settings.match) and any(thing.role == "ladder" for thing in things):
        raise InputError("the map has a ladder, which needs [climb] with a speed", tiled_map.path)
    if not plan.spawns:
        advice = 'give something role = "spawn" with a [[match]] or [[place]]'
        raise InputError(f"no spawn; {advice}. {holdings(tiled_map)}", tiled_map.path)


def level_key(settings: Settings) -> object:
    """Settings with equal keys build the same level from one map."""
    return settings.match, settings.place, settings.climb is None, settings.engine


def spawn_label(spawn: Thing) -> str:
    x, y = map(number, spawn.shapes[0].bounds[:2])
    object_id = "" if spawn.object_id is None else f" (object {spawn.object_id})"
    return f"{plain(spawn.name)}{object_id} at ({x}, {y})"


def _spawns(things: Sequence[Thing]) -> list[Thing]:
    return [
        replace(thing, shapes=(shapely.Point(bottom_centre(bounds_of(thing.shapes))),))
        for thing in things
        if thing.role == "spawn"
    ]


class _Builder(Struct, frozen=True):
    map: Map
    landmarks: tuple[Landmark, ...]
    is_room: bool
    engine: EngineTable | None

    def found(self, assignments: Sequence[Assigned]) -> Iterator[Thing]:
        joinable: dict[tuple[Match, str], list[Assigned]] = {}
        for assigned in assignments:
            item, match = assigned.item, assigned.match
            if match is None or match.role == "ignore":
                continue
            if not item.is_object and match.role not in (*TERRAIN, "pickup"):
                # Neighbours that differ in a "$property" stay apart.
                options = [getattr(match, o) for o in (*NUMBERS, "path", "to", "map", "forced")]
                values = [read(item, option) for option in options if isinstance(option, str)]
                values += [flags(item, match.gives), _conditions(assigned)]
                joinable.setdefault((match, repr(values)), []).append(assigned)
                continue
            for thing in self._matched(assigned, footprint(item), item_shapes(item, match)):
                if item.is_object:
                    yield thing
                elif match.role in TERRAIN:
                    yield replace(thing, offsets=item.offsets)
                else:
                    for x, y in item.offsets:
                        yield replace(thing, shapes=tuple(translate(s, x, y) for s in thing.shapes))
        for (match, _), group in joinable.items():
            for item, drawn, shapes in clusters([each.item for each in group], match):
                yield from self._matched(replace(group[0], item=item), drawn, shapes)

    def _matched(self, assigned: Assigned, drawn: Bounds, shapes: Shapes) -> list[Thing]:
        item, match, subject = assigned.item, assigned.match, Subject(assigned.item, self.map)
        assert match
        path = match.path
        if not shapes:
            raise subject.error("the negative grow of its [[match]] leaves nothing of it")
        if match.size:
            shapes, path = subject.on_track(shapes, match.size)
        left, top, right, bottom = drawn
        anchor = ((left + right) / 2, (top + bottom) / 2) if match.anchor == "centre" else drawn[:2]
        path = subject.path(path, match.among, anchor) if isinstance(path, str) else path
        numbers = {name: subject.number(match, name) for name in NUMBERS}
        resolved = structs.replace(match, path=path, **numbers)
        thing = replace(
            _thing(resolved, shapes),
            name=item.name or item.cls or item.layer.name,
            object_id=item.object_id,
            line=item.line,
            forced=subject.is_true(match.forced),
            gives=flags(item, match.gives),
        )
        thing = as_engine_has_it(thing, subject, self.engine) if self.engine else thing
        thing = self.linked(thing, match, item)
        return [replace(thing, when=when, unless=unless) for when, unless in _conditions(assigned)]

    def linked(self, thing: Thing, options: Assignment, item: Item | None = None) -> Thing:
        """The thing; if a link, with its arrival in this map, or else with a door."""
        if thing.role != "link":
            return thing

        def text(option: object) -> str:
            value = read(item, option) if item and isinstance(option, str) else option
            return as_text(value).strip()

        to = options.to if isinstance(options.to, tuple) else text(options.to)
        among = options.among if isinstance(options, Match) else None
        if other := text(options.map):
            # Tiled writes 0 for an object property that is not set.
            return replace(thing, door=Door(other, "" if to == "0" else to, among))
        if isinstance(to, tuple):
            return replace(thing, to=to)
        if len(found := arrivals(to, among, self.landmarks)) == 1:
            return replace(thing, to=found[0].feet)
        error = self._lost(options, item, to, found, candidates(among, self.landmarks))
        if not self.is_room:
            raise error
        return replace(thing, door=Door("", fault=error.cause))

    def _lost(
        self,
        options: Assignment,
        item: Item | None,
        name: str,
        found: Sequence[Landmark],
        known: Sequence[Landmark],
    ) -> InputError:
        names = " and ".join(map(str, found)) or "no object"
        close = [] if found else nearest(name, [each.name for each in known])
        names += "".join(f"; did you mean {spell(each)}?" for each in close)
        if item is None:
            return InputError(f"a placed link's to names {names}", self.map.path)
        subject, option = Subject(item, self.map), (not name and options.map) or options.to
        try:
            value = subject.value(option) if isinstance(option, str) else option
        except InputError as error:
            return error
        return subject.error(f"{spell(option)} is {spell(value)}, which names {names}")


def _conditions(assigned: Assigned) -> list[tuple[Flags, Flags]]:
    """The `when` and `unless` of each of the cases in which a thing is there."""
    item, match = assigned.item, assigned.match
    assert match
    cases = [(flags(item, match.when), flags(item, match.unless))]
    for ignore in assigned.ignores:
        lacked, held = sorted(flags(item, ignore.when)), sorted(flags(item, ignore.unless))
        # The ignore's condition has to fail: one case for each flag that may fail it first.
        failures = [({*lacked[:at]}, {flag}) for at, flag in enumerate(lacked)]
        failures += [({*lacked, flag}, {*held[:at]}) for at, flag in enumerate(held)]
        cases = [(when | w, unless | u) for when, unless in cases for w, u in failures]
    return cases


def _placed(place: Place, bounds: Bounds) -> Thing:
    return replace(
        _thing(place, (place_shape(place, bounds),)),
        name=place.name or (f"{place.edge} edge" if place.edge else place.role),
        edge=place.edge,
        forced=place.forced is True,
        gives=flags(None, place.gives),
        when=flags(None, place.when),
        unless=flags(None, place.unless),
    )


def _thing(options: Assignment, shapes: Shapes) -> Thing:
    speed, path = options.speed or 0, options.path or ()
    assert not (isinstance(speed, str) or isinstance(path, str))
    return Thing(
        options.role,
        shapes,
        drop=options.drop,
        lethal=options.lethal,
        solid=options.solid,
        speed=speed,
        path=((0.0, 0.0), *path) if len(path) == 1 else path,
        options=options,
    )
