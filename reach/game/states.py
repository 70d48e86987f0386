"""Every state of a game: a place, where a death leads, and the flags that are held."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

from reach.game.atlas import Atlas, Entry, Page, feet_at
from reach.game.chart import Exit, Part
from reach.game.holdings import ALL, NONE, Set
from reach.game.rooms import Room, Spot
from reach.level.model import Flags, Thing
from reach.level.players import NO_FLAGS

NOWHERE = Part((), (), (), True)  # inside a block that has just appeared


class Respawn(NamedTuple):
    spot: Spot
    checkpoint: Thing | None = None


@dataclass(eq=False)
class Place:
    page: Page
    part: Part
    respawn: Respawn
    reached: Set = NONE
    ways: list["Way"] = field(default_factory=list)
    entering: list["Link"] = field(default_factory=list)

    @property
    def room(self) -> Room:
        return self.page.room


@dataclass(eq=False)
class Way:
    """An exit of a place."""

    place: Place
    exit: Exit
    guard: Set = ALL  # the holdings with which it can be taken
    gains: Flags = NO_FLAGS
    entry: Entry | None = None
    respawn: Respawn | None = None  # None for wherever the player comes to stand
    links: list["Link"] = field(default_factory=list)
    followed: Set = NONE  # the holdings for which `links` is complete

    @property
    def thing(self) -> Thing | None:
        return self.place.page.thing(self.exit.thing)

    @property
    def is_return(self) -> bool:
        """From a hub that is only a name."""
        return self.place.room.file is None


@dataclass(eq=False)
class Link:
    """Where a way leads, for some holdings."""

    way: Way
    guard: Set
    target: Place


class States:
    def __init__(self, atlas: Atlas, room_from: tuple[Spot, Flags] | None = None) -> None:
        """Of the whole game, or with `room_from` of one room, which is never left."""
        self.atlas, self.game, self.sets = atlas, atlas.game, atlas.sets
        start, held = room_from or (self.game.start, self.game.assumed)
        self.held_at_first, self._stays_in = held.intersection(self.game.flags), bool(room_from)
        self.walled: dict[Thing, Set] = {}  # links, and the holdings with which they end in a wall
        self._places: dict[tuple[Page, int | None, Respawn], Place] = {}
        self._entrances: dict[tuple[Room, object], Respawn] = {}
        self._returns: dict[tuple[Place, Respawn], Way] = {}
        self._closer: set[Place] = set()
        self._moves, self._gains = Queue(), Queue()
        self._waiting: dict[Place, None] = {}  # for a chart

        first, entry = self.sets.exactly(self.held_at_first), Entry(start, is_put=True)
        while not (found := next(self.atlas.find(entry, first), None)):
            self.atlas.fetch()
        self.start = self._place(found.page, found.part, Respawn(start))
        self._reach(self.start, first)
        self._spread()
        self.finishing, self.surviving = self._settle()

    @property
    def places(self) -> Iterable[Place]:
        return self._places.values()

    @property
    def is_finishable(self) -> bool:
        return self.sets.has(self.finishing[self.start], self.held_at_first)

    def ways(self) -> Iterator[Way]:
        return (way for place in self.places for way in place.ways)

    def taken(self, way: Way) -> Set:
        return self.sets.both(way.place.reached, way.guard)

    @cached_property
    def touches(self) -> dict[Thing | Room, list[tuple[Way, Set]]]:
        """The ways that meet each thing, or pass through each room, and with which holdings."""
        touches = defaultdict(list)
        for way in self.ways():
            if way.exit.thing is not None and (some := self.taken(way)):
                touches[way.thing or way.place.page.room_of(way.exit.thing)].append((way, some))
        return dict(touches)

    @cached_property
    def by_room(self) -> dict[Room, list[Place]]:
        """The places that are reached."""
        places = defaultdict(list)
        for place in self.places:
            if place.reached:
                places[place.room].append(place)
        return dict(places)

    def meets(self, what: Thing | Room) -> bool:
        return what in self.touches or what in self.by_room

    def fullest(self, room: Room) -> Flags:
        """The most flags with which the player is in a room."""
        every = reduce(self.sets.either, (place.reached for place in self.by_room[room]))
        return self.sets.one(every, fullest=True)

    def widest(self, room: Room) -> tuple[Page, tuple[int, ...]]:
        """The room as it is with those flags, and the nodes of it that are reached."""
        held, nodes = self.fullest(room), defaultdict[Page, set[int]](set)
        for place in self.by_room[room]:
            if self.sets.has(place.reached, held):
                nodes[place.page].update(place.part.nodes)
        page = max(nodes, key=lambda page: (not page.scene.spared, len(nodes[page])))
        return page, tuple(sorted(nodes[page]))

    def _settle(self) -> tuple[dict[Place, Set], dict[Place, Set]]:
        """The holdings with which each place leads to a goal; then those that need no death.

        Wherever the player seems to be stuck, the scene is searched more closely first.
        """
        while True:
            finishing = self._leading_to_goals(lambda _: True)
            surviving = self._leading_to_goals(lambda way: way.exit.kind != "death")
            best = surviving if surviving[self.start] else finishing
            stuck = [p for p in self.places if best[p] != p.reached and p not in self._closer]
            stuck = [p for p in stuck if p.part.nodes and not p.page.scene.is_thorough]
            if self._stays_in or not (stuck and best[self.start]):
                return finishing, surviving
            self._closer.update(stuck)
            for place in stuck:
                self.atlas.thorough(place.page)
            self.atlas.fetch()
            for place in stuck:
                self._look_closer(place)
            self._spread()

    def _look_closer(self, place: Place) -> None:
        page = self.atlas.thorough(place.page)
        for index, part in enumerate(page.chart.parts if page else ()):
            if page and place.part.nodes[0] in part.nodes:
                place.ways.append(way := Way(place, Exit("move")))
                self._link(way, ALL, self._place(page, index, place.respawn))
                self._moves.add(place)

    def _spread(self) -> None:
        """A flag is taken only when nothing else is left to do, which keeps the sets simple."""
        while True:
            if self._moves or self._gains:
                queue = self._moves or self._gains
                self._advance(queue.take(), gaining=queue is self._gains)
            elif self.atlas.fetch() or self._waiting or self._open_returns():
                waiting, self._waiting = self._waiting, {}
                for place in waiting:
                    self._moves.add(place)
            else:
                return

    def _advance(self, place: Place, gaining: bool) -> None:
        sets = self.sets
        for way in place.ways:
            if bool(way.gains) != gaining:
                if way.gains:
                    self._gains.add(place)
                continue
            if way.entry and way.followed != ALL:
                self._follow(way, way.entry)
            for link in way.links:
                if some := sets.both(place.reached, link.guard):
                    self._reach(link.target, sets.gaining(some, way.gains))

    def _reach(self, place: Place, some: Set) -> None:
        if (reached := self.sets.either(place.reached, some)) != place.reached:
            if not place.reached:
                place.ways = [self._way(place, each) for each in place.part.exits]
            place.reached = reached
            self._moves.add(place)

    def _follow(self, way: Way, entry: Entry) -> None:
        sets = self.sets
        if not (some := sets.without(self.taken(way), way.followed)):
            return
        for where, page, part in self.atlas.find(entry, sets.gaining(some, way.gains)):
            guard = sets.both(sets.before_gaining(where, way.gains), way.guard)
            guard, way.followed = (
                sets.without(guard, way.followed),
                sets.either(way.followed, guard),
            )
            if part is None and way.exit.kind == "door" and (door := way.thing):
                self.walled[door] = sets.either(self.walled.get(door, NONE), where)
            else:
                respawn = way.respawn or self._entrance(way, page, entry.spot)
                self._link(way, guard, self._place(page, part, respawn))
        if sets.without(some, way.followed):
            self._waiting[way.place] = None

    def _link(self, way: Way, guard: Set, target: Place) -> None:
        way.links.append(link := Link(way, guard, target))
        target.entering.append(link)

    def _entrance(self, way: Way, page: Page, spot: Spot) -> Respawn:
        """Over a seam, a room is entered at the doorway's sill, or else on the first ledge."""
        y = way.exit.take_off[1] + spot.room.offset_of(way.place.room)[1]
        if sills := self.atlas.sills.get((spot.room, way.place.room)):
            return Respawn(Spot(spot.room, min(sills, key=lambda sill: abs(sill[1] - y))))
        ledge = page.chart.ledge_at(spot.point)
        key = spot.room, ledge.points if ledge else spot.point
        return self._entrances.setdefault(key, Respawn(spot))

    def _place(self, page: Page, index: int | None, respawn: Respawn) -> Place:
        if not (place := self._places.get(key := (page, index, respawn))):
            part = NOWHERE if index is None else page.chart.parts[index]
            self._places[key] = place = Place(page, part, respawn)
        return place

    def _way(self, place: Place, exit_: Exit) -> Way:
        way, page, sets = Way(place, exit_), place.page, self.sets
        if exit_.kind == "move":
            self._link(way, ALL, self._place(page, exit_.part, place.respawn))
            return way
        things = page.scene.things
        way.gains = NO_FLAGS.union(*(things[index].gives for index in exit_.touched))
        if thing := way.thing:
            way.guard = sets.before_gaining(sets.where(thing.when, thing.unless), way.gains)
        for first in (things[index] for index in exit_.touched[:1]):
            way.guard = sets.both(way.guard, sets.where(first.when, first.unless))

        respawn, touched = place.respawn, tuple(filter(None, map(page.thing, exit_.touched)))
        for index, each in zip(exit_.touched, touched, strict=True):
            if each.role == "checkpoint":
                respawn = Respawn(Spot(page.room_of(index), feet_at(each)), each)
        end = self._end(way, respawn)
        if isinstance(end, Spot) and not (self._stays_in and end.room is not place.room):
            is_put, stays = exit_.kind != "step", end.room is respawn.spot.room or not end.room.file
            way.respawn = respawn if stays else Respawn(end) if is_put else None
            way.entry = Entry(end, respawn.checkpoint if stays else None, is_put, touched)
        return way

    def _end(self, way: Way, respawn: Respawn) -> object:
        match way.exit.kind:
            case "step":
                return way.place.page.spot(way.exit.end)
            case "death":
                return respawn.spot
        return self.game.ends[way.thing] if way.exit.kind == "door" and way.thing else None

    def _open_returns(self) -> bool:
        """A hub that is a name leads to each entrance that the flags in hand have opened."""
        sets, entered = self.sets, defaultdict[Respawn, Set](int)
        hubs = [place for place in self.places if not place.room.file and place.reached]
        for place in self.places if hubs else ():
            if place.room.file and not place.respawn.checkpoint:
                entered[place.respawn] = sets.either(entered[place.respawn], place.reached)
        for hub in hubs:
            for respawn, some in entered.items():
                if (hub, respawn) not in self._returns:
                    entry = Entry(respawn.spot, is_put=True)
                    hub.ways.append(Way(hub, Exit("door"), NONE, entry=entry, respawn=respawn))
                    self._returns[hub, respawn] = hub.ways[-1]
                way = self._returns[hub, respawn]
                if way.guard != (guard := sets.supersets(some)):
                    way.guard, self._waiting[hub] = guard, None
        return bool(self._waiting)

    def _leading_to_goals(self, allowed: Callable[[Way], bool]) -> dict[Place, Set]:
        sets, leading = self.sets, dict.fromkeys(self.places, NONE)
        moves, gains = Queue(), Queue()

        def lead(place: Place, some: Set) -> None:
            if (more := sets.either(leading[place], some)) != leading[place]:
                leading[place] = more
                moves.add(place)

        for way in self.ways():
            if way.exit.kind == "goal":
                lead(way.place, self.taken(way))
        while queue := moves or gains:
            target = queue.take()
            for link in target.entering:
                way = link.way
                if way.gains and queue is moves:
                    gains.add(target)
                elif bool(way.gains) == (queue is gains) and allowed(way):
                    before = sets.before_gaining(leading[target], way.gains)
                    lead(way.place, sets.both(sets.both(before, way.place.reached), link.guard))
        return leading


class Queue:
    """First in, first out, and each place at most once."""

    def __init__(self) -> None:
        self._order, self._members = deque[Place](), set[Place]()

    def __bool__(self) -> bool:
        return bool(self._order)

    def add(self, place: Place) -> None:
        if place not in self._members:
            self._members.add(place)
            self._order.append(place)

    def take(self) -> Place:
        self._members.remove(place := self._order.popleft())
        return place
