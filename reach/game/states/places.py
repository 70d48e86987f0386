"""The graph of a game: places, the ways out of each, and where those lead."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from reach.analysis.blocks import shifted
from reach.game.holdings import ALL, NONE, Holdings, Set
from reach.game.rooms.model import Game, Room, Spot
from reach.game.scenes.chart import Exit, Part
from reach.game.scenes.holes import Hole, Holes, holes_after
from reach.game.states.pages import Entry, Page, feet_at
from reach.level.geometry import bottom_centre
from reach.level.model import Flags, Thing
from reach.level.players import NO_FLAGS
from reach.search.graph import closure

NOWHERE = Part((), (), (), True)  # inside a block that has just appeared


class Respawn(NamedTuple):
    spot: Spot
    checkpoint: Thing | None = None
    holes: Holes = ()  # as they were when the checkpoint was touched


@dataclass(eq=False)
class Place:
    page: Page
    part: Part
    respawn: Respawn
    holes: Holes = ()
    reached: Set = NONE
    ways: list["Way"] = field(default_factory=list)
    entering: list["Link"] = field(default_factory=list)

    @property
    def room(self) -> Room:
        return self.page.room

    @property
    def leads_to_respawn(self) -> bool:
        """Whether the place has a death among its exits, or has its respawn in it."""
        spot = self.respawn.spot
        index = self.page.part_at(Entry(spot, is_put=True)) if spot.room is self.room else None
        is_there = index is not None and self.page.chart.parts[index] is self.part
        return is_there or any(each.kind == "death" for each in self.part.exits)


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
    def far_room(self) -> Room:
        """The room of the thing that the way meets, or else the room that it starts in."""
        index = self.exit.thing
        return self.place.room if index is None else self.place.page.room_of(index)

    @property
    def key(self) -> tuple[Page, Exit]:
        """A key that this exit has in every place of its part."""
        return self.place.page, self.exit

    @property
    def errand(self) -> Hashable:
        """A key shared by the ways that replay alike, as a replay takes the best way to a node."""
        is_own = self.exit.is_exact or self.exit.is_walk
        return self.place.page, self.exit if is_own else (self.exit.kind, self.exit.target)

    @property
    def is_return(self) -> bool:
        """Whether the way leads back from a hub that is only a name."""
        return self.place.room.file is None

    @property
    def is_unsure(self) -> bool:
        """Whether it is a death that may lead to any of several checkpoints."""
        return self.exit.kind == "death" and bool(self.place.page.outlook.passed)

    def origin(self, home: Room | None) -> str:
        """The way's take-off, in words for a message about `home`."""
        site = self.exit.origin
        return self.place.page.name(site, home) if site else ""

    def lead_to(self, target: Place, guard: Set = ALL) -> None:
        self.links.append(link := Link(self, guard, target))
        target.entering.append(link)


@dataclass(eq=False)
class Link:
    """Where a way leads, for some holdings."""

    way: Way
    guard: Set
    target: Place


def way_out(place: Place, exit_: Exit, game: Game, sets: Holdings) -> Way:
    """The way for a chart's exit: what it needs and gives in the game, and where play resumes."""
    way, page = Way(place, exit_), place.page
    things = page.scene.things
    way.gains = NO_FLAGS.union(*(things[index].gives for index in exit_.touched))
    if thing := way.thing:
        way.guard = sets.before_gaining(sets.where(thing.when, thing.unless), way.gains)
    for first in (things[index] for index in exit_.touched[:1]):
        way.guard = sets.both(way.guard, sets.where(first.when, first.unless))

    respawn, touched = place.respawn, tuple(filter(None, map(page.thing, exit_.touched)))
    for index, each in zip(exit_.touched, touched, strict=True):
        if each.role == "checkpoint":
            spot = Spot(page.room_of(index), feet_at(each))
            respawn = Respawn(spot, each, _holes(way, spot))
    if isinstance(end := _end(way, respawn, game), Spot):
        is_put, stays = exit_.kind != "step", end.room is respawn.spot.room or not end.room.file
        way.respawn = respawn if stays else Respawn(end) if is_put else None
        holes = respawn.holes if exit_.kind == "death" else _holes(way, end)
        checkpoint = respawn.checkpoint if stays else None
        indices = () if is_put else sorted(page.scene.after_all(exit_.touched).spared)
        spared = tuple(filter(None, map(page.thing, indices)))
        way.entry = Entry(end, checkpoint, is_put, touched, holes, spared)
    return way


def _holes(way: Way, end: Spot) -> Holes:
    """The holes that are kept at a way's end. Blocks come back when their room is left."""
    place, page = way.place, way.place.page
    if end.room is page.room:
        return holes_after(place.holes, page.chart, place.part, way.exit, end.point)
    offset = end.room.offset_of(page.room)
    there = (box for box in way.exit.blocks if page.spot(bottom_centre(box)).room is end.room)
    blocks = shifted(there, offset)
    return (Hole(blocks),) if blocks else ()


def _end(way: Way, respawn: Respawn, game: Game) -> object:
    match way.exit.kind:
        case "step":
            return way.place.page.spot(way.exit.end)
        case "death":
            return respawn.spot
    return game.ends[way.thing] if way.exit.kind == "door" and way.thing else None


def cut_off_with_flags(ways: Iterable[Way]) -> set[Place]:
    """The places from which no known way brings a flag that `ways` give back to the respawn."""

    def onward(place: Place) -> Iterator[Place]:
        targets = (link.target for way in place.ways for link in way.links)
        return (target for target in targets if target.respawn == place.respawn)

    def back(place: Place) -> Iterator[Place]:
        sources = (link.way.place for link in place.entering)
        return (source for source in sources if source.respawn == place.respawn)

    beyond = closure((link.target for way in ways if way.gains for link in way.links), onward)
    return beyond - closure((place for place in beyond if place.leads_to_respawn), back)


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
