"""Plays a game forward: finds each place, and the holdings with which it is reached."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from reach.game.holdings import ALL, NONE, Set
from reach.game.rooms.model import Spot
from reach.game.scenes.chart import Exit
from reach.game.scenes.holes import Holes
from reach.game.states.atlas import Atlas, Break
from reach.game.states.checkpoints import outcomes, passed_in, respawns
from reach.game.states.entrances import Entrances
from reach.game.states.pages import Entry, Page
from reach.game.states.places import NOWHERE, Place, Queue, Respawn, Way, way_out
from reach.level.model import Flags, Thing


class Spread:
    def __init__(
        self,
        atlas: Atlas,
        start: Spot,
        held: Flags,
        stays_in: bool,
        holed: Mapping[Break, Sequence[Exit]],
    ) -> None:
        """With `stays_in`, the first room is never left. The `holed` steps replace their breaks."""
        self._holed = holed
        self.is_stale = False  # it has used charts that the atlas has since replaced
        self._atlas, self._sets, self._stays_in = atlas, atlas.sets, stays_in
        self.walled: dict[Thing, Set] = {}  # links, and the holdings with which they end in a wall
        self._places: dict[tuple[Page, int | None, Respawn, Holes], Place] = {}
        self._entrances = Entrances(atlas.doorways)
        self._returns: dict[object, Way] = {}
        self._deaths: list[Way] = []  # the unsure ones; copies of them lead to each respawn
        self._moves, self._gains = Queue(), Queue()
        self._waiting: dict[Place, None] = {}  # for a chart

        first, entry = self._sets.exactly(held), Entry(start, is_put=True)
        while not (found := next(atlas.find(entry, first), None)):
            atlas.fetch()
        self.start = self._place(found.page, found.part, Respawn(start), ())
        self._reach(self.start, first)
        self._spread()

    @property
    def places(self) -> Iterable[Place]:
        return self._places.values()

    def look_closer(self, stuck: Sequence[Place], beside: Sequence[Place]) -> None:
        """Link each place to its counterpart in a closer search of its page, and play on."""
        pages = self._atlas.closer(stuck, beside)
        for place in dict.fromkeys([*stuck, *beside]):
            page = pages[place.page]
            self.is_stale |= page.chart.is_cramped
            for index, part in enumerate(page.chart.parts):
                if place.part.nodes[0] in part.nodes:
                    place.ways.append(way := Way(place, Exit("move")))
                    way.lead_to(self._place(page, index, place.respawn, place.holes))
                    self._moves.add(place)
        self._spread()

    def _spread(self) -> None:
        """Play on until nothing is new. Unsure deaths come last, to see if they add anything."""
        self._play_on()
        if self._deaths and not self.is_stale:
            known = outcomes(self.places, self._sets)
            while self._open_deaths():
                self._play_on()
            if fresh := outcomes(self.places, self._sets).items() - known.items():
                near = passed_in(page for (page, _), _ in fresh)
                rooms = near or passed_in(death.place.page for death in self._deaths)
                self.is_stale |= self._atlas.mind_checkpoints(rooms)

    def _play_on(self) -> None:
        """Follow every way. Those that gain a flag come last, which keeps the sets simple."""
        while True:
            if self._moves or self._gains:
                queue = self._moves or self._gains
                self._advance(queue.take(), gaining=queue is self._gains)
            elif self._atlas.fetch() or self._waiting or self._open_returns():
                waiting, self._waiting = self._waiting, {}
                for place in waiting:
                    self._moves.add(place)
            elif leaps := self._entrances.settle():
                self._waiting = {leap.place: None for leap in leaps}
            else:
                return

    def _advance(self, place: Place, gaining: bool) -> None:
        sets = self._sets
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
        if (reached := self._sets.either(place.reached, some)) != place.reached:
            if not place.reached:
                self.is_stale |= self._atlas.set_off(place)
                for way in (self._way(place, each) for each in self._exits(place)):
                    (self._deaths if way.is_unsure else place.ways).append(way)
            place.reached = reached
            self._moves.add(place)

    def _exits(self, place: Place) -> Iterator[Exit]:
        for each in place.part.exits:
            yield from (each.breaks and self._holed.get((place.page, each))) or [each]

    def _follow(self, way: Way, entry: Entry) -> None:
        sets = self._sets
        if not (some := sets.without(sets.both(way.place.reached, way.guard), way.followed)):
            return
        if not (way.respawn or self._entrances.is_known(way, entry.spot.room)):
            return
        for where, page, part in self._atlas.find(entry, sets.gaining(some, way.gains)):
            guard = sets.both(sets.before_gaining(where, way.gains), way.guard)
            guard, way.followed = (
                sets.without(guard, way.followed),
                sets.either(way.followed, guard),
            )
            if part is None and way.exit.kind == "door" and (door := way.thing):
                self.walled[door] = sets.either(self.walled.get(door, NONE), where)
            else:
                respawn = way.respawn or self._entrances.respawn(way, entry.spot, page)
                way.lead_to(self._place(page, part, respawn, entry.holes), guard)
        if sets.without(some, way.followed):
            self._waiting[way.place] = None

    def _place(self, page: Page, index: int | None, respawn: Respawn, holes: Holes) -> Place:
        if not (place := self._places.get(key := (page, index, respawn, holes))):
            part = NOWHERE if index is None else page.chart.parts[index]
            self._places[key] = place = Place(page, part, respawn, holes)
        return place

    def _way(self, place: Place, exit_: Exit) -> Way:
        way = way_out(place, exit_, self._atlas.game, self._sets)
        if exit_.kind == "move":
            way.lead_to(self._place(place.page, exit_.part, place.respawn, place.holes))
        elif self._stays_in and way.entry and way.entry.spot.room is not place.room:
            way.entry = None
        return way

    def _open_returns(self) -> bool:
        """Lead each hub that is a name back to the entrances that the held flags have opened."""
        sets, entered = self._sets, defaultdict[Respawn, Set](int)
        hubs = [place for place in self.places if not place.room.file and place.reached]
        for place in self.places if hubs else ():
            if place.room.file and not place.respawn.checkpoint:
                entered[place.respawn] = sets.either(entered[place.respawn], place.reached)
        for hub in hubs:
            for respawn, some in entered.items():
                entry = Entry(respawn.spot, is_put=True)
                self._open(
                    Way(hub, Exit("door"), sets.supersets(some), entry=entry, respawn=respawn)
                )
        return bool(self._waiting)

    def _open_deaths(self) -> bool:
        for death, entry, some in respawns(self._deaths, self.places, self._sets):
            if not self._stays_in or entry.spot.room is death.place.room:
                self._open(replace(death, guard=some, entry=entry, links=[]))
        return bool(self._waiting)

    def _open(self, way: Way) -> None:
        """Add a way, or widen the guard of the same way if it is there already."""
        known = self._returns.setdefault((way.place, way.exit, way.entry, way.respawn), way)
        if known is way:
            way.place.ways.append(way)
        if known is way or known.guard != way.guard:
            known.guard, self._waiting[way.place] = way.guard, None
