"""The steps after which the game can no longer be finished, or only by dying."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce

from msgspec import structs

from reach.analysis.findings import thing_bounds
from reach.config.toml import spell
from reach.game.findings.floors import floors_of
from reach.game.findings.notes import Notes, told
from reach.game.holdings import NONE, Set
from reach.game.rooms.model import Room, Spot
from reach.game.scenes.chart import Ledge
from reach.game.states.places import Link, Place, Way
from reach.game.states.states import States
from reach.game.stories.story import listed, story
from reach.level.geometry import bottom_centre
from reach.level.model import Flags, Point, Thing
from reach.moves.areas import aloft
from reach.results import TrapRule
from reach.text import count


@dataclass
class Trap:
    rule: TrapRule
    room: Room
    ledges: set[Ledge]
    checkpoint: Thing | None  # to which a death leads
    gains: Flags  # the flags whose taking causes it
    ways_in: list[tuple[Link, Set]]

    def takes_in(self, other: "Trap") -> bool:
        """Whether `other` is part of this trap.

        Two switches that each spoil a room are two traps. Two ways into a pit are one.
        """
        meet = any(one.overlaps(each) for one in self.ledges for each in other.ledges)
        is_same = self.ledges == other.ledges and (self.ledges or self.end == other.end)
        if self.room is not other.room or not (meet or is_same):
            return False
        if other.gains and other.gains != self.gains:
            is_within = any(each.distance(other.end) < 1 for each in self.ledges)
            return not self.gains and (is_within or self.end == other.end)
        return True

    @property
    def end(self) -> Point:
        return _end(self.ways_in[0][0].way).point


def report_traps(states: States, notes: Notes) -> list[Trap]:
    if not states.is_finishable:
        return []
    traps: list[Trap] = []
    stuck = {
        place: states.sets.without(place.reached, some) for place, some in states.finishing.items()
    }
    dying = {
        p: states.sets.without(some, states.surviving[p]) for p, some in states.finishing.items()
    }
    found = [
        *_falls(states, "softlock", states.finishing, stuck),
        *_falls(states, "dead-end", states.surviving, dying),
    ]
    for trap in sorted(found, key=lambda trap: (trap.rule != "softlock", bool(trap.gains))):
        if not (known := next((each for each in traps if each.takes_in(trap)), None)):
            traps.append(trap)
        elif (known.rule, known.gains) == (trap.rule, trap.gains):
            known.ways_in += trap.ways_in
            known.ledges |= trap.ledges
    for trap in traps:
        _report(states, notes, trap)
    return traps


def _end(way: Way) -> Spot:
    """Where a way ends. On a spring or in an updraft that is its top, perhaps in the next room.

    A hub that is only a name has no result, so a way into one ends at its door.
    """
    if way.thing and aloft(way.thing):
        left, top, right, _ = thing_bounds(way.thing)
        return Spot(way.far_room, ((left + right) / 2, top))
    if way.thing and way.entry and not way.entry.spot.room.file:
        return Spot(way.far_room, bottom_centre(thing_bounds(way.thing)))
    return way.entry.spot if way.entry else Spot(way.place.room, way.exit.end)


def _falls(
    states: States, rule: TrapRule, good: Mapping[Place, Set], bad: Mapping[Place, Set]
) -> Iterator[Trap]:
    sets = states.sets
    for target in (place for place, some in bad.items() if some):
        for link in target.entering:
            before = sets.both(good[link.way.place], link.guard)
            if some := sets.both(before, sets.before_gaining(bad[target], link.way.gains)):
                held = sets.one(some) | link.way.gains
                places = _joined(states, target, held, bad)
                ledges = (p.page.chart.ledges[index] for p in places for index in p.part.visits)
                plain = {structs.replace(ledge, part=None) for ledge in ledges}
                checkpoint = next(filter(None, (p.respawn.checkpoint for p in places)), None)
                yield Trap(
                    rule, _end(link.way).room, plain, checkpoint, link.way.gains, [(link, some)]
                )


def _joined(states: States, first: Place, held: Flags, bad: Mapping[Place, Set]) -> list[Place]:
    """The places of the room that are as trapped as `first`, and lead to it or from it."""
    found, fresh = {first: None}, [(first, held)]
    while fresh:
        place, held = fresh.pop()
        onward = [(link.target, held | way.gains) for way in place.ways for link in way.links]
        back = [(link.way.place, held) for link in place.entering if not link.way.gains]
        for other, had in (*onward, *back):
            if other.room is first.room and other not in found and states.sets.has(bad[other], had):
                found[other] = None
                fresh.append((other, had))
    return list(found)


def _report(states: States, notes: Notes, trap: Trap) -> None:
    tale = story(states, [(link.way, some) for link, some in trap.ways_in], is_forgiving=False)
    way = tale.ways[-1]
    steps = tale.words()
    crosses = trap.room is not way.place.room
    origin = way.origin(None if crosses else trap.room).replace("the spawn", "the arrival")
    if way.exit.kind in ("move", "step") and not (way.exit.is_walk or way.exit.touched):
        steps += (f"having left {origin}" if crosses else f"go on from {origin}",)
    fate = "can no longer finish" if trap.rule == "softlock" else "can only die"
    ledges = len(floors_of(ledge for ledge in trap.ledges if ledge.is_listed))
    extent = count(ledges, "ledge") if ledges else aloft(way.thing) if way.thing else ""
    extent = min((ledge.wedge for ledge in trap.ledges), default="") or extent
    text = f"the player {fate} here" + f" ({extent})" * bool(extent)
    text += notes.holding(tale.held) + _difference(states, trap, tale.held)
    if trap.rule == "softlock" and (checkpoint := trap.checkpoint):
        text += f"; a death leads back to the checkpoint {spell(checkpoint.name)}"
    end = _end(way).point
    text += f"; the way in: {told(steps)}"
    notes.add(trap.room, trap.rule, text, end, True, story=steps, tale=tale)


def _difference(states: States, trap: Trap, held: Flags) -> str:
    """Words for the further flags with which a player who stands in the trap does finish."""
    sets, good = states.sets, states.free_of(trap.rule)
    here = (
        good[place]
        for place in states.by_room.get(trap.room, ())
        for ledge in place.page.chart.ledges
        if ledge.part is not None and place.page.chart.parts[ledge.part] is place.part
        if any(ledge.overlaps(other) for other in trap.ledges)
    )
    more = sets.both(reduce(sets.either, here, NONE), sets.where(held))
    lacked = sets.one(more) - held if more else ()
    return f", for want of {listed(lacked)}" if lacked else ""
