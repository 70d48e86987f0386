"""Every state of a game: a place, where a death leads, and the flags that are held."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial, reduce
from operator import attrgetter
from typing import TypeVar

from reach.game.holdings import ALL, NONE, Set
from reach.game.rooms.model import Room, Spot
from reach.game.scenes.chart import Exit
from reach.game.states.atlas import Atlas, Break
from reach.game.states.checkpoints import passed_in
from reach.game.states.pages import Page
from reach.game.states.places import Link, Place, Queue, Way, cut_off_with_flags
from reach.game.states.spread import Spread
from reach.level.model import Flags, Point, Thing
from reach.results import TrapRule
from reach.search.graph import closure

MARKS = ("goal", "pickup", "switch", "link")

Key = TypeVar("Key")
Met = set[Room | Thing | None]


class States:
    def __init__(self, atlas: Atlas, room_from: tuple[Spot, Flags] | None = None) -> None:
        """Find the states of the whole game, or with `room_from` of one room that is never left."""
        self.atlas, self.game, self.sets = atlas, atlas.game, atlas.sets
        start, held = room_from or (self.game.start, self.game.assumed)
        self.held_at_first = held.intersection(self.game.flags)
        holed, doubted = dict[Break, tuple[Exit, ...]](), set[Place]()
        anew = partial(Spread, atlas, start, self.held_at_first, bool(room_from), holed)
        spread = anew()
        while True:
            while spread.is_stale:
                spread = anew()
            self.start, self.places, self.walled = spread.start, spread.places, spread.walled
            # The holdings with which each place leads to a goal; then those that need no death.
            self.finishing = self._leading_to_goals(lambda _: True)
            self.surviving = self._leading_to_goals(lambda way: way.exit.kind != "death")
            if atlas.mind_checkpoints(passed_in(self._risky_deaths())):
                spread = anew()
                continue
            if room_from:
                break
            stuck, beside = self._doubtful(doubted)
            if stuck or beside:
                doubted.update(stuck, beside)
                spread.look_closer(stuck, beside)
            elif ways := [w for w in self._breaks_that_matter() if w.key not in holed]:
                holed |= atlas.holed(ways)
                spread = anew()
            else:
                break

    @property
    def is_finishable(self) -> bool:
        return self.sets.has(self.finishing[self.start], self.held_at_first)

    def free_of(self, rule: TrapRule) -> Mapping[Place, Set]:
        """The holdings with which each place is no such trap."""
        return self.finishing if rule == "softlock" else self.surviving

    def ways(self) -> Iterator[Way]:
        return (way for place in self.places for way in place.ways)

    def taken(self, way: Way) -> Set:
        return self.sets.both(way.place.reached, way.guard)

    def followed(self, link: Link) -> Set:
        return self.sets.both(link.way.place.reached, link.guard)

    @cached_property
    def touches(self) -> dict[Thing | Room, list[tuple[Way, Set]]]:
        """The ways that meet each thing, or pass through each room, and with which holdings."""
        touches = defaultdict(list)
        for way in self.ways():
            if way.exit.thing is not None and (some := self.taken(way)):
                touches[way.place.page.meaning(way.exit.thing)].append((way, some))
        return dict(touches)

    @cached_property
    def by_room(self) -> dict[Room, list[Place]]:
        return self._reached_by(attrgetter("room"))

    @cached_property
    def by_page(self) -> dict[Page, list[Place]]:
        return self._reached_by(attrgetter("page"))

    def meets_all(self) -> bool:
        """Whether every room, goal and pickup has been met so far."""
        return self._wanted <= self._met()

    def meets(self, what: Thing | Room) -> bool:
        return what in self.touches or what in self.by_room

    def meeting(self, what: Thing | Room) -> list[Set]:
        """The holdings with which a thing or room is met: a set for each way or place."""
        places = self.by_room.get(what, ()) if isinstance(what, Room) else ()
        return [*(some for _, some in self.touches.get(what, ())), *(p.reached for p in places)]

    def fullest(self, room: Room) -> Flags:
        """The most flags with which the player is in a room, or else flies through it."""
        holdings = [place.reached for place in self.by_room.get(room, ())]
        holdings = holdings or [some for _, some in self.touches[room]]
        return self.sets.one(reduce(self.sets.either, holdings), fullest=True)

    def widest(self, room: Room) -> tuple[Page, tuple[int, ...]]:
        """The page of a room with its `fullest` flags, and the nodes of it that are reached."""
        held, nodes = self.fullest(room), defaultdict[Page, set[int]](set)
        for place in self.by_room[room]:
            if self.sets.has(place.reached, held):
                nodes[place.page].update(place.part.nodes)
        page = max(nodes, key=lambda p: (not p.scene.spared, len(nodes[p]), p.scene.is_closer))
        return page, tuple(sorted(nodes[page]))

    def stood_at(
        self, page: Page, held: Flags | None, unless: Mapping[Place, Set] | None = None
    ) -> Iterator[Point]:
        """The ends of the ledges in a page's rooms that other pages reach, with `held` or any.

        The holdings that a place has in `unless` do not count.
        """
        for place in (place for room in page.outlook.rooms for place in self.by_room.get(room, ())):
            some = self.sets.without(place.reached, unless[place] if unless else NONE)
            if place.page is not page and (some if held is None else self.sets.has(some, held)):
                dx, dy = page.room.offset_of(place.room)
                ledges = (place.page.chart.ledges[visit] for visit in place.part.visits)
                ends = (each.points[end] for each in ledges if each.is_listed for end in (0, -1))
                yield from ((x + dx, y + dy) for x, y in ends)

    def _reached_by(self, key: Callable[[Place], Key]) -> dict[Key, list[Place]]:
        places = defaultdict(list)
        for place in self.places:
            if place.reached:
                places[key(place)].append(place)
        return dict(places)

    def _risky_deaths(self) -> Iterator[Page]:
        """The pages in which an unsure death may leave the player with no way on."""
        for way in self.ways() if self.is_finishable else ():
            for link in way.links if way.is_unsure else ():
                some = self.sets.gaining(link.guard, way.gains)
                if self.sets.without(some, self.surviving[link.target]):
                    yield way.place.page

    def _breaks_that_matter(self) -> Iterator[Way]:
        """The ways that break blocks, where a way back might lead to a goal or bring a flag out.

        Each hole costs a search, and a field of blocks has thousands that change nothing.
        """
        if not (breaks := [way for way in self.ways() if way.exit.breaks]):
            return
        before_flags = closure(
            (way.place for way in self.ways() if way.gains and self.taken(way)),
            lambda place: (link.way.place for link in place.entering),
        )
        is_all_met = self.meets_all()
        for way in breaks:
            for behind in (link.target for link in way.links):
                is_stuck = self.surviving[behind] != behind.reached
                has_flag = behind in before_flags and (is_stuck or not is_all_met)
                if has_flag or (is_stuck and self.finishing[way.place]):
                    yield way

    def _doubtful(self, done: set[Place]) -> tuple[list[Place], list[Place]]:
        """The places to search more closely: for a way out of a trap, and for what is not met."""

        def is_due(place: Place) -> bool:
            return bool(place.part.nodes) and not (place in done or place.page.chart.is_whole)

        met = self._met()
        stuck = filter(is_due, dict.fromkeys([*self._seemingly_stuck(), *self._cut_off(met)]))
        beside = filter(is_due, dict.fromkeys(self._beside_the_unmet(met)))
        return (
            [place for place in stuck if {*place.page.scene.stuck}.isdisjoint(place.part.nodes)],
            [place for place in beside if not place.page.scene.is_thorough],
        )

    def _seemingly_stuck(self) -> list[Place]:
        best = self.surviving if self.surviving[self.start] else self.finishing
        return [place for place in self.places if best[self.start] and best[place] != place.reached]

    def _cut_off(self, met: Met) -> list[Place]:
        """The places cut off with a flag, from which a death might yet lead to what is not met."""
        forbidden = (thing for _, thing in self.game.things("forbidden"))
        if met.issuperset([*self._wanted, *forbidden]):
            return []
        cut_off = cut_off_with_flags(way for way in self.ways() if self.taken(way))
        return [place for place in self.places if place in cut_off]

    def _beside_the_unmet(self, met: Met) -> Iterator[Place]:
        """The places that lead over a seam into a room with a forbidden place, or, if something is
        missed, with more to reach."""
        sets, is_all_met = self.sets, self._wanted <= met

        @cache
        def open_with(room: Room) -> Set:
            beyond = (seam.other for seam in self.atlas.doorways[room])
            more = [*beyond, *(t for t in room.things if t.role in MARKS)]
            if not (is_all_met or met.issuperset(more)):
                return ALL
            forbidden = (t for t in room.things if t.role == "forbidden" and t not in met)
            return reduce(sets.either, (sets.where(t.when, t.unless) for t in forbidden), NONE)

        for way in self.ways():
            room = way.far_room
            if room is not way.place.room and sets.both(self.taken(way), open_with(room)):
                yield way.place

    @cached_property
    def _wanted(self) -> set[Room | Thing]:
        return {*self.game.rooms, *(thing for _, thing in self.game.things("goal", "pickup"))}

    def _met(self) -> Met:
        """The rooms and things that have been met so far."""
        taken = filter(self.taken, self.ways())
        return {each for way in taken for each in (way.thing, way.place.room, way.far_room)}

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
                    lead(way.place, sets.both(before, self.followed(link)))
        return leading
