"""Every state of a game: a place, where a death leads, and the flags that are held."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, reduce

from reach.game.atlas import Atlas
from reach.game.holdings import NONE, Set
from reach.game.pages import Page
from reach.game.places import Place, Queue, Way
from reach.game.rooms import Room, Spot
from reach.game.spread import Spread
from reach.level.model import Flags, Thing


class States:
    def __init__(self, atlas: Atlas, room_from: tuple[Spot, Flags] | None = None) -> None:
        """Of the whole game, or with `room_from` of one room, which is never left."""
        self.atlas, self.game, self.sets = atlas, atlas.game, atlas.sets
        start, held = room_from or (self.game.start, self.game.assumed)
        self.held_at_first = held.intersection(self.game.flags)
        spread = Spread(atlas, start, self.held_at_first, stays_in=bool(room_from))
        self.start, self.places, self.walled = spread.start, spread.places, spread.walled
        doubted = set[Place]()
        while True:
            # The holdings with which each place leads to a goal; then those that need no death.
            self.finishing = self._leading_to_goals(lambda _: True)
            self.surviving = self._leading_to_goals(lambda way: way.exit.kind != "death")
            if room_from or not (stuck := [p for p in self._seemingly_stuck() if p not in doubted]):
                break
            doubted.update(stuck)
            spread.look_closer(stuck)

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

    def _seemingly_stuck(self) -> Iterator[Place]:
        """Where a closer search might yet find a way on."""
        best = self.surviving if self.surviving[self.start] else self.finishing
        for place in self.places if best[self.start] else ():
            is_final = place.page.scene.is_thorough or place.page.chart.is_whole
            if best[place] != place.reached and place.part.nodes and not is_final:
                yield place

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
